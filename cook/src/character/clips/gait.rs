//! Walking and running in place. Lengths are in legs, and angles in degrees.

use glam::{FloatExt, vec3};

use super::posture::{ArmPose, FootPose, Posture, turn};
use super::{Actor, Clip};
use crate::character::numbers::{hermite, ramp, smooth, wave};
use crate::character::skeleton::Side;

/// An adult's leg from the hip joint to the ankle, in metres.
const USUAL_LEG: f32 = 0.82;

/// One cycle is two steps, and starts as the right foot lands.
pub struct Gait {
    /// The cycle's length for a usual leg.
    seconds: f32,
    /// The ground that it covers.
    stride: f32,
    /// The share of it for which a foot is on the ground.
    contact: f32,
    /// The share of a foot's way along the ground that lies in front of the hips.
    ahead: f32,
    /// A foot's pitch over the cycle, and its height over the part of that in which it swings.
    pitch: &'static [(f32, f32)],
    lift: &'static [(f32, f32)],
    /// The share of the ground's speed that a foot has as it leaves it, and as it lands.
    grip: [f32; 2],
    /// How far the hips sink at their highest and at their lowest, and when in the cycle they are lowest.
    sink: [f32; 2],
    lowest: f32,
    lean: f32,
    /// How far the hips turn each way.
    twist: f32,
    /// How far an arm swings each way, and its elbow's bend at the back and at the front.
    swing: f32,
    elbow: [f32; 2],
}

impl Gait {
    pub const WALK: Self = Self {
        seconds: 1.05,
        stride: 1.55,
        contact: 0.6,
        ahead: 0.4,
        pitch: &[(0.0, -18.0), (0.1, 0.0), (0.32, 0.0), (0.5, 20.0), (0.64, 55.0), (0.84, 5.0), (1.0, -18.0)],
        lift: &[(0.0, 0.0), (0.06, 0.012), (0.3, 0.05), (0.8, 0.03), (1.0, 0.0)],
        grip: [1.0, 0.9],
        sink: [0.003, 0.032],
        lowest: 0.02,
        lean: 3.0,
        twist: 6.0,
        swing: 17.0,
        elbow: [10.0, 30.0],
    };

    pub const RUN: Self = Self {
        seconds: 0.68,
        stride: 3.0,
        contact: 0.3,
        ahead: 0.33,
        pitch: &[(0.0, -8.0), (0.05, 0.0), (0.13, 0.0), (0.3, 48.0), (0.48, 85.0), (0.8, 12.0), (1.0, -8.0)],
        lift: &[(0.0, 0.0), (0.03, 0.03), (0.12, 0.14), (0.36, 0.36), (0.78, 0.16), (0.96, 0.02), (1.0, 0.0)],
        grip: [0.8, 0.7],
        sink: [0.015, 0.095],
        lowest: 0.12,
        lean: 11.0,
        twist: 8.0,
        swing: 36.0,
        elbow: [72.0, 100.0],
    };

    /// A heavy walk, bent forward, in which the feet hardly leave the ground.
    pub const SHAMBLE: Self = Self {
        seconds: 1.35,
        stride: 1.3,
        lift: &[(0.0, 0.0), (0.06, 0.012), (0.3, 0.03), (0.8, 0.02), (1.0, 0.0)],
        sink: [0.04, 0.1],
        lean: 17.0,
        twist: 13.0,
        swing: 12.0,
        elbow: [38.0, 58.0],
        ..Self::WALK
    };

    pub(super) fn clip(&self, name: &str, actor: Actor) -> Clip {
        // A leg swings like a pendulum.
        let seconds = self.seconds * (actor.leg() / USUAL_LEG).sqrt();
        let clip = Clip::new(name, seconds, 40, |time| self.posture(actor, time).pose(actor));
        Clip { speed: Some(self.stride * freedom(actor) * actor.leg() / seconds), ..clip }
    }

    fn posture(&self, actor: Actor, time: f32) -> Posture {
        let mut posture = Posture::standing(actor);
        let free = freedom(actor);
        // This is 1 when the right foot is in front, and −1 when the left is.
        let lead = wave(time + 0.27);
        let low = 0.5 + 0.5 * wave(2.0 * (time - self.lowest) + 0.25);
        let sink = self.sink[0].lerp(self.sink[1] * free * free, low);
        posture.shift = vec3(-0.03 * self.contact * wave(time), -sink, 0.0) * actor.leg();
        posture.pelvis = turn(self.lean / 2.0, self.twist * lead, -2.0 * wave(time + 0.1));
        posture.chest = turn(self.lean + low, -self.twist * lead, 0.0);
        posture.head = turn(self.lean / 3.0, 0.0, 0.0);
        for (side, delay) in [(Side::Right, 0.0), (Side::Left, 0.5)] {
            let (foot, arm) = (&mut posture.feet[side as usize], &mut posture.arms[side as usize]);
            *foot = self.foot(actor, foot.place.x * 0.85, (time + delay).fract());
            let forward = lead * side.sign();
            *arm = ArmPose {
                swing: self.swing * (forward * free - 0.2),
                spread: arm.spread + 2.0,
                bend: self.elbow[0].lerp(self.elbow[1], 0.5 + 0.5 * forward),
                twist: 0.0,
            };
        }
        posture
    }

    fn foot(&self, actor: Actor, x: f32, time: f32) -> FootPose {
        let free = freedom(actor);
        let stride = self.stride * free * actor.leg();
        let landing = stride * self.contact * self.ahead;
        let swing = ramp(self.contact, 1.0, time);
        let slopes = self.grip.map(|share| -share * stride * (1.0 - self.contact));
        let z = match time < self.contact {
            true => landing - stride * time,
            false => hermite([landing - stride * self.contact, landing], slopes, swing),
        };
        let lift = smooth(self.lift, swing) * free * free * actor.leg();
        FootPose { place: vec3(x, lift, z), pitch: smooth(self.pitch, time) * free, yaw: 0.0 }
    }
}

/// The share of a full stride that a skirt leaves.
fn freedom(actor: Actor) -> f32 {
    1.0 - 0.32 * actor.proportions.skirt
}
