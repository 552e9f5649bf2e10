//! Fits one character to the texels of a sheet, so that it is sharp without hinting.

use grapnel_scene::painter::{Glyph, Ink};

/// Glyphs of under this many texels to the em are stored as pictures, nudged to where they are sharpest. Larger ones
/// are drawn from their outlines when they are loaded.
pub const PICTURES_BELOW: f32 = 24.0;
/// Glyphs are placed to within one part in this many of a texel.
const FINE: i32 = 8;

/// How the glyphs of one face are drawn at one scale. The measures are in texels.
#[derive(Clone, Copy)]
pub struct Rasterizer<'a> {
    pub source: &'a fontdue::Font,
    /// The place of the face in its font.
    pub face: u8,
    /// The place of the first character's outline in its font.
    pub first_outline: usize,
    pub em: f32,
    /// Added to each advance.
    pub tracking: f32,
}

impl Rasterizer<'_> {
    /// The glyph of the `number`th character, centred in a whole advance.
    pub fn glyph(self, number: usize, character: char) -> Glyph {
        let fine_em = self.em * FINE as f32;
        let metrics = self.source.metrics(character, fine_em);
        let advance = (metrics.advance_width / FINE as f32 + self.tracking).round();
        let (width, height) = (metrics.width as i32, metrics.height as i32);
        let centring = ((advance * FINE as f32 - metrics.advance_width) / 2.0).round() as i32;
        let top = -(metrics.ymin + height);
        // The texels that it covers when its left edge is at `left`.
        let frame = |left: i32| {
            let [column, row] = [left, top].map(|start| start.div_euclid(FINE));
            let size =
                [left + width - column * FINE, top + height - row * FINE].map(|end| (end + FINE - 1) / FINE);
            ([column, row], size)
        };
        let glyph = |(offset, size): ([i32; 2], [i32; 2]), ink| Glyph {
            face: self.face,
            character,
            offset: offset.map(|start| start as i16),
            advance: advance as u16,
            size: size.map(|side| side as u16),
            ink,
        };
        if width * height == 0 {
            return glyph(([0; 2], [0; 2]), Ink::Coverage(Vec::new()));
        }
        if self.em >= PICTURES_BELOW {
            let ink = Ink::Outline {
                index: (self.first_outline + number) as u32,
                scale: self.em / self.source.units_per_em(),
                shift: centring as f32 / FINE as f32,
            };
            return glyph(frame(metrics.xmin + centring), ink);
        }

        let (_, samples) = self.source.rasterize(character, fine_em);
        let coverage_at = |left: i32| -> Vec<u8> {
            let ([column, row], [columns, rows]) = frame(left);
            let within = |pixel: i32, start: i32, len: i32| {
                (pixel * FINE - start).max(0)..((pixel + 1) * FINE - start).min(len)
            };
            let share = |texel: i32| {
                let covered = within(row + texel / columns, top, height)
                    .flat_map(|y| within(column + texel % columns, left, width).map(move |x| y * width + x));
                (covered.map(|at| i32::from(samples[at as usize])).sum::<i32>() / (FINE * FINE)) as u8
            };
            (0..rows * columns).map(share).collect()
        };
        let nudged =
            (-2..=2).map(|nudge| metrics.xmin + centring + nudge).map(|left| (left, coverage_at(left)));
        let (left, coverage) =
            nudged.max_by_key(|(_, coverage)| sharpness(coverage)).expect("there is a nudge");
        glyph(frame(left), Ink::Coverage(coverage))
    }
}

/// Highest when the ink fills whole pixels.
fn sharpness(coverage: &[u8]) -> u64 {
    coverage.iter().map(|&share| u64::from(share).pow(2)).sum()
}
