//! A player's movement, with GoldSrc's constants. They are in map units and seconds.

use glam::{Vec2, Vec3};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level as _, Norm, max, min};
use serde::Serialize;

use crate::slide::{Shape, is_ground};
use crate::{Level, PlayerSize};

const GRAVITY: f32 = 800.0;
const JUMP_HEIGHT: f32 = 45.0;
const ACCELERATION: f32 = 10.0;
const FRICTION: f32 = 4.0;
/// Below this speed, friction stops getting weaker.
const STOP_SPEED: f32 = 100.0;
/// In the air, a push adds speed only until there is this much of it in the push's own direction.
const AIR_SPEED: f32 = 30.0;
const MOST_SPEED: f32 = 2000.0;
const CROUCHING_SHARE: f32 = 0.333;
const CLIMBING_SPEED: f32 = 200.0;
const LADDER_JUMP: f32 = 270.0;
const SWIMMING_SHARE: f32 = 0.8;
const SINKING_SPEED: f32 = 60.0;
const SURFACING_SPEED: f32 = 100.0;
/// It lifts a swimmer onto a bank.
const BANK_JUMP: f32 = 320.0;
/// A fall does no harm up to the first speed, and takes all of a player's health at the second.
const FALL_SPEEDS: [f32; 2] = [580.0, 1024.0];

/// What a player asks of its body in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// Right and forward, no longer than one.
    pub movement: Vec2,
    /// Where it looks, in radians. A swimmer and a climber go that way.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Its top speed in map units a second. GoldSrc's is 320.
    pub speed: f32,
    /// Whether the button is held. Each jump needs a new press.
    pub jump: bool,
    /// Whether the button is held.
    pub crouch: bool,
}

/// How deep a body is in a liquid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[allow(missing_docs, reason = "each is named for how far up the liquid comes")]
pub enum Immersion {
    #[default]
    Dry,
    Feet,
    Waist,
    Eyes,
}

/// What happened in a [`Body::step`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moved {
    /// Whether it jumped.
    pub jumped: bool,
    /// The speed of its fall in map units a second, if it landed.
    pub landed: Option<f32>,
}

impl Moved {
    /// The health that the fall takes, out of 100.
    pub fn fall_damage(&self) -> f32 {
        let [safe, fatal] = FALL_SPEEDS;
        max(self.landed.unwrap_or(0.0) - safe, 0.0) * 100.0 / (fatal - safe)
    }
}

/// A player's body in a [`Level`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Body {
    /// The point between its feet.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// Metres from its feet to its eye. It glides over steps and into a crouch.
    pub eye_height: f32,
    /// Whether it stands on something.
    pub is_on_ground: bool,
    /// Whether it holds a ladder.
    pub is_on_ladder: bool,
    /// Whether it crouches.
    pub is_crouched: bool,
    /// How deep it is in a liquid.
    pub immersion: Immersion,
    /// The moving solid that it stands on.
    pub(crate) riding: Option<usize>,
    was_jump_held: bool,
}

impl Body {
    /// A body that stands at `feet`, or falls from there.
    pub fn new(feet: Vec3, size: &PlayerSize) -> Self {
        Self { position: feet, eye_height: size.eye * size.unit, ..Self::default() }
    }

    /// Where it sees from.
    pub fn eye(&self) -> Vec3 {
        self.position + Vec3::Y * self.eye_height
    }

    /// Moves it on by a tick.
    pub fn step(&mut self, level: &Level, intent: &Intent) -> Moved {
        let size = level.size();
        let unit = size.unit;
        self.follow_crouch(level, intent.crouch);
        let eye = if self.is_crouched { size.eye * 0.5 - 2.0 } else { size.eye };
        self.eye_height += (eye * unit - self.eye_height) * 0.22;
        let wants_jump = intent.jump && !self.was_jump_held;
        self.was_jump_held = intent.jump;
        let is_at_rest = self.is_on_ground && self.riding.is_none() && self.velocity == Vec3::ZERO;
        if is_at_rest && intent.movement == Vec2::ZERO && !intent.jump {
            return Moved::default();
        }

        let shape = level.shape(self.is_crouched);
        let forward = math::facing(intent.yaw);
        let sideways = forward.to_right() * intent.movement.x;
        let level_wish = sideways + forward * intent.movement.y;
        let looking_wish = || sideways + math::direction(intent.yaw, intent.pitch) * intent.movement.y;
        let speed =
            intent.speed * unit * if self.is_crouched && self.is_on_ground { CROUCHING_SHARE } else { 1.0 };
        self.immersion = level.immersion(self.position, self.is_crouched);
        let ladder = level.ladder_at(self.position).filter(|&out| {
            let is_leaving = if self.is_on_ground {
                level_wish.dot(out) >= 0.0
            } else {
                self.velocity.dot(out) > 100.0 * unit
            };
            !is_leaving
        });
        self.is_on_ladder = ladder.is_some();

        let mut moved = Moved::default();
        if let Some(out) = ladder {
            self.climb(&shape, out, looking_wish() * (CLIMBING_SPEED * unit));
            if wants_jump {
                self.velocity = out * (LADDER_JUMP * unit);
            }
        } else if self.immersion >= Immersion::Waist {
            self.swim(&shape, looking_wish() * (speed * SWIMMING_SHARE), intent.jump, unit);
        } else if self.is_on_ground && !wants_jump {
            self.run(&shape, level_wish * speed, unit);
        } else {
            if self.is_on_ground {
                self.velocity.y = math::sqrt(2.0 * GRAVITY * JUMP_HEIGHT) * unit;
                moved.jumped = true;
            }
            moved.landed = self.fly(&shape, level_wish * speed, unit);
        }
        moved
    }

    /// In the air it is the feet that move, which is why a jump with a crouch clears more.
    fn follow_crouch(&mut self, level: &Level, wants_crouch: bool) {
        if wants_crouch == self.is_crouched {
            return;
        }
        let size = level.size();
        let tuck = if self.is_on_ground || self.is_on_ladder { 0.0 } else { size.height * size.unit * 0.25 };
        let feet =
            level.shape(true).advance(self.position, Vec3::Y * if wants_crouch { tuck } else { -tuck });
        if wants_crouch || level.shape(false).has_room(feet) {
            self.eye_height -= feet.y - self.position.y;
            self.position = feet;
            self.is_crouched = wants_crouch;
        }
    }

    /// Pushes toward `wish`, a velocity, until there is `cap` of speed in its direction.
    fn accelerate(&mut self, wish: Vec3, cap: f32) {
        let direction = wish.unit();
        let lacking = min(wish.norm(), cap) - self.velocity.dot(direction);
        self.velocity += direction * min(max(lacking, 0.0), ACCELERATION * wish.norm() * DT);
    }

    /// Takes off what friction does at a speed of at least `least`.
    fn slow_down(&mut self, least: f32) {
        let speed = self.velocity.norm();
        let left = speed - max(speed, least) * FRICTION * DT;
        self.velocity = if left > 0.0 { self.velocity * (left / speed) } else { Vec3::ZERO };
    }

    fn run(&mut self, shape: &Shape, wish: Vec3, unit: f32) {
        self.slow_down(STOP_SPEED * unit);
        self.accelerate(wish, f32::MAX);
        let step = PlayerSize::STEP * unit;
        let height = self.position.y;
        let slid = shape.walk(self.position, self.velocity, step);
        self.position = slid.position;
        self.velocity = slid.velocity.level();
        self.find_ground(shape, step);
        let climbed = self.position.y - height;
        if climbed.abs() > 6.0 * unit {
            self.eye_height -= climbed;
        }
    }

    fn fly(&mut self, shape: &Shape, wish: Vec3, unit: f32) -> Option<f32> {
        self.accelerate(wish, AIR_SPEED * unit);
        // Half of the pull on each side of the move makes the arc exact.
        let half_pull = 0.5 * GRAVITY * unit * DT;
        self.velocity.y -= half_pull;
        self.velocity = self.velocity.clamp(Vec3::splat(-MOST_SPEED * unit), Vec3::splat(MOST_SPEED * unit));
        let fall = -self.velocity.y / unit;
        let slid = shape.slide(self.position, self.velocity, false);
        let is_wedged = fall > 0.0 && slid.velocity == Vec3::ZERO;
        self.position = slid.position;
        self.velocity = slid.velocity - Vec3::Y * half_pull;
        self.is_on_ground = false;
        self.riding = None;
        if fall > 0.0 || (slid.velocity.y > -fall * unit && slid.velocity.y < 180.0 * unit) {
            self.find_ground(shape, 2.0 * unit);
        }
        // A groove between two steep slopes holds a body too, so that it can jump out.
        self.is_on_ground |= is_wedged;
        if self.is_on_ground {
            self.velocity.y = 0.0;
        }
        self.is_on_ground.then_some(max(fall, 0.0))
    }

    fn swim(&mut self, shape: &Shape, mut wish: Vec3, rises: bool, unit: f32) {
        if rises {
            self.velocity.y = max(self.velocity.y, SURFACING_SPEED * unit);
        } else if wish == Vec3::ZERO {
            wish.y = -SINKING_SPEED * unit;
        }
        self.slow_down(0.0);
        self.accelerate(wish, f32::MAX);
        let slid = shape.walk(self.position, self.velocity, PlayerSize::STEP * unit);
        self.position = slid.position;
        self.velocity = slid.velocity;
        self.is_on_ground = false;
        self.riding = None;
        let is_at_bank = slid.was_blocked
            && self.immersion == Immersion::Waist
            && shape
                .sweep(self.position + Vec3::Y * (60.0 * unit), wish.level().unit() * (8.0 * unit))
                .is_none();
        if is_at_bank {
            self.velocity.y = BANK_JUMP * unit;
        }
    }

    /// What is pushed into the ladder goes up it, and what is pulled away goes down. `out` points away from it.
    fn climb(&mut self, shape: &Shape, out: Vec3, wish: Vec3) {
        let inward = -wish.dot(out);
        let rise = (wish.y + inward).clamp(-wish.norm(), wish.norm());
        // Leaning on it takes a climber over its top.
        let lean = out * (-0.4 * max(rise, 0.0));
        let slid = shape.slide(self.position, (wish + out * inward).with_y(rise) + lean, false);
        self.position = slid.position;
        self.velocity = slid.velocity + if slid.was_blocked { lean } else { Vec3::ZERO };
        self.is_on_ground = false;
        if rise < 0.0 {
            self.find_ground(shape, 0.05);
        }
    }

    /// Stands on ground that is within `depth` metres below.
    fn find_ground(&mut self, shape: &Shape, depth: f32) {
        let below = shape.sweep(self.position, Vec3::NEG_Y * depth);
        if below.is_some_and(|impact| impact.normal == Vec3::ZERO) {
            self.get_free(shape);
        }
        let ground = below.filter(is_ground);
        self.is_on_ground = ground.is_some();
        self.riding = ground.and_then(|ground| ground.solid);
        if let Some(ground) = ground {
            self.position = ground.position;
        }
    }

    /// Rounding, or a lift, can leave the feet just inside a clip hull.
    fn get_free(&mut self, shape: &Shape) {
        let ways = [Vec3::Y, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Y];
        let mut places =
            [0.01, 0.1, 0.4].into_iter().flat_map(|reach| ways.map(|way| self.position + way * reach));
        if let Some(free) = places.find(|&place| shape.has_room(place)) {
            self.position = free;
        }
    }
}
