//! Prepares a file's images for the texture pass.

mod ktx;

use std::collections::VecDeque;
use std::io::Cursor;

use image::{DynamicImage, ImageFormat, ImageReader, Limits, RgbImage, Rgba, RgbaImage};
use image_webp::WebPDecoder;

use super::Result;
use crate::ir::{Alpha, World};
use crate::{profile, texture};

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

/// Decodes a PNG, JPEG, WebP, KTX2 or TGA, and halves it until it is under twice as large as the device takes.
pub fn decode(bytes: &[u8], side: u32) -> Result<RgbaImage> {
    // A TGA has no signature.
    let image = match image::guess_format(bytes).unwrap_or(ImageFormat::Tga) {
        _ if bytes.starts_with(&ktx2::MAGIC) => {
            ktx::decode(bytes).map_err(|cause| format!("it is a KTX2 that cannot be read: {cause}"))?
        }
        ImageFormat::WebP => {
            decode_webp(bytes).map_err(|cause| format!("it is a WebP that cannot be read: {cause}"))?
        }
        format => {
            let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
            let mut limits = Limits::default();
            (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
            reader.limits(limits);
            let explain = |error| {
                format!(
                    "it is not a PNG, JPEG, WebP, KTX2 or TGA of up to {LONGEST_SIDE} pixels a side: {error}"
                )
            };
            reader.decode().map_err(explain)?.into_rgba8()
        }
    };
    if image.is_empty() {
        return Err("it has no pixels".into());
    }
    Ok(halve_toward(image, side))
}

/// Halves an image until it is under twice `side` along one axis.
pub fn halve_toward(mut image: RgbaImage, side: u32) -> RgbaImage {
    while image.width().min(image.height()) >= side * 2 {
        image = RgbaImage::from_fn(image.width() / 2, image.height() / 2, |x, y| {
            let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| image[(x * 2 + i, y * 2 + j)].0);
            Rgba(
                [0, 1, 2, 3]
                    .map(|c| ((four.iter().map(|texel| u16::from(texel[c])).sum::<u16>() + 2) / 4) as u8),
            )
        });
    }
    image
}

fn check_size(width: u32, height: u32) -> Result<()> {
    if width.max(height) > LONGEST_SIDE {
        return Err(format!("it is {width} × {height} pixels, over the limit of {LONGEST_SIDE} a side"));
    }
    Ok(())
}

pub fn decode_webp(bytes: &[u8]) -> Result<RgbaImage> {
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(|error| error.to_string())?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let mut pixels = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    decoder.read_image(&mut pixels).map_err(|error| error.to_string())?;
    from_rows(width, height, decoder.has_alpha(), pixels)
}

/// An image from rows of three bytes a pixel, or of four if it `has_alpha`.
fn from_rows(width: u32, height: u32, has_alpha: bool, pixels: Vec<u8>) -> Result<RgbaImage> {
    let image = match has_alpha {
        true => RgbaImage::from_raw(width, height, pixels),
        false => {
            RgbImage::from_raw(width, height, pixels).map(|image| DynamicImage::from(image).into_rgba8())
        }
    };
    image.ok_or_else(|| "it has too few pixels".into())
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
pub fn mirror(image: RgbaImage, mirrored: [bool; 2]) -> RgbaImage {
    if mirrored == [false; 2] {
        return image;
    }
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
        let (format, size) = texture::layout(texture, texture.image.height(), alpha, settings);
        // The mip levels add a third.
        format.level_len(size) * 4 / 3
    };
    world.textures.iter().enumerate().map(bytes).sum()
}
