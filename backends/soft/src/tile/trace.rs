//! Draws each tile one draw at a time, and notes what changed in between.

use grapnel_hal::Color;

use super::*;
use crate::frame::Batch;
use crate::{DrawTrace, Touch};

/// Triangles that are rasterised at once. So few never fill a tile, so their patches can be read before it is shaded.
const GROUP: usize = LANES;

/// Fills in the fragments and touches of a pass's traces.
pub struct Tracer<'a> {
    frame: &'a Frame<'a>,
    /// One for each batch.
    traces: &'a mut [DrawTrace],
    /// How many more touches may be noted.
    room: usize,
    tile: Box<Tile>,
    /// Where samples are averaged.
    spare: Box<Tile>,
}

/// The block and lane of a tile's pixel.
fn lane_of(x: usize, y: usize) -> (usize, usize) {
    (y / BLOCK * BLOCKS_ACROSS + x / BLOCK, y % BLOCK * BLOCK + x % BLOCK)
}

/// The depth in metres that a value in the depth buffer stands for.
fn metres(batch: &Batch, perspective: bool, steps: i32) -> f32 {
    let [near, far] = batch.near_far.map(f64::from);
    let [scale, offset] = batch.buffer.map(f64::from);
    let nearness = if scale > 0.0 { ((f64::from(steps) - offset) / scale).clamp(0.0, 1.0) } else { 0.0 };
    let depth = if perspective {
        far / (1.0 + nearness * (far - near) / near)
    } else {
        far - nearness * (far - near)
    };
    depth as f32
}

impl<'a> Tracer<'a> {
    pub fn new(frame: &'a Frame<'a>, traces: &'a mut [DrawTrace], room: usize) -> Self {
        Self { frame, traces, room, tile: bytemuck::zeroed_box(), spare: bytemuck::zeroed_box() }
    }

    /// Draws `chunks` on a cleared surface of `size`, or over a picture. Returns whether there was room.
    pub fn draw(&mut self, chunks: &[Chunk], size: Size, over: Option<&Image>) -> bool {
        let frame = self.frame;
        let quantiser = &Quantiser::new(frame.precision.color, |lane| [lane % BLOCK, lane / BLOCK]);
        let samples = if frame.target.multisample && over.is_none() { 4 } else { 1 };
        for top in (0..size.height as i32).step_by(TILE) {
            for left in (0..size.width as i32).step_by(TILE) {
                let job = Job { frame, chunks, origin: [left, top], samples, quantiser };
                if !self.draw_tile(&job, over) {
                    return false;
                }
            }
        }
        true
    }

    fn draw_tile(&mut self, job: &Job, over: Option<&Image>) -> bool {
        let [column, band] = job.position();
        let mut places = Vec::new();
        for (index, chunk) in job.chunks.iter().enumerate() {
            for entry in &chunk.bands[band] {
                let [_, _, first, last] = entry.to_le_bytes();
                if (first..=last).contains(&(column as u8)) {
                    places.push(entry & 0xffff | (index << 16) as i32);
                }
            }
        }
        self.tile.clear(job);
        if let Some(picture) = over {
            for (y, row) in picture.rows().skip(band * TILE).take(TILE).enumerate() {
                for (x, &color) in row.iter().skip(column * TILE).take(TILE).enumerate() {
                    let (block, lane) = lane_of(x, y);
                    self.tile.colors[block].0[lane] = bytemuck::cast(color);
                }
            }
        }
        let batch_of = |place: &i32| Triangle::batch_of(job.triangle(*place as u32).tag);
        for run in places.chunk_by(|one, next| batch_of(one) == batch_of(next)) {
            let noted = self.draw_batch(job, batch_of(&run[0]), run);
            let Some(room) = self.room.checked_sub(noted) else { return false };
            self.room = room;
        }
        true
    }

    /// Draws the triangles that one batch has in a tile, and returns how many pixels they cover.
    fn draw_batch(&mut self, job: &Job, index: usize, places: &[i32]) -> usize {
        let Self { tile, spare, .. } = self;
        let trace = &mut self.traces[index];
        let old_colors = tile.colors;
        let old_depths = tile.depths;
        let mut covered = [[0u8; LANES]; BLOCKS];
        let mut passed = [0u64; BLOCKS];
        for group in places.chunks(GROUP) {
            tile.found[..group.len()].copy_from_slice(group);
            tile.rasterise(job, group.len());
            for patch in tile.patches.iter(0..tile.patches.len) {
                trace.fragments += u64::from(patch.pixels().count_ones());
                for lane in set_bits(patch.pixels()) {
                    let count = &mut covered[patch.block][lane];
                    *count = count.saturating_add(1);
                }
            }
            tile.test_depths(job);
            for patch in tile.patches.iter(0..tile.patches.len) {
                trace.passed += u64::from(patch.pixels().count_ones());
                passed[patch.block] |= patch.pixels();
            }
            tile.shade_patches(job);
        }
        spare.colors = tile.colors;
        spare.resolve(job);

        let batch = &job.frame.plan.batches[index];
        let perspective = job.frame.plan.looks[batch.look as usize].perspective;
        let is_opaque = job.triangle(places[0] as u32).tag & Triangle::OPAQUE != 0;
        let before = trace.touches.len();
        for y in 0..TILE {
            for x in 0..TILE {
                let (block, lane) = lane_of(x, y);
                if covered[block][lane] == 0 {
                    continue;
                }
                let passed = passed[block] >> lane & 1 == 1;
                let mut is_written = passed && is_opaque;
                let mut nearest = None;
                for sample in block * job.samples..(block + 1) * job.samples {
                    is_written |= tile.colors[sample].0[lane] != old_colors[sample].0[lane];
                    if tile.depths[sample].0[lane] != old_depths[sample].0[lane] {
                        is_written = true;
                        nearest = nearest.max(Some(tile.depths[sample].0[lane]));
                    }
                }
                trace.touches.push(Touch {
                    x: job.origin[0] as u16 + x as u16,
                    y: job.origin[1] as u16 + y as u16,
                    covered: covered[block][lane],
                    passed,
                    color: is_written.then(|| bytemuck::cast::<_, Color>(spare.colors[block].0[lane])),
                    depth: nearest.map_or(0.0, |steps| metres(batch, perspective, steps)),
                });
            }
        }
        trace.touches.len() - before
    }
}
