//! Lobbies, messages between players, accounts and cloud saves, through `grapnel-server`.
//!
//! A game keeps one [`Online`] and polls it in each tick. Nothing blocks, and nothing is sent until the game asks:
//!
//! ```text
//! online.poll();
//! while let Some(event) = online.next_event() {
//!     match event {
//!         Event::Connected(player) => online.send(player, Channel::Reliable, b"hello")?,
//!         Event::Message { from, bytes, .. } => self.hear(from, &bytes),
//!         _ => {}
//!     }
//! }
//! ```
//!
//! All the logic is free of I/O. It runs over a [`Platform`](platform::Platform), of which there are three: the
//! desktop's, the browser's and the one in [`memory`]. A console has none, and there [`Online::availability`] says so.

#![no_std]
#![deny(unsafe_code)]

extern crate alloc;
#[cfg(feature = "desktop")]
extern crate std;

mod account;
mod cloud;
mod context;
mod error;
mod event;
mod lobby;
pub mod memory;
mod mesh;
mod online;
mod peer;
pub mod platform;
mod relay_budget;

cfg_select! {
    all(target_arch = "wasm32", target_os = "unknown") => {
        mod browser;
        use self::browser as native;
    }
    feature = "desktop" => {
        mod desktop;
        use self::desktop as native;
        pub use self::desktop::Options;
    }
    _ => {
        mod absent;
        use self::absent as native;
    }
}

pub use grapnel_protocol::{self as protocol, Player, PlayerId};

pub use self::cloud::{CloudSaves, Conflict, Keep, SyncState};
pub use self::error::{Error, ErrorKind, SendError};
pub use self::event::{Channel, Event};
pub use self::lobby::{Lobby, LobbyState, Ticket};
pub use self::online::Online;
pub use self::peer::Route;
