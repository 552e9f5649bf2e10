//! A list, reduced to what a GPU with vertex and fragment programs is given.
//!
//! Such a backend needs two programs. One draws triangles, and each [`Call`] brings its state, its switches, its
//! uniforms and its ranges of indices. The other covers a picture, and each [`Cover`] brings the same for a post
//! pass, a canvas or a window. What is left to the backend is the API's own spelling.
//!
//! ```
//! use grapnel_hal::lower::{Calls, Picture, Uploaded};
//! use grapnel_hal::{CommandList, Mesh, Result, Slots, glam::Mat4};
//!
//! # type Buffer = ();
//! fn submit(list: &CommandList, meshes: &Slots<Mesh, Uploaded<Buffer>>) -> Result<()> {
//!     let calls = Calls::new(list, meshes, Mat4::IDENTITY);
//!     let mut scratch = Vec::new();
//!     let geometry = (&list.vertices, calls.indices(&mut scratch)?); // Upload both.
//!     for pass in list.passes() {
//!         let first: Picture = pass.first_picture(); // Bind it and clear it.
//!         for call in calls.of_views(pass) {
//!             // Set its state and uniforms, and draw each of `call.ranges()`.
//!         }
//!         for cover in pass.covers() {
//!             // Bind `cover.writes`, and fill `cover.viewport`.
//!         }
//!         for call in calls.of_quads(pass) {
//!             // As for the views.
//!         }
//!     }
//!     Ok(())
//! }
//! ```

mod calls;
mod covers;

use glam::Vec2;

pub use self::{calls::*, covers::*};
use crate::{Bytes, Filter, FrameStats, Material, Mesh, Wrap};

/// A mesh as a backend keeps it: the API's own objects, and what a draw must know of the original.
#[derive(Debug)]
pub struct Uploaded<T> {
    /// Its vertices and indices on the device.
    pub data: T,
    /// Shared with the original, for picks to be gathered from.
    indices: Bytes,
    position_scale: f32,
    uv_scale: Vec2,
}

impl<T> Uploaded<T> {
    /// `data` holds the bytes of `mesh`, which is `Static16` or `Skinned20`.
    pub fn new(mesh: &Mesh, data: T) -> Self {
        let Mesh { position_scale, uv_scale, .. } = *mesh;
        Self { data, indices: mesh.indices.clone(), position_scale, uv_scale }
    }
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// Between texels and levels.
    pub filter: Filter,
    /// Along U, then V.
    pub wrap: [Wrap; 2],
}

impl Sampling {
    /// Bilinear and clamped.
    pub const SMOOTH: Self = Self { filter: Filter::Bilinear, wrap: [Wrap::Clamp; 2] };
    /// Nearest and clamped.
    pub const EXACT: Self = Self { filter: Filter::Nearest, wrap: [Wrap::Clamp; 2] };
    /// How many there are.
    pub const COUNT: usize = 12;

    /// A number below [`Self::COUNT`] that no other has, for a table of samplers.
    pub fn index(self) -> usize {
        self.filter as usize * 4 + self.wrap[0] as usize * 2 + self.wrap[1] as usize
    }
}

impl From<&Material> for Sampling {
    fn from(material: &Material) -> Self {
        Self { filter: material.filter, wrap: material.wrap }
    }
}

/// One of the two programs, specialised so that a draw pays only for what it uses. It is a key for a cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    /// Draws a [`Call`].
    Triangles(Shading),
    /// Draws a [`Cover`].
    Cover(Kernel),
}

impl Program {
    /// The name and value of each of its switches, to set as `#define`s or as specialisation constants. They are
    /// the flags of [`Shading`], or those of [`Effects`] with `TAPS`.
    pub fn switches(self) -> alloc::vec::Vec<(&'static str, u8)> {
        fn each<F: bitflags::Flags + Copy>(on: F) -> impl Iterator<Item = (&'static str, u8)> {
            F::FLAGS.iter().map(move |flag| (flag.name(), on.contains(*flag.value()).into()))
        }
        match self {
            Self::Triangles(shading) => each(shading).collect(),
            Self::Cover(Kernel { taps, effects }) => each(effects).chain([("TAPS", taps)]).collect(),
        }
    }
}

impl FrameStats {
    /// Counts a draw call of this many indices.
    #[inline]
    pub fn count_draw(&mut self, indices: u32) {
        self.draws += 1;
        self.triangles = self.triangles.saturating_add(indices / 3);
    }

    /// Shadows a piece of the device's state: stores `value` in `held`, where `None` is unknown, and says whether
    /// the device must be told. If so, it counts a change.
    #[inline]
    pub fn changes<T: Copy + PartialEq>(&mut self, held: &mut Option<T>, value: T) -> bool {
        let differs = held.replace(value) != Some(value);
        self.state_changes += u32::from(differs);
        differs
    }
}
