//! Rasterises the interface's type and dots into one sheet for each scale.

use fontdue::FontSettings;
use grapnel_hal::{Color, Image, Size, Texture, TextureFormat};
use grapnel_scene::painter::{Font, Glyph, Sheet, Style, Tile};

const TEXT_FACE: &[u8] = include_bytes!("../fonts/Inter-SemiBold.otf");
const DISPLAY_FACE: &[u8] = include_bytes!("../fonts/Inter-ExtraBoldItalic.otf");
/// The largest style sets only the game's name and times.
const DISPLAY_CHARACTERS: &str = "GRAPNEL0123456789:.";
/// Glyphs are drawn this many times too large, so that they can be placed between pixels.
const FINE: i32 = 8;
/// The diameter of the largest dot, in units.
const LARGEST_DOT: f32 = 40.0;

/// Coverage in rows, with a clear border.
#[derive(Default)]
struct Mask {
    width: usize,
    coverage: Vec<u8>,
}

impl Mask {
    fn from_fn(width: i32, height: i32, coverage: impl Fn(i32, i32) -> u8) -> Self {
        let inside = |x, y| (0..width).contains(&x) && (0..height).contains(&y);
        let texels = (-1..=height).flat_map(|y| (-1..=width).map(move |x| (x, y)));
        let coverage = texels.map(|(x, y)| if inside(x, y) { coverage(x, y) } else { 0 }).collect();
        Self { width: width as usize + 2, coverage }
    }

    fn height(&self) -> usize {
        self.coverage.len().checked_div(self.width).unwrap_or(0)
    }

    /// Highest when the ink fills whole pixels.
    fn sharpness(&self) -> u64 {
        self.coverage.iter().map(|&share| u64::from(share).pow(2)).sum()
    }
}

/// Cooks a sheet for each of `scales`, which are pixels in a unit, from 0.5 to 8.
pub fn cook(scales: &[f32]) -> Font {
    let faces = [TEXT_FACE, DISPLAY_FACE].map(|bytes| {
        let settings = FontSettings { scale: 400.0, ..FontSettings::default() };
        fontdue::Font::from_bytes(bytes, settings).expect("the built-in font is valid")
    });
    let mut scales = scales.to_vec();
    scales.sort_by(f32::total_cmp);
    Font { sheets: scales.into_iter().map(|scale| sheet(&faces, scale)).collect() }
}

fn sheet([text, display]: &[fontdue::Font; 2], scale: f32) -> Sheet {
    let mut masks = Vec::new();
    let mut glyphs = Style::ALL.map(|style| {
        let (face, tracking) = match style {
            Style::Caption => (text, 0.5),
            Style::Body => (text, 0.0),
            Style::Heading => (display, 0.3),
            Style::Figure => (display, -0.2),
            Style::Display => (display, -0.8),
        };
        let mut characters: Vec<char> = face.chars().keys().copied().collect();
        characters.retain(|&character| style != Style::Display || DISPLAY_CHARACTERS.contains(character));
        characters.sort_unstable();
        // Capitals that are a whole number of pixels tall have sharp tops without hinting.
        let em = (style.height() * scale).round() / face.metrics('H', 1.0).bounds.height;
        let drawn = characters.into_iter().map(|character| glyph(face, character, em, tracking * scale));
        let (glyphs, drawn): (Vec<_>, Vec<_>) = drawn.unzip();
        masks.extend(drawn);
        glyphs
    });
    let diameters = std::iter::successors(Some(1), |&diameter| Some(diameter + (diameter / 3).max(1)));
    masks.extend(diameters.take_while(|&diameter| diameter as f32 <= LARGEST_DOT * scale).map(dot));

    let sizes = (12..).map(|bits: u32| Size::new(1 << bits.div_ceil(2), 1 << (bits / 2)));
    let (size, tiles) = sizes.filter_map(|size| Some((size, shelve(&masks, size)?))).next().expect("endless");
    let mut image = Image::new(size, Color::WHITE.with_alpha(0));
    for (mask, Tile { corner: [left, top], .. }) in masks.iter().zip(&tiles) {
        for (i, &share) in mask.coverage.iter().enumerate() {
            image[(u32::from(*left) + (i % mask.width) as u32, u32::from(*top) + (i / mask.width) as u32)]
                .a = share;
        }
    }
    let mut tiles = tiles.into_iter();
    glyphs.iter_mut().flatten().zip(&mut tiles).for_each(|(glyph, tile)| glyph.tile = tile);
    let texture = Texture::encode(TextureFormat::Indexed8Swizzled, &[image]).expect("256 shades of white");
    Sheet { scale, texture, glyphs, dots: tiles.collect() }
}

/// Draws a glyph centred in a whole advance, then nudged to wherever its stems are sharpest.
fn glyph(face: &fontdue::Font, character: char, em: f32, tracking: f32) -> (Glyph, Mask) {
    let (metrics, fine) = face.rasterize(character, em * FINE as f32);
    let advance = (metrics.advance_width / FINE as f32 + tracking).round();
    let glyph = Glyph { character, tile: Tile::default(), offset: [0; 2], advance: advance as u16 };
    if fine.is_empty() {
        return (glyph, Mask::default());
    }
    let (width, height) = (metrics.width as i32, metrics.height as i32);
    let centred = metrics.xmin + ((advance * FINE as f32 - metrics.advance_width) / 2.0).round() as i32;
    let top = -(metrics.ymin + height);
    let placed = |left: i32| {
        let [column, row] = [left, top].map(|start| start.div_euclid(FINE));
        let [columns, rows] =
            [left + width - column * FINE, top + height - row * FINE].map(|end| (end + FINE - 1) / FINE);
        let mask = Mask::from_fn(columns, rows, |x, y| {
            let within = |pixel: i32, start: i32, len: i32| {
                (pixel * FINE - start).max(0)..((pixel + 1) * FINE - start).min(len)
            };
            let samples = within(row + y, top, height)
                .flat_map(|y| within(column + x, left, width).map(move |x| y * width + x));
            (samples.map(|at| i32::from(fine[at as usize])).sum::<i32>() / (FINE * FINE)) as u8
        });
        (Glyph { offset: [column as i16 - 1, row as i16 - 1], ..glyph }, mask)
    };
    let nudges = if em < 24.0 { -2..=2 } else { 0..=0 };
    nudges.map(|nudge| placed(centred + nudge)).max_by_key(|(_, mask)| mask.sharpness()).expect("one nudge")
}

fn dot(diameter: i32) -> Mask {
    let radius = diameter as f32 / 2.0;
    Mask::from_fn(diameter, diameter, |x, y| {
        let distance = glam::vec2(x as f32 + 0.5 - radius, y as f32 + 0.5 - radius).length();
        // The smallest are square, so that a hairline cut from them is fully opaque.
        if diameter <= 2 { 255 } else { ((radius + 0.5 - distance) * 255.0) as u8 }
    })
}

/// Lays masks in rows, tallest first, if they fit in `size`.
fn shelve(masks: &[Mask], size: Size) -> Option<Vec<Tile>> {
    let mut order: Vec<usize> = (0..masks.len()).collect();
    order.sort_by_key(|&i| std::cmp::Reverse(masks[i].height()));
    let mut tiles = vec![Tile::default(); masks.len()];
    let (mut x, mut y, mut bottom) = (0, 0, 0);
    for i in order {
        let (width, height) = (masks[i].width, masks[i].height());
        if x + width > size.width as usize {
            (x, y) = (0, bottom - 1);
        }
        bottom = bottom.max(y + height);
        if x + width > size.width as usize || bottom > size.height as usize {
            return None;
        }
        tiles[i] = Tile { corner: [x as u16, y as u16], size: [width as u16, height as u16] };
        // Neighbours share their clear border.
        x += width.saturating_sub(1);
    }
    Some(tiles)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handheld_sheet_is_small_sharp_and_survives_a_pack() {
        let font = cook(&[1.0]);
        assert_eq!(Font::decode(&font.encode()).as_ref(), Ok(&font));
        let sheet = &font.sheets[0];
        assert!(sheet.texture.size.fits(Size::new(256, 256)), "{}", sheet.texture.size);
        let image = &sheet.texture.decode()[0];
        for (style, glyphs) in Style::ALL.into_iter().zip(&sheet.glyphs) {
            let Tile { corner: [x, y], size: [width, height] } =
                glyphs.iter().find(|glyph| glyph.character == 'E').unwrap().tile;
            let inked = |row: &u16| (x..x + width).any(|column| image[(column.into(), (*row).into())].a > 64);
            assert_eq!((y..y + height).filter(inked).count() as f32, style.height(), "{style:?}");
        }
    }

    #[test]
    fn a_cut_font_is_refused() {
        let bytes = cook(&[1.0]).encode();
        assert!((0..bytes.len()).step_by(997).all(|len| Font::decode(&bytes[..len]).is_err()));
    }
}
