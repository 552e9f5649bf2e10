//! What the puppy does, with the same bits on every target. Nothing here knows of a screen: a [`Hand`] says what the
//! player does in the yard, and a [`Sim`] answers.
//!
//! Lengths are metres. +Z is toward the player, and a pup whose yaw is zero faces that way.

#![no_std]
#![forbid(unsafe_code)]

pub mod anatomy;
mod ball;
mod behaviour;
mod hand;
mod mind;
mod pup;
mod sign;
mod sim;
pub mod yard;

pub use self::ball::Ball;
pub use self::behaviour::{Behaviour, Phase};
pub use self::hand::{Command, Grip, Hand, Target};
pub use self::pup::{Pup, Toy};
pub use self::sign::Sign;
pub use self::sim::{Cue, Sim};
