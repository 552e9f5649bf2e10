//! What a player asks for in one tick. Any value is harmless.

use glam::Vec2;
use grapnel_sim::math::Norm;
use serde::{Deserialize, Serialize};

use crate::{ItemId, ThingId};

/// All that one player asks for in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intent {
    /// How to move.
    pub steer: Steer,
    /// What to do.
    pub command: Option<Command>,
    /// Whether the player is looking at a menu. Enemies then leave them alone.
    pub is_in_menu: bool,
}

/// How a player asks to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Steer {
    /// In 127ths: the way to go along X and Z, or with tank controls, how much to turn right and to go forward.
    pub stick: [i8; 2],
    /// Whether the stick works as tank controls.
    pub is_tank: bool,
    /// Whether to run.
    pub runs: bool,
    /// Whether to stand and aim. The stick then only turns.
    pub aims: bool,
    /// Whether to start turning half round.
    pub turns_round: bool,
}

impl Steer {
    /// The value of [`Self::stick`] for a vector.
    pub fn quantize(stick: Vec2) -> [i8; 2] {
        (stick.at_most(1.0) * 127.0).to_array().map(|part| part as i8)
    }

    /// [`Self::stick`] as a vector, no longer than one.
    pub fn vector(self) -> Vec2 {
        (Vec2::from(self.stick.map(f32::from)) * (1.0 / 126.0)).at_most(1.0)
    }
}

/// Something that a player does. It is ignored unless that player can do it, there and then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Command {
    /// Uses a thing within reach.
    Use(ThingId),
    /// Uses an item on a thing within reach.
    UseOn(ItemId, ThingId),
    /// Combines two items.
    Combine(ItemId, ItemId),
    /// Turns an item over.
    Examine(ItemId),
    /// Wields a weapon or puts it away, or uses a health item.
    Apply(ItemId),
    /// Throws away all of one supply.
    Discard(ItemId),
    /// Attacks, while aiming.
    Attack,
    /// Goes on from a line of text.
    Next,
    /// Takes the row of a list that has this place among all of its rows.
    Choose(u8),
    /// Tries a number on a lock.
    Dial(u32),
    /// Leaves a list or a lock.
    Leave,
}
