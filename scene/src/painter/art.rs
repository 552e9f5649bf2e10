//! What a pack carries for the painter: sheets of glyphs, and the world from above.

use alloc::vec::Vec;

use glam::{Vec2, Vec3};
use grapnel_hal::{Limits, Texture};
use serde::{Deserialize, Serialize};

/// A pack's font or map cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pack's {0} is damaged")]
pub struct ArtError(&'static str);

/// A weight and size of type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Small and widely spaced, for labels.
    Caption,
    /// For sentences.
    Body,
    /// Slanted capitals and tabular digits.
    Heading,
    /// The same, larger.
    Figure,
    /// The largest, with few letters.
    Display,
}

impl Style {
    /// Every style, in the order of `style as usize`.
    pub const ALL: [Self; 5] = [Self::Caption, Self::Body, Self::Heading, Self::Figure, Self::Display];

    /// The height of a capital, in units.
    pub const fn height(self) -> f32 {
        [7.0, 8.0, 10.0, 16.0, 32.0][self as usize]
    }
}

/// Texels of a [`Sheet`], the outermost of them clear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    /// The top left.
    pub corner: [u16; 2],
    /// Width and height.
    pub size: [u16; 2],
}

/// One character in one style. Its measures are in texels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Glyph {
    /// What it shows.
    pub character: char,
    /// Its picture; empty for a space.
    pub tile: Tile,
    /// From the pen, on the baseline, to the tile's top left.
    pub offset: [i16; 2],
    /// How far it moves the pen.
    pub advance: u16,
}

/// Every style and shape at one scale, in one white texture, so that an interface is one draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    /// Texels in a unit.
    pub scale: f32,
    /// White, with coverage in alpha.
    pub texture: Texture,
    /// For each [`Style`], in the order of their characters.
    pub glyphs: [Vec<Glyph>; Style::ALL.len()],
    /// Filled circles, smallest first. Strokes, corners and fills are all cut from them.
    pub dots: Vec<Tile>,
}

impl Sheet {
    /// The glyph for `character`, or else a question mark if the style has one.
    pub(super) fn glyph(&self, style: Style, character: char) -> Option<&Glyph> {
        let glyphs = &self.glyphs[style as usize];
        let find = |wanted| glyphs.binary_search_by_key(&wanted, |glyph| glyph.character).ok();
        // A sheet that starts with all of printable ASCII needs no search for it.
        let guess = glyphs.get((character as usize).wrapping_sub(' ' as usize));
        if let Some(glyph) = guess.filter(|glyph| glyph.character == character) {
            return Some(glyph);
        }
        find(character).or_else(|| find('?')).map(|index| &glyphs[index])
    }
}

/// Type at each scale that a profile asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Font {
    /// At least one, smallest first.
    pub sheets: Vec<Sheet>,
}

impl Font {
    /// Its bytes in a pack.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("plain data serialises")
    }

    /// Reads and checks what [`Self::encode`] wrote.
    pub fn decode(bytes: &[u8]) -> Result<Self, ArtError> {
        let sound = |sheet: &Sheet| {
            (0.25..=16.0).contains(&sheet.scale)
                && !sheet.dots.is_empty()
                && sheet.dots.iter().all(|dot| dot.size[0] > 2)
                && sheet.texture.validate(&Limits::MAX).is_ok()
        };
        let font = postcard::from_bytes::<Self>(bytes).ok();
        font.filter(|font| !font.sheets.is_empty() && font.sheets.iter().all(sound)).ok_or(ArtError("font"))
    }
}

/// A square of the world from above, with −Z at the top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    /// The picture.
    pub texture: Texture,
    /// The X and Z of its middle.
    pub centre: Vec2,
    /// Metres along a side.
    pub extent: f32,
}

impl Map {
    /// Where a point of the world lies on the picture, from 0 to 1.
    pub fn locate(&self, point: Vec3) -> Vec2 {
        (Vec2::new(point.x, point.z) - self.centre) / self.extent + 0.5
    }

    /// Its bytes in a pack.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("plain data serialises")
    }

    /// Reads and checks what [`Self::encode`] wrote.
    pub fn decode(bytes: &[u8]) -> Result<Self, ArtError> {
        let sound = |map: &Self| {
            map.centre.is_finite() && map.extent >= 1.0 && map.texture.validate(&Limits::MAX).is_ok()
        };
        postcard::from_bytes(bytes).ok().filter(sound).ok_or(ArtError("map"))
    }
}
