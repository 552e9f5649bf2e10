//! Blocks of memory, and which of them the GPU may use.

use std::collections::BTreeMap;
use std::ops::Range;

use grapnel_gxm::api::{Address, Block, Mapping, Pool};
use grapnel_hal::{Error, Result};

use super::{broken, require};

/// What the kernel grants of each [`Pool`], less the program's heap and GXM's 16 MiB parameter buffer.
const BUDGETS: [u32; 2] = [128 << 20, 96 << 20];
const FIRST: Address = 0x6000_0000;

#[derive(Default)]
pub struct Memory {
    blocks: BTreeMap<Address, (Vec<u8>, Option<Mapping>)>,
    taken: [u32; 2],
}

impl Memory {
    pub fn allocate(&mut self, pool: Pool, len: u32) -> Result<Address> {
        require(
            len > 0 && len.is_multiple_of(pool.granule()),
            "a block is a multiple of 4 KiB, or 256 KiB in CDRAM",
        )?;
        let available = BUDGETS[pool as usize] - self.taken[pool as usize];
        if len > available {
            return Err(Error::Exhausted {
                what: "memory for the GPU",
                needed: len as usize,
                available: available as usize,
            });
        }
        self.taken[pool as usize] += len;
        let end =
            self.blocks.last_key_value().map_or(FIRST, |(start, (bytes, _))| start + bytes.len() as u32);
        // A gap, so that running off the end of a block is caught.
        let address = (end + 1).next_multiple_of(Pool::Video.granule());
        self.blocks.insert(address, (vec![0xa5; len as usize], None));
        Ok(address)
    }

    pub fn map(&mut self, address: Address, len: u32, mapping: Mapping) -> Result<()> {
        let block = self
            .blocks
            .get_mut(&address)
            .filter(|(bytes, held)| bytes.len() == len as usize && held.is_none());
        block.ok_or_else(|| broken("only a whole block is mapped, and only once"))?.1 = Some(mapping);
        Ok(())
    }

    pub fn expect_mapping(&self, block: Block, mapping: Mapping) -> Result<()> {
        let holds = self
            .blocks
            .get(&block.address)
            .is_some_and(|(bytes, held)| *held == Some(mapping) && bytes.len() >= block.len as usize);
        require(
            holds,
            "rings and the patcher's memory are mapped for their use, with shader code mapped apart",
        )
    }

    /// The bytes as the CPU sees them, if they were allocated.
    pub fn bytes_mut(&mut self, address: Address, len: usize) -> Option<&mut [u8]> {
        let (start, (bytes, _)) = self.blocks.range_mut(..=address).next_back()?;
        bytes.get_mut((address - start) as usize..)?.get_mut(..len)
    }

    /// The bytes as the GPU sees them.
    pub fn read(&self, what: &str, range: &Range<Address>, align: u32) -> Result<&[u8]> {
        if !range.start.is_multiple_of(align) {
            return Err(broken(format_args!(
                "{what} at {:#010x} must be aligned to {align} bytes",
                range.start
            )));
        }
        let block = self
            .blocks
            .range(..=range.start)
            .next_back()
            .filter(|(_, (_, mapping))| *mapping == Some(Mapping::Data));
        let bytes = block.and_then(|(start, (bytes, _))| {
            bytes.get((range.start - start) as usize..(range.end - start) as usize)
        });
        bytes.ok_or_else(|| broken(format_args!("{what} at {:#010x} must lie in mapped memory", range.start)))
    }
}

pub fn span(start: Address, len: usize) -> Range<Address> {
    start..start + len as u32
}

pub fn overlap(a: &Range<Address>, b: &Range<Address>) -> bool {
    a.start < b.end && b.start < a.end
}
