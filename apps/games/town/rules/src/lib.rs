//! Every rule of the town, with the same bits on every target.
//!
//! A [`Sim`] advances one [`Input`] at a time against a shared [`World`]:
//!
//! ```
//! use town_rules::{Autopilot, Sim, World, sites::Sites, world};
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
pub mod player;
pub mod pose;
pub mod search;
mod sim;
pub mod sites;
pub mod skeleton;
mod solids;
pub mod sound;
pub mod wire;
pub mod world;

pub use autopilot::Autopilot;
pub use event::Event;
pub use input::{Buttons, Input};
pub use search::Marks;
pub use sim::{Run, Sim};
pub use world::World;

/// Rises whenever the same inputs would give another run, which makes stored inputs useless.
pub const RULES_VERSION: u32 = 1;
