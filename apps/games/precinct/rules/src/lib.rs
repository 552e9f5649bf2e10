//! The rules of Precinct. `docs/campaign-text.md` describes the campaigns that they play.
//!
//! A [`Campaign`] never changes, and a [`State`] is all that does. Each tick, every player gives an [`Intent`], and
//! [`State::step`] moves the state on and reports [`Event`]s. The same intents give the same bits on every target.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod act;
mod bits;
pub mod body;
pub mod camera;
pub mod campaign;
mod combat;
pub mod enemy;
mod event;
pub mod floor;
mod ids;
mod intent;
pub mod light;
pub mod plan;
mod save;
pub mod script;
mod state;
mod steering;
mod story;
mod talk;
mod together;
pub mod turns;

pub use self::bits::Bits;
pub use self::body::Body;
pub use self::campaign::Campaign;
pub use self::event::{Event, Happening, Refusal};
pub use self::ids::*;
pub use self::intent::{Command, Intent, Steer};
pub use self::save::{Restored, Save};
pub use self::state::{FULL_HEALTH, InvalidState, Outcome, Player, State};
pub use self::steering::Steering;
pub use self::story::Story;
pub use self::talk::Talk;

/// How many can play together.
pub const MOST_PLAYERS: usize = 4;
