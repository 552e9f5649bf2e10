//! Reads a streamed blob, such as a piece of music, one chunk at a time.

use alloc::boxed::Box;
use core::ops::Range;

use grapnel_hal::Bytes;

use super::{Answer, RETRY_DELAYS, Read, Source};
use crate::Pack;
use crate::pack::Section;

/// Gives the chunks of a [streamed blob](crate::pack::Writer::streamed_blob): from the pack's memory where they are in
/// it, and otherwise from a [`Source`], through one chunk's worth of memory of its own.
pub struct ChunkReader {
    pack: Pack,
    /// The chunks' places in [`Index::sections`](crate::pack::Index::sections).
    sections: Range<usize>,
    source: Option<Box<dyn Source>>,
    /// It is away during a read.
    buffer: Option<Bytes>,
    /// The section that the buffer holds.
    held: Option<usize>,
    /// How many reads in a row have failed.
    failures: usize,
    /// How many calls pass before the next attempt.
    delay: u32,
}

impl ChunkReader {
    /// Finds the blob `name`, if the pack has it and it is `len` bytes in chunks of `chunk_len` and a last one.
    pub fn new(pack: &Pack, name: &str, len: usize, chunk_len: usize) -> Option<Self> {
        let first = pack.blob_section(name)? as usize;
        let sections = first..first.checked_add(len.div_ceil(chunk_len.max(1)))?;
        let mut chunks = pack.index().sections.get(sections.clone())?.iter().enumerate();
        let fits =
            chunks.all(|(chunk, section)| section.len as usize == chunk_len.min(len - chunk * chunk_len));
        fits.then(|| Self {
            pack: pack.clone(),
            sections,
            source: None,
            buffer: None,
            held: None,
            failures: 0,
            delay: 0,
        })
    }

    /// Whether every chunk is in the pack's memory.
    pub fn is_in_memory(&self) -> bool {
        self.chunks().last().is_none_or(|section| section.padded().end <= self.pack.bytes().len())
    }

    /// Reads the other chunks from `source`, which must serve nothing else.
    pub fn set_source(&mut self, source: Box<dyn Source>) {
        self.buffer = Some(Bytes::zeroed(self.chunks().first().map_or(0, |section| section.padded().len())));
        self.held = None;
        self.source = Some(source);
    }

    /// A chunk's bytes, if they are at hand. If not, it starts to read them, so ask again each frame. A read that
    /// fails is tried again, at growing intervals, for as long as the chunk is asked for.
    pub fn get(&mut self, chunk: usize) -> Option<&[u8]> {
        let section = *self.chunks().get(chunk)?;
        let number = self.sections.start + chunk;
        if section.padded().end <= self.pack.bytes().len() {
            return self.pack.array(number as u32);
        }
        let source = self.source.as_mut()?;
        if let Some(Answer { read, sound }) = source.poll() {
            self.held = sound.then_some(read.number as usize);
            self.buffer = Some(read.buffer);
            self.delay = if sound { 0 } else { RETRY_DELAYS[self.failures.min(RETRY_DELAYS.len() - 1)] };
            self.failures = if sound { 0 } else { self.failures + 1 };
        }
        if self.held == Some(number) {
            return self.buffer.as_deref()?.get(..section.len as usize);
        }
        if self.delay > 0 {
            self.delay -= 1;
        } else if let Some(buffer) = self.buffer.take() {
            self.held = None;
            source.request(Read { number: number as u32, section, piece: chunk, buffer });
        }
        None
    }

    fn chunks(&self) -> &[Section] {
        &self.pack.index().sections[self.sections.clone()]
    }
}
