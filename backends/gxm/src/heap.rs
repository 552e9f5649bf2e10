//! Mapped memory, taken from the kernel in chunks and shared out.

use alloc::vec::Vec;
use core::ops::Range;

use grapnel_hal::{Result, Space};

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

/// `N` runs of mapped bytes that are freed together.
#[derive(Clone, PartialEq)]
pub struct Allocation<const N: usize> {
    pub(crate) parts: [Address; N],
    whole: Range<Address>,
}

#[derive(Default)]
pub(crate) struct Heap(Vec<Space>);

impl Heap {
    /// Bytes in use.
    pub fn len(&self) -> usize {
        self.0.iter().map(|chunk| chunk.whole().len() - chunk.free_len()).sum()
    }

    pub fn allocate<const N: usize>(
        &mut self,
        api: &mut impl Api,
        lens: [usize; N],
    ) -> Result<Allocation<N>> {
        let lens = lens.map(|len| (len as u32).next_multiple_of(ALIGN));
        let len = lens.iter().sum::<u32>().max(ALIGN);
        loop {
            if let Some(whole) = self.0.iter_mut().find_map(|chunk| chunk.take(len)) {
                let parts = core::array::from_fn(|n| whole.start + lens[..n].iter().sum::<u32>());
                return Ok(Allocation { parts, whole });
            }
            let mut grow = |pool| mapped(api, pool, len.max(CHUNK), Mapping::Data);
            let block = grow(Pool::Video).or_else(|_| grow(Pool::Main))?;
            self.0.push(Space::new(block.address..block.address + block.len));
        }
    }

    pub fn store<const N: usize>(&mut self, api: &mut impl Api, parts: [&[u8]; N]) -> Result<Allocation<N>> {
        let allocation = self.allocate(api, parts.map(<[u8]>::len))?;
        for (&address, bytes) in allocation.parts.iter().zip(parts).filter(|(_, bytes)| !bytes.is_empty()) {
            api.memory(address, bytes.len()).copy_from_slice(bytes);
        }
        Ok(allocation)
    }

    /// The GPU must be done with it.
    pub fn free<const N: usize>(&mut self, Allocation { whole, .. }: Allocation<N>) {
        if let Some(chunk) = self.0.iter_mut().find(|chunk| chunk.whole().contains(&whole.start)) {
            chunk.give(whole);
        }
    }
}
