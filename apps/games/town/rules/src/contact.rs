//! Moves the player through the world without ever passing through it.
//!
//! The centre is swept in steps shorter than the radius, and pushed out of what it touches after each. A step
//! is kept only if the empty balls around its two ends overlap, which proves that it crossed nothing.

use glam::Vec3;
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, max, min};

use crate::event::{Event, Events};
use crate::player::{Motion, Player, RADIUS, SLIDE_SPEED};
use crate::solids::Solids;

const LONGEST_STEP: f32 = 0.35;
/// Nearer than this counts as touching. It is under the radius so that a push ends the touch.
const TOUCH: f32 = RADIUS - 0.002;
/// The player does not squeeze into a gap that leaves less room around the centre than this.
const LEAST_CLEARANCE: f32 = 0.4;
const MOST_PUSHES: usize = 4;
/// A surface is ground when its normal rises more than this: slopes up to 57°.
const GROUND_RISE: f32 = 0.55;
/// A runner is pressed this far into the ground each tick, to stay on it over a crest.
const FOOTING: f32 = 0.06;
/// The share of its speed that a head-on hit keeps.
const HEAD_ON_KEEP: f32 = 0.4;
/// How far over the highest triangle the player may rise, in metres.
const HEADROOM: f32 = 150.0;

/// What the contacts of one tick add up to.
#[derive(Default)]
struct Touches {
    ground: Option<Vec3>,
    /// The greatest speed into the ground, and into anything else.
    landing: f32,
    blow: f32,
    any: bool,
}

impl Player {
    pub(crate) fn travel(&mut self, solids: &Solids, events: &mut Events) {
        self.stay_inside(solids);
        let steps = (self.speed() * (DT / LONGEST_STEP)) as u32 + 1;
        let press = match (self.motion, self.ground) {
            (Motion::Stand | Motion::Run, Some(normal)) => normal * FOOTING,
            _ => Vec3::ZERO,
        };
        let mut touches = Touches::default();
        for _ in 0..steps {
            let goal = self.position + self.velocity * (DT / steps as f32) - press;
            if !self.step_to(goal, solids, &mut touches) {
                self.velocity = Vec3::ZERO;
                break;
            }
        }
        if touches.ground.is_some() && self.since_ground > 10 {
            events.push(Event::Landed(touches.landing));
        }
        if touches.blow > 6.0 {
            events.push(Event::Struck(touches.blow));
        }
        self.ground = touches.ground;
        self.since_ground = if self.ground.is_some() { 0 } else { self.since_ground.saturating_add(1) };
    }

    /// Takes away any speed that would carry the player out of the world's cylinder.
    fn stay_inside(&mut self, solids: &Solids) {
        let (radius, level) = (solids.world.sites().radius, self.position.level());
        let next = level + self.velocity.level() * DT;
        if radius > 0.0 && next.length_squared() > radius * radius {
            let back = (next.at_most(radius) - level) * (1.0 / DT);
            self.velocity = back.at_most(max(self.velocity.level().norm(), 1.0)).with_y(self.velocity.y);
        }
        let room = solids.world.bounds()[1].y + HEADROOM - self.position.y;
        self.velocity.y = min(self.velocity.y, max(room, 0.0) * 3.0);
    }

    fn step_to(&mut self, mut centre: Vec3, solids: &Solids, touches: &mut Touches) -> bool {
        // Giants go first, so that one may squeeze the player against a wall but never through it.
        if let Some(limb) = solids.limb_near(centre, TOUCH) {
            centre += limb.normal * min(RADIUS - limb.distance, LONGEST_STEP);
            self.touch(limb.normal, touches);
        }
        let mut clearance = TOUCH;
        for pushes in 0..=MOST_PUSHES {
            let Some(hit) = solids.world.nearest(centre, TOUCH) else { break };
            if pushes == MOST_PUSHES {
                clearance = hit.distance;
            } else {
                centre += hit.normal * (RADIUS - hit.distance);
                self.touch(hit.normal, touches);
            }
        }
        let fits = clearance >= min(self.clearance, LEAST_CLEARANCE);
        let safe = fits && (centre - self.position).norm() < (self.clearance + clearance) * 0.98;
        if safe {
            (self.position, self.clearance) = (centre, clearance);
        }
        safe
    }

    fn touch(&mut self, normal: Vec3, touches: &mut Touches) {
        let into = max(-self.velocity.dot(normal), 0.0);
        let is_ground = normal.y > GROUND_RISE;
        if is_ground {
            (touches.ground, touches.landing) = (Some(normal), max(touches.landing, into));
        } else {
            touches.blow = max(touches.blow, into);
        }
        let (speed, along) = (self.speed(), self.velocity + normal * into);
        // Only a tick's first hit turns the velocity: in a corner two turns would undo each other.
        self.velocity = if speed > SLIDE_SPEED && into > 0.0 && !touches.any {
            let squareness = into / speed;
            let onward = if normal.y.abs() > GROUND_RISE { math::facing(self.yaw) } else { Vec3::Y };
            let onward = onward - normal * onward.dot(normal);
            let kept = math::lerp(1.0, HEAD_ON_KEEP, squareness * squareness);
            (along + onward * (2.0 * math::ramp(0.8, 1.0, squareness))).unit() * (speed * kept)
        } else {
            along
        };
        touches.any |= into > 0.0;
    }
}
