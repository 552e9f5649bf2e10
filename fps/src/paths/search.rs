//! A* over a graph, in memory that is allocated once.

use alloc::{collections::BinaryHeap, vec, vec::Vec};
use core::cmp::Reverse;

use grapnel_sim::math::{self, Norm};

use super::{Graph, Route};

/// The metres that each failure adds to a link's cost.
const FAILURE_COST: f32 = 25.0;

/// Finds routes, and learns which links its bots have failed to cross.
pub struct Pathfinder {
    costs: Vec<f32>,
    /// The link by which each node was reached.
    arrivals: Vec<u32>,
    is_settled: Vec<bool>,
    /// The bits of an estimate, which order as it does, and a node.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    failures: Vec<u8>,
}

impl Pathfinder {
    /// For this graph alone.
    pub fn new(graph: &Graph) -> Self {
        let count = graph.nodes.len();
        Self {
            costs: vec![0.0; count],
            arrivals: vec![0; count],
            is_settled: vec![false; count],
            open: BinaryHeap::with_capacity(graph.links.len() + 1),
            failures: vec![0; graph.links.len()],
        }
    }

    /// Makes later routes less likely to take a link.
    pub fn note_failure(&mut self, link: usize) {
        self.failures[link] = self.failures[link].saturating_add(1);
    }

    /// Fills `route` with a short way between two nodes, and says whether there is one. Each `taste` makes other parts
    /// of the level seem longer, so that bots do not all go one way.
    pub fn find(&mut self, graph: &Graph, [start, goal]: [usize; 2], taste: u32, route: &mut Route) -> bool {
        self.costs.fill(f32::MAX);
        self.is_settled.fill(false);
        self.open.clear();
        self.costs[start] = 0.0;
        self.open.push(Reverse((0, start as u32)));
        while let Some(Reverse((_, node))) = self.open.pop() {
            let node = node as usize;
            if node == goal {
                let back = |&node: &usize| {
                    (node != start).then(|| graph.links[self.arrivals[node] as usize].from as usize)
                };
                let nodes = core::iter::successors(Some(goal), back).take_while(|&node| node != start);
                route.begin(graph.nodes[start], nodes.map(|node| self.arrivals[node]));
                return true;
            }
            if core::mem::replace(&mut self.is_settled[node], true) {
                continue;
            }
            let district = (graph.nodes[node] * (1.0 / 16.0)).as_ivec3();
            let dislike = 1.0 + 0.6 * math::chance(taste ^ (district.x * 73 + district.z * 9157) as u32);
            for index in graph.links_from(node) {
                let link = &graph.links[index];
                let next = link.to as usize;
                let cost =
                    self.costs[node] + link.cost * dislike + FAILURE_COST * f32::from(self.failures[index]);
                if cost < self.costs[next] && !self.is_settled[next] {
                    self.costs[next] = cost;
                    self.arrivals[next] = index as u32;
                    // Guessing high finds a slightly longer route in far fewer steps.
                    let estimate = cost + 1.4 * (graph.nodes[goal] - graph.nodes[next]).norm();
                    self.open.push(Reverse((estimate.to_bits(), link.to)));
                }
            }
        }
        route.clear();
        false
    }
}
