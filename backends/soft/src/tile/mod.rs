//! Draws the picture a tile at a time.
//!
//! Triangles first meet only the depth buffer, and leave a *patch* for each block of 4 × 4 pixels in which
//! a sample passed. Walking the patches backward then strikes out the samples that a later one hides. What is
//! left is shaded and stored in the order that it was drawn, so blending needs no other path.

mod planes;
mod prepare;
mod raster;
mod shade;
mod store;
mod trace;

use bytemuck::Zeroable;
use grapnel_hal::{Image, Size};

use self::planes::Planes;
use self::prepare::Prepared;
use self::raster::DepthPlane;
use self::shade::Shading;
pub use self::store::Quantiser;
pub use self::trace::Tracer;
use crate::frame::Frame;
use crate::geometry::{Chunk, Triangle};
use crate::lanes::*;
use crate::thread_pool::ThreadPool;

/// The side of a tile, in pixels. Its blocks are the bits of a `u64`.
pub const TILE: usize = 32;
/// The side of a block, in pixels. Its pixels are the lanes of a vector.
pub const BLOCK: usize = 4;
const BLOCKS_ACROSS: usize = TILE / BLOCK;
const BLOCKS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;
/// Tiles side by side that a thread takes at once, so that two threads seldom write to one cache line.
const TILES_PER_STRIP: usize = 3;

/// A tile is shaded early when it has this many triangles or patches waiting. The picture is the same.
const MOST_TRIANGLES: usize = 1024;
const MOST_PATCHES: usize = 2048;

/// Rows of RGBA pixels to draw on.
pub struct Surface<'a> {
    pub bytes: &'a mut [u8],
    /// Pixels from one row to the next.
    pub pitch: usize,
    pub size: Size,
}

/// The rows of a few tiles; empty below the surface.
struct Strip<'a> {
    band: usize,
    first_column: usize,
    rows: [&'a mut [u8]; TILE],
}

impl<'a> Surface<'a> {
    pub fn of(image: &'a mut Image) -> Self {
        Self { size: image.size(), pitch: image.size().width as usize, bytes: image.bytes_mut() }
    }

    fn strips(self) -> impl Iterator<Item = Strip<'a>> + Send {
        let (width, pitch) = (self.size.width as usize, self.pitch * 4);
        self.bytes.chunks_mut(pitch * TILE).enumerate().flat_map(move |(band, bytes)| {
            let mut rows =
                bytes.chunks_mut(pitch).map(|row| row[..width * 4].chunks_mut(TILES_PER_STRIP * TILE * 4));
            let mut rows: [_; TILE] = std::array::from_fn(|_| rows.next());
            (0..width.div_ceil(TILE)).step_by(TILES_PER_STRIP).map(move |first_column| Strip {
                band,
                first_column,
                rows: rows.each_mut().map(|row| row.as_mut().and_then(Iterator::next).unwrap_or_default()),
            })
        })
    }
}

/// The samples of one block that one triangle won.
#[derive(Clone, Copy, Zeroable)]
struct Patch {
    /// Sixteen pixels for each sample.
    samples: u64,
    /// Its place in [`Tile::waiting`].
    triangle: u16,
    block: u8,
    /// Whether it hides what was drawn before it.
    opaque: bool,
}

impl Patch {
    /// The pixels in which it has any sample.
    #[inline(always)]
    fn pixels(&self) -> u64 {
        let half = self.samples | self.samples >> 32;
        (half | half >> 16) & 0xffff
    }
}

/// A triangle that has patches.
#[derive(Clone, Copy, Zeroable)]
struct Waiting {
    /// Its chunk in the high half, and its place there in the low one.
    place: u32,
    /// [`Triangle::tag`].
    tag: u32,
}

/// What a tile is drawn from, and where it lies.
struct Job<'a> {
    frame: &'a Frame<'a>,
    chunks: &'a [Chunk],
    /// Its first pixel.
    origin: [i32; 2],
    samples: usize,
    quantiser: &'a Quantiser,
}

impl Job<'_> {
    #[inline(always)]
    fn triangle(&self, place: u32) -> &Triangle {
        &self.chunks[place as usize >> 16].triangles[place as usize & 0xffff]
    }

    /// The place of a triangle's look in the plan.
    #[inline(always)]
    fn look(&self, tag: u32) -> u32 {
        self.frame.plan.batches[Triangle::batch_of(tag)].look
    }
}

/// One thread's memory. Buffers of samples hold a block's together, one vector for each.
#[derive(Zeroable)]
struct Tile {
    colors: [Stored; BLOCKS * 4],
    /// Nearness, in steps.
    depths: [Stored; BLOCKS * 4],
    /// The places of triangles whose bounds reach the tile.
    found: [i32; MOST_TRIANGLES + LANES],
    prepared: Prepared,
    waiting: [Waiting; MOST_TRIANGLES],
    /// For those of `waiting` that are cut-outs.
    cut_outs: [DepthPlane; MOST_TRIANGLES],
    waiting_len: usize,
    patches: [Patch; MOST_PATCHES],
    patches_len: usize,
    /// Whether a cut-out is waiting, so that the depth buffer is not up to date.
    depths_pending: bool,
    /// The places of the triangles being shaded.
    visible: [u32; MOST_TRIANGLES],
    planes: Planes,
    /// Each fragment's pixel and triangle, then its colour.
    fragments: [Stored; MOST_PATCHES + 1],
    shading: Shading,
    fragments_covered: u64,
}

/// A [`Tile`] for each thread.
#[derive(Default)]
pub struct Tiles(Vec<Tile>);

impl Tiles {
    /// Draws the `world` on a cleared surface, if it is given, and then the `overlay` over what the surface holds.
    /// Returns how many fragments were covered.
    pub fn draw(
        &mut self,
        frame: &Frame,
        world: Option<&[Chunk]>,
        overlay: &[Chunk],
        surface: Surface,
        pool: &mut ThreadPool,
    ) -> u64 {
        if self.0.len() != pool.threads() {
            self.0 = bytemuck::zeroed_vec(pool.threads());
        }
        let quantiser = Quantiser::new(frame.precision.color, |lane| [lane % BLOCK, lane / BLOCK]);
        pool.share_with(&mut self.0, surface.strips(), |tile, mut strip| {
            for column in 0..strip.rows[0].len().div_ceil(TILE * 4) {
                let origin = [strip.first_column + column, strip.band].map(|tiles| (tiles * TILE) as i32);
                let overlay = Job { frame, chunks: overlay, origin, samples: 1, quantiser: &quantiser };
                tile.draw_layers(world, &overlay, &mut strip.rows, column * TILE * 4);
            }
        });
        self.0.iter_mut().map(|tile| std::mem::take(&mut tile.fragments_covered)).sum()
    }
}

impl Job<'_> {
    /// The tile's column and row.
    fn position(&self) -> [usize; 2] {
        self.origin.map(|pixels| pixels as usize / TILE)
    }

    fn is_reached(&self) -> bool {
        let [column, band] = self.position();
        self.chunks.iter().flat_map(|chunk| &chunk.bands[band]).any(|entry| {
            let [_, _, first, last] = entry.to_le_bytes();
            (first..=last).contains(&(column as u8))
        })
    }
}

impl Tile {
    /// Fills `rows` from byte `offset`.
    fn draw_layers(
        &mut self,
        world: Option<&[Chunk]>,
        overlay: &Job,
        rows: &mut [&mut [u8]; TILE],
        offset: usize,
    ) {
        let overlaid = overlay.is_reached();
        if world.is_none() && !overlaid {
            return;
        }
        for row in rows.iter() {
            [0, TILE * 2, TILE * 4 - 1]
                .into_iter()
                .for_each(|byte| prefetch(row.as_ptr().wrapping_add(offset + byte)));
        }
        if let Some(chunks) = world {
            let job =
                Job { chunks, samples: if overlay.frame.target.multisample { 4 } else { 1 }, ..*overlay };
            self.clear(&job);
            self.draw(&job);
            self.resolve(&job);
        } else {
            self.copy_from(rows, offset);
        }
        if overlaid {
            self.depths[..BLOCKS].fill(Stored::default());
            self.draw(overlay);
        }
        self.copy_to(rows, offset);
    }

    #[inline(never)]
    fn draw(&mut self, job: &Job) {
        let [column, band] = job.position();
        let mut found = 0;
        dispatch!(job.frame.level, simd => for (index, chunk) in job.chunks.iter().enumerate() {
            for entries in chunk.bands[band].as_chunks().0 {
                let entries = Ints::load_array_ref(simd, entries);
                let reach = (entries >> 16 & 0xff).simd_le(column as i32) & (entries >> 24 & 0xff).simd_ge(column as i32);
                (entries & 0xffff | (index << 16) as i32).compress(reach).store_slice(&mut self.found[found..][..LANES]);
                found += reach.to_bitmask().count_ones() as usize;
                if found > MOST_TRIANGLES {
                    self.rasterise(job, std::mem::take(&mut found));
                }
            }
        });
        self.rasterise(job, found);
        self.flush(job);
    }

    /// Shades and stores what is waiting.
    #[inline(never)]
    fn flush(&mut self, job: &Job) {
        let end = std::mem::take(&mut self.patches_len);
        let mut hidden = [0u64; BLOCKS];
        let mut start = end;
        for index in (0..end).rev() {
            let mut patch = self.patches[index];
            let hidden = &mut hidden[usize::from(patch.block) % BLOCKS];
            patch.samples &= !*hidden;
            *hidden |= patch.samples * u64::from(patch.opaque);
            self.patches[start - 1] = patch;
            start -= usize::from(patch.samples != 0);
        }
        while start < end {
            let look = job.look(self.waiting[usize::from(self.patches[start].triangle)].tag);
            let run = self.list_fragments(job, start..end, look);
            let look = &job.frame.plan.looks[look as usize];
            self.planes.set_up(job, look, &self.visible[..run.triangles]);
            self.shading.shade(job, look, &self.planes, &mut self.fragments[..run.fragments.div_ceil(LANES)]);
            self.store(job, look.material.blend, start..start + run.patches);
            start += run.patches;
        }
        (self.waiting_len, self.depths_pending) = (0, false);
    }

    /// Packs the fragments of the first `patches`, as far as they have one look.
    #[inline(never)]
    fn list_fragments(&mut self, job: &Job, patches: std::ops::Range<usize>, look: u32) -> Run {
        let fragments: &mut [i32] = bytemuck::cast_slice_mut(&mut self.fragments);
        dispatch!(job.frame.level, simd => {
            let (mut run, mut previous) = (Run::default(), u16::MAX);
            let lanes = by_lane!(simd, lane => lane % 4 + lane / 4 * 256);
            for patch in &self.patches[patches] {
                let waiting = self.waiting[usize::from(patch.triangle) % MOST_TRIANGLES];
                if job.look(waiting.tag) != look {
                    break;
                }
                run.triangles += usize::from(patch.triangle != std::mem::replace(&mut previous, patch.triangle));
                let (slot, block) = ((run.triangles - 1) % MOST_TRIANGLES, usize::from(patch.block));
                self.visible[slot] = waiting.place;
                let first = (block % BLOCKS_ACROSS * BLOCK) | (block / BLOCKS_ACROSS * BLOCK) << 8 | slot << 16;
                let own = (lanes + first as i32).compress(Mask::from_bitmask(simd, patch.pixels()));
                own.store_slice(&mut fragments[run.fragments..][..LANES]);
                run.fragments += patch.pixels().count_ones() as usize;
                run.patches += 1;
            }
            Ints::splat(simd, fragments[run.fragments - 1]).store_slice(&mut fragments[run.fragments..][..LANES]);
            run
        })
    }
}

/// How much is shaded with one look.
#[derive(Default)]
struct Run {
    patches: usize,
    triangles: usize,
    fragments: usize,
}
