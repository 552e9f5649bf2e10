//! Sums of bilinear taps, a row at a time. A tap only scales and shifts, so every row reads the same columns.

use grapnel_hal::{Size, Tap};

use super::picture::Picture;
use crate::lanes::*;

/// The most in one sum.
const MOST_TAPS: usize = 8;

/// Red, green and blue of 16 pixels, as floats from 0 to 255.
pub type Sums = [Stored; 3];

/// Taps that read a picture of one size to write one of another.
#[derive(Default)]
pub struct Taps {
    readings: Vec<Reading>,
    /// For each vector of a row, those of each tap.
    columns: Vec<Columns>,
}

struct Reading {
    across: Axis,
    down: Axis,
    weight: f32,
}

/// Where 16 pixels read along a row.
pub struct Columns {
    /// The pixel to the left of each place.
    left: Window,
    /// Floats: the share of the pixel to the right.
    shares: Stored,
}

/// Where a row of pixels reads: between two rows of a picture.
#[derive(Clone, Copy, Default)]
pub struct Rows<'a> {
    upper: &'a [Stored],
    lower: &'a [Stored],
    /// The share of each, in 256ths, as a pair.
    shares: i32,
}

impl Taps {
    #[inline(never)]
    pub fn set(&mut self, level: Level, taps: &[Tap], from: Size, to: Size) {
        assert!(taps.len() <= MOST_TAPS);
        self.readings.clear();
        self.readings.extend(taps.iter().map(|tap| {
            let [across, down] = Axis::both(tap, from, to);
            Reading { across, down, weight: tap.weight }
        }));
        self.columns.clear();
        dispatch!(level, simd => for first in (0..to.width as usize).step_by(LANES) {
            for reading in &self.readings {
                self.columns.push(reading.across.columns(simd, first));
            }
        });
    }

    /// Those of each vector of a row, if there is one tap.
    pub fn columns(&self) -> &[Columns] {
        &self.columns
    }

    /// What a tap reads for row `y`.
    pub fn rows<'a>(&self, tap: usize, source: &'a Picture, y: usize) -> Rows<'a> {
        let down = self.readings[tap].down;
        let position = down.position(y).clamp(0, down.last);
        let (upper, share) = ((position >> 16) as usize, position >> 8 & 0xff);
        Rows { upper: source.row(upper), lower: source.row(upper + 1), shares: (256 - share) | share << 16 }
    }

    /// Fills `sums` with row `y`.
    #[inline(never)]
    pub fn sum(&self, level: Level, source: &Picture, y: usize, sums: &mut [Sums]) {
        let mut rows = [Rows::default(); MOST_TAPS];
        for (tap, rows) in rows[..self.readings.len()].iter_mut().enumerate() {
            *rows = self.rows(tap, source, y);
        }
        let next = source.row(y + 2);
        let vectors = self.columns.chunks_exact(self.readings.len()).zip(sums).enumerate();
        dispatch!(level, simd => for (vector, (columns, sums)) in vectors {
            prefetch(next.as_ptr().wrapping_add(vector));
            let mut sum = [Floats::splat(simd, 0.0); 3];
            for ((reading, rows), columns) in self.readings.iter().zip(&rows).zip(columns) {
                let color = if reading.across.is_identity() {
                    rows.vector(simd, vector, [reading.weight; 3])
                } else {
                    rows.between_columns(simd, columns, reading.weight)
                };
                sum = each!(i in 3 => sum[i] + color[i]);
            }
            *sums = each!(i in 3 => Stored::of(sum[i]));
        });
    }
}

impl Rows<'_> {
    /// Whether every pixel of both is black.
    pub fn are_black(&self) -> bool {
        let is_black = |vector: &Stored| vector.0.iter().fold(0, |all, pixel| all | pixel) & !OPAQUE == 0;
        self.upper.iter().chain(self.lower).all(is_black)
    }

    /// Sixteen whole columns, times `gain`.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, vector: usize, gain: [f32; 3]) -> [Floats<S>; 3] {
        self.mixed(self.upper[vector].ints(simd), self.lower[vector].ints(simd), gain)
    }

    #[inline(always)]
    fn between_columns<S: Simd>(&self, simd: S, columns: &Columns, gain: f32) -> [Floats<S>; 3] {
        let [upper, lower] = each!(i in 2 => columns.neighbours(simd, [self.upper, self.lower][i]));
        let [left, right] =
            each!(side in 2 => self.mixed(upper[side].bitcast(), lower[side].bitcast(), [gain; 3]));
        each!(i in 3 => mix(left[i], right[i], columns.shares.floats(simd)))
    }

    #[inline(always)]
    fn mixed<S: Simd>(&self, upper: Ints<S>, lower: Ints<S>, gain: [f32; 3]) -> [Floats<S>; 3] {
        let [red, green] = split_bytes(upper & 0xffff | lower << 16);
        let [blue, _] = split_bytes(upper >> 16 & 0xffff | lower & !0xffff);
        let shares = Ints::splat(upper.simd, self.shares).bitcast();
        each!(i in 3 => floats(dot_pairs([red, green, blue][i], shares)) * (gain[i] / 256.0))
    }
}

impl Columns {
    /// Reads a row of floats.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, row: &[Stored]) -> Floats<S> {
        let [left, right] = self.neighbours(simd, row);
        mix(left, right, self.shares.floats(simd))
    }

    /// The words to the left and to the right.
    #[inline(always)]
    fn neighbours<S: Simd>(&self, simd: S, row: &[Stored]) -> [Floats<S>; 2] {
        let row: &[f32] = bytemuck::cast_slice(row);
        [self.left.read(simd, row), self.left.read(simd, &row[1..])]
    }
}

/// Where a tap reads along one axis, in pixels of its source.
#[derive(Clone, Copy)]
struct Axis {
    /// For the first pixel written, with 32 bits below the point.
    start: i64,
    /// At most one pixel, with 32 bits below the point.
    stride: i64,
    /// The source's last pixel, with 16 bits below the point.
    last: i32,
}

impl Axis {
    /// Across and down, for a tap that reads a picture of size `from` to write one of size `to`.
    fn both(tap: &Tap, from: Size, to: Size) -> [Self; 2] {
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
    fn is_identity(&self) -> bool {
        (self.start, self.stride) == (0, 1 << 32)
    }

    #[inline(always)]
    fn position(&self, pixel: usize) -> i32 {
        ((self.start + self.stride * pixel as i64) >> 16) as i32
    }

    /// For the 16 pixels from `first`.
    #[inline(always)]
    fn columns<S: Simd>(&self, simd: S, first: usize) -> Columns {
        let steps = by_lane!(simd, lane => lane) * (self.stride >> 16) as i32;
        let positions = (steps + self.position(first)).max(0).min(self.last);
        let places = (positions >> 16).to_array();
        Columns {
            left: Window::new(positions >> 16, each!(i in 4 => places[i * 4] as usize)),
            shares: Stored::of(floats(positions & 0xffff) / 65536.0),
        }
    }
}
