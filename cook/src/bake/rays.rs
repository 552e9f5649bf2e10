//! The tree of shadow casters, and parallel rays through it. The lanes are plain arrays, which the compiler turns into SIMD.

use std::array::from_fn;
use std::time::Duration;

use glam::Vec3;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::builder::build_bvh2;

/// Square metres in the mean triangle of a dense mesh.
const DENSE_AREA: f32 = 2.0;
/// Metres that give a flat triangle's box some thickness.
const PADDING: f32 = 1e-3;

/// One coordinate of every ray.
type Lanes<const N: usize> = [f32; N];

pub struct Node {
    pub low: Vec3,
    pub high: Vec3,
    /// The first of two children, or of `count` triangles.
    first: u32,
    count: u32,
}

pub struct Triangle {
    pub corner: Vec3,
    pub edges: [Vec3; 2],
    pub normal: Vec3,
}

impl Triangle {
    /// The low and the high corner of its box.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let [b, c] = self.edges;
        (self.corner + b.min(c).min(Vec3::ZERO) - PADDING, self.corner + b.max(c).max(Vec3::ZERO) + PADDING)
    }
}

/// Triangles whose fronts stop light. A ray that starts inside a solid therefore gets out, so a coarse
/// level that lies a little inside the casters is lit like the fine one.
pub struct Casters {
    nodes: Vec<Node>,
    pub triangles: Vec<Triangle>,
    /// Whether they are so small that far more lie within reach of a fan than its rays come near.
    pub dense: bool,
}

// Unlike `f32::min` and `f32::max`, these are single instructions.
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

pub fn inverse(x: f32) -> f32 {
    1.0 / if x.abs() < 1e-9 { 1e-9 } else { x }
}

impl Casters {
    pub fn new(triangles: &[[Vec3; 3]]) -> Self {
        if triangles.is_empty() {
            return Self { nodes: Vec::new(), triangles: Vec::new(), dense: false };
        }
        let bounds = |&[a, b, c]: &[Vec3; 3]| {
            Aabb::new((a.min(b).min(c) - PADDING).into(), (a.max(b).max(c) + PADDING).into())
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

    /// Visits the triangles of every leaf whose boxes pass `enters`, with their indices. Both get `state`.
    #[inline(always)]
    pub fn walk<T>(
        &self,
        stack: &mut Vec<u32>,
        state: &mut T,
        enters: impl Fn(&Node, &T) -> bool,
        mut visit: impl FnMut(u32, &Triangle, &mut T),
    ) {
        stack.extend((!self.nodes.is_empty()).then_some(0));
        while let Some(node) = stack.pop().map(|index| &self.nodes[index as usize]) {
            if !enters(node, state) {
                continue;
            }
            if node.count == 0 {
                stack.extend([node.first, node.first + 1]);
            }
            for index in node.first..node.first + node.count {
                visit(index, &self.triangles[index as usize], state);
            }
        }
    }

    /// Which of some parallel rays meet nothing.
    #[inline(never)]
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
        let mut open = [f32::MAX; N];
        self.walk(stack, &mut open, enters, |_, triangle, open| {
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
