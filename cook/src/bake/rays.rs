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
/// The most boxes along one sliver.
const MOST_BOXES: f32 = 16.0;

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
#[inline]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline]
pub fn inverse(x: f32) -> f32 {
    1.0 / if x.abs() < 1e-9 { 1e-9 } else { x }
}

/// A plane through a point.
#[derive(Clone, Copy)]
pub struct Plane {
    pub point: Vec3,
    pub normal: Vec3,
}

impl Plane {
    #[inline]
    fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point - self.point)
    }
}

/// Half the surface of the box around a triangle, to which the chance that a ray enters the box is proportional.
pub fn box_area([a, b, c]: [Vec3; 3]) -> f32 {
    let size = a.max(b).max(c) - a.min(b).min(c);
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// A triangle's corners from the start of its longest edge, and the step from that edge to the third corner.
pub fn along_longest(corners: [Vec3; 3]) -> ([Vec3; 3], Vec3) {
    let lengths = Vec3::from(from_fn(|side| corners[side].distance_squared(corners[(side + 1) % 3])));
    let turned @ [a, b, c] = from_fn(|turn| corners[(lengths.max_position() + turn) % 3]);
    (turned, (c - a).reject_from_normalized((b - a).normalize_or_zero()))
}

/// Adds the box of a triangle, or a row of them for a slanting sliver, whose one box would be mostly empty.
fn add_boxes(corners @ [a, b, c]: [Vec3; 3], boxes: &mut Vec<Aabb>) {
    let padded = |low: Vec3, high: Vec3| Aabb::new((low - PADDING).into(), (high + PADDING).into());
    let emptiness = box_area(corners) / (b - a).cross(c - a).length();
    let pieces = (emptiness / 8.0).min(box_area(corners).sqrt()).min(MOST_BOXES).floor();
    if pieces < 2.0 {
        return boxes.push(padded(a.min(b).min(c), a.max(b).max(c)));
    }
    let ([from, to, _], width) = along_longest(corners);
    for piece in 0..pieces as u32 {
        let [start, end] = [piece, piece + 1].map(|cut| from.lerp(to, cut as f32 / pieces));
        boxes.push(padded(start.min(end) + width.min(Vec3::ZERO), start.max(end) + width.max(Vec3::ZERO)));
    }
}

impl Casters {
    pub fn new(triangles: &[[Vec3; 3]]) -> Self {
        if triangles.is_empty() {
            return Self { nodes: Vec::new(), triangles: Vec::new(), dense: false };
        }
        // The two sides of a triangle share their boxes.
        let mut sides: Vec<&[[Vec3; 3]]> = Vec::new();
        let mut boxes = Vec::new();
        let mut rest = triangles;
        while let Some(&[a, b, c]) = rest.first() {
            let own;
            (own, rest) = rest.split_at(if rest.get(1) == Some(&[c, b, a]) { 2 } else { 1 });
            add_boxes([a, b, c], &mut boxes);
            sides.resize(boxes.len(), own);
        }
        let params = BvhBuildParams { collapse_traversal_cost: 1.0, ..BvhBuildParams::fast_build() };
        let tree = build_bvh2(&boxes, params, &mut Duration::default());

        let mut sorted = Vec::with_capacity(triangles.len());
        let mut firsts = vec![0];
        for &index in &tree.primitive_indices {
            sorted.extend(sides[index as usize].iter().map(|&[a, b, c]| Triangle {
                corner: a,
                edges: [b - a, c - a],
                normal: (b - a).cross(c - a),
            }));
            firsts.push(sorted.len() as u32);
        }
        let nodes = tree.nodes.iter().map(|node| {
            let (low, high) = (node.aabb().min.into(), node.aabb().max.into());
            if node.prim_count == 0 {
                return Node { low, high, first: node.first_index, count: 0 };
            }
            let first = firsts[node.first_index as usize];
            Node { low, high, first, count: firsts[(node.first_index + node.prim_count) as usize] - first }
        });
        let area: f32 = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        Self { nodes: nodes.collect(), triangles: sorted, dense: area < DENSE_AREA * triangles.len() as f32 }
    }

    /// Whether an edge of any triangle that `counts` passes through the space that is in front of all `planes`.
    pub fn has_edge_in<const N: usize>(
        &self,
        planes: [Plane; N],
        counts: impl Fn(&Triangle) -> bool,
        stack: &mut Vec<u32>,
    ) -> bool {
        let enters = |node: &Node, found: &bool| {
            let reaches = |plane: &Plane| {
                plane.height(Vec3::select(plane.normal.cmpgt(Vec3::ZERO), node.high, node.low)) > 0.0
            };
            !found && planes.iter().all(reaches)
        };
        let passes = |from: Vec3, to: Vec3| {
            let (mut enter, mut leave) = (0.0, 1.0);
            for plane in &planes {
                let (here, there) = (plane.height(from), plane.height(to));
                match (here > 0.0, there > 0.0) {
                    (false, false) => return false,
                    (false, true) => enter = most(enter, here / (here - there)),
                    (true, false) => leave = least(leave, here / (here - there)),
                    (true, true) => (),
                }
            }
            enter < leave
        };
        let mut found = false;
        self.walk(stack, &mut found, enters, |_, triangle, found| {
            let [a, b, c] =
                [Vec3::ZERO, triangle.edges[0], triangle.edges[1]].map(|edge| triangle.corner + edge);
            *found = *found || (counts(triangle) && (passes(a, b) || passes(b, c) || passes(c, a)));
        });
        found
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
