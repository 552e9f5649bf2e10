//! The things that a list draws.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Material, Span};
use crate::{Color, MeshId, Rect};

/// Triangles seen through the current view. They are drawn in the order of their indices.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// How they look.
    pub material: Material,
    /// Where they come from.
    pub shape: Shape,
}

/// Where a draw's triangles come from. Any of them may hold none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// Parts of a static mesh, with its colours as they are.
    Cells {
        /// A mesh in a static layout.
        mesh: MeshId,
        /// From the mesh's metres to the world.
        transform: Affine3,
        /// The parts; one draw call each.
        ranges: Span<IndexRange>,
    },
    /// A whole skinned mesh, lit at its vertices.
    Skinned {
        /// A mesh in a skinned layout.
        mesh: MeshId,
        /// The light on it.
        light: Light,
        /// For each bone, from the mesh's metres to the world. A vertex's two bones are mixed by weight;
        /// the mix moves its position and turns its normal, which is then normalised.
        bones: Span<Affine3>,
    },
    /// Triangles made for this frame, in the world.
    Geometry(Geometry),
}

/// Whole triangles of a mesh, counted in indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct IndexRange {
    /// The first index; a multiple of three.
    pub first: u32,
    /// How many; a multiple of three.
    pub count: u32,
}

impl IndexRange {
    /// The positions of its indices.
    pub fn range(self) -> core::ops::Range<usize> {
        self.first as usize..self.first as usize + self.count as usize
    }
}

/// Triangles whose vertices are in the list.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Geometry {
    /// The corners.
    pub vertices: Span<FrameVertex>,
    /// Three for each triangle, counted from the first of `vertices`.
    pub indices: Span<u16>,
}

/// A vertex made for one frame: 24 bytes, in the order that fixed-function hardware reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct FrameVertex {
    /// One unit spans the texture.
    pub uv: Vec2,
    /// At half scale: [`Color::NEUTRAL`] leaves a texel as it is.
    pub color: Color,
    /// Metres in the world; in [`Quads`], pixels, with Z zero.
    pub position: Vec3,
}

impl FrameVertex {
    /// A vertex with these fields.
    pub const fn new(position: Vec3, uv: Vec2, color: Color) -> Self {
        Self { uv, color, position }
    }
}

/// The light on a skinned model. Channels run from 0 to 1, and 0.5 shows a vertex colour as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Light {
    /// Light from everywhere.
    pub ambient: Vec3,
    /// Light from two directions.
    pub beams: [Beam; 2],
}

/// Parallel light.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Beam {
    /// Unit vector toward the light, in the world.
    pub direction: Vec3,
    /// Its colour on a surface that faces it.
    pub color: Vec3,
}

impl Default for Beam {
    fn default() -> Self {
        Self { direction: Vec3::Y, color: Vec3::ZERO }
    }
}

impl Light {
    /// The lit colour of a vertex with this colour and unit normal. Its alpha stays.
    pub fn shade(&self, color: Vec3, normal: Vec3) -> Vec3 {
        let [first, second] = self.beams.map(|beam| beam.color * normal.dot(beam.direction).max(0.0));
        (color * (self.ambient + first + second)).min(Vec3::ONE)
    }
}

/// Triangles in a target's pixels, drawn after the post passes with one sample a pixel, and without depth,
/// haze or culling. [`View::overlay`](super::View::overlay) projects them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quads {
    /// How they look.
    pub material: Material,
    /// No pixel outside it changes.
    pub scissor: Rect,
    /// Their triangles.
    pub geometry: Geometry,
}

/// Four corners in pixels, in order around the edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad(pub [FrameVertex; 4]);

impl Quad {
    /// Its two triangles.
    pub const INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];

    /// An upright rectangle that shows part of a texture. Both are `[left, top, right, bottom]`.
    pub fn new(pixels: [f32; 4], uv: [f32; 4], color: Color) -> Self {
        let corner = |x: usize, y: usize| {
            FrameVertex::new(Vec3::new(pixels[x], pixels[y], 0.0), Vec2::new(uv[x], uv[y]), color)
        };
        Self([corner(0, 1), corner(0, 3), corner(2, 3), corner(2, 1)])
    }

    /// An upright rectangle that shows the whole texture.
    pub fn filled(pixels: [f32; 4], color: Color) -> Self {
        Self::new(pixels, [0.0, 0.0, 1.0, 1.0], color)
    }
}
