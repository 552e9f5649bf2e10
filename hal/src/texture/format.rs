//! The texture formats and their codec.

use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

use super::bc1;
use crate::{Color, Image, Size};

/// How one mip level's texels lie in memory. 16-bit texels are little-endian with red in the high bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TextureFormat {
    /// Four bytes a texel, in rows.
    Rgba8,
    /// Opaque 16-bit texels in rows.
    Rgb565,
    /// 16-bit texels with one bit of alpha, in rows.
    Rgba5551,
    /// Palette indices in rows.
    Indexed8,
    /// Palette indices in blocks of 16 × 8, the blocks in rows. An 8-wide level is padded to 16.
    Indexed8Swizzled,
    /// BC1 blocks in Morton order with Y in the lowest bit, in squares along the longer side.
    Bc1Morton,
    /// `Rgb565` from the bottom row up, in rows of 8 × 8 tiles, each in Morton order with X in the lowest bit.
    Rgb565Tiled,
    /// `Rgba5551` in the order of `Rgb565Tiled`.
    Rgba5551Tiled,
}

impl TextureFormat {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Rgba8,
        Self::Rgb565,
        Self::Rgba5551,
        Self::Indexed8,
        Self::Indexed8Swizzled,
        Self::Bc1Morton,
        Self::Rgb565Tiled,
        Self::Rgba5551Tiled,
    ];

    /// Whether its texels index a palette.
    pub const fn is_indexed(self) -> bool {
        matches!(self, Self::Indexed8 | Self::Indexed8Swizzled)
    }

    /// Bytes in one level of `size`.
    pub fn level_len(self, size: Size) -> usize {
        match self {
            Self::Rgba8 => size.area() * 4,
            Self::Rgb565 | Self::Rgba5551 | Self::Rgb565Tiled | Self::Rgba5551Tiled => size.area() * 2,
            Self::Indexed8 => size.area(),
            Self::Indexed8Swizzled => Size::new(size.width.max(16), size.height).area(),
            Self::Bc1Morton => size.area() / 2,
        }
    }

    /// Which element of a level of `size` holds texel (`x`, `y`). An element is a texel, or a BC1 block.
    pub fn element(self, size: Size, x: u32, y: u32) -> usize {
        (match self {
            Self::Rgba8 | Self::Rgb565 | Self::Rgba5551 | Self::Indexed8 => y * size.width + x,
            Self::Indexed8Swizzled => (y / 8 * size.width.div_ceil(16) + x / 16) * 128 + y % 8 * 16 + x % 16,
            Self::Bc1Morton => {
                let (x, y, side) = (x / 4, y / 4, size.width.min(size.height) / 4);
                (x / side + y / side) * side * side + interleave(y % side, x % side)
            }
            Self::Rgb565Tiled | Self::Rgba5551Tiled => {
                let y = size.height - 1 - y;
                (y / 8 * (size.width / 8) + x / 8) * 64 + interleave(x % 8, y % 8)
            }
        }) as usize
    }

    /// Decodes one level of [`Self::level_len`] bytes. An indexed format needs a palette of 256 colours.
    pub fn decode(self, size: Size, bytes: &[u8], palette: &[Color]) -> Image {
        if self == Self::Bc1Morton {
            let blocks: Vec<_> = bytes.as_chunks().0.iter().map(bc1::colors).collect();
            return Image::from_fn(size, |x, y| {
                let block = self.element(size, x, y);
                blocks[block][usize::from(bytes[block * 8 + 4 + y as usize % 4] >> (x % 4 * 2) & 3)]
            });
        }
        Image::from_fn(size, |x, y| {
            let element = self.element(size, x, y);
            let short = || u16::from_le_bytes(bytes.as_chunks().0[element]);
            match self {
                Self::Rgb565 | Self::Rgb565Tiled => Color::from_rgb565(short()),
                Self::Rgba5551 | Self::Rgba5551Tiled => Color::from_rgba5551(short()),
                Self::Indexed8 | Self::Indexed8Swizzled => palette[usize::from(bytes[element])],
                Self::Rgba8 | Self::Bc1Morton => bytes.as_chunks::<4>().0[element].into(),
            }
        })
    }

    /// Encodes one level in [`Self::level_len`] bytes. For an indexed format, `palette` is sorted and holds all its
    /// colours.
    pub(super) fn encode(self, image: &Image, palette: &[Color], bytes: &mut [u8]) {
        if self == Self::Rgba8 {
            return bytes.copy_from_slice(image.bytes());
        }
        let size = image.size();
        let step = if self == Self::Bc1Morton { 4 } else { 1 };
        for y in (0..size.height).step_by(step) {
            for x in (0..size.width).step_by(step) {
                let (element, color) = (self.element(size, x, y), image[(x, y)]);
                let mut put =
                    |value: &[u8]| bytes[element * value.len()..][..value.len()].copy_from_slice(value);
                match self {
                    Self::Rgba8 => put(&color.to_array()),
                    Self::Rgb565 | Self::Rgb565Tiled => put(&color.to_rgb565().to_le_bytes()),
                    Self::Rgba5551 | Self::Rgba5551Tiled => put(&color.to_rgba5551().to_le_bytes()),
                    Self::Indexed8 | Self::Indexed8Swizzled => {
                        put(&[palette.partition_point(|&c| c < color) as u8])
                    }
                    Self::Bc1Morton => {
                        put(&bc1::encode(&core::array::from_fn(|i| {
                            image[(x + i as u32 % 4, y + i as u32 / 4)]
                        })));
                    }
                }
            }
        }
    }
}

/// Morton order: the bits of `even` and `odd` take turns, from the lowest.
fn interleave(even: u32, odd: u32) -> u32 {
    let spread = |bits: u32| {
        let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
        steps.into_iter().fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(even) | spread(odd) << 1
}
