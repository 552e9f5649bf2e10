//! Where a map's water, slime and lava are.

use glam::Vec3;
use grapnel_sim::walker::Plane;

use super::level::{Level, contents};
use super::{UNITS, to_world};
use crate::import::{Result, item};

const MOST_DEPTH: usize = 1024;

/// The tree for [`World::liquids`](crate::ir::World::liquids): the map's own, without the branches that are dry.
pub fn read(level: &Level) -> Result<Vec<Plane>> {
    let mut planes = Vec::new();
    let mut visits_left = level.nodes.len();
    copy(level, item(&level.models, 0, "model")?.root, 0, &mut visits_left, &mut planes)?;
    Ok(planes)
}

fn copy(
    level: &Level,
    link: i32,
    depth: usize,
    visits_left: &mut usize,
    planes: &mut Vec<Plane>,
) -> Result<i32> {
    let Ok(index) = usize::try_from(link) else {
        let filling = level.leaves.get(!link as usize).map(|leaf| leaf.contents);
        return Ok(filling
            .filter(|own| (contents::LAVA..=contents::WATER).contains(own))
            .unwrap_or(Plane::OPEN));
    };
    let Some(node) = level.nodes.get(index) else { return Ok(Plane::OPEN) };
    *visits_left =
        visits_left.checked_sub(1).filter(|_| depth <= MOST_DEPTH).ok_or("its nodes are not a tree")?;
    let plane = item(&level.planes, node.plane, "plane")?;
    let normal: Vec3 = to_world(plane.normal * UNITS);
    let own = planes.len();
    planes.push(Plane { normal, distance: (plane.distance / UNITS) as f32, links: [Plane::OPEN; 2] });
    for (side, child) in node.children.into_iter().enumerate() {
        planes[own].links[side] = copy(level, child, depth + 1, visits_left, planes)?;
    }
    if planes[own].links == [Plane::OPEN; 2] {
        planes.pop();
        return Ok(Plane::OPEN);
    }
    Ok(own as i32)
}
