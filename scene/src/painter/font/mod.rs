//! A font as a pack stores it: pictures of its small glyphs at each scale, and outlines for the large ones.
//!
//! They are laid out in textures only when a device's limits are known.

mod first_format;
mod outline;

use alloc::{format, vec::Vec};
use core::marker::PhantomData;

use glam::Vec2;
use grapnel_hal::Bytes;
use miniz_oxide::{deflate, inflate};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use self::outline::{Outline, Segment};
use super::{ArtError, Style};
use crate::pack::Writer;

/// What an encoded font starts with. The first format starts with its count of sheets, which is never zero.
const TAG: [u8; 2] = [0, 2];

/// The measures of one face, which is one weight of type at one size. They are in units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaceMetrics {
    /// The height of a capital.
    pub cap_height: f32,
    /// From one line's baseline to the next.
    pub line_height: f32,
}

impl FaceMetrics {
    /// The measures of a built-in style.
    pub const fn of(style: Style) -> Self {
        Self { cap_height: style.height(), line_height: style.height() * 1.75 }
    }
}

/// One character in one face. Its measures are in texels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Glyph<I = Ink> {
    /// Its place in [`Font::faces`].
    pub face: u8,
    /// What it shows.
    pub character: char,
    /// From the pen, on the baseline, to the top left of its picture.
    pub offset: [i16; 2],
    /// How far it moves the pen.
    pub advance: u16,
    /// The width and height of its picture, which are zero for a space.
    pub size: [u16; 2],
    /// Its picture.
    pub ink: I,
}

/// A glyph whose ink is how much of each texel is covered, in rows.
pub(super) type Bitmap = Glyph<Vec<u8>>;

/// The picture of a [`Glyph`], or how to draw it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ink {
    /// How much of each texel is covered, in rows.
    Coverage(Vec<u8>),
    /// One of the font's outlines.
    Outline {
        /// Its place in [`Font::outlines`].
        index: u32,
        /// Texels in one of its units.
        scale: f32,
        /// Texels from the pen to its origin, along the baseline.
        shift: f32,
    },
}

/// A list that stays compressed until it is needed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compressed<T> {
    /// Whether `bytes` are deflated. They are not in a font that was converted when it was loaded.
    deflated: bool,
    bytes: Bytes,
    items: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Compressed<T> {
    /// Compresses `items`.
    pub fn new(items: &[T]) -> Self {
        let plain = postcard::to_allocvec(items).expect("plain data serialises");
        Self {
            deflated: true,
            bytes: Bytes::copy_of(&deflate::compress_to_vec(&plain, 9)),
            items: PhantomData,
        }
    }

    fn plain(items: &[T]) -> Option<Self> {
        Some(Self {
            deflated: false,
            bytes: Bytes::copy_of(&postcard::to_allocvec(items).ok()?),
            items: PhantomData,
        })
    }

    fn unpack(&self) -> Option<Vec<T>> {
        if !self.deflated {
            return postcard::from_bytes(&self.bytes).ok();
        }
        postcard::from_bytes(&inflate::decompress_to_vec_with_limit(&self.bytes, Font::MAX_TEXELS).ok()?).ok()
    }
}

/// Every glyph of a font at one scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    /// Texels in a unit.
    pub scale: f32,
    /// The earlier ones are the likelier to share a texture with the built-in styles.
    pub glyphs: Compressed<Glyph>,
}

/// Type at each scale that a profile asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Font {
    /// The built-in font has a face for each of [`Style::ALL`], and a game's own font has one.
    pub faces: Vec<FaceMetrics>,
    /// At least one, smallest first.
    pub sheets: Vec<Sheet>,
    /// Those that the sheets' glyphs are drawn from.
    pub outlines: Compressed<Outline>,
}

impl Font {
    /// The name of the blob that holds the built-in font.
    pub const BUILT_IN: &str = "font";
    /// The most texels that the glyphs of one sheet may have.
    pub const MAX_TEXELS: usize = 128 << 20;
    /// What the names of the blobs that hold a game's own fonts start with.
    pub(super) const PREFIX: &str = "font/";

    /// Adds it to a pack as a game's own font, which [`Typeface::style`](super::Typeface::style) finds under `name`.
    pub fn write(&self, name: &str, writer: &mut Writer) {
        writer.blob(&format!("{}{name}", Self::PREFIX), &self.encode());
    }

    /// Its bytes in a pack.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_extend(self, TAG.to_vec()).expect("plain data serialises")
    }

    /// Reads and checks what [`Self::encode`] wrote, in this release or an earlier one.
    pub fn decode(bytes: &[u8]) -> Result<Self, ArtError> {
        let font = match bytes.strip_prefix(&TAG) {
            Some(rest) => postcard::from_bytes(rest).ok(),
            None => first_format::decode(bytes),
        };
        font.filter(Self::is_sound).ok_or(ArtError("font"))
    }

    fn is_sound(&self) -> bool {
        let face_is_sound = |face: &FaceMetrics| {
            (1.0..=512.0).contains(&face.cap_height) && (1.0..=1024.0).contains(&face.line_height)
        };
        !self.faces.is_empty()
            && !self.sheets.is_empty()
            && self.faces.iter().all(face_is_sound)
            && self.sheets.iter().all(|sheet| (0.25..=16.0).contains(&sheet.scale))
    }

    /// The glyphs of one of its sheets, or `None` if they are damaged.
    pub(super) fn bitmaps(&self, sheet: &Sheet) -> Option<Vec<Bitmap>> {
        let outlines = self.outlines.unpack()?;
        let mut allowance = Self::MAX_TEXELS;
        let draw = |Glyph { face, character, offset, advance, size, ink }| {
            let texels = usize::from(size[0]) * usize::from(size[1]);
            allowance = allowance.checked_sub(texels)?;
            let ink = match ink {
                Ink::Coverage(coverage) => coverage,
                Ink::Outline { index, scale, shift } => {
                    let origin = Vec2::new(shift, 0.0) - Vec2::from(offset.map(f32::from));
                    outlines.get(index as usize)?.fill(size, scale, origin)
                }
            };
            (ink.len() == texels).then_some(Glyph { face, character, offset, advance, size, ink })
        };
        sheet.glyphs.unpack()?.into_iter().map(draw).collect()
    }
}
