//! The map's tree of leaves, and which of them see which.

use goldsrc_rs::bsp::{Leaf, Level};
use grapnel_scene::pvs::Fork;

use super::sight::{self, Space};
use super::{UNITS, faces, to_world};
use crate::cells::Extent;
use crate::import::{Notes, Result, item};
use crate::ir::Rooms;

const MOST_DEPTH: usize = 1024;

/// `None` for a map that was compiled without visibility.
pub fn read(level: &Level, notes: &mut Notes) -> Result<Option<Rooms>> {
    let model = item(level.models, 0, "model")?;
    let count = model.vis_leafs.get().clamp(0, i16::MAX.into()) as usize;
    if level.visdata.is_empty() || count == 0 {
        return Ok(None);
    }
    let mut forks = Vec::new();
    copy(level, model.nodes[0].get(), count, 0, &mut forks)?;
    if forks.is_empty() {
        return Ok(None);
    }
    // Leaf 0 is all that is solid, and has no row.
    let row = |leaf: usize| {
        let offset = usize::try_from(item(level.leaves, leaf + 1, "leaf")?.vis_offset.get());
        let Ok(offset) = offset else { return Ok(vec![0xFF; count.div_ceil(8)]) };
        let mut row = unpack(level.visdata.get(offset..).unwrap_or_default(), count.div_ceil(8))
            .ok_or_else(|| format!("the visibility of leaf {} is damaged", leaf + 1))?;
        row[leaf / 8] |= 1 << (leaf % 8);
        Ok(row)
    };
    let mut rooms = Rooms { forks, sees: (0..count).map(row).collect::<Result<_>>()? };
    let space = |leaf: &Leaf| {
        let corners =
            [&leaf.bounds.min, &leaf.bounds.max].map(|corner| corner.map(|units| units.get().into()));
        Space {
            extent: Extent::of(corners.map(|corner| to_world(corner.into()))),
            contents: leaf.contents.get(),
        }
    };
    if sight::widen(&mut rooms, &level.leaves[1..=count].iter().map(space).collect::<Vec<_>>()) {
        notes.insert("its visibility hides things that are in plain sight, so it is widened".into());
    }
    Ok(Some(rooms))
}

/// Copies a subtree with each fork before its children, and gives the link to it.
fn copy(level: &Level, link: i32, rooms: usize, depth: usize, forks: &mut Vec<Fork>) -> Result<i32> {
    let Ok(index) = usize::try_from(link) else {
        return Ok(if (1..=rooms as i32).contains(&!link) { link + 1 } else { Fork::OUTSIDE });
    };
    let node = item(level.nodes, index, "node")?;
    if depth > MOST_DEPTH || forks.len() >= level.nodes.len() {
        return Err("its nodes are not a tree".into());
    }
    let plane = item(level.planes, node.plane_id.get() as usize, "plane")?;
    let (normal, own) = (to_world(faces::vector(&plane.normal) * UNITS), forks.len());
    forks.push(Fork { normal, distance: plane.distance.get() / UNITS as f32, links: [0; 2] });
    for (side, child) in node.children.iter().enumerate() {
        forks[own].links[side] = copy(level, child.get().into(), rooms, depth + 1, forks)?;
    }
    Ok(own as i32)
}

/// A zero is followed by how many zeros it stands for.
fn unpack(packed: &[u8], len: usize) -> Option<Vec<u8>> {
    let (mut row, mut bytes) = (Vec::with_capacity(len), packed.iter());
    while row.len() < len {
        match *bytes.next()? {
            0 => row.resize(row.len() + usize::from(*bytes.next().filter(|&&run| run > 0)?), 0),
            byte => row.push(byte),
        }
    }
    row.truncate(len);
    Some(row)
}
