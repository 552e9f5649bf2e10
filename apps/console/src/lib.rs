//! What the console shells share. A shell implements [`Platform`] for its console, and hands it to [`play`] with a
//! game's [`Program`](grapnel_runtime::Program). If that fails, it calls [`failure::report`].
//!
//! A shell whose system owns the loop keeps a [`Running`] instead.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod config;
pub mod failure;
pub mod files;
#[cfg(feature = "link")]
pub mod link;
mod pack;
mod platform;
pub mod player;
mod png;
mod running;
mod screenshot;
mod session;
pub mod text;
pub mod unattended;

pub use self::pack::{PACK, Shortage, heap_memory};
pub use self::platform::{Activity, Folders, Platform, SOUND_RATES};
pub use self::running::Running;
pub use self::session::{Ending, Session, play};
