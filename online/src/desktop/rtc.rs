//! One WebRTC peer connection, on str0m.
//!
//! It has one UDP socket, on the interface that reaches the server. A browser hides its own addresses behind mDNS names,
//! which are skipped here: its checks come to this socket anyway, and ICE learns the address from them.

use std::net::{SocketAddr, UdpSocket};
use std::string::String;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};
use std::vec::Vec;

use grapnel_protocol::IceServer;
use str0m::change::{SdpAnswer, SdpOffer, SdpPendingOffer};
use str0m::channel::{ChannelConfig, ChannelId, Reliability};
use str0m::net::{Protocol, Receive};
use str0m::{Candidate, Event, Output, Rtc};

use super::stun::{self, Binding};
use super::{MOST_WAITING, Shared};
use crate::Channel;
use crate::platform::{Handle, Report};

/// How soon the threads notice that the connection is no longer wanted.
const LONGEST_WAIT: Duration = Duration::from_millis(250);
const MOST_DATAGRAM_BYTES: usize = 2000;
const STUN_ATTEMPTS: u32 = 4;
const STUN_INTERVAL: Duration = Duration::from_millis(400);

/// What the connection's thread is given.
pub enum Input {
    Answer(String),
    Candidate(String),
    Send(Channel, Vec<u8>),
    Datagram(SocketAddr, Vec<u8>),
}

/// The game's end of a connection. Dropping it closes the connection.
pub struct Connection(Arc<SyncSender<Input>>);

impl Connection {
    pub fn open(shared: &Shared, handle: Handle, ice_servers: Vec<IceServer>, offer: Option<String>) -> Self {
        let (sender, inputs) = sync_channel(MOST_WAITING);
        let sender = Arc::new(sender);
        let for_reader = Arc::downgrade(&sender);
        shared.spawn(
            move || Report::DirectClosed(handle),
            move |shared| {
                let mut driver = Driver::start(shared, handle, offer)?;
                driver.spawn_helpers(for_reader, ice_servers)?;
                driver.run(&inputs)
            },
        );
        Self(sender)
    }

    pub fn tell(&self, input: Input) {
        _ = self.0.try_send(input);
    }
}

struct Driver<'a> {
    shared: &'a Shared,
    handle: Handle,
    rtc: Rtc,
    socket: Arc<UdpSocket>,
    local: SocketAddr,
    binding: Binding,
    pending: Option<SdpPendingOffer>,
    /// The reliable channel, then the other.
    channels: [ChannelId; 2],
    is_open: bool,
}

fn channel_configs() -> [ChannelConfig; 2] {
    let reliable = ChannelConfig { negotiated: Some(0), ordered: true, ..ChannelConfig::default() };
    let reliability = Reliability::MaxRetransmits { retransmits: 0 };
    [reliable, ChannelConfig { negotiated: Some(1), ordered: false, reliability, ..ChannelConfig::default() }]
}

impl<'a> Driver<'a> {
    fn start(shared: &'a Shared, handle: Handle, offer: Option<String>) -> Option<Self> {
        let ip = shared.lock().local_ip?;
        let socket = UdpSocket::bind((ip, 0)).ok()?;
        socket.set_read_timeout(Some(LONGEST_WAIT)).ok()?;
        let local = socket.local_addr().ok()?;
        let mut rtc = Rtc::builder().clear_codecs().build(Instant::now());
        rtc.add_local_candidate(Candidate::host(local, Protocol::Udp).ok()?);

        let (description, pending, channels) = match offer {
            Some(offer) => {
                let answer = rtc.sdp_api().accept_offer(SdpOffer::from_sdp_string(&offer).ok()?).ok()?;
                let channels = channel_configs().map(|config| rtc.direct_api().create_data_channel(config));
                (answer.to_sdp_string(), None, channels)
            }
            None => {
                let mut change = rtc.sdp_api();
                let channels = channel_configs().map(|config| change.add_channel_with_config(config));
                let (offer, pending) = change.apply()?;
                (offer.to_sdp_string(), Some(pending), channels)
            }
        };
        shared.report(Report::Description(handle, description));
        let binding = Binding::new()?;
        Some(Self {
            shared,
            handle,
            rtc,
            socket: Arc::new(socket),
            local,
            binding,
            pending,
            channels,
            is_open: false,
        })
    }

    /// Starts the threads that wait: one for datagrams, and one for the STUN servers' names.
    fn spawn_helpers(&self, inputs: Weak<SyncSender<Input>>, ice_servers: Vec<IceServer>) -> Option<()> {
        let socket = self.socket.clone();
        thread::Builder::new().spawn(move || read_datagrams(&socket, &inputs)).ok()?;
        if ice_servers.is_empty() {
            return Some(());
        }
        let (socket, local, request) = (self.socket.clone(), self.local, self.binding.request());
        let ask = move || {
            let servers = stun::resolve(&ice_servers, local);
            for _ in 0..STUN_ATTEMPTS {
                for server in &servers {
                    _ = socket.send_to(&request, server);
                }
                thread::sleep(STUN_INTERVAL);
            }
        };
        thread::Builder::new().spawn(ask).ok().map(drop)
    }

    /// Returns when the connection fails or is no longer wanted.
    fn run(&mut self, inputs: &Receiver<Input>) -> Option<Report> {
        while self.rtc.is_alive() {
            let deadline = self.drain()?;
            let wait = deadline.saturating_duration_since(Instant::now());
            if !wait.is_zero() {
                match inputs.recv_timeout(wait.min(LONGEST_WAIT)) {
                    Ok(input) => {
                        self.take(input)?;
                        continue;
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => {
                        self.rtc.close().ok()?;
                        self.drain();
                        return None;
                    }
                }
            }
            self.rtc.handle_input(str0m::Input::Timeout(Instant::now())).ok()?;
        }
        None
    }

    /// Passes on all that str0m has to say, and gives the time at which it next wants to be woken.
    fn drain(&mut self) -> Option<Instant> {
        loop {
            match self.rtc.poll_output().ok()? {
                Output::Timeout(deadline) => return Some(deadline),
                // Some of the other side's candidates are out of reach, which is for ICE to find.
                Output::Transmit(datagram) => {
                    _ = self.socket.send_to(&datagram.contents, datagram.destination)
                }
                Output::Event(Event::ChannelOpen(id, _)) if !self.channels.contains(&id) => return None,
                Output::Event(Event::ChannelOpen(..)) if !self.is_open => {
                    self.is_open = true;
                    self.shared.report(Report::DirectOpened(self.handle));
                }
                Output::Event(Event::ChannelData(data)) => {
                    _ = self.shared.report(Report::Direct(self.handle, data.data))
                }
                Output::Event(Event::ChannelClose(_) | Event::Closed) => return None,
                Output::Event(_) => {}
            }
        }
    }

    fn take(&mut self, input: Input) -> Option<()> {
        match input {
            Input::Answer(answer) => {
                let answer = SdpAnswer::from_sdp_string(&answer).ok()?;
                self.rtc.sdp_api().accept_answer(self.pending.take()?, answer).ok()?;
            }
            Input::Candidate(text) => {
                if let Ok(candidate) = Candidate::from_sdp_string(&text) {
                    self.rtc.add_remote_candidate(candidate);
                }
            }
            Input::Send(channel, bytes) => {
                if let Some(mut channel) =
                    self.rtc.channel(self.channels[usize::from(channel == Channel::Unreliable)])
                {
                    channel.write(true, &bytes).ok()?;
                }
            }
            Input::Datagram(source, bytes) => self.receive(source, &bytes)?,
        }
        Some(())
    }

    /// Anyone can send to the socket, so a datagram that is not this connection's is ignored.
    fn receive(&mut self, source: SocketAddr, bytes: &[u8]) -> Option<()> {
        if let Some(outside) = self.binding.read_reply(bytes) {
            let candidate = Candidate::server_reflexive(outside, self.local, Protocol::Udp).ok();
            if let Some(added) = candidate.and_then(|candidate| self.rtc.add_local_candidate(candidate)) {
                self.shared.report(Report::Candidate(self.handle, added.to_sdp_string()));
            }
        } else if let Ok(datagram) = Receive::new(Protocol::Udp, source, self.local, bytes) {
            let input = str0m::Input::Receive(Instant::now(), datagram);
            if self.rtc.accepts(&input) {
                self.rtc.handle_input(input).ok()?;
            }
        }
        Some(())
    }
}

/// Errors are passing ones: a timeout, or on Windows an earlier datagram that was refused.
fn read_datagrams(socket: &UdpSocket, inputs: &Weak<SyncSender<Input>>) {
    let mut buffer = [0; MOST_DATAGRAM_BYTES];
    loop {
        let received = socket.recv_from(&mut buffer);
        let Some(inputs) = inputs.upgrade() else { return };
        if let Ok((length, source)) = received {
            _ = inputs.try_send(Input::Datagram(source, buffer[..length].into()));
        }
    }
}
