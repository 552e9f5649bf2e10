//! Turns a description of how someone stands into a turn for each bone. Angles are in degrees.

use glam::{Mat3, Quat, Vec3};

use super::Actor;
use crate::character::skeleton::{Bone, PerBone, Pose, Side, Skeleton};

/// The most of its length that a leg stretches to. A knee that locks would snap.
const STRAIGHTEST: f32 = 0.998;

/// A rotation that leans forward by `pitch`, turns to the figure's left by `yaw`, and lifts its left side by `roll`.
pub fn turn(pitch: f32, yaw: f32, roll: f32) -> Quat {
    Quat::from_rotation_y(yaw.to_radians())
        * Quat::from_rotation_x(pitch.to_radians())
        * Quat::from_rotation_z(roll.to_radians())
}

#[derive(Clone, Copy)]
pub struct FootPose {
    /// The point of the sole under the ankle, as if the foot were flat.
    pub place: Vec3,
    /// Above zero it rolls on to its ball, and below zero on to its heel. Whichever that is stays put.
    pub pitch: f32,
    pub yaw: f32,
}

/// An arm against the chest. All zeros hang straight down.
#[derive(Clone, Copy)]
pub struct ArmPose {
    /// Forward.
    pub swing: f32,
    /// Away from the body.
    pub spread: f32,
    /// At the elbow.
    pub bend: f32,
    /// Of the hand, about the forearm.
    pub twist: f32,
}

pub struct Posture {
    /// How far the hips have moved from over straight legs. They sink farther if a foot is out of reach.
    pub shift: Vec3,
    /// These three are turns in the model's space.
    pub pelvis: Quat,
    pub chest: Quat,
    pub head: Quat,
    pub feet: [FootPose; 2],
    pub arms: [ArmPose; 2],
}

impl Actor<'_> {
    /// The length of the shorter leg, from the hip joint to the ankle.
    pub fn leg(self) -> f32 {
        self.skeleton.shorter_leg()
    }

    /// The height of the hip joints over straight legs.
    pub fn hip_height(self) -> f32 {
        self.leg() + self.skeleton.joints[Bone::Foot(Side::Right)].y
    }

    fn ankle(self, side: Side, foot: FootPose) -> Vec3 {
        let ball = self.skeleton.offset(Bone::ToeBase(side));
        let pivot = Vec3::Z * if foot.pitch > 0.0 { ball.z } else { -self.proportions.heel };
        let rolled = pivot + turn(foot.pitch, 0.0, 0.0) * (Vec3::NEG_Y * ball.y - pivot);
        foot.place + turn(0.0, foot.yaw, 0.0) * rolled
    }
}

impl Posture {
    pub fn standing(actor: Actor) -> Self {
        let under_hip = |side| Vec3::X * actor.skeleton.offset(Bone::UpLeg(side)).x;
        Self {
            shift: Vec3::NEG_Y * 0.005 * actor.leg(),
            pelvis: Quat::IDENTITY,
            chest: Quat::IDENTITY,
            head: Quat::IDENTITY,
            feet: Side::BOTH.map(|side| FootPose { place: under_hip(side) * 1.1, pitch: 0.0, yaw: 0.0 }),
            arms: actor.proportions.spread.map(|spread| ArmPose {
                swing: -3.0,
                spread,
                bend: 14.0,
                twist: 0.0,
            }),
        }
    }

    pub fn pose(&self, actor: Actor) -> Pose {
        let skeleton = actor.skeleton;
        let mut turns = PerBone::from_fn(|bone| match bone {
            Bone::Hips => self.pelvis,
            Bone::Spine => self.pelvis.slerp(self.chest, 0.4),
            Bone::Spine1 => self.pelvis.slerp(self.chest, 0.75),
            Bone::Neck => self.chest.slerp(self.head, 0.5),
            Bone::Head => self.head,
            _ => self.chest,
        });
        let mut hips =
            self.shift + Vec3::Y * (actor.hip_height() - skeleton.offset(Bone::UpLeg(Side::Right)).y);
        let socket = |side| self.pelvis * skeleton.offset(Bone::UpLeg(side));
        for (side, foot) in Side::BOTH.into_iter().zip(self.feet) {
            let reach = hips + socket(side) - actor.ankle(side, foot);
            let length = skeleton.leg_length(side) * STRAIGHTEST;
            let highest = (length * length - reach.x * reach.x - reach.z * reach.z).max(0.0).sqrt();
            // A foot that is well off the ground need not be reached.
            hips.y -= (reach.y - highest - 3.0 * foot.place.y).max(0.0);
        }
        for side in Side::BOTH {
            let (foot, arm) = (self.feet[side as usize], self.arms[side as usize]);
            let hinge = turn(0.0, foot.yaw, 0.0).slerp(self.pelvis, 0.4) * Vec3::X;
            let [thigh, shin] =
                bend_leg(skeleton, side, actor.ankle(side, foot) - hips - socket(side), hinge);
            turns[Bone::UpLeg(side)] = thigh;
            turns[Bone::Leg(side)] = shin;
            turns[Bone::Foot(side)] = turn(foot.pitch, foot.yaw, 0.0);
            // The toes stay on the ground until the foot has risen enough for them to straighten.
            let toes = actor.proportions.toes - skeleton.offset(Bone::ToeBase(side)).z;
            let room = libm::asinf((0.6 * foot.place.y / toes).clamp(0.0, 1.0)).to_degrees();
            turns[Bone::ToeBase(side)] = turn(foot.pitch.min(room), foot.yaw, 0.0);

            let upper = self.chest * turn(-arm.swing, 0.0, arm.spread * side.sign());
            let lower = upper * turn(-arm.bend, 0.0, 0.0);
            turns[Bone::Arm(side)] = upper;
            turns[Bone::ForeArm(side)] = lower * turn(0.0, arm.twist / 2.0, 0.0);
            turns[Bone::Hand(side)] = lower * turn(0.0, arm.twist, 0.0);
        }
        Pose { hips, turns }
    }
}

/// The turns of a thigh and a shin that `reach` from the hip to the ankle, with the knee's axis
/// as near to `hinge` as can be.
pub fn bend_leg(skeleton: &Skeleton, side: Side, reach: Vec3, hinge: Vec3) -> [Quat; 2] {
    let [thigh, shin] = [Bone::Leg(side), Bone::Foot(side)].map(|bone| skeleton.offset(bone).length());
    let up = -reach.normalize_or(Vec3::NEG_Y);
    let hinge = hinge.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
    let straight = Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)));
    let span = reach.length().max(0.05 * thigh);
    let angle = |near: f32, far: f32| {
        libm::acosf(((near * near + span * span - far * far) / (2.0 * near * span)).clamp(-1.0, 1.0))
    };
    [-angle(thigh, shin), angle(shin, thigh)].map(|angle| straight * Quat::from_rotation_x(angle))
}
