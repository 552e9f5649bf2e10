//! Reads where a level's player starts.

use glam::Vec3;
use grapnel_scene::pack::Marker;
use grapnel_sim::world::Stand;

use super::nodes::{Hierarchy, Placed};
use crate::cells::Extent;
use crate::import::{Notes, Result, spawn};

fn name<'a>(placed: &'a Placed) -> &'a str {
    placed.node.as_ref().and_then(gltf::Node::name).unwrap_or_default()
}

/// The node called `spawn`, or else the first by number of the copies that Blender calls `spawn.001` and so on.
pub fn choose<'a, 'd>(hierarchy: &'a Hierarchy<'d>, notes: &mut Notes) -> Option<&'a Placed<'d>> {
    let is_spawn = |placed: &&Placed| placed.shown && Marker::new(name(placed)).is("spawn");
    let spawns: Vec<&Placed> = hierarchy.placed.iter().filter(is_spawn).collect();
    let first =
        *spawns.iter().min_by_key(|placed| (name(placed).len(), name(placed).to_ascii_lowercase()))?;
    if spawns.len() > 1 {
        let count = spawns.len();
        notes.insert(format!("it has {count} spawns; the player starts at the first, {:?}", name(first)));
    }
    Some(first)
}

/// Where the feet start: at the node `start`, or without one on open ground.
pub fn stand(
    start: Option<&Placed>,
    scale: f32,
    collision: &[[Vec3; 3]],
    extent: Extent,
    notes: &mut Notes,
) -> Result<Stand> {
    let Some(start) = start else { return spawn::find(collision, extent) };
    let back = start.world.matrix3.z_axis;
    let stand =
        Stand { position: start.world.translation * scale, yaw: grapnel_sim::math::atan2(back.x, back.z) };
    if !stand.is_in_range() {
        return Err(format!("its spawn {:?} is not within 16 km of the origin", name(start)));
    }
    if let Some(fault) = spawn::fault(stand.position, collision)? {
        notes.insert(format!("the spawn {:?} at {:.1} {fault}", name(start), stand.position));
    }
    Ok(stand)
}
