//! Finds the curtains that hide things: upright rectangles that lie inside the world's solids.
//!
//! A point is solid when it lies under an opaque surface that faces up, with none that faces down in between or
//! below. That gives a map of solid height, taken at its lowest over the levels of detail. Curtains are then fitted
//! under it along the level edges of roofs, and those that add little to their neighbours are dropped.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use grapnel_hal::Blend;
use grapnel_scene::pack::{Occluder, Surface};
use rayon::prelude::*;

use crate::cells::{Cell, Extent, Merged, Triangle};

/// Metres above the ground from which something is worth hiding behind.
const LOWEST: f32 = 4.0;
const SHORTEST: f32 = 4.0;
/// Metres between the map's samples, unless it would then have more than [`MOST_SAMPLES`] along a side.
const SPACING: f32 = 1.0;
const MOST_SAMPLES: f32 = 6000.0;

/// A height for each point of a grid.
#[derive(Clone)]
struct Heights {
    corner: Vec2,
    spacing: f32,
    size: IVec2,
    heights: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Curtain {
    ends: [Vec2; 2],
    /// Above the ground.
    height: f32,
    cell: usize,
}

/// The occluders of each coarse cell. `ground` is the height that people stand at.
pub(crate) fn find(merged: &Merged, surfaces: &[Surface], ground: f32) -> Vec<Vec<Occluder>> {
    let coarse = &merged.tiers()[0];
    let mut found = vec![Vec::new(); coarse.len()];
    // Nobody stands beyond the most detailed level, so nothing there hides much.
    let finest = merged.tiers().iter().rfind(|cells| !cells.is_empty()).into_iter().flatten();
    let area: Extent = finest.map(|cell| cell.extent).collect();
    let spacing = SPACING.max(area.size().max_element() / MOST_SAMPLES);
    let maps = merged.tiers().par_iter().filter(|cells| !cells.is_empty());
    let Some(solid) =
        maps.map(|cells| solid(cells, surfaces, area, spacing, ground)).reduce_with(Heights::lower)
    else {
        return found;
    };

    let curtains = coarse.par_iter().enumerate().flat_map_iter(|(cell, own)| {
        let solid = &solid;
        edges(own, ground).into_iter().flat_map(move |ends| fit(solid, ends, cell))
    });
    let mut curtains: Vec<Curtain> = curtains.collect();
    curtains.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
    let mut covered = Heights::new(area, spacing * 2.0, 0.0);
    for curtain in curtains.into_iter().filter(|curtain| curtain.claim(&mut covered)) {
        let steps = |metres: f32| (metres / merged.unit).floor();
        found[curtain.cell].push(Occluder {
            ends: curtain.ends.map(|end| end.to_array().map(|metres| (metres / merged.unit).round() as i16)),
            top: steps(ground + curtain.height) as i16,
            reach: steps(60.0 + 0.5 * curtain.height * curtain.height) as u16,
        });
    }
    found.iter_mut().for_each(|own| own.sort_by_key(|occluder| std::cmp::Reverse(occluder.reach)));
    found
}

/// How high above the ground one level of detail is solid.
fn solid(cells: &[Cell], surfaces: &[Surface], area: Extent, spacing: f32, ground: f32) -> Heights {
    let opaque = |triangle: &&Triangle| surfaces[triangle.surface as usize].blend == Blend::Opaque;
    let triangles = || cells.iter().flat_map(|cell| &cell.triangles).filter(opaque);
    let (mut ceiling, mut solid) = (Heights::new(area, spacing, f32::MAX), Heights::new(area, spacing, 0.0));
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

/// The raised, level edges of a cell's roofs, each once.
fn edges(cell: &Cell, ground: f32) -> Vec<[Vec2; 2]> {
    let mut seen = BTreeSet::new();
    let roofs = cell.triangles.iter().filter(|triangle| triangle.normal.y > 0.2);
    (roofs.map(Triangle::positions).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]))
        .filter(|[a, b]| a.y > ground + LOWEST && (a.y - b.y).abs() < 0.5 && a.distance(*b) >= SHORTEST)
        .filter(|[a, b]| seen.insert((*a + *b).xz().round().as_ivec2().to_array()))
        .map(|ends| ends.map(Vec3::xz))
        .collect()
}

/// The largest curtain on an edge's line and on a line to either side. Each may run on past the edge.
fn fit(solid: &Heights, [a, b]: [Vec2; 2], cell: usize) -> impl Iterator<Item = Curtain> {
    let along = (b - a).normalize() * solid.spacing * 0.7;
    let own = (a.distance(b) / along.length()) as usize;
    [0.0, -3.0, 3.0].into_iter().filter_map(move |aside| {
        let start = a + along.perp() * aside;
        let height = |step: isize| solid.under(start + along * step as f32);
        let run_on =
            |from: isize, by: isize| (1..150).take_while(|step| height(from + step * by) >= LOWEST).count();
        let (before, after) = (run_on(0, -1), run_on(own as isize, 1));
        let heights: Vec<f32> =
            (0..=before + own + after).map(|step| height(step as isize - before as isize)).collect();

        // The largest rectangle under a histogram that takes in the middle of the edge.
        let (mut first, mut last) = (before + own / 2, before + own / 2);
        let (mut top, mut best) = (heights[first], None::<Curtain>);
        while top >= LOWEST {
            let place = |step: usize| start + along * (step as f32 - before as f32);
            let curtain = Curtain { ends: [place(first), place(last)], height: top - 0.1, cell };
            if best.is_none_or(|best| curtain.worth() > best.worth()) {
                best = Some(curtain);
            }
            let left = first.checked_sub(1).map_or(0.0, |step| heights[step]);
            let right = heights.get(last + 1).copied().unwrap_or(0.0);
            (first, last) = if left > right { (first - 1, last) } else { (first, last + 1) };
            top = top.min(left.max(right));
        }
        best.filter(|curtain| curtain.length() >= SHORTEST)
    })
}

impl Curtain {
    fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    /// An eye is seldom on the ground, so the first few metres hide little.
    fn worth(&self) -> f32 {
        self.length() * (self.height - 0.75 * LOWEST)
    }

    /// Whether it adds enough to the curtains already in `covered`. If so, it joins them.
    fn claim(&self, covered: &mut Heights) -> bool {
        let ([a, b], length) = (self.ends, self.length());
        let along = (b - a) / length;
        let at = |covered: &Heights, metres: usize| covered.place(a + along * metres as f32);
        let rise = |sample: usize| (self.height - covered.heights[sample] - 1.0).max(0.0);
        let gain: f32 = (0..length as usize).filter_map(|metres| at(covered, metres)).map(rise).sum();
        if gain < (0.15 * length * self.height).max(20.0) {
            return false;
        }
        // Its ends stay unclaimed, so that the next one overlaps it and leaves no column open.
        let overlap = (self.height * 0.3) as usize;
        for metres in overlap..(length as usize).saturating_sub(overlap) {
            for aside in -5..=5 {
                if let Some(sample) = covered.place(a + along * metres as f32 + along.perp() * aside as f32) {
                    covered.heights[sample] = covered.heights[sample].max(self.height);
                }
            }
        }
        true
    }
}

impl Heights {
    fn new(area: Extent, spacing: f32, height: f32) -> Self {
        let size = (area.size().xz() / spacing).as_ivec2() + 2;
        // Off the position grid, so that no sample lies on a wall.
        let corner = area.low.xz() - spacing * 0.013;
        Self { corner, spacing, size, heights: vec![height; size.element_product() as usize] }
    }

    fn lower(mut self, other: Self) -> Self {
        self.heights.iter_mut().zip(other.heights).for_each(|(own, other)| *own = own.min(other));
        self
    }

    /// The first of the four samples around `point`.
    fn place(&self, point: Vec2) -> Option<usize> {
        let place = (point - self.corner) / self.spacing;
        let inside = place.min_element() >= 0.0 && place.as_ivec2().cmplt(self.size - 1).all();
        inside.then(|| place.y as usize * self.size.x as usize + place.x as usize)
    }

    /// The lowest of the four samples around `point`.
    fn under(&self, point: Vec2) -> f32 {
        let row = self.size.x as usize;
        let lowest =
            |first: usize| [0, 1, row, row + 1].iter().fold(f32::MAX, |y, i| y.min(self.heights[first + i]));
        self.place(point).map_or(0.0, lowest)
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
