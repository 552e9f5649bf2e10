//! Messages as frames, with no input or output of their own.
//!
//! A message is cut into pieces of [`PIECE_LEN`] bytes and a last one. Each piece is sent as:
//!
//! | Bytes | Hold |
//! |---|---|
//! | 4 | The length of the whole message, little-endian |
//! | 4 | The length of the payload |
//! | That many | The piece, as an LZ4 block if that is shorter |
//! | 32 | The keyed hash of the frame's number, as 8 bytes, and of all the above |
//!
//! A reader acts on nothing in a frame but its length until it has checked the hash.

use alloc::{vec, vec::Vec};
use core::mem;

use lz4_flex::block;

use crate::{Error, Key};

/// The most bytes of a message in one frame.
pub const PIECE_LEN: usize = 32 << 10;
const HEADER_LEN: usize = 8;
const HASH_LEN: usize = blake3::OUT_LEN;
/// The most bytes in a frame.
pub const MOST_FRAME_BYTES: usize = HEADER_LEN + PIECE_LEN + HASH_LEN;

/// Makes the frames of one direction.
pub struct Writer {
    key: Key,
    frames: u64,
}

impl Writer {
    /// A writer that has sent nothing.
    pub fn new(key: Key) -> Self {
        Self { key, frames: 0 }
    }

    /// Appends the frame for the piece of `message` that starts at `start`, and returns where the next one starts.
    pub fn write(&mut self, message: &[u8], start: usize, out: &mut Vec<u8>) -> usize {
        let end = message.len().min(start + PIECE_LEN);
        let piece = &message[start..end];
        let mut compressed = vec![0; block::get_maximum_output_size(piece.len())];
        let payload = match block::compress_into(piece, &mut compressed) {
            Ok(len) if len < piece.len() => &compressed[..len],
            _ => piece,
        };
        self.write_payload(message.len() as u32, payload, out);
        end
    }

    /// Appends a frame with any payload, which need not be a true piece of a message of `message_len` bytes.
    pub fn write_payload(&mut self, message_len: u32, payload: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        out.extend(message_len.to_le_bytes());
        out.extend((payload.len() as u32).to_le_bytes());
        out.extend_from_slice(payload);
        let hash = self.key.hash(&[&self.frames.to_le_bytes(), &out[start..]]);
        out.extend_from_slice(hash.as_bytes());
        self.frames += 1;
    }
}

/// Puts the messages of one direction together again. After an error it must not be used.
pub struct Reader {
    key: Key,
    frames: u64,
    limit: usize,
    /// Bytes that have arrived, of which the first `used` have been read.
    arrived: Vec<u8>,
    used: usize,
    /// The start of a message of `message_len` bytes.
    message: Vec<u8>,
    message_len: usize,
}

impl Reader {
    /// A reader of messages of at most `limit` bytes.
    pub fn new(key: Key, limit: usize) -> Self {
        Self { key, frames: 0, limit, arrived: Vec::new(), used: 0, message: Vec::new(), message_len: 0 }
    }

    /// Takes more bytes. To bound its memory, give it none until [`Self::next_message`] has returned `None`.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.arrived.drain(..mem::take(&mut self.used));
        self.arrived.reserve_exact(bytes.len());
        self.arrived.extend_from_slice(bytes);
    }

    /// The next message, if all of it has arrived.
    pub fn next_message(&mut self) -> Result<Option<Vec<u8>>, Error> {
        while self.read_frame()? {
            if self.message.len() == self.message_len {
                return Ok(Some(mem::take(&mut self.message)));
            }
        }
        Ok(None)
    }

    /// Adds a frame's piece to the message, and says whether there was a whole frame.
    fn read_frame(&mut self) -> Result<bool, Error> {
        let unread = &self.arrived[self.used..];
        let &[message_len, payload_len, ..] = unread.as_chunks().0 else { return Ok(false) };
        let [message_len, payload_len] =
            [message_len, payload_len].map(|len| u32::from_le_bytes(len) as usize);
        if payload_len > PIECE_LEN {
            return Err(Error::Malformed);
        }
        let Some(frame) = unread.get(..HEADER_LEN + payload_len + HASH_LEN) else { return Ok(false) };
        let (hashed, hash) = frame.split_at(HEADER_LEN + payload_len);
        if self.key.hash(&[&self.frames.to_le_bytes(), hashed]) != *hash {
            return Err(Error::Unauthentic);
        }
        self.frames += 1;
        self.used += frame.len();

        if self.message.is_empty() {
            if message_len > self.limit {
                return Err(Error::TooLarge { len: message_len, limit: self.limit });
            }
            self.message.try_reserve_exact(message_len).map_err(|_| Error::OutOfMemory(message_len))?;
            self.message_len = message_len;
        } else if message_len != self.message_len {
            return Err(Error::Malformed);
        }
        append_piece(&mut self.message, message_len, &hashed[HEADER_LEN..])?;
        Ok(true)
    }
}

fn append_piece(message: &mut Vec<u8>, message_len: usize, payload: &[u8]) -> Result<(), Error> {
    let start = message.len();
    let piece_len = PIECE_LEN.min(message_len - start);
    if payload.len() == piece_len {
        message.extend_from_slice(payload);
        return Ok(());
    }
    message.resize(start + piece_len, 0);
    match block::decompress_into(payload, &mut message[start..]) {
        Ok(len) if len == piece_len && payload.len() < piece_len => Ok(()),
        _ => Err(Error::Malformed),
    }
}
