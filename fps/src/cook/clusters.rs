//! Reduces the fine grid of a floor to a graph that a handheld can search.
//!
//! A node stands for the points around it that a player can walk to in a straight line. So any edge between two nodes'
//! points gives a link that is sure to work.

use std::collections::{BTreeMap, VecDeque};
use std::{vec, vec::Vec};

use grapnel_sim::math::Norm;

use super::floor::{Floor, Prober};
use crate::paths::{Graph, Link, LinkKind};
use crate::{Immersion, Level};

/// How far a node's points may lie from it, in map units.
const RADIUS: f32 = 90.0;

pub struct Clustered {
    pub graph: Graph,
    /// The node of each point of the floor, unless there is no way out of there.
    pub nodes: Vec<Option<usize>>,
}

pub fn build(level: &Level, floor: &Floor) -> Option<Clustered> {
    let prober = Prober::new(level);
    let clearance = clearance(floor);
    let (centres, owners) = gather(&prober, floor, &clearance, RADIUS * level.size().unit);

    let mut best = BTreeMap::<(usize, usize), Link>::new();
    for (point, edges) in floor.edges.iter().enumerate() {
        for edge in edges.iter().filter(|edge| owners[edge.to] != owners[point]) {
            let (from, to) = (owners[point], owners[edge.to]);
            let walk = |point: usize| (floor.points[point] - floor.points[centres[owners[point]]]).norm();
            // A bot that hugs a wall or an edge gets caught on the one and falls off the other.
            let margin = 1.0 / (1 + clearance[point] + clearance[edge.to]) as f32;
            let cost = walk(point) + edge.cost + walk(edge.to) + margin;
            if best.get(&(from, to)).is_none_or(|known| cost < known.cost) {
                let via = [floor.points[point], edge.aim];
                best.insert(
                    (from, to),
                    Link { from: from as u32, to: to as u32, kind: edge.kind, via, cost },
                );
            }
        }
    }
    let mut links: Vec<Link> = best.into_values().collect();
    for link in &mut links {
        let [from, to] = [link.from, link.to].map(|node| floor.points[centres[node as usize]]);
        if link.kind == LinkKind::Walk && prober.is_walkable(from, to) {
            link.kind = LinkKind::Straight;
            link.cost = (to - from).norm() + 0.01;
        }
        if clearance[centres[link.to as usize]] == 0 {
            link.cost += 1.5;
        }
        if level.immersion(to, false) >= Immersion::Waist {
            link.cost *= 3.0;
        }
    }

    let (order, connected) = order_by_reach(centres.len(), &links)?;
    let mut numbers = vec![None; centres.len()];
    for (number, &node) in order.iter().enumerate() {
        numbers[node] = Some(number);
    }
    let renumber = |link: &Link| {
        Some(Link {
            from: numbers[link.from as usize]? as u32,
            to: numbers[link.to as usize]? as u32,
            ..*link
        })
    };
    let mut links: Vec<Link> = links.iter().filter_map(renumber).collect();
    links.sort_by_key(|link| link.from);
    let first_links =
        (0..=order.len() as u32).map(|node| links.partition_point(|link| link.from < node) as u32).collect();
    let nodes = order.iter().map(|&node| floor.points[centres[node]]).collect();
    let graph = Graph { nodes, connected, links, first_links };
    Some(Clustered { graph, nodes: owners.iter().map(|&owner| numbers[owner]).collect() })
}

fn walks(floor: &Floor, point: usize) -> impl Iterator<Item = usize> {
    floor.edges[point].iter().filter(|edge| edge.kind == LinkKind::Walk).map(|edge| edge.to)
}

/// How many steps each point is from a wall or an edge, up to three.
fn clearance(floor: &Floor) -> Vec<u32> {
    let points = 0..floor.points.len();
    let mut clearance: Vec<u32> =
        points.clone().map(|point| u32::from(walks(floor, point).count() == 4)).collect();
    for depth in 1..3 {
        let is_deeper =
            |point| clearance[point] == depth && walks(floor, point).all(|next| clearance[next] >= depth);
        clearance = points.clone().map(|point| clearance[point] + u32::from(is_deeper(point))).collect();
    }
    clearance
}

/// The point at the centre of each node, and the node of each point. Open floor gets its centres first.
fn gather(prober: &Prober, floor: &Floor, clearance: &[u32], radius: f32) -> (Vec<usize>, Vec<usize>) {
    let count = floor.points.len();
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&point| core::cmp::Reverse(clearance[point]));
    let mut centres = Vec::new();
    let mut owners = vec![usize::MAX; count];
    let mut distances = vec![f32::MAX; count];
    let mut seen_by = vec![usize::MAX; count];
    let mut waiting = VecDeque::new();
    for centre in order {
        if owners[centre] != usize::MAX {
            continue;
        }
        let node = centres.len();
        centres.push(centre);
        waiting.push_back(centre);
        seen_by[centre] = node;
        while let Some(point) = waiting.pop_front() {
            let distance = (floor.points[point] - floor.points[centre]).norm();
            if distance > radius {
                continue;
            }
            if distance < distances[point] {
                if point != centre && !prober.is_walkable(floor.points[centre], floor.points[point]) {
                    continue;
                }
                owners[point] = node;
                distances[point] = distance;
            }
            waiting.extend(
                walks(floor, point).filter(|&next| core::mem::replace(&mut seen_by[next], node) != node),
            );
        }
    }
    (centres, owners)
}

/// The nodes of the largest part in which each can reach every other, then those that lead to it; and how many of the
/// first there are. This is Kosaraju's algorithm.
fn order_by_reach(count: usize, links: &[Link]) -> Option<(Vec<usize>, usize)> {
    let mut forward = vec![Vec::new(); count];
    let mut backward = vec![Vec::new(); count];
    for link in links {
        forward[link.from as usize].push(link.to as usize);
        backward[link.to as usize].push(link.from as usize);
    }
    let mut is_seen = vec![false; count];
    let finished: Vec<usize> =
        (0..count).flat_map(|node| depth_first(node, &forward, &mut is_seen)).collect();
    is_seen.fill(false);
    let parts = finished.iter().rev().map(|&node| depth_first(node, &backward, &mut is_seen));
    let mut order = parts.max_by_key(Vec::len)?;
    order.sort_unstable();
    let connected = order.len();
    is_seen.fill(false);
    let feeders = depth_first(order[0], &backward, &mut is_seen).into_iter();
    let feeders: Vec<usize> = feeders.filter(|node| order.binary_search(node).is_err()).collect();
    order.extend(feeders);
    Some((order, connected))
}

/// The unseen nodes that `start` leads to, each after all that it leads to.
fn depth_first(start: usize, neighbours: &[Vec<usize>], is_seen: &mut [bool]) -> Vec<usize> {
    let mut finished = Vec::new();
    let mut stack = Vec::new();
    if !core::mem::replace(&mut is_seen[start], true) {
        stack.push((start, neighbours[start].iter()));
    }
    while let Some((node, rest)) = stack.last_mut() {
        match rest.find(|&&next| !core::mem::replace(&mut is_seen[next], true)) {
            Some(&next) => stack.push((next, neighbours[next].iter())),
            None => {
                finished.push(*node);
                stack.pop();
            }
        }
    }
    finished
}
