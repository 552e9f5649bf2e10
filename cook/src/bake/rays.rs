//! Traces a few rays at once. The lanes are plain arrays, which the compiler turns into SIMD.

use std::array::from_fn;
use std::time::Duration;

use glam::Vec3;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::builder::build_bvh2;

/// Square metres in the mean triangle of a dense mesh.
const DENSE_AREA: f32 = 2.0;

/// One coordinate of every ray.
type Lanes<const N: usize> = [f32; N];

struct Node {
    low: Vec3,
    high: Vec3,
    /// The first of two children, or of `count` triangles.
    first: u32,
    count: u32,
}

struct Triangle {
    corner: Vec3,
    edges: [Vec3; 2],
    normal: Vec3,
}

/// Triangles whose fronts stop light. A ray that starts inside a solid therefore gets out, so a coarse
/// level that lies a little inside the casters is lit like the fine one.
pub struct Casters {
    nodes: Vec<Node>,
    triangles: Vec<Triangle>,
    /// Whether they are so small that far more lie within reach of a fan than its rays come near.
    dense: bool,
}

// Unlike `f32::min` and `f32::max`, these are single instructions.
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn inverse(x: f32) -> f32 {
    1.0 / if x.abs() < 1e-9 { 1e-9 } else { x }
}

impl Casters {
    pub fn new(triangles: &[[Vec3; 3]]) -> Self {
        if triangles.is_empty() {
            return Self { nodes: Vec::new(), triangles: Vec::new(), dense: false };
        }
        // The padding gives a flat triangle's box some thickness.
        let bounds = |&[a, b, c]: &[Vec3; 3]| {
            Aabb::new((a.min(b).min(c) - 1e-3).into(), (a.max(b).max(c) + 1e-3).into())
        };
        let boxes: Vec<_> = triangles.iter().map(bounds).collect();
        let params = BvhBuildParams { collapse_traversal_cost: 1.0, ..BvhBuildParams::fast_build() };
        let tree = build_bvh2(&boxes, params, &mut Duration::default());
        let nodes = tree.nodes.iter().map(|node| Node {
            low: node.aabb().min.into(),
            high: node.aabb().max.into(),
            first: node.first_index,
            count: node.prim_count,
        });
        let triangles = tree.primitive_indices.iter().map(|&index| {
            let [a, b, c] = triangles[index as usize];
            Triangle { corner: a, edges: [b - a, c - a], normal: (b - a).cross(c - a) }
        });
        let triangles: Vec<Triangle> = triangles.collect();
        let area: f32 = triangles.iter().map(|triangle| triangle.normal.length() / 2.0).sum();
        Self { nodes: nodes.collect(), dense: area < DENSE_AREA * triangles.len() as f32, triangles }
    }

    /// Visits the triangles of every leaf whose boxes pass `enters`; both get the distances so far.
    fn walk<const N: usize>(
        &self,
        reach: f32,
        stack: &mut Vec<u32>,
        enters: impl Fn(&Node, &Lanes<N>) -> bool,
        hit: impl Fn(&Triangle, &mut Lanes<N>),
    ) -> Lanes<N> {
        let mut distances = [reach; N];
        stack.extend((!self.nodes.is_empty()).then_some(0));
        while let Some(node) = stack.pop().map(|index| &self.nodes[index as usize]) {
            if !enters(node, &distances) {
                continue;
            }
            if node.count == 0 {
                stack.extend([node.first, node.first + 1]);
            }
            for triangle in self.triangles.iter().skip(node.first as usize).take(node.count as usize) {
                hit(triangle, &mut distances);
            }
        }
        distances
    }

    /// How far each ray from one point gets, up to `reach`. All of them leave the side that `normal` faces.
    pub fn fan<const N: usize>(
        &self,
        origin: Vec3,
        normal: Vec3,
        directions: [Vec3; N],
        reach: f32,
        stack: &mut Vec<u32>,
    ) -> Lanes<N> {
        let [x, y, z]: [Lanes<N>; 3] = from_fn(|axis| directions.map(|direction| direction[axis]));
        let inverses = [x, y, z].map(|axis| axis.map(inverse));
        let pierced = |low: Vec3, high: Vec3, distances: &Lanes<N>| {
            let (mut near, mut far) = ([0.0; N], *distances);
            for (axis, inverse) in inverses.iter().enumerate() {
                let [a, b] = [low[axis], high[axis]].map(|side| inverse.map(|inverse| side * inverse));
                near = from_fn(|lane| most(near[lane], least(a[lane], b[lane])));
                far = from_fn(|lane| least(far[lane], most(a[lane], b[lane])));
            }
            (0..N).fold(false, |any, lane| any | (near[lane] <= far[lane]))
        };
        let enters = |node: &Node, distances: &Lanes<N>| {
            let (low, high) = (node.low - origin, node.high - origin);
            let gap = |low: f32, high: f32| most(most(low, -high), 0.0);
            let nearest = Vec3::new(gap(low.x, high.x), gap(low.y, high.y), gap(low.z, high.z));
            let (a, b) = (low * normal, high * normal);
            (nearest.length_squared() < reach * reach)
                & (most(a.x, b.x) + most(a.y, b.y) + most(a.z, b.z) > 0.0)
                && (!self.dense || pierced(low, high, distances))
        };
        self.walk(reach, stack, enters, |triangle, distances| {
            let a = triangle.corner - origin;
            let height = a.dot(triangle.normal);
            if height >= 0.0 {
                return;
            }
            let (b, c) = (a + triangle.edges[0], a + triangle.edges[1]);
            let [p, q, r] = [a.cross(b), b.cross(c), c.cross(a)];
            for lane in 0..N {
                let along = |v: Vec3| v.x * x[lane] + v.y * y[lane] + v.z * z[lane];
                let (p, q, r) = (along(p), along(q), along(r));
                let distance = if most(most(p, q), r) <= 0.0 { height / (p + q + r) } else { reach };
                distances[lane] = least(distance, distances[lane]);
            }
        })
    }

    /// Which of some parallel rays meet nothing.
    pub fn escape<const N: usize>(
        &self,
        origins: [Vec3; N],
        direction: Vec3,
        stack: &mut Vec<u32>,
    ) -> [bool; N] {
        let start: [Lanes<N>; 3] = from_fn(|axis| origins.map(|origin| origin[axis]));
        let inverse = direction.to_array().map(inverse);
        let enters = |node: &Node, open: &Lanes<N>| {
            let (mut near, mut far) = ([0.0; N], *open);
            for (axis, (start, inverse)) in start.iter().zip(inverse).enumerate() {
                let (low, high) = (node.low[axis], node.high[axis]);
                let (first, second) = if inverse > 0.0 { (low, high) } else { (high, low) };
                near = from_fn(|lane| most(near[lane], (first - start[lane]) * inverse));
                far = from_fn(|lane| least(far[lane], (second - start[lane]) * inverse));
            }
            (0..N).fold(false, |any, lane| any | (near[lane] <= far[lane]))
        };
        let open = self.walk(f32::MAX, stack, enters, |triangle, open| {
            let facing = triangle.normal.dot(direction);
            if facing >= 0.0 {
                return;
            }
            let [to_u, to_v] = [direction.cross(triangle.edges[1]), triangle.edges[0].cross(direction)];
            for (lane, open) in open.iter_mut().enumerate() {
                let from = Vec3::from_array(start.map(|axis| axis[lane])) - triangle.corner;
                let (u, v) = (from.dot(to_u), from.dot(to_v));
                if (u >= 0.0) & (v >= 0.0) & (u + v <= -facing) & (from.dot(triangle.normal) > 0.0) {
                    *open = -1.0;
                }
            }
        });
        open.map(|distance| distance > 0.0)
    }
}
