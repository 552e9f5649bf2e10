//! Cuts, filters and encodes the world's images.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use grapnel_hal::{Color, Image, Rule, Size, Texture, TextureFormat};
use quantette::deps::palette::Srgb;
use quantette::{ImageRef, PaletteSize, Pipeline, QuantizeMethod};

use crate::{ir, profile};

/// The most texels of an unfiltered texture that is kept out of a block format, which would mix their colours.
const MOST_EXACT_TEXELS: usize = 512 * 512;

/// How many square pages an image is cut into; one if it stays whole.
pub(crate) fn page_count(source: &ir::Texture, settings: &profile::Textures) -> u32 {
    let (width, height) = source.image.dimensions();
    let cut = !source.strips.is_empty() && height > settings.side && height.is_multiple_of(width);
    if cut { height / width } else { 1 }
}

/// The format and the size in which `rows` of an image are stored.
pub(crate) fn layout(
    source: &ir::Texture,
    rows: u32,
    alpha: bool,
    settings: &profile::Textures,
) -> (TextureFormat, Size) {
    let fit = |side: u32| {
        // Squares that are stretched by less than two come out plainly uneven.
        let least = if source.nearest && !side.is_power_of_two() { side * 2 } else { side };
        least.next_power_of_two().clamp(Texture::MIN_SIDE, settings.side)
    };
    let size = Size::new(fit(source.image.width()), fit(rows));
    let avoids_blocks =
        source.nearest && settings.format == TextureFormat::Bc1Morton && size.area() <= MOST_EXACT_TEXELS;
    (if alpha || avoids_blocks { settings.alpha_format } else { settings.format }, size)
}

/// One page of an image with its mip levels. Only with `alpha` does it keep its alpha.
pub(crate) fn cook(
    source: &ir::Texture,
    page: u32,
    alpha: bool,
    settings: &profile::Textures,
) -> Result<Texture, Rule> {
    let rows = source.image.height() / page_count(source, settings);
    let top = page * rows;
    let image = Image::from_fn(Size::new(source.image.width(), rows), |x, y| {
        let color = Color::from(source.image[(x, top + y)].0);
        if alpha { color } else { color.with_alpha(255) }
    });
    let mut borders: Vec<u32> = (source.strips.iter().flat_map(|strip| [strip.start, strip.end]))
        .map(|row| row.clamp(top, top + rows) - top)
        .chain([0, rows])
        .collect();
    borders.sort_unstable();
    borders.dedup();

    let (format, size) = layout(source, rows, alpha, settings);
    let count = Texture::max_levels(size).min(settings.levels);
    let image = if source.nearest { enlarge_squares(&image, &mut borders, size) } else { image };
    let mut levels = vec![resize_strips(&image, &mut borders, size)];
    for level in 1..count {
        levels.push(resize_strips(&levels[level as usize - 1], &mut borders, size.mip(level)));
    }
    if format.is_indexed() {
        index(&mut levels, if source.nearest { reduce_colors_keeping_first } else { reduce_colors });
    }
    Texture::encode(format, &levels)
}

/// Repeats texels along each axis on which `size` is larger, so that no new colour appears.
fn enlarge_squares(image: &Image, borders: &mut [u32], size: Size) -> Image {
    let old = image.size();
    let new = Size::new(size.width.max(old.width), size.height.max(old.height));
    for row in borders {
        *row = (*row * new.height + old.height / 2) / old.height;
    }
    let under = |place: u32, old: u32, new: u32| (2 * place + 1) * old / (2 * new);
    Image::from_fn(new, |x, y| image[(under(x, old.width, new.width), under(y, old.height, new.height))])
}

/// Resamples each band between `borders` by itself, and moves the borders to their new rows.
fn resize_strips(image: &Image, borders: &mut [u32], size: Size) -> Image {
    let (width, height) = (image.size().width, image.size().height);
    let moved = |row: u32| {
        ((u64::from(row) * u64::from(size.height) + u64::from(height / 2)) / u64::from(height)) as u32
    };
    let band = |rows: Range<u32>| {
        let strip = Image::from_fn(Size::new(width, rows.len() as u32), |x, y| image[(x, rows.start + y)]);
        strip.resized(Size::new(size.width, moved(rows.end) - moved(rows.start)))
    };
    let kept = borders.windows(2).filter(|pair| moved(pair[0]) < moved(pair[1]));
    let bands: Vec<Image> = kept.map(|pair| band(pair[0]..pair[1])).collect();
    borders.iter_mut().for_each(|row| *row = moved(*row));
    Image::stacked(&bands)
}

/// Encodes mip levels, first reducing their colours if the format has a palette.
pub fn encode(format: TextureFormat, mut levels: Vec<Image>) -> Result<Texture, Rule> {
    if format.is_indexed() {
        index(&mut levels, reduce_colors);
    }
    Texture::encode(format, &levels)
}

/// Leaves no more colours than a palette holds. `reduce` is told how many mixes of red, green and blue that allows.
fn index(levels: &mut [Image], reduce: fn(&mut [Image], u16)) {
    // Each colour gets a place at each step of alpha, so a hole keeps the colour that filtering mixes in.
    let alphas = || levels[0].pixels().iter().map(|color| color.a);
    let steps: u16 = match (alphas().all(|a| a == 255), alphas().all(|a| a == 0 || a == 255)) {
        (true, _) => 1,
        (_, true) => 2,
        _ => 8,
    };
    reduce(levels, Texture::PALETTE_LEN as u16 / steps);
    for color in levels.iter_mut().flat_map(Image::pixels_mut).filter(|_| steps > 1) {
        color.a = (u16::from(color.a) * steps / 256 * 255 / (steps - 1)) as u8;
    }
}

/// As [`reduce_colors`], but the first level stays exact if it has few enough colours. The others get what is left.
fn reduce_colors_keeping_first(levels: &mut [Image], count: u16) {
    let rgb = |color: &Color| [color.r, color.g, color.b];
    let mut palette = BTreeSet::new();
    for color in levels[0].pixels() {
        if palette.insert(rgb(color)) && palette.len() > count.into() {
            return reduce_colors(levels, count);
        }
    }
    let mips = &mut levels[1..];
    let spare = count - palette.len() as u16;
    if spare > 0 && !mips.is_empty() {
        let mut reduced = mips.to_vec();
        reduce_colors(&mut reduced, spare);
        palette.extend(reduced.iter().flat_map(Image::pixels).map(rgb));
    }
    let closest = |own: &[u8; 3]| {
        let distance =
            |entry: &[u8; 3]| -> u32 { (0..3).map(|i| u32::from(entry[i].abs_diff(own[i])).pow(2)).sum() };
        palette.iter().copied().min_by_key(distance).unwrap_or(*own)
    };
    let mut known = HashMap::new();
    for color in mips.iter_mut().flat_map(Image::pixels_mut) {
        let [r, g, b] = *known.entry(rgb(color)).or_insert_with_key(closest);
        *color = Color::rgba(r, g, b, color.a);
    }
}

/// Leaves at most `count` mixes of red, green and blue between all of `images`.
pub(crate) fn reduce_colors(images: &mut [Image], count: u16) {
    let colors: Vec<_> = images.iter().flat_map(Image::pixels).map(|c| Srgb::new(c.r, c.g, c.b)).collect();
    let row = ImageRef::new(colors.len() as u32, 1, &colors).expect("one row holds them all");
    let reduced = Pipeline::new()
        .palette_size(PaletteSize::from_u16_clamped(count))
        .quantize_method(QuantizeMethod::kmeans())
        .ditherer(None)
        .input_image(row)
        .output_srgb8_image();
    for (color, new) in images.iter_mut().flat_map(Image::pixels_mut).zip(reduced.as_slice()) {
        *color = Color::rgba(new.red, new.green, new.blue, color.a);
    }
}

#[cfg(test)]
mod tests {
    use image::{Rgba, RgbaImage};

    use super::*;
    use crate::Profile;

    #[test]
    fn no_mip_level_mixes_two_strips() {
        let [green, magenta] = [[0, 255, 0, 255], [255, 0, 255, 255]];
        let image =
            RgbaImage::from_fn(128, 256, |_, y| Rgba(if (37..171).contains(&y) { magenta } else { green }));
        let source = ir::Texture { image, strips: vec![0..37, 37..171, 171..256], nearest: false };
        let settings = profile::Textures { side: 64, ..Profile::named("ipod").unwrap().textures };
        assert_eq!(page_count(&source, &settings), 2);
        for level in (0..2).flat_map(|page| cook(&source, page, false, &settings).unwrap().decode()) {
            let count = |color| level.pixels().iter().filter(|pixel| pixel.to_array() == color).count();
            assert!(count(green) > 0 && count(magenta) > 0);
            assert_eq!(count(green) + count(magenta), level.size().area());
        }
    }

    #[test]
    fn a_palette_keeps_holes_and_comes_close() {
        let texel = |x: u32, y: u32| Color::rgba(x as u8 * 4, y as u8 * 4, 90, if x < 32 { 0 } else { 255 });
        let image = Image::from_fn(Size::new(64, 64), texel);
        let decoded = encode(TextureFormat::Indexed8, image.clone().into_mips()).unwrap().decode();
        for (new, old) in decoded[0].pixels().iter().zip(image.pixels()) {
            assert_eq!(new.a, old.a);
            assert!(new.to_vec3().distance(old.to_vec3()) < 0.25);
        }
    }
}
