//! Builds the bytes of a [`World`](super::World).

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use super::{
    FINEST_STEP, GridPoint, Header, MAGIC, MAX_DEPTH, MAX_TRIANGLES, Node, Quad, Stand, VERSION, WorldError,
    is_in_range, on_grid,
};
use crate::math;

/// The most quads in a leaf. Fewer makes the tree larger and hardly faster.
const LEAF_QUADS: usize = 4;
/// Places along an axis where a split is tried.
const BINS: usize = 16;
/// Below this depth splits are even, which keeps any input within [`MAX_DEPTH`].
const UNEVEN_DEPTH: usize = MAX_DEPTH - MAX_TRIANGLES.ilog2() as usize;

/// Encodes solid triangles, the spawn and any bytes of the game's own. The same input gives the same bytes.
///
/// Consecutive triangles that share an edge are stored as one quad, in 24 bytes. Corners move to a grid of
/// 65,000 steps along each axis: 1/16 m for a world that is 4 km across.
pub fn encode(triangles: &[[Vec3; 3]], spawn: Stand, game_bytes: &[u8]) -> Result<Vec<u8>, WorldError> {
    if triangles.len() > MAX_TRIANGLES {
        return Err(WorldError::TooManyTriangles(triangles.len()));
    }
    if let Some(index) = triangles.iter().position(|corners| !corners.iter().all(|&point| is_in_range(point)))
    {
        return Err(WorldError::TriangleOutOfRange(index));
    }
    if !spawn.is_in_range() {
        return Err(WorldError::SpawnOutOfRange);
    }

    let (origin, step) = fit_grid(triangles.as_flattened());
    let snap = |point: Vec3| ((point - origin) / step).to_array().map(|x| math::floor(x + 0.5) as i16);
    let mut quads = pair_up(triangles.iter().map(|corners| corners.map(snap)).filter(has_area));
    let mut nodes = Vec::new();
    if !quads.is_empty() {
        nodes.push(Node::default());
        let all = 0..quads.len();
        let groups = &mut quads.iter().map(Group::of).collect::<Vec<_>>();
        Builder { nodes: &mut nodes, quads: &mut quads, groups, step }.fill(0, all, 0);
    }

    let (node_count, quad_count) = (nodes.len() as u32, quads.len() as u32);
    let header =
        Header { magic: MAGIC, version: VERSION, nodes: node_count, quads: quad_count, origin, step };
    let (nodes, quads) = (bytemuck::cast_slice(&nodes), bytemuck::cast_slice(&quads));
    Ok([bytemuck::bytes_of(&header), nodes, quads, bytemuck::bytes_of(&spawn), game_bytes].concat())
}

/// The origin and step of the finest grid that holds every point.
fn fit_grid(points: &[Vec3]) -> (Vec3, Vec3) {
    let low = points.iter().copied().reduce(Vec3::min).unwrap_or_default();
    let high = points.iter().copied().reduce(Vec3::max).unwrap_or_default();
    let step = (high - low).map(|extent| {
        let mut step = FINEST_STEP;
        while step * 65_000.0 < extent {
            step *= 2.0;
        }
        step
    });
    (((low + high) * 0.5 / step).map(math::floor) * step, step)
}

fn has_area(corners: &[GridPoint; 3]) -> bool {
    let edge = |to: usize| [0, 1, 2].map(|axis| i64::from(corners[to][axis]) - i64::from(corners[0][axis]));
    let (u, v) = (edge(1), edge(2));
    (0..3).any(|axis| u[axis] * v[(axis + 1) % 3] != u[(axis + 1) % 3] * v[axis])
}

fn pair_up(triangles: impl Iterator<Item = [GridPoint; 3]>) -> Vec<Quad> {
    let join = |first: [GridPoint; 3], second: &[GridPoint; 3]| {
        let apex = *second.iter().find(|corner| !first.contains(corner))?;
        (0..3)
            .map(|turn| [first[turn], first[(turn + 1) % 3], first[(turn + 2) % 3], apex])
            .find(|quad| second.contains(&quad[0]) && second.contains(&quad[2]))
    };
    let (mut quads, mut triangles) = (Vec::new(), triangles.peekable());
    while let Some(first) = triangles.next() {
        let pair = triangles.peek().and_then(|second| join(first, second));
        if pair.is_some() {
            triangles.next();
        }
        quads.push(pair.unwrap_or([first[0], first[1], first[2], first[0]]));
    }
    quads
}

/// A box and how many quads are in it.
#[derive(Clone, Copy)]
struct Group {
    bounds: [GridPoint; 2],
    count: usize,
}

impl Group {
    const EMPTY: Self = Self { bounds: [[i16::MAX; 3], [i16::MIN; 3]], count: 0 };

    fn of(quad: &Quad) -> Self {
        let corners = quad.iter().map(|&corner| Self { bounds: [corner; 2], count: 0 });
        Self { count: 1, ..corners.fold(Self::EMPTY, Self::with) }
    }

    #[inline]
    fn with(mut self, other: Self) -> Self {
        for axis in 0..3 {
            self.bounds[0][axis] = self.bounds[0][axis].min(other.bounds[0][axis]);
            self.bounds[1][axis] = self.bounds[1][axis].max(other.bounds[1][axis]);
        }
        Self { count: self.count + other.count, ..self }
    }

    #[inline]
    fn size(self, step: Vec3) -> Vec3 {
        (on_grid(self.bounds[1]) - on_grid(self.bounds[0])) * step
    }

    #[inline]
    fn area(self, step: Vec3) -> f32 {
        let size = self.size(step);
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

struct Builder<'a> {
    nodes: &'a mut Vec<Node>,
    quads: &'a mut [Quad],
    /// The box of each quad.
    groups: &'a mut [Group],
    step: Vec3,
}

impl Builder<'_> {
    fn fill(&mut self, index: usize, range: Range<usize>, depth: usize) {
        let quads = &mut self.quads[range.clone()];
        let groups = &mut self.groups[range.clone()];
        let all = groups.iter().copied().fold(Group::EMPTY, Group::with);
        if quads.len() <= LEAF_QUADS {
            self.nodes[index] = Node { bounds: all.bounds, link: Node::link(range.start, quads.len()) };
            return;
        }
        let uneven = if depth < UNEVEN_DEPTH { split(quads, groups, all, self.step) } else { None };
        let middle = range.start + uneven.unwrap_or(quads.len() / 2);
        let first = self.nodes.len();
        self.nodes[index] = Node { bounds: all.bounds, link: Node::link(first, 0) };
        self.nodes.extend([Node::default(); 2]);
        self.fill(first, range.start..middle, depth + 1);
        self.fill(first + 1, middle..range.end, depth + 1);
    }
}

/// Parts the quads where the surface area heuristic is best, and returns how many come first.
fn split(quads: &mut [Quad], groups: &mut [Group], all: Group, step: Vec3) -> Option<usize> {
    // Size is a fourth axis: it lifts the ground and other huge faces out, which would bloat every box below.
    const SIZE: usize = 3;
    let longest = all.size(step).max_element();
    let bin = |group: Group, axis: usize| {
        let share = if axis == SIZE {
            group.size(step).max_element() / longest
        } else {
            let (low, high) = (f32::from(all.bounds[0][axis]), f32::from(all.bounds[1][axis]));
            let centre = (f32::from(group.bounds[0][axis]) + f32::from(group.bounds[1][axis])) * 0.5;
            (centre - low) / (high - low + 1.0)
        };
        ((share * BINS as f32) as usize).min(BINS - 1)
    };
    let mut bins = [[Group::EMPTY; BINS]; 4];
    for &group in groups.iter() {
        for (axis, bins) in bins.iter_mut().enumerate() {
            let slot = &mut bins[bin(group, axis)];
            *slot = slot.with(group);
        }
    }
    let mut best: Option<(f32, usize, usize)> = None;
    for (axis, bins) in bins.iter().enumerate() {
        // Only a cut that follows a full bin is new, and low in the tree most bins are empty.
        let mut costs_after = [0.0; BINS];
        let mut after = Group::EMPTY;
        for index in (0..BINS).rev().filter(|&index| bins[index].count > 0) {
            costs_after[index] = after.area(step) * after.count as f32;
            after = after.with(bins[index]);
        }
        let mut before = Group::EMPTY;
        for index in (0..BINS).filter(|&index| bins[index].count > 0) {
            before = before.with(bins[index]);
            let cost = before.area(step) * before.count as f32 + costs_after[index];
            if before.count < all.count && best.is_none_or(|(least, ..)| cost < least) {
                best = Some((cost, axis, index + 1));
            }
        }
    }
    let (_, axis, cut) = best?;
    let mut first = 0;
    for index in 0..quads.len() {
        if bin(groups[index], axis) < cut {
            quads.swap(first, index);
            groups.swap(first, index);
            first += 1;
        }
    }
    Some(first)
}
