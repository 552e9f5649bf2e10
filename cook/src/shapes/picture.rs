//! An image that many shapes can share.

use std::fmt;
use std::sync::Arc;

use grapnel_hal::Color;
use image::{Rgba, RgbaImage};

/// An image for a texture or a sprite. An [`RgbaImage`] converts to it, and a clone shares its memory.
#[derive(Clone)]
pub struct Picture {
    image: Arc<RgbaImage>,
    hash: blake3::Hash,
}

impl Picture {
    /// An opaque picture in which `color` gives each pixel as `0xRRGGBB`, from its column and row.
    pub fn from_fn(width: u32, height: u32, mut color: impl FnMut(u32, u32) -> u32) -> Self {
        RgbaImage::from_fn(width, height, |x, y| Rgba(Color::hex(color(x, y)).to_array())).into()
    }

    /// Decodes the bytes of a PNG, JPEG, WebP, KTX2 or TGA file, such as `include_bytes!` gives. The error says what
    /// is wrong.
    pub fn decode(file: &[u8]) -> Result<Self, String> {
        crate::import::images::decode(file, crate::import::images::LONGEST_SIDE).map(Self::from)
    }

    /// Its pixels.
    pub fn image(&self) -> &RgbaImage {
        &self.image
    }
}

/// Two squares by two, in two colours that are written `0xRRGGBB`.
pub fn checker(first: u32, second: u32) -> Picture {
    const SQUARE: u32 = 32;
    Picture::from_fn(2 * SQUARE, 2 * SQUARE, |x, y| if x / SQUARE == y / SQUARE { first } else { second })
}

impl From<RgbaImage> for Picture {
    fn from(image: RgbaImage) -> Self {
        let hash = blake3::Hasher::new().update(&image.width().to_le_bytes()).update(&image).finalize();
        Self { image: Arc::new(image), hash }
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

/// The hash stands for the pixels, which keeps the key of a [`Content`](crate::Content) quick to work out.
impl fmt::Debug for Picture {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Picture({})", self.hash)
    }
}
