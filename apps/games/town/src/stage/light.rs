//! The stage's sunlight.

use glam::Vec3;
use grapnel_scene::Lighting;
use town_rules::World;

/// Shadows are looked for this many metres toward the sun.
const SHADOW_REACH: f32 = 130.0;

/// One if the sun reaches a point, else zero.
pub fn sunlit(lighting: &Lighting, world: &World, point: Vec3) -> f32 {
    f32::from(world.is_clear(point, point + lighting.to_sun * SHADOW_REACH))
}
