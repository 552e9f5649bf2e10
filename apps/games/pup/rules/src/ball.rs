//! The ball's flight.

use glam::Vec3;
use grapnel_sim::DT;
use grapnel_sim::math::{Level, Norm, approach};
use serde::Serialize;

use crate::yard;

const GRAVITY: f32 = 11.0;
/// The share of its speed that it keeps in a bounce.
const BOUNCE: f32 = 0.6;
/// Metres a second that the grass takes off in each second.
const FRICTION: f32 = 2.2;

/// The ball.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ball {
    /// Its middle.
    pub at: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
}

impl Ball {
    /// Its radius.
    pub const RADIUS: f32 = 0.105;
    /// The fastest that it is thrown.
    pub const FASTEST: f32 = 6.0;

    pub(crate) fn resting(at: Vec3) -> Self {
        Self { at: at.with_y(Self::RADIUS), velocity: Vec3::ZERO }
    }

    /// A harder throw also goes higher.
    pub(crate) fn throw(&mut self, over_ground: Vec3) {
        let level = over_ground.level().at_most(Self::FASTEST);
        self.velocity = level.with_y(1.0 + 0.55 * level.norm());
    }

    /// Rolls it out from under a pup that stands at `feet` and moves at `speed`.
    pub(crate) fn nudge(&mut self, feet: Vec3, speed: f32) {
        let away = self.at.level() - feet;
        if away.norm() < 0.3 && self.at.y < 0.4 {
            self.velocity = (away.unit_or(Vec3::Z) * (0.6 + 0.4 * speed)).with_y(self.velocity.y);
        }
    }

    /// Moves it for a tick, and says whether it struck anything hard enough to be heard.
    pub(crate) fn fly(&mut self) -> bool {
        self.velocity.y -= GRAVITY * DT;
        let free = self.at + self.velocity * DT;
        self.at = yard::clear(free, Self::RADIUS).with_y(free.y);
        let mut impact = 0.0;
        if self.at != free {
            let normal = (self.at - free).unit();
            impact = -self.velocity.dot(normal);
            if impact > 0.0 {
                self.velocity += normal * (impact * 1.4);
            }
        }
        let floor = yard::height(self.at) + Self::RADIUS;
        if self.at.y <= floor {
            let fall = -self.velocity.y;
            let level = self.velocity.level();
            let is_bounce = fall > 0.7;
            let speed =
                if is_bounce { level.norm() * 0.8 } else { approach(level.norm(), 0.0, FRICTION * DT) };
            self.velocity = (level.unit() * speed).with_y(if is_bounce { fall * BOUNCE } else { 0.0 });
            self.at.y = floor;
            impact = fall;
        }
        impact > 1.2
    }
}
