//! Rays and nearest points.
//!
//! The tree defines every answer, down to which of two equally near triangles is meant. Where a world has
//! tiles they give the same answers sooner, and leave to the tree those that depend on its order.

use core::mem::MaybeUninit;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ball::Ball;
use super::ray::{Ray, Slabs};
use super::sweep::Lane;
use super::{GridPoint, MAX_DEPTH, Node, Quad, World, on_grid};
use crate::math::{self, Norm};

/// A point of a solid surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Metres from where the query started.
    pub distance: f32,
    /// The point.
    pub point: Vec3,
    /// Unit vector out of the surface, on the side that the query came from.
    pub normal: Vec3,
}

/// From 1 to 32 rays from one point on one bearing, which share most of the work of casting them.
#[derive(Clone, Copy, Debug)]
pub struct Column<const N: usize> {
    /// Level and of unit length.
    pub bearing: Vec3,
    /// The sine and cosine of each ray's elevation, from the lowest to the highest. None is vertical.
    pub elevations: [(f32, f32); N],
}

impl<const N: usize> Column<N> {
    /// The unit vector along one of its rays.
    #[inline]
    pub fn direction(&self, ray: usize) -> Vec3 {
        let (sin, cos) = self.elevations[ray];
        (self.bearing * cos).with_y(sin)
    }
}

/// One kind of query. Its measure is any number that grows with distance from the start.
pub(super) trait Probe<'a> {
    /// The least measure of anything in the box, if that is under `limit`.
    fn enter(&self, bounds: &[GridPoint; 2], limit: f32) -> Option<f32>;
    /// Lowers `limit` to the quad's measure and remembers the quad, if it is nearer.
    fn test(&mut self, quad: &'a Quad, limit: &mut f32);
}

impl World {
    /// The first surface within `reach` metres of `from` along the unit vector `direction`.
    pub fn ray(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        self.hit(&self.cast(from, direction, reach, false), from, direction)
    }

    /// Whether nothing solid lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.cast(from, to - from, 1.0, true).struck.is_none()
    }

    /// Reports each ray of a column that hits, with what [`ray`](Self::ray) would give for it, bit for bit.
    #[inline]
    pub fn column<const N: usize>(
        &self,
        from: Vec3,
        column: &Column<N>,
        reach: f32,
        mut report: impl FnMut(usize, Hit),
    ) {
        let (start, mut lanes, mut lower) = (self.to_grid(from), [Lane::UNSET; N], f32::MIN);
        let mut is_ordered = true;
        for (index, lane) in lanes.iter_mut().enumerate() {
            let (sin, cos) = column.elevations[index];
            lane.ray = Ray::new(column.direction(index) * self.per_metre, reach, false);
            (lane.rise, lane.pace) = (sin / cos * self.per_metre.y, cos);
            is_ordered &= (cos > 0.0) & (core::mem::replace(&mut lower, lane.rise) <= lane.rise);
        }
        let swept = is_ordered
            && self.sweep::<N, 128>(start, (column.bearing * self.per_metre).xz(), &mut lanes, reach);
        for (index, Lane { ray, .. }) in lanes.iter().enumerate() {
            let direction = column.direction(index);
            let hit = if swept && !ray.is_tied {
                self.hit(ray, from, direction)
            } else {
                self.ray(from, direction, reach)
            };
            if let Some(hit) = hit {
                report(index, hit);
            }
        }
    }

    /// The nearest surface within `radius` metres of `centre`.
    pub fn nearest(&self, centre: Vec3, radius: f32) -> Option<Hit> {
        let (mut ball, mut limit) = (Ball::new(self.to_grid(centre), radius, self), radius * radius);
        if !self.tiles.as_ref().is_some_and(|tiles| tiles.surround(self.tree().1, &mut ball, &mut limit)) {
            limit = self.descend(&mut ball, limit);
        }
        let offset = ball.offset?;
        Some(Hit { distance: math::sqrt(limit), point: centre + offset, normal: (-offset).unit_or(Vec3::Y) })
    }

    pub(super) fn to_grid(&self, point: Vec3) -> Vec3 {
        (point - self.origin) * self.per_metre
    }

    fn cast(&self, from: Vec3, direction: Vec3, reach: f32, any: bool) -> Ray<'_> {
        let (start, direction) = (self.to_grid(from), direction * self.per_metre);
        let mut lanes = [Lane { ray: Ray::new(direction, reach, any), rise: direction.y, pace: 1.0 }];
        if self.sweep::<1, 16>(start, direction.xz(), &mut lanes, reach) && !lanes[0].ray.is_tied {
            return lanes[0].ray;
        }
        let mut probe = Slabs::new(start, direction, Ray::new(direction, reach, any));
        self.descend(&mut probe, reach);
        probe.ray
    }

    #[inline(always)]
    fn sweep<'a, const N: usize, const SEEN: usize>(
        &'a self,
        start: Vec3,
        level: Vec2,
        lanes: &mut [Lane<'a>; N],
        reach: f32,
    ) -> bool {
        self.tiles
            .as_ref()
            .is_some_and(|tiles| tiles.sweep::<N, SEEN>(self.tree().1, start, level, lanes, reach))
    }

    #[inline]
    fn hit(&self, ray: &Ray, from: Vec3, direction: Vec3) -> Option<Hit> {
        let (quad, apex) = ray.struck?;
        let (a, b, c) = (on_grid(quad[0]), on_grid(quad[apex]), on_grid(quad[2]));
        let normal = ((b - a) * self.step).cross((c - a) * self.step).unit_or(-direction);
        let normal = if normal.dot(direction) > 0.0 { -normal } else { normal };
        Some(Hit { distance: ray.limit, point: from + direction * ray.limit, normal })
    }

    /// Shows the probe every quad that may be under `limit`, nearer boxes first, and returns the final limit.
    pub(super) fn descend<'a>(&'a self, probe: &mut impl Probe<'a>, mut limit: f32) -> f32 {
        let (nodes, quads) = self.tree();
        let Some(root) = nodes.first() else { return limit };
        // Left unset: clearing it would cost as much as a short query where memset goes byte by byte.
        let mut waiting = [MaybeUninit::<(u32, f32)>::uninit(); MAX_DEPTH];
        let (mut link, mut depth) = (root.link, 0);
        loop {
            let first = Node::first(link);
            if Node::quads(link) > 0 {
                for quad in &quads[first..first + Node::quads(link)] {
                    probe.test(quad, &mut limit);
                }
            } else {
                let (right, left) = (&nodes[first + 1], &nodes[first]);
                match (probe.enter(&left.bounds, limit), probe.enter(&right.bounds, limit)) {
                    (None, None) => {}
                    (Some(to_left), Some(to_right)) => {
                        let (near, far) = if to_left <= to_right {
                            (left.link, (right.link, to_right))
                        } else {
                            (right.link, (left.link, to_left))
                        };
                        waiting[depth].write(far);
                        (link, depth) = (near, depth + 1);
                        continue;
                    }
                    (to_left, _) => {
                        link = if to_left.is_some() { left.link } else { right.link };
                        continue;
                    }
                }
            }
            link = loop {
                let Some(top) = depth.checked_sub(1) else { return limit };
                depth = top;
                // SAFETY: a slot is written before `depth` passes it.
                let (link, entry) = unsafe { waiting[top].assume_init() };
                if entry < limit {
                    break link;
                }
            };
        }
    }
}
