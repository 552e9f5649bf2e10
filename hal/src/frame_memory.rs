//! Memory for what a backend makes anew in each frame, where its GPU reads it.

use bytemuck::Pod;
use glam::Vec3;

use crate::{Bytes, Error, FrameVertex, Pick, Result};

/// Hands out aligned pieces of one block, each with the address at which the GPU finds it.
///
/// Commands hold those addresses, so the block cannot move during a frame. What does not fit is only counted:
/// while [`Self::written`] is `None`, begin again and lower the frame again.
///
/// ```
/// # use grapnel_hal::*;
/// let mut memory = FrameMemory::default();
/// let written = loop {
///     memory.begin(|len| Ok(Bytes::zeroed(len)))?;
///     memory.address = 0x1000;
///     assert_eq!(memory.copy(&[0u16, 1, 2]), 0x1000);
///     assert_eq!(memory.copy(&[7u8; 500_000]), 0x1008);
///     if let Some(written) = memory.written() {
///         break written;
///     }
/// };
/// assert_eq!(written[500_000], 7);
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct FrameMemory {
    /// Where the GPU finds the block. Set it after [`Self::begin`].
    pub address: u32,
    block: Bytes,
    /// The bytes that the frame has asked for, whether or not they fitted.
    wanted: usize,
}

impl FrameMemory {
    /// The first block's size, which is enough for most frames.
    const LEAST: usize = 192 << 10;
    /// The most bytes that a frame may take.
    pub const MOST: usize = 4 << 20;

    /// Has the next frame begin with room for about this many bytes, which saves lowering it twice.
    pub fn expect(&mut self, len: usize) {
        self.wanted = self.wanted.max(len.min(Self::MOST));
    }

    /// Starts a frame, in a block with room for all that the last attempt wanted, and returns that block.
    /// `allocate` gives new memory of at least some length, aligned to 4 bytes.
    pub fn begin(&mut self, allocate: impl FnOnce(usize) -> Result<Bytes>) -> Result<&[u8]> {
        let needed = core::mem::take(&mut self.wanted).max(1);
        if needed > Self::MOST {
            return Err(Error::Exhausted {
                what: "memory for a frame's vertices",
                needed,
                available: Self::MOST,
            });
        }
        if needed > self.block.len() {
            self.block = Bytes::default();
            self.block = allocate((needed + needed / 4).clamp(Self::LEAST, Self::MOST))?;
        }
        Ok(&self.block)
    }

    /// All that the frame stored, if it fitted.
    pub fn written(&self) -> Option<&[u8]> {
        self.block.as_ref().get(..self.wanted)
    }

    /// Whether the frame wants more than any block could hold, so that lowering may as well stop.
    pub fn is_exhausted(&self) -> bool {
        self.wanted > Self::MOST
    }

    /// Takes room for `count` items, lets `fill` write them if they fit, and returns their address.
    #[inline]
    pub fn store<T: Pod>(&mut self, count: usize, fill: impl FnOnce(&mut [T])) -> u32 {
        let (start, len) = (self.wanted, count * size_of::<T>());
        self.wanted = start.saturating_add(len.next_multiple_of(4));
        if let Some(room) = self.block.get_mut().and_then(|block| block.get_mut(start..)?.get_mut(..len)) {
            fill(bytemuck::cast_slice_mut(room));
        }
        self.address + start.min(self.block.len()) as u32
    }

    /// Stores `items` as they are.
    pub fn copy<T: Pod>(&mut self, items: &[T]) -> u32 {
        self.store(items.len(), |room| room.copy_from_slice(items))
    }

    /// Stores vertices with each position moved, such as to count from the camera.
    #[inline]
    pub fn vertices(&mut self, vertices: &[FrameVertex], moved: impl Fn(Vec3) -> Vec3) -> u32 {
        self.store(vertices.len(), |room| {
            for (copy, vertex) in room.iter_mut().zip(vertices) {
                *copy = FrameVertex { position: moved(vertex.position), ..*vertex };
            }
        })
    }

    /// Stores the picked triangles of a mesh's `indices`. Returns their address, and how many indices they are.
    pub fn picks(
        &mut self,
        picks: impl ExactSizeIterator<Item = Pick> + Clone,
        indices: &[u16],
    ) -> (u32, u32) {
        // They are counted beforehand only if they might not fit.
        let (start, most) = (self.wanted, picks.len() * 96);
        let mut count = match self.block.len().saturating_sub(start) / 2 {
            room if room >= most => most,
            _ => picks.clone().map(|pick| pick.bits.count_ones() as usize * 3).sum(),
        };
        let address = self.store(count, |room| count = Pick::gather(picks, indices, room));
        self.wanted = start.saturating_add((count * 2).next_multiple_of(4));
        (address, count as u32)
    }
}
