//! Lobbies, signalling and the relay.
//!
//! A lobby is a row of the database, which any copy of the server changes by the rules in [`state`], and so it outlives
//! them all. The [`Hub`] keeps the latest state of those that have players here, and routes messages by it.

mod copies;
mod heartbeat;
mod hub;
mod ice;
mod outbox;
mod rooms;
mod socket;
mod state;

pub use self::hub::Hub;
pub use self::ice::Ice;
pub use self::socket::upgrade;
