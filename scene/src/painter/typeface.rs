//! The fonts that a painter can use, loaded for one size of screen.

use alloc::{string::String, vec::Vec};
use core::cell::RefCell;

use glam::{Vec2, vec2};
use grapnel_hal::{Device, Size, UnknownName};

use super::glyphs::{Face, Glyphs, PlacedGlyph};
use super::{ArtError, CustomStyle, Font, Style, characters};
use crate::Pack;

/// How many missing characters are remembered. Any more still show as boxes.
const MAX_MISSING: usize = 256;

/// Why a typeface cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum TypefaceError {
    #[error("the pack has no font; cook it again")]
    NoFont,
    #[error(transparent)]
    Art(#[from] ArtError),
    #[error(transparent)]
    Device(#[from] grapnel_hal::Error),
}

impl TypefaceError {
    pub(super) const DAMAGED: Self = Self::Art(ArtError("font"));

    fn in_call(self, call: &'static str) -> grapnel_hal::Error {
        match self {
            Self::Device(error) => error,
            _ => grapnel_hal::Error::Call { call, rule: grapnel_hal::Rule::Malformed("the font is damaged") },
        }
    }
}

/// The built-in font and a game's own fonts, on a device at the scale that suits a screen.
pub struct Typeface {
    built_in: Font,
    /// The game's own fonts, by name.
    custom: Vec<(String, Font)>,
    /// Which of the built-in font's sheets is on the device.
    sheet: usize,
    pub(super) glyphs: Glyphs,
    scale: f32,
    /// The characters that were drawn as boxes, and how many of them have been reported.
    missing: RefCell<(Vec<char>, usize)>,
}

/// A glyph with the factor that brings it to the size of the face that was asked for.
pub(super) struct SizedGlyph<'a> {
    pub glyph: &'a PlacedGlyph,
    pub factor: f32,
}

impl SizedGlyph<'_> {
    /// How far it moves the pen. It is a whole number of texels, so that what follows stays sharp.
    #[inline]
    pub fn advance(&self) -> f32 {
        let own = f32::from(self.glyph.advance);
        if self.factor == 1.0 { own } else { (own * self.factor + 0.5) as u32 as f32 }
    }
}

impl Typeface {
    /// Every screen is at least this many units across and down.
    pub const LEAST_ROOM: Vec2 = vec2(400.0, 240.0);
    /// The room that is aimed for, where the font has a choice of scales.
    const ROOM: Vec2 = vec2(400.0, 270.0);

    /// Loads the built-in font of `pack` and all of its other fonts, for a screen of `size`.
    pub fn load(device: &mut Device, pack: &Pack, size: Size) -> Result<Self, TypefaceError> {
        let built_in = Font::decode(&pack.blob(Font::BUILT_IN).ok_or(TypefaceError::NoFont)?)?;
        Self::with_fonts(device, built_in, custom_fonts(pack)?, size)
    }

    /// Loads the built-in `font` alone, for a screen of `size`.
    pub fn new(device: &mut Device, font: Font, size: Size) -> grapnel_hal::Result<Self> {
        Self::with_fonts(device, font, Vec::new(), size).map_err(|error| error.in_call("Typeface::new"))
    }

    /// Loads the `built_in` font and the named `custom` ones, for a screen of `size`.
    pub fn with_fonts(
        device: &mut Device,
        built_in: Font,
        custom: Vec<(String, Font)>,
        size: Size,
    ) -> Result<Self, TypefaceError> {
        let (sheet, scale) = Self::choose(&built_in, size);
        let glyphs = Glyphs::upload(device, &built_in, &built_in.sheets[sheet], &custom)?;
        let missing = RefCell::new((Vec::with_capacity(MAX_MISSING), 0));
        Ok(Self { built_in, custom, sheet, glyphs, scale, missing })
    }

    /// Adds the game's own fonts from another pack. One with a name that is already loaded takes that one's place, so
    /// styles stay valid when a pack is loaded again. After an error the typeface is as it was.
    pub fn add_fonts(&mut self, device: &mut Device, pack: &Pack) -> Result<(), TypefaceError> {
        let mut custom = self.custom.clone();
        for (name, font) in custom_fonts(pack)? {
            match custom.iter_mut().find(|(own, _)| *own == name) {
                Some((_, old)) => *old = font,
                None => custom.push((name, font)),
            }
        }
        if custom != self.custom {
            let sheet = &self.built_in.sheets[self.sheet];
            let glyphs = Glyphs::upload(device, &self.built_in, sheet, &custom)?;
            self.custom = custom;
            core::mem::replace(&mut self.glyphs, glyphs).release(device)?;
        }
        Ok(())
    }

    /// The style that draws in the game's own font called `name`.
    pub fn style(&self, name: &str) -> Result<Style, UnknownName> {
        let names = self.custom.iter().map(|(own, _)| own);
        let index =
            names.clone().position(|own| own == name).ok_or_else(|| UnknownName::new("font", name, names))?;
        let face = Style::ALL.len() + index;
        let height = self.glyphs.faces[face].metrics.cap_height.to_bits();
        Ok(Style::Custom(CustomStyle { face: face as u16, height }))
    }

    /// Changes to the scale that suits a screen of `size`.
    pub fn fit(&mut self, device: &mut Device, size: Size) -> grapnel_hal::Result<()> {
        let (sheet, scale) = Self::choose(&self.built_in, size);
        if sheet != self.sheet {
            let glyphs = Glyphs::upload(device, &self.built_in, &self.built_in.sheets[sheet], &self.custom);
            let glyphs = glyphs.map_err(|error| error.in_call("Typeface::fit"))?;
            core::mem::replace(&mut self.glyphs, glyphs).release(device)?;
        }
        self.sheet = sheet;
        self.scale = scale;
        Ok(())
    }

    /// Pixels in a unit.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// How many textures hold its glyphs. Text takes a draw for each one that it uses.
    pub fn pages(&self) -> usize {
        self.glyphs.pages.len()
    }

    /// A character that has been drawn as a box for want of a glyph. Each is given once, and at most 256 are.
    pub fn next_missing(&self) -> Option<char> {
        let (characters, reported) = &mut *self.missing.borrow_mut();
        let character = *characters.get(*reported)?;
        *reported += 1;
        Some(character)
    }

    /// Takes its textures off the device.
    pub fn release(self, device: &mut Device) -> grapnel_hal::Result<()> {
        self.glyphs.release(device)
    }

    /// Type is sharpest at a sheet's own scale, so it is stretched only when no sheet comes close.
    fn choose(font: &Font, size: Size) -> (usize, f32) {
        let [ideal, most] = [Self::ROOM, Self::LEAST_ROOM].map(|room| (size.to_vec2() / room).min_element());
        let sheet = font.sheets.iter().rposition(|sheet| sheet.scale <= ideal).unwrap_or(0);
        let scale = match font.sheets[sheet].scale {
            own if own > most => most,
            own if own * 1.6 < ideal => ideal,
            own => own,
        };
        (sheet, scale.max(0.01))
    }

    /// A style from another typeface may name a face that this one lacks, and then draws as the body does.
    pub(super) fn face(&self, style: Style) -> &Face {
        let faces = &self.glyphs.faces;
        faces.get(style.face()).unwrap_or(&faces[Style::Body.face()])
    }

    /// What to draw for `character`, if anything.
    #[inline(always)]
    pub(super) fn glyph(&self, style: Style, character: char) -> Option<SizedGlyph<'_>> {
        match self.face(style).glyph(character) {
            Some(glyph) => Some(SizedGlyph { glyph, factor: 1.0 }),
            None => self.substitute(style, character),
        }
    }

    #[cold]
    fn substitute(&self, style: Style, character: char) -> Option<SizedGlyph<'_>> {
        let face = self.face(style);
        if characters::is_invisible(character) {
            return None;
        }
        if character.is_whitespace() {
            let factor = if character == characters::IDEOGRAPHIC_SPACE { 4.0 } else { 1.0 };
            // The largest style of release 0.1.0 has no space, and borrows the next largest's.
            let (space, factor) = match face.glyph(' ') {
                Some(space) => (space, factor),
                None => (self.face(Style::Figure).glyph(' ')?, 2.0 * factor),
            };
            return Some(SizedGlyph { glyph: space, factor });
        }
        let borrowed = if matches!(style, Style::Custom(_)) { None } else { self.borrow(face, character) };
        borrowed.or(Some(SizedGlyph { glyph: &face.missing, factor: 1.0 }))
    }

    /// The glyph from whichever of the game's own fonts has it and is nearest in size to `face`.
    fn borrow(&self, face: &Face, character: char) -> Option<SizedGlyph<'_>> {
        let lenders = self.glyphs.faces[Style::ALL.len()..].iter();
        let offers = lenders.filter_map(|lender| {
            Some((lender, lender.glyph(character)?, face.metrics.cap_height / lender.metrics.cap_height))
        });
        let misfit = |ratio: f32| ratio + 1.0 / ratio;
        let (lender, glyph, ratio) = offers.min_by(|a, b| misfit(a.2).total_cmp(&misfit(b.2)))?;
        // A glyph of nearly the right size looks better sharp than stretched.
        let ratio = if (0.85..=1.25).contains(&ratio) { 1.0 } else { ratio };
        Some(SizedGlyph { glyph, factor: ratio * face.scale / lender.scale })
    }

    #[cold]
    pub(super) fn note_missing(&self, character: char) {
        let (characters, _) = &mut *self.missing.borrow_mut();
        if characters.len() < MAX_MISSING && !characters.contains(&character) {
            characters.push(character);
        }
    }
}

fn custom_fonts(pack: &Pack) -> Result<Vec<(String, Font)>, ArtError> {
    let blobs = pack.index().blobs.iter();
    let fonts = blobs.filter_map(|(blob, _)| Some((blob.strip_prefix(Font::PREFIX)?, pack.blob(blob)?)));
    fonts.map(|(name, bytes)| Ok((name.into(), Font::decode(&bytes)?))).collect()
}
