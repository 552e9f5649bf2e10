//! Reads packs and builds the command list for a frame.

#![no_std]
