//! Long recordings, which are read from their pack a chunk at a time.
//!
//! The blob `music/NAME` holds only the [`Format`]. The blocks are in the streamed blob `stream/music/NAME`, which lies
//! in the pack's last tier.

use alloc::{boxed::Box, format, rc::Rc, vec::Vec};
use core::cell::RefCell;

use grapnel_hal::Bytes;
use grapnel_scene::Pack;
use grapnel_scene::pack::Writer;
use grapnel_scene::stream::{ChunkReader, Source};

use crate::{Format, Sound, SoundError};

/// How many blocks of each channel are read at once: 20 KiB of stereo, which lasts 0.7 s at 22 kHz.
pub(crate) const CHUNK_BLOCKS: usize = 256;

/// A recording to be [played as music](crate::Mixer::play_music). A clone is the same piece of music.
#[derive(Clone)]
pub struct Music {
    format: Format,
    chunks: Rc<RefCell<Chunks>>,
}

enum Chunks {
    InMemory(Bytes),
    InPack(ChunkReader),
}

impl Music {
    /// The music that `pack` has under `name`. If only the front of the pack is in memory, the music is silent until
    /// it is given a source with [`Self::stream`].
    pub fn load(pack: &Pack, name: &str) -> Result<Self, SoundError> {
        let (format, _) = Format::load(pack, "music", name)?;
        let chunk_len = CHUNK_BLOCKS * format.stride();
        let reader = ChunkReader::new(pack, &format!("stream/music/{name}"), format.encoded_len(), chunk_len);
        let reader = reader.ok_or_else(|| SoundError::Malformed(name.into()))?;
        Ok(Self { format, chunks: Rc::new(RefCell::new(Chunks::InPack(reader))) })
    }

    /// Whether all of it is in memory, so that it needs no source.
    pub fn is_in_memory(&self) -> bool {
        match &*self.chunks.borrow() {
            Chunks::InMemory(_) => true,
            Chunks::InPack(reader) => reader.is_in_memory(),
        }
    }

    /// Reads what its pack lacks from `source`, which must serve nothing else. One read is under way at a time.
    pub fn stream(&self, source: Box<dyn Source>) {
        if let Chunks::InPack(reader) = &mut *self.chunks.borrow_mut() {
            reader.set_source(source);
        }
    }

    /// Adds `sound` to a pack as music, where [`Self::load`] finds it under `name`.
    pub fn write(sound: &Sound, name: &str, writer: &mut Writer) {
        writer.blob(&format!("music/{name}"), bytemuck::bytes_of(&sound.format));
        let chunks: Vec<&[u8]> = sound.encoded.chunks(CHUNK_BLOCKS * sound.format.stride()).collect();
        writer.streamed_blob(&format!("stream/music/{name}"), &chunks);
    }

    /// Its rate, channels and length.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Calls `read` with a chunk's bytes if they are at hand, and otherwise asks for them.
    pub(crate) fn with_chunk(&self, chunk: usize, read: impl FnOnce(&[u8])) {
        match &mut *self.chunks.borrow_mut() {
            Chunks::InMemory(bytes) => read(&bytes[chunk * CHUNK_BLOCKS * self.format.stride()..]),
            Chunks::InPack(reader) => {
                if let Some(bytes) = reader.get(chunk) {
                    read(bytes);
                }
            }
        }
    }
}

impl From<Sound> for Music {
    fn from(sound: Sound) -> Self {
        Self { format: sound.format, chunks: Rc::new(RefCell::new(Chunks::InMemory(sound.encoded))) }
    }
}

impl PartialEq for Music {
    /// Whether one is a clone of the other.
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.chunks, &other.chunks)
    }
}

impl core::fmt::Debug for Music {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Music({:?})", self.format)
    }
}
