//! The samples that triangles cover, in the order that they were drawn.

use std::ops::Range;

use fearless_simd::{mask32x8, u32x8, u64x8};

use super::*;

/// A tile is shaded early if it has more than this many. The picture is the same.
pub const MOST_PATCHES: usize = 8192;

/// For each of a pixel's samples, a bit for each pixel of a block.
pub type Samples = [u16; 4];

/// The samples of one block that one triangle covers, or later those that it still holds.
#[derive(Clone, Copy)]
pub struct Patch {
    pub samples: Samples,
    /// Its place in [`Tile::found`].
    pub triangle: usize,
    pub block: usize,
    /// Whether it hides what was drawn before it.
    pub opaque: bool,
}

impl Patch {
    #[inline(always)]
    fn new(samples: Samples, owner: u32) -> Self {
        let (triangle, block) = ((owner >> 16) as usize % MOST_TRIANGLES, owner as usize % BLOCKS);
        Self { samples, triangle, block, opaque: owner >> 8 & 1 == 1 }
    }

    /// All but its samples, in one word.
    #[inline(always)]
    fn owner(&self) -> u32 {
        (self.triangle << 16 | usize::from(self.opaque) << 8 | self.block) as u32
    }

    /// The pixels in which it has any sample.
    #[inline(always)]
    pub fn pixels(&self) -> u64 {
        let all: u64 = bytemuck::cast(self.samples);
        let half = all | all >> 32;
        (half | half >> 16) & 0xffff
    }

    /// The pixels in which it has `sample`.
    #[inline(always)]
    pub fn mask<S: Simd>(&self, simd: S, sample: usize) -> Mask<S> {
        Mask::from_bitmask(simd, self.samples[sample].into())
    }
}

/// A list of patches.
///
/// Each step may empty some. They are dropped between steps, since a branch within one would often be mispredicted.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct Patches {
    samples: [Samples; MOST_PATCHES],
    owners: [u32; MOST_PATCHES],
    pub len: usize,
}

impl Patches {
    #[inline(always)]
    pub fn set(&mut self, index: usize, patch: Patch) {
        self.samples[index % MOST_PATCHES] = patch.samples;
        self.owners[index % MOST_PATCHES] = patch.owner();
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Patch {
        Patch::new(self.samples[index], self.owners[index])
    }

    #[inline(always)]
    pub fn iter(&self, range: Range<usize>) -> impl Iterator<Item = Patch> {
        let words = self.samples[range.clone()].iter().zip(&self.owners[range]);
        words.map(|(&samples, &owner)| Patch::new(samples, owner))
    }

    /// Each patch from `start` on, with its samples to change.
    #[inline(always)]
    pub fn iter_mut(&mut self, start: usize) -> impl DoubleEndedIterator<Item = (Patch, &mut Samples)> {
        let words = self.samples[start..self.len].iter_mut().zip(&self.owners[start..self.len]);
        words.map(|(samples, &owner)| (Patch::new(*samples, owner), samples))
    }

    /// Drops those that have no samples.
    #[inline(never)]
    pub fn drop_empty(&mut self, level: Level) {
        let samples: &mut [u64] = bytemuck::cast_slice_mut(&mut self.samples[..self.len]);
        let owners = &mut self.owners[..self.len];
        let (read, mut kept) = dispatch!(level, simd => drop_by_eights(simd, samples, owners));
        for index in read..self.len {
            let own = samples[index];
            samples[kept] = own;
            owners[kept] = owners[index];
            kept += usize::from(own != 0);
        }
        self.len = kept;
    }

    /// Strikes out the samples that a later patch hides.
    #[inline(never)]
    pub fn drop_hidden(&mut self, level: Level) {
        let mut hidden = [0u64; BLOCKS];
        for (patch, samples) in self.iter_mut(0).rev() {
            let own: u64 = bytemuck::cast(patch.samples);
            *samples = bytemuck::cast(own & !hidden[patch.block]);
            hidden[patch.block] |= own * u64::from(patch.opaque);
        }
        self.drop_empty(level);
    }
}

/// Does most of [`Patches::drop_empty`], where lanes can be packed in one instruction. Returns how many patches it
/// has read, and how many it has kept.
#[inline(always)]
fn drop_by_eights<S: Simd>(simd: S, samples: &mut [u64], owners: &mut [u32]) -> (usize, usize) {
    let (mut read, mut kept) = (0, 0);
    if const { is_one_register::<S>() } {
        while read + 8 <= samples.len() {
            let own = u64x8::from_slice(simd, &samples[read..][..8]);
            let bits = own.simd_ne(0).to_bitmask();
            own.compress(own.simd_ne(0)).store_slice(&mut samples[kept..][..8]);
            let own = u32x8::from_slice(simd, &owners[read..][..8]);
            own.compress(mask32x8::from_bitmask(simd, bits)).store_slice(&mut owners[kept..][..8]);
            read += 8;
            kept += bits.count_ones() as usize;
        }
    }
    (read, kept)
}
