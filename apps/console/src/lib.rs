//! What the console shells share: text without a GPU, and the conformance player.

#![no_std]

extern crate alloc;

pub mod player;
pub mod text;
