//! Every rule of the game, with the same bits on every target.
//!
//! A [`Sim`] advances one [`Input`] at a time against a shared [`World`]:
//!
//! ```
//! use grapnel_sim::{Autopilot, Sim, World, sites::Sites, world};
//!
//! let world = World::open(world::encode(&[], &Sites::default())?)?;
//! let (mut sim, mut autopilot) = (Sim::new(&world), Autopilot::new(&world));
//! for _ in 0..60 {
//!     let input = autopilot.steer(&world, &sim);
//!     sim.tick(&world, input);
//! }
//! assert_eq!(sim.ticks, 60);
//! # Ok::<(), world::WorldError>(())
//! ```

#![no_std]

extern crate alloc;

mod autopilot;
pub mod camera;
mod contact;
mod event;
pub mod giant;
mod input;
pub mod life;
pub mod math;
pub mod player;
pub mod pose;
pub mod search;
mod sim;
pub mod sites;
pub mod skeleton;
mod solids;
pub mod sound;
pub mod walker;
pub mod wire;
pub mod world;

pub use autopilot::Autopilot;
pub use event::Event;
pub use input::{Buttons, Input};
pub use search::Marks;
pub use sim::{Run, Sim};
pub use world::World;

/// Ticks in a second.
pub const TICK_RATE: u32 = 60;
/// Seconds in a tick.
pub const DT: f32 = 1.0 / TICK_RATE as f32;
/// Rises whenever the same inputs would give another run, which makes stored inputs useless.
pub const RULES_VERSION: u32 = 1;
