//! A way to an ending, which is worked out when a campaign is cooked.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Command, EndingId, EnemyId, OpId, RoomId};

/// The steps from the start of a game to one ending. No two start from the same facts and place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// Where it leads.
    pub ending: EndingId,
    /// What to do, in order.
    pub steps: Vec<Step>,
}

/// What to do in one situation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The [digest](crate::Bits::digest) of the story's facts before it.
    pub facts: u64,
    /// Where the player is before it.
    pub place: Place,
    /// What they do.
    pub deed: Deed,
}

/// Where a player has something to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The room.
    pub room: RoomId,
    /// The list or the lock that they are at; `None` if they are free to walk.
    pub op: Option<OpId>,
}

/// Something that moves a story on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Deed {
    /// Giving this command, from wherever in the room it works.
    Command(Command),
    /// Fighting this enemy to the end.
    Defeat(EnemyId),
}
