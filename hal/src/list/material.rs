//! How a surface is textured and blended.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Size, TextureId};

/// How a draw's fragments are coloured and stored. The default is opaque, untextured and two-sided.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// How a fragment meets the picture.
    pub blend: Blend,
    /// `None` samples as opaque white.
    pub texture: Option<TextureId>,
    /// How texels are read.
    pub filter: Filter,
    /// Along U, then V.
    pub wrap: [Wrap; 2],
    /// Added to the mip level; from −3 to 3.
    pub mip_bias: f32,
    /// Added to every texture coordinate.
    pub uv_offset: Vec2,
    /// Which side of a triangle is not drawn.
    pub cull: Cull,
    /// Whether the view's haze applies.
    pub hazed: bool,
}

impl Material {
    /// The default material with a texture.
    pub fn textured(texture: TextureId) -> Self {
        Self { texture: Some(texture), ..Self::default() }
    }

    /// This material with another blend.
    pub fn with_blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// `uv_offset` without whole repeats, which change nothing and would use up the bits of a short float.
    pub fn least_uv_offset(&self) -> Vec2 {
        let least =
            |offset: f32, wrap| if wrap == Wrap::Repeat { offset - offset as i32 as f32 } else { offset };
        Vec2::new(least(self.uv_offset.x, self.wrap[0]), least(self.uv_offset.y, self.wrap[1]))
    }

    /// What a backend adds to coordinates on a texture of this size, so that [`Filter::Nearest`] rounds them to
    /// 1/256 of a texel as the reference does. Snapped, affine triangles put whole rows of pixels exactly between two
    /// texels, and without it the last bit of a float would choose.
    pub fn uv_rounding(&self, texture: Size) -> Vec2 {
        if self.filter == Filter::Nearest { (texture.to_vec2() * 512.0).recip() } else { Vec2::ZERO }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            blend: Blend::Opaque,
            texture: None,
            filter: Filter::Bilinear,
            wrap: [Wrap::Repeat; 2],
            mip_bias: 0.0,
            uv_offset: Vec2::ZERO,
            cull: Cull::None,
            hazed: true,
        }
    }
}

/// How a fragment meets the picture. Every kind tests depth, except in [`Quads`](super::Quads).
/// The two that blend drop a fragment whose alpha rounds to zero, so that dither leaves no mark there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Blend {
    /// Replaces colour and depth, whatever its alpha.
    Opaque,
    /// As `Opaque` where alpha is at least a half; elsewhere nothing.
    CutOut,
    /// `fragment × alpha + picture × (1 − alpha)`; leaves depth.
    Blended,
    /// `fragment × alpha + picture`; leaves depth. Haze fades it to black.
    Additive,
}

impl Blend {
    /// Whether fragments store their depth.
    pub const fn writes_depth(self) -> bool {
        matches!(self, Self::Opaque | Self::CutOut)
    }
}

/// How texels are read. The mip level is clamped to those that the texture has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Filter {
    /// The nearest texel of the nearest level.
    Nearest,
    /// Four texels of the nearest level.
    Bilinear,
    /// Four texels of each of the two nearest levels.
    Trilinear,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// Its edge texels.
    Clamp,
}

/// Which side of a triangle is not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cull {
    /// Both sides are drawn.
    None,
    /// The side that winds clockwise on screen.
    Back,
    /// The side that winds counter-clockwise on screen.
    Front,
}
