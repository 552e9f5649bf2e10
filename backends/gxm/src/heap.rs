//! Mapped memory, shared out, and taken back only when the GPU is done with it.

use alloc::{collections::VecDeque, vec::Vec};
use core::ops::Range;

use grapnel_hal::Result;

use crate::api::{Address, Api, Block, Mapping, Pool};

/// The kernel is asked for at least this much at a time.
const CHUNK: u32 = 8 << 20;
/// Enough for a palette, which needs the most.
const ALIGN: u32 = 64;

pub(crate) fn mapped(api: &mut impl Api, pool: Pool, len: u32, mapping: Mapping) -> Result<Block> {
    let len = len.next_multiple_of(pool.granule());
    let address = api.allocate(pool, len)?;
    Ok(Block { address, len, code_offset: api.map(address, len, mapping)? })
}

/// `N` runs of bytes that are freed together.
pub(crate) struct Allocation<const N: usize> {
    pub parts: [Address; N],
    end: Address,
}

#[derive(Default)]
pub(crate) struct Heap {
    /// Each chunk, with its free ranges in order.
    chunks: Vec<(Range<Address>, Vec<Range<Address>>)>,
    /// Each with the last frame that may use it.
    retired: VecDeque<(u32, Range<Address>)>,
    /// Frames count from one.
    submitted: u32,
    done: u32,
}

impl Heap {
    pub fn len(&self) -> usize {
        self.chunks.iter().map(|(chunk, _)| chunk.len()).sum()
    }

    pub fn allocate<const N: usize>(
        &mut self,
        api: &mut impl Api,
        lens: [usize; N],
    ) -> Result<Allocation<N>> {
        let lens = lens.map(|len| (len as u32).next_multiple_of(ALIGN));
        let len = lens.iter().sum::<u32>().max(ALIGN);
        let start = match self.take(len) {
            Some(start) => start,
            None => {
                let mut grow = |pool| mapped(api, pool, len.max(CHUNK), Mapping::Data);
                let block = grow(Pool::Video).or_else(|_| grow(Pool::Main))?;
                let chunk = block.address..block.address + block.len;
                self.chunks.push((chunk.clone(), core::iter::once(chunk.start + len..chunk.end).collect()));
                chunk.start
            }
        };
        Ok(Allocation {
            parts: core::array::from_fn(|n| start + lens[..n].iter().sum::<u32>()),
            end: start + len,
        })
    }

    fn take(&mut self, len: u32) -> Option<Address> {
        let free =
            self.chunks.iter_mut().flat_map(|(_, free)| free).find(|free| free.end - free.start >= len)?;
        free.start += len;
        Some(free.start - len)
    }

    pub fn store<const N: usize>(&mut self, api: &mut impl Api, parts: [&[u8]; N]) -> Result<Allocation<N>> {
        let allocation = self.allocate(api, parts.map(<[u8]>::len))?;
        for (&address, bytes) in allocation.parts.iter().zip(parts).filter(|(_, bytes)| !bytes.is_empty()) {
            api.memory(address, bytes.len()).copy_from_slice(bytes);
        }
        Ok(allocation)
    }

    /// Frees an allocation once the frames submitted so far are done.
    pub fn retire<const N: usize>(&mut self, allocation: Allocation<N>) {
        self.retired.push_back((self.submitted, allocation.parts[0]..allocation.end));
        self.collect();
    }

    /// The number that the next frame's last scene must notify.
    pub fn next_frame(&self) -> u32 {
        self.submitted + 1
    }

    pub fn frame_submitted(&mut self) {
        self.submitted += 1;
    }

    /// Waits until at most `in_flight` frames are still being drawn.
    pub fn wait(&mut self, api: &mut impl Api, in_flight: u32) -> Result<()> {
        let frame = self.submitted.saturating_sub(in_flight);
        if frame > self.done {
            self.done = frame;
            api.wait(frame)?;
            self.collect();
        }
        Ok(())
    }

    fn collect(&mut self) {
        while let Some((_, mut range)) = self.retired.pop_front_if(|(frame, _)| *frame <= self.done) {
            let Some((_, free)) = self.chunks.iter_mut().find(|(chunk, _)| chunk.contains(&range.start))
            else {
                continue;
            };
            free.retain(|other| {
                let apart = other.end < range.start || range.end < other.start;
                if !apart {
                    range = range.start.min(other.start)..range.end.max(other.end);
                }
                apart && !other.is_empty()
            });
            free.insert(free.partition_point(|other| other.start < range.start), range);
        }
    }
}
