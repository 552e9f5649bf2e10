//! An upright cylinder against a triangle, by separating axes.
//!
//! The cylinder is taken to have eight sides. Its flat base stands on an edge and meets a step squarely, where a round
//! one would slide off. Triangles are relative to its centre, and `half` is its radius, half its height, and its radius.

use core::f32::consts::SQRT_2;

use glam::{Vec3, vec3};

use crate::math::{self, max, min};

/// The directions of its edges, which are also the normals of its faces.
const DIRECTIONS: [Vec3; 5] = [Vec3::Y, Vec3::X, Vec3::Z, vec3(1.0, 0.0, 1.0), vec3(1.0, 0.0, -1.0)];

/// The shape of a character: an upright cylinder, placed by the middle of its base. It collides as if it had eight
/// flat sides, whose corners reach 8 % beyond the radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylinder {
    /// In metres.
    pub radius: f32,
    /// In metres.
    pub height: f32,
}

impl Cylinder {
    /// Half the size of the box around it. It is never under a centimetre.
    pub(crate) fn half_size(self) -> Vec3 {
        let radius = max(self.radius, 0.01);
        vec3(radius, max(0.5 * self.height, 0.01), radius)
    }
}

/// Calls `visit` with each axis that could separate the two, and the range along it in which the cylinder's centre
/// makes them overlap. It stops and gives `None` when `visit` does.
#[inline(always)]
fn for_each_axis(
    half: Vec3,
    [a, b, c]: [Vec3; 3],
    mut visit: impl FnMut(Vec3, f32, f32) -> Option<()>,
) -> Option<()> {
    const CORNER: f32 = SQRT_2 - 1.0;
    let mut project = |axis: Vec3| {
        // Edges that are parallel give no axis.
        if axis.length_squared() < 1e-14 {
            return Some(());
        }
        let Vec3 { x, y, z } = axis.abs();
        let reach = half.y * y + half.x * max(x + CORNER * z, z + CORNER * x);
        let (a, b, c) = (axis.dot(a), axis.dot(b), axis.dot(c));
        visit(axis, min(min(a, b), c) - reach, max(max(a, b), c) + reach)
    };
    // The triangle's own normal comes first, so that it wins a tie.
    project((b - a).cross(c - a))?;
    for direction in DIRECTIONS {
        project(direction)?;
    }
    for edge in [b - a, c - b, a - c] {
        for direction in DIRECTIONS {
            project(edge.cross(direction))?;
        }
    }
    Some(())
}

/// The fraction of `way` at which the cylinder first touches the triangle, and a normal of any length there.
pub(super) fn sweep(half: Vec3, triangle: [Vec3; 3], way: Vec3) -> Option<(f32, Vec3)> {
    let mut entry = (-1.0, Vec3::ZERO);
    let mut exit = 1.0;
    for_each_axis(half, triangle, |axis, low, high| {
        // Seen along the way, the range lies from `near` to `far`.
        let speed = axis.dot(way);
        let (near, far, normal) = if speed < 0.0 { (-high, -low, axis) } else { (low, high, -axis) };
        let speed = speed.abs();
        if far <= 0.0 || near >= speed {
            return None;
        }
        if near >= 0.0 && near > entry.0 * speed {
            entry = (near / speed, normal);
        }
        if far < exit * speed {
            exit = far / speed;
        }
        (entry.0 <= exit).then_some(())
    })?;
    if entry.0 >= 0.0 {
        return Some(entry);
    }
    let (normal, _) = overlap(half, triangle)?;
    (normal.dot(way) < 0.0).then_some((0.0, normal))
}

/// The unit vector along the shortest way out of the triangle and that way's length, if the two overlap.
pub(super) fn overlap(half: Vec3, triangle: [Vec3; 3]) -> Option<(Vec3, f32)> {
    let mut shortest = (Vec3::Y, f32::MAX);
    for_each_axis(half, triangle, |axis, low, high| {
        if !(low < 0.0 && high > 0.0) {
            return None;
        }
        let per_length = 1.0 / math::sqrt(axis.length_squared());
        let (out, depth) = if high < -low { (axis, high) } else { (-axis, -low) };
        if depth * per_length < shortest.1 {
            shortest = (out * per_length, depth * per_length);
        }
        Some(())
    })?;
    Some(shortest)
}
