//! Arithmetic that stays out of library calls on small CPUs.

use glam::Vec3;

#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The whole number nearest to `x`, for magnitudes under four million. A cast would also saturate, slowly.
#[inline(always)]
pub fn round(x: f32) -> i32 {
    const WHOLE_STEPS: f32 = 12_582_912.0;
    (x + WHOLE_STEPS).to_bits().wrapping_sub(WHOLE_STEPS.to_bits()) as i32
}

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
