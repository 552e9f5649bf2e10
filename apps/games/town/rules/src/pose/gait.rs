//! Where the player's feet go on the ground, from a stroll to a sprint.

use core::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use grapnel_sim::math::{self, lerp, min, ramp, smoothstep};

use crate::player::{RUN_SPEED, stride_length};

/// One foot's place under the body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tread {
    /// From the point on the ground under the pelvis to the point under the ankle, facing −Z.
    pub offset: Vec3,
    /// Radians that the toes point down.
    pub tiptoe: f32,
    /// Radians that the foot turns to the left.
    pub turn: f32,
}

impl Tread {
    /// The mean with another, which counts for `share`.
    pub fn toward(self, other: Self, share: f32) -> Self {
        Self {
            offset: self.offset.lerp(other.offset, share),
            tiptoe: lerp(self.tiptoe, other.tiptoe, share),
            turn: lerp(self.turn, other.turn, share),
        }
    }
}

/// Both feet, left then right, and how far the pelvis sinks, in metres.
pub type Footing = ([Tread; 2], f32);

/// At ease, with the left foot a little ahead.
pub const STANDING: Footing = (
    [
        Tread { offset: vec3(-0.15, 0.0, -0.09), tiptoe: 0.0, turn: 0.15 },
        Tread { offset: vec3(0.16, 0.0, 0.08), tiptoe: 0.0, turn: -0.35 },
    ],
    0.018,
);

/// Crouched like a skater, with the left foot braced far ahead.
pub const SLIDING: Footing = (
    [
        Tread { offset: vec3(-0.1, 0.0, -0.58), tiptoe: -0.2, turn: -0.4 },
        Tread { offset: vec3(0.2, 0.0, 0.16), tiptoe: 0.0, turn: -0.8 },
    ],
    0.36,
);

/// Running at `pace` m/s, at `stride` through the cycle. A foot on the ground does not slip.
pub fn running(stride: f32, pace: f32) -> Footing {
    let (effort, length) = (ramp(1.5, RUN_SPEED * 0.8, pace), stride_length(pace));
    // The ground that passes under a planted foot, and the share of the cycle that this takes.
    let contact = lerp(0.8, 0.95, effort);
    let duty = min(contact / length, 0.6);
    let (lands, leaves) = (-0.42 * contact, 0.58 * contact);
    let tread = |phase: f32, out: f32| {
        let across = out * lerp(0.1, 0.07, effort);
        if phase < duty {
            let push = smoothstep(0.45, 1.0, phase / duty);
            let offset = vec3(across, 0.09 * push, lerp(lands, leaves, phase / duty));
            return Tread { offset, tiptoe: 0.75 * push, turn: 0.0 };
        }
        // The foot trails on, folds up under the seat, then reaches out and claws back to land.
        let swing = (phase - duty) / (1.0 - duty);
        let along = lerp(leaves, lands, smoothstep(0.0, 1.0, swing)) + 0.2 * effort * math::sin(TAU * swing);
        let lift = math::sin(PI * swing) * lerp(0.07, 0.34, effort) * (1.5 - swing) + 0.09 * (1.0 - swing);
        let tiptoe = 0.75 * ramp(0.8, 0.2, swing) + effort * math::sin(PI * swing) * (1.0 - swing) * 1.6;
        Tread { offset: vec3(across, lift, along), tiptoe, turn: 0.0 }
    };
    // A runner is lowest over a planted foot, and a walker highest.
    let bob = math::cos(2.0 * TAU * (stride - duty / 2.0)) * lerp(-0.02, 0.035, effort);
    ([tread(stride, -1.0), tread(math::fract(stride + 0.5), 1.0)], lerp(0.05, 0.08, effort) + bob)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foot_on_the_ground_keeps_its_place_and_never_jumps() {
        for pace in [1.0, 4.0, RUN_SPEED] {
            let foot = |step: u32| running(math::fract(step as f32 / 200.0), pace).0[0].offset;
            let travelled = stride_length(pace) / 200.0;
            assert!((foot(11).z - foot(10).z - travelled).abs() < 1e-4);
            assert!((0..200).all(|step| foot(step).distance(foot(step + 1)) < 0.035));
        }
    }
}
