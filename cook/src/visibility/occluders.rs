//! Finds the curtains that hide things: upright rectangles that lie inside the world's solids.
//!
//! Curtains are fitted under the map of solid height along the level edges of roofs, and those that add little to
//! their neighbours are dropped.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_scene::pack::{Occluder, Tier};
use rayon::prelude::*;

use super::heights::{Heights, LOWEST};
use crate::cells::{Cell, Extent, Merged, Triangle};

const SHORTEST: f32 = 4.0;
/// Metres under a ridge from which a detailed surface is not its roof.
const MOST_SAG: f32 = 1.0;

#[derive(Clone, Copy)]
struct Curtain {
    ends: [Vec2; 2],
    /// Above the ground.
    height: f32,
    cell: usize,
}

/// The occluders of each coarse cell.
pub(super) fn find(merged: &Merged, solid: &Heights) -> Vec<Vec<Occluder>> {
    let (coarse, ground) = (&merged.tiers()[0], solid.ground);
    let mut found = vec![Vec::new(); coarse.len()];
    let curtains = coarse.par_iter().enumerate().flat_map_iter(|(cell, own)| {
        edges(own, ground).into_iter().flat_map(move |ends| fit(solid, ends.map(Vec3::xz), cell))
    });
    let mut curtains: Vec<Curtain> = curtains.collect();
    curtains.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
    let mut covered = Heights::new(solid.area, solid.spacing * 2.0, ground, 0.0);
    for curtain in curtains.into_iter().filter(|curtain| curtain.claim(&mut covered)) {
        let reach = 60.0 + 0.5 * curtain.height * curtain.height;
        found[curtain.cell].push(occluder(curtain.ends, ground + curtain.height, reach, merged.unit));
    }
    found.iter_mut().for_each(|own| own.sort_by_key(|occluder| std::cmp::Reverse(occluder.reach)));
    found
}

/// The curtains that hang from a cell's ridges, which `solid` lies just under. They also hold for its `finer` cells.
pub(super) fn ridges(cell: &Cell, finer: &[Cell], solid: &Heights, tier: Tier, unit: f32) -> Vec<Occluder> {
    let mut ridges = Vec::new();
    for [a, b] in edges(cell, solid.ground) {
        let (length, top, [a, b]) = (a.distance(b), a.y.min(b.y) - 0.1, [a.xz(), b.xz()]);
        let under = |point: Vec2| solid.under(point) + solid.ground;
        // The map is read at the lowest of four samples, which on a steep roof is well under the ridge.
        if !(2..length as u32 - 1).all(|metres| under(a.move_towards(b, metres as f32)) > top - 2.5) {
            continue;
        }
        let top = top.min(lowest_roof(finer, [a, b], top) - 0.05);
        // Frames have time for the long ridges of far cells, and for every ridge close by.
        match tier {
            Tier::Coarse if length < 12.0 => {}
            Tier::Coarse => ridges.push(occluder([a, b], top, 10.0 * length, unit)),
            _ => ridges.push(occluder([a, b], top, 64.0, unit)),
        }
    }
    ridges.sort_by_key(|ridge| std::cmp::Reverse(ridge.reach));
    ridges
}

/// How far down the roofs of `cells` come along a ridge that is about `top` high. A detailed roof may sag.
fn lowest_roof(cells: &[Cell], [a, b]: [Vec2; 2], top: f32) -> f32 {
    let is_close = |triangle: &&Triangle| {
        let Extent { low, high } = Extent::of(triangle.positions());
        high.y > top - MOST_SAG && low.xz().cmple(a.max(b)).all() && high.xz().cmpge(a.min(b)).all()
    };
    let roofs = cells.iter().flat_map(|cell| &cell.triangles).filter(|triangle| triangle.normal.y > 0.2);
    let roofs: Vec<&Triangle> = roofs.filter(is_close).collect();
    let height = |point: Vec2| roofs.iter().filter_map(|roof| height_at(roof, point)).reduce(f32::max);
    let points = (1..(2.0 * a.distance(b)) as u32).map(|halves| a.move_towards(b, 0.5 * halves as f32));
    points.filter_map(height).filter(|&height| height > top - MOST_SAG).fold(f32::MAX, f32::min)
}

/// The height of a triangle that faces up, if it lies over `point`.
fn height_at(triangle: &Triangle, point: Vec2) -> Option<f32> {
    let [a, b, c] = triangle.positions();
    let is_inside = |(from, to): (Vec3, Vec3)| (to - from).xz().perp_dot(point - from.xz()) <= 1e-3;
    let height = a.y - triangle.normal.xz().dot(point - a.xz()) / triangle.normal.y;
    [(a, b), (b, c), (c, a)].into_iter().all(is_inside).then_some(height)
}

/// All in metres.
fn occluder(ends: [Vec2; 2], top: f32, reach: f32, unit: f32) -> Occluder {
    Occluder {
        ends: ends.map(|end| end.to_array().map(|metres| (metres / unit).round() as i16)),
        top: (top / unit).floor() as i16,
        reach: (reach / unit) as u16,
    }
}

/// The raised, level edges of a cell's roofs, each once.
fn edges(cell: &Cell, ground: f32) -> Vec<[Vec3; 2]> {
    let mut seen = BTreeSet::new();
    let roofs = cell.triangles.iter().filter(|triangle| triangle.normal.y > 0.2);
    (roofs.map(Triangle::positions).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]))
        .filter(|[a, b]| a.y > ground + LOWEST && (a.y - b.y).abs() < 0.5 && a.distance(*b) >= SHORTEST)
        .filter(|[a, b]| seen.insert((*a + *b).xz().round().as_ivec2().to_array()))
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
