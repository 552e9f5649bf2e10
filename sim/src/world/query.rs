//! Rays and nearest points.

use core::mem::MaybeUninit;

use glam::Vec3;

use super::{GridPoint, MAX_DEPTH, Node, Quad, World, on_grid};
use crate::math::{self, Norm, max, min};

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

/// One kind of query. Its measure is any number that grows with distance from the start.
trait Probe {
    /// The least measure of anything in the box, if that is under `limit`.
    fn enter(&self, bounds: &[GridPoint; 2], limit: f32) -> Option<f32>;
    /// Lowers `limit` to the quad's measure and remembers the quad, if it is nearer.
    fn test(&mut self, quad: &Quad, limit: &mut f32);
}

impl World {
    /// The first surface within `reach` metres of `from` along the unit vector `direction`.
    pub fn ray(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        let mut ray = Ray::new((from - self.origin) * self.per_metre, direction * self.per_metre);
        let distance = self.descend(&mut ray, reach);
        let [a, b, c] = ray.struck?.map(on_grid);
        let normal = ((b - a) * self.step).cross((c - a) * self.step).unit_or(-direction);
        let normal = if normal.dot(direction) > 0.0 { -normal } else { normal };
        Some(Hit { distance, point: from + direction * distance, normal })
    }

    /// Whether nothing solid lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let mut ray = Ray::new((from - self.origin) * self.per_metre, (to - from) * self.per_metre);
        ray.any = true;
        self.descend(&mut ray, 1.0);
        ray.struck.is_none()
    }

    /// The nearest surface within `radius` metres of `centre`.
    pub fn nearest(&self, centre: Vec3, radius: f32) -> Option<Hit> {
        let mut ball = Ball::new((centre - self.origin) * self.per_metre, radius, self);
        let distance = math::sqrt(self.descend(&mut ball, radius * radius));
        let offset = ball.offset?;
        Some(Hit { distance, point: centre + offset, normal: (-offset).unit_or(Vec3::Y) })
    }

    /// Shows the probe every quad that may be under `limit`, nearer boxes first, and returns the final limit.
    fn descend(&self, probe: &mut impl Probe, mut limit: f32) -> f32 {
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

/// A ray in grid units; its measure is its parameter.
///
/// Corners are sheared so that the ray becomes an axis. An edge then gives its two triangles exactly
/// opposite signs, and no ray slips between them.
struct Ray {
    /// Per axis: whether the ray runs backward, one over its direction, and its start moved toward and away
    /// from its travel by a hair, which keeps rounding from losing a box that it only touches.
    slabs: [(bool, f32, f32, f32); 3],
    /// The axes, with the one that the ray runs most along last.
    axes: [usize; 3],
    /// The start, in the order of `axes`.
    from: Vec3,
    shear: Vec3,
    /// Whether any hit will do.
    any: bool,
    struck: Option<[GridPoint; 3]>,
}

impl Ray {
    #[inline]
    fn new(from: Vec3, direction: Vec3) -> Self {
        const HAIR: f32 = 1.0 / 16.0;
        let slab = |start: f32, step: f32| {
            let hair = if step < 0.0 { -HAIR } else { HAIR };
            let inverse = if step.abs() > 1e-12 { 1.0 / step } else { hair * 1e14 };
            (step < 0.0, inverse, start + hair, start - hair)
        };
        let slabs = [slab(from.x, direction.x), slab(from.y, direction.y), slab(from.z, direction.z)];
        let axes = [[1, 2, 0], [2, 0, 1], [0, 1, 2]][direction.abs().max_position()];
        let along = slabs[axes[2]].1;
        Self {
            slabs,
            axes,
            from: Vec3::new(from[axes[0]], from[axes[1]], from[axes[2]]),
            shear: Vec3::new(direction[axes[0]] * along, direction[axes[1]] * along, along),
            any: false,
            struck: None,
        }
    }

    #[inline(always)]
    fn sheared(&self, corner: &GridPoint) -> Vec3 {
        let [x, y, z] = self.axes;
        let point = on_grid([corner[x], corner[y], corner[z]]) - self.from;
        Vec3::new(point.x - self.shear.x * point.z, point.y - self.shear.y * point.z, point.z)
    }
}

impl Probe for Ray {
    #[inline(always)]
    fn enter(&self, bounds: &[GridPoint; 2], limit: f32) -> Option<f32> {
        let (mut entry, mut exit) = (0.0, limit);
        // Height last: a town is wide and flat, so the level axes reject most boxes.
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
    fn test(&mut self, quad: &Quad, limit: &mut f32) {
        let edge = |from: Vec3, to: Vec3| from.x * to.y - from.y * to.x;
        let (a, c) = (self.sheared(&quad[0]), self.sheared(&quad[2]));
        let diagonal = edge(c, a);
        for apex in [1, 3] {
            let b = self.sheared(&quad[apex]);
            let (u, v, w) = (edge(b, c), diagonal, edge(a, b));
            if (u >= 0.0 && v >= 0.0 && w >= 0.0) || (u <= 0.0 && v <= 0.0 && w <= 0.0) {
                // A triangle seen edge-on gives NaN, which fails both comparisons.
                let along = (u * a.z + v * b.z + w * c.z) * self.shear.z / (u + v + w);
                if along >= 0.0 && along < *limit {
                    *limit = if self.any { -1.0 } else { along };
                    self.struck = Some([quad[0], quad[apex], quad[2]]);
                }
            }
        }
    }
}

/// A ball; its measure is squared distance in metres.
struct Ball {
    /// In grid units.
    centre: Vec3,
    step: Vec3,
    /// The box around it, so that the descent needs only whole numbers.
    low: [i32; 3],
    high: [i32; 3],
    /// From the centre to the nearest point so far.
    offset: Option<Vec3>,
}

impl Ball {
    #[inline]
    fn new(centre: Vec3, radius: f32, world: &World) -> Self {
        let reach = world.per_metre * radius + 1.0;
        let (low, high) = ((centre - reach).as_ivec3().into(), (centre + reach).as_ivec3().into());
        Self { centre, step: world.step, low, high, offset: None }
    }

    #[inline(always)]
    fn relative(&self, corner: GridPoint) -> Vec3 {
        (on_grid(corner) - self.centre) * self.step
    }
}

impl Probe for Ball {
    #[inline(always)]
    fn enter(&self, [low, high]: &[GridPoint; 2], _: f32) -> Option<f32> {
        let meets =
            |axis: usize| i32::from(low[axis]) <= self.high[axis] && i32::from(high[axis]) >= self.low[axis];
        (meets(0) && meets(2) && meets(1)).then_some(0.0)
    }

    #[inline(always)]
    fn test(&mut self, quad: &Quad, limit: &mut f32) {
        let apart = |axis: usize| {
            quad.iter().all(|corner| i32::from(corner[axis]) > self.high[axis])
                || quad.iter().all(|corner| i32::from(corner[axis]) < self.low[axis])
        };
        if apart(1) || apart(0) || apart(2) {
            return;
        }
        let (a, c) = (self.relative(quad[0]), self.relative(quad[2]));
        for apex in [quad[1], quad[3]] {
            if apex != quad[0]
                && let Some(offset) = nearest_to_origin([a, self.relative(apex), c], *limit)
            {
                (*limit, self.offset) = (offset.length_squared(), Some(offset));
            }
        }
    }
}

/// The point of a triangle nearest to the origin, if its squared distance is under `limit`.
fn nearest_to_origin([a, b, c]: [Vec3; 3], mut limit: f32) -> Option<Vec3> {
    let normal = (b - a).cross(c - a);
    let (height, scale) = (normal.dot(a), normal.length_squared());
    if height * height >= limit * scale {
        return None;
    }
    let (mut nearest, mut inside) = (None, true);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.cross(to - from).dot(normal) < 0.0 {
            inside = false;
            let point = math::nearest_on_segment(Vec3::ZERO, from, to);
            if point.length_squared() < limit {
                (limit, nearest) = (point.length_squared(), Some(point));
            }
        }
    }
    if inside { Some(normal * (height / scale)) } else { nearest }
}
