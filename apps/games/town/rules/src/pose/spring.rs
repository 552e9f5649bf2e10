//! A value that chases a goal and overshoots a little.

use glam::Vec2;
use grapnel_sim::DT;

/// A damped spring in two dimensions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spring {
    pub value: Vec2,
    pub velocity: Vec2,
}

impl Spring {
    /// Advances a tick. `pace` is the natural frequency in radians a second, and stable below 50.
    pub fn follow(&mut self, goal: Vec2, pace: f32) -> Vec2 {
        const DAMPING_RATIO: f32 = 0.65;
        self.velocity += ((goal - self.value) * pace - self.velocity * (2.0 * DAMPING_RATIO)) * (pace * DT);
        self.value += self.velocity * DT;
        self.value
    }
}
