//! Host models of the console GPUs.
//!
//! A model consumes what its backend gives the hardware and sees nothing of the command list. It draws in
//! [`Backend::finish`](grapnel_hal::Backend::finish), and a broken hardware rule is that call's error.

pub mod ge;

use grapnel_hal::Driver;

/// Each console backend over its model.
pub const DRIVERS: &[Driver] = &[ge::DRIVER];
