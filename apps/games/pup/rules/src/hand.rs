//! What the player does in one tick, with a finger or with the glove.

use glam::Vec3;
use serde::Serialize;

/// What can be touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "each is named for what it is")]
pub enum Target {
    Pup,
    Ball,
    Rope,
    Bowl,
    Bed,
    Grass,
}

/// What a hand that stays down is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Grip {
    /// It is up, or has not shown what it wants yet.
    #[default]
    None,
    /// It strokes the pup.
    Stroke,
    /// It holds a treat over the grass.
    Treat,
    /// It moves over the grass, and the pup follows.
    Lead,
    /// It holds the ball.
    Ball,
    /// It holds an end of the rope.
    Rope,
}

/// What a hand asks for once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Command {
    /// It tapped this.
    Tap(Target),
    /// It let go of the ball, which then moves at this velocity over the ground.
    Throw(Vec3),
    /// It asks for a game.
    Play,
    /// It calls the pup.
    Whistle,
}

/// The player's hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Hand {
    /// The point of the ground that it is over, or was last.
    pub at: Vec3,
    /// Whether it came down in this tick.
    pub has_landed: bool,
    /// What it keeps doing.
    pub grip: Grip,
    /// What it asks for in this tick.
    pub command: Option<Command>,
}

impl Hand {
    /// How high it holds the ball or the rope.
    pub const HEIGHT: f32 = 0.3;
}
