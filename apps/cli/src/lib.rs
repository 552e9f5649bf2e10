//! The `grapnel` command as a library, so that a backend in another repository gets all of it.
//!
//! ```no_run
//! # fn open() -> grapnel::hal::Result<Box<dyn grapnel::hal::Backend>> { Ok(Box::new(grapnel::hal::Recorder::default())) }
//! fn main() -> std::process::ExitCode {
//!     grapnel::main_with(&[grapnel::hal::Driver { name: "mine", open }])
//! }
//! ```

mod character;
mod new;
mod town_game;
mod view;

use std::process::ExitCode;

pub use grapnel_desktop::{conformance, hal};

/// Runs the command line with `drivers` beside the built-in backends. The first of them is the default.
pub fn main_with(drivers: &[hal::Driver]) -> ExitCode {
    main_with_listers(drivers, &[])
}

/// As [`main_with`], and `inspect` also shows what `listers` make of a frame.
pub fn main_with_listers(drivers: &[hal::Driver], listers: &[conformance::inspect::Lister]) -> ExitCode {
    town_game::game()
        .about("One 3D scene on five GPU families, checked pixel by pixel")
        .viewer(grapnel_desktop::game!(grapnel_viewer::Viewer), grapnel_viewer::is_for_viewer)
        .command("character", character::run)
        .command("new", new::run)
        .command("view", view::run)
        .backends(drivers)
        .listers(listers)
        .main()
}
