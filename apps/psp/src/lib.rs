//! What the game and the conformance player both need of a PSP.

#![no_std]
#![feature(asm_experimental_arch, rustc_attrs)]
#![allow(internal_features, reason = "the panic handler must have the symbol that core calls")]

extern crate alloc;

pub mod config;
pub mod console;
pub mod failure;
pub mod files;
pub mod fpu;
pub mod heap;
pub mod memory;
mod module;
pub mod system;
