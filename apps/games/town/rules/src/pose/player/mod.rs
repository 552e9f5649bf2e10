//! The player's pose: eight stances blended by what the body is doing, then bent to the world.

use core::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use grapnel_sim::DT;
use grapnel_sim::Spring;
use grapnel_sim::animation::Transform;
use grapnel_sim::animation::{arc, mix};
use grapnel_sim::math::{self, Level, Norm, max, min, ramp, smoothstep};

use super::gait;
use super::rig::{Foothold, Hinge, pitch, plant, reach, roll, yaw};
use super::stance::{Rotations, Stance, blend};
use super::{Cloak, Rope};
use crate::event::Event;
use crate::player::{Motion, Player, RADIUS, RUN_SPEED};
use crate::skeleton::{BONES, Bone, PLAYER_HEIGHT, Proportions};
use crate::{Sim, World};

/// One for each [`Motion`], in its order. On the ground the gait takes over the legs.
#[rustfmt::skip]
/// The springs overshoot a little.
const DAMPING: f32 = 0.65;
const STANCES: [Stance; 8] = [
    // Stand
    Stance { trunk: [-2, 8, 2], arms: [[-6, 19, -10, 28, 0], [-4, 19, 22, 16, 42]], legs: [[4, 5, 8, 0]; 2] },
    // Run
    Stance {
        trunk: [10, 0, -20],
        arms: [[-6, 17, -12, 82, 0], [-22, 26, 38, 48, 62]],
        legs: [[20, 2, 50, 15]; 2],
    },
    // Slide
    Stance {
        trunk: [30, -30, -12],
        arms: [[40, 52, 0, 40, 0], [-42, 48, 30, 22, 60]],
        legs: [[55, 6, 25, 0], [45, 20, 105, -20]],
    },
    // Air
    Stance {
        trunk: [10, -8, 0],
        arms: [[12, 58, 10, 44, 0], [-10, 54, 25, 32, 40]],
        legs: [[62, 7, 92, 25], [8, 8, 46, 35]],
    },
    // Fly
    Stance {
        trunk: [-14, 0, -30],
        arms: [[-26, 56, 0, 26, 10], [-30, 52, 40, 18, 65]],
        legs: [[62, 16, 98, 35], [4, 12, 22, 45]],
    },
    // Hang
    Stance {
        trunk: [10, 0, -14],
        arms: [[-12, 62, 10, 34, 0], [-16, 58, 35, 26, 55]],
        legs: [[78, 14, 96, 30], [34, 9, 30, 40]],
    },
    // Reel
    Stance {
        trunk: [6, 0, -38],
        arms: [[-38, 34, 0, 30, 10], [-42, 32, 40, 20, 70]],
        legs: [[6, 7, 12, 50], [68, 14, 108, 40]],
    },
    // Thrust
    Stance {
        trunk: [-12, 0, -18],
        arms: [[-30, 26, 0, 16, 10], [-32, 26, 45, 10, 72]],
        legs: [[58, 9, 100, 45], [2, 4, 6, 55]],
    },
];

#[rustfmt::skip]
const DIVE: Stance =
    Stance { trunk: [-6, 0, -25], arms: [[-14, 17, 0, 6, 10], [-14, 17, 20, 4, 80]], legs: [[-2, 1, 6, 60], [2, 1, 16, 60]] };

/// The sabre is held out at arm's length while the body spins.
#[rustfmt::skip]
const CUT: Stance =
    Stance { trunk: [2, 24, -14], arms: [[35, 30, -40, 105, 0], [0, 86, 0, 6, 78]], legs: [[58, 6, 104, 35], [10, 10, 44, 45]] };

/// The most radians that the body turns in a tick. The rules turn faster when the travel reverses.
const TURN_LIMIT: f32 = 0.22;
/// Ticks that the spin of a cut takes.
const SPIN_TICKS: f32 = 19.0;
/// Where the right wire leaves its winch and where the gas leaves the tank, from the pelvis in metres.
const MUZZLE: Vec3 = vec3(0.171, 0.055, -0.1);
const NOZZLE: Vec3 = vec3(0.0, -0.06, 0.19);

/// The circle that the sabre is cutting.
#[derive(Clone, Copy, Debug)]
pub struct Swing {
    /// Its centre and axes. The blade starts along +X and turns to the left about +Y.
    pub frame: Transform,
    /// Radians turned so far.
    pub angle: f32,
    /// From one, fading to zero as the cut ends.
    pub strength: f32,
}

/// The player's bones, cloak and ropes, in the world.
#[derive(Clone, Debug)]
pub struct PlayerPose {
    /// The bones.
    pub joints: [Transform; BONES],
    /// The cloak.
    pub cloak: Cloak,
    /// The left wire, then the right.
    pub ropes: [Rope; 2],
    /// The cut, while there is one.
    pub swing: Option<Swing>,
    stances: [Rotations; 8],
    dive: Rotations,
    cut: Rotations,
    weights: [f32; 8],
    diving: f32,
    /// How far each arm has swung to its anchor, and in what direction from the chest.
    reaching: [(f32, Vec3); 2],
    /// The whole body's pitch and roll.
    lean: Spring<Vec2>,
    /// How far the legs trail, in pitch and roll.
    drag: Spring<Vec2>,
    /// Metres that a landing sinks the pelvis, in X.
    crouch: Spring<Vec2>,
    velocity: Vec3,
    yaw: f32,
}

impl PlayerPose {
    /// The pose of a player who has been doing this for a moment.
    pub fn new(world: &World, sim: &Sim) -> Self {
        let mut pose = Self {
            joints: [Transform::default(); BONES],
            cloak: Cloak::default(),
            ropes: [Rope::default(); 2],
            swing: None,
            stances: STANCES.map(|stance| stance.rotations()),
            dive: DIVE.rotations(),
            cut: CUT.rotations(),
            weights: core::array::from_fn(|motion| f32::from(motion == sim.player.motion as usize)),
            diving: 0.0,
            reaching: [(0.0, Vec3::NEG_Z); 2],
            lean: Spring::default(),
            drag: Spring::default(),
            crouch: Spring::default(),
            velocity: sim.player.velocity,
            yaw: sim.player.yaw,
        };
        pose.tick(world, sim);
        for _ in 0..30 {
            pose.cloak.tick(&pose.joints, sim.player.velocity, Vec3::ZERO);
        }
        pose
    }

    /// Where the gas leaves the tank.
    pub fn nozzle(&self) -> Vec3 {
        self.joints[Bone::Pelvis as usize].transform_point(NOZZLE)
    }

    /// Follows one tick of the rules.
    pub fn tick(&mut self, world: &World, sim: &Sim) {
        let player = &sim.player;
        // A collision changes the velocity in one tick, which no spring should take at face value.
        let acceleration = ((player.velocity - self.velocity) * (1.0 / DT)).at_most(60.0);
        self.velocity = player.velocity;
        self.weigh(sim);
        let slash = min(player.since_slash as f32, 60.0);
        let cutting = ramp(-1.0, 2.0, slash) * smoothstep(SPIN_TICKS + 8.0, SPIN_TICKS - 4.0, slash);
        let [standing, running, sliding, ..] = self.weights;
        let grounded = standing + running + sliding;

        let stances = self.stances.iter().zip(self.weights.map(|weight| weight * (1.0 - self.diving)));
        let stances = stances.map(|(stance, weight)| (stance, weight * (1.0 - cutting)));
        let mut rotations =
            blend(stances.chain([(&self.dive, self.diving * (1.0 - cutting)), (&self.cut, cutting)]));

        let turn = math::wrap_angle(player.yaw - self.yaw).clamp(-TURN_LIMIT, TURN_LIMIT);
        self.yaw = math::wrap_angle(self.yaw + turn);
        let heading = yaw(self.yaw);
        let felt = heading.conjugate() * acceleration;
        let lean = self.lean.follow(self.lean_goal(sim, heading, felt), 9.0, DAMPING);
        let frame = heading * roll(lean.y) * pitch(lean.x);
        let unwound = 1.0 - ramp(0.0, SPIN_TICKS, slash);
        let spin = TAU * (1.0 - unwound * unwound);
        let hips = self.sway(sim, felt, grounded, cutting, &mut rotations);
        let mut pelvis = Transform::new(
            player.feet() + Proportions::PLAYER.offsets[0] * PLAYER_HEIGHT,
            frame * yaw(spin + hips),
        );
        let crouch = self.crouch.follow(Vec2::ZERO, 13.0, DAMPING).x;
        if grounded > 0.0 {
            // A body that comes down head first rights itself before its feet reach for the ground.
            let share = grounded * (1.0 - cutting) * ramp(1.8, 0.6, lean.norm());
            self.stand(world, player, crouch, share, &mut pelvis, &mut rotations);
        }
        self.reach_for_anchors(sim, pelvis, 1.0 - cutting, &mut rotations);
        self.joints = Proportions::PLAYER.place(pelvis, &rotations, PLAYER_HEIGHT);

        self.swing = (cutting > 0.0).then(|| Swing {
            frame: Transform::new(self.joints[Bone::LeftCollar as usize].position, frame),
            angle: spin + 0.4,
            strength: cutting,
        });
        self.cloak.tick(&self.joints, player.velocity, acceleration);
        for ((rope, wire), out) in self.ropes.iter_mut().zip(&sim.wires).zip([-1.0, 1.0]) {
            rope.tick(pelvis.transform_point(MUZZLE.with_x(out * MUZZLE.x)), wire, acceleration);
        }
    }

    /// Fades toward the stance that the rules name.
    fn weigh(&mut self, sim: &Sim) {
        let player = &sim.player;
        let mut goals = [0.0; 8];
        goals[player.motion as usize] = 1.0;
        if player.motion == Motion::Run {
            let running = ramp(0.0, 2.5, player.speed());
            (goals[Motion::Stand as usize], goals[Motion::Run as usize]) = (1.0 - running, running);
        }
        // The feet must find the ground at once; in the air there is time.
        let rate = if player.ground.is_some() { 0.17 } else { 0.12 };
        for (weight, goal) in self.weights.iter_mut().zip(goals) {
            *weight += (goal - *weight) * rate;
            if *weight < 0.004 && goal == 0.0 {
                *weight = 0.0;
            }
        }
        self.diving = math::approach(self.diving, f32::from(player.diving), 5.0 * DT);
        for event in sim.events() {
            if let Event::Landed(speed) | Event::Struck(speed) = *event {
                self.crouch.velocity.x = min(speed * 0.55, 9.0);
            }
        }
    }

    /// The pitch and roll that the body tends to. `felt` is the acceleration in the axes of its heading.
    fn lean_goal(&self, sim: &Sim, heading: Quat, felt: Vec3) -> Vec2 {
        let player = &sim.player;
        let (speed, bank) = (player.speed(), (felt.x * -0.016).clamp(-0.6, 0.6));
        // The pitch that puts the head first.
        let headlong = player.velocity.pitch() - FRAC_PI_2;
        if player.diving {
            return vec2(headlong * ramp(2.0, 12.0, speed), bank);
        }
        match player.motion {
            Motion::Stand | Motion::Run => vec2(-0.26 * speed / RUN_SPEED + felt.z * 0.003, bank * 0.6),
            Motion::Slide => vec2(0.12, bank * 0.7),
            Motion::Air => vec2(-0.02 * speed, bank * 0.5),
            // Lying flat would show the camera nothing but soles.
            Motion::Fly | Motion::Thrust => vec2(max(headlong * 0.62, -1.05) * ramp(2.0, 18.0, speed), bank),
            Motion::Hang | Motion::Reel => {
                let attached = sim.wires.iter().filter(|wire| wire.is_attached());
                let pull: Vec3 = attached.map(|wire| (wire.hook - player.position).unit()).sum();
                let pull = heading.conjugate() * pull.unit_or(Vec3::Y);
                let (upward, eagerness) =
                    if player.motion == Motion::Reel { (0.25, 0.85) } else { (0.6, 0.7) };
                let up = max(pull.y, 0.0) + upward;
                vec2(min(math::atan2(pull.z, up) * eagerness, 0.45), math::atan2(-pull.x, up) * 0.8)
            }
        }
    }

    /// Adds what keeps a stance alive: breath, the swing of a run, legs that trail. Returns the hips' twist.
    fn sway(&mut self, sim: &Sim, felt: Vec3, grounded: f32, cutting: f32, rotations: &mut Rotations) -> f32 {
        let player = &sim.player;
        let mut turn = |bone: Bone, by: Quat| rotations[bone as usize] = by * rotations[bone as usize];
        let seconds = (sim.ticks % 3600) as f32 * DT;
        let [standing, running, sliding, ..] = self.weights;
        let effort = running * (0.35 + 0.65 * ramp(0.0, RUN_SPEED, player.speed())) * (1.0 - cutting);
        // Positive while the left leg is ahead.
        let step = math::cos(TAU * (player.stride + 0.1)) * effort;
        let breath = math::sin(seconds * (TAU * 0.3)) * standing;
        let glance = math::sin(seconds * (TAU / 12.0)) * standing;
        turn(Bone::Spine, yaw(0.25 * step) * pitch(-1.2 * self.crouch.value.x));
        turn(Bone::Chest, yaw(0.3 * step) * pitch(0.022 * breath));
        turn(Bone::Head, yaw(0.55 * sliding - 0.33 * step + 0.4 * glance * glance * glance));
        let drag = self.drag.follow(vec2(felt.z, -felt.x) * (0.0055 * (1.0 - grounded)), 7.0, DAMPING);
        let wind = (1.0 - grounded) * ramp(0.0, 30.0, player.speed());
        for (side, (out, swing)) in [(-1.0, 0.95), (1.0, 0.55)].into_iter().enumerate() {
            let ([_, arm, forearm, _], [thigh, shin, _]) = (Bone::ARMS[side], Bone::LEGS[side]);
            let flutter = math::sin(seconds * (TAU * 0.9) + out * 1.3) * wind * (1.0 - 0.7 * self.diving);
            turn(arm, pitch(out * swing * step - 0.06 * flutter) * roll(out * 0.02 * breath + 0.4 * drag.y));
            turn(forearm, pitch(out * 0.25 * step));
            turn(thigh, pitch(drag.x + 0.1 * flutter) * roll(drag.y));
            turn(shin, pitch(0.4 * min(drag.x, 0.0) - 0.14 * (flutter + wind * 0.5)));
        }
        -0.2 * step - 0.5 * sliding - 0.14 * standing
    }

    /// Lowers the pelvis and plants the feet on whatever is under them.
    fn stand(
        &self,
        world: &World,
        player: &Player,
        crouch: f32,
        share: f32,
        pelvis: &mut Transform,
        rotations: &mut Rotations,
    ) {
        let [standing, running, sliding, ..] = self.weights;
        let (mut treads, mut sink) = gait::STANDING;
        let mut so_far = standing;
        for (footing, weight) in
            [(gait::running(player.stride, player.speed()), running), (gait::SLIDING, sliding)]
        {
            so_far += weight;
            let part = weight / max(so_far, 1e-6);
            treads = [0, 1].map(|side| treads[side].toward(footing.0[side], part));
            sink = math::lerp(sink, footing.1, part);
        }
        // On a slope the sphere rests beside its lowest point, so the ground under it is lower.
        let normal = player.ground.unwrap_or(Vec3::Y);
        let under = player.position - Vec3::Y * (RADIUS / normal.y);
        let heading = yaw(self.yaw);
        let mut lowest = under.y;
        let footholds = treads.map(|tread| {
            let offset = heading * tread.offset.level();
            let on_plane = under + offset - Vec3::Y * (offset.dot(normal) / normal.y);
            let hit = player.ground.and_then(|_| world.ray(on_plane + Vec3::Y * 0.3, Vec3::NEG_Y, 0.6));
            let (point, normal) = hit.map_or((on_plane, normal), |hit| (hit.point, hit.normal));
            lowest = min(lowest, point.y + tread.offset.y);
            let ankle = Proportions::PLAYER.at_rest(Bone::LeftFoot).y * PLAYER_HEIGHT;
            Foothold::new(
                point + Vec3::Y * (ankle + tread.offset.y),
                arc(Vec3::Y, normal) * yaw(self.yaw + tread.turn) * pitch(-tread.tiptoe),
            )
        });
        let downhill = (under.y - lowest) * (1.0 - 0.8 * running);
        pelvis.position.y -= share * (player.feet().y - under.y + min(downhill + sink + crouch, 0.55));
        for (side, foothold) in footholds.into_iter().enumerate() {
            plant(&Proportions::PLAYER, PLAYER_HEIGHT, pelvis, side, foothold, share, rotations);
        }
    }

    /// Swings each arm toward its wire's anchor.
    fn reach_for_anchors(&mut self, sim: &Sim, pelvis: Transform, freedom: f32, rotations: &mut Rotations) {
        let chest = pelvis.rotation * rotations[Bone::Spine as usize] * rotations[Bone::Chest as usize];
        for (side, out) in [-1.0, 1.0].into_iter().enumerate() {
            let (wire, (share, aim)) = (&sim.wires[side], &mut self.reaching[side]);
            *share =
                math::approach(*share, f32::from(wire.is_out()), if wire.is_out() { 0.16 } else { 0.06 });
            if wire.is_out() {
                let toward = chest.conjugate() * (wire.anchor.point - pelvis.position).unit();
                // A shoulder reaches neither through the head nor far behind.
                let within = vec3(out * max(out * toward.x, 0.3), toward.y, min(toward.z, -0.15));
                *aim = aim.lerp(within, 0.2).unit();
            }
            if *share == 0.0 {
                continue;
            }
            let [collar, arm, forearm, hand] = Bone::ARMS[side].map(|bone| bone as usize);
            let lengths = [forearm, hand].map(|bone| -Proportions::PLAYER.offsets[bone].y);
            let shrug = roll(out * 0.25 * aim.y);
            let target = shrug.conjugate() * *aim * (0.97 * (lengths[0] + lengths[1]));
            let [upper, lower] = reach(target, lengths, Hinge::Elbow, pitch(FRAC_PI_2));
            let share = smoothstep(0.0, 1.0, *share) * freedom;
            for (bone, rotation) in [(collar, shrug), (arm, upper), (forearm, lower), (hand, pitch(-0.9))] {
                rotations[bone] = mix(rotations[bone], rotation, share);
            }
        }
    }
}

#[cfg(test)]
mod tests;
