//! The command list, resource formats and the contract that every backend meets.
//!
//! A program creates [`Mesh`]es and [`Texture`]s on a [`Device`], fills a [`CommandList`] and submits it.
//! The device validates all of it, so a [`Backend`] sees only what it has declared that it can draw.
//!
//! ```
//! use grapnel_hal::*;
//!
//! let mut device = Device::new(Recorder::default());
//! let size = Size::new(320, 240);
//! let mut list = CommandList::default();
//! list.target(Target::new(size, Color::BLACK));
//! list.quads(Material::default(), size.into(), [Quad::filled([8.0, 8.0, 40.0, 24.0], Color::NEUTRAL)]);
//! device.submit(&list)?;
//! # Ok::<(), Error>(())
//! ```
//!
//! # Conventions
//!
//! - Space is right-handed with Y up, in metres. A camera looks along its −Z.
//! - Front faces wind counter-clockwise as seen on the screen.
//! - Pixels and texels count from the top left, with centres at half units. The fill rule is top-left,
//!   unless a backend declares another [`FillRule`].
//! - Colour is texel × vertex colour × 2, clamped; alpha is texel × vertex. Haze follows, then blending.
//!   All of it happens in gamma space: no step converts to or from sRGB.
//! - A fragment passes the depth test when it is nearer than or as near as what is there.

#![no_std]
#![deny(unsafe_code)]

extern crate alloc;

mod backend;
mod bytes;
mod capabilities;
mod capture;
mod color;
mod device;
mod error;
mod frame_memory;
mod handle;
mod image;
mod list;
mod listing;
pub mod lower;
mod mesh;
mod pages;
mod pipelined;
mod placement;
mod polygon;
mod space;
mod texture;
mod unknown_name;
mod validate;
mod validated;

pub use glam;

pub use self::backend::*;
pub use self::bytes::*;
pub use self::capabilities::*;
pub use self::capture::*;
pub use self::color::*;
pub use self::device::*;
pub use self::error::*;
pub use self::frame_memory::*;
pub use self::handle::*;
pub use self::image::*;
pub use self::list::*;
pub use self::mesh::*;
pub use self::pages::*;
pub use self::pipelined::*;
pub use self::placement::*;
pub use self::polygon::*;
pub use self::space::*;
pub use self::texture::*;
pub use self::unknown_name::*;
pub use self::validate::MAX_MAGNITUDE;
pub use self::validated::*;
