//! Gives up detail in the frames that would be over the profile's limit.

use glam::Vec3;

use crate::Distances;
use crate::math::{max, min};

/// Shares of the near, middle and far distances. A frame takes the first that fits its limit.
const STEPS: [[f32; 3]; 8] = [
    [1.0, 1.0, 1.0],
    [0.7, 0.75, 1.0],
    [0.4, 0.5, 1.0],
    [0.2, 0.3, 0.85],
    [0.1, 0.2, 0.7],
    [0.0, 0.1, 0.5],
    [0.0, 0.0, 0.35],
    [0.0, 0.0, 0.15],
];
/// Metres. A frame goes over its limit rather than lose what is nearer than this.
const LEAST_FAR: f32 = 120.0;
/// Frames between attempts to take a step back. Waiting saves a second walk, and keeps cells from flickering.
const PATIENCE: u32 = 15;
/// An eye that has moved this many metres in a frame is in another place.
const JUMP: f32 = 8.0;

/// How much the last frame gave up. The default has no memory, so a frame depends only on its view.
#[derive(Default)]
pub(crate) struct Retreat {
    step: usize,
    waited: u32,
    eye: Vec3,
}

impl Retreat {
    /// Offers shorter and shorter distances until `fits` takes them. `widest` stands in for an infinite one.
    pub fn until(
        &mut self,
        eye: Vec3,
        full: Distances,
        widest: f32,
        mut fits: impl FnMut(Distances) -> bool,
    ) {
        self.waited += 1;
        if core::mem::replace(&mut self.eye, eye).distance_squared(eye) > JUMP * JUMP {
            (self.step, self.waited) = (0, 0);
        } else if self.waited >= PATIENCE {
            (self.step, self.waited) = (self.step.saturating_sub(1), 0);
        }
        let distances = |[near, middle, far]: [f32; 3]| Distances {
            near: full.near * near,
            middle: full.middle * middle,
            far: if far < 1.0 {
                min(full.far, max(min(full.far, widest) * far, LEAST_FAR))
            } else {
                full.far
            },
        };
        while !fits(distances(STEPS[self.step])) && self.step + 1 < STEPS.len() {
            (self.step, self.waited) = (self.step + 1, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_retreats_at_once_and_returns_a_step_at_a_time() {
        let mut retreat = Retreat::default();
        let mut middle = |eye, most| {
            let mut last = 0.0;
            retreat.until(eye, Distances { near: 40.0, middle: 100.0, far: 400.0 }, 1e3, |distances| {
                last = distances.middle;
                last <= most
            });
            last
        };
        assert_eq!(middle(Vec3::ZERO, 60.0), 50.0);
        let later: [f32; 15] = core::array::from_fn(|_| middle(Vec3::ZERO, 100.0));
        assert_eq!(later[13..], [50.0, 75.0]);
        assert_eq!(middle(Vec3::X * 50.0, 100.0), 100.0, "a new place starts afresh");
    }
}
