//! Lays a loft flat in its rectangle of the texture.

use glam::{FloatExt, IVec2, Vec2, Vec3, ivec2, vec2};

use super::SIDE;
use crate::character::body::{Loft, Part};
use crate::character::mesh::{Mesh, Vertex};
use crate::character::numbers::{ease, ramp};

/// The texels around a chart that repeat its edge, so that filtering does not reach the next one.
const GUTTER: f32 = 2.0;

/// A loft laid flat: each ring is a row, and each point's place in its ring a column.
pub struct Chart<'a> {
    pub loft: &'a Loft,
    pub corner: IVec2,
    pub size: IVec2,
    /// In texels. There is one more column than a ring has points, since the first is also the last.
    pub columns: Vec<f32>,
    pub rows: Vec<f32>,
}

/// Places from `from` to `to` with gaps in proportion to `gaps`.
fn spread(gaps: Vec<f32>, from: f32, to: f32) -> Vec<f32> {
    let (total, mut sum) = (gaps.iter().sum::<f32>(), 0.0);
    let place = |gap: f32| {
        sum += gap;
        from.lerp(to, sum / total)
    };
    [0.0].into_iter().chain(gaps).map(place).collect()
}

/// The gap of `places` that `value` is in, and how far across it.
pub fn locate(places: &[f32], value: f32) -> (usize, f32) {
    let gap = places.partition_point(|&place| place <= value).clamp(1, places.len() - 1) - 1;
    (gap, ramp(places[gap], places[gap + 1], value))
}

impl<'a> Chart<'a> {
    pub fn new(loft: &'a Loft) -> Self {
        let (corner, size) = match loft.part {
            Part::Head => (ivec2(0, 0), ivec2(128, 96)),
            Part::Trunk => (ivec2(0, 96), ivec2(128, 160)),
            Part::Arm(side) => (ivec2(128 + 64 * side as i32, 0), ivec2(64, 112)),
            Part::Leg(side) => (ivec2(128 + 64 * side as i32, 112), ivec2(64, 144)),
        };
        let count = loft.rings[0].len();
        // The front has the detail, so it gets more texels, and a face most of all.
        let front = if loft.part == Part::Head { 3.5 } else { 1.7 };
        let widths =
            (0..count).map(|column| 1.0.lerp(front, ease(0.55, 0.25, turn(column as f32 + 0.5, count))));
        let heights = loft.rings.windows(2).map(|pair| (pair[0][0].seen.distance(pair[1][0].seen)).max(4.0));
        let (low, high) = (corner.as_vec2() + GUTTER, (corner + size).as_vec2() - GUTTER);
        let (columns, rows) =
            (spread(widths.collect(), low.x, high.x), spread(heights.collect(), low.y, high.y));
        Self { loft, corner, size, columns, rows }
    }

    /// Whether a column's quads are cut from their top left, which the two halves do as mirror images.
    pub fn falls(&self, column: usize) -> bool {
        column < self.columns.len() / 2
    }

    pub fn add_to(&self, mesh: &mut Mesh) {
        let (first, stride) = (mesh.vertices.len(), self.columns.len());
        for (ring, &v) in self.loft.rings.iter().zip(&self.rows) {
            mesh.vertices.extend(ring.iter().cycle().zip(&self.columns).map(|(point, &u)| Vertex {
                position: point.position,
                normal: Vec3::ZERO,
                uv: vec2(u, v) / SIDE as f32,
                weights: point.weights,
            }));
        }
        for row in 0..self.rows.len() - 1 {
            for column in 0..stride - 1 {
                let [a, b, c, d] =
                    [0, stride, stride + 1, 1].map(|step| (first + row * stride + column + step) as u16);
                mesh.triangles.extend(if self.falls(column) {
                    [[a, b, c], [a, c, d]]
                } else {
                    [[a, b, d], [b, c, d]]
                });
            }
        }
    }

    /// The point of the cut-out for a place in a quad, mixed as across the quad's two triangles.
    pub fn seen(&self, (column, x): (usize, f32), (row, y): (usize, f32)) -> Vec2 {
        let point = |right: usize, down: usize| {
            let ring = &self.loft.rings[row + down];
            ring[(column + right) % ring.len()].seen
        };
        let (near, far, x) = if self.falls(column) { (0, 1, x) } else { (1, 0, 1.0 - x) };
        let corner = if x > y { point(far, 0) } else { point(near, 1) };
        point(near, 0) * (1.0 - x.max(y)) + corner * (x - y).abs() + point(far, 1) * x.min(y)
    }

    /// The line across the picture that a row of texels shows.
    pub fn line(&self, v: f32) -> Line {
        let quarter = self.loft.rings[0].len() / 4;
        Line([quarter, 3 * quarter].map(|column| self.seen((column, 0.0), locate(&self.rows, v))))
    }
}

/// How far round from the front a column is: 0 there, a half at the sides, and 1 at the back.
pub fn turn(column: f32, count: usize) -> f32 {
    (column / count as f32 * 2.0 - 1.0).abs()
}

pub struct Line([Vec2; 2]);

impl Line {
    /// The point that is `across` it, from −1 to 1.
    pub fn at(&self, across: f32) -> Vec2 {
        self.0[0].lerp(self.0[1], (across + 1.0) / 2.0)
    }
}
