//! Key poses, written as joint angles.

use glam::Quat;
use grapnel_sim::math::Norm;

use super::rig::{pitch, roll, yaw};
use crate::skeleton::{BONES, Bone};

/// Each bone's rotation in its parent.
pub type Rotations = [Quat; BONES];

/// A pose in degrees. Limbs are left then right, and the same figures mirror one another.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// The back's bend forward and twist to the left, and the head's nod forward.
    pub trunk: [i16; 3],
    /// Swing forward, spread outward, twist outward, elbow, and the wrist's tilt of the grip downward.
    pub arms: [[i16; 5]; 2],
    /// Swing forward, spread outward, knee, and toes down.
    pub legs: [[i16; 4]; 2],
}

impl Stance {
    /// The pose as quaternions.
    pub fn rotations(&self) -> Rotations {
        let radians = |degrees: i16| f32::from(degrees).to_radians();
        let mut rotations = [Quat::IDENTITY; BONES];
        let mut set = |bone: Bone, rotation| rotations[bone as usize] = rotation;
        let [bend, twist, nod] = self.trunk.map(radians);
        for bone in [Bone::Spine, Bone::Chest] {
            set(bone, yaw(twist * 0.5) * pitch(bend * -0.5));
        }
        // The eyes stay on the way ahead while the shoulders twist.
        for bone in [Bone::Neck, Bone::Head] {
            set(bone, yaw(twist * -0.4) * pitch(nod * -0.5));
        }
        for (side, out) in [-1.0, 1.0].into_iter().enumerate() {
            let ([collar, arm, forearm, hand], [thigh, shin, foot]) = (Bone::ARMS[side], Bone::LEGS[side]);
            let [swing, spread, twist, elbow, wrist] = self.arms[side].map(radians);
            // The shoulder rises with the arm, and sags when it hangs.
            let shrug = (spread - 0.6) * 0.2;
            set(collar, roll(out * shrug));
            set(arm, pitch(swing) * roll(out * (spread - shrug)) * yaw(-out * twist));
            set(forearm, pitch(elbow));
            set(hand, pitch(-wrist));
            let [swing, spread, knee, toes] = self.legs[side].map(radians);
            set(thigh, pitch(swing) * roll(out * spread) * yaw(-out * spread));
            set(shin, pitch(-knee));
            set(foot, pitch(-toes));
        }
        rotations
    }
}

/// The weighted mean of some poses. The weights need not add up to one, but one must count.
pub fn blend<'a>(poses: impl IntoIterator<Item = (&'a Rotations, f32)>) -> Rotations {
    let mut sum = [Quat::from_xyzw(0.0, 0.0, 0.0, 0.0); BONES];
    for (pose, weight) in poses.into_iter().filter(|pose| pose.1 > 0.0) {
        // No stance turns a joint by half a turn, so all are on the same side of the sphere.
        for (sum, rotation) in sum.iter_mut().zip(pose) {
            *sum += *rotation * weight;
        }
    }
    sum.map(Norm::unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blend_lies_between_its_poses() {
        let bent = |knee| Stance { trunk: [0; 3], arms: [[0; 5]; 2], legs: [[0, 0, knee, 0]; 2] }.rotations();
        let mixed = blend([(&bent(20), 0.3), (&bent(100), 0.3), (&bent(170), 0.0)]);
        for (mixed, expected) in mixed.into_iter().zip(bent(60)) {
            assert!(mixed.abs_diff_eq(expected, 1e-5));
        }
    }
}
