//! Moves a cylinder along whatever it meets.

use glam::Vec3;

use crate::DT;
use crate::math::{Level, Norm, max, min};
use crate::solids::{Cylinder, Impact, Solids, skin};

/// The most surfaces that one move follows.
const MOST_SURFACES: usize = 5;
/// The most pushes that are tried to free a cylinder in one tick.
const MOST_PUSHES: usize = 6;

/// A cylinder among solids.
#[derive(Clone, Copy)]
pub(super) struct Slider<'a> {
    pub solids: Solids<'a>,
    pub cylinder: Cylinder,
    /// A surface is ground when its normal rises at least this much.
    pub ground_rise: f32,
}

/// Where a move ended.
pub(super) struct Slid {
    pub position: Vec3,
    /// What the surfaces left of the velocity.
    pub velocity: Vec3,
    /// The last surface met that is not ground.
    pub obstacle: Option<Impact>,
    /// Whether it met ground.
    pub met_ground: bool,
}

impl Slider<'_> {
    pub fn sweep(&self, from: Vec3, way: Vec3) -> Option<Impact> {
        self.solids.sweep_cylinder_by(self.cylinder, from, way)
    }

    /// How far it gets in a straight line.
    pub fn advance(&self, from: Vec3, way: Vec3) -> Vec3 {
        self.sweep(from, way).map_or(from + way, |impact| impact.position)
    }

    pub fn is_ground(&self, normal: Vec3) -> bool {
        normal.y >= self.ground_rise
    }

    /// Moves at `velocity` for `seconds`. One that is `walking` treats all that is not ground as an upright wall.
    pub fn slide(&self, position: Vec3, velocity: Vec3, mut seconds: f32, walking: bool) -> Slid {
        let mut slid = Slid { position, velocity, obstacle: None, met_ground: false };
        let mut normals = [Vec3::ZERO; MOST_SURFACES];
        let mut lean = Vec3::ZERO;
        for count in 0..MOST_SURFACES {
            if slid.velocity == Vec3::ZERO {
                return slid;
            }
            let way = slid.velocity * seconds + lean;
            let Some(impact) = self.sweep(slid.position, way) else {
                slid.position += way;
                return slid;
            };
            slid.position = impact.position;
            seconds *= 1.0 - impact.fraction;
            if self.is_ground(impact.normal) {
                slid.met_ground = true;
            } else {
                slid.obstacle = Some(impact);
            }
            slid.velocity = self.deflect(slid.velocity, impact.normal, &normals[..count], walking);
            normals[count] = impact.normal;
            // Leaning away from the surfaces keeps rounding from meeting them again.
            lean += impact.normal * (skin(position) / 8.0);
        }
        Slid { velocity: Vec3::ZERO, ..slid }
    }

    /// What is left of `velocity` along a surface with this `normal`, going into none of those met `earlier`.
    fn deflect(&self, velocity: Vec3, normal: Vec3, earlier: &[Vec3], walking: bool) -> Vec3 {
        let without = |vector: Vec3, normal: Vec3| vector - normal * min(vector.dot(normal), 0.0);
        let along = if velocity.dot(normal) >= 0.0 {
            velocity
        } else if self.is_ground(normal) {
            // Ground only lifts, so a slope neither slows a walker nor turns it aside.
            velocity - Vec3::Y * (velocity.dot(normal) / normal.y)
        } else if walking || normal.y > 0.0 {
            // Pushing against a steep slope does not climb it.
            without(without(velocity, normal.level().unit_or(Vec3::ZERO)), normal)
        } else {
            without(velocity, normal)
        };

        let tolerance = 1e-4 * velocity.norm();
        let blocker = |vector: Vec3| earlier.iter().copied().find(|other| vector.dot(*other) < -tolerance);
        let Some(other) = blocker(along) else { return along };
        let crease = normal.cross(other).unit_or(Vec3::ZERO);
        let mut between = crease * velocity.dot(crease);
        if !self.is_ground(normal) && !self.is_ground(other) && between.y > max(velocity.y, 0.0) {
            between = crease * (velocity.y * crease.y);
        }
        if blocker(between).is_some() { Vec3::ZERO } else { between }
    }

    /// Walks for a tick over a step of up to `height`, if that ends on ground and farther on than `blocked_at`.
    pub fn step_up(
        &self,
        from: Vec3,
        velocity: Vec3,
        height: f32,
        blocked_at: Vec3,
    ) -> Option<(Slid, Impact)> {
        let margin = 2.0 * skin(from);
        let attempt = |raised: Vec3| {
            let over = self.slide(raised, velocity, DT, true);
            if (over.position - blocked_at).dot(velocity.unit()) <= 0.1 * margin {
                return None;
            }
            let ground = self.find_ground(over.position, over.position.y - from.y + margin)?;
            Some((over, ground))
        };
        let raised = self.advance(from, Vec3::Y * height);
        attempt(raised).or_else(|| {
            // A doorway may have room for its sill and not for the whole height, so the base alone measures the sill.
            let base = Self { cylinder: Cylinder { height: 0.0, ..self.cylinder }, ..*self };
            if base.sweep(raised, velocity * DT).is_some() {
                return None;
            }
            let sill = base.sweep(raised + velocity * DT, from - raised)?;
            attempt(from.with_y(sill.position.y))
        })
    }

    /// What would hold the cylinder up within `depth` below `position`.
    pub fn find_ground(&self, position: Vec3, depth: f32) -> Option<Impact> {
        let below = self.sweep(position, Vec3::NEG_Y * depth)?;
        if self.is_ground(below.normal) {
            return Some(below);
        }
        // The foot of a steep slope holds it, and so does a groove between two.
        let probe = 8.0 * skin(position);
        let slid = self.slide(below.position, Vec3::NEG_Y, probe, false);
        let is_held =
            slid.met_ground || below.position.y - slid.position.y < 0.25 * probe && slid.velocity.y > -0.1;
        is_held.then_some(Impact { normal: Vec3::Y, ..below })
    }

    /// Pushes the cylinder out of what it overlaps, but through nothing else. If it cannot get free, it stays where it
    /// was, and the error has the moving solid that is in its way, if one is.
    pub fn push_out(&self, start: Vec3) -> Result<Vec3, Option<usize>> {
        let mut position = start;
        let mut culprit = None;
        for _ in 0..MOST_PUSHES {
            let Some(overlap) = self.solids.deepest_overlap(self.cylinder, position) else {
                return Ok(position);
            };
            culprit = culprit.or(overlap.solid);
            position = self.slide(position, overlap.normal, overlap.depth + skin(position), false).position;
        }
        Err(culprit)
    }
}
