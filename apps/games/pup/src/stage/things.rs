//! Poses what has no fur: the toys, the treat, and the pup's tongue and tag.

use grapnel_runtime::math::{Level, max, ramp, rotation, sin};
use grapnel_runtime::prelude::*;
use grapnel_runtime::sim::animation::arc;
use pup_rules::anatomy::{self, BITE_AT, things::*};
use pup_rules::{Ball, Behaviour, Grip, Hand, Phase, Sim, Toy, yard};

use super::TREAT_HEIGHT;
use super::body::{Body, turn};

const LINK: f32 = yard::ROPE_LENGTH / (ROPE_POINTS - 1) as f32;
/// The rope's middle lies this far over the ground.
const ROPE_RADIUS: f32 = 0.045;
/// Where the tag hangs from the collar.
const RING_AT: Vec3 = vec3(0.0, 0.405, 0.305);

pub struct Things {
    pub bones: [Affine3; BONES],
    /// Where the ball is shown, less where the rules have it. It is in the mouth that the body has posed.
    ball_offset: Vec3,
    spin: Quat,
    /// Each point of the rope, and where it was a tick ago.
    rope: [(Vec3, Vec3); ROPE_POINTS],
    treat: Vec3,
    treat_size: Spring<f32>,
    /// How far the tongue and the tag trail behind the head.
    trail: Spring<Vec3>,
}

impl Things {
    pub fn new(sim: &Sim, body: &Body) -> Self {
        let point = |index: usize| {
            let along = index as f32 - (ROPE_POINTS / 2) as f32;
            let at = sim.rope + vec3(0.9 * LINK * along, ROPE_RADIUS, 0.07 * sin(along) + 0.02 * along);
            (at, at)
        };
        let mut things = Self {
            bones: [Affine3::IDENTITY; BONES],
            ball_offset: Vec3::ZERO,
            spin: turn(vec3(0.4, 0.2, 0.6)),
            rope: core::array::from_fn(point),
            treat: Vec3::ZERO,
            treat_size: Spring::at(0.0),
            trail: Spring::at(body.bones[anatomy::HEAD].transform_point3(BITE_AT)),
        };
        things.tick(sim, body);
        things
    }

    pub fn tick(&mut self, sim: &Sim, body: &Body) {
        let head = body.bones[anatomy::HEAD];
        let bite = head.transform_point3(BITE_AT);
        self.trail.follow(bite, 30.0, 0.35);
        let trail = (head.matrix3.transpose() * (self.trail.value - bite)).at_most(0.1);
        self.bones[HEAD] = head;
        for leg in 0..4 {
            self.bones[PAWS + leg] = body.bones[anatomy::LEGS + 3 * leg + 2];
        }
        let hanging = rotation(Vec3::Z, 5.0 * trail.x) * rotation(Vec3::X, -0.15);
        self.bones[TAG] =
            Transform::new(head.transform_point3(RING_AT), rotation(Vec3::Y, sim.pup.yaw) * hanging).into();
        let out = max(body.face.tongue, 0.0);
        let root = vec3(0.0, 0.556 - 0.028 * body.face.mouth, 0.46 + 0.035 * ramp(0.0, 0.6, out));
        let angles = vec3(7.0 * trail.x, -0.5 - 0.5 * ramp(0.2, 1.0, out) + 4.0 * trail.y, 0.0);
        let scale = vec3(1.25, 1.0, 0.35 + 0.65 * out) * max(ramp(0.0, 0.25, out), 0.01);
        self.bones[TONGUE] =
            head * Affine3::from(Transform { position: root, rotation: turn(angles), scale });
        self.roll_ball(sim, &head);
        self.hold_treat(sim, &head);
        self.swing_rope(sim, &head);
    }

    fn roll_ball(&mut self, sim: &Sim, head: &Affine3) {
        let was_at = self.bones[BALL].translation;
        let at = if sim.pup.carries == Some(Toy::Ball) {
            let held = head.transform_point3(BITE_AT + vec3(0.0, -0.075, 0.04));
            let at = if sim.pup.is(Behaviour::Fetch, Phase::Act) { was_at.lerp(held, 0.5) } else { held };
            self.ball_offset = at - sim.ball.at;
            at
        } else {
            self.ball_offset *= 0.8;
            let way = sim.ball.velocity.level();
            let axis = Vec3::Y.cross(way).unit_or(Vec3::X);
            self.spin = (rotation(axis, way.norm() * DT / Ball::RADIUS) * self.spin).unit();
            sim.ball.at + self.ball_offset
        };
        self.bones[BALL] = Transform::new(at, self.spin).into();
    }

    fn hold_treat(&mut self, sim: &Sim, head: &Affine3) {
        let pup = &sim.pup;
        let is_eaten = pup.is(Behaviour::Eat, Phase::Act);
        let mut facing = turn(vec3(0.0, 0.0, 0.3 + 0.15 * sin(sim.ticks as f32 * 0.09)));
        let mut size = f32::from(sim.treat.is_some());
        if is_eaten {
            let bite = head.transform_point3(BITE_AT + vec3(0.02, 0.01, 0.02));
            self.treat = self.treat.lerp(bite, ramp(-1.0, 10.0, pup.ticks as f32));
            facing = turn(vec3(pup.yaw, 0.0, -0.15));
            size = ramp(5.0, 1.0, ((pup.ticks + 10) / 20) as f32);
        } else if let Some(treat) = sim.treat {
            self.treat = treat.with_y(TREAT_HEIGHT);
        }
        self.treat_size.follow(size, 26.0, 0.5);
        // It is never quite nothing, which would leave its normals without a direction.
        let size = max(self.treat_size.value, 0.001);
        self.bones[TREAT] = Transform::new(self.treat, facing).scaled(size).into();
    }

    fn swing_rope(&mut self, sim: &Sim, head: &Affine3) {
        const MIDDLE: usize = ROPE_POINTS / 2;
        let pup = &sim.pup;
        let is_tugged = pup.behaviour == Behaviour::Tug && pup.phase != Phase::Approach;
        let bite = |x: f32| head.transform_point3(BITE_AT + vec3(x, -0.015, 0.0));
        let hand = (ROPE_POINTS - 1, sim.rope_end.with_y(Hand::HEIGHT));
        let pins = match pup.carries == Some(Toy::Rope) {
            true if is_tugged => [Some((1, bite(0.0))), Some(hand), None],
            true => [-1, 0, 1]
                .map(|step| Some((MIDDLE.wrapping_add_signed(step), bite(0.9 * LINK * step as f32)))),
            false if sim.hand.grip == Grip::Rope => [Some(hand), None, None],
            false => [None; 3],
        };
        let is_free = pins[0].is_none();
        let drift = (sim.rope - self.rope[MIDDLE].0).level() * if is_free { 0.1 } else { 0.0 };
        for (at, before) in &mut self.rope {
            let floor = yard::height(*at) + ROPE_RADIUS;
            let keeps = if at.y <= floor + 0.002 { 0.3 } else { 0.95 };
            let next = *at + (*at - *before) * keeps + Vec3::NEG_Y * (9.0 * DT * DT);
            (*before, *at) = (*at + drift, next.with_y(max(next.y, floor)) + drift);
        }
        for _ in 0..4 {
            // Points two apart push each other away, so that it does not fold up.
            for (gap, least) in [(2, 1.75 * LINK), (1, LINK)] {
                for index in gap..ROPE_POINTS {
                    let way = self.rope[index].0 - self.rope[index - gap].0;
                    if gap == 1 || way.norm() < least {
                        let excess = (way - way.unit_or(Vec3::X) * least) * 0.5;
                        self.rope[index].0 -= excess;
                        self.rope[index - gap].0 += excess;
                    }
                }
            }
            for (index, pin) in pins.into_iter().flatten() {
                let (at, before) = &mut self.rope[index];
                *at = *before + (pin - *before).at_most(0.14);
            }
        }
        for index in 0..ROPE_POINTS {
            let along = self.rope[(index + 1).min(ROPE_POINTS - 1)].0 - self.rope[index.saturating_sub(1)].0;
            // Each ring is turned from the one before, so that the rope does not twist.
            let before = if index == 0 { Affine3::IDENTITY } else { self.bones[ROPE + index - 1] }.matrix3;
            let matrix = glam::Mat3::from_quat(arc(before.x_axis, along.unit_or(Vec3::X))) * before;
            self.bones[ROPE + index] = Affine3::from_mat3_translation(matrix, self.rope[index].0);
        }
    }
}
