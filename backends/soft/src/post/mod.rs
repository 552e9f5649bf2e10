//! The post passes, as the steps and taps that [`Post`] lists.

mod rows;

use grapnel_hal::{ColorDepth, Grade, Image, Post, Size, Tap};

use self::rows::{Axis, Line, Picture};
use crate::lanes::*;
use crate::thread_pool::ThreadPool;
use crate::tile::{Quantiser, Surface};

/// Rows that a thread takes at once.
const ROWS_PER_JOB: usize = 8;

#[derive(Default)]
pub struct Filters {
    picture: Picture,
    glow: Picture,
    rays: Picture,
    /// For each thread.
    lines: Vec<Lines>,
}

#[derive(Default)]
struct Lines {
    /// A tap's source, filtered down but not yet across.
    between: Line,
    sum: Line,
}

/// A tap for pictures of known sizes.
type Reading = ([Axis; 2], f32);

fn readings<const N: usize>(taps: [Tap; N], from: Size, to: Size) -> [Reading; N] {
    taps.map(|tap| (Axis::both(&tap, from, to), tap.weight))
}

impl Filters {
    /// Where the picture to be filtered is drawn.
    pub fn input(&mut self, size: Size) -> Surface<'_> {
        self.picture.reshape(size);
        Surface {
            pitch: self.picture.pitch() * LANES,
            bytes: bytemuck::cast_slice_mut(&mut self.picture.vectors),
            size,
        }
    }

    /// Filters [`Self::input`] into `screen`.
    pub fn apply(
        &mut self,
        post: &Post,
        depth: ColorDepth,
        screen: &mut Image,
        level: Level,
        pool: &mut ThreadPool,
    ) {
        let Self { picture, glow, rays, lines } = self;
        let (size, small) = (picture.size, Post::small_size(picture.size));
        lines.resize_with(pool.threads(), Lines::default);
        for Lines { between, sum } in lines.iter_mut() {
            between.fit(size.width.next_multiple_of(4 * LANES as u32));
            sum.fit(size.width);
        }
        glow.reshape(small);
        rays.reshape(small);
        if post.needs_glow() {
            each_row(pool, lines, glow, &|lines, y, row| lines.shrink(level, post, picture, y, row));
            let mut sum_taps = |from: &Picture, taps: &[Reading], to: &mut Picture| {
                each_row(pool, lines, to, &|lines, y, row| {
                    lines.gather(level, from, taps, y, row.len());
                    lines.round(level, row);
                });
            };
            sum_taps(glow, &readings(Post::blur_taps(size, glam::Vec2::X), small, small), rays);
            sum_taps(rays, &readings(Post::blur_taps(size, glam::Vec2::Y), small, small), glow);
            if let Some(shafts) = post.shafts {
                sum_taps(glow, &readings(shafts.taps(), small, small), rays);
            }
        }

        let smear = readings(post.speed_taps(), size, size);
        let smear = if post.speed_blur > 0.0 { &smear[..] } else { &[(smear[0].0, 1.0)] };
        let [across, down] = Axis::both(&Post::enlarge_tap(size), small, size);
        let lights = [(&*glow, [post.bloom; 3]), (&*rays, post.shafts.unwrap_or_default().color.into())];
        let quantisers = [0, 1, 2, 3].map(|y| Quantiser::new(depth, |x| [x, y]));
        let jobs = screen.bytes_mut().chunks_mut(size.width as usize * 4 * ROWS_PER_JOB).enumerate();
        pool.share_with(lines, jobs, |lines, (job, rows)| {
            for (y, row) in (job * ROWS_PER_JOB..).zip(rows.chunks_mut(size.width as usize * 4)) {
                lines.gather(level, picture, smear, y, picture.pitch());
                let mut dark = true;
                for (source, gain) in lights.into_iter().filter(|(_, gain)| *gain != [0.0; 3]) {
                    lines.between.add_rows(level, source, down, y, gain, std::mem::take(&mut dark));
                }
                if !dark {
                    lines.sum.add_columns(level, &lines.between, across, picture.pitch(), false);
                }
                lines.finish(level, post.grade.as_ref(), &quantisers[y % 4], size, y, row);
            }
        });
    }
}

type FillRow<'a> = &'a (dyn Fn(&mut Lines, usize, &mut [Stored]) + Sync);

fn each_row(pool: &mut ThreadPool, lines: &mut [Lines], picture: &mut Picture, fill: FillRow) {
    let pitch = picture.pitch();
    pool.share_with(
        lines,
        picture.vectors.chunks_mut(pitch * ROWS_PER_JOB).enumerate(),
        |lines, (job, rows)| {
            (job * ROWS_PER_JOB..).zip(rows.chunks_mut(pitch)).for_each(|(y, row)| fill(lines, y, row));
        },
    );
}

impl Lines {
    /// Leaves the sum of `taps` for row `y` in `sum`.
    fn gather(&mut self, level: Level, source: &Picture, taps: &[Reading], y: usize, vectors: usize) {
        for (index, &([across, down], weight)) in taps.iter().enumerate() {
            if across.is_identity() {
                self.sum.add_rows(level, source, down, y, [weight; 3], index == 0);
            } else {
                self.between.add_rows(level, source, down, y, [weight; 3], true);
                self.sum.add_columns(level, &self.between, across, vectors, index == 0);
            }
        }
    }

    #[inline(never)]
    fn round(&mut self, level: Level, row: &mut [Stored]) {
        dispatch!(level, simd => for (pixels, sum) in row.iter_mut().zip(self.sum.vectors()) {
            *pixels = Stored::of(pack(each!(i in 3 => sum[i].floats(simd)), Ints::splat(simd, OPAQUE)));
        });
    }

    /// [`Post::shrink_taps`] and [`Post::keep_bright`], for row `y` of the small picture.
    #[inline(never)]
    fn shrink(&mut self, level: Level, post: &Post, picture: &Picture, y: usize, row: &mut [Stored]) {
        let (rows, width) = (each!(i in 4 => picture.row(y * 4 + i)), picture.size.width as usize);
        let [red_blue, green, _] = &mut self.between.0;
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

    /// Grades and rounds `sum` into row `y` of the screen.
    #[inline(never)]
    fn finish(
        &mut self,
        level: Level,
        grade: Option<&Grade>,
        quantiser: &Quantiser,
        size: Size,
        y: usize,
        row: &mut [u8],
    ) {
        let from_centre = |pixel: f32, side: u32| (pixel + 0.5) / side as f32 - 0.5;
        let (left, down) = (from_centre(0.0, size.width), from_centre(y as f32, size.height));
        let (grade, per_pixel) = (grade.copied(), 1.0 / size.width as f32);
        dispatch!(level, simd => for (vector, (bytes, sum)) in row.chunks_mut(LANES * 4).zip(self.sum.vectors()).enumerate() {
            let mut color = each!(i in 3 => sum[i].floats(simd).min(255.0));
            if let Some(grade) = &grade {
                let across = floats(by_lane!(simd, lane => lane) + (vector * LANES) as i32) * per_pixel + left;
                color = graded(grade, color, across * across + down * down);
            }
            let pixels = quantiser.dithered(pack(color, Ints::splat(simd, OPAQUE))).to_bytes();
            match bytes.first_chunk_mut() {
                Some(whole) => pixels.store_array(whole),
                None => bytes.copy_from_slice(&pixels.to_array()[..bytes.len()]),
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
