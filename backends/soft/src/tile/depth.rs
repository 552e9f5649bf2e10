//! The depth test.

use super::*;

/// Floats: the columns of a block's pixels, for each column of blocks.
static COLUMNS: [Stored; BLOCKS_ACROSS] =
    table!(BLOCKS_ACROSS, block, lane => ((block * 4 + lane % 4) as f32).to_bits() as i32);
/// The same for rows.
static ROWS: [Stored; BLOCKS_ACROSS] =
    table!(BLOCKS_ACROSS, block, lane => ((block * 4 + lane / 4) as f32).to_bits() as i32);

/// The column and row in the tile of each pixel of a block.
#[inline(always)]
pub fn pixels_of<S: Simd>(simd: S, block: usize) -> [Floats<S>; 2] {
    [COLUMNS[block % BLOCKS_ACROSS].floats(simd), ROWS[block / BLOCKS_ACROSS % BLOCKS_ACROSS].floats(simd)]
}

/// How near 16 triangles are over a tile, in steps of the depth buffer.
#[derive(Clone, Copy, Zeroable)]
pub struct DepthPlanes {
    /// Floats: the nearness at each sample of the tile's first pixel, plus a half for rounding.
    pub nearness: [Stored; 4],
    /// Floats: how nearness grows per pixel across and down.
    pub growth: [Stored; 2],
}

/// The nearness of a patch's triangle at one sample of each pixel.
#[inline(always)]
pub fn nearness<S: Simd>(simd: S, planes: &[DepthPlanes; PACKS], patch: &Patch, sample: usize) -> Ints<S> {
    let (DepthPlanes { nearness, growth }, lane) = (&planes[patch.triangle / LANES], patch.triangle % LANES);
    let [first, across, down] =
        each!(term in 3 => f32::from_bits([&nearness[sample], &growth[0], &growth[1]][term].0[lane] as u32));
    let [x, y] = pixels_of(simd, patch.block);
    (x * across + y * down + first).to_int()
}

impl Tile {
    /// Strikes out the samples that fail, and stores the nearness of the opaque ones that pass.
    #[inline(never)]
    pub(super) fn test_depths(&mut self, job: &Job) {
        self.fragments_covered += match job.samples {
            1 => dispatch!(job.frame.level, simd => self.test_all::<_, 1>(simd)),
            _ => {
                // With one sample, the test is too quick for this to pay.
                self.patches.drop_empty(job.frame.level);
                dispatch!(job.frame.level, simd => self.test_all::<_, 4>(simd))
            }
        };
        self.patches.drop_empty(job.frame.level);
    }

    /// Returns how many fragments were tested.
    #[inline(always)]
    fn test_all<S: Simd, const N: usize>(&mut self, simd: S) -> u64 {
        let mut fragments = 0;
        for patch in self.patches.iter(0..self.patches.len) {
            fragments += u64::from(patch.pixels().count_ones());
        }
        for (patch, passed) in self.patches.iter_mut(0) {
            let depths = &mut self.depths.as_chunks_mut::<N>().0[patch.block];
            let mut updated = [Stored::default(); N];
            for sample in 0..N {
                // No stored nearness is negative, so a sample that is not covered fails.
                let own = nearness(simd, &self.depth_planes, &patch, sample);
                let own = patch.mask(simd, sample).select(own, Ints::splat(simd, -1));
                let old = depths[sample].ints(simd);
                updated[sample] = Stored::of(own.max(old));
                passed[sample] = own.simd_ge(old).to_bitmask() as u16;
            }
            if patch.opaque {
                *depths = updated;
            }
        }
        fragments
    }
}
