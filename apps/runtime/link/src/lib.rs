//! The link, by which the *desk* runs the suite, the bench and the game on a *device*.
//!
//! It is the part of the runtime that only a package made with `--link` contains. From the bottom up:
//!
//! | Layer | Is |
//! |---|---|
//! | [`Stream`] | Bytes in order, which each shell supplies: over TCP, or through a [`folder`] |
//! | [`handshake`] | A challenge that proves the [`Key`] without sending it |
//! | [`frame`] | Messages in pieces of bounded size, compressed and authenticated |
//! | [`message`] | The desk's requests, and the device's replies |
//! | [`server`] | What a device does about each request, through its [`Shell`](server::Shell) |
//!
//! With the feature `desk`, the module of that name has the other end. Nothing on a device ever waits for a stream.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "tcp")]
extern crate std;

mod channel;
#[cfg(feature = "desk")]
pub mod desk;
pub mod folder;
pub mod frame;
pub mod handshake;
mod key;
pub mod message;
pub mod server;
#[cfg(feature = "tcp")]
pub mod tcp;

use alloc::boxed::Box;

pub use self::key::{Key, KeyError};

/// The most bytes that are given to a [`Stream`] at once, and that it may return at once.
pub const MOST_STREAM_BYTES: usize = 160 << 10;

/// One connection's bytes. Neither method may wait.
pub trait Stream: Send {
    /// Some of the bytes that have arrived, or none.
    fn read(&mut self) -> Result<&[u8], Error>;

    /// Takes as many of `bytes` as there is room for, and says how many that is.
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Error>;
}

/// Where a device's connections come from.
pub trait Listener {
    /// A new connection, if one has come. It may not wait.
    fn accept(&mut self) -> Option<Box<dyn Stream>>;
}

/// Why a connection is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum Error {
    #[error("the connection was closed")]
    Closed,
    #[error("what answers there is not a Grapnel link")]
    NotALink,
    #[error("the device's link has version {0} and this program's has {v}; package the game again", v = handshake::VERSION)]
    Version(u32),
    #[error("the other end does not have the key, or its bytes were changed on the way")]
    Unauthentic,
    #[error("a message is malformed")]
    Malformed,
    #[error("a message of {len} bytes is over the limit of {limit}")]
    TooLarge { len: usize, limit: usize },
    #[error("there is too little memory for a message of {0} bytes")]
    OutOfMemory(usize),
}
