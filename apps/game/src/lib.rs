//! The game's flow, interface and saves, for every shell.

#![no_std]

extern crate alloc;

pub mod stage;
