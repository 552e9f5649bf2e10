//! Cuts, filters and encodes the world's images.

use std::ops::Range;

use grapnel_hal::{Color, Image, Rule, Size, Texture, TextureFormat};
use quantette::deps::palette::Srgb;
use quantette::{ImageRef, PaletteSize, Pipeline, QuantizeMethod};

use crate::{ir, profile};

/// How many square pages an image is cut into; one if it stays whole.
pub(crate) fn page_count(source: &ir::Texture, settings: &profile::Textures) -> u32 {
    let (width, height) = source.image.dimensions();
    let cut = !source.strips.is_empty() && height > settings.side && height.is_multiple_of(width);
    if cut { height / width } else { 1 }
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

    let fit = |side: u32| side.next_power_of_two().clamp(Texture::MIN_SIDE, settings.side);
    let size = Size::new(fit(image.size().width), fit(rows));
    let count = Texture::max_levels(size).min(settings.levels);
    let mut levels = vec![resize_strips(&image, &mut borders, size)];
    for level in 1..count {
        levels.push(resize_strips(&levels[level as usize - 1], &mut borders, size.mip(level)));
    }
    encode(if alpha { settings.alpha_format } else { settings.format }, levels)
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
        // Each colour gets a place at each step of alpha, so a hole keeps the colour that filtering mixes in.
        let alphas = || levels[0].pixels().iter().map(|color| color.a);
        let steps: u16 = match (alphas().all(|a| a == 255), alphas().all(|a| a == 0 || a == 255)) {
            (true, _) => 1,
            (_, true) => 2,
            _ => 8,
        };
        reduce_colors(&mut levels, Texture::PALETTE_LEN as u16 / steps);
        for color in levels.iter_mut().flat_map(Image::pixels_mut).filter(|_| steps > 1) {
            color.a = (u16::from(color.a) * steps / 256 * 255 / (steps - 1)) as u8;
        }
    }
    Texture::encode(format, &levels)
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
