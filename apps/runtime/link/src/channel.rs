//! Messages over a stream, in both directions, without waiting.

use alloc::{boxed::Box, vec::Vec};
use core::mem;

use crate::frame::{MOST_FRAME_BYTES, Reader, Writer};
use crate::{Error, MOST_STREAM_BYTES, Stream};

pub(crate) struct Channel {
    stream: Box<dyn Stream>,
    reader: Reader,
    writer: Writer,
    /// The message that is being sent, and how much of it is in frames.
    message: Vec<u8>,
    framed: usize,
    /// Frames, and how many of their bytes the stream has taken.
    frames: Vec<u8>,
    written: usize,
    /// The bytes that have been read from the stream, and written to it.
    pub traffic: [u64; 2],
}

impl Channel {
    pub fn new(stream: Box<dyn Stream>, reader: Reader, writer: Writer) -> Self {
        Self {
            stream,
            reader,
            writer,
            message: Vec::new(),
            framed: 0,
            frames: Vec::new(),
            written: 0,
            traffic: [0; 2],
        }
    }

    /// Whether another message may be started.
    pub fn has_room(&self) -> bool {
        self.message.is_empty() && self.frames.len() + MOST_FRAME_BYTES <= MOST_STREAM_BYTES
    }

    /// Whether the stream has taken every message.
    pub fn is_flushed(&self) -> bool {
        self.message.is_empty() && self.frames.is_empty()
    }

    /// Starts a message, while there [is room](Self::has_room). Small ones gather until [`Self::flush`].
    pub fn send(&mut self, message: Vec<u8>) {
        debug_assert!(self.has_room());
        self.message = message;
        self.make_frames();
    }

    /// Gives the stream what it will take of the frames that are ready.
    pub fn flush(&mut self) -> Result<(), Error> {
        if self.frames.is_empty() {
            return Ok(());
        }
        let taken = self.stream.write(&self.frames[self.written..])?;
        self.written += taken;
        self.traffic[1] += taken as u64;
        if self.written == self.frames.len() {
            self.frames.clear();
            self.written = 0;
            self.make_frames();
        }
        Ok(())
    }

    /// The next message, if at most one more read of the stream completes it.
    pub fn receive(&mut self) -> Result<Option<Vec<u8>>, Error> {
        if let Some(message) = self.reader.next_message()? {
            return Ok(Some(message));
        }
        let bytes = self.stream.read()?;
        if bytes.is_empty() {
            return Ok(None);
        }
        self.traffic[0] += bytes.len() as u64;
        self.reader.feed(bytes);
        self.reader.next_message()
    }

    fn make_frames(&mut self) {
        while !self.message.is_empty() && self.frames.len() + MOST_FRAME_BYTES <= MOST_STREAM_BYTES {
            self.framed = self.writer.write(&self.message, self.framed, &mut self.frames);
            if self.framed == self.message.len() {
                drop(mem::take(&mut self.message));
                self.framed = 0;
            }
        }
    }
}
