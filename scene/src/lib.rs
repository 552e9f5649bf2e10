//! Reads packs and builds the command list for a frame.

#![no_std]

extern crate alloc;

pub mod painter;
