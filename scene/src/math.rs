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

/// An axis-aligned box, in metres.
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
