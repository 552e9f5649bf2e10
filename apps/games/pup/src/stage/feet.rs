//! The gait. A foot stays where it was put until its turn comes to step, so it never slides.

use core::f32::consts::PI;

use grapnel_runtime::math::{Level, fract, lerp, min, ramp, sin, smoothstep};
use grapnel_runtime::prelude::*;
use pup_rules::anatomy::ANKLE;
use pup_rules::yard;

/// When in a stride each foot lifts: diagonal pairs in a trot, and the front and then the rear in a bound.
const TROT: [f32; 4] = [0.0, 0.5, 0.5, 0.0];
const BOUND: [f32; 4] = [0.0, 0.1, 0.5, 0.6];
/// A foot steps if it is this far from where it should be, and at once if it is this much farther.
const TOLERANCE: f32 = 0.025;
const OVERREACH: f32 = 0.17;

#[derive(Clone, Copy)]
pub struct Foot {
    /// The ankle.
    pub at: Vec3,
    pub yaw: f32,
    /// Where its step began, and how far that has come from 0 to 1.
    step: Option<(Vec3, f32)>,
}

impl Foot {
    pub fn is_planted(&self) -> bool {
        self.step.is_none()
    }

    /// How far its toes hang, from 0 to 1.
    pub fn lift(&self) -> f32 {
        self.step.map_or(0.0, |(_, done)| sin(PI * done))
    }

    /// Takes it to a place in the air, from which it will step down.
    pub fn carry(&mut self, at: Vec3, yaw: f32) {
        *self = Self { at, yaw, step: Some((at, 0.75)) };
    }
}

pub struct Gait {
    pub feet: [Foot; 4],
    /// How far through its stride it is, from 0 to 1.
    pub phase: f32,
    /// From 0 in a trot to 1 in a bound.
    pub bound: f32,
}

fn standing(point: Vec3) -> Vec3 {
    point.with_y(yard::height(point) + ANKLE)
}

impl Gait {
    pub fn new(homes: [Vec3; 4], yaw: f32) -> Self {
        Self { feet: homes.map(|home| Foot { at: standing(home), yaw, step: None }), phase: 0.0, bound: 0.0 }
    }

    /// `homes` are where the feet would stand if the pup stopped now.
    pub fn tick(&mut self, homes: [Vec3; 4], velocity: Vec3, yaw: f32) {
        let speed = velocity.norm();
        // Strides a second, and the share of each for which a foot is down.
        let rate = if speed < 0.2 { 3.6 } else { min(2.0 + 0.9 * speed, 4.0) };
        let stance = min(0.55, 0.2 * rate / (speed + 0.01));
        self.bound = lerp(self.bound, ramp(1.8, 2.4, speed), 0.15);
        let advance = rate * DT;
        self.phase = fract(self.phase + advance);
        for (leg, (foot, home)) in self.feet.iter_mut().zip(homes).enumerate() {
            let landing = standing(home + velocity * (0.5 * stance / rate));
            let is_its_turn = fract(self.phase - lerp(TROT[leg], BOUND[leg], self.bound)) < 1.5 * advance;
            let is_wanted = is_its_turn && (foot.at - landing).norm() > TOLERANCE;
            if foot.is_planted() && (is_wanted || (foot.at - home).level().norm() > OVERREACH) {
                foot.step = Some((foot.at, 0.0));
            }
            let Some((from, before)) = foot.step else { continue };
            let done = Some(before + advance / (1.0 - stance)).filter(|&done| done < 0.98).unwrap_or(1.0);
            // The step is measured from the body, so that the foot keeps up with it in the air.
            let from = from + velocity * DT;
            let left = (1.0 - smoothstep(0.0, 1.0, done)) / (1.0 - smoothstep(0.0, 1.0, before));
            let from = landing + (from - landing) * left;
            let height = min(0.025 + 0.035 * speed, 0.085);
            foot.at = from + Vec3::Y * (height * sin(PI * done));
            foot.yaw = math::lerp_angle(foot.yaw, yaw, 1.0 - left);
            foot.step = (done < 1.0).then_some((from, done));
        }
    }
}
