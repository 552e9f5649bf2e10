//! Reads a Precinct campaign, and checks it. `docs/campaign-text.md` describes the text.
//!
//! [`read`] turns a [`Folder`] into a [`Source`]. The cooker makes a [`Survey`] of each room's scenery, and with those
//! [`compile`] gives the [`Campaign`](precinct_rules::Campaign) that the rules play. [`check`] finds what would spoil a game of it, and
//! [`plans`] finds the autopilot's ways through it.

#![forbid(unsafe_code)]

mod check;
mod compile;
mod floor;
mod folder;
mod lines;
mod mistake;
mod source;
mod words;

pub use precinct_rules::campaign::Fog;

pub use self::check::{MOST_NODES, Report, check, plans};
pub use self::compile::{Compiled, compile};
pub use self::folder::Folder;
pub use self::lines::{Line, parse};
pub use self::mistake::{Location, Mistake, Mistakes};
pub use self::source::{ENEMY_WORDS, ITEM_WORDS, Looks, ROOM_WORDS, RoomSource, Source, Survey, read};
pub use self::words::{Words, fold};
