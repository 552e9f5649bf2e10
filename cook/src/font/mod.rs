//! Rasterises the built-in font, and a game's own, at each scale that a profile asks for.

mod custom;
mod outlines;
mod raster;

use fontdue::FontSettings;
use grapnel_scene::painter::{Compressed, FaceMetrics, Font, Glyph, Sheet, Style};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

pub use self::custom::{CookedFont, DEFAULT_SIZE, FontError, cook_custom};
use self::outlines::outlines;
use self::raster::Rasterizer;

/// The OpenType file of the built-in font's plain face.
pub const TEXT_FACE: &[u8] = include_bytes!("../../fonts/Inter-SemiBold.otf");
const DISPLAY_FACE: &[u8] = include_bytes!("../../fonts/Inter-ExtraBoldItalic.otf");

/// The characters of every built-in style: Latin-1, and the rest of what western European text commonly has.
pub fn western_characters() -> impl Iterator<Item = char> {
    (' '..='~').chain('¡'..='¬').chain('®'..='ÿ').chain("ŒœŠšŽžŸ€–—‘’‚“”„•…−←↑→↓".chars())
}

/// Cooks the built-in font with a sheet for each of `scales`, which are pixels in a unit, from 0.5 to 8.
pub fn cook(scales: &[f32]) -> Font {
    let [text, display] = [TEXT_FACE, DISPLAY_FACE].map(|bytes| {
        let settings = FontSettings { scale: 400.0, ..FontSettings::default() };
        fontdue::Font::from_bytes(bytes, settings).expect("the built-in font is valid")
    });
    // A letter with an accent compresses to little when it follows the plain one.
    let mut characters: Vec<char> = western_characters().collect();
    characters.sort_by_key(|&character| (character.nfd().next(), character));

    let outlines = [TEXT_FACE, DISPLAY_FACE].map(|file| outlines(file, &characters)).concat();
    let (text, display) = ((&text, 0), (&display, characters.len()));
    let faces = [(text, 0.5), (text, 0.0), (display, 0.3), (display, -0.2), (display, -0.8)];

    let glyphs = |scale: f32| {
        let rasterizers =
            (0..).zip(Style::ALL).zip(faces).map(|((face, style), ((source, first_outline), tracking))| {
                // Capitals that are a whole number of pixels tall have sharp tops.
                let em = (style.height() * scale).round() / source.metrics('H', 1.0).bounds.height;
                Rasterizer { source, face, first_outline, em, tracking: tracking * scale }
            });
        rasterizers.flat_map(|rasterizer| rasterize(rasterizer, &characters)).collect()
    };
    Font {
        faces: Style::ALL.map(FaceMetrics::of).into(),
        sheets: sheets(scales, glyphs),
        outlines: Compressed::new(&outlines),
    }
}

fn rasterize(rasterizer: Rasterizer<'_>, characters: &[char]) -> Vec<Glyph> {
    characters
        .par_iter()
        .enumerate()
        .map(|(number, &character)| rasterizer.glyph(number, character))
        .collect()
}

fn sheets(scales: &[f32], glyphs: impl Fn(f32) -> Vec<Glyph> + Sync) -> Vec<Sheet> {
    let mut scales = scales.to_vec();
    scales.sort_by(f32::total_cmp);
    scales.into_par_iter().map(|scale| Sheet { scale, glyphs: Compressed::new(&glyphs(scale)) }).collect()
}
