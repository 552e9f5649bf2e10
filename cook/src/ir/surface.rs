//! What triangles are made of, before cooking.

use std::ops::Range;

use glam::Vec2;
use grapnel_hal::{Blend, Wrap};
use image::RgbaImage;

#[cfg(doc)]
use super::World;

/// A source image.
#[derive(Clone, Debug, Default)]
pub struct Texture {
    /// Its sRGB pixels, of any size.
    pub image: RgbaImage,
    /// For an atlas, the bands of rows that mip filtering must not mix. Each repeats along U, and no
    /// triangle crosses a multiple of the image's width in rows, so it can be cut into square pages.
    pub strips: Vec<Range<u32>>,
    /// Whether its texels show as squares, whatever the profile's filter.
    pub nearest: bool,
}

/// How a surface's alpha is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alpha {
    /// Ignored.
    #[default]
    Opaque,
    /// Texels under half alpha are holes.
    CutOut,
    /// Mixed with what lies behind.
    Blended,
    /// Added to what lies behind, as light is.
    Additive,
}

impl Alpha {
    /// Whether what lies behind shows through.
    pub fn is_clear(self) -> bool {
        matches!(self, Self::Blended | Self::Additive)
    }
}

/// What a patch is made of.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// Index into [`World::textures`]; `None` is plain white.
    pub texture: Option<usize>,
    /// How alpha is used.
    pub alpha: Alpha,
    /// Whether the back is drawn too.
    pub two_sided: bool,
    /// Texture repeats per second, for water.
    pub scroll: Vec2,
    /// Whether U and V stop at the texture's edge. Then they are never negative.
    pub clamped: [bool; 2],
    /// Whether the bake leaves its tint as it is.
    pub unlit: bool,
    /// For an animated texture.
    pub cycle: Option<Cycle>,
}

impl Surface {
    /// The surface as a pack stores it, where its texture has this index.
    pub(crate) fn stored(&self, texture: Option<u32>) -> grapnel_scene::pack::Surface {
        grapnel_scene::pack::Surface {
            texture,
            blend: match self.alpha {
                Alpha::Opaque => Blend::Opaque,
                Alpha::CutOut => Blend::CutOut,
                Alpha::Blended => Blend::Blended,
                Alpha::Additive => Blend::Additive,
            },
            two_sided: self.two_sided,
            wrap: self.clamped.map(|clamped| if clamped { Wrap::Clamp } else { Wrap::Repeat }),
            scroll: self.scroll,
        }
    }

    /// Whether it ever shows this one of [`World::textures`].
    pub fn shows(&self, texture: usize) -> bool {
        let frames = self.cycle.map_or(1, |cycle| cycle.frames.into());
        self.texture.is_some_and(|first| (first..first + frames).contains(&texture))
    }
}

/// A surface's own texture and those that follow it, shown in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// How many.
    pub frames: u8,
    /// How many in a second.
    pub rate: u8,
}
