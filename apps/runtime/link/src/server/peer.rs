//! One connection, before and after it has shown the key.

use alloc::{boxed::Box, collections::VecDeque, format, string::String, vec::Vec};

use grapnel_runtime::hal;

use super::Shell;
use super::requests::Service;
use crate::channel::Channel;
use crate::frame::{Reader, Writer};
use crate::handshake::{ANSWER_LEN, Greeting, SessionKeys};
use crate::message::{self, Identity, Reply, Request};
use crate::{Error, Key, Stream};

/// A connection that has not shown the key. It is sent nothing but the greeting.
pub struct Stranger {
    id: u32,
    stream: Box<dyn Stream>,
    greeting: Greeting,
    /// How many of the greeting's bytes the stream has taken.
    greeted: usize,
    answer: Vec<u8>,
    /// In microseconds.
    pub age: u32,
}

impl Stranger {
    pub fn new(id: u32, stream: Box<dyn Stream>, greeting: Greeting) -> Self {
        Self { id, stream, greeting, greeted: 0, answer: Vec::new(), age: 0 }
    }

    /// Goes on with the handshake, and returns the keys once it is over.
    pub fn shake_hands(&mut self, key: &Key) -> Result<Option<SessionKeys>, Error> {
        if let unsent @ [_, ..] = &self.greeting.bytes()[self.greeted..] {
            self.greeted += self.stream.write(unsent)?;
        }
        let bytes = self.stream.read()?;
        // A desk says no more until the device has said who it is.
        if self.answer.len() + bytes.len() > ANSWER_LEN {
            return Err(Error::Malformed);
        }
        self.answer.extend_from_slice(bytes);
        self.greeting.check(key, &self.answer)
    }

    pub fn admit(self, keys: SessionKeys, identity: &Identity) -> Peer {
        let reader = Reader::new(keys.to_device, identity.most_request_bytes as usize);
        Peer {
            id: self.id,
            channel: Channel::new(self.stream, reader, Writer::new(keys.to_desk)),
            replies: [Reply::Hello(identity.clone())].into(),
            deferred: None,
            silence: 0,
        }
    }
}

/// A connection that has shown the key.
pub struct Peer {
    pub id: u32,
    channel: Channel,
    /// Each is encoded only when its turn comes, so a capture is never copied whole.
    replies: VecDeque<Reply>,
    /// Why a request that has no reply failed.
    deferred: Option<String>,
    /// Microseconds since a byte went either way.
    pub silence: u32,
}

impl Peer {
    /// Sends some of what is waiting, or else carries out at most one request. Says whether it did anything.
    pub fn serve(&mut self, service: &mut Service, shell: &mut dyn Shell) -> Result<bool, Error> {
        let traffic = self.channel.traffic;
        let mut has_request = false;
        // A desk that does not read its replies gets no more made for it.
        if self.replies.is_empty()
            && self.channel.is_flushed()
            && let Some(bytes) = self.channel.receive()?
        {
            let request = message::decode(&bytes)?;
            drop(bytes);
            self.carry_out(request, service, shell);
            has_request = true;
        }
        while self.channel.has_room()
            && let Some(reply) = self.replies.pop_front()
        {
            let bytes = message::encode(&reply).or_else(|error| {
                self.replies.clear();
                message::encode(&Reply::Failed(format!("{error}")))
            });
            self.channel.send(bytes?);
        }
        self.channel.flush()?;

        let is_busy = has_request || self.channel.traffic != traffic;
        if is_busy {
            self.silence = 0;
        }
        Ok(is_busy)
    }

    fn carry_out(&mut self, request: Request, service: &mut Service, shell: &mut dyn Shell) {
        if !request.has_reply() {
            if let Err(error) = service.carry_out(self.id, request, shell, &mut self.replies) {
                self.deferred.get_or_insert_with(|| format!("{error:#}"));
            }
            return;
        }
        let reply = match self.deferred.take() {
            Some(cause) => Reply::Failed(cause),
            None => service.carry_out(self.id, request, shell, &mut self.replies).unwrap_or_else(|error| {
                let words = format!("{error:#}");
                match error.downcast_ref() {
                    Some(hal::Error::Exhausted { .. }) => Reply::Exhausted(words),
                    _ => Reply::Failed(words),
                }
            }),
        };
        self.replies.push_back(reply);
    }
}
