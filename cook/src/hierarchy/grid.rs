//! Chooses the grids that positions snap to.
//!
//! A mesh has 16 bits for each axis, so a fine grid reaches less far. Every step is a power of two, so a point that
//! snaps to the coarsest grid among the meshlets that use it is the same point in all of them.

use glam::Vec3;

use super::{Triangle, area_vector};
use crate::cells::{Extent, MESH_STEPS};
use crate::power_of_two_above;

/// Metres in the coarsest step that anything is given at its finest, unless it is too large for it.
const COARSEST: f32 = 1.0 / 128.0;
/// Metres in the finest step that is worth a mesh of its own.
const FINEST: f32 = 1.0 / 4096.0;
/// The steps across the thickness of an object.
const STEPS_ACROSS: f32 = 6.0;

/// The steps that a world may use: the one that spans all of it, then quarters of each. Few steps make few draws.
#[derive(Clone, Copy)]
pub(super) struct Grids {
    widest: f32,
}

impl Grids {
    pub fn new(world: Extent) -> Self {
        Self { widest: power_of_two_above(world.size().max_element() / MESH_STEPS) }
    }

    /// The coarsest step that is at most `wanted`, unless that is too coarse to span `size` metres.
    pub fn step(self, wanted: f32, size: f32) -> f32 {
        // A point on the border may snap to the widest grid.
        let least = ((size + self.widest) / MESH_STEPS).max(FINEST);
        let mut step = self.widest;
        while step > wanted && step / 4.0 >= least {
            step /= 4.0;
        }
        step
    }
}

/// The step that each point needs.
///
/// A sliver among wide triangles may close up unseen. Where every triangle around a point is narrow, the object itself
/// is small or thin.
pub(super) fn needed_steps(triangles: &[Triangle], points: &[Vec3]) -> Vec<f32> {
    let mut widths = vec![0.0f32; points.len()];
    for triangle in triangles {
        let corners @ [a, b, c] = triangle.corners(points);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        let width = 2.0 * area_vector(corners).length() / longest;
        for point in triangle.points {
            widths[point as usize] = widths[point as usize].max(width);
        }
    }
    widths.into_iter().map(|width| (width / STEPS_ACROSS).min(COARSEST)).collect()
}

/// A box that 16 bits reach across.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub step: f32,
    extent: Extent,
}

impl Region {
    /// A round number, which the short floats of some devices hold exactly.
    pub fn origin(&self) -> Vec3 {
        if self.extent.reach() / self.step <= f32::from(i16::MAX) {
            return Vec3::ZERO;
        }
        let round = self.step * 1024.0;
        (self.extent.center() / round).round() * round
    }

    /// The index of a region with this step that holds `extent`, which is grown or added if need be.
    pub fn place(regions: &mut Vec<Self>, step: f32, extent: Extent) -> usize {
        /// Bounds the search in a world of very many regions.
        const MOST_TRIED: usize = 256;
        for (index, region) in regions.iter_mut().enumerate().rev().take(MOST_TRIED) {
            let grown = region.extent.with(extent);
            if region.step == step && grown.size().max_element() <= (MESH_STEPS + 2.0) * step {
                region.extent = grown;
                return index;
            }
        }
        regions.push(Self { step, extent });
        regions.len() - 1
    }
}
