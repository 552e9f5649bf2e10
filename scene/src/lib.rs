//! Reads packs and builds the command list for a frame.
//!
//! ```
//! use grapnel_hal::{glam::Vec3, *};
//! use grapnel_scene::{Camera, Pack, Scene, Shot};
//!
//! fn draw(pack: Bytes, device: &mut Device) -> Result<FrameStats, Box<dyn std::error::Error>> {
//!     let mut scene = Scene::new(Pack::open(pack)?, device)?;
//!     let mut list = CommandList::default();
//!     let camera = Camera::look_at(Vec3::new(0.0, 30.0, 80.0), Vec3::ZERO, 1.1);
//!     let frame = scene.frame(&mut list, &Shot::new(camera, Size::new(480, 272)));
//!     // Models go here, through `frame.place`.
//!     frame.end();
//!     // Then quads, and a second screen.
//!     scene.finish(&mut list);
//!     Ok(device.submit(&list)?)
//! }
//! ```

#![no_std]

extern crate alloc;
// Some profilers' macros name `std` where they are used. The builds for consoles show that nothing else does.
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
extern crate std;

mod camera;
pub mod effects;
pub mod facing;
mod features;
mod fit;
mod frame;
mod governor;
mod hierarchy;
mod horizon;
mod lighting;
mod limbs;
mod lod_budget;
pub mod looks;
mod math;
pub mod model;
pub mod pack;
pub mod painter;
mod picked;
pub mod planes;
pub mod portals;
mod post;
pub mod probes;
pub mod pvs;
mod report;
mod runs;
mod scene;
mod select;
pub mod sight;
mod sprite;
mod stereo;
pub mod stream;
pub mod triangle_planes;

pub use self::camera::{Camera, Sphere};
pub use self::features::costly_features;
pub use self::fit::fit;
pub use self::frame::{Frame, Placed, Shot};
pub use self::governor::Governor;
pub use self::lighting::Lighting;
pub use self::model::{Model, ModelError};
pub use self::pack::{Daylight, Distances, Load, Pack, PackError, Tuning};
pub use self::report::{DetailReport, Loss};
pub use self::scene::{NamedMesh, Scene, Visibility};
pub use self::sprite::Sprite;
