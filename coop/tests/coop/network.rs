//! Peers in one process. A peer's id is its place in the list.

use grapnel_coop::{Channel, Packet, PeerId, Rules, Session};

use crate::coins::{Coins, Event, Intent, State};

/// Ticks on the way, in each direction: 150 ms.
pub const DELAY: u32 = 9;

pub struct Peer {
    pub rules: Coins,
    pub session: Session<Coins>,
    pub intents: [Intent; 2],
    pub events: Vec<Event>,
    pub is_running: bool,
}

pub struct Network {
    pub peers: Vec<Peer>,
    pub loss_percent: u32,
    host: PeerId,
    now: u32,
    random: u32,
    /// When each arrives, and who sent it.
    in_flight: Vec<(u32, PeerId, Packet)>,
}

impl Network {
    /// Peer 0 is the host, and has not begun.
    pub fn new(peers: usize, seed: u32) -> Self {
        let mut network =
            Self { peers: Vec::new(), loss_percent: 5, host: 0, now: 0, random: seed, in_flight: Vec::new() };
        for _ in 0..peers {
            network.add(Coins::new(), 1);
        }
        network
    }

    /// A game in which every peer is playing.
    pub fn playing(peers: usize, seed: u32) -> Self {
        let mut network = Self::new(peers, seed);
        network.begin();
        network.run(120);
        network
    }

    pub fn begin(&mut self) {
        let host = &mut self.peers[usize::from(self.host)];
        host.session.begin(&host.rules, host.rules.start());
    }

    pub fn add(&mut self, rules: Coins, players: usize) -> usize {
        let id = self.peers.len();
        let session = Session::new(rules.identity(), id as PeerId, self.host, players);
        self.peers.push(Peer {
            rules,
            session,
            intents: Default::default(),
            events: Vec::new(),
            is_running: true,
        });
        self.connect(id);
        id
    }

    pub fn connect(&mut self, id: usize) {
        self.peers[id].is_running = true;
        for other in 0..self.peers.len() {
            if self.peers[other].is_running {
                self.peers[other].session.connect(id as PeerId);
                self.peers[id].session.connect(other as PeerId);
            }
        }
        self.set_host(self.host.into());
    }

    /// Stops a peer, and loses what was on its way to and from it.
    pub fn cut(&mut self, id: usize) {
        self.peers[id].is_running = false;
        self.in_flight.retain(|(_, from, packet)| ![*from, packet.to].contains(&(id as PeerId)));
        for other in 0..self.peers.len() {
            for (own, gone) in [(id, other), (other, id)] {
                let peer = &mut self.peers[own];
                peer.session.disconnect(&peer.rules, gone as PeerId);
            }
        }
    }

    pub fn set_host(&mut self, host: usize) {
        self.host = host as PeerId;
        for peer in self.peers.iter_mut().filter(|peer| peer.is_running) {
            peer.session.set_host(&peer.rules, self.host);
        }
    }

    pub fn random(&mut self, bound: u32) -> u32 {
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.random >> 8) % bound
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.now += 1;
            for (_, from, packet) in self.in_flight.extract_if(.., |(due, ..)| *due <= self.now) {
                let peer = &mut self.peers[usize::from(packet.to)];
                peer.session.receive(&peer.rules, from, &packet.bytes);
            }
            for id in 0..self.peers.len() {
                if self.peers[id].is_running {
                    self.tick(id);
                }
            }
        }
    }

    pub fn tick(&mut self, id: usize) {
        let peer = &mut self.peers[id];
        peer.events.extend(peer.session.tick(&peer.rules, &peer.intents));
        for intent in &mut peer.intents {
            intent.take = None;
        }
        for packet in peer.session.take_packets() {
            let mut due = self.now + DELAY;
            if packet.channel == Channel::Unreliable {
                assert!(packet.bytes.len() <= 1_100);
                if self.random(100) < self.loss_percent {
                    continue;
                }
                due += self.random(3);
                if self.random(50) == 0 {
                    self.in_flight.push((due + 10, id as PeerId, packet.clone()));
                }
            }
            self.in_flight.push((due, id as PeerId, packet));
        }
    }

    pub fn view(&self, id: usize) -> &State {
        self.peers[id].session.view().unwrap()
    }

    pub fn player(&self, id: usize) -> usize {
        self.peers[id].session.players().iter().next().unwrap()
    }

    /// Where a peer sees its own player.
    pub fn place(&self, id: usize) -> f32 {
        self.view(id).players[self.player(id)].unwrap()
    }

    /// Lets everyone stand, and checks that each has the very state that the host had in that tick.
    pub fn assert_agreement(&mut self) {
        for peer in &mut self.peers {
            peer.intents = Default::default();
        }
        let host = usize::from(self.host);
        let mut history = std::collections::BTreeMap::new();
        for _ in 0..120 {
            self.run(1);
            history.insert(self.peers[host].session.confirmed_tick(), self.view(host).clone());
        }
        for peer in self.peers.iter().filter(|peer| peer.is_running) {
            assert_eq!(peer.session.confirmed(), Some(&history[&peer.session.confirmed_tick()]));
            assert_eq!(peer.session.view().unwrap().players, self.view(host).players);
        }
    }
}
