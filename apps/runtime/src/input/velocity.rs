//! How fast a finger is moving, from the places and times that a shell reports.

use glam::Vec2;
use grapnel_sim::math;

/// Seconds in which a movement's weight falls to about a third.
const MEMORY: f32 = 0.025;
/// A finger that has not been heard of for this many seconds has come to rest.
pub(super) const REST: f32 = 0.1;

/// A finger's recent travel and the time that it took. The two fade alike, so a steady speed is exact however
/// unevenly it is reported.
#[derive(Clone, Copy, Debug)]
pub(super) struct VelocityTracker {
    distance: Vec2,
    seconds: f32,
    /// The time of the last report in microseconds, which wraps.
    reported_at: u32,
}

impl VelocityTracker {
    /// For a finger that lands at `now`.
    pub fn new(now: u32) -> Self {
        Self { distance: Vec2::ZERO, seconds: 0.0, reported_at: now }
    }

    /// Takes in the movement since the last report.
    pub fn record(&mut self, step: Vec2, now: u32) {
        let gap = self.gap(now);
        if gap > REST {
            // There is no telling when it set off again, so this step says nothing of its speed.
            *self = Self::new(now);
            return;
        }
        let kept = math::exp(-gap / MEMORY);
        *self = Self {
            distance: self.distance * kept + step,
            seconds: self.seconds * kept + gap,
            reported_at: now,
        };
    }

    /// Distance in a second, at `now`.
    pub fn velocity(&self, now: u32) -> Vec2 {
        if self.seconds > 0.0 && self.gap(now) <= REST { self.distance / self.seconds } else { Vec2::ZERO }
    }

    fn gap(&self, now: u32) -> f32 {
        now.wrapping_sub(self.reported_at).cast_signed().max(0) as f32 * 1e-6
    }
}
