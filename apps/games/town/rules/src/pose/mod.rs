//! How the figures move: bones, the cloak and the ropes.
//!
//! Everything here reads the rules' state and never feeds back into it, so a run replays the same whether
//! or not anything was posed.

mod cloak;
mod folk;
mod gait;
mod giant;
mod player;
mod rig;
mod rope;
mod stance;

pub use cloak::Cloak;
pub use folk::{OUTFITS, Outfit, stroll};
pub use giant::{GONE_TICKS, GiantPoser};
pub use player::{PlayerPose, Swing};
pub use rig::BindPose;
pub use rope::Rope;
