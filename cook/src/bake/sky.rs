//! The fans of short rays that measure how open a point is.
//!
//! Points close together share one list of the triangles within reach. Each point sifts it sixteen triangles at
//! a time, and tries what is left against its sixteen rays at once. Whatever takes a vector is
//! `#[inline(always)]`, so that it is compiled with the instructions of the `dispatch!` that calls it.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec3;

use super::rays::{Casters, Node, Triangle, inverse};

pub const RAYS: usize = 16;
/// Metres within which a surface shuts out ambient light: most when touching, none at this distance.
pub const REACH: f32 = 14.0;

/// Sixteen vectors, by axis.
pub type Vectors = [[f32; RAYS]; 3];

/// Sixteen triangles. Those that fill up the last pack have no normal, and so no front.
#[derive(Default)]
struct Pack {
    corner: Vectors,
    normal: Vectors,
    low: Vectors,
    high: Vectors,
    index: [u32; RAYS],
}

/// The triangles that are within reach of some box.
#[derive(Default)]
pub struct Nearby {
    packs: Vec<Pack>,
    stack: Vec<u32>,
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &Vectors, less: Vec3) -> [f32x16<S>; 3] {
    [
        f32x16::load_array_ref(simd, x) - less.x,
        f32x16::load_array_ref(simd, y) - less.y,
        f32x16::load_array_ref(simd, z) - less.z,
    ]
}

#[inline(always)]
fn dot<S: Simd>([x, y, z]: &[f32x16<S>; 3], with: Vec3) -> f32x16<S> {
    *x * with.x + *y * with.y + *z * with.z
}

impl Nearby {
    /// Gets ready for fans that start between two corners.
    pub fn gather(&mut self, casters: &Casters, low: Vec3, high: Vec3) {
        let Self { packs, stack } = self;
        packs.clear();
        if casters.dense {
            return;
        }
        let reaches = |from: Vec3, to: Vec3| {
            (from - high).max(low - to).max(Vec3::ZERO).length_squared() < REACH * REACH
        };
        let mut count = 0;
        casters.walk(
            stack,
            &mut (),
            |node, ()| reaches(node.low, node.high),
            |index, triangle, ()| {
                let (from, to) = triangle.bounds();
                if !reaches(from, to) {
                    return;
                }
                packs.resize_with(count / RAYS + 1, Pack::default);
                let (pack, lane) = (&mut packs[count / RAYS], count % RAYS);
                for axis in 0..3 {
                    (pack.corner[axis][lane], pack.normal[axis][lane]) =
                        (triangle.corner[axis], triangle.normal[axis]);
                    (pack.low[axis][lane], pack.high[axis][lane]) = (from[axis], to[axis]);
                }
                (pack.index[lane], count) = (index, count + 1);
            },
        );
    }

    /// How far each ray from one point gets, up to [`REACH`]. All of them leave the side that `normal` faces.
    #[inline(always)]
    pub fn fan<S: Simd>(
        &mut self,
        simd: S,
        casters: &Casters,
        origin: Vec3,
        normal: Vec3,
        directions: &Vectors,
    ) -> [f32; RAYS] {
        let mut fan = Fan {
            origin,
            directions: load(simd, directions, Vec3::ZERO),
            distances: f32x16::splat(simd, REACH),
        };
        if casters.dense {
            let inverses = load(simd, &directions.map(|axis| axis.map(inverse)), Vec3::ZERO);
            casters.walk(
                &mut self.stack,
                &mut fan,
                #[inline(always)]
                |node, fan| fan.pierces(simd, node, &inverses),
                #[inline(always)]
                |_, triangle, fan| fan.meet(triangle),
            );
        }
        let zero = f32x16::splat(simd, 0.0);
        for pack in &self.packs {
            let (corner, facing) = (load(simd, &pack.corner, origin), load(simd, &pack.normal, Vec3::ZERO));
            let (low, high) = (load(simd, &pack.low, origin), load(simd, &pack.high, origin));
            let (mut height, mut squared, mut ahead) = (zero, zero, zero);
            for axis in 0..3 {
                let gap = low[axis].max(-high[axis]).max(zero);
                height += corner[axis] * facing[axis];
                squared += gap * gap;
                ahead += (low[axis] * normal[axis]).max(high[axis] * normal[axis]);
            }
            let mut left =
                (height.simd_lt(0.0) & squared.simd_lt(REACH * REACH) & ahead.simd_gt(0.0)).to_bitmask();
            while left != 0 {
                fan.meet(&casters.triangles[pack.index[left.trailing_zeros() as usize] as usize]);
                left &= left - 1;
            }
        }
        fan.distances.to_array()
    }
}

struct Fan<S: Simd> {
    origin: Vec3,
    directions: [f32x16<S>; 3],
    distances: f32x16<S>,
}

impl<S: Simd> Fan<S> {
    #[inline(always)]
    fn pierces(&self, simd: S, node: &Node, inverses: &[f32x16<S>; 3]) -> bool {
        let (low, high) = (node.low - self.origin, node.high - self.origin);
        let (mut near, mut far) = (f32x16::splat(simd, 0.0), self.distances);
        for (axis, &inverse) in inverses.iter().enumerate() {
            let (a, b) = (inverse * low[axis], inverse * high[axis]);
            (near, far) = (near.max(a.min(b)), far.min(a.max(b)));
        }
        near.simd_le(far).to_bitmask() != 0
    }

    #[inline(always)]
    fn meet(&mut self, triangle: &Triangle) {
        let a = triangle.corner - self.origin;
        let height = a.dot(triangle.normal);
        if height >= 0.0 {
            return;
        }
        let (b, c, rays) = (a + triangle.edges[0], a + triangle.edges[1], &self.directions);
        let (p, q, r) = (dot(rays, a.cross(b)), dot(rays, b.cross(c)), dot(rays, c.cross(a)));
        let distance = height / (p + q + r);
        let hits = p.max(q).max(r).simd_le(0.0) & distance.simd_lt(self.distances);
        self.distances = hits.select(distance, self.distances);
    }
}
