//! The game's flow, interface and saves, for every shell.
//!
//! A shell brings a pack, a device, a clock, input and storage. [`Game`] does the rest:
//!
//! ```no_run
//! use grapnel_game::{Button, Game, Setup, Synth};
//!
//! # fn shell(pack: grapnel_scene::Pack, device: &mut grapnel_hal::Device) -> Result<(), grapnel_game::Error> {
//! let mut game = Game::new(pack, device, Setup::default())?;
//! let (mut synth, mut samples) = (Synth::new(game.sound_rate()), [[0; 2]; 512]);
//! let start = std::time::Instant::now();
//! while !game.wants_quit() {
//!     game.controls().set(Button::South, true);
//!     game.update(start.elapsed());
//!     let list = game.draw(device)?;
//!     device.submit(list)?;
//!     synth.render(&game.sound(), &mut samples);
//! }
//! # Ok(()) }
//! ```

#![no_std]

extern crate alloc;

mod clock;
mod comb;
mod draw;
mod flow;
mod game;
mod input;
mod preset;
mod race;
mod save;
mod setup;
mod splash;
pub mod stage;
mod tour;
mod ui;
mod venue;
mod viewpoint;

pub use town_rules::sound::{Cues, Synth};

pub use self::flow::Page;
pub use self::game::Game;
pub use self::input::{Button, Controls, PadLabels, Stick};
pub use self::preset::Preset;
pub use self::save::{Settings, Storage};
pub use self::setup::{Error, Mode, Presentation, Setup};
pub use self::splash::Splash;
pub use self::viewpoint::Viewpoint;
