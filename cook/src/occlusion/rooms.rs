//! Joins leaves into rooms, and their openings into portals.

use grapnel_scene::portals::{Portal, SLACK};
use grapnel_scene::pvs::Fork;

use super::RoomGraph;
use super::openings::{Border, Opening};
use super::polygon::{Plane, Rectangle};
use super::tree::{Child, Tree};
use crate::cells::Extent;

/// Two spaces are one room if this share of the smaller one's surface is open to the other. The share grows with that
/// surface in square metres, since a portal costs the same whatever it hides.
const SHARES: [f64; 2] = [0.06, 0.25];
const SURFACES: [f64; 2] = [100.0, 1000.0];
/// Beyond this, rooms are joined more readily.
const MOST_PORTALS: usize = 16_384;
/// The most portals from one room to another, and about the most out of a room.
const MOST_BETWEEN_ROOMS: usize = 12;
const USUAL_IN_ROOM: usize = 96;

/// What lies between two rooms.
#[derive(Clone, Copy)]
struct Link {
    rooms: [usize; 2],
    area: f64,
    /// The part that is open both ways.
    open: f64,
}

/// Leaves in sets, each of which is a room.
struct Sets {
    parents: Vec<usize>,
    /// The square metres around each set.
    surfaces: Vec<f64>,
    links: Vec<Link>,
}

/// `None` if there are fewer than two rooms.
pub fn join(tree: &Tree, borders: &[Border], extent: Extent) -> Option<RoomGraph> {
    let mut sets = Sets::new(tree.leaves, borders);
    let mut strictness = 1.0;
    for _ in 0..8 {
        while sets.join_some(strictness) {}
        let (room_of, count) = number_rooms(&mut sets, borders);
        let portals = portals(tree, borders, &room_of, count);
        if count < 2 {
            break;
        } else if portals.iter().map(Vec::len).sum::<usize>() <= MOST_PORTALS {
            let mut forks = Vec::new();
            add_forks(tree, Child::Node(0), &room_of, &mut forks);
            return Some(RoomGraph { extent, forks, portals });
        }
        strictness /= 2.0;
    }
    None
}

impl Sets {
    fn new(leaves: usize, borders: &[Border]) -> Self {
        let mut surfaces = vec![0.0; leaves];
        let mut links = Vec::new();
        for border in borders {
            for leaf in border.leaves {
                surfaces[leaf] += border.area;
            }
            let open = border.open_area(0).min(border.open_area(1));
            links.push(Link { rooms: border.leaves, area: border.area, open });
        }
        Self { parents: (0..leaves).collect(), surfaces, links }
    }

    fn root(&mut self, mut leaf: usize) -> usize {
        while self.parents[leaf] != leaf {
            self.parents[leaf] = self.parents[self.parents[leaf]];
            leaf = self.parents[leaf];
        }
        leaf
    }

    /// Makes one link of all those between the same two sets.
    fn gather_links(&mut self) {
        let mut links = std::mem::take(&mut self.links);
        links.retain_mut(|link| {
            let [a, b] = link.rooms.map(|room| self.root(room));
            link.rooms = [a.min(b), a.max(b)];
            if a == b {
                self.surfaces[a] -= 2.0 * link.area;
            }
            a != b
        });
        links.sort_by_key(|link| link.rooms);
        links.dedup_by(|next, kept| {
            let is_same = next.rooms == kept.rooms;
            if is_same {
                kept.area += next.area;
                kept.open += next.open;
            }
            is_same
        });
        self.links = links;
    }

    /// Joins each set that is open enough to a larger one, unless it has itself just grown. Returns whether any was.
    fn join_some(&mut self, strictness: f64) -> bool {
        self.gather_links();
        let mut joins = Vec::new();
        for &Link { rooms: [a, b], open, .. } in &self.links {
            let [small, large] = if self.surfaces[a] < self.surfaces[b] { [a, b] } else { [b, a] };
            let surface = self.surfaces[small];
            let size = ((surface - SURFACES[0]) / (SURFACES[1] - SURFACES[0])).clamp(0.0, 1.0);
            if open > surface * (SHARES[0] + (SHARES[1] - SHARES[0]) * size) * strictness && open > 0.0 {
                joins.push((open / surface, small, large));
            }
        }
        joins.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut has_changed = vec![false; self.parents.len()];
        for &(_, small, large) in &joins {
            if !has_changed[small] {
                let large = self.root(large);
                self.parents[small] = large;
                self.surfaces[large] += self.surfaces[small];
                has_changed[small] = true;
                has_changed[large] = true;
            }
        }
        !joins.is_empty()
    }
}

/// Each leaf's room, and how many there are. The inside of a solid has none, unless a room sees into it.
fn number_rooms(sets: &mut Sets, borders: &[Border]) -> (Vec<Option<u32>>, usize) {
    let count = sets.parents.len();
    // How much more of the walls around a set faces into it than away.
    let mut facing = vec![0.0; count];
    let mut sees = vec![Vec::new(); count];
    for border in borders {
        let roots = border.leaves.map(|leaf| sets.root(leaf));
        for side in [0, 1] {
            facing[roots[side]] += border.area - border.open_area(side);
            facing[roots[1 - side]] -= (border.open_area(1 - side) - border.open_area(side)).max(0.0);
            if roots[0] != roots[1] && !border.openings[side].is_empty() {
                sees[roots[side]].push(roots[1 - side]);
            }
        }
    }
    let mut numbers = vec![None; count];
    let mut rooms = 0;
    let mut waiting: Vec<usize> = (0..count).filter(|&root| facing[root] > 1.0).collect();
    while let Some(root) = waiting.pop() {
        if numbers[root].is_none() {
            numbers[root] = Some(rooms as u32);
            rooms += 1;
            waiting.append(&mut sees[root]);
        }
    }
    ((0..count).map(|leaf| numbers[sets.root(leaf)]).collect(), rooms)
}

/// Each room's portals. Openings that lie close together in one plane share one.
fn portals(tree: &Tree, borders: &[Border], room_of: &[Option<u32>], count: usize) -> Vec<Vec<Portal>> {
    /// How many of the last portals an opening may join.
    const TRIES: usize = 16;
    let mut openings = Vec::new();
    for border in borders {
        for side in [0, 1] {
            if let [Some(from), Some(to)] = [side, 1 - side].map(|side| room_of[border.leaves[side]])
                && from != to
            {
                openings
                    .extend(border.openings[side].iter().map(|&own| (([from, to], border.node, side), own)));
            }
        }
    }
    openings.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.area.total_cmp(&a.1.area)));
    let mut portals = vec![Vec::new(); count];
    for same in openings.chunk_by(|a, b| a.0 == b.0) {
        let mut joined: Vec<Opening> = Vec::new();
        for &(_, Opening { rectangle, .. }) in same {
            let is_close = |other: &&mut Opening| {
                other.rectangle.with(rectangle).area() <= (other.area + rectangle.area()) * 2.0 + 0.25
            };
            match joined.iter_mut().rev().take(TRIES).find(is_close) {
                Some(other) => {
                    other.rectangle = other.rectangle.with(rectangle);
                    other.area += rectangle.area();
                }
                None => joined.push(Opening { rectangle, area: rectangle.area() }),
            }
        }
        let ([from, to], node, side) = same[0].0;
        let plane = tree.nodes[node].plane;
        portals[from as usize].extend(joined.iter().map(|own| portal(plane, side, own.rectangle, to)));
    }
    portals.into_iter().map(thinned).collect()
}

/// One room's portals, with a box in place of the many that lead to one neighbour, as the backs of its walls do.
fn thinned(portals: Vec<Portal>) -> Vec<Portal> {
    let mut ways: Vec<&[Portal]> = portals.chunk_by(|a, b| a.room == b.room).collect();
    ways.sort_by_key(|way| std::cmp::Reverse(way.len()));
    let mut count = portals.len();
    let mut kept = Vec::new();
    for way in ways {
        if way.len() > MOST_BETWEEN_ROOMS || (way.len() > 1 && count > USUAL_IN_ROOM) {
            let corners = |portal: &Portal| {
                let reach = portal.half_sides[0].abs() + portal.half_sides[1].abs() + SLACK;
                [portal.center - reach, portal.center + reach]
            };
            let extent = Extent::of(way.iter().flat_map(corners));
            kept.push(Portal::cuboid(extent.center(), extent.size() / 2.0, way[0].room));
            count -= way.len() - 1;
        } else {
            kept.extend(way);
        }
    }
    kept
}

fn portal(plane: Plane, side: usize, Rectangle { low, high }: Rectangle, room: u32) -> Portal {
    let [u, v] = plane.axes();
    let middle = low.midpoint(high);
    let half = (high - low) / 2.0 + f64::from(SLACK);
    Portal {
        center: (plane.normal * plane.distance + u * middle.x + v * middle.y).as_vec3(),
        normal: [plane.normal, -plane.normal][side].as_vec3(),
        half_sides: [u * half.x, v * half.y].map(|half| half.as_vec3()),
        room,
    }
}

/// Copies a subtree without the nodes that divide one room, and gives the link to it.
fn add_forks(tree: &Tree, child: Child, room_of: &[Option<u32>], forks: &mut Vec<Fork>) -> i32 {
    let node = match child {
        Child::Leaf(leaf) => return room_of[leaf].map_or(Fork::OUTSIDE, |room| !(room as i32)),
        Child::Node(index) => &tree.nodes[index],
    };
    let own = forks.len();
    let Plane { normal, distance } = node.plane;
    forks.push(Fork { normal: normal.as_vec3(), distance: distance as f32, links: [0; 2] });
    let links = node.children.map(|child| add_forks(tree, child, room_of, forks));
    if links[0] == links[1] {
        forks.truncate(own);
        return links[0];
    }
    forks[own].links = links;
    own as i32
}
