//! Runs any Grapnel game in a window, and gives it the whole command line: `play`, `shot`, `cook`, `conform`, `bench`,
//! `sim` and the rest. This is all of a game's `main.rs`:
//!
//! ```no_run
//! # use grapnel_runtime::prelude::*;
//! # struct Coins;
//! # impl App for Coins {
//! #     const INFO: Info = Info::new("coins", "Coins");
//! #     fn new(_: &mut Host) -> Result<Self> { Ok(Self) }
//! #     fn tick(&mut self, _: &mut Host, _: &Input) {}
//! #     fn draw(&mut self, _: &mut Host, _: &mut CommandList, _: f32) -> Result<()> { Ok(()) }
//! # }
//! fn main() -> std::process::ExitCode {
//!     grapnel_desktop::game!(Coins).main()
//! }
//! ```
//!
//! The game's pack is cooked from the `content.toml` beside its `Cargo.toml`, if there is one. The methods of [`Game`]
//! add content that is built in code, options, commands and backends.

// Its `println!` and the like do not panic when a pipe closes early.
#[macro_use]
extern crate anstream;

mod args;
mod choices;
mod command_line;
mod commands;
mod device;
pub mod files;
mod game;
mod import;
mod invocation;
mod pack_source;
mod present;
mod registry;
mod saves;
mod unattended;
mod window;

pub use clap;
pub use grapnel_conformance as conformance;
pub use grapnel_cook as cook;
pub use grapnel_cook::{Content, shapes};
pub use grapnel_hal as hal;
pub use grapnel_runtime as runtime;

pub use self::choices::Choices;
pub use self::command_line::Outcome;
pub use self::game::{ConformanceFrame, Game, Origin};
pub use self::import::ImportArgs;
pub use self::invocation::Invocation;
pub use self::pack_source::PackSource;
pub use self::saves::SaveFolder;
pub use self::window::WindowArgs;

/// The [`Game`] that runs an [`App`](runtime::App). To be packaged, the type must be named by its path from a library
/// crate, such as `coins::Coins`.
#[macro_export]
macro_rules! game {
    ($app:ty) => {
        $crate::Game::new(
            $crate::runtime::Program::of::<$app>(),
            $crate::Origin {
                app_type: ::core::stringify!($app),
                package: ::core::env!("CARGO_PKG_NAME"),
                version: ::core::env!("CARGO_PKG_VERSION"),
                folder: ::core::env!("CARGO_MANIFEST_DIR"),
            },
        )
    };
}
