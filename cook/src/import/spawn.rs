//! Finds a place to start in a world that names none.

use glam::{Vec3, vec3};
use grapnel_sim::math::sin_cos;
use grapnel_sim::world::Stand;
use grapnel_sim::{World, walker};

use super::{Result, scenery};
use crate::cells::Extent;

/// Open ground near the middle, at the height that most of it has, facing the middle.
pub fn find(collision: &[[Vec3; 3]], solid: &World, extent: Extent) -> Result<Stand> {
    const TRIES: usize = 200;
    // The top of a ceiling or of a sky dome is no ground.
    let rising = collision.iter().filter(|[a, b, c]| (b - a).cross(c - a).y > 0.0);
    let floors = scenery::solid(&rising.copied().collect::<Vec<_>>())?;
    let top = extent.center().with_y(extent.high.y + 1.0);
    let ground = |index: usize| {
        let (sin, cos) = sin_cos(index as f32 * 2.399_963);
        let from = top + vec3(sin, 0.0, cos) * extent.size() * 0.4 * (index as f32 / TRIES as f32).sqrt();
        let hit = floors.ray(from, Vec3::NEG_Y, extent.size().y + 2.0).filter(|hit| hit.normal.y > 0.9)?;
        let position = from - Vec3::Y * hit.distance;
        let clear = solid.nearest(position + Vec3::Y * walker::EYE_HEIGHT, 1.0).is_none();
        clear.then(|| Stand { position, yaw: grapnel_sim::math::atan2(from.x - top.x, from.z - top.z) })
    };
    let stands: Vec<Stand> = (0..TRIES).filter_map(ground).collect();
    let mut heights: Vec<f32> = stands.iter().map(|stand| stand.position.y).collect();
    heights.sort_by(f32::total_cmp);
    let usual = stands.iter().find(|stand| (stand.position.y - heights[heights.len() / 2]).abs() < 0.5);
    Ok(usual.copied().unwrap_or(Stand { position: top, yaw: 0.0 }))
}
