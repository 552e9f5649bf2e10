//! Every rule of the game, with the same bits on every target.

#![no_std]

extern crate alloc;

pub mod math;
pub mod pose;
pub mod sites;
pub mod skeleton;
