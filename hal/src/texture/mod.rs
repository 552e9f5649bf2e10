//! Textures with their mip levels.

mod bc1;
mod format;

use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

pub use self::format::*;
use crate::{Bytes, Color, Image, Limits, Rule, Size};

/// Texels in the bytes that a device reads. A clone shares them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// How each level is laid out.
    pub format: TextureFormat,
    /// The first level's sides: powers of two, from [`Self::MIN_SIDE`].
    pub size: Size,
    /// From one to [`Self::max_levels`].
    pub levels: u32,
    /// The levels back to back, largest first, aligned to [`Bytes::ALIGN`].
    pub texels: Bytes,
    /// For an indexed format 256 RGBA colours, aligned to [`Bytes::ALIGN`]; otherwise empty.
    pub palette: Bytes,
}

impl Texture {
    /// The shortest side of any level.
    pub const MIN_SIDE: u32 = 8;
    /// The most levels of any texture.
    pub const MAX_LEVELS: u32 = 8;
    /// The colours in a palette.
    pub const PALETTE_LEN: usize = 256;

    /// The most levels that a texture of `size` may have.
    pub fn max_levels(size: Size) -> u32 {
        (size.width.min(size.height) / Self::MIN_SIDE)
            .checked_ilog2()
            .map_or(0, |n| (n + 1).min(Self::MAX_LEVELS))
    }

    /// Encodes mip levels, largest first. For an indexed format they hold at most 256 colours between them.
    pub fn encode(format: TextureFormat, levels: &[Image]) -> Result<Self, Rule> {
        let size = levels.first().map(Image::size).unwrap_or_default();
        validate_shape(size, levels.len() as u32, &Limits::MAX)?;
        let halves = (0..).zip(levels).all(|(level, image)| image.size() == size.mip(level));
        Rule::require(halves, "each mip level must be half the size of the one before")?;

        let mut colors = Vec::new();
        let mut palette = Bytes::default();
        if format.is_indexed() {
            for &color in levels.iter().flat_map(Image::pixels) {
                if let Err(place) = colors.binary_search(&color) {
                    Rule::require(
                        colors.len() < Self::PALETTE_LEN,
                        "an indexed texture has at most 256 colours",
                    )?;
                    colors.insert(place, color);
                }
            }
            let mut padded = colors.clone();
            padded.resize(Self::PALETTE_LEN, Color::default());
            palette = Bytes::copy_of(&padded);
        }
        // A console has no room for spare copies of a large texture.
        let mut texels = Bytes::zeroed(levels.iter().map(|image| format.level_len(image.size())).sum());
        let mut rest = texels.get_mut().expect("new memory");
        for image in levels {
            let level = rest.split_off_mut(..format.level_len(image.size())).expect("room for each level");
            format.encode(image, &colors, level);
        }
        Ok(Self { format, size, levels: levels.len() as u32, texels, palette })
    }

    /// An indexed texture's page seen through another palette: each colour goes through `recolor`, with its index.
    /// The texels are shared, not copied.
    pub fn recolored(&self, mut recolor: impl FnMut(u8, Color) -> Color) -> Self {
        let colors = (0..=u8::MAX).zip(self.colors()).map(|(index, &color)| recolor(index, color));
        Self { palette: Bytes::copy_of(&colors.collect::<Vec<_>>()), ..self.clone() }
    }

    /// Where `level` starts in `texels`.
    pub fn level_offset(&self, level: u32) -> usize {
        (0..level).map(|above| self.format.level_len(self.size.mip(above))).sum()
    }

    /// The bytes of one level of a valid texture.
    pub fn level(&self, level: u32) -> &[u8] {
        &self.texels[self.level_offset(level)..self.level_offset(level + 1)]
    }

    /// The palette of a valid texture.
    pub fn colors(&self) -> &[Color] {
        bytemuck::cast_slice(&self.palette)
    }

    /// A valid texture's levels, largest first.
    pub fn decode(&self) -> Vec<Image> {
        let decode = |level| self.format.decode(self.size.mip(level), self.level(level), self.colors());
        (0..self.levels).map(decode).collect()
    }

    /// A valid texture with no side over `longest_side`. It drops large levels if it can, sharing the rest,
    /// and is otherwise resampled.
    pub fn shrunk_to(&self, longest_side: u32) -> Result<Self, Rule> {
        let fits = |level: &u32| self.size.mip(*level).fits(Size::new(longest_side, longest_side));
        if let Some(first) = (0..self.levels).find(fits) {
            let texels = self.texels.slice(self.level_offset(first)..self.texels.len());
            return Ok(Self {
                size: self.size.mip(first),
                levels: self.levels - first,
                texels,
                ..self.clone()
            });
        }
        Self::encode(TextureFormat::Rgba8, &[self.decode()[0].fitted(longest_side)])
    }

    /// Checks every rule for a texture.
    pub fn validate(&self, limits: &Limits) -> Result<(), Rule> {
        validate_shape(self.size, self.levels, limits)?;
        let palette_len = if self.format.is_indexed() { Self::PALETTE_LEN * size_of::<Color>() } else { 0 };
        let parts = [
            ("texels", &self.texels, self.level_offset(self.levels)),
            ("palette's colours", &self.palette, palette_len),
        ];
        for (what, bytes, expected) in parts {
            if bytes.len() != expected {
                return Err(Rule::Length { what, len: bytes.len(), expected });
            }
            let aligned = expected == 0 || bytes.is_aligned_to(Bytes::ALIGN);
            Rule::require(aligned, "texels and palettes must be aligned to 16 bytes")?;
        }
        Ok(())
    }
}

fn validate_shape(size: Size, levels: u32, limits: &Limits) -> Result<(), Rule> {
    for side in [size.width, size.height] {
        Rule::value(
            side.is_power_of_two() && side >= Texture::MIN_SIDE,
            "a side",
            "a power of two, at least 8",
        )?;
        Rule::limit("a texture's side", side as usize, limits.texture_side)?;
    }
    let allowed = 1..=Texture::max_levels(size);
    Rule::value(allowed.contains(&levels), "the level count", "from 1 to 8, with no side under 8")
}
