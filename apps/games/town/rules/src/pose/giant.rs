//! The giants' poses: breathing, watching, shuffling round, and falling.

use core::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use grapnel_sim::DT;
use grapnel_sim::animation::Transform;
use grapnel_sim::math::{self, Norm, lerp, min, ramp, smoothstep};

use super::rig::{Foothold, pitch, plant, roll, yaw};
use super::stance::{Rotations, Stance, blend};
use crate::giant::{Giant, TOPPLE_TICKS, TURN_RATE};
use crate::sites::{Build, GiantSite, Stand};
use crate::skeleton::{BONES, Bone, Proportions};

/// Ticks from the cut until a giant has sunk out of sight.
pub const GONE_TICKS: u32 = 360;

/// A foot stays put while the body turns by this many radians.
const STEP: f32 = TAU / 10.0;

/// At ease, roused by a player close by, struck, on its knees, and slumped on its hands.
#[rustfmt::skip]
const STANCES: [Stance; 5] = [
    Stance { trunk: [2, 0, 0], arms: [[-4, 16, -12, 20, 8], [-2, 16, -6, 24, 16]], legs: [[0; 4]; 2] },
    Stance { trunk: [5, 0, -4], arms: [[4, 24, -22, 62, 12], [-8, 24, 6, 70, 4]], legs: [[0; 4]; 2] },
    Stance { trunk: [-24, 10, -40], arms: [[10, 66, 30, 62, 0], [-14, 52, 35, 46, 10]], legs: [[0; 4]; 2] },
    Stance { trunk: [6, -6, -12], arms: [[14, 34, 0, 30, 10], [4, 30, 10, 24, 30]], legs: [[0; 4]; 2] },
    Stance { trunk: [38, 8, 34], arms: [[78, 22, -30, 62, -10], [66, 26, -10, 72, 60]], legs: [[0; 4]; 2] },
];

/// Poses giants from the rules' state and the time alone, so one that is not drawn costs nothing.
#[derive(Clone, Debug)]
pub struct GiantPoser {
    stances: [Rotations; 5],
}

impl Default for GiantPoser {
    fn default() -> Self {
        Self { stances: STANCES.map(|stance| stance.rotations()) }
    }
}

impl GiantPoser {
    /// The bones of a giant one unit tall that stands on the origin with nobody near.
    pub fn at_ease(&self, build: Build) -> [Transform; BONES] {
        self.pose(&Giant::new(GiantSite { stand: Stand::default(), build, height: 1.0 }), 0, Vec3::splat(1e3))
    }

    /// A giant's bones in the world at a tick, with the player at a point.
    pub fn pose(&self, giant: &Giant, ticks: u32, player: Vec3) -> [Transform; BONES] {
        let (skeleton, height) = (Proportions::giant(giant.site.build), giant.site.height);
        let ground = Transform::new(giant.site.stand.position, yaw(giant.yaw));
        // How far each stage of the fall has come. The drop gathers speed until the knees hit.
        let felled = min(giant.felled.unwrap_or(0) as f32, GONE_TICKS as f32);
        let topple = TOPPLE_TICKS as f32;
        let struck = smoothstep(0.0, 22.0, felled);
        let dropped = ramp(22.0, topple, felled) * ramp(22.0, topple, felled);
        let slumped = smoothstep(topple - 6.0, topple + 60.0, felled);
        let sunk = ramp(topple + 70.0, GONE_TICKS as f32, felled) * ramp(topple, GONE_TICKS as f32, felled);
        let alive = 1.0 - struck;

        let roused = smoothstep(42.0, 12.0, (giant.nape() - player).norm());
        let weights = [
            alive * (1.0 - roused),
            alive * roused,
            struck * (1.0 - dropped),
            dropped * (1.0 - slumped),
            slumped,
        ];
        let mut rotations = blend(self.stances.iter().zip(weights));

        // Each giant keeps its own time, so that neighbours do not breathe as one.
        let seconds = (ticks % 36_000) as f32 * DT + 7.0 * height;
        let breath = math::sin(seconds * (TAU / 4.0)) * alive;
        let (shift, glance) = math::sin_cos(seconds * (TAU / 10.0));
        let (shift, gaze) = (shift * alive, giant.gaze * alive);
        let idle = glance * alive * ramp(0.1, 0.0, gaze.norm()) * 0.3;
        let mut turn = |bone: Bone, by| rotations[bone as usize] = by * rotations[bone as usize];
        turn(Bone::Spine, roll(-0.035 * shift) * yaw(0.1 * gaze.x));
        turn(Bone::Chest, pitch(0.03 * breath) * yaw(0.12 * gaze.x));
        turn(Bone::Neck, pitch(0.25 * gaze.y - 0.03 * breath) * yaw(0.25 * gaze.x));
        turn(Bone::Head, yaw(0.53 * gaze.x + idle) * pitch(0.65 * gaze.y));
        let girth = if giant.site.build == Build::Stout { 0.16 } else { 0.0 };
        for ([collar, arm, forearm, _], out) in Bone::ARMS.into_iter().zip([-1.0, 1.0]) {
            turn(collar, roll(out * 0.035 * breath));
            turn(arm, pitch(out * (0.05 * shift - 0.3 * giant.turning * alive)) * roll(out * girth));
            turn(forearm, pitch(0.05 * breath));
        }

        let [thigh, shin] = [Bone::LeftShin, Bone::LeftFoot].map(|bone| -skeleton.offsets[bone as usize].y);
        let rest = skeleton.offsets[Bone::Pelvis as usize];
        let upright = rest + vec3(0.012 * shift, -0.006 - 0.016 * roused * alive + 0.002 * breath, 0.0);
        let bounce = 0.02 * math::sin(PI * ramp(topple, topple + 16.0, felled));
        let kneeling = vec3(0.0, rest.y - shin - 0.05 * slumped + bounce, -shin + 0.3 * thigh * slumped);
        // The hips swing forward about the ankles before they fall.
        let hips =
            vec3(upright.x, lerp(upright.y, kneeling.y, dropped), kneeling.z * math::sqrt(dropped) * 0.9);
        let ground = Transform { position: ground.position - Vec3::Y * (0.7 * sunk * height), ..ground };
        let pelvis = Transform::new(
            ground.transform_point(hips * height),
            ground.rotation * roll(0.03 * shift) * pitch(-0.7 * slumped),
        );
        for (side, out) in [-1.0, 1.0].into_iter().enumerate() {
            // Feet take turns to catch up with the body. The yaw alone says where in its step each is.
            let steps = giant.yaw / STEP + 0.25 * out;
            let moving = smoothstep(0.25, 0.75, math::fract(steps));
            let lag = STEP * (moving - math::fract(steps)) * alive;
            let lift =
                0.03 * math::sin(PI * moving) * ramp(0.0, 0.4 * TURN_RATE, giant.turning.abs()) * alive;
            let ankle = skeleton.at_rest(Bone::LEGS[side][2]) + vec3(0.018 * out, lift + 0.06 * dropped, 0.0);
            let foothold = Foothold::new(
                ground.transform_point(yaw(lag) * ankle * height),
                ground.rotation * yaw(lag - 0.2 * out) * pitch(-1.4 * dropped),
            );
            plant(skeleton, height, &pelvis, side, foothold, 1.0, &mut rotations);
        }
        skeleton.place(pelvis, &rotations, height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn giants() -> [Giant; 3] {
        [Build::Lanky, Build::Stout, Build::Brawny]
            .map(|build| Giant::new(GiantSite { stand: Stand::default(), build, height: 16.0 }))
    }

    #[test]
    fn the_nape_is_drawn_where_the_rules_have_it_and_the_feet_stay_down() {
        let poser = GiantPoser::default();
        for mut giant in giants() {
            let skeleton = Proportions::giant(giant.site.build);
            for tick in 0..1_500 {
                let player = math::facing(tick as f32 * 0.01) * 15.0 + Vec3::Y * 12.0;
                giant.watch(player, 15.0);
                let joints = poser.pose(&giant, tick, player);
                let nape = joints[Bone::Neck as usize].transform_point(skeleton.nape * 16.0);
                assert!(nape.distance(giant.nape()) < 1.2);
                let lower =
                    Bone::LEGS.map(|leg| joints[leg[2] as usize].position.y).into_iter().fold(99.0, f32::min);
                assert!((lower - skeleton.at_rest(Bone::LeftFoot).y * 16.0).abs() < 0.05);
            }
        }
    }

    #[test]
    fn a_fall_is_smooth_and_ends_under_the_ground() {
        let poser = GiantPoser::default();
        for mut giant in giants() {
            let mut before = poser.pose(&giant, 0, Vec3::ZERO);
            for felled in 0..=GONE_TICKS {
                giant.felled = Some(felled);
                let joints = poser.pose(&giant, felled, Vec3::ZERO);
                assert!(joints.iter().zip(before).all(|(a, b)| a.position.distance(b.position) < 0.8));
                before = joints;
            }
            assert!(before.iter().all(|joint| joint.position.y < -2.0));
        }
    }
}
