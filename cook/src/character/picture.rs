//! Reads and resizes pictures.

use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use image_webp::WebPDecoder;

use crate::import::images;

/// The most pixels that a picture's file may have.
pub const MOST_PIXELS: u64 = 128_000_000;
/// The most pixels along either of its sides.
const LONGEST_SIDE: u32 = 32_768;
/// A model has no use for more pixels along a side than this.
const USEFUL_SIDE: u32 = 2048;

/// Why a file is not a picture.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum PictureError {
    #[error("it is not a JPEG, PNG or WebP picture")]
    Unknown,
    #[error("it is a HEIC or AVIF picture; export it as a JPEG")]
    Heif,
    #[error("it is {0} × {1} pixels, over the limit of 128 megapixels and 32,768 a side")]
    TooLarge(u32, u32),
    #[error("the picture is damaged or cut short: {0}")]
    Damaged(String),
}

fn damaged(error: impl ToString) -> PictureError {
    PictureError::Damaged(error.to_string())
}

/// Decodes a JPEG, PNG or WebP file, turns it as its EXIF data says, and reduces it to at most 2,048 pixels a side.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, PictureError> {
    let (mut image, orientation) = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Jpeg | ImageFormat::Png)) => {
            let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
            reader.no_limits();
            let mut decoder = reader.into_decoder().map_err(damaged)?;
            check_size(decoder.dimensions())?;
            let orientation = decoder.orientation().ok();
            (DynamicImage::from_decoder(decoder).map_err(damaged)?, orientation)
        }
        Ok(ImageFormat::WebP) => {
            let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
            check_size(decoder.dimensions())?;
            decoder.set_memory_limit(bytes.len().max(1 << 20));
            let exif = decoder.exif_metadata().ok().flatten().unwrap_or_default();
            // Some programs keep the prefix that the block has in a JPEG.
            let orientation = Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif));
            (images::decode_webp(bytes).map_err(damaged)?.into(), orientation)
        }
        _ if bytes.get(4..8) == Some(b"ftyp") => return Err(PictureError::Heif),
        _ => return Err(PictureError::Unknown),
    };
    let factor = image.width().max(image.height()).div_ceil(USEFUL_SIDE);
    if factor > 1 {
        image = image.thumbnail_exact(image.width().div_ceil(factor), image.height().div_ceil(factor));
    }
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok(image.into_rgba8())
}

fn check_size((width, height): (u32, u32)) -> Result<(), PictureError> {
    let is_too_large = u64::from(width) * u64::from(height) > MOST_PIXELS || width.max(height) > LONGEST_SIDE;
    if is_too_large { Err(PictureError::TooLarge(width, height)) } else { Ok(()) }
}

/// The picture with `scale` times as many pixels along each side, and at least one.
pub(super) fn scaled(picture: &RgbaImage, scale: f32) -> RgbaImage {
    let [width, height] =
        [picture.width(), picture.height()].map(|side| ((side as f32 * scale).round() as u32).max(1));
    // A plain mean is several times as quick, and as good once it takes in enough pixels.
    match scale < 0.34 {
        true => imageops::thumbnail(picture, width, height),
        false => imageops::resize(picture, width, height, FilterType::Triangle),
    }
}
