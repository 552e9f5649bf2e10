//! Gives a floor its waypoints, and the ways between them.
//!
//! The floor is divided into regions, each of which can be walked to from its middle in a straight line. Where two
//! neighbours' middles cannot, a waypoint on each side of their border joins them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use glam::{IVec2, Vec2};
use precinct_rules::floor::Floor;

use super::{SIDES, roomy_cells, spread};

const MOST_WAYPOINTS: usize = 256;
/// The radii of regions, in metres. A larger one is tried if there would be too many.
const RADII: [f32; 3] = [3.0, 8.0, 100.0];

pub(super) fn add(floor: &mut Floor) -> Result<(), String> {
    let divided = RADII.iter().find_map(|&radius| divide(floor, radius));
    let (mut regions, waypoints) =
        divided.ok_or("this room's floor has too many corners; make it two rooms")?;
    // A cell where no body fits goes with the nearest where one does.
    let mut queue: VecDeque<IVec2> = roomy_cells(floor).collect();
    while let Some(cell) = queue.pop_front() {
        let region = floor.index(cell).and_then(|index| regions[index]);
        for next in SIDES.map(|side| cell + side) {
            if let Some(index) = floor.index(next).filter(|&index| regions[index].is_none()) {
                regions[index] = region;
                queue.push_back(next);
            }
        }
    }
    for (cell, region) in floor.cells.iter_mut().zip(regions) {
        cell.waypoint = region.unwrap_or_default();
    }
    floor.next = shortest_ways(floor, &waypoints);
    floor.waypoints = waypoints;
    Ok(())
}

/// The region of each cell, and the waypoints, of which the first are the regions' middles.
fn divide(floor: &Floor, radius: f32) -> Option<(Vec<Option<u8>>, Vec<Vec2>)> {
    let mut cells: Vec<IVec2> = roomy_cells(floor).collect();
    cells.sort_by_key(|&cell| Reverse(floor.cell(cell).clearance));
    let mut regions = vec![None; floor.cells.len()];
    let mut waypoints = Vec::new();
    for &first in &cells {
        if regions[floor.index(first)?].is_some() {
            continue;
        }
        let (region, middle) = (u8::try_from(waypoints.len()).ok()?, floor.middle(first));
        spread(first, |cell| {
            let is_free = |&index: &usize| regions[index].is_none() && floor.cells[index].has_room();
            let is_near = |point: Vec2| point.distance(middle) <= radius && floor.can_walk(point, middle);
            let index = floor.index(cell).filter(is_free).filter(|_| is_near(floor.middle(cell)));
            index.map(|index| regions[index] = Some(region)).is_some()
        });
        waypoints.push(middle);
    }

    // The roomiest cells come first, so each pair of regions keeps its widest crossing.
    let region_of = |cell| floor.index(cell).and_then(|index| regions[index]);
    let mut crossings = BTreeMap::new();
    for (cell, next) in cells.iter().flat_map(|&cell| SIDES.map(|side| (cell, cell + side))) {
        if let (Some(a), Some(b)) = (region_of(cell), region_of(next))
            && a < b
        {
            crossings.entry([a, b].map(usize::from)).or_insert([cell, next].map(|cell| floor.middle(cell)));
        }
    }
    for ([a, b], [near, far]) in crossings {
        if !floor.can_walk(waypoints[a], waypoints[b]) {
            let needs_both = !floor.can_walk(near, waypoints[b]);
            waypoints.extend([near].into_iter().chain(needs_both.then_some(far)));
        }
    }
    (waypoints.len() <= MOST_WAYPOINTS).then_some((regions, waypoints))
}

/// The table of [`Floor::next`], by the Floyd–Warshall algorithm.
fn shortest_ways(floor: &Floor, waypoints: &[Vec2]) -> Vec<u8> {
    let count = waypoints.len();
    let straight = |&from: &Vec2, &to: &Vec2| match floor.can_walk(from, to) || floor.can_walk(to, from) {
        // A little is added for each stop, so that no way has more of them than it needs.
        true => from.distance(to) + 0.05,
        false => f32::INFINITY,
    };
    let mut lengths: Vec<f32> =
        waypoints.iter().flat_map(|from| waypoints.iter().map(move |to| straight(from, to))).collect();
    let mut next: Vec<u8> = (0..count * count).map(|index| (index % count) as u8).collect();
    for through in 0..count {
        for from in 0..count {
            for to in 0..count {
                let length = lengths[from * count + through] + lengths[through * count + to];
                if length < lengths[from * count + to] {
                    lengths[from * count + to] = length;
                    next[from * count + to] = next[from * count + through];
                }
            }
        }
    }
    next
}
