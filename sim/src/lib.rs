//! What any game's rules need, with the same bits on every target: exact maths, a collision world, a character mover,
//! triggers, springs and a follow camera.
//!
//! ```
//! use glam::Vec3;
//! use grapnel_sim::world::{self, Stand, World};
//!
//! let floor = [Vec3::new(-9.0, 0.0, 9.0), Vec3::new(9.0, 0.0, 9.0), Vec3::new(0.0, 0.0, -9.0)];
//! let world = World::open(world::encode(&[floor], Stand::default(), &[])?)?;
//! let hit = world.ray(Vec3::Y * 2.0, Vec3::NEG_Y, 10.0);
//! assert_eq!(hit.map(|hit| hit.distance), Some(2.0));
//! # Ok::<(), world::WorldError>(())
//! ```

#![no_std]

extern crate alloc;

pub mod animation;
mod follow;
pub mod math;
mod mover;
pub mod solids;
pub mod sort;
mod spring;
mod trigger;
mod viewpoint;
pub mod walker;
pub mod world;

pub use self::follow::FollowCamera;
pub use self::mover::{Mover, MoverEvents, MoverSettings};
pub use self::solids::{MovingSolid, Solids};
pub use self::spring::Spring;
pub use self::trigger::{Crossing, Trigger, Volume};
pub use self::viewpoint::Viewpoint;
pub use self::world::World;

/// Ticks in a second.
pub const TICK_RATE: u32 = 60;
/// Seconds in a tick.
pub const DT: f32 = 1.0 / TICK_RATE as f32;
