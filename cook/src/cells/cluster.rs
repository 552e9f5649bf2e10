//! Splits a cell's triangles into clusters that tend to be seen, or not seen, together.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use glam::{Vec2, Vec3};
use grapnel_scene::pack::{self, Surface};
use grapnel_scene::sight::CLUSTER_LEN;
use grapnel_sim::math::{atan2, sin_cos};
use rayon::prelude::*;

use super::{Cell, Extent, Merged, Triangle, hilbert};

/// Metres above a cell's floor from which a triangle shows over the roofs.
const TALL: f32 = 26.0;
/// The same, under which it is hidden by any house.
pub(crate) const LOW: f32 = 3.5;
/// A longer edge may reach past a device's guard band.
const LONG_EDGE: f32 = 3.0;

/// A run of a cell's triangles with one surface.
pub(crate) struct Cluster {
    pub triangles: Range<usize>,
    pub packed: pack::Cluster,
}

/// What the triangles of a cluster have in common.
#[derive(Clone, Copy)]
pub(crate) enum Grouping {
    /// About this many face alike, so that a cone drops them together.
    ByFacing(usize),
    /// As many as a table of sightlines has room for lie close together.
    ByPlace,
    /// About this many lie close together, and so do each 32 of them, which the scene culls as a patch.
    InPatches(usize),
}

/// Sorts each cell's triangles and fills in its clusters.
pub(crate) fn cluster(merged: &mut Merged, surfaces: &[Surface], grouping: Grouping) {
    let unit = merged.unit;
    merged.layers.par_iter_mut().flatten().for_each(|cell| cluster_cell(cell, surfaces, grouping, unit));
}

fn cluster_cell(cell: &mut Cell, surfaces: &[Surface], grouping: Grouping, unit: f32) {
    let (grain, floor) = (grain(&cell.triangles), cell.extent.low.y);
    let facing = |Triangle { normal, .. }: &Triangle| match normal.y {
        0.95.. => 4,
        ..-0.5 => 5,
        _ => ((atan2(normal.z, normal.x) - grain + 2.0 * TAU) / FRAC_PI_2 + 0.5) as u8 % 4,
    };
    // The skyline hides a cluster by its top, so what is tall or low keeps to itself.
    let class = |triangle: &Triangle| {
        let top = Extent::of(triangle.positions()).high.y - floor;
        let kind = match grouping {
            Grouping::ByFacing(_) => facing(triangle),
            Grouping::ByPlace | Grouping::InPatches(_) => u8::from(top < LOW),
        };
        (triangle.surface, top > TALL, kind)
    };
    cell.triangles.sort_by_cached_key(class);
    let runs_in_cluster = match grouping {
        Grouping::InPatches(size) => (size * 3 / 2).div_ceil(CLUSTER_LEN),
        Grouping::ByFacing(_) | Grouping::ByPlace => 1,
    };
    let mut start = 0;
    for same in cell.triangles.chunk_by_mut(|a, b| class(a) == class(b)) {
        let mut runs = Vec::new();
        halve(same, 0, grouping, &mut runs);
        for run in &runs {
            same[run.clone()].sort_by_cached_key(|triangle| {
                let [a, b, c] = triangle.positions();
                let short =
                    [a - b, b - c, c - a].iter().all(|edge| edge.length_squared() <= LONG_EDGE * LONG_EDGE);
                // Long triangles lie together, so a backend can pass over the rest with one box.
                (facing(triangle), short, hilbert(triangle.center(), 8.0))
            });
        }
        let two_sided = surfaces[same[0].surface as usize].two_sided;
        for runs in runs.chunks(runs_in_cluster) {
            let (first, end) = (runs[0].start, runs[runs.len() - 1].end);
            let packed = pack(&same[first..end], two_sided, unit);
            cell.clusters.push(Cluster { triangles: start + first..start + end, packed });
        }
        start += same.len();
    }
}

/// The bearing that most walls face, give or take quarter turns.
fn grain(triangles: &[Triangle]) -> f32 {
    let sum: Vec2 = (triangles.iter().filter(|triangle| triangle.normal.y.abs() < 0.9))
        .map(|triangle| Vec2::from(sin_cos(4.0 * atan2(triangle.normal.z, triangle.normal.x))))
        .sum();
    atan2(sum.x, sum.y) / 4.0
}

/// Cuts across the longest axis until each run is small enough.
fn halve(triangles: &mut [Triangle], start: usize, grouping: Grouping, runs: &mut Vec<Range<usize>>) {
    let len = triangles.len();
    let half = match grouping {
        Grouping::ByFacing(size) if len * 2 > size * 3 => len / 4 * 2,
        // As few clusters as will hold them, since each has a table.
        Grouping::ByPlace if let count @ 2.. = len.div_ceil(CLUSTER_LEN) => {
            (len * (count / 2)).div_ceil(count).next_multiple_of(2)
        }
        Grouping::InPatches(_) if len > CLUSTER_LEN => len.div_ceil(CLUSTER_LEN) / 2 * CLUSTER_LEN,
        _ => return runs.push(start..start + len),
    };
    let axis = Extent::of(triangles.iter().map(Triangle::center)).size().max_position();
    triangles.sort_by(|a, b| a.center()[axis].total_cmp(&b.center()[axis]));
    let (before, after) = triangles.split_at_mut(half);
    halve(before, start, grouping, runs);
    halve(after, start + half, grouping, runs);
}

/// The box around some triangles, and the cone from which all of them show their backs.
pub(crate) fn pack(triangles: &[Triangle], two_sided: bool, unit: f32) -> pack::Cluster {
    let bounds = Extent::of(triangles.iter().flat_map(Triangle::positions)).bounds(unit);
    let uncullable = pack::Cluster { bounds, triangles: triangles.len() as u16, ..Default::default() };
    let mean = Extent::of(triangles.iter().map(|triangle| triangle.normal)).center().normalize_or_zero();
    let axis = (mean * pack::Cluster::AXIS_LEN).round();
    let least = triangles
        .iter()
        .fold(1.0f32, |least, triangle| least.min(triangle.normal.dot(axis.normalize_or_zero())));
    if two_sided || least < 0.1 {
        return uncullable;
    }
    // The apex lies behind every triangle's plane, and the cone is as narrow as their normals are spread.
    let center = Vec3::from(bounds.center.map(f32::from)) * unit;
    let setback = triangles.iter().fold(f32::MIN, |setback, Triangle { corners, normal, .. }| {
        setback.max(normal.dot(center - corners[0].position) / normal.dot(axis) * pack::Cluster::AXIS_LEN)
    });
    let spread = ((1.0 - least * least).max(0.0) * axis.length_squared() / pack::Cluster::SPREAD_STEP).ceil();
    match i16::try_from((setback / unit).ceil().max(-32_000.0) as i32 + 1) {
        Ok(setback) => pack::Cluster {
            axis: axis.to_array().map(|n| n as i8),
            spread: spread as u8,
            setback,
            ..uncullable
        },
        Err(_) => uncullable,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cells::Corner;

    fn point(reach: f32) -> impl Strategy<Value = Vec3> {
        proptest::array::uniform3(-reach..reach).prop_map(Vec3::from)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_cluster_faces_away_only_if_every_triangle_does(
            mean in point(1.0),
            planes in proptest::collection::vec((point(30.0), point(0.3)), 1..8),
            eyes in proptest::collection::vec(point(200.0), 32),
        ) {
            let triangle = |&(position, tilt): &(Vec3, Vec3)| Triangle {
                corners: [Corner { position, uv: Vec2::ZERO, color: Default::default() }; 3],
                normal: (mean + tilt).normalize_or(Vec3::Y),
                surface: 0,
            };
            let triangles: Vec<_> = planes.iter().map(triangle).collect();
            let cluster = pack(&triangles, false, 0.05);
            let center = Vec3::from(cluster.bounds.center.map(f32::from)) * 0.05;
            for eye in eyes.into_iter().filter(|&eye| cluster.faces_away((center - eye) / 0.05)) {
                prop_assert!(triangles.iter().all(|t| t.normal.dot(eye - t.corners[0].position) <= 0.0));
            }
        }
    }
}
