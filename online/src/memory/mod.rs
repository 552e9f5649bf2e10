//! A network in memory, for tests: a server, any number of clients, and a clock that moves only when told to.
//!
//! The same seed and the same calls give the same run.

mod accounts;
mod lobbies;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

use self::accounts::Accounts;
use self::lobbies::{Lobbies, Output};
use crate::platform::{CONNECTION_LOST, Command, Frame, Handle, Inbox, Platform, Report, Request, Secret};
use crate::{Channel, Error, Online};

/// A description here is this, and then the end that made it.
const MEDIA_LINE: &str = "m=application ";

/// How bad the network is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Milliseconds from one player to another, on either route. The server is half way.
    pub delay_ms: u32,
    /// Up to this many more are added at random.
    pub jitter_ms: u32,
    /// The share of packets between players that are lost, from 0 to 1, on either route.
    pub loss: f32,
}

/// One end of a socket or a peer connection: a client's number, and its handle.
type End = (usize, Handle);

enum Arrival {
    AtClient(usize, Report),
    Request(End, Request),
    Frame(End, Frame),
    Closed(End),
}

#[derive(Default)]
struct Client {
    inbox: Inbox,
    is_cut_off: bool,
    /// When the last of its messages reaches the server, and the server's reaches it. Neither way reorders.
    last_up: u64,
    last_down: u64,
    secrets: [Option<String>; 2],
    bytes_sent: u64,
    bytes_received: u64,
}

/// One end of a peer connection.
struct DirectEnd {
    other: End,
    last_reliable: u64,
}

#[derive(Default)]
struct World {
    now: u64,
    random: u64,
    conditions: Conditions,
    blocks_direct: bool,
    is_server_down: bool,
    clients: Vec<Client>,
    sockets: Vec<End>,
    directs: BTreeMap<End, DirectEnd>,
    /// By time, then by the order of sending.
    in_flight: BTreeMap<(u64, u64), Arrival>,
    sent: u64,
    lobbies: Lobbies,
    accounts: Accounts,
}

/// The network. Its clients are numbered from 0 in the order that they were made.
#[derive(Clone)]
pub struct Network(Rc<RefCell<World>>);

impl Network {
    /// A network whose delays and losses follow from `seed`.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        Self(Rc::new(RefCell::new(World { random: seed, conditions, ..World::default() })))
    }

    /// A new device on the network. Dropping it is like killing its game.
    pub fn client(&self) -> Online {
        Online::with_platform(self.platform(), "test")
    }

    /// What [`Self::client`] runs on, for a test that wraps or drives it.
    pub fn platform(&self) -> Box<dyn Platform> {
        let clients = &mut self.0.borrow_mut().clients;
        clients.push(Client::default());
        Box::new(Device { network: self.clone(), client: clients.len() - 1 })
    }

    /// Moves the clock, and delivers what is due. Poll each client afterwards.
    pub fn advance(&self, milliseconds: u32) {
        self.0.borrow_mut().advance(milliseconds.into());
    }

    /// Changes the delay and the loss from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.0.borrow_mut().conditions = conditions;
    }

    /// Makes every direct path lose all its packets, with no word to either end, or mends them.
    pub fn set_direct_blocked(&self, is_blocked: bool) {
        self.0.borrow_mut().blocks_direct = is_blocked;
    }

    /// Stops the server, or starts it again with its lobbies, accounts and saves. Direct paths go on.
    pub fn set_server_down(&self, is_down: bool) {
        let world = &mut *self.0.borrow_mut();
        world.is_server_down = is_down;
        world.break_sockets(|_| is_down);
    }

    /// Cuts one client off from everything, or puts it back.
    pub fn set_cut_off(&self, client: usize, is_cut_off: bool) {
        let world = &mut *self.0.borrow_mut();
        world.clients[client].is_cut_off = is_cut_off;
        world.break_sockets(|own| is_cut_off && own == client);
    }

    /// The bytes that a client has sent to other players and received from them, without the transports' headers.
    pub fn traffic(&self, client: usize) -> [u64; 2] {
        let client = &self.0.borrow().clients[client];
        [client.bytes_sent, client.bytes_received]
    }
}

impl World {
    /// SplitMix64.
    fn random(&mut self) -> u32 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ self.random >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }

    fn loses(&mut self) -> bool {
        f64::from(self.random()) < f64::from(self.conditions.loss) * f64::from(u32::MAX)
    }

    fn delay(&mut self) -> u64 {
        let Conditions { delay_ms, jitter_ms, .. } = self.conditions;
        u64::from(delay_ms) + u64::from(self.random()) % (u64::from(jitter_ms) + 1)
    }

    fn reaches_server(&self, client: usize) -> bool {
        !self.is_server_down && !self.clients[client].is_cut_off
    }

    fn schedule(&mut self, time: u64, arrival: Arrival) {
        self.sent += 1;
        self.in_flight.insert((time, self.sent), arrival);
    }

    fn send_up(&mut self, client: usize, arrival: Arrival) {
        let time = self.clients[client].last_up.max(self.now + self.delay() / 2);
        self.clients[client].last_up = time;
        self.schedule(time, arrival);
    }

    fn send_down(&mut self, client: usize, report: Report) {
        let time = self.clients[client].last_down.max(self.now + self.delay() / 2);
        self.clients[client].last_down = time;
        self.schedule(time, Arrival::AtClient(client, report));
    }

    fn break_sockets(&mut self, is_broken: impl Fn(usize) -> bool) {
        let broken: Vec<End> = self.sockets.extract_if(.., |(client, _)| is_broken(*client)).collect();
        for end @ (client, handle) in broken {
            self.lobbies.disconnect(end, self.now);
            self.clients[client].inbox.push(Report::SocketClosed(handle, CONNECTION_LOST));
        }
    }

    fn advance(&mut self, milliseconds: u64) {
        let end = self.now + milliseconds;
        while let Some(next) = self.in_flight.first_entry().filter(|next| next.key().0 <= end) {
            let ((time, _), arrival) = next.remove_entry();
            self.now = time;
            self.deliver(arrival);
            self.send_output();
        }
        self.now = end;
        self.lobbies.replace_lost_hosts(end, self.is_server_down);
        self.send_output();
    }

    fn deliver(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::AtClient(client, mut report) => {
                if let Report::Response(_, response) = &mut report
                    && !self.reaches_server(client)
                {
                    *response = Err(Error::unreachable());
                }
                let client = &mut self.clients[client];
                if let Report::Direct(_, bytes) | Report::Frame(_, Frame::Binary(bytes)) = &report {
                    client.bytes_received += bytes.len() as u64;
                }
                client.inbox.push(report);
            }
            Arrival::Request((client, handle), request) => {
                let response = self.reaches_server(client).then(|| self.accounts.answer(&request));
                self.send_down(client, Report::Response(handle, response.ok_or_else(Error::unreachable)));
            }
            Arrival::Frame(end, frame) if self.sockets.contains(&end) => self.lobbies.receive(end, frame),
            Arrival::Frame(..) => {}
            Arrival::Closed(end) => {
                self.sockets.retain(|own| *own != end);
                self.lobbies.disconnect(end, self.now);
            }
        }
    }

    fn send_output(&mut self) {
        for ((client, handle), output) in core::mem::take(&mut self.lobbies.output) {
            let report = match output {
                Output::Frame(frame) => Report::Frame(handle, frame),
                Output::Close(code) => Report::SocketClosed(handle, code),
            };
            self.send_down(client, report);
        }
    }

    fn run(&mut self, client: usize, command: Command) {
        if let Command::SendDirect(_, _, bytes) | Command::SendFrame(_, Frame::Binary(bytes)) = &command {
            self.clients[client].bytes_sent += bytes.len() as u64;
        }
        match command {
            Command::Request(handle, request) => {
                self.send_up(client, Arrival::Request((client, handle), request))
            }
            Command::OpenSocket(handle) if self.reaches_server(client) => {
                self.sockets.push((client, handle));
                self.send_down(client, Report::SocketOpened(handle));
            }
            Command::OpenSocket(handle) => {
                self.send_down(client, Report::SocketClosed(handle, CONNECTION_LOST))
            }
            Command::SendFrame(handle, frame) => {
                if matches!(frame, Frame::Text(_)) || !self.loses() {
                    self.send_up(client, Arrival::Frame((client, handle), frame));
                }
            }
            Command::OpenDirect { handle, offer, .. } => {
                if let Some(other) = offer.and_then(|offer| self.read_end(&offer)) {
                    self.directs.insert((client, handle), DirectEnd { other, last_reliable: 0 });
                }
                let description = format!("{MEDIA_LINE}[{client},{handle}]");
                self.clients[client].inbox.push(Report::Description(handle, description));
            }
            Command::AcceptAnswer(handle, answer) => {
                let Some(other) = self.read_end(&answer).filter(|_| !self.blocks_direct) else { return };
                self.directs.insert((client, handle), DirectEnd { other, last_reliable: 0 });
                let time = self.now + 4 * self.delay();
                for (client, handle) in [(client, handle), other] {
                    self.schedule(time, Arrival::AtClient(client, Report::DirectOpened(handle)));
                }
            }
            Command::AddCandidate(..) | Command::CloseWhenIdle(_) => {}
            Command::SendDirect(handle, channel, bytes) => self.send_direct((client, handle), channel, bytes),
            Command::Close(handle) => {
                self.directs.remove(&(client, handle));
                self.send_up(client, Arrival::Closed((client, handle)));
            }
        }
    }

    fn read_end(&self, description: &str) -> Option<End> {
        serde_json::from_str(description.strip_prefix(MEDIA_LINE)?)
            .ok()
            .filter(|(client, _): &End| *client < self.clients.len())
    }

    /// A reliable data channel sends a lost packet again a round trip later, and holds back those that follow it.
    fn send_direct(&mut self, from: End, channel: Channel, bytes: Vec<u8>) {
        let (delay, is_lost) = (self.delay(), self.loses());
        let Some(end) = self.directs.get_mut(&from) else { return };
        let (client, handle) = end.other;
        let is_blocked =
            self.blocks_direct || self.clients[from.0].is_cut_off || self.clients[client].is_cut_off;
        if is_blocked || (is_lost && channel == Channel::Unreliable) {
            return;
        }
        let mut time = self.now + if is_lost { 3 * delay } else { delay };
        if channel == Channel::Reliable {
            time = time.max(end.last_reliable);
            end.last_reliable = time;
        }
        self.schedule(time, Arrival::AtClient(client, Report::Direct(handle, bytes)));
    }
}

struct Device {
    network: Network,
    client: usize,
}

impl Platform for Device {
    fn now(&self) -> u64 {
        self.network.0.borrow().now
    }

    fn random(&mut self) -> u32 {
        self.network.0.borrow_mut().random()
    }

    fn site(&self) -> &str {
        "http://localhost/"
    }

    fn run(&mut self, command: Command) {
        self.network.0.borrow_mut().run(self.client, command);
    }

    fn next_report(&mut self) -> Option<Report> {
        self.network.0.borrow_mut().clients[self.client].inbox.pop()
    }

    fn load(&mut self, secret: Secret) -> Option<String> {
        self.network.0.borrow().clients[self.client].secrets[secret as usize].clone()
    }

    fn store(&mut self, secret: Secret, value: Option<&str>) {
        self.network.0.borrow_mut().clients[self.client].secrets[secret as usize] = value.map(Into::into);
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let world = &mut *self.network.0.borrow_mut();
        for end in world.sockets.clone().into_iter().filter(|(client, _)| *client == self.client) {
            world.send_up(self.client, Arrival::Closed(end));
        }
    }
}
