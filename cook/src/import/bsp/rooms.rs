//! The map's tree of leaves, and which of them see which.

use grapnel_scene::pvs::Fork;

use super::level::{Leaf, Level, contents};
use super::lumps::Lump;
use super::sight::{self, Space};
use super::{UNITS, to_world};
use crate::cells::Extent;
use crate::import::{Notes, Result, item};
use crate::ir::Rooms;

const MOST_DEPTH: usize = 1024;
/// The table of which leaf sees which grows as the square of this.
const MOST_LEAVES: usize = 1 << 16;

/// `None` for a map that was compiled without visibility. One can see into the liquids whose contents are `clear`.
pub fn read(level: &Level, clear: &[i32], notes: &mut Notes) -> Result<Option<Rooms>> {
    let model = item(&level.models, 0, "model")?;
    let count = model.leaf_count.max(0) as usize;
    let rows = level.lumps.get(Lump::Visibility);
    if rows.is_empty() || count == 0 {
        return Ok(None);
    }
    item(&level.leaves, count, "leaf")?;
    if count > MOST_LEAVES {
        notes.insert(format!("it has over {MOST_LEAVES} leaves, so its visibility is left out"));
        return Ok(None);
    }
    let mut forks = Vec::new();
    copy(level, model.root, count, 0, &mut forks)?;
    if forks.is_empty() {
        return Ok(None);
    }
    // Leaf 0 is all that is solid, and has no row.
    let row = |leaf: usize| {
        let offset = usize::try_from(level.leaves[leaf + 1].visibility);
        let Ok(offset) = offset else { return Ok(vec![0xFF; count.div_ceil(8)]) };
        let mut row = unpack(rows.get(offset..).unwrap_or_default(), count.div_ceil(8))
            .ok_or_else(|| format!("the visibility of leaf {} is damaged", leaf + 1))?;
        row[leaf / 8] |= 1 << (leaf % 8);
        Ok(row)
    };
    let mut rooms = Rooms { forks, sees: (0..count).map(row).collect::<Result<_>>()? };
    let space = |leaf: &Leaf| Space {
        extent: Extent::of(leaf.bounds.map(to_world)),
        contents: if clear.contains(&leaf.contents) { contents::AIR } else { leaf.contents },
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
    let node = item(&level.nodes, index, "node")?;
    if depth > MOST_DEPTH || forks.len() >= level.nodes.len() {
        return Err("its nodes are not a tree".into());
    }
    let plane = item(&level.planes, node.plane, "plane")?;
    let (normal, own) = (to_world(plane.normal * UNITS), forks.len());
    forks.push(Fork { normal, distance: (plane.distance / UNITS) as f32, links: [0; 2] });
    for (side, child) in node.children.into_iter().enumerate() {
        forks[own].links[side] = copy(level, child, rooms, depth + 1, forks)?;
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
