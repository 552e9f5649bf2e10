//! A plain, scalar rasteriser for code that shades its own fragments, such as a model of a GPU.
//!
//! [`clip`] cuts a triangle in homogeneous space, [`ClipVertex::project`] puts a vertex on the screen, and
//! [`Raster::draw`] visits the pixels that a triangle covers, by the same rules as [`Soft`](crate::Soft).
//! [`Sampler`] reads a mip chain. Each vertex carries `N` attributes, whose meaning is the caller's.
//!
//! ```
//! use grapnel_hal::{Size, glam::Vec4};
//! use grapnel_soft::triangle::{ClipVertex, FRUSTUM, Raster, clip};
//!
//! let size = Size::new(4, 4);
//! let corner = |x, y, red| ClipVertex { position: Vec4::new(x, y, 0.5, 1.0), attributes: [red] };
//! let mut reds = Vec::new();
//! let triangle = [corner(-1.0, -1.0, 0.0), corner(3.0, -1.0, 1.0), corner(-1.0, 3.0, 1.0)];
//! for part in clip(triangle, &FRUSTUM).triangles() {
//!     let corners = part.map(|vertex| vertex.project(size.into(), [0.0, 1.0]));
//!     Raster::new(size.into()).draw(&corners, |fragment| reds.push(fragment.perspective()[0]));
//! }
//! assert_eq!(reds.len(), 16);
//! ```

mod clipper;
pub(crate) mod edge;
mod raster;
mod sampler;

pub use self::clipper::*;
pub use self::raster::*;
pub use self::sampler::*;
