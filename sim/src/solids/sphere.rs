//! A moving sphere against a triangle, which is relative to the sphere's centre.

use glam::Vec3;

use crate::math::{self, Norm};
use crate::world::nearest_to_origin;

/// The fraction of `way` at which the sphere first touches the triangle, and a normal of any length there.
pub(super) fn sweep(radius: f32, triangle: [Vec3; 3], way: Vec3) -> Option<(f32, Vec3)> {
    if let Some(nearest) = nearest_to_origin(triangle, radius * radius) {
        return (nearest.dot(way) > 0.0).then_some((0.0, -nearest));
    }
    let [a, b, c] = triangle;
    let edges = [(a, b), (b, c), (c, a)];
    let winding = (b - a).cross(c - a);
    let normal = if winding.dot(a) > 0.0 { -winding } else { winding }.unit_or(Vec3::ZERO);
    let gap = -normal.dot(a) - radius;
    let closing = -normal.dot(way);
    if gap >= 0.0 {
        if gap >= closing {
            return None;
        }
        let centre = way * (gap / closing);
        if edges.iter().all(|&(from, to)| (to - from).cross(centre - from).dot(winding) >= 0.0) {
            return Some((gap / closing, normal));
        }
    }

    let mut first: Option<(f32, Vec3)> = None;
    for (from, to) in edges {
        // Seen along the edge, its line is a point.
        let along = (to - from).unit_or(Vec3::ZERO);
        let across = |vector: Vec3| vector - along * vector.dot(along);
        let on_edge = reaches(radius, across(from), across(way)).filter(|&(fraction, _)| {
            let centre = way * fraction;
            (centre - from).dot(along) >= 0.0 && (centre - to).dot(along) <= 0.0
        });
        for touch in [on_edge, reaches(radius, from, way)].into_iter().flatten() {
            if first.is_none_or(|first| touch.0 < first.0) {
                first = Some(touch);
            }
        }
    }
    first
}

/// The fraction of `way` at which the centre comes within `radius` of `point`, and the vector from the point to it.
fn reaches(radius: f32, point: Vec3, way: Vec3) -> Option<(f32, Vec3)> {
    let speed_squared = way.length_squared();
    if speed_squared < 1e-20 || point.dot(way) <= 0.0 {
        return None;
    }
    let nearest = point.dot(way) / speed_squared;
    let spare = radius * radius - (way * nearest - point).length_squared();
    if spare < 0.0 {
        return None;
    }
    let fraction = math::max(nearest - math::sqrt(spare / speed_squared), 0.0);
    (fraction < 1.0).then(|| (fraction, way * fraction - point))
}
