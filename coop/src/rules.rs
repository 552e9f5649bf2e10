//! What a game supplies.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::MOST_PLAYERS;

/// A game's rules. `self` holds what never changes, such as the level. Players are numbered from 0 to 3.
pub trait Rules {
    /// All that changes. What is at rest should keep its bytes, since only changes are sent.
    type State: Clone + Serialize + DeserializeOwned;
    /// What one player wants in one tick. The default does nothing. A guest can send any value of it.
    type Intent: Copy + Default + PartialEq + Serialize + DeserializeOwned;
    /// Something to hear or read once, which a player who has just joined can do without.
    type Event: Clone + Serialize + DeserializeOwned;

    /// What peers must have in common to play together. It is asked once for each session.
    fn identity(&self) -> Identity;

    /// Brings a player in, perhaps not for the first time.
    fn join(&self, state: &mut Self::State, player: usize);

    /// Takes a player out. That player may not be in.
    fn leave(&self, state: &mut Self::State, player: usize);

    /// Runs one tick of one player. This is where an intent is checked against what that player can reach. A guest
    /// runs it too, to predict.
    fn act(
        &self,
        state: &mut Self::State,
        player: usize,
        intent: Self::Intent,
        events: &mut Vec<Self::Event>,
    );

    /// Runs one tick of all that is not a player. Only the host does.
    fn advance(&self, state: &mut Self::State, events: &mut Vec<Self::Event>);

    /// Moves what is not one of the `own` players, in `view`, to where it was `share` of the way between two states.
    fn interpolate(&self, view: &mut Self::State, between: [&Self::State; 2], share: f32, own: Players);

    /// Whether a state from another peer is one that the game can run and draw: every index in range, every number
    /// finite. Any other is dropped.
    fn is_valid(&self, state: &Self::State) -> bool;

    /// The same for an event.
    fn is_valid_event(&self, event: &Self::Event) -> bool;

    /// Whether a guest gets this event from its own prediction, at once, rather than from the host. That suits a
    /// footstep or a shot, and not what only one of two players can have.
    fn is_predicted(&self, event: &Self::Event) -> bool;
}

/// Tells a game and its content from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// Changes when the rules or their types do.
    pub version: u32,
    /// A hash of the levels or the campaign.
    pub content: u64,
}

/// A set of players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Players(u8);

impl Players {
    /// Whether this player is one of them.
    pub fn contains(self, player: usize) -> bool {
        player < MOST_PLAYERS && self.0 & 1 << player != 0
    }

    /// Their numbers, from the lowest.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..MOST_PLAYERS).filter(move |&player| self.contains(player))
    }

    /// How many they are.
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl FromIterator<usize> for Players {
    fn from_iter<I: IntoIterator<Item = usize>>(players: I) -> Self {
        let players = players.into_iter().filter(|&player| player < MOST_PLAYERS);
        Self(players.fold(0, |bits, player| bits | 1 << player))
    }
}
