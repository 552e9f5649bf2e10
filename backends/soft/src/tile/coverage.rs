//! Finds the samples that each triangle covers.

use std::ops::Range;

use super::depth::pixels_of;
use super::prepare::{BLOCK_EIGHTHS, EIGHTHS, HALF_TILE, SPLIT};
use super::*;

/// Eighths of a pixel from a tile's top left, as the pair that edge functions take.
const fn position(x: i32, y: i32) -> i32 {
    (x - HALF_TILE) & 0xffff | (y - HALF_TILE) << 16
}

/// The [`position`] of each pixel's centre, by blocks.
static CENTRES: [Stored; BLOCKS] = table!(BLOCKS, block, lane => position(
    block % 8 * BLOCK_EIGHTHS + lane % 4 * EIGHTHS + EIGHTHS / 2,
    block / 8 * BLOCK_EIGHTHS + lane / 4 * EIGHTHS + EIGHTHS / 2
));
/// The [`position`] of each block's middle.
static MIDDLES: [Stored; BLOCKS / LANES] = table!(BLOCKS / LANES, rows, lane => position(
    lane % 8 * BLOCK_EIGHTHS + BLOCK_EIGHTHS / 2,
    (rows * 2 + lane / 8) * BLOCK_EIGHTHS + BLOCK_EIGHTHS / 2
));

/// The three edge functions at 16 positions.
#[inline(always)]
fn edge_values<S: Simd>(steps: &[[Ints<S>; 2]; 3], positions: &Stored) -> [Ints<S>; 3] {
    let positions: Pairs<S> = positions.ints(steps[0][0].simd).bitcast();
    each!(i in 3 => dot_pairs(steps[i][0].bitcast(), positions) + dot_pairs(steps[i][1].bitcast(), positions << SPLIT))
}

/// The lanes in which all three values are above their limits.
#[inline(always)]
fn within<S: Simd>(values: [Ints<S>; 3], limits: [i32; 3]) -> Mask<S> {
    // Signs are combined sooner than the masks of three comparisons would be.
    ((limits[0] - values[0]) & (limits[1] - values[1]) & (limits[2] - values[2])).simd_lt(0)
}

impl Prepared {
    #[inline(always)]
    fn steps<S: Simd>(&self, simd: S, lane: usize) -> [[Ints<S>; 2]; 3] {
        each!(i in 3 => each!(part in 2 => Ints::splat(simd, self.edges[i].steps[part].0[lane])))
    }

    /// Finds the blocks that each large triangle misses, and those that it fills.
    ///
    /// This is done for all of them first, since a loop that had to wait for the answer would be mispredicted late.
    #[inline(always)]
    fn classify_blocks<S: Simd>(&mut self, simd: S) {
        self.whole_blocks = [0; LANES];
        for lane in set_bits(self.large) {
            let lane = lane % LANES;
            let steps = self.steps(simd, lane);
            let mut found = [0; 2];
            for (rows, middles) in MIDDLES.iter().enumerate() {
                let values = edge_values(&steps, middles);
                found = each!(kind in 2 => {
                    let limits = each!(i in 3 => self.edges[i].block_limits[kind].0[lane]);
                    found[kind] | within(values, limits).to_bitmask() << (rows * LANES)
                });
            }
            self.whole_blocks[lane] = self.blocks[lane] & found[1];
            self.blocks[lane] &= found[0];
        }
    }
}

impl Tile {
    /// Lists the patches of the first `count` of [`Self::found`].
    #[inline(never)]
    pub(super) fn rasterise(&mut self, job: &Job, count: usize) {
        let Some(&last) = self.found[..count].last() else { return };
        self.found[count..count.next_multiple_of(LANES)].fill(last);
        let level = job.frame.level;
        for first in (0..count).step_by(LANES) {
            let pack = first / LANES;
            dispatch!(level, simd => {
                self.prepared.fill(simd, job, &self.found.as_chunks().0[pack], &mut self.depth_planes[pack]);
                self.tags[pack] = self.prepared.tags;
                self.prepared.classify_blocks(simd);
            });
            for &next in self.found[..count].iter().skip(first + LANES).take(LANES) {
                prefetch(job.triangle(next as u32));
            }
            if self.patches.len + LANES * BLOCKS > MOST_PATCHES {
                self.flush(job);
            }
            let triangles = first..count.min(first + LANES);
            match job.samples {
                1 => dispatch!(level, simd => self.rasterise_pack::<_, 1>(simd, job, triangles)),
                _ => dispatch!(level, simd => self.rasterise_pack::<_, 4>(simd, job, triangles)),
            }
        }
    }

    #[inline(always)]
    fn rasterise_pack<S: Simd, const N: usize>(&mut self, simd: S, job: &Job, triangles: Range<usize>) {
        for triangle in triangles {
            let tag = tag_of(&self.tags, triangle);
            let is_cut_out = tag & Triangle::CUT_OUT != 0;
            if self.depths_pending && !is_cut_out {
                self.flush(job);
            }
            self.depths_pending = is_cut_out;
            self.rasterise_one::<S, N>(simd, triangle, tag);
        }
    }

    #[inline(always)]
    fn rasterise_one<S: Simd, const N: usize>(&mut self, simd: S, triangle: usize, tag: u32) {
        let Prepared { edges, bounds, blocks, whole_blocks, .. } = &self.prepared;
        let (lane, mut len) = (triangle % LANES, self.patches.len);
        let opaque = tag & Triangle::OPAQUE != 0;
        let whole = whole_blocks[lane];
        for block in set_bits(whole) {
            let samples = each!(sample in 4 => if sample < N { u16::MAX } else { 0 });
            self.patches.set(len, Patch { samples, triangle, block, opaque });
            len += 1;
        }

        let steps = self.prepared.steps(simd, lane);
        let limits = each!(sample in 4 => each!(i in 3 => edges[i].limits[sample].0[lane]));
        for block in set_bits(blocks[lane] & !whole) {
            let values = edge_values(&steps, &CENTRES[block % BLOCKS]);
            let samples = each!(sample in 4 => {
                if sample < N { within(values, limits[sample]).to_bitmask() as u16 } else { 0 }
            });
            self.patches.set(len, Patch { samples, triangle, block, opaque });
            len += 1;
        }
        let start = std::mem::replace(&mut self.patches.len, len);
        if tag & Triangle::SCISSORED != 0 {
            for (patch, samples) in self.patches.iter_mut(start) {
                let pixels = scissor(simd, bounds, lane, patch.block).to_bitmask() as u16;
                *samples = each!(sample in 4 => patch.samples[sample] & pixels);
            }
        }
    }
}

/// The pixels of a block that lie within a triangle's bounds.
#[inline(always)]
fn scissor<S: Simd>(simd: S, bounds: &[[Stored; 2]; 2], lane: usize, block: usize) -> Mask<S> {
    let [across, down] = each!(axis in 2 => {
        let pixels: Ints<S> = pixels_of(simd, block)[axis].to_int();
        pixels.simd_ge(bounds[axis][0].0[lane]) & pixels.simd_le(bounds[axis][1].0[lane])
    });
    across & down
}
