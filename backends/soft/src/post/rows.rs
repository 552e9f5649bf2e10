//! Bilinear taps, a row at a time. A tap only scales and shifts, so its two axes can be filtered in turn.

use grapnel_hal::{Size, Tap};

use crate::lanes::*;

/// Packed pixels, with each row in whole vectors.
#[derive(Default)]
pub struct Picture {
    pub size: Size,
    pub vectors: Vec<Stored>,
}

impl Picture {
    pub fn reshape(&mut self, size: Size) {
        self.size = size;
        self.vectors.resize(self.pitch() * size.height as usize, Stored::default());
    }

    /// Vectors in a row.
    pub fn pitch(&self) -> usize {
        (self.size.width as usize).div_ceil(LANES)
    }

    /// Row `y`, or the last.
    pub fn row(&self, y: usize) -> &[Stored] {
        &self.vectors[y.min(self.size.height as usize - 1) * self.pitch()..][..self.pitch()]
    }
}

/// One row of red, green and blue, as floats from 0 to 255.
#[derive(Default)]
pub struct Line(pub [Vec<Stored>; 3]);

impl Line {
    /// Makes room for `width` pixels and for a [`Window`] past them.
    pub fn fit(&mut self, width: u32) {
        let len = (width as usize).div_ceil(LANES) + 2;
        self.0.iter_mut().for_each(|channel| channel.resize(len.max(channel.len()), Stored::default()));
    }

    /// Its vectors of pixels.
    #[inline(always)]
    pub fn vectors(&mut self) -> impl Iterator<Item = [&mut Stored; 3]> {
        let [red, green, blue] = &mut self.0;
        red.iter_mut().zip(green).zip(blue).map(|((red, green), blue)| [red, green, blue])
    }

    /// Adds `gain` times the mix of two rows of `source` that `tap` reads for row `y` of `height`.
    #[inline(never)]
    pub fn add_rows(
        &mut self,
        level: Level,
        source: &Picture,
        at: Axis,
        y: usize,
        gain: [f32; 3],
        first: bool,
    ) {
        let position = at.position(y).clamp(0, at.last);
        let (upper, share) = ((position >> 16) as usize, (position >> 8 & 0xff) as u16);
        let rows = source.row(upper).iter().zip(source.row(upper + 1));
        let gain = gain.map(|gain| gain / 256.0);
        dispatch!(level, simd => for (sums, (upper, lower)) in self.vectors().zip(rows) {
            let (upper, lower) = (split_bytes(upper.ints(simd)), split_bytes(lower.ints(simd)));
            let [red_blue, green]: [Ints<_>; 2] = each!(i in 2 => (upper[i] * (256 - share) + lower[i] * share).bitcast());
            let color = [red_blue, green, red_blue >> 16];
            add(sums, each!(i in 3 => floats(color[i] & 0xffff) * gain[i]), first);
        });
    }

    /// Adds `source`, read between its pixels, to the first `vectors`.
    #[inline(never)]
    pub fn add_columns(&mut self, level: Level, source: &Line, at: Axis, vectors: usize, first: bool) {
        let tables: [&[f32]; 3] = each!(i in 3 => bytemuck::cast_slice(&source.0[i][..source.0[0].len()]));
        let step = at.step();
        dispatch!(level, simd => {
            let steps = by_lane!(simd, lane => lane) * step;
            for (vector, sums) in (0..vectors).zip(self.vectors()) {
                let start = at.position(vector * LANES);
                let positions = (steps + start).max(0).min(at.last);
                let starts = each!(i in 4 => ((start + step * 4 * i as i32).max(0).min(at.last) >> 16) as usize);
                let (window, share) = (Window::new(positions >> 16, starts), floats(positions & 0xffff) / 65536.0);
                add(sums, each!(i in 3 => mix(window.read(tables[i]), window.read(&tables[i][1..]), share)), first);
            }
        });
    }
}

/// Adds to a vector of pixels, or if `first`, replaces it.
#[inline(always)]
fn add<S: Simd>(sums: [&mut Stored; 3], color: [Floats<S>; 3], first: bool) {
    let color = if first { color } else { each!(i in 3 => sums[i].floats(color[i].simd) + color[i]) };
    [*sums[0], *sums[1], *sums[2]] = each!(i in 3 => Stored::of(color[i]));
}

/// Where a tap reads along one axis, in pixels of its source.
#[derive(Clone, Copy)]
pub struct Axis {
    /// For the first pixel written, with 32 bits below the point.
    start: i64,
    /// At most one pixel, with 32 bits below the point.
    stride: i64,
    /// The source's last pixel, with 16 bits below the point.
    last: i32,
}

impl Axis {
    /// Across and down, for a tap that reads a picture of size `from` to write one of size `to`.
    pub fn both(tap: &Tap, from: Size, to: Size) -> [Self; 2] {
        [0, 1].map(|axis| {
            let [from, to] = [from, to].map(|size| f64::from(size.to_vec2()[axis]));
            let stride = f64::from(tap.scale[axis]) * from / to;
            let start = stride / 2.0 + f64::from(tap.offset[axis]) * from - 0.5;
            let fixed = |pixels: f64| (pixels * (1u64 << 32) as f64) as i64;
            // Half of a 256th makes the weights between rows round to the nearest.
            let rounding = [0.0, 1.0 / 512.0][axis];
            Self {
                start: fixed(start + rounding),
                stride: fixed(stride.min(1.0)),
                last: (from as i32 - 1) << 16,
            }
        })
    }

    /// Whether each pixel reads itself.
    pub fn is_identity(&self) -> bool {
        (self.start, self.stride) == (0, 1 << 32)
    }

    #[inline(always)]
    fn position(&self, pixel: usize) -> i32 {
        ((self.start + self.stride * pixel as i64) >> 16) as i32
    }

    fn step(&self) -> i32 {
        (self.stride >> 16) as i32
    }
}
