//! Runs any Grapnel game on a PSP. `GAME package psp` writes and builds a crate whose whole source is:
//!
//! ```ignore
//! #![no_std]
//! #![no_main]
//! grapnel_psp::main!(coins::Coins);
//! ```
//!
//! That crate needs no build script and no link argument, only:
//!
//! - Rust 1.96 with `rust-src`, and `RUSTC_BOOTSTRAP=1`;
//! - this crate's `.cargo/config.toml`, which names the target and builds `core` and `alloc` for it;
//! - this crate's `[profile.release]`.
//!
//! The ELF then gets its import tables, and becomes a PRX and an `EBOOT.PBP`, beside which goes `world.pack`.
//!
//! This crate's own binary, `conform`, is the conformance player. It is built in the same way, and reads the folder
//! `cases` beside it.

#![no_std]
#![feature(asm_experimental_arch, link_arg_attribute, rustc_attrs)]
#![allow(internal_features, reason = "the panic handler must have the symbol that core calls")]

extern crate alloc;

pub mod console;
pub mod failure;
pub mod files;
pub mod fpu;
pub mod heap;
#[cfg(feature = "link")]
mod link;
mod memory;
mod module;
mod pad;
mod platform;
mod sound;
mod stream;
pub mod system;

pub use grapnel_runtime::{Info, Program};

/// Makes a program of an [`App`](grapnel_runtime::App), given its type.
#[macro_export]
macro_rules! main {
    ($app:ty) => {
        const PROGRAM: $crate::Program = $crate::Program::of::<$app>();
        $crate::entry!(PROGRAM.info, || $crate::run(PROGRAM));
    };
}

/// Gives a program its [`Info`], and the `fn() -> !` that its main thread runs.
#[macro_export]
macro_rules! entry {
    ($info:expr, $main:expr) => {
        #[unsafe(no_mangle)]
        static GRAPNEL_ENTRY: $crate::Entry = $crate::Entry { info: $info, main: $main };
    };
}

/// What [`entry!`] defines.
#[doc(hidden)]
pub struct Entry {
    pub info: Info,
    pub main: fn() -> !,
}

unsafe extern "Rust" {
    safe static GRAPNEL_ENTRY: Entry;
}

/// Runs a game until the player leaves with the HOME button.
pub fn run(program: Program) -> ! {
    if let Err(error) = grapnel_console::play(program, &mut platform::Psp::new()) {
        failure::fail(error);
    }
    failure::show(format_args!("The run is over. Press HOME to leave."));
    system::halt()
}
