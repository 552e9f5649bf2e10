//! What can be seen or heard to happen.

use glam::Vec3;
use grapnel_fps::LevelEvent;
use grapnel_sim::solids::Impact;

use crate::{Weapon, Zone};

/// Something that happened in a tick. A `usize` is the number of a player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Event {
    /// A player has used a weapon. A bullet ended at `end`, on the level if there is an `impact`.
    Attacked { player: usize, weapon: Weapon, end: Vec3, impact: Option<Impact> },
    /// A player has lost health, to something that came from `source` and struck `point`.
    Hurt { victim: usize, attacker: Option<usize>, source: Vec3, point: Vec3, zone: Zone },
    /// A player has died.
    Killed(Kill),
    /// A player has come to life.
    Spawned(usize),
    /// A player's foot has come down loudly.
    Stepped(usize),
    /// A player has started to reload.
    Reloading(usize),
    /// A player has taken out a weapon.
    Drew(usize),
    /// A player has pulled the trigger of an empty gun.
    DryFired(usize),
    /// A grenade has bounced here.
    Bounced(Vec3),
    /// A grenade has gone off here.
    Exploded(Vec3),
    /// A door or the like has done something.
    Level(LevelEvent),
    /// The map has been put back as it started.
    MapReset,
    /// Players may move again.
    Unfrozen,
    /// A round is over, and this team has won it.
    RoundEnded(Option<usize>),
}

/// A death.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kill {
    /// Who died.
    pub victim: usize,
    /// Who did it, if another player did.
    pub killer: Option<usize>,
    /// With what, unless it was a fall or the like.
    pub weapon: Option<Weapon>,
    /// Whether it was a hit on the head.
    pub is_headshot: bool,
}
