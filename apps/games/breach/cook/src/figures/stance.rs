//! A soldier's bones, and the clips that move them. A stance says where the hands and feet are, and the joints follow.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};
use grapnel_cook::ir;
use grapnel_sim::animation::{BoneId, Curve, arc};
use grapnel_sim::math::{self, lerp, smoothstep};

use super::mesh::angles;

/// The joints of the right side at rest.
pub const HIP: Vec3 = vec3(10.0, 92.0, 0.0);
pub const SHOULDER: Vec3 = vec3(22.0, 142.0, 0.0);
const HIPS: Vec3 = vec3(0.0, 95.0, 0.0);
const CHEST: Vec3 = vec3(0.0, 120.0, 0.0);
const NECK: Vec3 = vec3(0.0, 152.0, 0.0);
const ANKLE_HEIGHT: f32 = 10.0;
/// From the hip to the knee and on to the ankle, and from the shoulder to the elbow and on to the palm.
const LEG: [f32; 2] = [41.0, 41.0];
const ARM: [f32; 2] = [27.0, 32.0];

/// Pairs have the left first.
pub struct Bones {
    pub hips: BoneId,
    /// It has no triangles. The game turns it to aim.
    chest: BoneId,
    /// The root of the layer that holds a weapon.
    pub shoulders: BoneId,
    pub head: BoneId,
    weapon: BoneId,
    pub arms: [[BoneId; 2]; 2],
    pub legs: [[BoneId; 3]; 2],
}

fn sided(point: Vec3, side: usize) -> Vec3 {
    if side == 0 { point.with_x(-point.x) } else { point }
}

impl Bones {
    pub fn add_to(model: &mut ir::Model) -> Self {
        let hips = model.add_bone("hips", ir::Model::ROOT, HIPS);
        let legs = [0, 1].map(|side| {
            let mut add = |name: &str, parent, drop: f32| {
                model.add_bone(&format!("{name} {side}"), parent, sided(HIP, side) - Vec3::Y * drop)
            };
            let thigh = add("thigh", hips, 0.0);
            let shin = add("shin", thigh, LEG[0]);
            [thigh, shin, add("foot", shin, LEG[0] + LEG[1])]
        });
        let chest = model.add_bone("chest", hips, CHEST);
        let head = model.add_bone("head", chest, NECK);
        let shoulders = model.add_bone("shoulders", chest, CHEST);
        let arms = [0, 1].map(|side| {
            let upper = model.add_bone(&format!("upper arm {side}"), shoulders, sided(SHOULDER, side));
            [
                upper,
                model.add_bone(&format!("forearm {side}"), upper, sided(SHOULDER, side) - Vec3::Y * ARM[0]),
            ]
        });
        Self { hips, chest, shoulders, head, weapon: model.add_bone("weapon", shoulders, CHEST), arms, legs }
    }
}

/// Turns are as [`angles`] takes them.
#[derive(Clone, Copy)]
struct Stance {
    hips: Vec3,
    hips_turn: Vec3,
    chest_turn: Vec3,
    head_turn: Vec3,
    ankles: [Vec3; 2],
    /// Degrees by which the toes are raised.
    toes: [f32; 2],
    /// Degrees to the left. This and the rest are as if the chest were at rest.
    twist: f32,
    hands: [Vec3; 2],
    weapon_turn: Vec3,
}

const READY: Stance = Stance {
    hips: vec3(0.0, 92.0, 2.0),
    hips_turn: vec3(-5.0, -14.0, 0.0),
    chest_turn: Vec3::ZERO,
    head_turn: Vec3::ZERO,
    ankles: [vec3(-15.0, ANKLE_HEIGHT, -12.0), vec3(17.0, ANKLE_HEIGHT, 15.0)],
    toes: [0.0; 2],
    twist: -30.0,
    hands: [vec3(10.0, 136.0, -50.0), vec3(13.0, 133.0, -26.0)],
    weapon_turn: Vec3::ZERO,
};
const CROUCHED: Stance = Stance {
    hips: vec3(0.0, 43.0, 16.0),
    hips_turn: vec3(-34.0, -8.0, 0.0),
    ankles: [vec3(-15.0, ANKLE_HEIGHT, -16.0), vec3(15.0, 17.0, 26.0)],
    toes: [0.0, -40.0],
    ..READY
};
const PISTOL: Stance =
    Stance { twist: -6.0, hands: [vec3(0.0, 140.0, -46.0), vec3(5.0, 143.0, -49.0)], ..READY };
const KNIFE: Stance = Stance {
    twist: 0.0,
    hands: [vec3(-22.0, 122.0, -32.0), vec3(25.0, 120.0, -36.0)],
    weapon_turn: vec3(-50.0, 0.0, 0.0),
    ..READY
};

/// The turns of a limb's two bones, which hang straight down at rest, that take its end toward `reach`. Its middle
/// joint points toward `bend`.
fn solve(reach: Vec3, [upper, lower]: [f32; 2], bend: Vec3) -> [Quat; 2] {
    let distance = reach.length().clamp(8.0, upper + lower - 0.2);
    let way = reach.normalize();
    let along = (distance * distance + upper * upper - lower * lower) / (2.0 * distance);
    let joint = way * along + bend.reject_from(way).normalize() * math::sqrt(upper * upper - along * along);
    let first = arc(Vec3::NEG_Y, joint.normalize());
    [first, arc(Vec3::NEG_Y, first.inverse() * (way * distance - joint).normalize())]
}

/// The turn of each bone in its parent, and the places of the hips and the weapon in theirs.
type Posed = (Vec<(BoneId, Quat)>, [(BoneId, Vec3); 2]);

impl Stance {
    fn mix(&self, other: &Self, share: f32) -> Self {
        let pair = |own: [Vec3; 2], other: [Vec3; 2]| [0, 1].map(|side| own[side].lerp(other[side], share));
        Self {
            hips: self.hips.lerp(other.hips, share),
            hips_turn: self.hips_turn.lerp(other.hips_turn, share),
            chest_turn: self.chest_turn.lerp(other.chest_turn, share),
            head_turn: self.head_turn.lerp(other.head_turn, share),
            ankles: pair(self.ankles, other.ankles),
            toes: [0, 1].map(|side| lerp(self.toes[side], other.toes[side], share)),
            twist: lerp(self.twist, other.twist, share),
            hands: pair(self.hands, other.hands),
            weapon_turn: self.weapon_turn.lerp(other.weapon_turn, share),
        }
    }

    fn pose(&self, bones: &Bones) -> Posed {
        let hips = angles(self.hips_turn.into());
        let shoulders = angles([0.0, self.twist, 0.0]);
        let mut turns = vec![
            (bones.hips, hips),
            (bones.chest, hips.inverse() * angles(self.chest_turn.into())),
            (bones.head, angles(self.head_turn.into())),
            (bones.shoulders, shoulders),
            (bones.weapon, shoulders.inverse() * angles(self.weapon_turn.into())),
        ];
        let hands = self.hands.map(|hand| shoulders.inverse() * (hand - CHEST));
        for (side, hand) in hands.into_iter().enumerate() {
            let ankle = hips.inverse() * (self.ankles[side] - self.hips) - (sided(HIP, side) - HIPS);
            let [thigh, shin] = solve(ankle, LEG, sided(vec3(0.15, 0.3, -1.0), side));
            let foot = (hips * thigh * shin).inverse() * angles([self.toes[side], self.hips_turn.y, 0.0]);
            turns.extend(bones.legs[side].into_iter().zip([thigh, shin, foot]));
            let arm = solve(hand - (sided(SHOULDER, side) - CHEST), ARM, sided(vec3(0.5, -1.0, 0.4), side));
            turns.extend(bones.arms[side].into_iter().zip(arm));
        }
        (turns, [(bones.hips, self.hips), (bones.weapon, hands[1])])
    }
}

/// A gait at a share of its cycle. Each foot is down for `contact` of it, and goes `reach` to each side of the hips.
fn gait(base: &Stance, share: f32, contact: f32, reach: f32, lift: f32) -> Stance {
    let mut stance = *base;
    for side in 0..2 {
        let phase = math::fract(share + 0.5 * side as f32);
        let swing = math::ramp(contact, 1.0, phase);
        let back = if phase < contact {
            2.0 * phase / contact - 1.0
        } else {
            math::cos(PI * swing) + 0.5 * math::sin(TAU * swing)
        };
        let heel = smoothstep(0.2, 1.0, back);
        let height = ANKLE_HEIGHT + lift * math::sin(PI * swing) * (1.2 - 0.6 * swing) + 9.0 * heel;
        stance.ankles[side] = sided(vec3(10.0, height, base.hips.z + reach * back), side);
        stance.toes[side] = 14.0 * smoothstep(-0.5, -1.0, back) - 50.0 * heel;
    }
    stance.hips.y -= 0.09 * lift * math::cos(2.0 * TAU * (share - 0.5 * contact));
    stance.hips_turn.y = -8.0 * math::cos(TAU * share);
    stance
}

/// Eases through stances, each at a share of the clip. The first is at 0 and the last at 1.
fn through(keys: &[(f32, Stance)], share: f32) -> Stance {
    let next = keys.iter().position(|key| key.0 > share).unwrap_or(keys.len() - 1);
    let [(from, first), (to, second)] = [keys[next - 1], keys[next]];
    first.mix(&second, 0.5 * (math::ramp(from, to, share) + smoothstep(from, to, share)))
}

/// A fall onto its back for a `sense` of 1, and onto its face for −1.
fn fall(sense: f32, share: f32) -> Stance {
    let struck = Stance {
        hips: vec3(0.0, 72.0, 16.0 * sense),
        hips_turn: vec3(14.0 * sense, 0.0, 5.0),
        chest_turn: vec3(30.0 * sense, 12.0, 0.0),
        head_turn: vec3(22.0 * sense, 0.0, 0.0),
        twist: 0.0,
        hands: [vec3(-42.0, 128.0, -30.0), vec3(42.0, 122.0, -30.0)],
        weapon_turn: vec3(20.0, -40.0, 0.0),
        ..READY
    };
    let down = Stance {
        hips: vec3(0.0, 14.0, 50.0 * sense),
        hips_turn: vec3(88.0 * sense, 0.0, 0.0),
        chest_turn: vec3(84.0 * sense, 0.0, 0.0),
        head_turn: vec3(12.0, 45.0, 0.0),
        ankles: [vec3(-24.0, 9.0, -30.0 * sense), vec3(16.0, 9.0, -24.0 * sense)],
        toes: [if sense > 0.0 { 65.0 } else { -140.0 }; 2],
        hands: [vec3(-58.0, 168.0, 10.0 * sense), vec3(58.0, 108.0, 10.0 * sense)],
        weapon_turn: vec3(-90.0, 0.0, 90.0),
        ..struck
    };
    let rebound = Stance { hips: down.hips + Vec3::Y * 4.0, chest_turn: down.chest_turn * 0.9, ..down };
    through(&[(0.0, READY), (0.3, struck), (0.7, down), (0.82, rebound), (1.0, down)], share)
}

pub fn clips(bones: &Bones) -> Vec<ir::Clip> {
    let clip = |name: &str, seconds: f32, keys: u32, stance: &dyn Fn(f32) -> Stance| {
        let shares = || (0..=keys).map(|key| key as f32 / keys as f32);
        let poses: Vec<_> = shares().map(|share| stance(share).pose(bones)).collect();
        let keyed = || shares().map(|share| share * seconds).zip(&poses);
        let (turns, places) = &poses[0];
        let turn = |index: usize| {
            Curve::rotations(turns[index].0, keyed().map(|(time, pose)| (time, pose.0[index].1)))
        };
        let place = |index: usize| {
            Curve::positions(places[index].0, keyed().map(|(time, pose)| (time, pose.1[index].1)))
        };
        ir::Clip {
            name: name.into(),
            seconds,
            curves: (0..turns.len()).map(turn).chain((0..places.len()).map(place)).collect(),
        }
    };
    let running = Stance { hips: vec3(0.0, 88.0, 4.0), hips_turn: vec3(-14.0, 0.0, 0.0), ..READY };
    let leaping = Stance {
        ankles: [vec3(-12.0, 38.0, -14.0), vec3(12.0, 26.0, 22.0)],
        toes: [-15.0, -45.0],
        ..running
    };
    let lowered = Stance {
        hands: [vec3(8.0, 122.0, -38.0), vec3(14.0, 124.0, -24.0)],
        weapon_turn: vec3(18.0, 22.0, -20.0),
        ..READY
    };
    let at_belt = Stance { hands: [vec3(-12.0, 108.0, -16.0), lowered.hands[1]], ..lowered };
    let thrust = Stance { twist: 25.0, hands: [vec3(-28.0, 116.0, -10.0), vec3(4.0, 140.0, -62.0)], ..KNIFE };
    vec![
        clip("stand", 3.0, 8, &|share| Stance {
            hips: READY.hips + Vec3::Y * (0.6 * math::sin(TAU * share)),
            ..READY
        }),
        clip("run", 0.6, 16, &|share| gait(&running, share, 0.28, 40.0, 30.0)),
        clip("crouch", 1.0, 1, &|_| CROUCHED),
        clip("creep", 0.6, 12, &|share| gait(&CROUCHED, share, 0.5, 26.0, 8.0)),
        clip("leap", 1.0, 1, &|_| leaping),
        clip("fall back", 0.9, 18, &|share| fall(1.0, share)),
        clip("fall forward", 0.9, 18, &|share| fall(-1.0, share)),
        clip("hold long", 1.0, 1, &|_| READY),
        clip("hold pistol", 1.0, 1, &|_| PISTOL),
        clip("hold knife", 1.0, 1, &|_| KNIFE),
        clip("reload", 1.0, 12, &|share| through(&[(0.0, lowered), (0.5, at_belt), (1.0, lowered)], share)),
        clip("thrust", 0.4, 8, &|share| through(&[(0.0, KNIFE), (0.3, thrust), (1.0, KNIFE)], share)),
    ]
}
