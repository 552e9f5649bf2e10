//! Arithmetic that stays out of library calls on small CPUs.

use glam::Vec3;
pub use grapnel_sim::math::{max, min, round_to_int as round};

/// An axis-aligned box. Culling works in steps of the tree's unit, so that a cooked box needs no scaling.
#[derive(Clone, Copy, Debug)]
pub struct Aabb {
    pub center: Vec3,
    pub extent: Vec3,
}

impl Aabb {
    #[inline]
    pub fn distance_squared(&self, point: Vec3) -> f32 {
        let outside = (point - self.center).abs() - self.extent;
        ((outside + outside.abs()) * 0.5).length_squared()
    }
}
