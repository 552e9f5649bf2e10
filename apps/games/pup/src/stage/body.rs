//! Poses the pup's bones: a posture, the movements that ride on it, legs that reach for their feet, and ears that hang.

use core::f32::consts::TAU;

use glam::Mat3;
use grapnel_runtime::math::{Level, lerp, max, min, ramp, rotation, sin, sin_cos};
use grapnel_runtime::prelude::*;
use grapnel_runtime::sim::animation::arc;
use pup_rules::anatomy::*;
use pup_rules::{Behaviour, Cue, Pup, Sim, yard};

use super::feet::Gait;
use super::posture::{self, Expression, Posture};

/// A turn toward +X, then up, then about the line ahead.
pub fn turn(angles: Vec3) -> Quat {
    rotation(Vec3::Y, angles.x) * rotation(Vec3::X, -angles.y) * rotation(Vec3::Z, angles.z)
}

/// The matrix of a bone whose joint was at `rest`, and is now at `at`.
fn bone(rest: Vec3, at: Vec3, rotation: Quat, scale: Vec3) -> Affine3 {
    let matrix = Affine3::from(Transform { position: at, rotation, scale }).matrix3;
    Affine3::from_mat3_translation(matrix, at - matrix * rest)
}

/// How much taller the lower muzzle is when the mouth is so far open.
pub fn jaw_stretch(mouth: f32) -> f32 {
    1.0 + 0.5 * max(mouth, 0.0)
}

/// A weight on the end of a part of an ear.
#[derive(Clone, Copy, Default)]
struct Bob {
    at: Vec3,
    velocity: Vec3,
}

/// The pup's body, from tick to tick.
pub struct Body {
    pub bones: [Affine3; BONES],
    pub face: Expression,
    pub gait: Gait,
    /// Whether it came down from a hop in this tick.
    pub has_landed: bool,
    posture: Spring<Posture>,
    expression: Spring<Expression>,
    /// The head's turn toward what it attends to.
    gaze: Spring<Vec2>,
    /// How much taller it is than at rest, how far it leans into a turn, and the height of the ground under it.
    squash: Spring<f32>,
    lean: Spring<Vec2>,
    ground: f32,
    ears: [[Bob; 2]; 2],
    /// Radians through a wag and through a breath.
    wag: f32,
    breath: f32,
    /// Ticks left of a bark's open mouth.
    bark: u32,
    before: Pup,
}

impl Body {
    pub fn new(sim: &Sim, attention: Vec3) -> Self {
        let (posture, face) = posture::wanted(sim);
        let mut body = Self {
            bones: [Affine3::IDENTITY; BONES],
            face,
            gait: Gait::new(homes(&sim.pup, &posture), sim.pup.yaw),
            has_landed: false,
            posture: Spring::at(posture),
            expression: Spring::at(face),
            gaze: Spring::at(Vec2::ZERO),
            squash: Spring::at(0.0),
            lean: Spring::at(Vec2::ZERO),
            ground: yard::height(sim.pup.at),
            ears: Default::default(),
            wag: 0.0,
            breath: 0.0,
            bark: 0,
            before: sim.pup,
        };
        // The springs come to rest before the first frame.
        (0..40).for_each(|_| body.tick(sim, attention));
        body
    }

    /// `attention` is the point that it would look at.
    pub fn tick(&mut self, sim: &Sim, attention: Vec3) {
        let pup = &sim.pup;
        self.follow(sim, attention);
        let posture = self.posture.value;
        let time = sim.ticks as f32 * DT;
        let velocity = (pup.at - self.before.at) / DT;
        self.gait.tick(homes(pup, &posture), velocity, pup.yaw);

        let haste = ramp(0.0, 1.5, pup.speed.abs());
        let (stride, rock) = sin_cos(TAU * self.gait.phase);
        let bound = self.gait.bound;
        let bob = lerp(0.012 * haste * sin(2.0 * TAU * self.gait.phase - 0.6), 0.025 + 0.04 * stride, bound);
        let (wiggle, worry) = (posture.wiggle * sin(time * 17.0), posture.worry * sin(time * 24.0));
        let breath = sin(self.breath) * (1.0 + posture.pant);
        let squash = self.squash.value;
        let plump = vec3(1.0 - 0.5 * squash, 1.0 + squash, 1.0 - 0.5 * squash);
        let facing = rotation(Vec3::Y, pup.yaw);
        let base = pup.at.with_y(self.ground + pup.height);

        let sway = vec3(
            0.5 * wiggle,
            0.2 * bound * rock + self.lean.value.y,
            self.lean.value.x + 0.04 * haste * stride,
        );
        let hips_turn = facing * turn(posture.trunk + sway);
        let spine = posture.spine + vec3(-0.8 * wiggle, -0.15 * bound * stride, 0.2 * worry);
        let length = 1.0 + posture.length + 0.16 * bound * stride;
        let chest_turn = hips_turn * turn(spine);
        let hips =
            base + facing * (posture.hips * plump + vec3(-0.06 * wiggle, bob - 0.02 * bound * rock, 0.0));
        let chest = hips + hips_turn * turn(spine * 0.2) * (CHEST_AT - HIPS_AT) * length;
        self.bones[HIPS] = bone(HIPS_AT, hips, hips_turn, plump * (1.0 + 0.012 * breath));
        self.bones[CHEST] = bone(CHEST_AT, chest, chest_turn, plump * (1.0 + 0.022 * breath));

        // The head is steadier than the trunk, and follows a squash a little further.
        let nod = vec3(
            0.0,
            0.004 * breath - 0.4 * bob + 0.22 * squash + 0.03 * ramp(0.0, 8.0, self.bark as f32),
            0.0,
        );
        let neck = chest + chest_turn * (NECK_AT - CHEST_AT) + facing * (posture.neck + nod);
        let looking = posture.head.truncate().lerp(self.gaze.value, posture.gaze).extend(posture.head.z);
        let shaking =
            vec3(0.36 * worry, 0.012 * breath, 0.3 * worry - 0.12 * wiggle + 0.5 * self.lean.value.x);
        let head_turn = facing * turn(looking + shaking);
        let head = bone(NECK_AT, neck, head_turn, Vec3::ONE.lerp(plump, 0.6));
        self.bones[HEAD] = head;
        let jaw = vec3(1.0, jaw_stretch(self.face.mouth), 1.0);
        self.bones[JAW] = head * bone(MUZZLE_AT, MUZZLE_AT, Quat::IDENTITY, jaw);

        self.hang_ears(head_turn, posture.ears, velocity, sim.hand.has_landed);
        self.wag_tail(hips_turn, &posture, pup);
        for leg in 0..4 {
            self.reach(leg, [chest_turn, hips_turn][leg / 2], &posture, pup, time);
        }
        self.before = *pup;
    }

    /// Moves the springs.
    fn follow(&mut self, sim: &Sim, attention: Vec3) {
        let pup = &sim.pup;
        let (posture, mut face) = posture::wanted(sim);
        let way = rotation(Vec3::Y, -pup.yaw) * (attention - pup.outline()[1]);
        let bearing = vec2(math::atan2(way.x, way.z), way.pitch());
        // What lies behind it is not worth twisting for.
        let gaze =
            vec2(bearing.x.clamp(-1.15, 1.15) * ramp(3.1, 2.3, bearing.x.abs()), bearing.y.clamp(-0.3, 0.55));
        if sim.hand.has_landed {
            // A spring would take several frames to show anything.
            self.posture.value.ears = 1.3;
            self.posture.value.gaze = max(self.posture.value.gaze, 0.35);
            self.expression.value.brows = 1.2;
            self.gaze.value = self.gaze.value.lerp(gaze, 0.4);
        }
        self.gaze.follow(gaze, 16.0, 0.75);
        let is_slow = matches!(pup.behaviour, Behaviour::Nap | Behaviour::Sleepy);
        self.posture.follow(posture, if is_slow { 6.0 } else { 12.5 }, 0.68);

        let head = self.posture.value.head.truncate().lerp(self.gaze.value, self.posture.value.gaze);
        face.glance = (face.glance + (bearing - head) * (2.0 * ramp(0.0, 0.3, posture.gaze))).at_most(1.0);
        self.bark =
            if sim.has_cue(Cue::Bark) || sim.has_cue(Cue::Yip) { 9 } else { self.bark.saturating_sub(1) };
        if self.bark > 0 && pup.carries.is_none() {
            face.mouth = 1.15;
        }
        self.expression.follow(face, 26.0, 0.8);
        self.face = self.expression.value;
        // It does not take its eyes off a treat.
        if sim.treat.is_none() {
            self.face.open *= 1.0 - blink(sim.ticks);
        }
        self.face.mouth += 0.07 * self.posture.value.pant * sin(self.breath);

        self.has_landed = pup.height == 0.0 && self.before.height > 0.0;
        if self.has_landed {
            self.squash.value = -0.2;
        }
        self.squash.follow(0.055 * pup.rise.abs(), 24.0, 0.35);
        let turning = math::wrap_angle(pup.yaw - self.before.yaw) / DT;
        let surge = (pup.speed - self.before.speed) / DT;
        let lean = vec2((-0.04 * turning * pup.speed).clamp(-0.35, 0.35), 0.012 * surge + 0.1 * pup.rise);
        self.lean.follow(lean, 14.0, 0.5);
        self.ground = lerp(self.ground, yard::height(pup.at), 0.3);
        let breaths =
            if pup.behaviour == Behaviour::Nap { 1.0 / 3.0 } else { 0.5 + 3.5 * self.posture.value.pant };
        self.breath = math::wrap_angle(self.breath + TAU * breaths * DT);
    }

    fn hang_ears(&mut self, head_turn: Quat, perk: f32, velocity: Vec3, is_startled: bool) {
        let head = self.bones[HEAD];
        let skull = head.transform_point3(SKULL_AT);
        for (index, (side, bobs)) in SIDES.into_iter().zip(&mut self.ears).enumerate() {
            let joints = EAR_JOINTS.map(|joint| joint * vec3(side, 1.0, 1.0));
            let mut root = head.transform_point3(joints[0]);
            for (part, bob) in bobs.iter_mut().enumerate() {
                let rest = joints[part + 1] - joints[part];
                let length = rest.norm();
                let lift = [0.55, 0.4][part] * max(perk, 0.0) + 0.04 * min(perk, 0.0);
                let held =
                    head_turn * rotation(Vec3::X, -0.45 * min(perk, 0.0)) * rotation(Vec3::Z, side * lift);
                // The root is stiff, and the flap gives way to its weight and to the wind.
                let weight = (Vec3::NEG_Y - head_turn * Vec3::NEG_Y) * [0.2, 0.6][part];
                let wind = (velocity.norm() * Vec3::Y * 0.55 - velocity) * [0.2, 0.5][part];
                let goal = root + (held * rest / length + weight + wind).unit() * length;
                if (bob.at - goal).norm() > 0.6 {
                    *bob = Bob { at: goal, velocity };
                }
                bob.velocity += ((goal - bob.at) * [620.0, 300.0][part]
                    - (bob.velocity - velocity) * [17.0, 9.0][part])
                    * DT;
                let mut free = if is_startled { bob.at.midpoint(goal) } else { bob.at + bob.velocity * DT };
                free =
                    skull + (free - skull).unit() * max((free - skull).norm(), SKULL.x + [0.04, 0.095][part]);
                free.y = max(free.y, self.ground + 0.05);
                let way = (free - root).unit_or(Vec3::NEG_Y);
                let end = root + way * length;
                *bob = Bob {
                    at: end,
                    velocity: velocity
                        + ((end - bob.at) / DT - velocity).at_most(if is_startled { 1.0 } else { 4.0 }),
                };
                let hung = arc(head_turn * rest / length, way) * head_turn;
                self.bones[EARS + 2 * index + part] = bone(joints[part], root, hung, Vec3::ONE);
                root = end;
            }
        }
    }

    /// Joy speeds and widens the wag, and the tip follows the root late.
    fn wag_tail(&mut self, hips_turn: Quat, posture: &Posture, pup: &Pup) {
        let vigour = max(posture.wag, 0.0) * (0.45 + 0.55 * pup.joy);
        self.wag = math::wrap_angle(self.wag + TAU * (1.2 + 2.6 * min(vigour, 1.6)) * DT);
        let swing = |late: f32| rotation(vec3(0.0, 0.6, 0.8), 0.7 * min(vigour, 1.1) * sin(self.wag - late));
        // When it sits, the tail lies to the side where the player can see it.
        let aside =
            rotation(Vec3::Z, (2.0 * sin(pup.yaw)).clamp(-0.9, 0.9) * ramp(0.0, 0.7, posture.trunk.y));
        let raised = rotation(Vec3::X, posture.tail + posture.trunk.y.max(0.0) * 1.3);
        let root_turn = hips_turn * aside * swing(0.0) * raised;
        let root = self.bones[HIPS].transform_point3(TAIL_JOINTS[0]);
        self.bones[TAIL] = bone(TAIL_JOINTS[0], root, root_turn, Vec3::ONE);
        let middle = self.bones[TAIL].transform_point3(TAIL_JOINTS[1]);
        self.bones[TAIL + 1] = bone(TAIL_JOINTS[1], middle, root_turn * swing(1.1), Vec3::ONE);
    }

    /// Bends a leg so that its ankle is at its foot. A leg that is too short stretches.
    fn reach(&mut self, leg: usize, trunk_turn: Quat, posture: &Posture, pup: &Pup, time: f32) {
        let (pair, side) = (leg / 2, SIDES[leg % 2]);
        let joints = leg_joints(leg);
        let top = self.bones[[CHEST, HIPS][pair]].transform_point3(joints[0]);
        let foot = &mut self.gait.feet[leg];
        let loose = max(posture.loose[pair], ramp(0.0, 0.04, pup.height)).clamp(0.0, 1.0);
        let mut paw_turn = turn(vec3(foot.yaw + 0.12 * side, -0.7 * foot.lift(), 0.0));
        if loose > 0.05 {
            let (sin, cos) = sin_cos(time * 13.0 + 2.2 * leg as f32);
            let paddle = vec3(0.0, 0.025 * cos, 0.065 * sin) * posture.paddle;
            let free = top + trunk_turn * (posture.paws[pair] * vec3(side, 1.0, 1.0) + paddle);
            let at = homes(pup, posture)[leg].with_y(self.ground + ANKLE).lerp(free, loose);
            foot.carry(at.with_y(max(at.y, self.ground + ANKLE)), pup.yaw);
            let curled = trunk_turn * rotation(Vec3::X, posture.curl + 0.4 * posture.paddle * sin);
            paw_turn = grapnel_runtime::sim::animation::mix(paw_turn, curled, loose);
        }
        let ankle = foot.at;
        let (way, length) = (ankle - top, joints[0].y - joints[1].y);
        let stretch = max(way.norm() / (2.0 * length), 1.0);
        let along = way.unit_or(Vec3::NEG_Y);
        let across = (trunk_turn * Vec3::X).reject_from_normalized(along).unit_or(Vec3::X);
        // Elbows point back, and knees forward.
        let bend = along.cross(across) * [-1.0, 1.0][pair];
        let slack = math::sqrt(max(length * length - 0.25 * way.length_squared(), 0.0));
        let knee = top + way * 0.5 + bend * slack;
        for (part, [from, to]) in [[top, knee], [knee, ankle]].into_iter().enumerate() {
            let up = (from - to).unit_or(Vec3::Y);
            let matrix = Mat3::from_cols(across, up * stretch, across.cross(up));
            self.bones[LEGS + 3 * leg + part] =
                Affine3::from_mat3_translation(matrix, from - matrix * joints[part]);
        }
        self.bones[LEGS + 3 * leg + 2] = bone(joints[2], ankle, paw_turn, Vec3::ONE);
    }
}

/// Where a posture has the feet stand.
fn homes(pup: &Pup, posture: &Posture) -> [Vec3; 4] {
    let forward = pup.forward();
    core::array::from_fn(|leg| {
        let place = posture.feet[leg / 2];
        pup.at + forward * place.y - forward.to_right() * (place.x * SIDES[leg % 2])
    })
}

/// How far a blink has shut the eyes. One comes at a chance moment of every few seconds, and some come twice.
fn blink(ticks: u32) -> f32 {
    const PERIOD: u32 = 200;
    let random = math::chance(ticks / PERIOD);
    let since = (ticks % PERIOD) as f32 - 100.0 - 70.0 * random;
    let once = |since: f32| ramp(0.0, 3.0, since) * ramp(11.0, 5.0, since);
    max(once(since), if random < 0.3 { once(since - 14.0) } else { 0.0 })
}
