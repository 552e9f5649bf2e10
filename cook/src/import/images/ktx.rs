//! Decodes the largest level of a KTX2 texture.

use std::borrow::Cow;

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use image::RgbaImage;
use ktx2::{Format, Header, KeyValueDataIterator, LevelIndex, SupercompressionScheme};
use ruzstd::decoding::FrameDecoder;

use super::{check_size, from_rows};
use crate::import::Result;

const OTHER_FORMAT: &str = "its texels are not ETC1S, UASTC, ASTC, or RGB or RGBA of 8 bits";
const CUT_SHORT: &str = "it is cut short";

pub fn decode(bytes: &[u8]) -> Result<RgbaImage> {
    // The crate's `Reader` panics on some damaged format descriptors, which are not needed here.
    let (header, rest) = bytes.split_first_chunk().ok_or(CUT_SHORT)?;
    let header = Header::from_bytes(header).map_err(|error| error.to_string())?;
    let level = LevelIndex::from_bytes(rest.first_chunk().ok_or(CUT_SHORT)?);
    let part = |offset: u64, len: u64| {
        bytes.get(offset as usize..).and_then(|rest| rest.get(..len as usize)).ok_or(CUT_SHORT)
    };
    let stored = part(level.byte_offset, level.byte_length)?;
    let keys = part(header.index.kvd_byte_offset.into(), header.index.kvd_byte_length.into())?;
    part(header.index.sgd_byte_offset, header.index.sgd_byte_length)?;

    let Header { pixel_width: width, pixel_height: height, .. } = header;
    check_size(width, height)?;
    if header.pixel_depth > 0 || header.layer_count > 1 || header.face_count != 1 {
        return Err("it is a cube, an array or a volume, and not one picture".into());
    }
    let texels = match header.supercompression_scheme {
        None | Some(SupercompressionScheme::BasisLZ) => Cow::Borrowed(stored),
        Some(SupercompressionScheme::Zstandard) => {
            Cow::Owned(inflate(stored, level.uncompressed_byte_length, width, height)?)
        }
        Some(scheme) => return Err(format!("its supercompression {scheme:?} is not BasisLZ or Zstandard")),
    };
    let mut image = match header.format {
        Some(Format::R8G8B8A8_SRGB | Format::R8G8B8A8_UNORM) => {
            from_rows(width, height, true, texels.into_owned())?
        }
        Some(Format::R8G8B8_SRGB | Format::R8G8B8_UNORM) => {
            from_rows(width, height, false, texels.into_owned())?
        }
        _ => transcode(&simplified(bytes, header, &texels))?,
    };
    if KeyValueDataIterator::new(keys).any(|(key, value)| key == "KTXorientation" && value.starts_with(b"ru"))
    {
        image::imageops::flip_vertical_in_place(&mut image);
    }
    Ok(image)
}

/// Undoes Zstandard. The transcoder could, but it would take as much memory as the file asks for.
fn inflate(stored: &[u8], len: u64, width: u32, height: u32) -> Result<Vec<u8>> {
    let most = u64::from(width.next_multiple_of(4)) * u64::from(height.next_multiple_of(4)) * 4;
    if len > most {
        return Err(OTHER_FORMAT.into());
    }
    let mut texels = vec![0; len as usize];
    match FrameDecoder::new().decode_all(stored, &mut texels) {
        Ok(written) if written == texels.len() => Ok(texels),
        _ => Err("its Zstandard data is damaged".into()),
    }
}

/// A copy of a file whose first level is `texels`, with no Zstandard and no keys. Damaged keys make the transcoder panic.
fn simplified(bytes: &[u8], mut header: Header, texels: &[u8]) -> Vec<u8> {
    header.supercompression_scheme.take_if(|scheme| *scheme == SupercompressionScheme::Zstandard);
    header.index.kvd_byte_length = 0;
    let level = LevelIndex {
        byte_offset: bytes.len() as u64,
        byte_length: texels.len() as u64,
        uncompressed_byte_length: 0,
    };
    [&header.as_bytes(), &level.as_bytes()[..], &bytes[Header::LENGTH + LevelIndex::LENGTH..], texels]
        .concat()
}

fn transcode(bytes: &[u8]) -> Result<RgbaImage> {
    let transcoder = Transcoder::new(bytes).map_err(|_| format!("it is damaged, or {OTHER_FORMAT}"))?;
    let format = transcoder.source_format();
    if !matches!(format, SourceFormat::Etc1s | SourceFormat::UastcLdr | SourceFormat::AstcLdr(_)) {
        return Err(OTHER_FORMAT.into());
    }
    let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
    let (width, height) = transcoder.base_dimensions();
    from_rows(width, height, true, pixels.map_err(|_| "its texels are damaged")?)
}
