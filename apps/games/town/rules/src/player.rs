//! The player's body: running, flight and gas.

use glam::Vec3;
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, max, min};

use crate::Buttons;
use crate::event::{Event, Events};
use crate::sites::Stand;
use crate::wire::Side;

/// The player is a sphere of this radius, in metres.
pub const RADIUS: f32 = 0.5;
/// In m/s².
pub const GRAVITY: f32 = 19.0;
/// Times the square of the speed, this is the braking of the air.
pub const DRAG: f32 = 0.0085;
/// In m/s.
pub const RUN_SPEED: f32 = 10.0;
/// Above this speed in m/s the player slides on the ground, and a hit turns the velocity.
pub const SLIDE_SPEED: f32 = 12.0;
/// Units in a full tank.
pub const TANK: f32 = 100.0;
/// The push of gas in free flight, in m/s².
pub const THRUST: f32 = 30.0;
/// What a press of gas adds in the air, in m/s.
pub const BURST: f32 = 9.0;
/// Ticks for which the blades cut after a press.
pub const SLASH_TICKS: u32 = 14;

const JUMP_SPEED: f32 = 10.0;
const TOP_SPEED: f32 = 75.0;
const RUN_GRIP: f32 = 50.0;
const SLIDE_FRICTION: f32 = 7.0;
/// How hard the stick bends the path in flight and in a slide, in m/s².
const STEERING: f32 = 15.0;
/// In flight the stick also adds speed, up to this many m/s.
const DRIFT_SPEED: f32 = 8.0;
const DIVE_PULL: f32 = 24.0;
/// A jump still works this many ticks after an edge.
const JUMP_GRACE: u32 = 5;
const SLASH_RECOVERY: u32 = 24;

const JUMP_COST: f32 = 1.0;
const BURST_COST: f32 = 1.0;
/// Units a second, as are the next three.
const REEL_COST: f32 = 1.5;
const THRUST_COST: f32 = 4.0;
const AIR_RETURN: f32 = 2.5;
const GROUND_RETURN: f32 = 10.0;
/// Ticks without gas before it returns in the air.
const RETURN_DELAY: u32 = 72;

/// What the body is doing, for the pose and the sound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motion {
    /// Still on the ground.
    #[default]
    Stand,
    /// On the ground, up to [`SLIDE_SPEED`].
    Run,
    /// On the ground and faster than that, or dragged by a wire.
    Slide,
    /// Slow in the air.
    Air,
    /// Fast in the air.
    Fly,
    /// On a wire, without gas.
    Hang,
    /// On a wire, with gas.
    Reel,
    /// On gas alone.
    Thrust,
}

/// One tick's input, in the world's axes.
#[derive(Clone, Copy)]
pub(crate) struct Intent {
    pub held: Buttons,
    pub pressed: Buttons,
    /// The stick: level, and up to one long.
    pub wish: Vec3,
    /// The camera's pitch.
    pub pitch: f32,
}

/// The player.
#[derive(Clone, Debug)]
pub struct Player {
    /// The centre of the sphere.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// Which way the body faces.
    pub yaw: f32,
    /// Units in the tank, up to [`TANK`].
    pub gas: f32,
    /// The normal of the ground underfoot.
    pub ground: Option<Vec3>,
    /// What the body is doing.
    pub motion: Motion,
    /// Whether dive is held in the air.
    pub diving: bool,
    /// Ticks since the blades swung.
    pub since_slash: u32,
    /// Ticks since the ground was touched.
    pub since_ground: u32,
    /// Where the legs are in their cycle: the left foot lands at 0 and the right at 0.5.
    pub stride: f32,
    pub(crate) since_gas: u32,
    /// Whether the valve is open. An empty tank shuts it until the next press.
    pub(crate) valve: bool,
    /// Metres to the nearest triangle, up to [`RADIUS`].
    pub(crate) clearance: f32,
}

/// The direction of thrust: it leans with the stick, and flattens as the camera looks down.
fn thrust_direction(wish: Vec3, pitch: f32) -> Vec3 {
    wish.with_y(max(1.2 + 1.4 * pitch, 0.15)).unit()
}

/// Metres covered in one cycle of the legs at `pace` m/s.
pub(crate) fn stride_length(pace: f32) -> f32 {
    1.4 + 0.33 * pace
}

impl Player {
    pub(crate) fn new(stand: Stand) -> Self {
        Self {
            position: stand.position + Vec3::Y * RADIUS,
            velocity: Vec3::ZERO,
            yaw: stand.yaw,
            gas: TANK,
            ground: Some(Vec3::Y),
            motion: Motion::Stand,
            diving: false,
            since_slash: u32::MAX,
            since_ground: 0,
            stride: 0.0,
            since_gas: u32::MAX,
            valve: false,
            // The site may be cramped, and any way out of it is fine.
            clearance: RADIUS * 0.5,
        }
    }

    /// In m/s.
    pub fn speed(&self) -> f32 {
        self.velocity.norm()
    }

    /// The point between the feet.
    pub fn feet(&self) -> Vec3 {
        self.position - Vec3::Y * RADIUS
    }

    /// Whether gas is flowing, to reel or to thrust.
    pub fn is_on_gas(&self) -> bool {
        self.valve
    }

    /// Works the valve: a press jumps or bursts, holding spends, and rest returns.
    pub(crate) fn use_gas(&mut self, intent: Intent, wired: bool, events: &mut Events) {
        self.valve &= intent.held.contains(Buttons::GAS) && self.gas > 0.0;
        if intent.pressed.contains(Buttons::GAS) {
            let jumps = self.since_ground < JUMP_GRACE;
            let cost = if jumps { JUMP_COST } else { BURST_COST };
            self.valve = self.gas >= cost;
            if !self.valve {
                events.push(Event::Empty);
            } else if jumps {
                self.gas -= cost;
                self.leap(JUMP_SPEED);
                events.push(Event::Jumped);
            } else if !wired {
                self.gas -= cost;
                self.velocity += thrust_direction(intent.wish, intent.pitch) * BURST;
                events.push(Event::Burst);
            }
        }
        self.since_gas = if self.valve { 0 } else { self.since_gas.saturating_add(1) };
        let flow = match (self.valve, wired) {
            (true, true) => -REEL_COST,
            (true, false) => -THRUST_COST,
            _ if self.ground.is_some() => GROUND_RETURN,
            _ if self.since_gas > RETURN_DELAY => AIR_RETURN,
            _ => 0.0,
        };
        self.gas = (self.gas + flow * DT).clamp(0.0, TANK);
    }

    /// Leaves the ground, rising at `speed` or more.
    pub(crate) fn leap(&mut self, speed: f32) {
        self.velocity.y = max(self.velocity.y, speed);
        (self.ground, self.since_ground) = (None, JUMP_GRACE);
    }

    /// Swings the blades if asked to, and says whether they cut in this tick.
    pub(crate) fn slash(&mut self, intent: Intent, events: &mut Events) -> bool {
        self.since_slash = self.since_slash.saturating_add(1);
        if intent.pressed.contains(Buttons::CUT) && self.since_slash >= SLASH_RECOVERY {
            self.since_slash = 0;
            events.push(Event::Slashed);
        }
        self.since_slash < SLASH_TICKS
    }

    /// Applies every force but the wires'.
    pub(crate) fn accelerate(&mut self, intent: Intent, wired: bool) {
        let speed = self.speed();
        self.diving = intent.held.contains(Buttons::DIVE) && self.ground.is_none();
        self.motion = match (self.ground.is_some(), wired, self.valve) {
            (_, true, true) => Motion::Reel,
            (_, false, true) => Motion::Thrust,
            (false, true, _) => Motion::Hang,
            (false, ..) if speed > SLIDE_SPEED => Motion::Fly,
            (false, ..) => Motion::Air,
            _ if wired || speed > SLIDE_SPEED => Motion::Slide,
            _ if speed > 0.2 || intent.wish != Vec3::ZERO => Motion::Run,
            _ => Motion::Stand,
        };
        if let (Motion::Stand | Motion::Run, Some(normal)) = (self.motion, self.ground) {
            let along = intent.wish.with_y(-intent.wish.dot(normal) / normal.y).unit();
            let goal = along * (intent.wish.norm() * RUN_SPEED);
            self.velocity += (goal - self.velocity).at_most(RUN_GRIP * DT);
            return;
        }

        let mut push = self.steering(intent.wish) - self.velocity * (DRAG * speed);
        push.y -= if self.diving { GRAVITY + DIVE_PULL } else { GRAVITY };
        if self.motion == Motion::Thrust {
            push += thrust_direction(intent.wish, intent.pitch) * THRUST;
        } else if self.motion == Motion::Slide && !wired {
            push -= self.velocity * (SLIDE_FRICTION / speed);
        }
        self.velocity = (self.velocity + push * DT).at_most(TOP_SPEED);
    }

    /// The stick bends the level path and may brake it, but adds speed only to a slow drift.
    fn steering(&self, wish: Vec3) -> Vec3 {
        let travel = self.velocity.level();
        let ahead = travel.unit();
        let forward = wish.dot(ahead);
        let spare = math::ramp(DRIFT_SPEED, DRIFT_SPEED * 0.5, travel.norm());
        (wish - ahead * (max(forward, 0.0) * (1.0 - spare))) * STEERING
    }

    /// Turns the body to its travel and moves the legs.
    pub(crate) fn follow_travel(&mut self, events: &mut Events) {
        let pace = self.velocity.level().norm();
        if pace > 0.5 {
            let off = math::wrap_angle(self.velocity.yaw() - self.yaw);
            self.yaw = math::wrap_angle(self.yaw + off * (min(pace * 3.0, 12.0) * DT));
        }
        if self.motion == Motion::Run {
            let next = self.stride + pace * DT / stride_length(pace);
            if next >= 1.0 {
                events.push(Event::Step(Side::Left));
            } else if next >= 0.5 && self.stride < 0.5 {
                events.push(Event::Step(Side::Right));
            }
            self.stride = math::fract(next);
        }
    }
}
