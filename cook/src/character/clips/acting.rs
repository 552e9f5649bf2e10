//! Clips for a story: talking, fighting and falling. Angles are in degrees.

use glam::{FloatExt, Vec3, vec3};

use super::gait::Gait;
use super::posture::{ArmPose, Posture, turn};
use super::{Actor, Clip, Proportions};
use crate::character::numbers::{ease, smooth, wave};
use crate::character::skeleton::Skeleton;

pub fn acting(skeleton: &Skeleton, proportions: &Proportions) -> Vec<Clip> {
    let actor = Actor { skeleton, proportions };
    vec![
        actor.clip("Talk", 3.2, 24, talk),
        actor.clip("Strike", 0.8, 20, strike),
        actor.clip("Fall", 1.0, 20, fall),
        Gait::SHAMBLE.clip("Shamble", actor),
    ]
}

/// The right hand makes two points, the left a smaller one, and the head nods along.
fn talk(actor: Actor, time: f32) -> Posture {
    let mut posture = Posture::standing(actor);
    let point = smooth(&[(0.0, 0.2), (0.18, 1.0), (0.32, 0.6), (0.46, 1.0), (0.8, 0.1), (1.0, 0.2)], time);
    let shrug = smooth(&[(0.5, 0.0), (0.72, 1.0), (1.0, 0.0)], time);
    posture.chest = turn(2.0 * point, 5.0 * point - 3.0 * shrug, 0.0);
    posture.head = turn(3.5 * wave(3.0 * time), 5.0 * wave(time), 4.0 * shrug);
    for (arm, share) in posture.arms.iter_mut().zip([point, 0.7 * shrug]) {
        arm.swing += 14.0 * share;
        arm.spread += 7.0 * share;
        arm.bend += 68.0 * share;
    }
    posture
}

/// The right arm winds up over the shoulder, and lands its blow halfway through.
fn strike(actor: Actor, time: f32) -> Posture {
    let mut posture = Posture::standing(actor);
    let curve =
        |back: f32, through: f32| smooth(&[(0.0, 0.0), (0.34, back), (0.54, through), (1.0, 0.0)], time);
    posture.shift += vec3(0.0, curve(-0.01, -0.07), curve(-0.05, 0.1)) * actor.leg();
    posture.pelvis = turn(curve(-3.0, 8.0), curve(-10.0, 12.0), 0.0);
    posture.chest = turn(curve(-10.0, 26.0), curve(-28.0, 26.0), 0.0);
    posture.head = turn(curve(-3.0, 10.0), 0.0, 0.0);
    let [right, left] = &mut posture.arms;
    right.swing += curve(135.0, 58.0);
    right.spread += curve(16.0, -14.0);
    right.bend += curve(62.0, 0.0);
    left.swing += curve(35.0, -10.0);
    left.bend += curve(45.0, 35.0);
    posture
}

/// The knees give, and it goes over on its back with its feet where they stood.
fn fall(actor: Actor, time: f32) -> Posture {
    let mut posture = Posture::standing(actor);
    let (leg, seat) = (actor.leg(), actor.proportions.seat);
    let drop = smooth(&[(0.0, 0.0), (0.25, 0.12), (0.62, 1.0), (1.0, 1.0)], time);
    let over = ease(0.2, 0.85, time);
    let back = -0.88 * leg * ease(0.0, 0.8, time);
    posture.shift = Vec3::new(0.0, (seat - actor.hip_height()) * drop, back);
    posture.pelvis = turn(-88.0 * over, 0.0, 0.0);
    posture.chest = turn(smooth(&[(0.0, 0.0), (0.15, -16.0), (0.45, -8.0), (0.85, -90.0)], time), 0.0, 0.0);
    let nod = smooth(&[(0.0, 0.0), (0.18, -28.0), (0.55, 0.0), (0.92, -88.0)], time);
    posture.head = turn(nod, 0.0, 0.0) * turn(0.0, 35.0 * ease(0.75, 1.0, time), 0.0);
    for foot in &mut posture.feet {
        foot.pitch = -60.0 * over;
    }
    let flail = smooth(&[(0.0, 0.0), (0.5, 55.0), (0.95, 0.0)], time);
    for (arm, spread) in posture.arms.iter_mut().zip([55.0, 28.0]) {
        *arm = ArmPose { swing: arm.swing + flail, spread: arm.spread.lerp(spread, over), ..*arm };
    }
    posture
}
