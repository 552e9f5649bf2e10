//! Coverage and the depth test.

use super::*;
use crate::triangle::edge::{CENTRE, Edge, PIXEL, Point, SAMPLES};

/// Every sample lies on a grid of eighths of a pixel, so edge functions lose nothing by dropping these bits.
const GRID_BITS: u32 = 5;
const EIGHTHS: i32 = PIXEL >> GRID_BITS;
/// A triangle whose bounds hold more blocks than this is worth testing against whole blocks first.
const FEW_BLOCKS: u32 = 4;

/// From a pixel's centre to one of its `N` samples, in eighths.
#[inline(always)]
const fn sample_offset<const N: usize>(sample: usize) -> [i32; 2] {
    let at = if N == 1 { CENTRE } else { SAMPLES[sample] };
    [(at[0] - CENTRE[0]) >> GRID_BITS, (at[1] - CENTRE[1]) >> GRID_BITS]
}

/// The columns of a block's pixels for each column of blocks, and the same for rows.
static PIXELS: [[Stored; BLOCKS_ACROSS]; 2] = {
    let mut pixels = [[Stored([0; LANES]); BLOCKS_ACROSS]; 2];
    let mut i = 0;
    while i < BLOCKS_ACROSS * LANES {
        let (block, lane) = (i / LANES, i % LANES);
        pixels[0][block].0[lane] = ((block * BLOCK + lane % BLOCK) as f32).to_bits() as i32;
        pixels[1][block].0[lane] = ((block * BLOCK + lane / BLOCK) as f32).to_bits() as i32;
        i += 1;
    }
    pixels
};

/// The column and row in the tile of each pixel of a block.
#[inline(always)]
fn pixels_of<S: Simd>(simd: S, block: usize) -> [Floats<S>; 2] {
    [
        PIXELS[0][block % BLOCKS_ACROSS].floats(simd),
        PIXELS[1][block / BLOCKS_ACROSS % BLOCKS_ACROSS].floats(simd),
    ]
}

/// A triangle's nearness over a tile.
pub(super) struct DepthPlane {
    /// At the centre of the tile's first pixel, plus a half for rounding.
    origin: f32,
    growth: [f32; 2],
}

impl DepthPlane {
    #[inline(always)]
    pub fn new(triangle: &Triangle, tile: [i32; 2]) -> Self {
        let [at_corner, across, down] = triangle.nearness;
        let [x, y] =
            each!(axis in 2 => (tile[axis] * PIXEL + CENTRE[axis] - triangle.corners[0][axis]) as f32);
        Self { origin: at_corner + (across * x + down * y) / PIXEL as f32 + 0.5, growth: [across, down] }
    }

    #[inline(always)]
    pub fn at<S: Simd, const N: usize>(&self, simd: S, block: usize, sample: usize) -> Ints<S> {
        let ([x, y], [across, down]) = (pixels_of(simd, block), self.growth);
        let [dx, dy] = each!(axis in 2 => sample_offset::<N>(sample)[axis] as f32 / EIGHTHS as f32);
        let origin = if N == 1 { self.origin } else { self.origin + (across * dx + down * dy) };
        (x * across + y * down + origin).to_int()
    }
}

/// An edge function over a tile, in 32 bits: not negative on the triangle's side.
#[derive(Clone, Copy)]
struct TileEdge {
    /// At the centre of the tile's first pixel.
    origin: i32,
    /// Per eighth of a pixel.
    step: [i32; 2],
}

impl TileEdge {
    #[inline(always)]
    fn new(from: Point, to: Point, tile: [i32; 2]) -> Self {
        const HALF: i32 = TILE as i32 / 2;
        let edge = Edge::new(from, to);
        let step = [edge.step[0] as i32, edge.step[1] as i32];
        // Inside the guard band it changes by less than the clamp from a tile's middle to any corner.
        let middle = edge.margin([(tile[0] + HALF) * PIXEL, (tile[1] + HALF) * PIXEL]) >> GRID_BITS;
        let middle = middle.clamp(-(1 << 30), 1 << 30) as i32;
        Self { origin: middle - (step[0] + step[1]) * (HALF * EIGHTHS - EIGHTHS / 2), step }
    }

    /// How much it grows over so many eighths.
    #[inline(always)]
    fn over(&self, [x, y]: [i32; 2]) -> i32 {
        self.step[0] * x + self.step[1] * y
    }
}

/// The blocks that the edges leave some samples of, and those that they leave whole.
#[inline(always)]
fn classify<S: Simd>(simd: S, edges: &[TileEdge; 3]) -> [u64; 2] {
    const SIDE: i32 = BLOCK as i32 * EIGHTHS;
    // From a block's middle to its outermost samples.
    const REACH: i32 = SIDE / 2 - 1;
    let x = by_lane!(simd, lane => lane % 8 * SIDE + (SIDE - EIGHTHS) / 2);
    let y = by_lane!(simd, lane => lane / 8 * SIDE + (SIDE - EIGHTHS) / 2);
    let mut middles = each!(i in 3 => x * edges[i].step[0] + y * edges[i].step[1] + edges[i].origin);
    let reach = each!(i in 3 => (edges[i].step[0].abs() + edges[i].step[1].abs()) * REACH);
    let [mut some, mut whole] = [0; 2];
    for rows in 0..BLOCKS / LANES {
        let [a, b, c] = each!(i in 3 => middles[i].simd_ge(-reach[i]));
        some |= (a & b & c).to_bitmask() << (rows * LANES);
        let [a, b, c] = each!(i in 3 => middles[i].simd_ge(reach[i]));
        whole |= (a & b & c).to_bitmask() << (rows * LANES);
        middles = each!(i in 3 => middles[i] + edges[i].step[1] * 2 * SIDE);
    }
    [some, whole]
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
        for index in 0..count {
            let place = self.found[index] as u32;
            let triangle = job.triangle(place);
            let full = self.waiting_len == MOST_TRIANGLES || self.patches_len + BLOCKS > MOST_PATCHES;
            if full || self.depths_pending && !triangle.is(Triangle::CUT_OUT) {
                self.flush(job);
            }
            self.depths_pending = triangle.is(Triangle::CUT_OUT);
            let before = self.patches_len;
            self.rasterise_one::<S, N>(simd, triangle, job.origin);
            let look = job.frame.plan.batches[triangle.batch()].look;
            self.waiting[self.waiting_len % MOST_TRIANGLES] = Waiting { place, look };
            self.waiting_len += usize::from(self.patches_len > before);
        }
    }

    #[inline(always)]
    fn rasterise_one<S: Simd, const N: usize>(&mut self, simd: S, triangle: &Triangle, tile: [i32; 2]) {
        let bounds = each!(axis in 2 => each!(end in 2 => {
            (i32::from(triangle.bounds[axis][end]) - tile[axis]).clamp(0, TILE as i32 - 1)
        }));
        let [[left, right], [top, bottom]] =
            each!(axis in 2 => each!(end in 2 => bounds[axis][end] as usize / BLOCK));
        let columns = ((2u64 << right) - (1 << left)) * 0x0101_0101_0101_0101;
        let mut blocks = columns & u64::MAX << (top * 8) & u64::MAX >> (56 - bottom * 8);

        let turned = usize::from(triangle.is(Triangle::CLOCKWISE));
        let corners = [triangle.corners[0], triangle.corners[1 + turned], triangle.corners[2 - turned]];
        let edges = each!(i in 3 => TileEdge::new(corners[i], corners[(i + 1) % 3], tile));
        let mut out = Output {
            depth: DepthPlane::new(triangle, tile),
            patch: Patch {
                samples: 0,
                triangle: self.waiting_len as u16,
                block: 0,
                opaque: triangle.is(Triangle::OPAQUE),
            },
            len: self.patches_len,
        };
        let (scissored, mut covered) = (triangle.is(Triangle::SCISSORED), 0);
        if blocks.count_ones() > FEW_BLOCKS {
            let [some, whole] = classify(simd, &edges);
            let whole = if scissored { 0 } else { whole & blocks };
            blocks &= some & !whole;
            covered += whole.count_ones() * LANES as u32;
            for block in set_bits(whole) {
                self.test::<S, N>(simd, &mut out, block, [Mask::splat(simd, true); N]);
            }
        }

        let (x, y) = (by_lane!(simd, lane => lane % 4 * EIGHTHS), by_lane!(simd, lane => lane / 4 * EIGHTHS));
        let first_block = each!(i in 3 => x * edges[i].step[0] + y * edges[i].step[1] + edges[i].origin);
        for block in set_bits(blocks) {
            let at = each!(axis in 2 => ([block % BLOCKS_ACROSS, block / BLOCKS_ACROSS][axis] * BLOCK) as i32 * EIGHTHS);
            let mut values = each!(i in 3 => first_block[i] + edges[i].over(at));
            if scissored {
                let pixels = pixels_of(simd, block);
                let [across, down] = each!(axis in 2 => {
                    pixels[axis].simd_ge(bounds[axis][0] as f32) & pixels[axis].simd_le(bounds[axis][1] as f32)
                });
                values[0] = (across & down).select(values[0], Ints::splat(simd, i32::MIN));
            }
            let mut any = Mask::splat(simd, false);
            let mut inside = [any; N];
            for (sample, inside) in inside.iter_mut().enumerate() {
                let [a, b, c] =
                    each!(i in 3 => values[i].simd_ge(-edges[i].over(sample_offset::<N>(sample))));
                *inside = a & b & c;
                any |= *inside;
            }
            covered += any.to_bitmask().count_ones();
            self.test::<S, N>(simd, &mut out, block, inside);
        }
        self.patches_len = out.len;
        self.fragments_covered += u64::from(covered);
    }

    /// Leaves a patch of the samples `inside` that pass the depth test, if any do.
    #[inline(always)]
    fn test<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        out: &mut Output,
        block: usize,
        inside: [Mask<S>; N],
    ) {
        let mut samples = 0;
        for (sample, inside) in inside.into_iter().enumerate() {
            let stored = &mut self.depths[block % BLOCKS * N + sample];
            let (own, old) = (out.depth.at::<S, N>(simd, block, sample), stored.ints(simd));
            let passed = inside & own.simd_ge(old);
            if out.patch.opaque {
                *stored = Stored::of(passed.select(own, old));
            }
            samples |= passed.to_bitmask() << (sample * LANES);
        }
        self.patches[out.len % MOST_PATCHES] = Patch { samples, block: block as u8, ..out.patch };
        out.len += usize::from(samples != 0);
    }
}

/// What stays the same from one of a triangle's blocks to the next, and where its next patch goes.
struct Output {
    depth: DepthPlane,
    patch: Patch,
    len: usize,
}
