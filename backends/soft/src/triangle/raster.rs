//! Coverage and interpolation, a pixel at a time.

use glam::Vec2;
use grapnel_hal::{Cull, Rect};

use super::edge::{CENTRE, Edge, FRACTION_BITS, PIXEL, Point, SAMPLES};

/// A triangle with a corner farther than this many pixels from the origin is not drawn: clip it first.
pub const MAX_COORDINATE: f32 = 1_000_000.0;

/// A vertex on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner<const N: usize> {
    /// Pixels from the top left.
    pub position: Vec2,
    /// In any unit; it is interpolated linearly on the screen.
    pub depth: f32,
    /// One over the clip-space W; 1 for no perspective.
    pub inverse_w: f32,
    /// Whatever is interpolated.
    pub attributes: [f32; N],
}

/// How triangles become fragments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Raster {
    /// No pixel outside it is visited.
    pub scissor: Rect,
    /// Corners snap to the nearest multiple of 2^−n pixels; at most 8.
    pub subpixel_bits: u8,
    /// Whether coverage is taken at the four [`Target::SAMPLES`](grapnel_hal::Target::SAMPLES) or at the centre.
    pub multisample: bool,
    /// Which winding is dropped.
    pub cull: Cull,
}

impl Raster {
    /// Both sides, one sample a pixel and 8 subpixel bits.
    pub const fn new(scissor: Rect) -> Self {
        Self { scissor, subpixel_bits: 8, multisample: false, cull: Cull::None }
    }

    /// Calls `shade` for each pixel in which the triangle covers a sample, in rows from the top left.
    pub fn draw<const N: usize>(&self, corners: &[Corner<N>; 3], mut shade: impl FnMut(&Fragment<N>)) {
        let Some((triangle, points)) = self.set_up(corners) else { return };
        let pixels = |axis: usize, first: u32, count: u32| {
            let [a, b, c] = points.map(|point| point[axis] >> FRACTION_BITS);
            a.min(b).min(c).max(first as i32)..(a.max(b).max(c) + 1).min((first + count) as i32)
        };
        let columns = pixels(0, self.scissor.x, self.scissor.width);
        for y in pixels(1, self.scissor.y, self.scissor.height) {
            for x in triangle.narrow(columns.clone(), y) {
                let covers = |[dx, dy]: Point| {
                    triangle.edges.iter().all(|edge| edge.margin([x * PIXEL + dx, y * PIXEL + dy]) >= 0)
                };
                let coverage = triangle.samples.iter().rfold(0, |bits, &at| bits << 1 | u8::from(covers(at)));
                if coverage != 0 {
                    shade(&Fragment { x: x as u32, y: y as u32, coverage, triangle: &triangle });
                }
            }
        }
    }

    fn set_up<const N: usize>(&self, corners: &[Corner<N>; 3]) -> Option<(Triangle<N>, [Point; 3])> {
        if !corners.iter().all(|corner| corner.position.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()) {
            return None;
        }
        let bits = u32::from(self.subpixel_bits).min(FRACTION_BITS);
        let snap =
            |pixels: f32| ((pixels * (1 << bits) as f32).round_ties_even() as i32) << (FRACTION_BITS - bits);
        let mut points = corners.map(|corner| corner.position.to_array().map(snap));
        let mut corners = *corners;
        let area = Edge::new(points[0], points[1]).value(points[2]);
        if area == 0 || self.cull == if area > 0 { Cull::Front } else { Cull::Back } {
            return None;
        }
        if area < 0 {
            points.swap(1, 2);
            corners.swap(1, 2);
        }
        let triangle = Triangle {
            corners,
            edges: [1, 2, 0].map(|from| Edge::new(points[from], points[(from + 1) % 3])),
            inverse_area: 1.0 / area.abs() as f64,
            front: area > 0,
            samples: if self.multisample { &SAMPLES } else { &[CENTRE] },
        };
        Some((triangle, points))
    }
}

/// Wound counter-clockwise, with each edge opposite the corner of the same index.
struct Triangle<const N: usize> {
    corners: [Corner<N>; 3],
    edges: [Edge; 3],
    inverse_area: f64,
    front: bool,
    samples: &'static [Point],
}

impl<const N: usize> Triangle<N> {
    /// Drops the columns of row `y` that lie wholly outside an edge.
    fn narrow(&self, columns: std::ops::Range<i32>, y: i32) -> std::ops::Range<i32> {
        let (mut start, mut end) = (i64::from(columns.start), i64::from(columns.end));
        if end - start < 8 {
            return columns;
        }
        for edge in &self.edges {
            let [across, down] = edge.step.map(|step| step * i64::from(PIXEL));
            let best = edge.value([0, y * PIXEL]) + across.max(0) + down.max(0);
            match across {
                0 => {}
                1.. => start = start.max(-best / across).min(end),
                _ => end = end.min(-best / across + 1).max(start),
            }
        }
        start as i32..end as i32
    }

    /// The shares of the second and third corners at a point, linear on the screen.
    fn shares(&self, x: u32, y: u32, [dx, dy]: Point) -> [f64; 2] {
        let point = [x as i32 * PIXEL + dx, y as i32 * PIXEL + dy];
        [1, 2].map(|corner| self.edges[corner].value(point) as f64 * self.inverse_area)
    }

    fn perspective(&self, x: u32, y: u32) -> [f32; N] {
        let shares = self.shares(x, y, CENTRE);
        let inverse_w = self.corners.each_ref().map(|corner| corner.inverse_w);
        let w = 1.0 / mix(inverse_w, shares);
        self.attributes([shares[0] * f64::from(inverse_w[1]) * w, shares[1] * f64::from(inverse_w[2]) * w])
    }

    fn attributes(&self, shares: [f64; 2]) -> [f32; N] {
        std::array::from_fn(|i| {
            mix(self.corners.each_ref().map(|corner| corner.attributes[i]), shares) as f32
        })
    }
}

/// Exact where all three values are equal.
#[inline]
fn mix(values: [f32; 3], shares: [f64; 2]) -> f64 {
    let [first, second, third] = values.map(f64::from);
    first + (second - first) * shares[0] + (third - first) * shares[1]
}

/// A pixel that a triangle covers. Attributes are taken at its centre, which with several samples may lie
/// outside the triangle.
pub struct Fragment<'a, const N: usize> {
    /// Its column.
    pub x: u32,
    /// Its row.
    pub y: u32,
    /// A bit for each covered sample; 1 with one sample a pixel.
    pub coverage: u8,
    triangle: &'a Triangle<N>,
}

impl<const N: usize> Fragment<'_, N> {
    /// The covered samples.
    pub fn samples(&self) -> impl Iterator<Item = usize> + use<N> {
        let coverage = self.coverage;
        (0..SAMPLES.len()).filter(move |sample| coverage >> sample & 1 == 1)
    }

    /// Whether the triangle winds counter-clockwise on the screen.
    pub fn is_front(&self) -> bool {
        self.triangle.front
    }

    /// The depth at one of [`Self::samples`].
    pub fn depth(&self, sample: usize) -> f32 {
        let shares = self.triangle.shares(self.x, self.y, self.triangle.samples[sample]);
        mix(self.triangle.corners.each_ref().map(|corner| corner.depth), shares) as f32
    }

    /// One over the clip-space W.
    pub fn inverse_w(&self) -> f32 {
        let shares = self.triangle.shares(self.x, self.y, CENTRE);
        mix(self.triangle.corners.each_ref().map(|corner| corner.inverse_w), shares) as f32
    }

    /// The attributes, interpolated with perspective.
    pub fn perspective(&self) -> [f32; N] {
        self.triangle.perspective(self.x, self.y)
    }

    /// The attributes, interpolated linearly on the screen.
    pub fn linear(&self) -> [f32; N] {
        self.triangle.attributes(self.triangle.shares(self.x, self.y, CENTRE))
    }

    /// How [`Self::perspective`] changes to the next pixel across, and to the next one down. As on a GPU, both
    /// are measured from the top left of the 2 × 2 block that holds the pixel.
    pub fn derivatives(&self) -> [[f32; N]; 2] {
        let (x, y) = (self.x & !1, self.y & !1);
        let origin = self.triangle.perspective(x, y);
        [self.triangle.perspective(x + 1, y), self.triangle.perspective(x, y + 1)]
            .map(|next| std::array::from_fn(|i| next[i] - origin[i]))
    }
}
