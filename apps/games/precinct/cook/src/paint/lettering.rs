//! Writes the words of a sign.

use std::sync::LazyLock;

use fontdue::{Font, FontSettings};
use image::{Rgba, RgbaImage, imageops};

static FONT: LazyLock<Font> = LazyLock::new(|| {
    Font::from_bytes(grapnel_cook::font::TEXT_FACE, FontSettings::default())
        .expect("the built-in font is valid")
});

/// The pixels from one line to the next, before the picture is brought to its size.
const LINE: usize = 36;
const EM: f32 = 36.0;

/// White letters on a clear picture, which they fill. A `/` starts a new line.
pub fn letters(text: &str) -> RgbaImage {
    let advance = |letter: char| FONT.metrics(letter, EM).advance_width + 2.0;
    let lines: Vec<&str> = text.split('/').map(str::trim).collect();
    let width_of = |line: &str| line.chars().map(advance).sum::<f32>();
    let width = lines.iter().map(|line| width_of(line)).fold(8.0, f32::max) + 4.0;
    let mut image =
        RgbaImage::from_pixel(width as u32, (LINE * lines.len()) as u32, Rgba([255, 255, 255, 0]));
    for (row, line) in lines.iter().enumerate() {
        let mut pen = (width - width_of(line)) / 2.0 + 1.0;
        for letter in line.chars() {
            let (metrics, coverage) = FONT.rasterize(letter, EM);
            let top = ((row + 1) * LINE) as i32 - 5 - metrics.ymin - metrics.height as i32;
            for (index, alpha) in coverage.into_iter().enumerate() {
                let x = pen as i32 + metrics.xmin + (index % metrics.width) as i32;
                let y = top + (index / metrics.width) as i32;
                if let Some(pixel) = image.get_pixel_mut_checked(x as u32, y as u32) {
                    pixel[3] = pixel[3].max(alpha);
                }
            }
            pen += advance(letter);
        }
    }
    let side = |pixels: u32| (pixels / 3).next_power_of_two().clamp(16, 128);
    let mut image = imageops::resize(&image, side(image.width()), side(image.height()), imageops::Triangle);
    // Bolder strokes stay legible in the coarser mips.
    image.pixels_mut().for_each(|pixel| pixel[3] = pixel[3].saturating_add(pixel[3] / 2));
    image
}
