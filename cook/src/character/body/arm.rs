//! Builds an arm and its hand.

use glam::{FloatExt, Vec2, Vec3};

use super::{Builder, LIMB, Loft, Part, Section, cap};
use crate::character::measure::{ELBOW, WRIST};
use crate::character::mesh::Weights;
use crate::character::numbers::{linear, ramp};
use crate::character::skeleton::{Bone, Side};

impl Builder<'_> {
    /// How far forward an arm is, `share` of the way along. A hand that touches the body lies toward its front.
    pub(super) fn arm_forward(&self, side: Side, share: f32) -> f32 {
        let lift = if self.measures.arms[side as usize].touches { 0.045 } else { 0.0 };
        self.body * (lift * ramp(ELBOW, 1.0, share) - 0.006)
    }

    pub(super) fn arm(&self, side: Side) -> Loft {
        let arm = &self.measures.arms[side as usize];
        let chain = [
            (ELBOW - 0.08, Bone::Arm(side)),
            (ELBOW + 0.08, Bone::ForeArm(side)),
            (WRIST - 0.04, Bone::ForeArm(side)),
            (WRIST + 0.04, Bone::Hand(side)),
        ];
        let ring = |[inner, outer]: [Vec2; 2], share: f32| {
            let half = inner.distance(outer) / 2.0;
            // A hand is as broad from its thumb to its little finger whichever way the picture has it turned.
            let hand = arm.radius * linear(&[(0.88, 0.8), (0.98, 0.5)], share);
            let depth = half.min(half.lerp(arm.radius, 0.5)).lerp(hand, ramp(WRIST, 0.88, share));
            let forward = self.arm_forward(side, share);
            let ends = if side == Side::Right { [outer, inner] } else { [inner, outer] };
            let section = Section { ends, depths: [forward - depth, forward, forward + depth] };
            self.ring(LIMB, section, |_, _| Weights::along(&chain, share))
        };
        let (socket, [inner, outer]) = (arm.joint(0.0), arm.section(0.0));
        let back = (socket - arm.joint(0.14)).normalize_or_zero() * inner.distance(outer) / 2.0;
        let dome = ring([inner, outer].map(|end| socket.lerp(end, 0.72) + back * 0.6), 0.0);
        let shares = [0.0, 0.14, ELBOW - 0.1, ELBOW, ELBOW + 0.1, WRIST - 0.08, WRIST, 0.88, 0.98];
        let shift = |by: Vec2| Vec3::new(by.x, -by.y, 0.0) * self.placement.scale;
        let mut rings = vec![cap(&dome, shift(back * 0.28), Weights::of(Bone::Arm(side))), dome];
        rings.extend(shares.map(|share| ring(arm.section(share), share)));
        let tip = shift(arm.joint(1.0) - arm.joint(0.98));
        rings.push(cap(&rings[rings.len() - 1], tip, Weights::of(Bone::Hand(side))));
        Loft { part: Part::Arm(side), rings }
    }
}
