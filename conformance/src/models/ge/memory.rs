//! Memory as the GE sees it.

use std::collections::BTreeMap;

use grapnel_ge::{Address, VIDEO_LEN, VIDEO_START};
use grapnel_hal::{Error, Result};

use super::Fault;

/// More than a console has, so that the model can draw any profile's pack.
const MAIN: std::ops::Range<Address> = 0x0880_0000..0x1000_0000;
/// Mappings lie at least this far apart, so that reading past one is caught.
const GAP: u32 = 64;

pub struct Memory {
    video: Vec<u8>,
    blocks: BTreeMap<Address, Block>,
    /// Where to look for room next. Moving on keeps a freed address invalid for as long as possible.
    cursor: Address,
}

struct Block {
    len: u32,
    /// The start of the block, as far as it was written back.
    visible: Vec<u8>,
}

impl Default for Memory {
    fn default() -> Self {
        Self { video: vec![0xa5; VIDEO_LEN as usize], blocks: BTreeMap::new(), cursor: MAIN.start }
    }
}

impl Memory {
    pub fn map(&mut self, len: usize) -> Result<Address> {
        let padded = |len: usize| (len + GAP as usize).next_multiple_of(GAP as usize);
        let room_from = |from: Address| {
            let mut start = from as usize;
            for (&address, block) in self.blocks.range(from..) {
                if start + padded(len) <= address as usize {
                    break;
                }
                start = address as usize + padded(block.len as usize);
            }
            (start + padded(len) <= MAIN.end as usize).then_some(start as Address)
        };
        let exhausted = Error::Exhausted { what: "main memory", needed: len, available: 0 };
        let address = room_from(self.cursor).or_else(|| room_from(MAIN.start)).ok_or(exhausted)?;
        self.blocks.insert(address, Block { len: len as u32, visible: Vec::new() });
        self.cursor = address + padded(len) as u32;
        Ok(address)
    }

    pub fn unmap(&mut self, address: Address) {
        self.blocks.remove(&address);
    }

    pub fn write_back(&mut self, address: Address, bytes: &[u8]) -> Result<(), Fault> {
        let block = self.blocks.get_mut(&address).filter(|block| bytes.len() <= block.len as usize);
        block.ok_or(Fault::Unmapped { what: "written-back bytes", address })?.visible = bytes.to_vec();
        Ok(())
    }

    pub fn video(&mut self, what: &'static str, address: Address, len: usize) -> Result<&mut [u8], Fault> {
        let start = address.wrapping_sub(VIDEO_START) as usize;
        self.video.get_mut(start..start + len).ok_or(Fault::Unmapped { what, address })
    }

    /// Reads as the GE does.
    pub fn read(&self, what: &'static str, address: Address, len: usize, align: u32) -> Result<&[u8], Fault> {
        if !address.is_multiple_of(align) {
            return Err(Fault::Misaligned { what, address, align });
        }
        let unmapped = Fault::Unmapped { what, address };
        if let Some(start) = address.checked_sub(VIDEO_START).filter(|&start| start < VIDEO_LEN) {
            return self.video[start as usize..].get(..len).ok_or(unmapped);
        }
        let Some((base, block)) = self.blocks.range(..=address).next_back() else { return Err(unmapped) };
        let start = (address - base) as usize;
        if start + len > block.len as usize {
            return Err(unmapped);
        }
        block.visible.get(start..start + len).ok_or(Fault::NotWrittenBack { what, address })
    }
}
