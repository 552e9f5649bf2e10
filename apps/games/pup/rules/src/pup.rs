//! The pup's state, and how it gets about.

use glam::{Vec3, vec3};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, approach, max, min, wrap_angle};
use serde::Serialize;

use crate::{Behaviour, Phase, yard};

const GRAVITY: f32 = 15.0;
/// Metres a second that it gains and loses in a second.
const ACCELERATION: f32 = 8.0;
const BRAKING: f32 = 11.0;
/// Radians a second.
const TURN_RATE: f32 = 8.0;
/// It has arrived when it is this near.
const NEAR: f32 = 0.07;
/// How far its middle keeps from the bowl.
pub(crate) const GIRTH: f32 = 0.24;

/// What a pup can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "each is named for what it is")]
pub enum Toy {
    Ball,
    Rope,
}

/// The pup.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pup {
    /// The point of the ground under its middle.
    pub at: Vec3,
    /// Radians from +Z toward +X.
    pub yaw: f32,
    /// Metres a second ahead. It is negative when it backs away.
    pub speed: f32,
    /// How high it has hopped.
    pub height: f32,
    /// Metres a second upward.
    pub rise: f32,
    /// What it is doing.
    pub behaviour: Behaviour,
    /// How far that has come.
    pub phase: Phase,
    /// Ticks since the phase began.
    pub ticks: u32,
    /// Where it is going.
    pub goal: Vec3,
    /// What it has in its mouth.
    pub carries: Option<Toy>,
    /// From 0 to 1. It speeds and widens the wag.
    pub joy: f32,
    /// From 0 to 1. Running drains it, and at zero the pup goes to bed.
    pub energy: f32,
    /// How wet its muzzle is, from 0 to 1.
    pub wet: f32,
    /// Ticks left of shaking itself dry.
    pub shake: u32,
    /// Ticks left of attending to a hand that has landed.
    pub alert: u32,
}

impl Pup {
    /// How many ticks a shake takes.
    pub const SHAKE_TICKS: u32 = 44;
    /// For how many ticks a hand that lands has its attention.
    pub const ALERT_TICKS: u32 = 40;
    /// How far its mouth is ahead of its middle.
    pub const REACH: f32 = 0.48;

    pub(crate) fn new(joy: f32, energy: f32) -> Self {
        Self {
            at: yard::HOME,
            yaw: 0.42,
            speed: 0.0,
            height: 0.0,
            rise: 0.0,
            behaviour: Behaviour::Idle,
            phase: Phase::Act,
            ticks: 0,
            goal: yard::HOME,
            carries: None,
            joy,
            energy,
            wet: 0.0,
            shake: 0,
            alert: 0,
        }
    }

    /// The level unit vector that it faces.
    pub fn forward(&self) -> Vec3 {
        let (sin, cos) = math::sin_cos(self.yaw);
        vec3(sin, 0.0, cos)
    }

    /// The point of the ground under its mouth.
    pub fn mouth(&self) -> Vec3 {
        self.at + self.forward() * Self::REACH
    }

    /// Whether it is in this phase of this behaviour.
    pub fn is(&self, behaviour: Behaviour, phase: Phase) -> bool {
        self.behaviour == behaviour && self.phase == phase
    }

    /// About where the middles of its rump and of its head are, for touching and framing it.
    pub fn outline(&self) -> [Vec3; 2] {
        use Behaviour::*;
        let (behind, ahead, up) = match self.behaviour {
            Sniff => (0.16, 0.35, 0.4),
            _ if self.phase == Phase::Approach => (0.16, 0.21, 0.67),
            Nap => (0.24, 0.15, 0.32),
            Flop | Rollover => (0.36, 0.24, 0.3),
            Playbow | Stretch => (0.36, 0.22, 0.4),
            Drink | Tug => (0.2, 0.3, 0.38),
            Beg => (0.06, 0.0, 0.8),
            _ => (0.14, 0.12, 0.68),
        };
        let base = self.at.with_y(yard::height(self.at) + self.height);
        [(-behind, 0.24), (ahead, up)].map(|(ahead, up)| base + self.forward() * ahead + Vec3::Y * up)
    }

    pub(crate) fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.ticks = 0;
    }

    pub(crate) fn cheer(&mut self, amount: f32) {
        self.joy = min(self.joy + amount, 1.0);
    }

    pub(crate) fn hop(&mut self, speed: f32) {
        if self.height == 0.0 {
            self.rise = speed;
        }
    }

    /// Turns toward `yaw`, and says how far it still has to turn.
    fn turn(&mut self, yaw: f32, rate: f32) -> f32 {
        let left = wrap_angle(yaw - self.yaw);
        self.yaw = wrap_angle(self.yaw + (left * 0.22).clamp(-rate * DT, rate * DT));
        left.abs()
    }

    pub(crate) fn brake(&mut self) {
        self.speed = approach(self.speed, 0.0, BRAKING * DT);
    }

    /// Stops and turns to `yaw`. Says whether it has about done so.
    pub(crate) fn face(&mut self, yaw: f32) -> bool {
        self.brake();
        self.turn(yaw, 0.7 * TURN_RATE) < 0.25
    }

    /// Stops and turns to the player, `angle` to the side that it is nearer to.
    pub(crate) fn face_player(&mut self, angle: f32) -> bool {
        self.face(if self.yaw < 0.0 { -angle } else { angle })
    }

    /// Stops and turns to a point.
    pub(crate) fn face_point(&mut self, point: Vec3) -> bool {
        self.face(yaw_of(point - self.at))
    }

    /// Heads for a point at up to `pace`, around the bowl. Says whether it is there.
    pub(crate) fn run_to(&mut self, point: Vec3, pace: f32) -> bool {
        let way = yard::clear(point, GIRTH) - self.at;
        let distance = way.norm();
        if distance < NEAR {
            self.brake();
            return true;
        }
        let mut heading = way / distance;
        let to_bowl = yard::BOWL - self.at;
        let (ahead, aside) = (to_bowl.dot(heading), to_bowl.dot(heading.to_right()));
        let clearance = yard::BOWL_RADIUS + GIRTH + 0.1;
        if ahead > 0.0 && ahead < min(distance, 1.2) && aside.abs() < clearance {
            let side = if aside > 0.0 { -1.0 } else { 1.0 };
            heading += heading.to_right() * (side * (clearance - aside.abs()) / max(ahead, 0.2));
        }
        let off = self.turn(yaw_of(heading), TURN_RATE);
        // Slowing for a turn keeps it from circling its goal.
        let wanted = min(pace, 0.25 + 4.0 * distance) * math::ramp(1.7, 0.3, off);
        self.speed =
            approach(self.speed, wanted, if wanted > self.speed { ACCELERATION } else { BRAKING } * DT);
        false
    }

    /// Moves it by its speeds, and lets its moods and its coat change with time.
    pub(crate) fn advance(&mut self) {
        self.at = yard::clear(self.at + self.forward() * (self.speed * DT), GIRTH);
        self.height = max(self.height + self.rise * DT, 0.0);
        self.rise = if self.height > 0.0 { self.rise - GRAVITY * DT } else { 0.0 };
        self.ticks = self.ticks.saturating_add(1);
        self.alert = self.alert.saturating_sub(1);
        self.joy = approach(self.joy, 0.3, 0.008 * DT);
        self.energy = max(self.energy - (0.001 + 0.006 * self.speed.abs()) * DT, 0.0);
        if self.shake > 0 {
            self.shake -= 1;
            self.wet = min(self.wet, self.shake as f32 / Self::SHAKE_TICKS as f32);
        }
    }
}

fn yaw_of(direction: Vec3) -> f32 {
    math::atan2(direction.x, direction.z)
}
