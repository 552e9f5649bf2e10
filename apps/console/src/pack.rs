//! Reads a pack, and shows how far that has come.

use grapnel_hal::Bytes;
use grapnel_runtime::Result;
use grapnel_runtime::anyhow::bail;
use grapnel_scene::Pack;
use grapnel_scene::pack::{Header, PackError, Tier};

use crate::Platform;
use crate::files::File;

/// The name of a game's pack.
pub const PACK: &str = "world.pack";

/// Bytes that are read between two steps of the progress.
const STEP: usize = 1 << 20;

/// There is too little memory for a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortage {
    /// The least bytes that would do.
    pub needed: usize,
    /// The bytes that there are.
    pub free: usize,
}

/// Ordinary memory for a whole pack of at most `limit` bytes.
pub fn heap_memory(header: &Header, limit: usize) -> Result<Bytes, Shortage> {
    let needed = header.len_through(Tier::Near);
    if needed > limit { Err(Shortage { needed, free: limit }) } else { Ok(Bytes::zeroed(needed)) }
}

/// Reads a pack's file. With a `title`, the screen shows that and the progress.
pub(crate) fn load(platform: &mut impl Platform, mut file: impl File, title: Option<&str>) -> Result<Pack> {
    let size = file.size()?;
    let mut start = [0; Header::LEN];
    let start = &mut start[..size.min(Header::LEN)];
    file.read_at(0, start)?;

    let mut bytes = match platform.pack_memory(&Header::read(start)?) {
        Ok(bytes) => bytes,
        Err(Shortage { needed, free }) => bail!(
            "too little memory: it needs {} KiB and {} KiB are free. Cook it for this console's profile.",
            needed >> 10,
            free >> 10
        ),
    };
    if size < bytes.len() {
        return Err(PackError::Cut { len: size, needed: bytes.len() }.into());
    }
    let chunks = bytes.get_mut().unwrap_or_default().chunks_mut(STEP);
    let count = chunks.len();
    for (n, chunk) in chunks.enumerate() {
        if let Some(title) = title {
            platform.show(format_args!("{title}\n\nLoading {}%", n * 100 / count));
        }
        file.read_at(n * STEP, chunk)?;
    }
    Ok(Pack::open_front(bytes)?)
}
