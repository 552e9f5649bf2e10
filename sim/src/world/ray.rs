//! A ray against quads, and against the boxes of the tree.

use glam::Vec3;

use super::query::Probe;
use super::{GridPoint, Quad};
use crate::math::{max, min};

/// Keeps rounding from losing a box that a ray only touches, in grid units.
const HAIR: f32 = 1.0 / 16.0;

/// One over `step`, or something vast with its sign.
#[inline(always)]
pub(super) fn inverse(step: f32) -> f32 {
    if step.abs() > 1e-12 { 1.0 / step } else { hair(step) * 1e14 }
}

#[inline(always)]
fn hair(step: f32) -> f32 {
    if step < 0.0 { -HAIR } else { HAIR }
}

/// One figure for each corner of a quad. A compiler with SIMD works on all four at once.
#[inline(always)]
fn each(figure: impl Fn(usize) -> f32) -> [f32; 4] {
    [figure(0), figure(1), figure(2), figure(3)]
}

/// The X, Y and Z of a quad's corners, from the start of some rays.
pub(super) struct Corners([[f32; 4]; 3]);

impl Corners {
    #[inline(always)]
    pub fn new(quad: &Quad, from: Vec3) -> Self {
        let along = |axis: usize, from: f32| each(|corner| f32::from(quad[corner][axis]) - from);
        Self([along(0, from.x), along(1, from.y), along(2, from.z)])
    }
}

/// A ray in grid units, and the first thing that it has met.
///
/// Corners are sheared so that the ray becomes an axis. An edge then gives its two triangles exactly
/// opposite signs, and no ray slips between them.
#[derive(Clone, Copy)]
pub(super) struct Ray<'a> {
    /// The axes, with the one that the ray runs most along last.
    axes: [Axis; 3],
    shear: Vec3,
    /// Whether any hit will do.
    any: bool,
    /// Its parameter at what it struck, or at its end. Negative once `any` is satisfied.
    pub limit: f32,
    /// The quad, and the corner that is only in the triangle that was struck.
    pub struck: Option<(&'a Quad, usize)>,
    /// Whether another quad was met at exactly the same parameter.
    pub is_tied: bool,
}

/// An index that needs no bounds check.
#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
    Z,
}

impl<'a> Ray<'a> {
    pub const UNSET: Self =
        Self { axes: [Axis::X; 3], shear: Vec3::ZERO, any: false, limit: 0.0, struck: None, is_tied: false };

    #[inline(always)]
    pub fn new(direction: Vec3, limit: f32, any: bool) -> Self {
        use Axis::{X, Y, Z};
        let Vec3 { x, y, z } = direction;
        let (axes, x, y, z) = match direction.abs().max_position() {
            0 => ([Y, Z, X], y, z, x),
            1 => ([Z, X, Y], z, x, y),
            _ => ([X, Y, Z], x, y, z),
        };
        let along = inverse(z);
        Self { axes, shear: Vec3::new(x * along, y * along, along), any, limit, struck: None, is_tied: false }
    }

    /// Ends the ray at the quad, if it meets it. `corners` are the quad's, from the ray's start.
    #[inline(always)]
    pub fn test(&mut self, quad: &'a Quad, corners: &Corners) {
        let (x, y, z) = (
            &corners.0[self.axes[0] as usize],
            &corners.0[self.axes[1] as usize],
            &corners.0[self.axes[2] as usize],
        );
        let (x, y) = (each(|i| x[i] - self.shear.x * z[i]), each(|i| y[i] - self.shear.y * z[i]));
        let edge = |from: usize, to: usize| x[from] * y[to] - y[from] * x[to];
        let diagonal = edge(2, 0);
        for apex in [1, 3] {
            let (u, v, w) = (edge(apex, 2), diagonal, edge(0, apex));
            if (min(min(u, v), w) >= 0.0) | (max(max(u, v), w) <= 0.0) {
                // A triangle seen edge-on gives NaN, which fails every comparison.
                let along = (u * z[0] + v * z[apex] + w * z[2]) * self.shear.z / (u + v + w);
                if along >= 0.0 && along < self.limit {
                    self.limit = if self.any { -1.0 } else { along };
                    (self.struck, self.is_tied) = (Some((quad, apex)), false);
                } else if along == self.limit && !self.any {
                    self.is_tied |= self.struck.is_some_and(|(first, _)| !core::ptr::eq(first, quad));
                }
            }
        }
    }
}

/// A ray on its way down the tree; its measure is its parameter.
pub(super) struct Slabs<'a> {
    /// Per axis: whether the ray runs backward, one over its direction, and its start moved toward and away
    /// from its travel by a hair.
    slabs: [(bool, f32, f32, f32); 3],
    from: Vec3,
    pub ray: Ray<'a>,
}

impl<'a> Slabs<'a> {
    pub fn new(from: Vec3, direction: Vec3, ray: Ray<'a>) -> Self {
        let slab =
            |start: f32, step: f32| (step < 0.0, inverse(step), start + hair(step), start - hair(step));
        Self {
            slabs: [slab(from.x, direction.x), slab(from.y, direction.y), slab(from.z, direction.z)],
            from,
            ray,
        }
    }
}

impl<'a> Probe<'a> for Slabs<'a> {
    #[inline(always)]
    fn enter(&self, bounds: &[GridPoint; 2], limit: f32) -> Option<f32> {
        let (mut entry, mut exit) = (0.0, limit);
        // Height last: most worlds are wide and flat, so the level axes reject most boxes.
        for axis in [0, 2, 1] {
            let (backward, inverse, ahead, behind) = self.slabs[axis];
            entry = max((f32::from(bounds[usize::from(backward)][axis]) - ahead) * inverse, entry);
            exit = min((f32::from(bounds[usize::from(!backward)][axis]) - behind) * inverse, exit);
            if entry > exit {
                return None;
            }
        }
        Some(entry)
    }

    #[inline(always)]
    fn test(&mut self, quad: &'a Quad, limit: &mut f32) {
        self.ray.test(quad, &Corners::new(quad, self.from));
        *limit = self.ray.limit;
    }
}
