//! Bakes sun and sky light into vertex colours:
//! `tint × (sun × N·L × visibility + hemisphere(N) × openness)`, stored sRGB-encoded at half scale.
//!
//! A vertex stands for the surface around it, so its rays start on its triangles and not on the vertex.
//! That smooths shadow edges, keeps rays out of corners, and gives a coarse level the mean of a fine one.

mod rays;
mod sky;
#[cfg(test)]
mod tests;

use std::array::from_fn;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Simd, dispatch};
use foldhash::fast::FixedState;
use glam::Vec3;
use rayon::prelude::*;

use self::rays::Casters;
use self::sky::{Nearby, RAYS as SKY_RAYS, REACH};
use crate::ir::{Alpha, Daylight, Level, Patch, World};

const SUN_RAYS: usize = 4;
/// The share of ambient light that a surface in the way still bounces back.
const BOUNCE: f32 = 0.25;
/// Metres across the points that share a list of the triangles within reach.
const HUDDLE: f32 = 24.0;
/// Metres between a surface and the start of its rays.
const CLEARANCE: f32 = 0.08;
/// Where each sun ray starts in a triangle, as the weights of the two other corners.
const STARTS: [(f32, f32); SUN_RAYS] = [(0.34, 0.12), (0.12, 0.34), (0.3, 0.3), (0.14, 0.14)];
/// Points lit between two reports of progress.
const BATCH: usize = 4096;

/// Replaces every vertex's tint with its lit colour. `progress` gets the work done and the work in all.
pub fn bake(world: &mut World, progress: impl Fn(usize, usize) + Sync) {
    let (casters, (points, owners)) = rayon::join(|| casters(world), || points(&world.patches));
    let light = light_points(casters, world.daylight, &points, progress);
    let linear: [f32; 256] = from_fn(|code| decode(code as f32 / 255.0));
    // The light at which each stored code gives way to the next.
    let steps: [f32; 255] = from_fn(|code| decode((code as f32 + 0.5) / 127.5));
    world.patches.par_iter_mut().zip(owners).for_each(|(patch, owners)| {
        let unlit = world.surfaces[patch.surface].unlit;
        for (vertex, owner) in patch.vertices.iter_mut().zip(owners) {
            for (channel, light) in vertex.color.iter_mut().zip(light[owner as usize].to_array()) {
                let lit = linear[usize::from(*channel)] * if unlit { 1.0 } else { light };
                *channel = steps.partition_point(|&step| step <= lit) as u8;
            }
        }
    });
}

/// How much of the sun and of the sky reaches a place, each from 0 to 1.
pub(crate) struct Exposure {
    pub sunlit: f32,
    pub openness: f32,
}

/// The exposure of a level surface at each of `places`, which reaches `spread` metres to each side.
pub(crate) fn exposure(world: &World, places: &[Vec3], spread: f32) -> Vec<Exposure> {
    let point = |place: &Vec3| Point {
        normal: Vec3::Y,
        starts: [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|side| place + side * spread),
    };
    // A red sun and a green sky keep the two apart in one measurement.
    let to_sun = world.daylight.to_sun;
    let daylight = Daylight { sun: Vec3::X / to_sun.y.max(1e-3), above: Vec3::Y, ..world.daylight };
    let light =
        light_points(casters(world), daylight, &places.iter().map(point).collect::<Vec<_>>(), |_, _| ());
    light.into_iter().map(|light| Exposure { sunlit: light.x, openness: light.y }).collect()
}

/// The linear light that falls on each point.
fn light_points(
    casters: Casters,
    daylight: Daylight,
    points: &[Point],
    progress: impl Fn(usize, usize) + Sync,
) -> Vec<Vec3> {
    let lamp = Lamp { casters, daylight, sky: from_fn(|axis| from_fn(|ray| sky_direction(ray)[axis])) };
    let done = AtomicUsize::new(0);
    (points.par_chunks(BATCH))
        .flat_map_iter(|batch| {
            // No operation is fused or reordered, so every width of SIMD gives the same bits.
            let light = dispatch!(fearless_simd::Level::new(), simd => lamp.light_all(simd, batch));
            progress(done.fetch_add(batch.len(), Ordering::Relaxed) + batch.len(), points.len());
            light
        })
        .collect()
}

/// From sRGB to linear, also past 1.
fn decode(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}

fn casters(world: &World) -> Casters {
    if !world.shadow_casters.is_empty() {
        return Casters::new(&world.shadow_casters);
    }
    let casts =
        |patch: &&Patch| patch.level == Level::Near && world.surfaces[patch.surface].alpha == Alpha::Opaque;
    let corners = world.patches.iter().filter(casts).flat_map(|patch| {
        patch.triangles.iter().map(|triangle| triangle.map(|index| patch.vertices[index as usize].position))
    });
    Casters::new(&corners.flat_map(|[a, b, c]| [[a, b, c], [c, b, a]]).collect::<Vec<_>>())
}

/// A place where light is measured.
struct Point {
    normal: Vec3,
    starts: [Vec3; SUN_RAYS],
}

/// The points to light, and for each vertex of each patch which one is its own. Vertices of one level
/// with the same place and normal share a point, so that no seam shows between patches.
fn points(patches: &[Patch]) -> (Vec<Point>, Vec<Vec<u32>>) {
    let mut points = Vec::new();
    let mut known = HashMap::with_capacity_and_hasher(
        patches.iter().map(|patch| patch.vertices.len()).sum(),
        FixedState::default(),
    );
    let mut owners: Vec<Vec<u32>> = Vec::new();
    for patch in patches {
        let owner = |vertex: &crate::ir::Vertex| {
            let place = (vertex.position * 64.0 + 0.37).floor().as_ivec3().to_array();
            let facing = (vertex.normal * 4.0 + 4.37).to_array().map(|part| part as u8);
            let key = [
                place[0],
                place[1],
                place[2],
                i32::from_le_bytes([facing[0], facing[1], facing[2], patch.level as u8]),
            ];
            *known.entry(key).or_insert_with(|| {
                points.push(Point { normal: vertex.normal, starts: [vertex.position; SUN_RAYS] });
                points.len() as u32 - 1
            })
        };
        owners.push(patch.vertices.iter().map(owner).collect());
    }
    let each_corner = |visit: &mut dyn FnMut(usize, [Vec3; 3])| {
        for (patch, owners) in patches.iter().zip(&owners) {
            for &[a, b, c] in &patch.triangles {
                for corners in [[a, b, c], [b, c, a], [c, a, b]] {
                    let positions = corners.map(|index| patch.vertices[index as usize].position);
                    visit(owners[corners[0] as usize] as usize, positions);
                }
            }
        }
    };
    // The rays of a point are dealt out evenly among its triangles.
    let (mut counts, mut seen) = (vec![0; points.len()], vec![0; points.len()]);
    each_corner(&mut |point, _| counts[point] += 1);
    each_corner(&mut |point, [a, b, c]| {
        for (ray, (toward_b, toward_c)) in STARTS.into_iter().enumerate() {
            if (2 * ray + 1) * counts[point] / (2 * SUN_RAYS) == seen[point] {
                points[point].starts[ray] = a + (b - a) * toward_b + (c - a) * toward_c;
            }
        }
        seen[point] += 1;
    });
    (points, owners)
}

/// One of a cosine-weighted spiral of directions about +Z.
fn sky_direction(index: usize) -> Vec3 {
    let (area, angle) = ((index as f32 + 0.5) / SKY_RAYS as f32, index as f32 * 2.399_963);
    Vec3::new(area.sqrt() * libm::cosf(angle), area.sqrt() * libm::sinf(angle), (1.0 - area).sqrt())
}

struct Lamp {
    casters: Casters,
    daylight: Daylight,
    sky: sky::Vectors,
}

impl Lamp {
    /// The linear light that falls on each point.
    #[inline(always)]
    fn light_all(&self, simd: impl Simd, mut points: &[Point]) -> Vec<Vec3> {
        let (mut nearby, mut stack, mut light) =
            (Nearby::default(), Vec::new(), Vec::with_capacity(points.len()));
        while !points.is_empty() {
            let (huddle, low, high) = huddle(&mut points);
            nearby.gather(&self.casters, low, high);
            for point in huddle {
                light.push(self.light(simd, point, &mut nearby, &mut stack));
            }
        }
        light
    }

    #[inline(always)]
    fn light(
        &self,
        simd: impl Simd,
        &Point { normal, starts }: &Point,
        nearby: &mut Nearby,
        stack: &mut Vec<u32>,
    ) -> Vec3 {
        let Daylight { to_sun, sun, above, below, .. } = self.daylight;
        let normal = normal.normalize_or(Vec3::Y);
        let starts = starts.map(|start| start + normal * CLEARANCE);
        let facing = normal.dot(to_sun);
        let escaped =
            if facing > 0.0 { self.casters.escape(starts, to_sun, stack) } else { [false; SUN_RAYS] };
        let visibility = escaped.into_iter().filter(|&free| free).count() as f32 / SUN_RAYS as f32;

        let (x, y) = normal.any_orthonormal_pair();
        let ([across, along, up], mut directions) = (&self.sky, sky::Vectors::default());
        for (axis, directions) in directions.iter_mut().enumerate() {
            for (ray, direction) in directions.iter_mut().enumerate() {
                *direction = x[axis] * across[ray] + y[axis] * along[ray] + normal[axis] * up[ray];
            }
        }
        let middle = starts.into_iter().sum::<Vec3>() / SUN_RAYS as f32;
        let distances = nearby.fan(simd, &self.casters, middle, normal, &directions);
        let room = distances.into_iter().sum::<f32>() / (REACH * SKY_RAYS as f32);
        let openness = BOUNCE + (1.0 - BOUNCE) * room;
        sun * facing.max(0.0) * visibility + below.lerp(above, normal.y * 0.5 + 0.5) * openness
    }
}

/// Splits off the first points that lie close together, with the corners of a box around their rays' starts.
fn huddle<'a>(points: &mut &'a [Point]) -> (&'a [Point], Vec3, Vec3) {
    let (mut low, mut high, mut count) = (Vec3::MAX, Vec3::MIN, 0);
    for point in points.iter() {
        let middle = point.starts.iter().sum::<Vec3>() / SUN_RAYS as f32;
        if count > 0 && (high.max(middle) - low.min(middle)).max_element() > HUDDLE {
            break;
        }
        (low, high, count) = (low.min(middle), high.max(middle), count + 1);
    }
    let (first, rest) = points.split_at(count);
    *points = rest;
    (first, low - 2.0 * CLEARANCE, high + 2.0 * CLEARANCE)
}
