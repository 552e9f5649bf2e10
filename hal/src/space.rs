//! Shares out addresses, for a GPU whose memory has no allocator of its own.

use alloc::{vec, vec::Vec};
use core::ops::Range;

/// The free parts of a range of addresses. If every length taken is a multiple of some alignment, and the range
/// starts on it, so does all that is taken.
///
/// ```
/// let mut video = grapnel_hal::Space::new(0x1000..0x2000);
/// let (first, second) = (video.take(0x800).unwrap(), video.take(0x400).unwrap());
/// assert_eq!((video.take(0x800), video.free_len()), (None, 0x400));
/// video.give(first);
/// video.give(second);
/// assert_eq!(video.take(0x1000), Some(0x1000..0x2000));
/// ```
#[derive(Clone, Debug)]
pub struct Space {
    whole: Range<u32>,
    /// In order of address. No two touch.
    free: Vec<Range<u32>>,
}

impl Space {
    /// A range of which all is free.
    pub fn new(whole: Range<u32>) -> Self {
        Self { free: vec![whole.clone()], whole }
    }

    /// The range that it shares out.
    pub fn whole(&self) -> &Range<u32> {
        &self.whole
    }

    /// How many addresses are free.
    pub fn free_len(&self) -> usize {
        self.free.iter().map(Range::len).sum()
    }

    /// The first `len` free addresses that lie together.
    pub fn take(&mut self, len: u32) -> Option<Range<u32>> {
        let gap = self.free.iter_mut().find(|gap| gap.end - gap.start >= len)?;
        gap.start += len;
        Some(gap.start - len..gap.start)
    }

    /// Frees what [`Self::take`] gave.
    pub fn give(&mut self, mut taken: Range<u32>) {
        self.free.retain(|gap| {
            let apart = gap.end < taken.start || taken.end < gap.start;
            if !apart {
                taken = taken.start.min(gap.start)..taken.end.max(gap.end);
            }
            apart && !gap.is_empty()
        });
        self.free.insert(self.free.partition_point(|gap| gap.start < taken.start), taken);
    }
}
