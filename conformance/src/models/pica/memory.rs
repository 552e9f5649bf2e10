//! Memory as the GPU sees it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use grapnel_citro3d::{Address, Buffers, LINEAR_ALIGN, MAIN_START};
use grapnel_hal::{Bytes, BytesOwner};

use super::Fault;

const VIDEO: Range<Address> = 0x1800_0000..0x1860_0000;
/// More than a program gets on a console, so that the model can draw any profile's pack.
const LINEAR: Range<Address> = MAIN_START..0x2800_0000;
const CACHE_LINE: usize = 32;

#[derive(Default)]
pub struct Memory {
    video: BTreeMap<Address, Vec<u8>>,
    linear: BTreeMap<Address, Block>,
    /// The same blocks, by where the CPU has them.
    hosts: BTreeMap<usize, Address>,
    /// Where to look for linear memory next. Moving on keeps a freed address invalid for as long as possible.
    cursor: Address,
}

struct Block {
    /// Where the CPU has it.
    host: Range<usize>,
    owner: Weak<()>,
    /// What has left the data cache, and which lines that is.
    visible: Vec<u8>,
    written: Vec<bool>,
}

impl Block {
    fn is_live(&self) -> bool {
        self.owner.strong_count() > 0
    }
}

/// The CPU's side of a block, which ends when this is dropped.
struct Linear {
    bytes: Bytes,
    _owner: Arc<()>,
}

// SAFETY: it is the only owner of `bytes`, which keep the same contract.
unsafe impl BytesOwner for Linear {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }
    fn bytes_mut(&mut self) -> &mut [u8] {
        self.bytes.get_mut().expect("bytes that are never shared")
    }
}

/// The first gap in `within` between the `taken` starts and lengths. Some space follows each block, so that
/// reading past one is caught.
fn gap(taken: impl Iterator<Item = (Address, usize)>, within: Range<Address>, len: usize) -> Option<Address> {
    let padded = |len: usize| (len + 1).next_multiple_of(LINEAR_ALIGN as usize);
    let mut start = within.start as usize;
    for (address, taken_len) in taken {
        if start + padded(len) <= address as usize {
            break;
        }
        start = start.max(address as usize + padded(taken_len));
    }
    (start + padded(len) <= within.end as usize).then_some(start as Address)
}

fn lines(bytes: &Range<usize>) -> Range<usize> {
    bytes.start / CACHE_LINE..bytes.end.div_ceil(CACHE_LINE)
}

impl Memory {
    pub fn linear_used(&self) -> usize {
        self.linear.values().filter(|block| block.is_live()).map(|block| block.host.len()).sum()
    }

    pub fn video_used(&self) -> usize {
        self.video.values().map(Vec::len).sum()
    }

    pub fn allocate(&mut self, len: usize) -> Result<Bytes, usize> {
        self.linear.retain(|_, block| block.is_live());
        self.hosts.retain(|_, address| self.linear.contains_key(address));
        let from = |start: Address| {
            let taken = self.linear.iter().map(|(&address, block)| (address, block.host.len()));
            gap(taken, start.max(LINEAR.start)..LINEAR.end, len)
        };
        let address =
            from(self.cursor).or_else(|| from(0)).ok_or_else(|| LINEAR.len() - self.linear_used())?;
        self.cursor = address + LINEAR_ALIGN;
        let (bytes, owner) = (Bytes::zeroed(len), Arc::new(()));
        let block = Block {
            host: bytes.as_ptr().addr()..bytes.as_ptr().addr() + len,
            owner: Arc::downgrade(&owner),
            visible: vec![0; len],
            written: vec![false; len.div_ceil(CACHE_LINE)],
        };
        self.hosts.insert(block.host.start, address);
        self.linear.insert(address, block);
        Ok(Bytes::new(Linear { bytes, _owner: owner }))
    }

    /// The block that holds `bytes`, and their place in it.
    fn find(&self, bytes: &[u8]) -> Option<(Address, Range<usize>)> {
        let host = bytes.as_ptr().addr();
        let (_, &base) = self.hosts.range(..=host).next_back()?;
        let block = self.linear.get(&base).filter(|block| block.host.contains(&host) && block.is_live())?;
        Some((base, host - block.host.start..host - block.host.start + bytes.len()))
    }

    pub fn address(&self, bytes: &[u8]) -> Option<Address> {
        self.find(bytes).map(|(base, place)| base + place.start as u32)
    }

    pub fn write_back(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        let (base, place) =
            self.find(bytes).ok_or(Fault::Rule("bytes outside linear memory were written back"))?;
        let block = self.linear.get_mut(&base).expect("a block that was just found");
        block.written[lines(&place)].fill(true);
        block.visible[place].copy_from_slice(bytes);
        Ok(())
    }

    pub fn take_video(&mut self, bytes: &[u8]) -> Option<Address> {
        let address =
            gap(self.video.iter().map(|(&address, held)| (address, held.len())), VIDEO, bytes.len())?;
        self.video.insert(address, bytes.to_vec());
        Some(address)
    }

    pub fn free_video(&mut self, address: Address) -> Result<(), Fault> {
        self.video.remove(&address).map(drop).ok_or(Fault::Absent { what: "freed bytes", address })
    }

    /// The colours and depths in two blocks of video memory.
    pub fn target(&mut self, Buffers { color, depth }: Buffers) -> [&mut [[u8; 4]]; 2] {
        let (mut colors, mut depths) = (None, None);
        for (&address, bytes) in &mut self.video {
            if address == color {
                colors = Some(bytes);
            } else if address == depth {
                depths = Some(bytes);
            }
        }
        [colors, depths].map(|bytes| bytes.expect("a block").as_chunks_mut().0)
    }

    /// The length of the block of video memory that starts at `address`.
    pub fn video_len(&self, address: Address) -> Option<usize> {
        self.video.get(&address).map(Vec::len)
    }

    /// Reads as the GPU does.
    pub fn read(&self, what: &'static str, address: Address, len: usize, align: u32) -> Result<&[u8], Fault> {
        if !address.is_multiple_of(align) {
            return Err(Fault::Misaligned { what, address, align });
        }
        let absent = Fault::Absent { what, address };
        let from = |base: Address| (address - base) as usize..(address - base) as usize + len;
        if VIDEO.contains(&address) {
            let held = self.video.range(..=address).next_back();
            return held.and_then(|(&base, bytes)| bytes.get(from(base))).ok_or(absent);
        }
        let held = self.linear.range(..=address).next_back().filter(|(_, block)| block.is_live());
        let Some((&base, block)) = held else { return Err(absent) };
        let bytes = block.visible.get(from(base)).ok_or(absent)?;
        let stale = block.written[lines(&from(base))].contains(&false);
        if stale { Err(Fault::NotWrittenBack { what, address }) } else { Ok(bytes) }
    }
}
