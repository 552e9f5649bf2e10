//! What the console shells share: settings, text without a GPU, and the conformance player.

#![no_std]

extern crate alloc;

pub mod config;
pub mod player;
pub mod text;
