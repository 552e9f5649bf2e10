//! What a first-person game needs beyond `grapnel-sim`: a [`Body`] that moves as GoldSrc's players do, a [`Level`] whose
//! doors, lifts and triggers work, and [paths] for bots. `docs/first-person.md` and `docs/navigation.md`
//! are the guides.
//!
//! All of it gives the same bits on every target, and allocates nothing in a tick. The feature `cook` adds the module
//! that prepares a level, which needs `std`.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "cook")]
extern crate std;

mod body;
#[cfg(feature = "cook")]
pub mod cook;
pub mod entity;
mod level;
pub mod paths;
mod size;
mod slide;

pub use self::body::{Body, Immersion, Intent, Moved};
pub use self::level::{Launch, Level, LevelData, LevelEvent, Liquid};
pub use self::size::PlayerSize;
