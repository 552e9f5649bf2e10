//! The `grapnel` command as a library, so that a backend in another repository gets all of it.
//!
//! ```no_run
//! # fn open() -> grapnel::hal::Result<Box<dyn grapnel::hal::Backend>> { Ok(Box::new(grapnel::hal::Recorder::default())) }
//! fn main() -> std::process::ExitCode {
//!     grapnel::main_with(&[grapnel::hal::Driver { name: "mine", open }])
//! }
//! ```

// Its `println!` and the like do not panic when a pipe closes early.
#[macro_use]
extern crate anstream;

mod args;
mod commands;
mod files;
mod import;
mod play;
mod present;
mod registry;
mod session;
mod world;

use std::panic::catch_unwind;
use std::process::ExitCode;

use clap::Parser;
pub use grapnel_conformance as conformance;
pub use grapnel_hal as hal;

use crate::commands::Outcome;
use crate::registry::Registry;

/// The exit status of any failure but a comparison's.
const COULD_NOT_RUN: u8 = 2;

/// Runs the command line with `drivers` beside the built-in backends. The first of them is the default.
pub fn main_with(drivers: &[hal::Driver]) -> ExitCode {
    match catch_unwind(|| commands::Cli::parse().run(&Registry::with(drivers))) {
        Ok(Ok(Outcome::Fine)) => ExitCode::SUCCESS,
        Ok(Ok(Outcome::ComparisonFailed)) => ExitCode::from(1),
        Ok(Err(error)) => {
            eprintln!("error: {error:#}");
            ExitCode::from(COULD_NOT_RUN)
        }
        // The panic has printed its own message.
        Err(_) => ExitCode::from(COULD_NOT_RUN),
    }
}
