//! Host models of the console GPUs.
//!
//! A model consumes what its backend gives the hardware and sees nothing of the command list. It draws in
//! [`Backend::finish`], and a broken hardware rule is that call's error.

pub(crate) mod counts;
mod fields;
pub mod ge;
pub mod gxm;
pub mod pica;

use grapnel_hal::{Capture, Driver, Result};

use crate::inspect::Listing;

/// A console backend over its model.
#[derive(Clone, Copy, Debug)]
pub struct Console {
    /// Opens it.
    pub driver: Driver,
    /// What the hardware is given for a capture's last frame.
    pub listing: fn(&Capture) -> Result<Listing>,
}

/// Every console.
pub const CONSOLES: &[Console] = &[ge::CONSOLE, gxm::CONSOLE, pica::CONSOLE];

/// The same backends over models that draw nothing, so that no model clears the caches between timed frames.
pub const UNDRAWN: &[Driver] = &[ge::UNDRAWN, gxm::UNDRAWN, pica::UNDRAWN];
