//! The shapes of large glyphs, which take far less room as curves than as pictures.

use alloc::vec::Vec;

use ab_glyph_rasterizer::{Rasterizer, point};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// One piece of an [`Outline`]. Each point is in the font's own units, from the point before it, with Y up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Segment {
    /// Closes the contour, and starts another at this point.
    Move([i16; 2]),
    /// A straight line.
    Line([i16; 2]),
    /// A Bézier curve with one control point.
    Quadratic([[i16; 2]; 2]),
    /// A Bézier curve with two control points.
    Cubic([[i16; 2]; 3]),
}

/// The contours of one glyph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline(pub Vec<Segment>);

impl Outline {
    /// Its coverage of a picture of `size`, in rows, at `scale` texels a unit and with its origin at `origin`.
    pub(super) fn fill(&self, size: [u16; 2], scale: f32, origin: Vec2) -> Vec<u8> {
        let mut rasterizer = Rasterizer::new(size[0].into(), size[1].into());
        let corner = Vec2::from(size.map(f32::from));
        // The rasteriser loses a line that rounding takes past the left edge.
        let least = Vec2::new(0.001, 0.0);
        let mut line = |from: Vec2, to: Vec2| {
            let [from, to] = [from, to].map(|end| Vec2::select(end.cmpgt(least), end, least).min(corner));
            rasterizer.draw_line(point(from.x, from.y), point(to.x, to.y));
        };
        let mut units = Vec2::ZERO;
        let mut next = |step: [i16; 2]| {
            units += Vec2::new(step[0].into(), -f32::from(step[1]));
            origin + units * scale
        };
        let mut start = origin;
        let mut pen = origin;
        for &segment in &self.0 {
            pen = match segment {
                Segment::Move(step) => {
                    line(pen, start);
                    start = next(step);
                    start
                }
                Segment::Line(step) => {
                    let end = next(step);
                    line(pen, end);
                    end
                }
                Segment::Quadratic(steps) => {
                    let [control, end] = steps.map(&mut next);
                    curve([pen, pen.lerp(control, 2.0 / 3.0), end.lerp(control, 2.0 / 3.0), end], &mut line)
                }
                Segment::Cubic(steps) => {
                    let [first, second, end] = steps.map(&mut next);
                    curve([pen, first, second, end], &mut line)
                }
            };
        }
        line(pen, start);

        let mut coverage = alloc::vec![0; usize::from(size[0]) * usize::from(size[1])];
        rasterizer.for_each_pixel(|texel, share| coverage[texel] = (share * 255.0 + 0.5) as u8);
        coverage
    }
}

/// Draws a cubic curve as lines that stay within a sixtieth of a texel of it, and gives its end.
fn curve([a, b, c, d]: [Vec2; 4], line: &mut impl FnMut(Vec2, Vec2)) -> Vec2 {
    let bend = (a - 2.0 * b + c).abs().max((b - 2.0 * c + d).abs()).element_sum();
    let pieces = ((45.0 * bend) as u32).isqrt().min(63) + 1;
    let mut from = a;
    for piece in 1..=pieces {
        let t = piece as f32 / pieces as f32;
        let s = 1.0 - t;
        let to = a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t);
        line(from, to);
        from = to;
    }
    d
}
