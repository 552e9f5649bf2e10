//! Works out what a match needs from any level.

use breach_rules::MapData;
use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_cook::{Content, ir};
use grapnel_fps::cook::{self, Prepared};
use grapnel_scene::pack::Marker;
use image::{Rgba, RgbaImage};

use crate::spawns;

const PLAN_TEXELS: u32 = 128;

/// Finds a level's paths and spawns, and draws its plan. It suits [`Content::derived`].
pub fn prepare(world: &mut ir::World, warnings: &mut Vec<String>) -> Result<Content, String> {
    let (data, floor) = survey(world, warnings)?;
    Ok(Content::new().blob(MapData::BLOB, data.encode()).sprite("plan", plan(&data, &floor)))
}

/// As [`prepare`], for a game that is never drawn. It takes all that is only seen out of the level.
pub fn prepare_for_rules(world: &mut ir::World, warnings: &mut Vec<String>) -> Result<Content, String> {
    let (data, _) = survey(world, warnings)?;
    let ir::World { collision, hull, mut brushes, spawn, daylight, .. } = std::mem::take(world);
    for brush in &mut brushes {
        brush.mesh = None;
    }
    *world = ir::World { collision, hull, brushes, spawn, daylight, ..ir::World::default() };
    Ok(Content::new().blob(MapData::BLOB, data.encode()))
}

fn survey(world: &ir::World, warnings: &mut Vec<String>) -> Result<(MapData, Vec<Vec3>), String> {
    let markers: Vec<&Marker> =
        world.markers.iter().filter(|marker| spawns::is_spawn(&marker.class.to_lowercase())).collect();
    let stands: Vec<ir::Stand> =
        markers.iter().map(|marker| ir::Stand { position: marker.position, yaw: marker.yaw() }).collect();
    let prepared = cook::prepare(world, &stands, spawns::is_spawn, warnings)?;
    let level = cook::level(world, prepared.data.clone())?;
    let (team_spawns, lone_spawns) = spawns::choose(&markers, &prepared, &level);
    let Prepared { data, graph, floor, .. } = prepared;

    let low = floor.iter().fold(Vec2::MAX, |low, point| low.min(point.xz()));
    let high = floor.iter().fold(Vec2::MIN, |high, point| high.max(point.xz()));
    let plan_side = (high - low).max_element() * 1.08 + 2.0;
    let plan_corner = low.midpoint(high) - 0.5 * plan_side;
    Ok((MapData { level: data, graph, team_spawns, lone_spawns, plan_corner, plan_side }, floor))
}

/// The floor from above, lighter where it is higher.
fn plan(data: &MapData, floor: &[Vec3]) -> RgbaImage {
    let mut points = floor.to_vec();
    points.sort_by(|a, b| a.y.total_cmp(&b.y));
    let middle = points.get(points.len() / 2).map_or(0.0, |point| point.y);
    let mut image = RgbaImage::from_pixel(PLAN_TEXELS, PLAN_TEXELS, Rgba([20, 25, 34, 255]));
    let texel = |place: Vec2| ((place - data.plan_corner) / data.plan_side * PLAN_TEXELS as f32).as_uvec2();
    for point in points {
        let lightness = 1.0 + 0.1 * (point.y - middle).round().clamp(-4.0, 5.0);
        let [red, green, blue] = [132.0, 120.0, 98.0].map(|channel| (channel * lightness) as u8);
        let [low, high] = [-0.3, 0.3].map(|reach| texel(point.xz() + reach).min([PLAN_TEXELS - 1; 2].into()));
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                image.put_pixel(x, y, Rgba([red, green, blue, 255]));
            }
        }
    }
    image
}
