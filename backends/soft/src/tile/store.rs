//! A tile's colours: clearing, blending, rounding to the target's depth, and resolving.

use std::ops::Range;

use grapnel_hal::{Blend, ColorDepth};

use super::depth::nearness;
use super::*;

/// Rounds 16 pixels to a [`ColorDepth`]. They stay four bytes each.
#[derive(Clone, Copy)]
pub struct Quantiser {
    /// What is added to each channel and what is taken away; `None` if colours are stored as they are.
    dither: Option<[Stored; 2]>,
    /// The bits of a pixel that are kept.
    kept: i32,
    /// Each shift that repeats kept bits in lower ones, with the bits that it fills. Only the first
    /// `repeat_count` are used.
    repeats: [(u32, i32); 7],
    repeat_count: usize,
}

impl Quantiser {
    /// Leaves colours as they are.
    pub const EXACT: Self = Self { dither: None, kept: !0, repeats: [(0, 0); 7], repeat_count: 0 };

    /// `pixel` gives each lane's column and row.
    pub fn new(depth: ColorDepth, pixel: impl Fn(usize) -> [usize; 2]) -> Self {
        let mut quantiser = Self::EXACT;
        if depth.is_exact() {
            return quantiser;
        }
        let dither = depth.dither().unwrap_or_default();
        let offsets = |sign: i32| {
            Stored(std::array::from_fn(|lane| {
                let [x, y] = pixel(lane);
                (i32::from(dither[y % 4][x % 4]) * sign).max(0) * 0x01_0101
            }))
        };
        quantiser.dither = Some([offsets(1), offsets(-1)]);
        let mask = |of_channel: &dyn Fn(u8) -> u8| {
            let [r, g, b] = depth.bits().map(of_channel);
            i32::from_le_bytes([r, g, b, 0])
        };
        quantiser.kept = OPAQUE | mask(&|bits| u8::MAX << (8 - bits));
        for shift in 1..8u8 {
            let filled = mask(&|bits| if shift.is_multiple_of(bits) { u8::MAX >> shift } else { 0 });
            if filled != 0 {
                quantiser.repeats[quantiser.repeat_count] = (shift.into(), filled);
                quantiser.repeat_count += 1;
            }
        }
        quantiser
    }

    #[inline(always)]
    pub fn dithered<S: Simd>(&self, colors: Ints<S>) -> Ints<S> {
        let Some(dither) = &self.dither else { return colors };
        let [up, down] = each!(i in 2 => dither[i].ints(colors.simd).to_bytes());
        self.cut(colors.to_bytes().saturating_add(up).saturating_sub(down).bitcast())
    }

    /// [`ColorDepth::cut`] for each lane.
    #[inline(always)]
    fn cut<S: Simd>(&self, colors: Ints<S>) -> Ints<S> {
        let kept = colors & self.kept;
        let mut widened = kept;
        for &(shift, filled) in &self.repeats[..self.repeat_count] {
            widened |= kept >> shift & filled;
        }
        widened
    }
}

/// `values / 255`, to the nearest.
#[inline(always)]
fn over_255<S: Simd>(values: Pairs<S>) -> Pairs<S> {
    let raised = values + 128;
    (raised + (raised >> 8)) >> 8
}

/// `fragments` over `picture`, for the two kinds that read it.
#[inline(always)]
fn blended<S: Simd>(blend: Blend, fragments: Ints<S>, picture: Ints<S>) -> Ints<S> {
    let alpha = fragments >> 24 & 0xff;
    let alpha: Pairs<S> = (alpha | alpha << 16).bitcast();
    let (own, behind) = (split_bytes(fragments), split_bytes(picture));
    if blend == Blend::Additive {
        let light = join_bytes(each!(i in 2 => over_255(own[i] * alpha)));
        light.to_bytes().saturating_add(picture.to_bytes()).bitcast()
    } else {
        join_bytes(each!(i in 2 => over_255(own[i] * alpha + behind[i] * (alpha ^ 0xff)))) | OPAQUE
    }
}

impl Tile {
    #[inline(never)]
    pub(super) fn clear(&mut self, job: &Job) {
        let color = i32::from_le_bytes(job.frame.target.clear.to_array()) | OPAQUE;
        dispatch!(job.frame.level, simd => {
            self.colors[..BLOCKS * job.samples].fill(Stored::of(job.quantiser.cut(Ints::splat(simd, color))));
        });
        self.depths[..BLOCKS * job.samples].fill(Stored::default());
    }

    /// Stores the shaded fragments of `patches`.
    #[inline(never)]
    pub(super) fn store(&mut self, job: &Job, blend: Blend, patches: Range<usize>) {
        match job.samples {
            1 => dispatch!(job.frame.level, simd => self.store_all::<_, 1>(simd, job, blend, patches)),
            _ => dispatch!(job.frame.level, simd => self.store_all::<_, 4>(simd, job, blend, patches)),
        }
    }

    #[inline(always)]
    fn store_all<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        job: &Job,
        blend: Blend,
        patches: Range<usize>,
    ) {
        let mut fragments: &[i32] = bytemuck::cast_slice(&self.fragments);
        for patch in self.patches.iter(patches) {
            let own =
                Ints::from_slice(simd, &fragments[..LANES]).expand(Mask::from_bitmask(simd, patch.pixels()));
            fragments = &fragments[patch.pixels().count_ones() as usize..];
            let block = patch.block;
            let colors = &mut self.colors[block * N..][..N];
            if blend == Blend::Opaque {
                let own = job.quantiser.dithered(own);
                for (sample, color) in colors.iter_mut().enumerate() {
                    let won = patch.mask(simd, sample);
                    *color = Stored::of(won.select(own, color.ints(simd)));
                }
                continue;
            }
            for (sample, color) in colors.iter_mut().enumerate() {
                let (mut won, old) = (patch.mask(simd, sample), color.ints(simd));
                let new = if blend == Blend::CutOut {
                    // Only now is it known which samples hide others, so the test is made again.
                    let nearness = nearness(simd, &self.depth_planes, &patch, sample);
                    let depth = &mut self.depths[block * N + sample];
                    won &= own.simd_lt(0) & nearness.simd_ge(depth.ints(simd));
                    *depth = Stored::of(won.select(nearness, depth.ints(simd)));
                    own | OPAQUE
                } else {
                    // Dither would otherwise change the picture under the clear parts of a sprite.
                    won &= (own & OPAQUE).simd_ne(0);
                    blended(blend, own, old)
                };
                *color = Stored::of(won.select(job.quantiser.dithered(new), old));
            }
        }
    }

    /// Averages each pixel's samples, leaving one.
    #[inline(never)]
    pub(super) fn resolve(&mut self, job: &Job) {
        if job.samples == 1 {
            return;
        }
        dispatch!(job.frame.level, simd => for block in 0..BLOCKS {
            let [a, b, c, d] = each!(sample in 4 => split_bytes(self.colors[block * 4 + sample].ints(simd)));
            let mean = join_bytes(each!(i in 2 => (a[i] + b[i] + c[i] + d[i] + 2) >> 2));
            self.colors[block] = Stored::of(job.quantiser.cut(mean));
        });
    }

    #[inline(never)]
    pub(super) fn copy_to(&mut self, rows: &mut [&mut [u8]; TILE], offset: usize) {
        self.exchange(rows, offset, |own, theirs| theirs.copy_from_slice(own));
    }

    #[inline(never)]
    pub(super) fn copy_from(&mut self, rows: &mut [&mut [u8]; TILE], offset: usize) {
        self.exchange(rows, offset, |own, theirs| own.copy_from_slice(theirs));
    }

    /// Pairs the bytes of each row of each block with those of `rows`, from byte `offset`.
    #[inline(always)]
    fn exchange(&mut self, rows: &mut [&mut [u8]; TILE], offset: usize, copy: impl Fn(&mut [u8], &mut [u8])) {
        let pieces: &mut [Piece] = bytemuck::cast_slice_mut(&mut self.colors);
        for (y, row) in rows.iter_mut().enumerate() {
            let own = pieces[piece_of(0, y)..=piece_of(BLOCKS_ACROSS - 1, y)].as_flattened_mut();
            let row = row.get_mut(offset..).unwrap_or_default();
            let len = row.len().min(TILE * 4);
            let (whole, rest) = row[..len].as_chunks_mut::<{ size_of::<Piece>() }>();
            let mut own = own.chunks_mut(size_of::<Stored>());
            for (theirs, own) in whole.iter_mut().zip(&mut own) {
                copy(&mut own[..theirs.len()], theirs);
            }
            if let Some(own) = own.next() {
                copy(&mut own[..rest.len()], rest);
            }
        }
    }
}

/// One row of a block.
type Piece = [u8; BLOCK * 4];

/// Where row `y` of the tile crosses its `x`th column of blocks.
#[inline(always)]
fn piece_of(x: usize, y: usize) -> usize {
    (y / BLOCK * BLOCKS_ACROSS + x) * BLOCK + y % BLOCK
}
