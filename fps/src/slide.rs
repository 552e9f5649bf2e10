//! Moves a player's shape along whatever it meets.

use glam::Vec3;
use grapnel_sim::math::{Level as _, Norm, min};
use grapnel_sim::solids::{Cylinder, Impact};
use grapnel_sim::{DT, Solids};

/// A surface is ground when its normal rises at least this much.
const GROUND_RISE: f32 = 0.7;
const MOST_SURFACES: usize = 4;
/// Metres by which a move leans away from a surface, so that rounding does not meet it again.
const LEAN: f32 = 1.0 / 4096.0;

pub fn is_ground(impact: &Impact) -> bool {
    impact.normal.y >= GROUND_RISE
}

/// A player's shape among a level's solids.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub solids: Solids<'a>,
    pub cylinder: Cylinder,
}

/// Where a move ended.
pub struct Slid {
    pub position: Vec3,
    pub velocity: Vec3,
    /// Whether it met something that is not ground.
    pub was_blocked: bool,
}

impl Shape<'_> {
    pub fn sweep(&self, from: Vec3, way: Vec3) -> Option<Impact> {
        self.solids.sweep_cylinder(self.cylinder, from, from + way)
    }

    /// How far it gets in a straight line.
    pub fn advance(&self, from: Vec3, way: Vec3) -> Vec3 {
        self.sweep(from, way).map_or(from + way, |impact| impact.position)
    }

    pub fn has_room(&self, feet: Vec3) -> bool {
        self.solids.has_room(self.cylinder, feet)
    }

    /// Moves at `velocity` for a tick. For one that `is_walking`, a steep slope is an upright wall.
    pub fn slide(&self, position: Vec3, velocity: Vec3, is_walking: bool) -> Slid {
        let mut slid = Slid { position, velocity, was_blocked: false };
        let mut seconds = DT;
        let mut last_normal = Vec3::ZERO;
        let mut lean = Vec3::ZERO;
        for _ in 0..MOST_SURFACES {
            let way = slid.velocity * seconds + lean;
            let Some(impact) = self.sweep(slid.position, way) else {
                slid.position += way;
                return slid;
            };
            slid.position = impact.position;
            slid.was_blocked |= !is_ground(&impact);
            seconds *= 1.0 - impact.fraction;
            let is_steep = is_walking && !is_ground(&impact) && impact.normal.y > 0.0;
            let normal = if is_steep { impact.normal.level().unit() } else { impact.normal };
            let along = if is_walking && is_ground(&impact) {
                // Ground only lifts, so a slope neither slows a walker nor turns it aside.
                slid.velocity - Vec3::Y * (slid.velocity.dot(normal) / normal.y)
            } else {
                slid.velocity - normal * min(slid.velocity.dot(normal), 0.0)
            };
            let crease = normal.cross(last_normal).unit();
            slid.velocity = if along.dot(last_normal) < -1e-3 { crease * crease.dot(along) } else { along };
            if normal == Vec3::ZERO || slid.velocity.dot(velocity) <= 0.0 {
                break;
            }
            last_normal = normal;
            lean += normal * LEAN;
        }
        Slid { velocity: Vec3::ZERO, ..slid }
    }

    /// Walks for a tick, over a step of up to `step` metres if that gets farther.
    pub fn walk(&self, from: Vec3, velocity: Vec3, step: f32) -> Slid {
        let low = self.slide(from, velocity, true);
        if !low.was_blocked {
            return low;
        }
        let high = self.slide(self.advance(from, Vec3::Y * step), velocity, true);
        let distance = |slid: &Slid| (slid.position - from).level().norm();
        if distance(&high) <= distance(&low) + 1e-3 {
            return low;
        }
        match self.sweep(high.position, Vec3::Y * (from.y - high.position.y - 0.01)).filter(is_ground) {
            Some(ground) => Slid { position: ground.position, ..high },
            None => low,
        }
    }
}
