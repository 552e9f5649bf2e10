//! Coverage and the depth test.

use super::prepare::{BLOCK_EIGHTHS, EIGHTHS, HALF_TILE, SPLIT};
use super::*;

/// A triangle whose bounds hold more blocks than this is worth testing against whole blocks first.
const FEW_BLOCKS: u32 = 6;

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
/// Floats: the columns of a block's pixels, for each column of blocks.
static COLUMNS: [Stored; BLOCKS_ACROSS] =
    table!(BLOCKS_ACROSS, block, lane => ((block * 4 + lane % 4) as f32).to_bits() as i32);
/// The same for rows.
static ROWS: [Stored; BLOCKS_ACROSS] =
    table!(BLOCKS_ACROSS, block, lane => ((block * 4 + lane / 4) as f32).to_bits() as i32);

/// The column and row in the tile of each pixel of a block.
#[inline(always)]
fn pixels_of<S: Simd>(simd: S, block: usize) -> [Floats<S>; 2] {
    [COLUMNS[block % BLOCKS_ACROSS].floats(simd), ROWS[block / BLOCKS_ACROSS % BLOCKS_ACROSS].floats(simd)]
}

/// One triangle's part of [`Prepared::nearness`] and [`Prepared::growth`].
#[derive(Clone, Copy, Zeroable)]
pub struct DepthPlane {
    nearness: [f32; 4],
    growth: [f32; 2],
}

impl DepthPlane {
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, block: usize, sample: usize) -> Ints<S> {
        let [x, y] = pixels_of(simd, block);
        (x * self.growth[0] + y * self.growth[1] + self.nearness[sample]).to_int()
    }
}

/// The three edge functions at 16 positions.
#[inline(always)]
fn edge_values<S: Simd>(steps: &[[Ints<S>; 2]; 3], positions: &Stored) -> [Ints<S>; 3] {
    let positions: Pairs<S> = positions.ints(steps[0][0].simd).bitcast();
    each!(i in 3 => dot_pairs(steps[i][0].bitcast(), positions) + dot_pairs(steps[i][1].bitcast(), positions << SPLIT))
}

#[inline(always)]
fn within<S: Simd>(values: [Ints<S>; 3], limits: [i32; 3]) -> Mask<S> {
    values[0].simd_gt(limits[0]) & values[1].simd_gt(limits[1]) & values[2].simd_gt(limits[2])
}

impl Tile {
    /// Tests the first `count` of [`Self::found`].
    #[inline(never)]
    pub(super) fn rasterise(&mut self, job: &Job, count: usize) {
        match job.samples {
            1 => dispatch!(job.frame.level, simd => self.rasterise_all::<_, 1>(simd, job, count)),
            _ => dispatch!(job.frame.level, simd => self.rasterise_all::<_, 4>(simd, job, count)),
        }
    }

    #[inline(always)]
    fn rasterise_all<S: Simd, const N: usize>(&mut self, simd: S, job: &Job, count: usize) {
        let Some(&last) = self.found[..count].last() else { return };
        self.found[count..count.next_multiple_of(LANES)].fill(last);
        for first in (0..count).step_by(LANES) {
            let places = self.found.as_chunks().0[first / LANES];
            self.prepared.fill::<S, N>(simd, job, &places);
            for &next in self.found[..count].iter().skip(first + LANES).take(LANES) {
                prefetch(job.triangle(next as u32));
            }
            for (lane, &place) in places.iter().enumerate().take(count - first) {
                let tag = self.prepared.tags.0[lane] as u32;
                let full = self.waiting_len == MOST_TRIANGLES || self.patches_len + BLOCKS > MOST_PATCHES;
                if full || self.depths_pending && tag & Triangle::CUT_OUT == 0 {
                    self.flush(job);
                }
                let before = self.patches_len;
                self.rasterise_one::<S, N>(simd, lane, tag);
                self.waiting[self.waiting_len % MOST_TRIANGLES] = Waiting { place: place as u32, tag };
                self.waiting_len += usize::from(self.patches_len > before);
            }
        }
    }

    #[inline(always)]
    fn rasterise_one<S: Simd, const N: usize>(&mut self, simd: S, lane: usize, tag: u32) {
        let Prepared { edges, nearness, growth, bounds, blocks, .. } = &self.prepared;
        let depth = DepthPlane {
            nearness: each!(i in 4 => f32::from_bits(nearness[i].0[lane] as u32)),
            growth: each!(i in 2 => f32::from_bits(growth[i].0[lane] as u32)),
        };
        if tag & Triangle::CUT_OUT != 0 {
            self.cut_outs[self.waiting_len % MOST_TRIANGLES] = depth;
            self.depths_pending = true;
        }
        let opaque = tag & Triangle::OPAQUE != 0;
        let mut test = DepthTest {
            depth,
            depths: &mut self.depths,
            patch: Patch { samples: 0, triangle: self.waiting_len as u16, block: 0, opaque },
            patches: &mut self.patches,
            len: self.patches_len,
        };
        let steps = each!(i in 3 => each!(part in 2 => Ints::splat(simd, edges[i].steps[part].0[lane])));
        let mut blocks = u64::from(blocks[0].0[lane] as u32) | u64::from(blocks[1].0[lane] as u32) << 32;
        let (scissored, mut covered) = (tag & Triangle::SCISSORED != 0, 0);
        if blocks.count_ones() > FEW_BLOCKS {
            let mut found = [0; 2];
            for (rows, middles) in MIDDLES.iter().enumerate() {
                let values = edge_values(&steps, middles);
                found = each!(kind in 2 => {
                    let limits = each!(i in 3 => edges[i].block_limits[kind].0[lane]);
                    found[kind] | within(values, limits).to_bitmask() << (rows * LANES)
                });
            }
            let whole = if scissored { 0 } else { found[1] & blocks };
            blocks &= found[0] & !whole;
            covered += whole.count_ones() * LANES as u32;
            for block in set_bits(whole) {
                test.run(simd, block, [Mask::splat(simd, true); N]);
            }
        }

        let limits = each!(sample in 4 => each!(i in 3 => edges[i].limits[sample].0[lane]));
        for block in set_bits(blocks) {
            let mut values = edge_values(&steps, &CENTRES[block % BLOCKS]);
            if scissored {
                values[0] = scissor(simd, bounds, lane, block).select(values[0], Ints::splat(simd, i32::MIN));
            }
            let mut any = Mask::splat(simd, false);
            let mut inside = [any; N];
            for (inside, limits) in inside.iter_mut().zip(limits) {
                *inside = within(values, limits);
                any |= *inside;
            }
            covered += any.to_bitmask().count_ones();
            test.run(simd, block, inside);
        }
        self.patches_len = test.len;
        self.fragments_covered += u64::from(covered);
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

/// One triangle against the depth buffer.
struct DepthTest<'a> {
    depth: DepthPlane,
    depths: &'a mut [Stored; BLOCKS * 4],
    /// What all its patches share.
    patch: Patch,
    patches: &'a mut [Patch; MOST_PATCHES],
    len: usize,
}

impl DepthTest<'_> {
    /// Leaves a patch of the samples `inside` that pass, if any do.
    #[inline(always)]
    fn run<S: Simd, const N: usize>(&mut self, simd: S, block: usize, inside: [Mask<S>; N]) {
        let depths = &mut self.depths[block % BLOCKS * N..][..N];
        let (mut samples, mut updated) = (0, [Stored::default(); N]);
        for (sample, inside) in inside.into_iter().enumerate() {
            let (own, old) = (self.depth.at(simd, block, sample), depths[sample].ints(simd));
            let passed = inside & own.simd_ge(old);
            updated[sample] = Stored::of(passed.select(own, old));
            samples |= passed.to_bitmask() << (sample * LANES);
        }
        if self.patch.opaque {
            for (depth, updated) in depths.iter_mut().zip(updated) {
                *depth = updated;
            }
        }
        self.patches[self.len % MOST_PATCHES] = Patch { samples, block: block as u8, ..self.patch };
        self.len += usize::from(samples != 0);
    }
}
