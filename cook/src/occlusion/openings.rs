//! Finds where neighbouring leaves meet, and what of that no wall covers.

use glam::{BVec3, Vec3};

use super::polygon::{self, FLUSH, Outline, Plane, Rectangle};
use super::tree::{Child, Node, Tree};
use super::walls::Wall;
use crate::cells::Extent;

/// A polygon between two leaves.
pub struct Border {
    /// The node in whose plane it lies.
    pub node: usize,
    /// The leaves in front of it and behind.
    pub leaves: [usize; 2],
    pub area: f64,
    /// Where each of the two sees into the other. A wall with one side is open from behind.
    pub openings: [Vec<Opening>; 2],
}

/// A convex gap in a border's walls.
#[derive(Clone, Copy)]
pub struct Opening {
    /// Holds it.
    pub rectangle: Rectangle,
    pub area: f64,
}

impl Border {
    /// The square metres through which one of its leaves sees the other.
    pub fn open_area(&self, side: usize) -> f64 {
        self.openings[side].iter().map(|opening| opening.area).sum()
    }
}

/// Every border within `extent`.
pub fn find(tree: &Tree, extent: Extent) -> Vec<Border> {
    let mut borders = Vec::new();
    let mut around = Vec::new();
    for axis in glam::DVec3::AXES {
        around.push(Plane::through(extent.low.as_dvec3(), axis));
        around.push(Plane::through(extent.high.as_dvec3(), -axis));
    }
    if !tree.nodes.is_empty() {
        add_subtree(tree, 0, extent, &mut around, &mut borders);
    }
    borders
}

/// `around` has the planes that bound the node's part of space, facing inward.
fn add_subtree(
    tree: &Tree,
    index: usize,
    extent: Extent,
    around: &mut Vec<Plane>,
    borders: &mut Vec<Border>,
) {
    let Node { plane, walls, children } = &tree.nodes[index];
    let corner = |bits: u8| {
        Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), extent.high, extent.low)
            .as_dvec3()
    };
    let mut outline = plane.outline(plane.rectangle((0..8).map(corner)));
    for bound in around.iter().rev() {
        [outline, _] = bound.split(outline);
    }
    // What hides the back from the front, and the front from the back.
    let covers = [1.0, -1.0].map(|sign| {
        let hides = |wall: &&Wall| wall.two_sided || wall.plane.normal.dot(plane.normal) * sign > 0.0;
        walls.iter().filter(hides).map(|wall| Cover::new(wall, *plane)).collect::<Vec<_>>()
    });
    descend(tree, children[0], outline, &mut |front, part| {
        descend(tree, children[1], part, &mut |back, part| {
            if !polygon::is_sliver(&part) {
                let openings = covers.each_ref().map(|covers| uncovered(part.clone(), *plane, covers));
                borders.push(Border {
                    node: index,
                    leaves: [front, back],
                    area: polygon::area(&part),
                    openings,
                });
            }
        });
    });
    for (child, bound) in children.iter().zip([*plane, plane.flipped()]) {
        if let Child::Node(child) = *child {
            around.push(bound);
            add_subtree(tree, child, extent, around, borders);
            around.pop();
        }
    }
}

/// Visits each leaf that a polygon passes through, with its part there.
fn descend(tree: &Tree, child: Child, outline: Outline, visit: &mut dyn FnMut(usize, Outline)) {
    match child {
        _ if outline.len() < 3 => {}
        Child::Leaf(leaf) => visit(leaf, outline),
        Child::Node(index) => {
            let Node { plane, children, .. } = &tree.nodes[index];
            for (child, part) in children.iter().zip(plane.split(outline)) {
                descend(tree, *child, part, visit);
            }
        }
    }
}

/// A wall, ready to be cut out of the polygons in its plane.
struct Cover {
    rectangle: Rectangle,
    /// Facing inward.
    edges: Vec<Plane>,
}

impl Cover {
    fn new(wall: &Wall, plane: Plane) -> Self {
        let edges = polygon::edges(&wall.outline).filter_map(|(from, to)| wall.plane.along(from, to));
        Self { rectangle: plane.rectangle(wall.outline.iter().copied()), edges: edges.collect() }
    }
}

/// What `covers` leave of a polygon.
fn uncovered(outline: Outline, plane: Plane, covers: &[Cover]) -> Vec<Opening> {
    let mut openings = Vec::new();
    let mut add = |outline: Outline, covers: &mut dyn Iterator<Item = usize>, all: &[Cover]| {
        let rectangle = plane.rectangle(outline.iter().copied());
        let overlaps = |&index: &usize| {
            let Cover { rectangle: own, edges } = &all[index];
            own.overlaps(rectangle) && edges.iter().all(|edge| edge.sides(&outline, FLUSH / 4.0)[0])
        };
        let left: Vec<usize> = covers.filter(overlaps).collect();
        if left.is_empty() {
            openings.push(Opening { rectangle, area: polygon::area(&outline) });
            return None;
        }
        Some((outline, left))
    };
    let mut waiting = Vec::from_iter(add(outline, &mut (0..covers.len()), covers));
    while let Some((mut outline, mut left)) = waiting.pop() {
        // One from the middle halves a row of them.
        let cover = &covers[left.swap_remove(left.len() / 2)];
        for edge in &cover.edges {
            let outside;
            [outline, outside] = edge.split(outline);
            if !polygon::is_sliver(&outside) {
                waiting.extend(add(outside, &mut left.iter().copied(), covers));
            }
        }
    }
    openings
}
