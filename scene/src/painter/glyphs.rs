//! The glyphs of a typeface at one scale, in textures on a device.

use alloc::{string::String, vec::Vec};

use glam::{Vec2, vec2};
use grapnel_hal::{Device, Limits, TextureId};

use super::atlas::{self, Mask, Tile};
use super::font::Bitmap;
use super::{FaceMetrics, Font, Sheet, Style, TypefaceError};

/// The diameter of the largest dot, in units.
const LARGEST_DOT: f32 = 40.0;
/// Larger pages would save few draws, and waste much of the last one.
const LARGEST_PAGE: u32 = 2048;

pub(super) struct Page {
    pub texture: TextureId,
    /// The size of a texel in texture coordinates.
    pub texel: Vec2,
}

/// A glyph in its page. Its measures are in texels.
#[derive(Clone, Copy, Default)]
pub(super) struct PlacedGlyph {
    pub character: char,
    pub tile: Tile,
    /// From the pen, on the baseline, to the tile's top left.
    pub offset: [i16; 2],
    pub advance: u16,
}

/// One weight of type at one size.
pub(super) struct Face {
    pub metrics: FaceMetrics,
    /// Texels in a unit.
    pub scale: f32,
    /// In the order of their characters.
    glyphs: Vec<PlacedGlyph>,
    /// The box that stands for a character with no glyph.
    pub missing: PlacedGlyph,
}

impl Face {
    #[inline(always)]
    pub fn glyph(&self, character: char) -> Option<&PlacedGlyph> {
        // A face that starts with all of printable ASCII needs no search for it.
        let guess = self.glyphs.get((character as usize).wrapping_sub(' ' as usize));
        guess.filter(|glyph| glyph.character == character).or_else(|| self.search(character))
    }

    #[inline(never)]
    fn search(&self, character: char) -> Option<&PlacedGlyph> {
        let index = self.glyphs.binary_search_by_key(&character, |glyph| glyph.character).ok()?;
        Some(&self.glyphs[index])
    }
}

pub(super) struct Glyphs {
    /// There is at least one.
    pub pages: Vec<Page>,
    /// Those of [`Style::ALL`], and then one for each of the game's own fonts.
    pub faces: Vec<Face>,
    /// Filled circles on the first page, smallest first. Strokes, corners and fills are all cut from them.
    pub dots: Vec<Tile>,
}

impl Glyphs {
    /// Uploads `sheet` of the built-in font, and the sheet of each of `fonts` that is nearest to it in scale. After an
    /// error the device is as it was.
    pub fn upload(
        device: &mut Device,
        built_in: &Font,
        sheet: &Sheet,
        fonts: &[(String, Font)],
    ) -> Result<Self, TypefaceError> {
        let new_face =
            |metrics, scale| Face { metrics, scale, glyphs: Vec::new(), missing: PlacedGlyph::default() };
        let mut faces: Vec<Face> =
            Style::ALL.map(|style| new_face(FaceMetrics::of(style), sheet.scale)).into();
        let bitmaps = built_in.bitmaps(sheet).ok_or(TypefaceError::DAMAGED)?.into_iter();
        let mut glyphs: Vec<(usize, Bitmap)> =
            bitmaps.map(|glyph| (glyph.face.into(), glyph)).filter(|(face, _)| *face < faces.len()).collect();
        for (_, font) in fonts {
            let distance = |own: &Sheet| (own.scale - sheet.scale).abs();
            let nearest = font.sheets.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let (nearest, metrics) = nearest.zip(font.faces.first()).ok_or(TypefaceError::DAMAGED)?;
            let bitmaps = font.bitmaps(nearest).ok_or(TypefaceError::DAMAGED)?.into_iter();
            glyphs.extend(bitmaps.filter(|glyph| glyph.face == 0).map(|glyph| (faces.len(), glyph)));
            faces.push(new_face(*metrics, nearest.scale));
        }
        let glyphs = grapnel_sim::sort::stable_by_key(glyphs, |(face, glyph)| rarity(*face, glyph.character));

        // A page grows with the type and not with the device, so that a handheld's frame replays on any backend.
        let wanted = (Limits::CORE.texture_side as f32 * sheet.scale) as u32;
        let wanted = wanted.clamp(Limits::CORE.texture_side, LARGEST_PAGE).next_power_of_two();
        let side = 1 << device.capabilities().limits.texture_side.min(wanted).ilog2();
        // The dots must all fit on the first page.
        let widest_dot = ((LARGEST_DOT * sheet.scale) as u16).min(side as u16 / 3);
        let diameters = core::iter::successors(Some(1), |&diameter| Some(diameter + (diameter / 3).max(1)));
        let dots: Vec<Bitmap> = diameters.take_while(|&diameter| diameter <= widest_dot).map(dot).collect();
        let boxes: Vec<Bitmap> =
            faces.iter().map(|face| missing_box(face.metrics.cap_height * face.scale)).collect();
        let all = dots.iter().chain(&boxes).chain(glyphs.iter().map(|(_, glyph)| glyph));
        let masks: Vec<Mask> = all.map(|glyph| Mask { size: glyph.size, coverage: &glyph.ink }).collect();

        let mut pages = Vec::new();
        let tiles = atlas::lay_out(&masks, side, |texture| {
            let texel = texture.size.to_vec2().recip();
            pages.push(Page { texture: device.create_texture(texture)?, texel });
            Ok::<(), grapnel_hal::Error>(())
        });
        let mut tiles = match tiles {
            Ok(tiles) => tiles.into_iter(),
            Err(error) => {
                Self { pages, faces, dots: Vec::new() }.release(device)?;
                return Err(error.into());
            }
        };
        let inset = |tile: Tile| Tile {
            corner: tile.corner.map(|at| at + 1),
            size: tile.size.map(|side| side - 2),
            ..tile
        };
        let dots = tiles.by_ref().take(dots.len()).flatten().map(inset).collect();
        for ((face, glyph), tile) in faces.iter_mut().zip(&boxes).zip(tiles.by_ref()) {
            face.missing = place(glyph, tile.unwrap_or_default());
        }
        for ((face, glyph), tile) in glyphs.iter().zip(tiles) {
            faces[*face].glyphs.extend(tile.map(|tile| place(glyph, tile)));
        }
        for face in &mut faces {
            grapnel_sim::sort::by_key(&mut face.glyphs, |glyph| glyph.character);
        }
        Ok(Self { pages, faces, dots })
    }

    pub fn release(self, device: &mut Device) -> grapnel_hal::Result<()> {
        self.pages.into_iter().try_for_each(|page| device.destroy_texture(page.texture))
    }
}

/// Orders glyphs so that those most often drawn together share the first page, and with it one draw.
fn rarity(face: usize, character: char) -> u8 {
    let is_largest = face == Style::Display.face();
    match character {
        _ if face >= Style::ALL.len() => 1,
        '0'..='9' | 'A'..='Z' | ':' | '.' => 0,
        _ if !is_largest
            && (character.is_ascii() || !character.is_alphabetic() && face < Style::Figure.face()) =>
        {
            0
        }
        _ if !is_largest || character.is_ascii() => 2,
        _ => 3,
    }
}

fn place(glyph: &Bitmap, tile: Tile) -> PlacedGlyph {
    let offset = glyph.offset.map(|start| start.saturating_sub(1));
    PlacedGlyph { character: glyph.character, tile, offset, advance: glyph.advance }
}

fn drawn(size: [u16; 2], coverage: impl Fn(u16, u16) -> u8) -> Bitmap {
    let texels = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y)));
    let ink = texels.map(|(x, y)| coverage(x, y)).collect();
    Bitmap { face: 0, character: '\0', offset: [0; 2], advance: 0, size, ink }
}

/// A filled circle with a clear border of its own. Shapes sample right out to the edge of a dot's tile, where a border
/// that was shared would let a neighbour's ink in.
fn dot(diameter: u16) -> Bitmap {
    let radius = f32::from(diameter) / 2.0;
    drawn([diameter + 2; 2], |x, y| {
        let offset = vec2(x.into(), y.into()) - 0.5 - radius;
        match diameter {
            _ if offset.abs().max_element() > radius => 0,
            // The smallest are square, so that a hairline cut from them is fully opaque.
            ..=2 => 255,
            _ => ((radius + 0.5 - offset.length()) * 255.0) as u8,
        }
    })
}

/// An outline that stands on the baseline, as tall as a capital of `cap_height` texels.
fn missing_box(cap_height: f32) -> Bitmap {
    let height = ((cap_height + 0.5) as u16).clamp(4, 256);
    let width = (height * 2).div_ceil(3);
    let stroke = (height / 8).max(1);
    let outline = drawn([width, height], |x, y| {
        let is_hollow = (stroke..width - stroke).contains(&x) && (stroke..height - stroke).contains(&y);
        if is_hollow { 0 } else { 255 }
    });
    Bitmap { offset: [stroke as i16, -(height as i16)], advance: width + 2 * stroke, ..outline }
}
