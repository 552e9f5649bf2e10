//! Cuts space along the walls' planes, into a binary tree of convex leaves.

use std::collections::{BinaryHeap, HashMap};

use foldhash::fast::FixedState;
use glam::DVec3;
use grapnel_scene::portals::MOST_DEPTH;

use super::polygon::{self, FLUSH, Plane};
use super::walls::Wall;

/// How many of the planes with the most wall on them are tried for each cut, and on about how many walls.
const CANDIDATES: usize = 6;
const SAMPLES: usize = 64;

/// A plane that divides its part of space.
pub struct Node {
    pub plane: Plane,
    /// Those that lie in it.
    pub walls: Vec<Wall>,
    /// What is in front, and what is behind.
    pub children: [Child; 2],
}

#[derive(Clone, Copy)]
pub enum Child {
    Node(usize),
    Leaf(usize),
}

pub struct Tree {
    /// The root is the first.
    pub nodes: Vec<Node>,
    pub leaves: usize,
}

/// A leaf that still has walls in it.
struct Undivided {
    /// Each with a number for its plane, and in that order.
    walls: Vec<(usize, Wall)>,
    /// Its node, and which side of that it is on.
    parent: Option<(usize, usize)>,
    depth: u8,
}

/// Divides the leaves with the most wall in them first, so that a limit on nodes costs the smallest walls.
pub fn build(walls: Vec<Wall>) -> Tree {
    let most_nodes = walls.len() * 3 / 2;
    let mut undivided = vec![Undivided { walls: by_plane(walls), parent: None, depth: 0 }];
    let mut waiting = BinaryHeap::from([(0, 0)]);
    let mut nodes: Vec<Node> = Vec::new();
    while nodes.len() < most_nodes
        && let Some((_, index)) = waiting.pop()
    {
        let Undivided { parent, depth, .. } = undivided[index];
        let walls = std::mem::take(&mut undivided[index].walls);
        let plane = choose_plane(&walls, depth);
        let (own, sides) = divide(walls, plane);
        if let Some((parent, side)) = parent {
            nodes[parent].children[side] = Child::Node(nodes.len());
        }
        for (side, walls) in sides.into_iter().enumerate() {
            if !walls.is_empty() && depth + 1 < MOST_DEPTH {
                let area: f64 = walls.iter().map(|(_, wall)| wall.area).sum();
                waiting.push((area.to_bits(), undivided.len()));
                undivided.push(Undivided { walls, parent: Some((nodes.len(), side)), depth: depth + 1 });
            }
        }
        nodes.push(Node { plane, walls: own, children: [Child::Leaf(0); 2] });
    }
    let mut leaves = 0;
    for child in nodes.iter_mut().flat_map(|node| &mut node.children) {
        if let Child::Leaf(number) = child {
            *number = leaves;
            leaves += 1;
        }
    }
    Tree { nodes, leaves }
}

/// Numbers the walls' planes, whichever way they face. Rounding may give one plane two numbers, which only makes it
/// a less likely choice.
fn by_plane(walls: Vec<Wall>) -> Vec<(usize, Wall)> {
    let mut known = HashMap::with_hasher(FixedState::default());
    let mut numbered = Vec::new();
    for wall in walls {
        let is_reversed = wall.plane.normal.dot(DVec3::new(0.3, 0.5, 0.7)) < 0.0;
        let Plane { normal, distance } = if is_reversed { wall.plane.flipped() } else { wall.plane };
        let key = (normal * 256.0).extend(distance * 32.0 + 0.37).round().as_ivec4().to_array();
        let next = known.len();
        numbered.push((*known.entry(key).or_insert(next), wall));
    }
    numbered.sort_by_key(|(number, _)| *number);
    numbered
}

/// A plane that has much wall on it, cuts few others and leaves some on both sides.
fn choose_plane(walls: &[(usize, Wall)], depth: u8) -> Plane {
    if depth % 8 == 7 && walls.len() > SAMPLES {
        return halving_plane(walls);
    }
    let area = |same: &[(usize, Wall)]| same.iter().map(|(_, wall)| wall.area).sum::<f64>();
    let mut planes: Vec<(f64, Plane)> =
        walls.chunk_by(|a, b| a.0 == b.0).map(|same| (area(same), same[0].1.plane)).collect();
    if planes.len() > CANDIDATES {
        planes.select_nth_unstable_by(CANDIDATES, |a, b| b.0.total_cmp(&a.0));
        planes.truncate(CANDIDATES);
    }
    let merit = |(area, plane): (f64, Plane)| {
        let mut counts = [[0.0f64; 2]; 2];
        for (_, wall) in walls.iter().step_by(walls.len().div_ceil(SAMPLES)) {
            let [front, back] = plane.sides(&wall.outline, FLUSH).map(usize::from);
            counts[front][back] += 1.0;
        }
        let [[flush, back], [front, cut]] = counts;
        let all = flush + back + front + cut;
        (area * (all + 4.0 * front.min(back)) / (all + 16.0 * cut), plane)
    };
    planes.into_iter().map(merit).max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a wall").1
}

/// A plane through the middle wall along the longest axis. The walls of a round room all lie on one side of each other,
/// and would make the tree a chain.
fn halving_plane(walls: &[(usize, Wall)]) -> Plane {
    let mut corners: Vec<DVec3> = walls.iter().map(|(_, wall)| wall.outline[0]).collect();
    let low = corners.iter().copied().fold(DVec3::INFINITY, DVec3::min);
    let high = corners.iter().copied().fold(DVec3::NEG_INFINITY, DVec3::max);
    let axis = (high - low).max_position();
    let (_, middle, _) = corners.select_nth_unstable_by(walls.len() / 2, |a, b| a[axis].total_cmp(&b[axis]));
    Plane::through(*middle, DVec3::AXES[axis])
}

/// The walls in a plane, and those in front and behind.
fn divide(walls: Vec<(usize, Wall)>, plane: Plane) -> (Vec<Wall>, [Vec<(usize, Wall)>; 2]) {
    let mut own = Vec::new();
    let mut sides = [Vec::new(), Vec::new()];
    for (number, wall) in walls {
        match plane.sides(&wall.outline, FLUSH) {
            [false, false] => own.push(wall),
            [true, false] => sides[0].push((number, wall)),
            [false, true] => sides[1].push((number, wall)),
            [true, true] => {
                for (side, outline) in sides.iter_mut().zip(plane.split(wall.outline)) {
                    side.push((number, Wall { area: polygon::area(&outline), outline, ..wall }));
                }
            }
        }
    }
    (own, sides)
}
