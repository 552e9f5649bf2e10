//! Turns a document with compressed geometry into a plain one, so that no other reader need know of compression.

mod draco;
mod meshopt;

use gltf::json::Root;
use gltf::json::buffer::{Buffer, View};
use serde_json::Value;

pub use self::meshopt::is_fallback;
use crate::import::{Result, item};

/// The most bytes that a document's compressed data may take and give, together.
const MOST_BYTES: usize = 512 << 20;

/// A document that is being decompressed.
struct Expansion<'a> {
    root: &'a mut Root,
    buffers: &'a mut Vec<Vec<u8>>,
    /// What is left of [`MOST_BYTES`].
    allowance: usize,
}

/// Decodes all that `json` says is compressed into new `buffers`, and points `root` at those.
pub fn expand(json: &Value, root: &mut Root, buffers: &mut Vec<Vec<u8>>) -> Result<()> {
    let mut expansion = Expansion { root, buffers, allowance: MOST_BYTES };
    meshopt::expand(json, &mut expansion)?;
    draco::expand(json, &mut expansion)
}

impl Expansion<'_> {
    /// Counts bytes against the limit.
    fn spend(&mut self, bytes: usize) -> Result<()> {
        let left = self.allowance.checked_sub(bytes);
        self.allowance = left
            .ok_or_else(|| format!("the file decompresses to over the limit of {} MiB", MOST_BYTES >> 20))?;
        Ok(())
    }

    fn bytes(&self, buffer: usize, offset: usize, len: usize) -> Result<&[u8]> {
        let rest = item(self.buffers, buffer, "buffer")?.get(offset..);
        rest.and_then(|rest| rest.get(..len))
            .ok_or_else(|| format!("it runs past the end of buffer {buffer}"))
    }

    /// Adds a buffer, and returns a view of all of it.
    fn add_buffer(&mut self, bytes: Vec<u8>) -> View {
        let byte_length = bytes.len().into();
        self.buffers.push(bytes);
        let buffer =
            Buffer { byte_length, name: None, uri: None, extensions: None, extras: Default::default() };
        View {
            buffer: self.root.push(buffer),
            byte_length,
            byte_offset: None,
            byte_stride: None,
            name: None,
            target: None,
            extensions: None,
            extras: Default::default(),
        }
    }
}
