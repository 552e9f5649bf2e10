//! A game's state, with the peer that each player belongs to.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{MOST_PLAYERS, MOST_STATE_BYTES, PeerId, Players, Rules};

/// Whose a player is. An absent player's number is kept for that peer until another needs it.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Seat {
    peer: PeerId,
    is_present: bool,
}

/// All that a new host needs.
#[derive(Clone, Serialize, Deserialize)]
pub struct World<S> {
    seats: [Option<Seat>; MOST_PLAYERS],
    pub state: S,
}

impl<S: Serialize> World<S> {
    /// A world with nobody in it, whoever was in `state`.
    pub fn new<R: Rules<State = S>>(rules: &R, mut state: S) -> Self {
        for player in 0..MOST_PLAYERS {
            rules.leave(&mut state, player);
        }
        Self { seats: [None; _], state }
    }

    /// `None` if the state is too large to send.
    pub fn encode(&self) -> Option<Vec<u8>> {
        postcard::to_allocvec(self).ok().filter(|bytes| bytes.len() <= MOST_STATE_BYTES)
    }

    pub fn decode<R: Rules<State = S>>(rules: &R, bytes: &[u8]) -> Option<Self>
    where
        S: for<'a> Deserialize<'a>,
    {
        postcard::from_bytes(bytes).ok().filter(|world: &Self| rules.is_valid(&world.state))
    }

    /// The peer that has this player in the game.
    pub fn owner(&self, player: usize) -> Option<PeerId> {
        self.seats.get(player)?.filter(|seat| seat.is_present).map(|seat| seat.peer)
    }

    pub fn players(&self, peer: PeerId) -> Players {
        (0..MOST_PLAYERS).filter(|&player| self.owner(player) == Some(peer)).collect()
    }

    /// Gives `peer` `count` players, or as many as there is room for. Those that it has already stay where they are.
    pub fn seat<R: Rules<State = S>>(&mut self, rules: &R, peer: PeerId, count: usize) {
        for player in self.players(peer).iter().skip(count) {
            self.seats[player] = Some(Seat { peer, is_present: false });
            rules.leave(&mut self.state, player);
        }
        while self.players(peer).count() < count {
            let free = (0..MOST_PLAYERS).filter(|&player| self.owner(player).is_none());
            let best = free.min_by_key(|&player| match self.seats[player] {
                Some(seat) if seat.peer == peer => 0,
                None => 1,
                Some(_) => 2,
            });
            let Some(player) = best else { return };
            self.seats[player] = Some(Seat { peer, is_present: true });
            rules.join(&mut self.state, player);
        }
    }
}
