//! Reads and resizes pictures.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use image::imageops::{self, FilterType};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use image_webp::WebPDecoder;

use crate::import::images;

/// The most bytes that a picture's file may have.
const MOST_BYTES: u64 = 512_000_000;
/// The most pixels.
const MOST_PIXELS: u64 = 128_000_000;
/// The most pixels along either of its sides.
const LONGEST_SIDE: u32 = 32_768;
/// A model has no use for more pixels along a side than this.
const USEFUL_SIDE: u32 = 2048;

/// Why a file is not a picture.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
#[non_exhaustive]
pub enum PictureError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is over the limit of 512 MB")]
    TooLong,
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

/// Reads the file at `path`, and [`decode`]s it.
pub fn read(path: &Path) -> Result<RgbaImage, PictureError> {
    let mut bytes = Vec::new();
    let length = File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if length as u64 > MOST_BYTES { Err(PictureError::TooLong) } else { decode(&bytes) }
}

/// Decodes a JPEG, PNG or WebP file, turns it as its EXIF data says, and reduces it to at most 2,048 pixels a side.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, PictureError> {
    let (mut image, orientation) = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) if !is_whole_jpeg(bytes) => return Err(damaged("its end is missing")),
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

/// Whether an end marker follows the headers. The decoder would paint whatever is missing grey, without a word.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = &bytes[2..];
    // A header may hold a thumbnail, which has an end marker of its own.
    while let [0xff, marker, high, low, ..] = *rest
        && ![START_OF_SCAN, 0xff].contains(&marker)
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|marker| marker == [0xff, 0xd9])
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
