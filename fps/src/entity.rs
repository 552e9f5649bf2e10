//! The things in a level that move or act, as the cooker describes them.

use alloc::string::String;

use glam::Vec3;
use grapnel_sim::animation::Transform;
use grapnel_sim::math;
use grapnel_sim::world::Stand;
use serde::{Deserialize, Serialize};

/// A door, a trigger or the like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    /// What it does.
    pub kind: Kind,
    /// Where the map has it.
    pub transform: Transform,
    /// The low and the high corner of the box around it there.
    pub bounds: [Vec3; 2],
    /// The name of its model in the pack, if it is drawn.
    pub model: Option<String>,
    /// The name of its collision world in the pack, if it is solid.
    pub solid: Option<String>,
    /// The number by which others fire it.
    pub name: Option<u32>,
    /// The name of those that it fires.
    pub target: Option<u32>,
    /// Seconds before it does so.
    pub delay: f32,
}

/// What an [`Entity`] does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Kind {
    /// Stands still.
    Wall,
    /// Opens when it is fired, or if it `is_automatic` when a player comes near.
    Door { motion: Motion, is_automatic: bool },
    /// Goes in when it is touched, shot or fired, and then fires.
    Button(Motion),
    /// Rises while a player stands on it.
    Lift(Motion),
    /// Vanishes when it has taken this much damage or is fired, and then fires.
    Breakable { health: f32 },
    /// Fires when it is touched, and again after `wait` seconds unless that is negative.
    Trigger { wait: f32 },
    /// Fires when it has been fired `count` times.
    Relay { count: u32 },
    /// Puts a player there.
    Teleporter(Stand),
    /// Gives a player this velocity: in place of its own if it `replaces`, and otherwise as its least along that way.
    Push { velocity: Vec3, replaces: bool },
    /// Takes this much health a second.
    Hurt(f32),
    /// Can be climbed.
    Ladder,
    /// Can be swum in.
    Water,
}

/// How something goes from rest to its other position, and back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// The metres that it slides.
    pub travel: Vec3,
    /// The unit vector that it turns about, through its marker.
    pub axis: Vec3,
    /// The radians that it turns.
    pub angle: f32,
    /// Whether it turns whichever way leads away from the player.
    pub swings_both_ways: bool,
    /// Whether it rests at the far end, and so moves toward where the map has it.
    pub is_reversed: bool,
    /// How long it takes.
    pub seconds: f32,
    /// Seconds before it goes back. If negative, it stays.
    pub wait: f32,
    /// Whether one that stays goes back when it is fired again.
    pub toggles: bool,
}

impl Entity {
    /// How it moves, if it does.
    pub fn motion(&self) -> Option<&Motion> {
        match &self.kind {
            Kind::Door { motion, .. } | Kind::Button(motion) | Kind::Lift(motion) => Some(motion),
            _ => None,
        }
    }

    /// Where it is at a share of its way from rest. A `sense` of −1 turns it the other way.
    pub(crate) fn transform_at(&self, share: f32, sense: f32) -> Transform {
        let Some(motion) = self.motion() else { return self.transform };
        let share = if motion.is_reversed { 1.0 - share } else { share };
        let rotation = math::rotation(motion.axis, motion.angle * share * sense) * self.transform.rotation;
        Transform::new(self.transform.position + motion.travel * share, rotation)
    }

    /// The middle of its box.
    pub fn centre(&self) -> Vec3 {
        self.bounds[0].midpoint(self.bounds[1])
    }
}

/// Whether two boxes come within `margin` of each other along each axis.
#[inline]
pub(crate) fn boxes_meet(a: &[Vec3; 2], b: &[Vec3; 2], margin: Vec3) -> bool {
    let along =
        |axis: usize| a[0][axis] - margin[axis] <= b[1][axis] && a[1][axis] + margin[axis] >= b[0][axis];
    along(0) && along(2) && along(1)
}
