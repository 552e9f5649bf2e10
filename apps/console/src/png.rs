//! Writes a PNG one row at a time. It is not compressed, since a compressor takes more memory than the picture.

use alloc::vec::Vec;

use grapnel_hal::Image;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Eight bits a channel, RGB, and the only methods of compression and filtering, not interlaced.
const FORMAT: [u8; 5] = [8, 2, 0, 0, 0];
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
const NO_FILTER: u8 = 0;

/// Gives `sink` the file's bytes, in order. A row must fit in one stored block, as that of any screen does.
pub(crate) fn write<E>(image: &Image, mut sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
    sink(SIGNATURE)?;
    let mut chunk = |kind: &[u8; 4], parts: &[&[u8]]| {
        let len: usize = parts.iter().map(|part| part.len()).sum();
        sink(&(len as u32).to_be_bytes())?;
        let mut checksum = crc32fast::Hasher::new();
        for part in [kind.as_slice()].iter().chain(parts) {
            checksum.update(part);
            sink(part)?;
        }
        sink(&checksum.finalize().to_be_bytes())
    };

    let size = image.size();
    chunk(b"IHDR", &[&size.width.to_be_bytes(), &size.height.to_be_bytes(), &FORMAT])?;
    chunk(b"IDAT", &[&ZLIB_HEADER])?;
    let mut checksum = adler2::Adler32::new();
    let mut line = Vec::new();
    for (number, row) in (1..).zip(image.rows()) {
        line.clear();
        line.push(NO_FILTER);
        line.extend(row.iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]));
        checksum.write_slice(&line);
        let is_last = u8::from(number == size.height);
        let len = line.len() as u16;
        chunk(b"IDAT", &[&[is_last], &len.to_le_bytes(), &(!len).to_le_bytes(), &line])?;
    }
    chunk(b"IDAT", &[&checksum.checksum().to_be_bytes()])?;
    chunk(b"IEND", &[])
}
