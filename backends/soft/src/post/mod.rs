//! The post passes, as the steps and taps that [`Post`] lists.

mod picture;
mod taps;

use glam::Vec2;
use grapnel_hal::{ColorDepth, Grade, Post, Size, Tap};

use self::picture::MARGIN;
pub use self::picture::Picture;
use self::taps::{Columns, Rows, Sums, Taps};
use crate::lanes::*;
use crate::thread_pool::ThreadPool;
use crate::tile::{Quantiser, Surface};

/// Rows that a thread takes at once.
const ROWS_PER_JOB: usize = 8;
/// Reads the whole of a picture, for the whole of another.
const WHOLE: Tap = Tap { scale: Vec2::ONE, offset: Vec2::ZERO, weight: 1.0 };

#[derive(Default)]
pub struct Filters {
    /// What [`Self::apply`] reads.
    pub input: Picture,
    glow: Picture,
    rays: Picture,
    taps: Taps,
    /// Reads `glow` and `rays`.
    enlarge: Taps,
    /// For each thread.
    lines: Vec<Lines>,
}

/// One thread's memory for a row.
#[derive(Default)]
struct Lines {
    sums: Vec<Sums>,
    /// What `glow` and `rays` add to each channel, before it is enlarged across.
    light: [Vec<Stored>; 3],
    /// The sums of four rows of pixels: red and blue as a pair, then green.
    blocks: [Vec<Stored>; 2],
}

/// The threads that fill a picture.
struct Workers<'a> {
    level: Level,
    pool: &'a mut ThreadPool,
    lines: &'a mut [Lines],
}

impl Filters {
    /// Filters [`Self::input`] into `output`, which has its size.
    pub fn apply(
        &mut self,
        post: &Post,
        depth: ColorDepth,
        output: Surface,
        level: Level,
        pool: &mut ThreadPool,
    ) {
        let Self { input, glow, rays, taps, enlarge, lines } = self;
        let (size, small) = (input.size, Post::small_size(input.size));
        let mut workers = Workers::new(level, pool, lines, size);
        if post.needs_glow() {
            workers.fill(glow.reshape(small), &|lines, y, row| lines.shrink(level, post, input, y, row));
            workers.sum(taps, &Post::blur_taps(size, Vec2::X), glow, rays.reshape(small));
            workers.sum(taps, &Post::blur_taps(size, Vec2::Y), rays, glow.reshape(small));
            if let Some(shafts) = post.shafts {
                workers.sum(taps, &shafts.taps(), glow, rays.reshape(small));
            }
        }

        let smear = post.speed_taps();
        taps.set(level, if post.speed_blur > 0.0 { &smear } else { &[WHOLE] }, size, size);
        enlarge.set(level, &[Post::enlarge_tap(size)], small, size);
        let lights = [(&*glow, [post.bloom; 3]), (&*rays, post.shafts.unwrap_or_default().color.into())];
        let quantisers = [0, 1, 2, 3].map(|y| Quantiser::new(depth, |x| [x, y]));
        workers.fill(output, &|lines, y, row| {
            taps.sum(level, input, y, &mut lines.sums);
            let mut is_dark = true;
            for (source, gain) in lights.into_iter().filter(|(_, gain)| *gain != [0.0; 3]) {
                let rows = enlarge.rows(0, source, y);
                if !rows.are_black() {
                    lines.add_light(level, rows, gain, source.pitch(), std::mem::take(&mut is_dark));
                }
            }
            if !is_dark {
                lines.spread_light(level, enlarge.columns());
            }
            lines.finish(level, &Finish { grade: post.grade, quantiser: quantisers[y % 4], size }, y, row);
        });
    }

    /// Fills `output` with a picture that is no larger, filtered bilinearly.
    pub fn stretch(&mut self, picture: &Picture, output: Surface, level: Level, pool: &mut ThreadPool) {
        Workers::new(level, pool, &mut self.lines, output.size).sum(
            &mut self.taps,
            &[WHOLE],
            picture,
            output,
        );
    }
}

type FillRow<'a> = &'a (dyn Fn(&mut Lines, usize, &mut [u8]) + Sync);

impl<'a> Workers<'a> {
    /// For pictures up to `size`.
    fn new(level: Level, pool: &'a mut ThreadPool, lines: &'a mut Vec<Lines>, size: Size) -> Self {
        let len = (size.width as usize).div_ceil(LANES).next_multiple_of(4) + MARGIN;
        lines.resize_with(pool.threads(), Lines::default);
        for Lines { sums, light, blocks } in lines.iter_mut() {
            sums.resize(len, Sums::default());
            for line in light.iter_mut().chain(blocks) {
                line.resize(len, Stored::default());
            }
        }
        Self { level, pool, lines }
    }

    fn fill(&mut self, output: Surface, fill: FillRow) {
        let pitch = output.pitch * 4;
        let jobs = output.bytes.chunks_mut(pitch * ROWS_PER_JOB).enumerate();
        self.pool.share_with(self.lines, jobs, |lines, (job, rows)| {
            (job * ROWS_PER_JOB..).zip(rows.chunks_mut(pitch)).for_each(|(y, row)| fill(lines, y, row));
        });
    }

    /// Fills `output` with the sum of `list`, which is set up in `taps`.
    fn sum(&mut self, taps: &mut Taps, list: &[Tap], source: &Picture, output: Surface) {
        let (level, size) = (self.level, output.size);
        taps.set(level, list, source.size, size);
        let finish = Finish { grade: None, quantiser: Quantiser::EXACT, size };
        self.fill(output, &|lines, y, row| {
            taps.sum(level, source, y, &mut lines.sums);
            lines.finish(level, &finish, y, row);
        });
    }
}

/// What turns a row's sums into pixels.
#[derive(Clone, Copy)]
struct Finish {
    grade: Option<Grade>,
    quantiser: Quantiser,
    size: Size,
}

impl Lines {
    /// Adds the first `vectors` of `rows` to the light, or if `first`, replaces it.
    #[inline(never)]
    fn add_light(&mut self, level: Level, rows: Rows, gain: [f32; 3], vectors: usize, first: bool) {
        dispatch!(level, simd => for vector in 0..vectors {
            let color = rows.vector(simd, vector, gain);
            for (line, &own) in self.light.iter_mut().zip(&color) {
                line[vector] = Stored::of(if first { own } else { line[vector].floats(simd) + own });
            }
        });
    }

    /// Enlarges the light across, and adds it to the sums.
    #[inline(never)]
    fn spread_light(&mut self, level: Level, columns: &[Columns]) {
        dispatch!(level, simd => {
            let lines = each!(i in 3 => &self.light[i][..self.light[0].len()]);
            for (sums, columns) in self.sums.iter_mut().zip(columns) {
                *sums = each!(i in 3 => Stored::of(sums[i].floats(simd) + columns.read(simd, lines[i])));
            }
        });
    }

    /// [`Post::shrink_taps`] and [`Post::keep_bright`], for row `y` of the small picture.
    #[inline(never)]
    fn shrink(&mut self, level: Level, post: &Post, picture: &Picture, y: usize, row: &mut [u8]) {
        let row: &mut [Stored] = bytemuck::cast_slice_mut(row);
        let (rows, width) = (each!(i in 4 => picture.row(y * 4 + i)), picture.size.width as usize);
        let [red_blue, green] = &mut self.blocks;
        dispatch!(level, simd => {
            for vector in 0..picture.pitch() {
                let [a, b, c, d] = each!(i in 4 => split_bytes(rows[i][vector].ints(simd)));
                [red_blue[vector], green[vector]] = each!(i in 2 => Stored::of(a[i] + b[i] + c[i] + d[i]));
            }
            for sums in [&mut *red_blue, &mut *green] {
                let sums: &mut [i32] = bytemuck::cast_slice_mut(sums);
                let last = sums[width - 1];
                sums[width..width.next_multiple_of(4)].fill(last);
            }
            for (vector, pixels) in row.iter_mut().enumerate() {
                let [red_blue, green] = each!(i in 2 => {
                    let [a, b, c, d] = each!(part in 4 => [&*red_blue, &*green][i][vector * 4 + part].ints(simd));
                    sum_neighbours(sum_neighbours(a, b), sum_neighbours(c, d))
                });
                let color = each!(i in 3 => floats([red_blue, green, red_blue >> 16][i] & 0xffff) / 16.0);
                let luma = dot((Post::LUMA / 255.0).into(), color);
                let share = unit((luma - post.threshold) * (1.0 / (1.0 - post.threshold)));
                *pixels = Stored::of(pack(each!(i in 3 => color[i] * share), Ints::splat(simd, OPAQUE)));
            }
        });
    }

    /// Grades and rounds the sums into row `y`.
    #[inline(never)]
    fn finish(&self, level: Level, finish: &Finish, y: usize, row: &mut [u8]) {
        dispatch!(level, simd => {
            let Finish { grade, quantiser, size } = *finish;
            let from_centre = |pixel: f32, side: u32| (pixel + 0.5) / side as f32 - 0.5;
            let (left, down) = (from_centre(0.0, size.width), from_centre(y as f32, size.height));
            let (per_pixel, pitch) = (1.0 / size.width as f32, row.len());
            for (vector, (bytes, sums)) in row.chunks_mut(LANES * 4).zip(&self.sums).enumerate() {
                prefetch(bytes.as_ptr().wrapping_add(pitch));
                let mut color = each!(i in 3 => sums[i].floats(simd).min(255.0));
                if let Some(grade) = &grade {
                    let across = floats(by_lane!(simd, lane => lane) + (vector * LANES) as i32) * per_pixel + left;
                    color = graded(grade, color, across * across + down * down);
                }
                let pixels = quantiser.dithered(pack(color, Ints::splat(simd, OPAQUE))).to_bytes();
                match bytes.first_chunk_mut() {
                    Some(whole) => pixels.store_array(whole),
                    None => bytes.copy_from_slice(&pixels.to_array()[..bytes.len()]),
                }
            }
        });
    }
}

/// The sums of lanes 0 and 1, 2 and 3, and so on through both vectors.
#[inline(always)]
fn sum_neighbours<S: Simd>(first: Ints<S>, second: Ints<S>) -> Ints<S> {
    let (even, odd) = first.deinterleave(second);
    even + odd
}

/// [`Grade::apply`] on channels from 0 to 255, at a squared distance from the picture's centre.
#[inline(always)]
fn graded<S: Simd>(grade: &Grade, color: [Floats<S>; 3], squared: Floats<S>) -> [Floats<S>; 3] {
    let lift = 127.5 * (1.0 - grade.contrast);
    let luma = dot((Post::LUMA * grade.contrast).into(), color) + lift;
    let (grey, brightness) = (luma * (1.0 - grade.saturation), luma.max(0.0).min(255.0));
    let light = 1.0 - squared * (2.0 * grade.vignette);
    each!(i in 3 => {
        let tone = brightness * (grade.highlights[i] - grade.shadows[i])
            + (grade.shadows[i] * 255.0 + lift * grade.saturation);
        ((color[i] * (grade.contrast * grade.saturation) + grey + tone) * light).max(0.0).min(255.0)
    })
}
