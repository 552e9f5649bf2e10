//! Several clients on one network, which record what they are told.

use grapnel_online::memory::{Conditions, Network};
use grapnel_online::{Channel, Event, Online, PlayerId};

pub const TICK_MS: u32 = 16;
pub const GOOD: Conditions = Conditions { delay_ms: 20, jitter_ms: 0, loss: 0.0 };
pub const BAD: Conditions = Conditions { delay_ms: 150, jitter_ms: 40, loss: 0.05 };

pub struct Member {
    pub online: Online,
    pub events: Vec<Event>,
    /// Whether its game stands still, as in a hidden tab.
    pub is_frozen: bool,
}

impl Member {
    pub fn messages(&self, sender: PlayerId, wanted: Channel) -> Vec<Vec<u8>> {
        let message = |event: &Event| match event {
            Event::Message { from, channel, bytes } if *from == sender && *channel == wanted => {
                Some(bytes.clone())
            }
            _ => None,
        };
        self.events.iter().filter_map(message).collect()
    }

    pub fn count(&self, wanted: &Event) -> usize {
        self.events.iter().filter(|event| *event == wanted).count()
    }
}

pub struct Party {
    pub network: Network,
    pub members: Vec<Member>,
}

impl Party {
    /// Clients that are in no lobby.
    pub fn apart(seed: u64, conditions: Conditions, count: usize) -> Self {
        let mut party = Self { network: Network::new(seed, conditions), members: Vec::new() };
        (0..count).for_each(|_| party.add(party.network.client()));
        party
    }

    /// Players 1 to `count` in a lobby for four, each connected to all the others.
    pub fn gathered(seed: u64, conditions: Conditions, count: usize) -> Self {
        let mut party = Self::apart(seed, conditions, count);
        party.online(0).create_lobby("Ann", 4);
        party.until(|party| party.members[0].online.lobby().is_some());
        let code = party.code();
        for index in 1..count {
            party.online(index).join_lobby(&code, "Guest");
            party.until(|party| party.members[index].online.lobby().is_some());
        }
        party.until(Self::is_connected);
        party
    }

    pub fn add(&mut self, online: Online) {
        self.members.push(Member { online, events: Vec::new(), is_frozen: false });
    }

    pub fn online(&mut self, index: usize) -> &mut Online {
        &mut self.members[index].online
    }

    pub fn code(&self) -> String {
        self.members[0].online.lobby().unwrap().code.clone()
    }

    pub fn is_connected(&self) -> bool {
        self.members.iter().all(|member| member.online.connected().count() == self.members.len() - 1)
    }

    pub fn tick(&mut self) {
        self.network.advance(TICK_MS);
        for member in self.members.iter_mut().filter(|member| !member.is_frozen) {
            member.online.poll();
            member.events.extend(std::iter::from_fn(|| member.online.next_event()));
        }
    }

    pub fn wait(&mut self, seconds: u32) {
        (0..seconds * 1000 / TICK_MS).for_each(|_| self.tick());
    }

    /// Gives the milliseconds that it took.
    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) -> u32 {
        for ticks in 0..120_000 / TICK_MS {
            if holds(self) {
                return ticks * TICK_MS;
            }
            self.tick();
        }
        panic!("it did not happen in two minutes");
    }
}
