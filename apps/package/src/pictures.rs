//! Icons and backdrops in the forms that launchers take.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use grapnel_runtime::hal::Size;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageFormat, Rgba, Rgba32FImage, RgbaImage};
use quantette::deps::palette::Srgb;
use quantette::{ImageRef, Pipeline};

use crate::files;

/// Reads a picture in any format that the engine imports, whatever its name ends in.
pub fn open(path: &Path) -> Result<RgbaImage> {
    let picture = image::load_from_memory(&files::read(path)?);
    Ok(picture.with_context(|| format!("cannot read {}", path.display()))?.into_rgba8())
}

/// `icon` as large as it fits in the middle of `size`, with clear margins.
pub fn fit(icon: &RgbaImage, size: Size) -> RgbaImage {
    let scale = (size.width as f32 / icon.width() as f32).min(size.height as f32 / icon.height() as f32);
    let [width, height] =
        [icon.width(), icon.height()].map(|side| ((side as f32 * scale).round() as u32).max(1));
    // A tiny icon is pixel art, which should stay sharp.
    let filter = if scale >= 2.0 { FilterType::Nearest } else { FilterType::CatmullRom };

    // Colours are weighted by their alpha, or those of clear pixels would show as a fringe.
    let mut weighted = DynamicImage::from(icon.clone()).into_rgba32f();
    scale_colors(&mut weighted, |alpha| alpha);
    let mut resized = imageops::resize(&weighted, width, height, filter);
    scale_colors(&mut resized, |alpha| if alpha > 0.0 { alpha.recip() } else { 0.0 });

    let mut fitted = RgbaImage::new(size.width, size.height);
    let margin = |outer: u32, inner: u32| i64::from(outer.saturating_sub(inner) / 2);
    let resized = DynamicImage::from(resized).into_rgba8();
    imageops::replace(&mut fitted, &resized, margin(size.width, width), margin(size.height, height));
    fitted
}

fn scale_colors(picture: &mut Rgba32FImage, factor_of_alpha: impl Fn(f32) -> f32) {
    for Rgba([colors @ .., alpha]) in picture.pixels_mut() {
        *colors = colors.map(|color| color * factor_of_alpha(*alpha));
    }
}

/// A PNG with alpha.
pub fn png(picture: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}

/// A PNG of the picture over black, with a palette of at most 256 colours.
pub fn paletted_png(picture: &RgbaImage) -> Result<Vec<u8>> {
    let over_black = |&Rgba([colors @ .., alpha]): &Rgba<u8>| {
        Srgb::from(colors.map(|color| (u16::from(color) * u16::from(alpha) / 255) as u8))
    };
    let colors: Vec<_> = picture.pixels().map(over_black).collect();
    let input =
        ImageRef::new(picture.width(), picture.height(), &colors).ok().context("the picture is too large")?;
    let indexed = Pipeline::new().input_image(input).output_srgb8_indexed_image();

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder
        .set_palette(indexed.palette().iter().flat_map(|&color| <[u8; 3]>::from(color)).collect::<Vec<_>>());
    let mut writer = encoder.write_header()?;
    writer.write_image_data(indexed.indices())?;
    writer.finish()?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_icon_keeps_its_shape_and_gains_no_fringe() {
        let red_on_clear_green = |x, _| Rgba(if x < 100 { [255, 0, 0, 255] } else { [0, 255, 0, 0] });
        let fitted = fit(&RgbaImage::from_fn(201, 201, red_on_clear_green), Size::new(144, 80));
        assert_eq!(fitted.dimensions(), (144, 80));
        assert_eq!([31, 32].map(|x| fitted[(x, 40)].0[3]), [0, 255]);
        assert!(fitted.pixels().all(|&Rgba([red, green, _, alpha])| alpha == 0 || (red > 250 && green == 0)));
    }

    #[test]
    fn an_icon_one_pixel_high_still_shows() {
        let fitted = fit(&RgbaImage::from_pixel(4000, 1, Rgba([9, 9, 9, 255])), Size::new(48, 48));
        assert_eq!(fitted.pixels().filter(|pixel| pixel.0[3] == 255).count(), 48);
    }
}
