//! Turns which rooms see which into which clusters each room sees.

use glam::Vec3;
use grapnel_scene::pvs::{self, Fork};
use rayon::prelude::*;

use crate::cells::{Merged, Triangle};
use crate::ir::Rooms;

/// Beyond this, neighbouring clusters share a bit.
const MOST_BYTES: usize = 1 << 20;
/// Metres by which the position grid may have moved a corner out of its room.
const SLACK: f32 = 0.04;

/// The pack's blob.
pub(crate) fn cook(rooms: &Rooms, merged: &Merged) -> Vec<u8> {
    let cells = merged.layers.iter().flatten();
    let clusters: Vec<&[Triangle]> = cells
        .flat_map(|cell| cell.clusters.iter().map(|cluster| &cell.triangles[cluster.triangles.clone()]))
        .collect();
    let touched: Vec<Vec<usize>> = clusters.par_iter().map(|own| touched_rooms(rooms, own)).collect();
    let shift = shift_for(clusters.len(), rooms.sees.len());
    let row = |sees: &Vec<u8>| {
        let mut row = vec![0; (clusters.len() >> shift) / 8 + 1];
        for (cluster, rooms) in touched.iter().enumerate() {
            let (bit, seen) =
                (cluster >> shift, rooms.iter().any(|room| sees[room / 8] >> (room % 8) & 1 != 0));
            row[bit / 8] |= u8::from(seen) << (bit % 8);
        }
        row
    };
    pvs::encode(&rooms.forks, &rooms.sees.par_iter().map(row).collect::<Vec<_>>(), shift)
}

/// The pack's blob of which rooms see which; `None` if it would be too large to be worth its memory.
pub(crate) fn cook_rooms(rooms: &Rooms) -> Option<Vec<u8>> {
    Some(pvs::encode(&rooms.forks, &rooms.sees, 0)).filter(|blob| blob.len() <= MOST_BYTES)
}

/// The power of two of `items` that must share a bit, for their rows to be small enough.
pub(crate) fn shift_for(items: usize, rooms: usize) -> u32 {
    (items / 8 * rooms).div_ceil(MOST_BYTES).next_power_of_two().ilog2()
}

/// The rooms that any of `triangles` may touch, in order.
pub(crate) fn touched_rooms(rooms: &Rooms, triangles: &[Triangle]) -> Vec<usize> {
    let mut found = Vec::new();
    for triangle in triangles {
        descend(&rooms.forks, 0, &triangle.positions(), &mut found);
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// Adds every room that a triangle may touch.
fn descend(forks: &[Fork], link: i32, corners: &[Vec3; 3], found: &mut Vec<usize>) {
    let Ok(index) = usize::try_from(link) else {
        return found.extend((link != Fork::OUTSIDE).then_some(!link as usize));
    };
    let Fork { normal, distance, links: [front, back] } = forks[index];
    let heights = Vec3::from(corners.map(|corner| normal.dot(corner) - distance));
    if heights.max_element() > -SLACK {
        descend(forks, front, corners, found);
    }
    if heights.min_element() < SLACK {
        descend(forks, back, corners, found);
    }
}
