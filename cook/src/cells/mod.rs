//! Turns the world's patches into the tree of cells and the meshes that the scene draws.
//!
//! Cells follow a Hilbert curve at every level, so neighbours in the world are mostly neighbours in a mesh and
//! draw as one range.

mod cluster;
mod extent;
mod merge;
mod quantise;

use glam::{Vec2, Vec3};
use grapnel_hal::Color;

pub(crate) use self::cluster::{Cluster, Grouping, LOW, cluster, pack as pack_cluster};
pub(crate) use self::extent::Extent;
pub(crate) use self::merge::{Cell, MESH_STEPS, Merged, Paging, merge};
pub(crate) use self::quantise::{Quantised, quantise};

/// A corner on the position grid, with its texture coordinates moved near zero.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub position: Vec3,
    pub uv: Vec2,
    pub color: Color,
}

#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub corners: [Corner; 3],
    /// Of unit length.
    pub normal: Vec3,
    /// Index into the pack's surfaces.
    pub surface: u32,
}

impl Triangle {
    pub fn positions(&self) -> [Vec3; 3] {
        self.corners.map(|corner| corner.position)
    }

    pub fn center(&self) -> Vec3 {
        Extent::of(self.positions()).center()
    }
}

/// How far along a Hilbert curve the square that holds `point` lies. The squares have this `side`; those in one
/// of twice the side differ only in their last two bits.
fn hilbert(point: Vec3, side: f32) -> u32 {
    let [mut x, mut y] = [point.x, point.z].map(|metres| ((metres / side).floor() + 32768.0) as u16);
    let mut along = 0;
    for bit in (0..16).rev() {
        let (right, up) = (x >> bit & 1, y >> bit & 1);
        along = along << 2 | u32::from((3 * right) ^ up);
        if up == 0 {
            (x, y) = if right == 1 { (!y, !x) } else { (y, x) };
        }
    }
    along
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_steps_between_neighbours() {
        let mut squares: Vec<Vec3> =
            (0..256).map(|i| Vec3::new((i % 16) as f32, 0.0, (i / 16) as f32)).collect();
        squares.sort_by_key(|&square| hilbert(square, 1.0));
        assert!(squares.windows(2).all(|pair| pair[0].distance(pair[1]) == 1.0));
    }
}
