//! Cooks a game's own font file.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use fontdue::FontSettings;
use grapnel_scene::painter::{Compressed, FaceMetrics, Font, composed, is_invisible};

use super::outlines::outlines;
use super::raster::{PICTURES_BELOW, Rasterizer};
use super::{rasterize, sheets, western_characters};

/// The size of a font that does not say, in units to the em. It is a little larger than the built-in body's.
pub const DEFAULT_SIZE: f32 = 12.0;
/// The sizes that a font may have, in units to the em.
const SIZES: RangeInclusive<f32> = 4.0..=128.0;
/// An outline that reaches farther than this many ems from its origin is taken for damage.
const MAX_REACH: f32 = 4.0;

/// Why a font file cannot be cooked. The message does not name the file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum FontError {
    #[error("it is a compressed web font; use the TrueType or OpenType file that it was made from")]
    WebFont,
    #[error("it cannot be read as a TrueType or OpenType font: {0}")]
    Unreadable(&'static str),
    #[error("its size is {0}, and must be from {min} to {max}", min = SIZES.start(), max = SIZES.end())]
    Size(f32),
    #[error("it has an outline for none of the characters asked for")]
    NoGlyphs,
    #[error("{0} characters are too many at this size; ask for fewer, or for a smaller size")]
    TooLarge(usize),
}

/// A game's own font, ready for [`Font::write`].
#[derive(Debug)]
pub struct CookedFont {
    /// The glyphs.
    pub font: Font,
    /// The characters that were asked for and that the file lacks, in order.
    pub missing: Vec<char>,
}

impl CookedFont {
    /// Says which characters the file lacks, if any. It does not name the file.
    pub fn warning(&self) -> Option<String> {
        const MOST_LISTED: usize = 20;
        let describe =
            |&character: &char| format!("{} (U+{:04X})", character.escape_debug(), u32::from(character));
        let listed: Vec<String> = self.missing.iter().take(MOST_LISTED).map(describe).collect();
        let rest = match self.missing.len() {
            0 => return None,
            1..=MOST_LISTED => String::new(),
            count => format!(" and {} more", count - MOST_LISTED),
        };
        Some(format!("it lacks these characters, which will show as boxes: {}{rest}", listed.join(", ")))
    }
}

/// Cooks the bytes of a TrueType or OpenType `file` at `size` units to the em, with a sheet for each of `scales`.
///
/// It keeps the space and every character in `text`, which may be all of a game's writing. With no text it keeps
/// whichever of the [`western_characters`] the file has.
pub fn cook_custom(
    file: &[u8],
    size: f32,
    text: Option<&str>,
    scales: &[f32],
) -> Result<CookedFont, FontError> {
    if !SIZES.contains(&size) {
        return Err(FontError::Size(size));
    }
    if file.starts_with(b"wOF") {
        return Err(FontError::WebFont);
    }
    let largest_em = size * scales.iter().copied().fold(1.0, f32::max);
    // Every outline in the file is flattened for this size, which is enough for the glyphs that are stored as pictures.
    let settings =
        FontSettings { scale: 2.0 * PICTURES_BELOW, load_substitutions: false, ..FontSettings::default() };
    let source = fontdue::Font::from_bytes(file, settings).map_err(FontError::Unreadable)?;

    let wanted = text.map_or_else(|| western_characters().collect(), by_frequency);
    let (characters, mut missing): (Vec<char>, Vec<char>) =
        wanted.into_iter().partition(|&character| has_glyph(&source, character));
    // The painter draws any space that a font lacks as a plain one.
    missing.retain(|character| text.is_some() && !character.is_whitespace());
    missing.sort_unstable();
    if characters.iter().all(|character| character.is_whitespace()) {
        return Err(FontError::NoGlyphs);
    }
    let texels = |&character: &char| {
        let metrics = source.metrics(character, largest_em);
        (metrics.width + 2) as f32 * (metrics.height + 2) as f32
    };
    if characters.iter().map(texels).sum::<f32>() > Font::MAX_TEXELS as f32 {
        return Err(FontError::TooLarge(characters.len()));
    }

    let glyphs = |scale: f32| {
        let rasterizer =
            Rasterizer { source: &source, face: 0, first_outline: 0, em: size * scale, tracking: 0.0 };
        rasterize(rasterizer, &characters)
    };
    let outlines = if largest_em < PICTURES_BELOW { Vec::new() } else { outlines(file, &characters) };
    let outlines = Compressed::new(&outlines);
    let font = Font { faces: vec![metrics(&source, size)], sheets: sheets(scales, glyphs), outlines };
    Ok(CookedFont { font, missing })
}

/// The space and the characters of `text`, the commonest first, so that most lines need only the first page.
fn by_frequency(text: &str) -> Vec<char> {
    let mut counts = BTreeMap::from([(' ', 0usize)]);
    for (_, character) in composed(text) {
        if !character.is_control() && !is_invisible(character) {
            *counts.entry(character).or_default() += 1;
        }
    }
    let mut characters: Vec<char> = counts.keys().copied().collect();
    characters.sort_by_key(|character| Reverse(counts[character]));
    characters
}

/// Colour and bitmap glyphs have no outline, and count as missing.
fn has_glyph(source: &fontdue::Font, character: char) -> bool {
    if !source.has_glyph(character) {
        return false;
    }
    let fontdue::Metrics { bounds, advance_width, .. } = source.metrics(character, 1.0);
    let reaches =
        [bounds.xmin, bounds.ymin, bounds.xmin + bounds.width, bounds.ymin + bounds.height, advance_width];
    (bounds.width > 0.0 || character.is_whitespace()) && reaches.iter().all(|reach| reach.abs() <= MAX_REACH)
}

fn metrics(source: &fontdue::Font, size: f32) -> FaceMetrics {
    let capital = if has_glyph(source, 'H') { source.metrics('H', 1.0).bounds.height } else { 0.7 };
    let line = source.horizontal_line_metrics(1.0).map_or(1.25, |line| line.new_line_size);
    FaceMetrics {
        cap_height: (capital.clamp(0.25, 1.5) * size).round(),
        line_height: (line.clamp(1.2, 2.0) * size).round(),
    }
}
