//! A map of how high the world is solid.
//!
//! A point is solid when it lies under an opaque surface that faces up, with none that faces down in between or
//! below. The map takes the lowest height over the levels of detail, so it holds whichever of them is drawn.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use grapnel_hal::Blend;
use grapnel_scene::pack::Surface;
use rayon::prelude::*;

use crate::cells::{Cell, Extent, Merged, Triangle};

/// Metres above the ground from which something is worth hiding behind.
pub(super) const LOWEST: f32 = 4.0;
/// Metres between the map's samples, unless it would then have more than [`MOST_SAMPLES`] along a side.
const SPACING: f32 = 1.0;
const MOST_SAMPLES: f32 = 6000.0;
/// The share of a square by which samples miss the position grid, so that none lies on a wall.
const OFF_GRID: f32 = 0.013;

/// A height above the ground for each point of a grid.
pub(super) struct Heights {
    pub area: Extent,
    /// The height that people stand at.
    pub ground: f32,
    corner: Vec2,
    pub spacing: f32,
    size: IVec2,
    pub heights: Vec<f32>,
}

/// Whether a triangle is small enough to be hidden by the buildings around it.
pub(super) fn is_narrow(triangle: &Triangle) -> bool {
    Extent::of(triangle.positions()).size().max_element() <= 100.0
}

/// How high above the ground one level of detail is solid.
fn solid(cells: &[Cell], surfaces: &[Surface], area: Extent, spacing: f32, ground: f32) -> Heights {
    let opaque = |triangle: &&Triangle| surfaces[triangle.surface as usize].blend == Blend::Opaque;
    let triangles = || cells.iter().flat_map(|cell| &cell.triangles).filter(opaque);
    let (mut ceiling, mut solid) =
        (Heights::new(area, spacing, ground, f32::MAX), Heights::new(area, spacing, ground, 0.0));
    for triangle in triangles().filter(|t| t.normal.y < 0.0 || surfaces[t.surface as usize].two_sided) {
        solid.cover(triangle, |sample, y| ceiling.heights[sample] = ceiling.heights[sample].min(y));
    }
    let raised = |triangle: &&Triangle| triangle.positions().iter().any(|corner| corner.y > ground + LOWEST);
    for triangle in triangles().filter(|triangle| triangle.normal.y > 0.0).filter(raised) {
        ceiling.cover(triangle, |sample, y| {
            if y < ceiling.heights[sample] - 0.01 {
                solid.heights[sample] = solid.heights[sample].max(y - ground);
            }
        });
    }
    solid
}

impl Heights {
    /// How high the world is solid at every level of detail; `None` if it is empty.
    pub fn solid(merged: &Merged, surfaces: &[Surface], ground: f32) -> Option<Self> {
        // Nobody stands beyond the most detailed level, so nothing there hides much.
        let finest = merged.tiers().iter().rfind(|cells| !cells.is_empty())?;
        let area: Extent = finest.iter().map(|cell| cell.extent).collect();
        let spacing = SPACING.max(area.size().max_element() / MOST_SAMPLES);
        let tiers = merged.tiers().par_iter().filter(|cells| !cells.is_empty());
        tiers.map(|cells| solid(cells, surfaces, area, spacing, ground)).reduce_with(Self::lower)
    }

    /// How high some cells are solid around their narrow triangles, whichever of these tiers of them is drawn.
    pub fn of_cells(&self, tiers: &[&[Cell]], surfaces: &[Surface]) -> Self {
        let corners = tiers[0]
            .iter()
            .flat_map(|cell| &cell.triangles)
            .filter(|triangle| is_narrow(triangle))
            .flat_map(Triangle::positions);
        let area =
            Some(Extent::of(corners)).filter(|area| area.low.is_finite()).unwrap_or(Extent::of([Vec3::ZERO]));
        // On the same grid, so that the two maps' squares are the same.
        let low = self.snap(area.low.xz()) - self.spacing * (1.5 - OFF_GRID);
        let area = Extent { low: low.extend(area.low.y).xzy(), ..area };
        let map = |cells: &&[Cell]| solid(cells, surfaces, area, self.spacing, self.ground);
        tiers[1..].iter().filter(|cells| !cells.is_empty()).map(map).fold(map(&tiers[0]), Self::lower)
    }

    pub fn new(area: Extent, spacing: f32, ground: f32, height: f32) -> Self {
        let size = (area.size().xz() / spacing).as_ivec2() + 2;
        let corner = area.low.xz() - spacing * OFF_GRID;
        Self { area, ground, corner, spacing, size, heights: vec![height; size.element_product() as usize] }
    }

    fn lower(mut self, other: Self) -> Self {
        self.heights.iter_mut().zip(other.heights).for_each(|(own, other)| *own = own.min(other));
        self
    }

    /// The first of the four samples around `point`.
    pub fn place(&self, point: Vec2) -> Option<usize> {
        let place = (point - self.corner) / self.spacing;
        let inside = place.min_element() >= 0.0 && place.as_ivec2().cmplt(self.size - 1).all();
        inside.then(|| place.y as usize * self.size.x as usize + place.x as usize)
    }

    /// The lowest of the four samples around `point`.
    pub fn under(&self, point: Vec2) -> f32 {
        let row = self.size.x as usize;
        let lowest =
            |first: usize| [0, 1, row, row + 1].iter().fold(f32::MAX, |y, i| y.min(self.heights[first + i]));
        self.place(point).map_or(0.0, lowest)
    }

    /// Raises each of `squares` to what is [`Self::under`] it. They lie in rows of `width` from the one at `first`.
    pub fn raise(&self, squares: &mut [f32], first: Vec2, width: i32) {
        let first = ((first - self.corner) / self.spacing).floor().as_ivec2();
        let (from, to) = (first.x.max(0), (first.x + width).min(self.size.x - 1));
        for (z, squares) in (first.y..).zip(squares.chunks_mut(width as usize)) {
            if from < to && (0..self.size.y - 1).contains(&z) {
                let [above, below] = [z, z + 1]
                    .map(|z| &self.heights[(z * self.size.x + from) as usize..][..(to - from + 1) as usize]);
                for ((square, a), b) in squares[(from - first.x) as usize..]
                    .iter_mut()
                    .zip(above.windows(2))
                    .zip(below.windows(2))
                {
                    *square = square.max(a[0].min(a[1]).min(b[0].min(b[1])));
                }
            }
        }
    }

    /// The middle of the square that holds `point`.
    pub fn snap(&self, point: Vec2) -> Vec2 {
        self.corner + (((point - self.corner) / self.spacing).floor() + 0.5) * self.spacing
    }

    /// Visits each sample under a triangle, with the triangle's height there.
    fn cover(&self, triangle: &Triangle, mut visit: impl FnMut(usize, f32)) {
        let corners = triangle.positions();
        let [a, b, c] = corners.map(|corner| (corner.xz() - self.corner) / self.spacing);
        let area = (b - a).perp_dot(c - a);
        if area.abs() < 1e-3 {
            return;
        }
        let low = a.min(b).min(c).ceil().as_ivec2().max(IVec2::ZERO);
        let high = a.max(b).max(c).as_ivec2().min(self.size - 1);
        for (x, z) in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| (x, z))) {
            let point = Vec2::new(x as f32, z as f32);
            let shares = Vec3::new(
                (c - b).perp_dot(point - b),
                (a - c).perp_dot(point - c),
                (b - a).perp_dot(point - a),
            ) / area;
            if shares.min_element() >= -1e-4 {
                visit((z * self.size.x + x) as usize, shares.dot(Vec3::from(corners.map(|corner| corner.y))));
            }
        }
    }
}
