//! Random numbers that follow from a seed.

use core::f32::consts::TAU;

use glam::Vec2;
use grapnel_sim::math;

#[derive(Clone, Copy, serde::Serialize)]
pub struct Random(u32);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(math::scramble(seed))
    }

    pub fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(1);
        math::scramble(self.0)
    }

    /// From zero up to one.
    pub fn share(&mut self) -> f32 {
        math::chance(self.bits())
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.bits() as usize % count.max(1)
    }

    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.bits() % (high - low + 1)
    }

    /// A point within one of the origin. They crowd toward it, as shots do.
    pub fn scatter(&mut self) -> Vec2 {
        Vec2::from(math::sin_cos(self.share() * TAU)) * self.share()
    }
}
