//! Ways through a level for bots: a cooked [`Graph`], a [`Pathfinder`] that searches it, and a [`Route`] that steers a
//! body along the result.

mod route;
mod search;

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::route::{Progress, Route, Steering};
pub use self::search::Pathfinder;
use crate::{Level, PlayerSize};

/// Places to stand, a few metres apart, and the ways between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    /// Where the feet are at each node.
    pub nodes: Vec<Vec3>,
    /// How many of the first nodes can all be reached from one another. The rest lead to those, with no way back.
    pub connected: usize,
    /// In the order of the nodes that they leave.
    pub links: Vec<Link>,
    /// Where the links of each node start, and then where they end.
    pub(crate) first_links: Vec<u32>,
}

/// A way from one node to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The node that it leaves.
    pub from: u32,
    /// The node that it leads to.
    pub to: u32,
    /// What a bot does between the two points of `via`.
    pub kind: LinkKind,
    /// Points on the way. A bot walks straight to the first, and straight on from the second.
    pub via: [Vec3; 2],
    /// About the metres that could be run in the time that it takes.
    pub cost: f32,
}

/// How a [`Link`] is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkKind {
    /// In one line from node to node.
    Straight,
    /// On foot, round a corner.
    Walk,
    /// Off an edge.
    Drop,
    /// Up onto a ledge.
    Jump,
    /// Across a gap.
    Leap,
    /// Up a ladder.
    Ladder,
    /// Up on a lift.
    Lift,
    /// Into a teleporter or a push trigger, which is at the second point.
    Launch,
}

impl Graph {
    /// Whether every index in it leads somewhere, as those of a cooked graph do.
    pub fn is_sound(&self) -> bool {
        let count = self.nodes.len();
        (1..=count).contains(&self.connected)
            && self.first_links.len() == count + 1
            && self.first_links.is_sorted()
            && self.first_links[count] as usize == self.links.len()
            && self.links.iter().all(|link| (link.to as usize) < count && link.cost > 0.0)
            && (0..count)
                .all(|node| self.links[self.links_from(node)].iter().all(|link| link.from as usize == node))
    }

    /// The indices of the links that leave a node.
    pub fn links_from(&self, node: usize) -> Range<usize> {
        self.first_links[node] as usize..self.first_links[node + 1] as usize
    }

    /// The node that is closest to a point, whatever lies between. It is cheap, and good enough for a goal.
    pub fn closest(&self, point: Vec3) -> usize {
        let mut closest = (f32::MAX, 0);
        for (index, &node) in self.nodes[..self.connected].iter().enumerate() {
            let offset = node - point;
            let distance = offset.length_squared() + 6.0 * offset.y * offset.y;
            if distance < closest.0 {
                closest = (distance, index);
            }
        }
        closest.1
    }

    /// The nearest node that nothing parts from a player's feet, or else simply the nearest.
    pub fn nearest(&self, level: &Level, feet: Vec3) -> usize {
        let mut nearest = [(f32::MAX, 0); 5];
        for (index, &node) in self.nodes.iter().enumerate() {
            let offset = node - feet;
            // A node on another floor is of little use, and one overhead is of least.
            let distance =
                offset.length_squared() + offset.y * offset.y * if offset.y > 0.0 { 24.0 } else { 6.0 };
            if distance < nearest[4].0 {
                let place = nearest.partition_point(|(own, _)| *own <= distance);
                nearest.copy_within(place..4, place + 1);
                nearest[place] = (distance, index);
            }
        }
        let shape = level.shape(false);
        let rise = Vec3::Y * (PlayerSize::STEP * level.size().unit);
        let is_open = |&node: &usize| {
            let way = self.nodes[node] - feet;
            shape.sweep(feet + rise, way).is_none() || shape.sweep(feet + rise * 0.05, way).is_none()
        };
        nearest.into_iter().map(|(_, node)| node).find(is_open).unwrap_or(nearest[0].1)
    }
}
