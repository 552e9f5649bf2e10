//! Edge functions and depth planes over a tile, for 16 triangles at a time.

use super::*;
use crate::triangle::edge::{CENTRE, PIXEL, SAMPLES};

/// Every sample lies on a grid of eighths of a pixel, so edge functions lose nothing by dropping these bits.
const GRID_BITS: u32 = 5;
pub const EIGHTHS: i32 = PIXEL >> GRID_BITS;
/// The side of a block, in eighths.
pub const BLOCK_EIGHTHS: i32 = BLOCK as i32 * EIGHTHS;
/// From a tile's top left to its middle, in eighths.
pub const HALF_TILE: i32 = TILE as i32 / 2 * EIGHTHS;
/// An edge's steps are split at this bit, so that both parts, and a position shifted by it, fit 16 bits.
pub const SPLIT: u32 = 7;
/// A triangle whose bounds hold more blocks than this is worth testing against whole blocks first.
const FEW_BLOCKS: i32 = 6;

/// An edge function is `steps · position`, with the position in eighths of a pixel from the tile's middle.
#[derive(Zeroable)]
pub struct Edges {
    /// The low bits of the steps across and down, as a pair; then the high bits.
    pub steps: [Stored; 2],
    /// For each sample, the value at a pixel's centre above which the triangle owns it.
    pub limits: [Stored; 4],
    /// The values at a block's middle above which the triangle may own a sample, and owns them all.
    pub block_limits: [Stored; 2],
}

/// Sixteen triangles, a field at a time.
#[derive(Zeroable)]
pub struct Prepared {
    pub edges: [Edges; 3],
    /// The first and last column, then row, in the tile.
    pub bounds: [[Stored; 2]; 2],
    /// The blocks in which each may own a sample, and those in which it is known to own them all.
    pub blocks: [u64; LANES],
    pub whole_blocks: [u64; LANES],
    /// The lanes with more than [`FEW_BLOCKS`].
    pub large: u64,
    pub tags: Stored,
}

/// From a pixel's centre to one of four samples, in eighths.
#[inline(always)]
const fn sample_offset(sample: usize) -> [i32; 2] {
    [(SAMPLES[sample][0] - CENTRE[0]) >> GRID_BITS, (SAMPLES[sample][1] - CENTRE[1]) >> GRID_BITS]
}

impl Prepared {
    /// Prepares the triangles at `places`, and fills in their depth `planes`.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        places: &[i32; LANES],
        planes: &mut DepthPlanes,
    ) {
        let multisample = job.samples > 1;
        let mut records: [&[[i32; 4]; 4]; LANES] = [&[[0; 4]; 4]; LANES];
        for (record, &place) in records.iter_mut().zip(places) {
            *record = bytemuck::cast_ref(job.triangle(place as u32));
        }
        let [[x0, y0, x1, y1], [x2, y2, nearness, across], [down, columns, rows, tags]] = each!(part in 3 => {
            transposed(simd, each!(quarter in 4 => each!(lane in 4 => &records[quarter * 4 + lane][part])))
        });
        self.tags = Stored::of(tags);

        let turned = (tags & Triangle::CLOCKWISE as i32).simd_gt(0);
        let corners = each!(axis in 2 => {
            let middle = job.origin[axis] * PIXEL + (HALF_TILE << GRID_BITS);
            let [a, b, c] = [[x0, x1, x2], [y0, y1, y2]][axis];
            [a - middle, turned.select(c, b) - middle, turned.select(b, c) - middle]
        });
        let bottom_right = (tags & Triangle::BOTTOM_RIGHT as i32).simd_gt(0);
        for (from, edges) in self.edges.iter_mut().enumerate() {
            edges.fill(
                each!(axis in 2 => corners[axis][from]),
                each!(axis in 2 => corners[axis][(from + 1) % 3]),
                bottom_right,
                multisample,
            );
        }

        planes.growth = [Stored::of(across), Stored::of(down)];
        let (across, down): (Floats<S>, Floats<S>) = (across.bitcast(), down.bitcast());
        let [x, y] = each!(axis in 2 => floats(job.origin[axis] * PIXEL + CENTRE[axis] - [x0, y0][axis]));
        let centre = nearness.bitcast::<Floats<S>>() + (across * x + down * y) / PIXEL as f32 + 0.5;
        if multisample {
            planes.nearness = each!(sample in 4 => {
                let [x, y] = each!(axis in 2 => sample_offset(sample)[axis] as f32 / EIGHTHS as f32);
                Stored::of(centre + (across * x + down * y))
            });
        } else {
            planes.nearness[0] = Stored::of(centre);
        }

        let bounds = each!(axis in 2 => {
            let ends = [columns, rows][axis];
            [((ends & 0xffff) - job.origin[axis]).max(0), ((ends >> 16) - job.origin[axis]).min(TILE as i32 - 1)]
        });
        self.bounds = each!(axis in 2 => each!(end in 2 => Stored::of(bounds[axis][end])));
        // A bit for each column of blocks, and one for each row.
        let [columns, rows] = each!(axis in 2 => {
            let [first, last] = each!(end in 2 => power_of_two(bounds[axis][end] >> BLOCK.ilog2()));
            last + last - first
        });
        let [low, high] = each!(half in 2 => {
            // The first product moves each of four rows to its own byte.
            let rows = ((rows >> (4 * half as u32) & 0xf) * 0x20_4081) & 0x0101_0101;
            rows * columns
        });
        let (first, second) = low.interleave(high);
        self.blocks = bytemuck::cast([Stored::of(first), Stored::of(second)]);
        let [width, height] =
            each!(axis in 2 => (bounds[axis][1] >> BLOCK.ilog2()) - (bounds[axis][0] >> BLOCK.ilog2()) + 1);
        self.large = (width * height).simd_gt(FEW_BLOCKS).to_bitmask();
    }
}

/// `1 << exponents`, by way of floats, since not every instruction set shifts each lane by its own count.
#[inline(always)]
fn power_of_two<S: Simd>(exponents: Ints<S>) -> Ints<S> {
    ((exponents + 127) << 23).bitcast::<Floats<S>>().to_int()
}

impl Edges {
    /// As [`Edge`](crate::triangle::edge::Edge), between points that are measured from the tile's middle.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        from: [Ints<S>; 2],
        to: [Ints<S>; 2],
        bottom_right: Mask<S>,
        multisample: bool,
    ) {
        // Inside the guard band a function changes by less than this from a tile's middle to any corner.
        const FAR: f32 = (1 << 30) as f32;
        const BELOW_GRID: i32 = (1 << GRID_BITS) - 1;
        let [across, down] = [to[1] - from[1], from[0] - to[0]];
        let [first, second] = [bottom_right.select(-down, across), bottom_right.select(-across, down)];
        let owns_ties = first.simd_gt(0) | first.simd_eq(0) & second.simd_gt(0);
        // Wrapping integers are exact where the edge passes near the tile, and floats tell where it does.
        let fine = across * (from[0] & BELOW_GRID) + down * (from[1] & BELOW_GRID);
        let fine = (owns_ties.select(fine, fine + 1) + BELOW_GRID) >> GRID_BITS;
        let exact = across * (from[0] >> GRID_BITS) + down * (from[1] >> GRID_BITS) + fine;
        let rough =
            (floats(across) * floats(from[0]) + floats(down) * floats(from[1])) / (1 << GRID_BITS) as f32;
        let limit = rough.abs().simd_lt(FAR).select(exact, rough.max(-FAR).min(FAR).to_int()) - 1;

        let low = (1 << SPLIT) - 1;
        self.steps = [
            Stored::of(across & low | (down & low) << 16),
            Stored::of(across >> SPLIT & 0xffff | down >> SPLIT << 16),
        ];
        if multisample {
            self.limits = each!(sample in 4 => {
                let [x, y] = sample_offset(sample);
                Stored::of(limit - (across * x + down * y))
            });
        } else {
            self.limits[0] = Stored::of(limit);
        }
        // From a block's middle to its outermost samples.
        let reach =
            (across.abs() + down.abs()) * (BLOCK_EIGHTHS / 2 - if multisample { 1 } else { EIGHTHS / 2 });
        self.block_limits = [Stored::of(limit - reach), Stored::of(limit + reach)];
    }
}
