//! The desk's end: a [`Client`] that calls a device, and a [`Remote`] that draws captures on it.

mod address;
mod client;
mod remote;
mod shared_folder;
mod upload;

use alloc::string::String;
use core::time::Duration;

pub use self::address::Address;
pub use self::client::{Client, Timeouts};
pub use self::remote::{Remote, Transfers};

/// Why a device did not do what it was asked.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum Error {
    #[error("cannot connect: {0}")]
    Connect(std::io::Error),
    #[error(
        "the device closed the connection: the key is not its package's, or four commands are connected already"
    )]
    Refused,
    #[error("the device did not answer for {} s", .0.as_secs())]
    Silent(Duration),
    #[error(transparent)]
    Broken(#[from] crate::Error),
    /// The device's own words.
    #[error("{0}")]
    Failed(String),
    /// What its backend ran out of.
    #[error("{0}")]
    Exhausted(String),
}

/// Bytes from the system's generator.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a random number generator");
    bytes
}
