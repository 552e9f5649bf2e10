//! Where things are in the yard.

use glam::{Vec3, vec3};
use grapnel_sim::math::{Level, Norm, smoothstep};

/// The far left corner of the lawn that the pup and its toys keep to.
pub const MIN: Vec3 = vec3(-2.3, 0.0, -2.3);
/// Its near right corner.
pub const MAX: Vec3 = vec3(2.3, 0.0, 2.0);
/// Where the pup starts, and comes to a whistle.
pub const HOME: Vec3 = vec3(0.0, 0.0, 0.5);
/// The middle of the bed.
pub const BED: Vec3 = vec3(-1.05, 0.0, -1.75);
/// The radius of the bed.
pub const BED_RADIUS: f32 = 0.68;
/// The height of its cushion.
pub const BED_HEIGHT: f32 = 0.1;
/// The middle of the bowl.
pub const BOWL: Vec3 = vec3(0.95, 0.0, -1.15);
/// The radius of the bowl.
pub const BOWL_RADIUS: f32 = 0.25;
/// The length of the rope.
pub const ROPE_LENGTH: f32 = 0.62;

/// The nearest point of the lawn, on the ground.
pub fn inside(point: Vec3) -> Vec3 {
    point.clamp(MIN, MAX)
}

/// The nearest point of the lawn that is at least `gap` from the bowl.
pub fn clear(point: Vec3, gap: f32) -> Vec3 {
    let point = inside(point);
    let away = point - BOWL;
    let reach = BOWL_RADIUS + gap;
    if away.length_squared() < reach * reach { BOWL + away.unit_or(Vec3::Z) * reach } else { point }
}

/// The height of what can be stood on at a point.
pub fn height(point: Vec3) -> f32 {
    BED_HEIGHT * smoothstep(BED_RADIUS + 0.06, BED_RADIUS - 0.1, (point.level() - BED).norm())
}
