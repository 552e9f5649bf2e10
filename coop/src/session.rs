//! One peer's part in a game, as host or guest.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::mem;

use crate::guest::{Guest, Stream};
use crate::host::Host;
use crate::message::{self, Message, PROTOCOL, Packet, Request, TickIntents};
use crate::world::World;
use crate::{Identity, MOST_EVENTS, MOST_PLAYERS, PeerId, Players, Refusal, Rules};

/// How a peer stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has no state yet: the game has not begun, or the host has not answered.
    Joining,
    /// It runs the rules.
    Hosting,
    /// It follows the host.
    Following,
    /// It has a state, but the host is not answering. Its players stand still.
    Waiting,
    /// The host will not have it.
    Refused(Refusal),
    /// It is the host, and its state has outgrown [`MOST_STATE_BYTES`](crate::MOST_STATE_BYTES). Guests are sent nothing.
    Oversized,
}

/// What a peer has sent and received, without the network's own headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for what it counts")]
pub struct Traffic {
    pub bytes_sent: u64,
    pub bytes_received: u64,
    pub packets_sent: u64,
    pub packets_received: u64,
}

enum Role<R: Rules> {
    Host(Host<R>),
    /// A host that has no world yet is a guest of nobody.
    Guest(Guest<R>),
}

/// One peer's part in a game. Peers do not choose the host: a lobby does, so that none can seize the game.
pub struct Session<R: Rules> {
    identity: Identity,
    me: PeerId,
    host: PeerId,
    local_players: u8,
    connected: BTreeSet<PeerId>,
    role: Role<R>,
    /// How many streams this peer has opened as a guest.
    streams: u8,
    /// A guest's world, while this peer is a host with none.
    offered: Option<World<R::State>>,
    events: Vec<R::Event>,
    packets: Vec<Packet>,
    traffic: Traffic,
}

/// What the network reports.
impl<R: Rules> Session<R> {
    /// A session for the peer `me`, which has `local_players` at its screen.
    pub fn new(identity: Identity, me: PeerId, host: PeerId, local_players: usize) -> Self {
        Self {
            identity,
            me,
            host,
            local_players: local_players.clamp(1, MOST_PLAYERS) as u8,
            connected: BTreeSet::new(),
            role: Role::Guest(Guest::new(0, None)),
            streams: 0,
            offered: None,
            events: Vec::new(),
            packets: Vec::new(),
            traffic: Traffic::default(),
        }
    }

    /// A new connection to `peer` has opened. What was on its way over an earlier one may be lost.
    pub fn connect(&mut self, peer: PeerId) {
        if peer != self.me {
            self.connected.insert(peer);
            self.close_stream(peer);
        }
    }

    /// The connection to `peer` has ended. A host takes that peer's players out until it is back.
    pub fn disconnect(&mut self, rules: &R, peer: PeerId) {
        if self.connected.remove(&peer) {
            self.close_stream(peer);
            if let Role::Host(host) = &mut self.role {
                host.world.seat(rules, peer, 0);
            }
        }
    }

    /// The lobby has chosen a host. If that is this peer, it goes on from the last state that it was sent.
    pub fn set_host(&mut self, rules: &R, host: PeerId) {
        if mem::replace(&mut self.host, host) == host {
            return;
        }
        self.offered = None;
        let world = self.world().cloned();
        match world {
            Some(world) if host == self.me => self.take_over(rules, world),
            _ => self.role = Role::Guest(Guest::new(self.next_stream(), world)),
        }
    }

    /// Takes in a packet. One that is damaged, or that `from` has no right to send, is dropped.
    pub fn receive(&mut self, rules: &R, from: PeerId, bytes: &[u8]) {
        self.traffic.bytes_received += bytes.len() as u64;
        self.traffic.packets_received += 1;
        let Some(message) = Message::decode(bytes).filter(|_| self.connected.contains(&from)) else { return };
        match (message, &mut self.role) {
            (Message::Hello { protocol, identity, rest }, _) if self.host == self.me => {
                if let Err(refusal) = self.greet(rules, from, (protocol, identity), rest) {
                    self.packets.push(Message::Refused(refusal).packet(from));
                }
            }
            (Message::Intents(intents), role) => {
                let is_known = if let Role::Host(host) = role { host.receive(from, &intents) } else { false };
                if !is_known {
                    self.packets.push(Message::UnknownStream(intents.stream).packet(from));
                }
            }
            _ if from != self.host => {}
            (Message::Refused(refusal), Role::Guest(guest)) => guest.refusal = Some(refusal),
            (Message::UnknownStream(stream), Role::Guest(guest)) if stream == guest.stream.number => {
                self.close_stream(from);
            }
            (Message::Snapshot(snapshot), Role::Guest(guest)) => _ = guest.receive(rules, &snapshot),
            (Message::Events(bytes), Role::Guest(_)) => {
                let room = MOST_EVENTS.saturating_sub(self.events.len());
                let valid = message::decode_events(bytes).filter(|event| rules.is_valid_event(event));
                self.events.extend(valid.take(room));
            }
            _ => {}
        }
    }

    /// What to send since this was last called.
    pub fn take_packets(&mut self) -> Vec<Packet> {
        self.traffic.bytes_sent += self.packets.iter().map(|packet| packet.bytes.len() as u64).sum::<u64>();
        self.traffic.packets_sent += self.packets.len() as u64;
        mem::take(&mut self.packets)
    }

    fn greet(
        &mut self,
        rules: &R,
        from: PeerId,
        theirs: (u16, Identity),
        rest: &[u8],
    ) -> Result<(), Refusal> {
        let (protocol, identity) = theirs;
        if protocol != PROTOCOL || identity.version != self.identity.version {
            return Err(Refusal::Version);
        }
        if identity.content != self.identity.content {
            return Err(Refusal::Content);
        }
        let request: Request = postcard::from_bytes(rest).map_err(|_| Refusal::Version)?;
        match &mut self.role {
            Role::Host(host) => return host.admit(rules, from, &request),
            Role::Guest(_) if self.offered.is_none() => {
                self.offered = request.world.and_then(|bytes| World::decode(rules, bytes));
            }
            Role::Guest(_) => {}
        }
        Ok(())
    }

    fn close_stream(&mut self, peer: PeerId) {
        let number = if peer == self.host { self.next_stream() } else { self.streams };
        match &mut self.role {
            Role::Host(host) => host.close_stream(peer),
            Role::Guest(guest) if peer == self.host => guest.stream = Stream::new(number),
            Role::Guest(_) => {}
        }
    }

    fn next_stream(&mut self) -> u8 {
        self.streams = self.streams.wrapping_add(1);
        self.streams
    }

    fn take_over(&mut self, rules: &R, mut world: World<R::State>) {
        for player in 0..MOST_PLAYERS {
            let gone = world.owner(player).filter(|peer| *peer != self.me && !self.connected.contains(peer));
            if let Some(peer) = gone {
                world.seat(rules, peer, 0);
            }
        }
        world.seat(rules, self.me, self.local_players.into());
        self.role = Role::Host(Host::new(world));
    }
}

/// What the game does.
impl<R: Rules> Session<R> {
    /// Starts from `state`, as a new game or a save has it, with every peer that is playing already. Only the host can.
    pub fn begin(&mut self, rules: &R, state: R::State) {
        if self.host == self.me {
            self.take_over(rules, World::new(rules, state));
        }
    }

    /// For a host that has come into a game under way with no state of its own: goes on from a guest's, once one has
    /// offered it. Says whether it has.
    pub fn begin_from_guest(&mut self, rules: &R) -> bool {
        let world = self.offered.take().filter(|_| self.world().is_none());
        world.map(|world| self.take_over(rules, world)).is_some()
    }

    /// Runs one tick, with an intent for each of [`Self::players`] in turn, and gives the events since the last.
    pub fn tick(&mut self, rules: &R, intents: &[R::Intent]) -> Vec<R::Event> {
        let own: TickIntents<_> =
            core::array::from_fn(|index| intents.get(index).copied().unwrap_or_default());
        match &mut self.role {
            Role::Host(host) => {
                host.tick(rules, self.me, own, &mut self.events);
                host.send(&mut self.packets);
            }
            Role::Guest(guest) => {
                guest.tick(rules, self.me, own, &mut self.events);
                if self.connected.contains(&self.host) {
                    guest.send(self.identity, [self.me, self.host], self.local_players, &mut self.packets);
                }
            }
        }
        mem::take(&mut self.events)
    }

    /// The state to draw and to choose intents from. For a guest it is partly a guess.
    pub fn view(&self) -> Option<&R::State> {
        match &self.role {
            Role::Host(host) => Some(&host.world.state),
            Role::Guest(guest) => guest.view.as_ref(),
        }
    }

    /// The newest state that the host has really had: the one to save, and to end the game by.
    pub fn confirmed(&self) -> Option<&R::State> {
        self.world().map(|world| &world.state)
    }

    /// The tick of that state, counted from when this host began or took over.
    pub fn confirmed_tick(&self) -> Option<u32> {
        match &self.role {
            Role::Host(host) => Some(host.tick),
            Role::Guest(guest) => guest.stream.newest(),
        }
    }

    /// The players at this screen.
    pub fn players(&self) -> Players {
        self.world().map(|world| world.players(self.me)).unwrap_or_default()
    }

    /// The peer that has this player in the game.
    pub fn owner(&self, player: usize) -> Option<PeerId> {
        self.world()?.owner(player)
    }

    /// How this peer stands.
    pub fn status(&self) -> Status {
        match &self.role {
            Role::Host(host) if host.is_oversized => Status::Oversized,
            Role::Host(_) => Status::Hosting,
            Role::Guest(Guest { refusal: Some(refusal), .. }) => Status::Refused(*refusal),
            Role::Guest(Guest { view: None, .. }) => Status::Joining,
            Role::Guest(guest) if guest.stream.is_flowing() => Status::Following,
            Role::Guest(_) => Status::Waiting,
        }
    }

    /// What this peer has sent and received in all.
    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    fn world(&self) -> Option<&World<R::State>> {
        match &self.role {
            Role::Host(host) => Some(&host.world),
            Role::Guest(guest) => guest.confirmed.as_ref(),
        }
    }
}
