//! Prepares a file's images for the texture pass.

use std::collections::VecDeque;
use std::io::Cursor;

use grapnel_hal::Size;
use image::{ImageFormat, ImageReader, Limits, Rgba, RgbaImage};

use super::Result;
use crate::ir::{Alpha, World};
use crate::profile;

pub const LONGEST_SIDE: u32 = 8192;
/// The most texels that a file's images may have between them.
const MOST_TEXELS: u64 = 1 << 28;

/// Adds an image to the world, and gives its index.
pub fn add(world: &mut World, image: RgbaImage) -> Result<usize> {
    world.textures.push(crate::ir::Texture { image, ..Default::default() });
    if world.textures.iter().map(|texture| texture.image.len() as u64 / 4).sum::<u64>() > MOST_TEXELS {
        return Err(format!("its textures have more than {MOST_TEXELS} texels in all, which is the limit"));
    }
    Ok(world.textures.len() - 1)
}

/// Decodes a PNG, JPEG or TGA, and halves it until it is no more than twice as large as the device takes.
pub fn decode(bytes: &[u8], side: u32) -> Result<RgbaImage> {
    // A TGA has no signature.
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    reader.limits(limits);
    let explain =
        |error| format!("it is not a PNG, JPEG or TGA of up to {LONGEST_SIDE} pixels a side: {error}");
    let mut image = reader.decode().map_err(explain)?.into_rgba8();
    if image.is_empty() {
        return Err("it has no pixels".into());
    }
    while image.width().min(image.height()) >= side * 2 {
        image = RgbaImage::from_fn(image.width() / 2, image.height() / 2, |x, y| {
            let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| image[(x * 2 + i, y * 2 + j)].0);
            Rgba(
                [0, 1, 2, 3]
                    .map(|c| ((four.iter().map(|texel| u16::from(texel[c])).sum::<u16>() + 2) / 4) as u8),
            )
        });
    }
    Ok(image)
}

pub fn white() -> RgbaImage {
    RgbaImage::from_pixel(8, 8, Rgba([255; 4]))
}

/// Gives each hole the colour of the nearest texel that shows, so that filtering leaves no fringe.
pub fn fill_holes(image: &mut RgbaImage) {
    let (width, height) = image.dimensions();
    let mut known: Vec<bool> = image.pixels().map(|texel| texel[3] > 0).collect();
    let mut front: VecDeque<u32> = (0..width * height).filter(|&at| known[at as usize]).collect();
    while let Some(at) = front.pop_front() {
        let (x, y) = (at % width, at / width);
        let [r, g, b, _] = image[(x, y)].0;
        for (x, y) in [(x + 1, y), (x + width - 1, y), (x, y + 1), (x, y + height - 1)] {
            let (x, y) = (x % width, y % height);
            if !std::mem::replace(&mut known[(y * width + x) as usize], true) {
                image[(x, y)] = Rgba([r, g, b, 0]);
                front.push_back(y * width + x);
            }
        }
    }
}

/// The image beside its reflection, along each axis that is `mirrored`.
pub fn mirror(image: &RgbaImage, mirrored: [bool; 2]) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn(width << u32::from(mirrored[0]), height << u32::from(mirrored[1]), |x, y| {
        image[(x.min(2 * width - 1 - x), y.min(2 * height - 1 - y))]
    })
}

/// About how much of a pack the world's textures take.
pub fn stored_bytes(world: &World, settings: &profile::Textures) -> usize {
    let bytes = |(index, texture): (usize, &crate::ir::Texture)| {
        let alpha =
            world.surfaces.iter().any(|surface| surface.shows(index) && surface.alpha != Alpha::Opaque);
        let fit = |side: u32| side.next_power_of_two().clamp(8, settings.side);
        let format = if alpha { settings.alpha_format } else { settings.format };
        // The mip levels add a third.
        format.level_len(Size::new(fit(texture.image.width()), fit(texture.image.height()))) * 4 / 3
    };
    world.textures.iter().enumerate().map(bytes).sum()
}
