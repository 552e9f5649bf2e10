//! One connection to a device.

use alloc::string::String;
use alloc::{boxed::Box, format, sync::Arc, sync::Weak, vec::Vec};
use core::time::Duration;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use grapnel_runtime::hal::{Bytes, Capture, Image};

use super::{Address, Error};
use crate::channel::Channel;
use crate::frame::{Reader, Writer};
use crate::handshake::Greeting;
use crate::message::{self, Identity, MOST_FRAMES, MOST_TICKS, Reply, Request, Run, Sample};
use crate::{Key, Stream};

/// The most bytes in a reply: more than three screens of the largest size.
const MOST_REPLY_BYTES: usize = 1 << 30;
/// Well within the silence that a device allows.
const KEEP_ALIVE: Duration = Duration::from_secs(2);
/// The ticks in a request, so that a slow device still answers often.
const TICKS_AT_ONCE: u32 = 600;

/// How long a device may stay silent.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// Until it has said who it is.
    pub connect: Duration,
    /// Over a request.
    pub reply: Duration,
}

/// A connection to a device. A thread keeps it alive while the desk is busy with other things.
pub struct Client {
    channel: Arc<Mutex<Channel>>,
    identity: Identity,
    timeout: Duration,
}

impl Client {
    /// Calls a device, and proves the key to it.
    pub fn connect(address: &Address, key: &Key, timeouts: Timeouts) -> Result<Self, Error> {
        Self::over(address.connect(timeouts.connect).map_err(Error::Connect)?, key, timeouts)
    }

    /// The same over a stream that is open already.
    pub fn over(mut stream: Box<dyn Stream>, key: &Key, timeouts: Timeouts) -> Result<Self, Error> {
        let mut patience = Patience::new(timeouts.connect);
        let mut heard = Vec::new();
        let greeting = loop {
            heard.extend_from_slice(stream.read()?);
            match Greeting::read(&heard)? {
                Some(greeting) => break greeting,
                None => patience.wait()?,
            }
        };
        let (answer, keys) = greeting.answer(key, &super::random());
        let mut sent = stream.write(&answer)?;
        while sent < answer.len() {
            patience.wait()?;
            sent += stream.write(&answer[sent..])?;
        }
        let reader = Reader::new(keys.to_desk, MOST_REPLY_BYTES);
        let channel = Arc::new(Mutex::new(Channel::new(stream, reader, Writer::new(keys.to_device))));
        let mut client = Self { channel, identity: Identity::default(), timeout: timeouts.connect };
        client.identity = match client.receive() {
            Ok(Reply::Hello(identity)) => identity,
            Err(Error::Broken(crate::Error::Closed)) => return Err(Error::Refused),
            other => return Err(unexpected(other)),
        };
        client.timeout = timeouts.reply;
        let channel = Arc::downgrade(&client.channel);
        std::thread::spawn(move || keep_alive(&channel));
        Ok(client)
    }

    /// Who is at the other end.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The bytes that have come from the device, and gone to it.
    pub fn traffic(&self) -> [u64; 2] {
        lock(&self.channel).traffic
    }

    /// Sends a request and waits for its first reply. A failure on the device is an error.
    pub fn ask(&mut self, request: &Request) -> Result<Reply, Error> {
        self.send(request)?;
        self.receive()
    }

    /// Sends a request whose reply is [`Reply::Done`].
    pub fn order(&mut self, request: &Request) -> Result<(), Error> {
        match self.ask(request) {
            Ok(Reply::Done) => Ok(()),
            other => Err(unexpected(other)),
        }
    }

    /// Queues a request. It leaves at the latest when a reply is waited for.
    pub fn send(&mut self, request: &Request) -> Result<(), Error> {
        let bytes = message::encode(request)?;
        let limit = self.identity.most_request_bytes as usize;
        if bytes.len() > limit {
            let len = bytes.len();
            return Err(Error::Exhausted(format!(
                "out of room in a request: {len} bytes needed, {limit} available"
            )));
        }
        let mut bytes = Some(bytes);
        self.until(|channel| Ok(bytes.take_if(|_| channel.has_room()).map(|bytes| channel.send(bytes))))
    }

    /// Waits for the next reply.
    pub fn receive(&mut self) -> Result<Reply, Error> {
        match message::decode(&self.until(Channel::receive)?)? {
            Reply::Failed(cause) => Err(Error::Failed(cause)),
            Reply::Exhausted(what) => Err(Error::Exhausted(what)),
            reply => Ok(reply),
        }
    }

    /// Keeps the stream moving until `attempt` has a result.
    fn until<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Channel) -> Result<Option<T>, crate::Error>,
    ) -> Result<T, Error> {
        let mut patience = Patience::new(self.timeout);
        loop {
            let mut channel = lock(&self.channel);
            let traffic = channel.traffic;
            if let Some(result) = attempt(&mut channel)? {
                return Ok(result);
            }
            channel.flush()?;
            if channel.traffic == traffic {
                drop(channel);
                patience.wait()?;
            } else {
                patience = Patience::new(self.timeout);
            }
        }
    }
}

/// The requests that have replies of their own, or that take several.
impl Client {
    /// Names, each with its value in JSON.
    pub fn status(&mut self) -> Result<Vec<(String, String)>, Error> {
        match self.ask(&Request::Status) {
            Ok(Reply::Status(values)) => Ok(values),
            other => Err(unexpected(other)),
        }
    }

    /// What the device still has of its log after the first `start` bytes, and where that ends.
    pub fn log(&mut self, start: u64) -> Result<(String, u64), Error> {
        match self.ask(&Request::Log(start)) {
            Ok(Reply::Log(text, end)) => Ok((text, end)),
            other => Err(unexpected(other)),
        }
    }

    /// The game's screens, one above another.
    pub fn shot(&mut self) -> Result<Image, Error> {
        self.picture(&Request::Shot)
    }

    /// The game's frame, with its resources.
    pub fn capture(&mut self) -> Result<Capture, Error> {
        self.send(&Request::Capture)?;
        let mut steps = Vec::new();
        loop {
            match self.receive() {
                Ok(Reply::Step(step)) => steps.push(step),
                Ok(Reply::Done) => return Ok(Capture { steps }),
                other => return Err(unexpected(other)),
            }
        }
    }

    /// A compiled shader, by the name of its file.
    pub fn shader(&mut self, name: &str) -> Result<Bytes, Error> {
        match self.ask(&Request::Shader(name.into())) {
            Ok(Reply::File(bytes)) => Ok(bytes),
            other => Err(unexpected(other)),
        }
    }

    /// Starts an unattended run, and plays it to `tick`.
    pub fn start_run(&mut self, run: Run, tick: u32) -> Result<(), Error> {
        self.order(&Request::StartRun(run))?;
        self.advance(tick)
    }

    /// Runs more ticks of that run.
    pub fn advance(&mut self, ticks: u32) -> Result<(), Error> {
        for done in (0..ticks).step_by(TICKS_AT_ONCE as usize) {
            self.order(&Request::Advance(TICKS_AT_ONCE.min(ticks - done)))?;
        }
        Ok(())
    }

    /// Measures the run's next `frames`, which lie `every` ticks apart. `progress` is told how many are done.
    pub fn measure(&mut self, frames: u32, every: u32, progress: impl Fn(u64)) -> Result<Vec<Sample>, Error> {
        let at_once = (TICKS_AT_ONCE / every.clamp(1, MOST_TICKS)).clamp(1, MOST_FRAMES);
        let mut samples = Vec::new();
        for done in (0..frames).step_by(at_once as usize) {
            let frames = at_once.min(frames - done);
            match self.ask(&Request::Measure { frames, every }) {
                Ok(Reply::Samples(more)) if more.len() == frames as usize => samples.extend(more),
                other => return Err(unexpected(other)),
            }
            progress(samples.len() as u64);
        }
        Ok(samples)
    }

    pub(super) fn picture(&mut self, request: &Request) -> Result<Image, Error> {
        match self.ask(request) {
            Ok(Reply::Picture(picture)) => Ok(picture),
            other => Err(unexpected(other)),
        }
    }
}

/// The error for an outcome that is not the reply which the request calls for.
pub(super) fn unexpected(outcome: Result<Reply, Error>) -> Error {
    outcome.err().unwrap_or(crate::Error::Malformed.into())
}

fn lock(channel: &Mutex<Channel>) -> MutexGuard<'_, Channel> {
    channel.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep_alive(channel: &Weak<Mutex<Channel>>) {
    loop {
        std::thread::sleep(KEEP_ALIVE);
        let Some(channel) = channel.upgrade() else { return };
        let mut channel = lock(&channel);
        if channel.is_flushed()
            && let Ok(bytes) = message::encode(&Request::KeepAlive)
        {
            channel.send(bytes);
        }
        // The client meets the same error at its next request.
        _ = channel.flush();
    }
}

/// Waits in short sleeps, for a limited time.
struct Patience {
    start: Instant,
    timeout: Duration,
}

impl Patience {
    fn new(timeout: Duration) -> Self {
        Self { start: Instant::now(), timeout }
    }

    fn wait(&mut self) -> Result<(), Error> {
        let waited = self.start.elapsed();
        if waited > self.timeout {
            return Err(Error::Silent(self.timeout));
        }
        // A quick reply is noticed quickly, and a slow one takes little of the processor.
        std::thread::sleep((waited / 8).clamp(Duration::from_micros(200), Duration::from_millis(10)));
        Ok(())
    }
}
