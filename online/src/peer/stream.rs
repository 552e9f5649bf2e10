//! Reliable messages as one numbered stream of bytes each way, so that they outlive any one path.
//!
//! Both paths keep order and seldom lose anything, so it is go-back-N: a segment that comes early is dropped, and the
//! sender starts again from the last acknowledged byte. Each message is its length as a `u32`, then its bytes.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::{Channel, SendError};

pub const SEGMENT_BYTES: usize = 4096;
/// The most that is sent and not yet acknowledged.
const WINDOW_BYTES: usize = 64 << 10;
const MOST_QUEUED_BYTES: usize = 1 << 20;
/// The timeout doubles at most this many times.
const MOST_DOUBLINGS: u32 = 3;

#[derive(Default)]
pub struct Sender {
    /// Everything that has not been acknowledged.
    queue: VecDeque<u8>,
    /// The offset of its first byte.
    acknowledged: u64,
    /// How much of it has been sent since the last rewind.
    sent: usize,
    /// When the wait for an acknowledgement began.
    waiting_since: u64,
    timeouts: u32,
}

impl Sender {
    pub fn push(&mut self, message: &[u8]) -> Result<(), SendError> {
        if self.queue.len() + message.len() > MOST_QUEUED_BYTES {
            return Err(SendError::Full);
        }
        self.queue.extend((message.len() as u32).to_le_bytes());
        self.queue.extend(message);
        Ok(())
    }

    /// The next segment to send, with its offset.
    pub fn next_segment(&mut self, now: u64) -> Option<(u64, Vec<u8>)> {
        let start = self.sent;
        let end = self.queue.len().min(WINDOW_BYTES).min(start + SEGMENT_BYTES);
        if start >= end {
            return None;
        }
        if start == 0 {
            self.waiting_since = now;
        }
        self.sent = end;
        Some((self.acknowledged + start as u64, self.queue.range(start..end).copied().collect()))
    }

    pub fn acknowledge(&mut self, offset: u64, now: u64) {
        let count = offset.saturating_sub(self.acknowledged);
        if count == 0 || count > self.queue.len() as u64 {
            return;
        }
        self.queue.drain(..count as usize);
        self.sent = self.sent.saturating_sub(count as usize);
        self.acknowledged = offset;
        self.waiting_since = now;
        self.timeouts = 0;
    }

    /// Has everything sent again, on a new path.
    pub fn rewind(&mut self) {
        self.sent = 0;
        self.timeouts = 0;
    }

    /// Has everything sent again if no acknowledgement has come in time.
    pub fn check_timeout(&mut self, now: u64, timeout: u64) {
        if self.sent > 0 && now - self.waiting_since > timeout << self.timeouts {
            self.sent = 0;
            self.timeouts = MOST_DOUBLINGS.min(self.timeouts + 1);
        }
    }
}

/// The other side has announced a message that is longer than any may be.
pub struct Overlong;

#[derive(Default)]
pub struct Receiver {
    /// How many bytes have arrived in order.
    pub received: u64,
    /// Those that have not yet been taken as a message.
    partial: VecDeque<u8>,
}

impl Receiver {
    pub fn accept(&mut self, offset: u64, bytes: &[u8]) {
        let known = self.received.checked_sub(offset).and_then(|known| usize::try_from(known).ok());
        if let Some(fresh) = known.and_then(|known| bytes.get(known..)) {
            self.partial.extend(fresh);
            self.received += fresh.len() as u64;
        }
    }

    pub fn next_message(&mut self) -> Result<Option<Vec<u8>>, Overlong> {
        const PREFIX: usize = size_of::<u32>();
        if self.partial.len() < PREFIX {
            return Ok(None);
        }
        let length = u32::from_le_bytes(core::array::from_fn(|index| self.partial[index])) as usize;
        if length > Channel::Reliable.most_bytes() {
            return Err(Overlong);
        }
        let end = PREFIX + length;
        Ok((self.partial.len() >= end).then(|| self.partial.drain(..end).skip(PREFIX).collect()))
    }
}
