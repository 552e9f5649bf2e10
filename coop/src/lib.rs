//! Keeps up to four players in one game, over any network that can carry bytes between them.
//!
//! One peer, the host, runs the game's [`Rules`]. The others are guests. They send only what their players intend, and
//! get the whole state back 15 times a second, as its difference from one that they have. A guest shows its own
//! players where the intents still on their way will put them, and all else between two states from the host.
//! Every guest has the whole state, so any of them can become the host.
//!
//! A [`Session`] does no I/O and reads no clock. Each tick its owner reports who is connected and who is host, passes
//! in what has arrived, calls [`Session::tick`], and sends what [`Session::take_packets`] gives.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod fuzz;
mod guest;
mod host;
mod message;
mod rules;
mod session;

mod timeline;
mod world;

pub use self::message::{Channel, Packet, Refusal};
pub use self::rules::{Identity, Players, Rules};
pub use self::session::{Session, Status, Traffic};

/// The number by which the network knows one copy of the game. It stays the same when that copy rejoins.
pub type PeerId = u8;

/// The most players in a game, over all peers.
pub const MOST_PLAYERS: usize = 4;
/// The most bytes in a game's state, as postcard writes it.
pub const MOST_STATE_BYTES: usize = 15_000;

/// Ticks between two snapshots, and between two packets of intents.
const SEND_INTERVAL: u32 = 4;
/// The most ticks that a guest runs ahead of what the host has confirmed.
const MOST_PENDING: usize = 120;
/// How many snapshots both sides keep, as baselines for the next.
const BASELINES: usize = 64;
/// The most events in one message, and that wait for the game to take them.
const MOST_EVENTS: usize = 256;
