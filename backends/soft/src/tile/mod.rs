//! Draws the picture a tile at a time.
//!
//! A triangle first leaves a *patch* for each block of 4 × 4 pixels in which it covers a sample. The patches then
//! meet the depth buffer, and walking them backward strikes out the samples that a later one hides. What is
//! left is shaded and stored in the order that it was drawn, so blending needs no other path.

mod coverage;
mod depth;
mod patches;
mod planes;
mod prepare;
mod shade;
mod store;
mod trace;

use bytemuck::Zeroable;
use grapnel_hal::{Image, Size};

use self::depth::DepthPlanes;
use self::patches::{MOST_PATCHES, Patch, Patches};
use self::planes::Planes;
use self::prepare::Prepared;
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

/// A tile is shaded early when this many triangles have reached it. The picture is the same.
const MOST_TRIANGLES: usize = 4096;
const PACKS: usize = MOST_TRIANGLES / LANES;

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
    /// The [`Triangle::tag`] of each.
    tags: [Stored; PACKS],
    depth_planes: [DepthPlanes; PACKS],
    prepared: Prepared,
    patches: Patches,
    /// Whether a cut-out is waiting, so that the depth buffer is not up to date.
    depths_pending: bool,
    /// The places of the triangles being shaded.
    visible: [u32; LANES],
    planes: Planes,
    /// Each fragment's pixel and triangle, then its colour.
    fragments: [Stored; LANES * BLOCKS + 1],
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
        let found = dispatch!(job.frame.level, simd => {
            let mut found = 0;
            for (index, chunk) in job.chunks.iter().enumerate() {
                for vectors in chunk.bands[band].as_chunks().0.chunks(u64::BITS as usize) {
                    // Most vectors have no triangle in this tile, and a loop with no stores passes those quickly.
                    let mut reaching = 0;
                    for entries in vectors.iter().rev() {
                        reaching = reaching << 1 | u64::from(reach(simd, entries, column).any_true());
                    }
                    for vector in set_bits(reaching) {
                        if found + LANES > MOST_TRIANGLES {
                            self.rasterise(job, std::mem::take(&mut found));
                            self.flush(job);
                        }
                        let reach = reach(simd, &vectors[vector], column);
                        let places = Ints::load_array_ref(simd, &vectors[vector]) & 0xffff | (index << 16) as i32;
                        places.compress(reach).store_slice(&mut self.found[found..][..LANES]);
                        found += reach.to_bitmask().count_ones() as usize;
                    }
                }
            }
            found
        });
        self.rasterise(job, found);
        self.flush(job);
    }

    /// Draws the patches, and empties their list.
    fn flush(&mut self, job: &Job) {
        self.test_depths(job);
        self.shade_patches(job);
    }

    /// Shades and stores the patches that have passed the depth test.
    #[inline(never)]
    fn shade_patches(&mut self, job: &Job) {
        self.patches.drop_hidden(job.frame.level);
        let (mut start, end) = (0, std::mem::take(&mut self.patches.len));
        while start < end {
            let look = job.look(tag_of(&self.tags, self.patches.get(start).triangle));
            let run = self.list_fragments(job, start..end, look);
            let look = &job.frame.plan.looks[look as usize];
            self.planes.set_up(job, look, &self.visible[..run.triangles]);
            self.shading.shade(job, look, &self.planes, &mut self.fragments[..run.fragments.div_ceil(LANES)]);
            self.store(job, look.material.blend, start..start + run.patches);
            start += run.patches;
        }
        self.depths_pending = false;
    }

    /// Packs the fragments of the first `patches`, as far as they have one look and at most 16 triangles.
    #[inline(never)]
    fn list_fragments(&mut self, job: &Job, patches: std::ops::Range<usize>, look: u32) -> Run {
        /// The column and row of each pixel, by blocks.
        static PIXELS: [Stored; BLOCKS] =
            table!(BLOCKS, block, lane => (block % 8 * 4 + lane % 4) | (block / 8 * 4 + lane / 4) << 8);
        let fragments: &mut [i32] = bytemuck::cast_slice_mut(&mut self.fragments);
        dispatch!(job.frame.level, simd => {
            let mut run = Run::default();
            let (mut previous, mut batch) = (usize::MAX, usize::MAX);
            for patch in self.patches.iter(patches) {
                run.triangles += usize::from(patch.triangle != std::mem::replace(&mut previous, patch.triangle));
                let tag = tag_of(&self.tags, patch.triangle);
                let is_new_batch = Triangle::batch_of(tag) != std::mem::replace(&mut batch, Triangle::batch_of(tag));
                if run.triangles > LANES || is_new_batch && job.look(tag) != look {
                    run.triangles -= 1;
                    break;
                }
                let slot = (run.triangles - 1) % LANES;
                self.visible[slot] = self.found[patch.triangle] as u32;
                let own = PIXELS[patch.block].ints(simd) | (slot << 16) as i32;
                let own = own.compress(Mask::from_bitmask(simd, patch.pixels()));
                own.store_slice(&mut fragments[run.fragments..][..LANES]);
                run.fragments += patch.pixels().count_ones() as usize;
                run.patches += 1;
            }
            Ints::splat(simd, fragments[run.fragments - 1]).store_slice(&mut fragments[run.fragments..][..LANES]);
            run
        })
    }
}

/// Which entries of a [band](Chunk::bands) reach a column of tiles.
#[inline(always)]
fn reach<S: Simd>(simd: S, entries: &[i32; LANES], column: usize) -> Mask<S> {
    let entries = Ints::load_array_ref(simd, entries);
    (entries >> 16 & 0xff).simd_le(column as i32) & (entries >> 24 & 0xff).simd_ge(column as i32)
}

#[inline(always)]
fn tag_of(tags: &[Stored; PACKS], triangle: usize) -> u32 {
    bytemuck::cast_slice(tags)[triangle]
}

/// How much is shaded at once.
#[derive(Default)]
struct Run {
    patches: usize,
    triangles: usize,
    fragments: usize,
}
