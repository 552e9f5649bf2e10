//! 8-bit colour and its 16-bit packings.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// A gamma-space colour with straight alpha, in memory order.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity.
    pub a: u8,
}

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// The vertex colour that leaves a texel as it is.
    pub const NEUTRAL: Self = Self::rgb(128, 128, 128);

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// An opaque colour that is written `0xRRGGBB`.
    pub const fn hex(color: u32) -> Self {
        let [_, r, g, b] = color.to_be_bytes();
        Self::rgb(r, g, b)
    }

    /// A colour with alpha.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// This colour with another alpha.
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// The vertex colour that turns a white texel into this colour.
    pub const fn halved(self) -> Self {
        Self { r: self.r.div_ceil(2), g: self.g.div_ceil(2), b: self.b.div_ceil(2), a: self.a }
    }

    /// The channels in memory order.
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// The channels from 0 to 1.
    #[inline]
    pub fn to_vec4(self) -> Vec4 {
        Vec4::from_array(self.to_array().map(f32::from)) / 255.0
    }

    /// Red, green and blue from 0 to 1.
    pub fn to_vec3(self) -> Vec3 {
        self.to_vec4().truncate()
    }

    /// The nearest colour to channels from 0 to 1.
    #[inline]
    pub fn from_vec4(channels: Vec4) -> Self {
        (channels * 255.0 + 0.5).to_array().map(|channel| channel as u8).into()
    }

    /// The same with red and blue exchanged, for packings that put red in the low bits.
    pub const fn swapped(self) -> Self {
        Self { r: self.b, b: self.r, ..self }
    }

    /// The nearest 5-6-5 colour, red in the high bits.
    pub const fn to_rgb565(self) -> u16 {
        narrow(self.r, 5) << 11 | narrow(self.g, 6) << 5 | narrow(self.b, 5)
    }

    /// Widens a 5-6-5 colour, red in the high bits.
    pub const fn from_rgb565(bits: u16) -> Self {
        Self::rgb(widen(bits >> 11, 5), widen(bits >> 5, 6), widen(bits, 5))
    }

    /// The nearest 5-5-5-1 colour, red in the high bits.
    pub const fn to_rgba5551(self) -> u16 {
        narrow(self.r, 5) << 11 | narrow(self.g, 5) << 6 | narrow(self.b, 5) << 1 | narrow(self.a, 1)
    }

    /// Widens a 5-5-5-1 colour, red in the high bits.
    pub const fn from_rgba5551(bits: u16) -> Self {
        Self::rgba(widen(bits >> 11, 5), widen(bits >> 6, 5), widen(bits >> 1, 5), (bits & 1) as u8 * 255)
    }
}

impl From<[u8; 4]> for Color {
    fn from([r, g, b, a]: [u8; 4]) -> Self {
        Self { r, g, b, a }
    }
}

const fn narrow(channel: u8, bits: u32) -> u16 {
    (channel as u16 * ((1 << bits) - 1) + 127) / 255
}

/// Repeats the high bits in the low ones, as GPUs do.
const fn widen(field: u16, bits: u32) -> u8 {
    let high = (field << (8 - bits)) as u8;
    high | high >> bits
}
