//! Chooses where players start, from the spawns that a map has and from its paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use breach_rules::MOST_PLAYERS;
use grapnel_cook::ir::Stand;
use grapnel_fps::Level;
use grapnel_fps::cook::Prepared;
use grapnel_fps::paths::Graph;
use grapnel_scene::pack::Marker;
use grapnel_sim::math::Level as _;

/// The classes of each team's spawns: as Quake's team games have them, and as GoldSrc's do.
const TEAM_CLASSES: [[&str; 2]; 2] =
    [["info_player_team1", "info_player_team2"], ["info_player_start", "info_player_deathmatch"]];
const TEAM_SIZE: usize = MOST_PLAYERS / 2;
const LEAST_LONE_SPAWNS: usize = 12;

/// A place to start, with its node.
type Spawn = (Stand, usize);

/// Whether a class, in lower case, marks where a player starts.
pub fn is_spawn(class: &str) -> bool {
    class.starts_with("info_player_") || class == "spawn"
}

/// The spawns of each team, and those for a game without teams. `markers` are those of `prepared.starts`.
pub fn choose(markers: &[&Marker], prepared: &Prepared, level: &Level) -> ([Vec<Stand>; 2], Vec<Stand>) {
    let graph = &prepared.graph;
    let of_class = |class: &str| -> Vec<Spawn> {
        let own = markers
            .iter()
            .zip(&prepared.starts)
            .filter(|(marker, _)| marker.class.eq_ignore_ascii_case(class));
        own.filter_map(|(_, start)| *start).collect()
    };
    let all: Vec<Spawn> = prepared.starts.iter().flatten().copied().collect();
    let mut dry: Vec<usize> = (0..graph.connected)
        .filter(|&node| level.liquid_at(graph.nodes[node] + glam::Vec3::Y * 0.1).is_none())
        .collect();
    if dry.is_empty() {
        dry.extend(0..graph.connected);
    }

    // A deathmatch map has one start for a lone player, which makes no team.
    let marked = TEAM_CLASSES.into_iter().zip([1, 2]).find_map(|(classes, least)| {
        Some(classes.map(of_class)).filter(|teams| teams.iter().all(|team| team.len() >= least))
    });
    let bases = marked.unwrap_or_else(|| far_apart(graph, &all, &dry).map(|spawn| vec![spawn]));
    let distances = bases.each_ref().map(|base| distances_from(graph, base[0].1));
    let teams = [0, 1].map(|team| {
        let mut stands: Vec<Stand> = bases[team].iter().map(|(stand, _)| *stand).collect();
        let mut nodes = dry.clone();
        // Of those near the base, the ones that lie away from the enemy come first.
        let remoteness = |node: usize| distances[team][node] - 0.3 * distances[1 - team][node];
        nodes.sort_by(|&a, &b| remoteness(a).total_cmp(&remoteness(b)));
        for node in nodes {
            let has_room = stands.iter().all(|own| own.position.distance(graph.nodes[node]) > 1.2);
            if stands.len() < TEAM_SIZE && has_room {
                stands.push(stand_at(graph, node, &distances[1 - team]));
            }
        }
        stands
    });

    let mut lone: Vec<Stand> = all.iter().map(|(stand, _)| *stand).collect();
    for _ in 0..LEAST_LONE_SPAWNS.saturating_sub(spread_count(&lone)) {
        let room = |node: usize| {
            lone.iter().map(|own| own.position.distance(graph.nodes[node])).fold(f32::MAX, f32::min)
        };
        lone.push(stand_at(graph, most(&dry, room), &distances[lone.len() % 2]));
    }
    (teams, lone)
}

/// How many of some places are not close to an earlier one.
fn spread_count(stands: &[Stand]) -> usize {
    let is_apart = |&index: &usize| {
        stands[..index].iter().all(|own| own.position.distance(stands[index].position) > 6.0)
    };
    (0..stands.len()).filter(is_apart).count()
}

/// The two of a map's spawns that are farthest apart. If those are too close, one or both give way to other places.
fn far_apart(graph: &Graph, spawns: &[Spawn], nodes: &[usize]) -> [Spawn; 2] {
    let farthest_spawn = |from: usize| {
        let distances = distances_from(graph, from);
        let reached = spawns.iter().filter(|spawn| distances[spawn.1].is_finite());
        reached.max_by(|a, b| distances[a.1].total_cmp(&distances[b.1])).copied()
    };
    let farthest_place = |from: usize| {
        let distances = distances_from(graph, from);
        let node = most(nodes, |node| distances[node]);
        (stand_at(graph, node, &distances), node)
    };
    let first =
        farthest_spawn(nodes[0]).or(spawns.first().copied()).unwrap_or_else(|| farthest_place(nodes[0]));
    let distances = distances_from(graph, first.1);
    let place = farthest_place(first.1);
    let second = farthest_spawn(first.1).filter(|spawn| distances[spawn.1] > 0.5 * distances[place.1]);
    [first, second.unwrap_or(place)]
}

fn most(nodes: &[usize], measure: impl Fn(usize) -> f32) -> usize {
    nodes.iter().copied().max_by(|&a, &b| measure(a).total_cmp(&measure(b))).unwrap_or_default()
}

/// Stands at a node, facing the way in which `distances` fall.
fn stand_at(graph: &Graph, node: usize, distances: &[f32]) -> Stand {
    let onward = |node: usize| {
        let neighbours = graph.links[graph.links_from(node)].iter().map(|link| link.to as usize);
        neighbours.min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(node)
    };
    let position = graph.nodes[node];
    Stand { position, yaw: (graph.nodes[onward(onward(node))] - position).yaw() }
}

/// The cost of the way from one node to each. This is Dijkstra's algorithm.
fn distances_from(graph: &Graph, start: usize) -> Vec<f32> {
    let mut distances = vec![f32::INFINITY; graph.nodes.len()];
    let mut open = BinaryHeap::from([Reverse((0, start))]);
    while let Some(Reverse((bits, node))) = open.pop() {
        if distances[node].is_infinite() {
            distances[node] = f32::from_bits(bits);
            let links = &graph.links[graph.links_from(node)];
            open.extend(
                links.iter().map(|link| Reverse(((distances[node] + link.cost).to_bits(), link.to as usize))),
            );
        }
    }
    distances
}
