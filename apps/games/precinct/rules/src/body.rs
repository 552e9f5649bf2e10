//! A player's body, and how it moves.

use core::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Norm};
use serde::{Deserialize, Serialize};

use crate::campaign::{Spot, ThingKind};
use crate::floor::{Floor, RADIUS};
use crate::{Campaign, RoomId, Steer, Story};

/// Metres a second at a walk.
pub const WALK_SPEED: f32 = 1.55;
/// Metres a second at a run.
pub const RUN_SPEED: f32 = 3.3;
/// Ticks that turning half round takes.
pub const TURN_ROUND_TICKS: u16 = 16;
const BACKWARD_SPEED: f32 = 1.0;
const ACCELERATION: f32 = 16.0;
/// Radians a second, toward the stick and with tank controls.
const TURN_SPEED: f32 = 13.0;
const TANK_TURN_SPEED: f32 = 3.2;
/// Metres a second at which feet follow a step.
const CLIMB_SPEED: f32 = 2.5;
/// Metres a second at which a person who is not solid pushes back. It is under a walk, so nobody is ever barred.
const PUSH_SPEED: f32 = 1.1;
/// No room reaches this far from its origin.
const FARTHEST: f32 = 2000.0;

/// What a body is doing, beside going somewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    /// Nothing else.
    #[default]
    Free,
    /// It stands with its weapon up.
    Aiming,
    /// It is turning half round.
    TurningRound,
    /// It has just come through a door.
    Entering,
    /// It has just attacked.
    Attacking,
    /// It has just been hit.
    Reeling,
    /// It has no health.
    Down,
}

/// Where a player is, which changes in most ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The room that it is in.
    pub room: RoomId,
    /// Of its feet.
    pub position: Vec3,
    /// The way that it faces.
    pub yaw: f32,
    /// In metres a second, and negative when it backs away.
    pub speed: f32,
    /// What it is doing.
    pub activity: Activity,
    /// Ticks until it can be steered again.
    pub wait: u16,
}

/// The yaw that faces along X and Z.
pub fn yaw_of(direction: Vec2) -> f32 {
    math::atan2(-direction.x, -direction.y)
}

/// `yaw`, turned toward `goal` for one tick at `speed` radians a second.
pub fn turned(yaw: f32, goal: f32, speed: f32) -> f32 {
    math::wrap_angle(yaw + math::approach(0.0, math::wrap_angle(goal - yaw), speed * DT))
}

/// Where feet end that take a short step along X and Z.
pub(crate) fn stepped(floor: &Floor, feet: Vec3, step: Vec2) -> Vec3 {
    let point = if step == Vec2::ZERO { feet.xz() } else { floor.slide(feet.xz(), step) };
    Vec3::new(point.x, math::approach(feet.y, floor.height(point), CLIMB_SPEED * DT), point.y)
}

pub(crate) fn is_in_range(position: Vec3, yaw: f32) -> bool {
    position.abs().cmplt(Vec3::splat(FARTHEST)).all() && yaw.abs() < 7.0
}

impl Body {
    /// At rest there.
    pub fn at(Spot { room, position, yaw }: Spot) -> Self {
        Self { room, position, yaw, ..Self::default() }
    }

    /// Moves it for one tick. Nothing else that moves has a part in this, so a guest can work it out alone.
    pub fn step(&mut self, campaign: &Campaign, story: &Story, steer: Steer) {
        if steer.turns_round && self.wait == 0 {
            self.begin(Activity::TurningRound, TURN_ROUND_TICKS);
        }
        if self.wait > 0 {
            self.wait -= 1;
            if self.activity == Activity::TurningRound {
                self.yaw = math::wrap_angle(self.yaw + PI / f32::from(TURN_ROUND_TICKS));
            }
            return;
        }
        self.activity = if steer.aims { Activity::Aiming } else { Activity::Free };
        let (direction, throttle) = self.turn(steer);
        let top_speed = match throttle {
            _ if steer.aims => 0.0,
            ..0.0 => BACKWARD_SPEED,
            _ if steer.runs => RUN_SPEED,
            _ => WALK_SPEED,
        };
        self.speed = math::approach(self.speed, throttle * top_speed, ACCELERATION * DT);
        let velocity = direction * self.speed + self.push_from_people(campaign, story);
        self.position = stepped(&campaign[self.room].floor, self.position, velocity * DT);
    }

    /// Stops it, to do this for so many ticks.
    pub(crate) fn begin(&mut self, activity: Activity, ticks: u16) {
        self.activity = activity;
        self.wait = ticks;
        self.speed = 0.0;
    }

    /// Turns as the stick asks, and gives the way to go and the share of the top speed.
    fn turn(&mut self, steer: Steer) -> (Vec2, f32) {
        let stick = steer.vector();
        if steer.is_tank {
            // A diagonal on keys should neither walk nor turn more slowly.
            let full = (stick * 1.42).clamp(Vec2::NEG_ONE, Vec2::ONE);
            self.yaw = math::wrap_angle(self.yaw - full.x * TANK_TURN_SPEED * DT);
            (math::facing(self.yaw).xz(), full.y)
        } else if stick == Vec2::ZERO {
            (math::facing(self.yaw).xz(), 0.0)
        } else {
            self.yaw = turned(self.yaw, yaw_of(stick), TURN_SPEED);
            (stick.unit(), stick.norm())
        }
    }

    /// Those who are always there are part of the floor. The others only lean on a body that walks into them.
    fn push_from_people(&self, campaign: &Campaign, story: &Story) -> Vec2 {
        let things = campaign[self.room].thing_ids().map(|id| &campaign[id]);
        let people =
            things.filter(|thing| matches!(thing.kind, ThingKind::Person(..)) && !thing.when.is_always());
        let offsets = people
            .filter(|person| person.when.holds(&story.facts))
            .map(|person| self.position.xz() - person.spot.position.xz());
        let close = offsets.filter(|offset| offset.length_squared() < 4.0 * RADIUS * RADIUS);
        close.map(Norm::unit).sum::<Vec2>().at_most(1.0) * PUSH_SPEED
    }
}
