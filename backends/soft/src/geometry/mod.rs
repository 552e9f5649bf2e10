//! From a frame's draws to triangles on the screen, listed by bands of rows.

mod setup;
mod skin;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use grapnel_hal::FrameVertex;

pub use self::setup::Slopes;
pub use self::skin::pose;
use crate::frame::Frame;
use crate::lanes::{LANES, each, prefetch};
use crate::thread_pool::ThreadPool;
use crate::tile::TILE;
use crate::triangle::edge::Point;

/// Clipping makes at most seven triangles of one, and a chunk's triangles are numbered in 16 bits.
const LARGEST_CHUNK: usize = 8192;
const SMALLEST_CHUNK: usize = 1024;
/// In one screen's picture, since chunks are numbered in 16 bits too.
pub const MOST_TRIANGLES: usize = LARGEST_CHUNK * (u16::MAX as usize - 1);

/// A triangle that may cover a sample, on one cache line. Its colours and texture coordinates stay where they
/// are until it proves to be visible.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Triangle {
    pub corners: [Point; 3],
    /// In steps of the depth buffer: its value at the first corner, and its growth per pixel across and down.
    pub nearness: [f32; 3],
    /// The first and last column, then row, that it may cover.
    pub bounds: [[u16; 2]; 2],
    /// Its batch, above [`Self::FLAG_BITS`] flags.
    pub tag: u32,
    /// At each corner: one over W with perspective, and without it the depth in metres.
    pub distance: [f32; 3],
    /// Its place in its batch's indices, or in [`Chunk::cut`].
    pub source: u32,
}

impl Triangle {
    pub const CLOCKWISE: u32 = 1;
    /// It is part of a clipped triangle.
    pub const CUT: u32 = 2;
    pub const OPAQUE: u32 = 4;
    pub const CUT_OUT: u32 = 8;
    /// Its scissor passes through blocks of pixels.
    pub const SCISSORED: u32 = 16;
    /// Its fill rule is [`FillRule::BottomRight`](grapnel_hal::FillRule::BottomRight).
    pub const BOTTOM_RIGHT: u32 = 32;
    const FLAG_BITS: u32 = 6;

    pub fn batch_of(tag: u32) -> usize {
        (tag >> Self::FLAG_BITS) as usize
    }
}

/// The corners of a triangle that clipping made.
pub struct Cut {
    /// All but their positions.
    pub surface: [FrameVertex; 3],
    /// The share of clear air, for [`HazeSampling::PerVertex`](grapnel_hal::HazeSampling::PerVertex).
    pub clear_air: [f32; 3],
    /// [`Style::affine_weight`](grapnel_hal::Style::affine_weight), interpolated.
    pub weights: [f32; 3],
}

/// What became of a run of the frame's triangles, in their order.
#[derive(Default)]
// Threads fill neighbouring chunks at once, and must not share the cache lines that hold their lengths.
#[repr(align(128))]
pub struct Chunk {
    pub triangles: Vec<Triangle>,
    pub cut: Vec<Cut>,
    /// For each row of tiles, the triangles that reach it: an index in the low 16 bits, then the first and the
    /// last column of tiles in 8 bits each.
    pub bands: Vec<Vec<i32>>,
}

impl Chunk {
    /// Fills a band to whole vectors. No column lies between its ends.
    const PADDING: i32 = 1 << 16;

    fn reset(&mut self, height: u32) {
        self.triangles.clear();
        self.cut.clear();
        self.bands.iter_mut().for_each(Vec::clear);
        // With room from the start, a moving camera does not keep finding a list to grow.
        self.triangles.reserve(LARGEST_CHUNK);
        self.cut.reserve(SMALLEST_CHUNK);
        let bands = (height as usize).div_ceil(TILE).max(self.bands.len());
        self.bands.resize_with(bands, || Vec::with_capacity(LARGEST_CHUNK));
    }

    #[inline(always)]
    fn push(&mut self, triangle: Triangle) {
        let [[left, right], [top, bottom]] =
            each!(axis in 2 => each!(end in 2 => usize::from(triangle.bounds[axis][end]) / TILE));
        let entry = (self.triangles.len() | left << 16 | right << 24) as i32;
        prefetch(self.triangles.as_ptr().wrapping_add(self.triangles.len() + LANES));
        self.triangles.push(triangle);
        for band in &mut self.bands[top..bottom + 1] {
            band.push(entry);
        }
    }
}

#[derive(Default)]
pub struct Bins(Vec<Chunk>);

impl Bins {
    /// Sets up the frame's triangles. Returns those of the views, and those of the quads.
    pub fn fill(&mut self, frame: &Frame, pool: &mut ThreadPool) -> (&[Chunk], &[Chunk]) {
        let (world, all) = (frame.plan.world_triangles, frame.plan.triangles);
        let len = all.div_ceil(pool.threads() * 4).clamp(SMALLEST_CHUNK, LARGEST_CHUNK);
        let split =
            |all: Range<usize>| all.clone().step_by(len).map(move |start| start..all.end.min(start + len));
        let counts = [split(0..world).len(), split(world..all).len()];
        self.0.resize_with(self.0.len().max(counts[0] + counts[1]), Chunk::default);
        pool.share(split(0..world).chain(split(world..all)).zip(&mut self.0), |(triangles, chunk)| {
            chunk.reset(frame.target.size.height);
            setup::fill(frame, triangles, chunk);
            for band in &mut chunk.bands {
                band.resize(band.len().next_multiple_of(LANES), Chunk::PADDING);
            }
        });
        self.0[..counts[0] + counts[1]].split_at(counts[0])
    }
}
