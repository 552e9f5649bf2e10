//! Bending limbs to a target, and turning joints into a bone palette.

use glam::{Affine3, Mat3, Quat, Vec3};
use grapnel_sim::animation::{Transform, arc, mix};
use grapnel_sim::math::{self, Norm};

use crate::skeleton::{BONES, Proportions};

/// The pose that a body was meshed in, which moving it must undo.
#[derive(Clone, Debug)]
pub struct BindPose {
    bind: [Transform; BONES],
}

impl BindPose {
    /// The bind pose of one figure.
    pub fn new(skeleton: &Proportions) -> Self {
        Self { bind: skeleton.bind() }
    }

    /// For each bone, the transform from the model to the world, for a figure `height` metres tall.
    pub fn palette(&self, joints: &[Transform; BONES], height: f32) -> [Affine3; BONES] {
        core::array::from_fn(|bone| {
            let (joint, bind) = (&joints[bone], &self.bind[bone]);
            let matrix = Mat3::from_quat(joint.rotation * bind.rotation.conjugate()) * height;
            Affine3::from_mat3_translation(matrix, joint.position - matrix * bind.position)
        })
    }
}

/// A turn about +X: it swings a hanging limb forward and tips a trunk back.
pub fn pitch(angle: f32) -> Quat {
    math::rotation(Vec3::X, angle)
}

/// A turn to the left.
pub fn yaw(angle: f32) -> Quat {
    math::rotation(Vec3::Y, angle)
}

/// A turn about +Z: it swings a hanging limb right and tips a trunk left.
pub fn roll(angle: f32) -> Quat {
    math::rotation(Vec3::Z, angle)
}

/// Which way the middle joint of a limb points.
#[derive(Clone, Copy, Debug)]
pub enum Hinge {
    /// Forward.
    Knee,
    /// Backward.
    Elbow,
}

/// Two-bone inverse kinematics: the rotations of a limb's upper and lower bone that bring its end to
/// `target`, or as near as it reaches. `target` is from the limb's root, in its parent's axes, and the
/// limb twists as little as it can from `ease`.
pub fn reach(target: Vec3, [upper, lower]: [f32; 2], hinge: Hinge, ease: Quat) -> [Quat; 2] {
    let span = math::min(math::max(target.norm(), (upper - lower).abs() + 0.05 * upper), upper + lower);
    let forward = if matches!(hinge, Hinge::Knee) { 1.0 } else { -1.0 };
    // A turn about X straight from its cosine, by the half-angle identities.
    let turn = |cosine: f32, sign: f32| {
        let cosine = cosine.clamp(-1.0, 1.0);
        Quat::from_xyzw(sign * math::sqrt(0.5 - 0.5 * cosine), 0.0, 0.0, math::sqrt(0.5 + 0.5 * cosine))
    };
    let at_root = (upper * upper + span * span - lower * lower) / (2.0 * upper * span);
    let at_hinge = (span * span - upper * upper - lower * lower) / (2.0 * upper * lower);
    let hanging = ease * Vec3::NEG_Y;
    [arc(hanging, target.unit_or(hanging)) * ease * turn(at_root, forward), turn(at_hinge, -forward)]
}

/// Where a foot should be, in the world.
pub type Foothold = Transform;

/// Bends a leg by `share` toward putting its ankle on a foothold.
pub fn plant(
    skeleton: &Proportions,
    height: f32,
    pelvis: &Transform,
    side: usize,
    foothold: Foothold,
    share: f32,
    rotations: &mut [Quat; BONES],
) {
    let leg = crate::skeleton::Bone::LEGS[side].map(|bone| bone as usize);
    let [hip, knee, ankle] = leg.map(|bone| skeleton.offsets[bone] * height);
    let to_pelvis = pelvis.rotation.conjugate();
    let target = to_pelvis * (foothold.position - pelvis.position) - hip;
    // The knee points where the toes do.
    let heading = to_pelvis * foothold.rotation;
    let ease = Quat::from_xyzw(0.0, heading.y, 0.0, heading.w).unit();
    let [thigh, shin] = reach(target, [-knee.y, -ankle.y], Hinge::Knee, ease);
    for (bone, rotation) in leg.into_iter().zip([thigh, shin, (thigh * shin).conjugate() * heading]) {
        rotations[bone] = mix(rotations[bone], rotation, share);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::skeleton::Bone;

    fn vector(extent: f32) -> impl Strategy<Value = Vec3> {
        prop::array::uniform3(-extent..extent).prop_map(Vec3::from)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_limb_ends_on_its_target_or_stretches_toward_it(target in vector(1.0), elbow: bool) {
            prop_assume!(target.length() > 0.15);
            let hinge = if elbow { Hinge::Elbow } else { Hinge::Knee };
            let [upper, lower] = reach(target, [0.5, 0.4], hinge, pitch(0.3));
            let end = upper * (Vec3::NEG_Y * 0.5 + lower * Vec3::NEG_Y * 0.4);
            prop_assert!(end.distance(target.clamp_length_max(0.9)) < 2e-3);
            prop_assert!(lower.x * if elbow { 1.0 } else { -1.0 } >= 0.0, "the joint bent backward");
        }

        #[test]
        fn a_planted_foot_takes_its_foothold(offset in vector(0.15), lean in -0.5f32..0.5, turn in -1.0f32..1.0) {
            let pelvis = Transform::new(Vec3::Y * 0.7, pitch(lean));
            let foothold = Foothold::new(offset + Vec3::Y * 0.15, yaw(turn));
            let mut rotations = [Quat::IDENTITY; BONES];
            plant(&Proportions::PLAYER, 1.75, &pelvis, 1, foothold, 1.0, &mut rotations);
            let foot = Proportions::PLAYER.place(pelvis, &rotations, 1.75)[Bone::RightFoot as usize];
            prop_assert!(foot.position.distance(foothold.position) < 2e-3);
            prop_assert!(foot.rotation.dot(foothold.rotation).abs() > 0.9999);
        }
    }

    #[test]
    fn mixing_takes_the_short_way_whatever_the_signs() {
        for to in [yaw(1.0), -yaw(1.0)] {
            assert!(mix(Quat::IDENTITY, to, 0.5).dot(yaw(0.5)) > 0.99999);
        }
    }

    #[test]
    fn the_bind_pose_only_scales_a_model() {
        let bind =
            Proportions::PLAYER.bind().map(|joint| Transform { position: joint.position * 2.0, ..joint });
        for bone in BindPose::new(&Proportions::PLAYER).palette(&bind, 2.0) {
            assert!(bone.abs_diff_eq(Affine3::from_scale(Vec3::splat(2.0)), 1e-5));
        }
    }
}
