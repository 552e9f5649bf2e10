//! Divides a level into rooms with portals between them, from its opaque triangles alone.
//!
//! Flat stretches of triangles become walls, and the walls' planes cut space into convex leaves. Whatever no wall
//! covers of the border between two leaves is an opening. Leaves that are wide open to each other are joined into rooms,
//! and the openings that are left become portals. No step samples, so a wall that is left out only lets more show.

mod openings;
mod polygon;
mod rooms;
mod tree;
mod trial;
mod walls;

use glam::Vec3;
use grapnel_scene::pack::{Lists, Writer};
use grapnel_scene::portals::{self, Portal};
use grapnel_scene::pvs::Fork;

use crate::Profile;
use crate::cells::{Extent, Triangle};
use crate::ir::World;

/// Metres by which the rooms reach past the level, for a camera that flies around it.
const MARGIN: f32 = 32.0;
/// Rooms are not worth a frame's time unless they hide this share of what is in view.
const LEAST_HIDDEN: f32 = 0.2;
/// What lies in more rooms than this is taken to show, which is quicker than trying them all.
const MOST_LISTED: usize = 64;

/// A level's rooms and the ways between them.
pub(crate) struct RoomGraph {
    /// The box that the rooms fill.
    extent: Extent,
    /// The tree that finds a point's room.
    forks: Vec<Fork>,
    /// Those that lead out of each room.
    portals: Vec<Vec<Portal>>,
}

/// Finds a world's rooms and adds them to its pack. `None` for a world that is not a level to walk in, that has a PVS
/// already, or whose walls hide too little.
pub(crate) fn add_rooms(world: &World, profile: &Profile, writer: &mut Writer) -> Option<RoomGraph> {
    if world.showing.is_none_or(|showing| showing.orbits) || world.rooms.is_some() {
        return None;
    }
    let corners = world.patches.iter().flat_map(|patch| &patch.vertices).map(|vertex| vertex.position);
    let Extent { low, high } = Extent::of(corners);
    let extent = Extent { low: low - MARGIN, high: high + MARGIN };
    let walls = walls::find(world);
    let eyes = trial::eyes(&walls);
    if eyes.is_empty() {
        return None;
    }
    let tree = tree::build(walls);
    let graph = rooms::join(&tree, &openings::find(&tree, extent), extent)?;
    if trial::hidden_share(&graph, world, &eyes, profile)? < LEAST_HIDDEN {
        return None;
    }
    graph.write(writer);
    Some(graph)
}

/// The name and the bytes of the blob that has the rooms of each of `items`.
pub(crate) fn contents(items: impl Iterator<Item = impl Iterator<Item = usize>>) -> (&'static str, Vec<u8>) {
    let mut lists = Vec::new();
    for rooms in items {
        let rooms: Vec<u32> = rooms.take(MOST_LISTED + 1).map(|room| room as u32).collect();
        lists.push(if rooms.len() > MOST_LISTED { vec![portals::ANY_ROOM] } else { rooms });
    }
    (portals::CONTENTS_BLOB, Lists::encode(&lists.iter().map(Vec::as_slice).collect::<Vec<_>>()))
}

impl RoomGraph {
    fn write(&self, writer: &mut Writer) {
        let portals: Vec<&[Portal]> = self.portals.iter().map(Vec::as_slice).collect();
        portals::write([self.extent.low, self.extent.high], &self.forks, &portals, writer);
    }

    /// A bit for each room, set if any of `triangles` touches it.
    pub fn rooms_touched(&self, triangles: &[Triangle]) -> Vec<u64> {
        let mut bits = vec![0; self.portals.len().div_ceil(64)];
        let mut add = |link: i32| {
            if link != Fork::OUTSIDE {
                bits[!link as usize / 64] |= 1 << (!link % 64);
            }
        };
        let start = self.subtree_around(Extent::of(triangles.iter().flat_map(Triangle::positions)));
        for triangle in triangles {
            portals::touch(&self.forks, start, triangle.positions(), &mut add);
        }
        bits
    }

    /// The link to the smallest part of the tree that holds all of a box.
    fn subtree_around(&self, extent: Extent) -> i32 {
        let mut link = 0;
        while let Some(fork) = self.forks.get(link as usize) {
            let height = fork.normal.dot(extent.center()) - fork.distance;
            if height.abs() < Vec3::dot(fork.normal.abs(), extent.size()) / 2.0 + portals::SLACK {
                break;
            }
            link = fork.links[usize::from(height < 0.0)];
        }
        link
    }
}
