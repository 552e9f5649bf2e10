//! What a game needs between [`grapnel_online`] and its player.
//!
//! A [`Party`] runs a co-op session over a lobby's connections. [`LobbyPages`] make and join lobbies, and
//! [`AccountPages`] sign in and settle cloud saves. Each can be used without the others. The pages take keys, pads, the
//! mouse and fingers, and a [`Theme`] paints them in a game's own style.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod account;
mod form;
mod lobby;
mod party;
mod sheet;
mod theme;

pub use grapnel_coop as coop;
pub use grapnel_online as online;

pub use self::account::{AccountPages, AccountResponse};
pub use self::lobby::{LobbyPages, LobbyResponse};
pub use self::party::Party;
pub use self::sheet::{Entry, Sheet};
pub use self::theme::{Plain, Theme, Tone};
