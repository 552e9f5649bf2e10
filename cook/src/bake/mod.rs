//! Bakes sun and sky light into vertex colours:
//! `tint × (sun × N·L × visibility + hemisphere(N) × openness)`, stored sRGB-encoded at half scale.
//!
//! A vertex stands for the surface around it, so its rays start on its triangles and not on the vertex.
//! That smooths shadow edges, keeps rays out of corners, and gives a coarse level the mean of a fine one.
//! A world with a [`Refinement`] also gets new vertices where its light changes.

pub mod bisection;
mod lamp;
mod misfit;
mod points;
pub(crate) mod rays;
mod refine;
mod sky;
#[cfg(test)]
mod tests;

use std::array::from_fn;

use glam::Vec3;
use rayon::prelude::*;

pub(crate) use self::lamp::Exposure;
use self::lamp::Lamp;
use self::points::{Point, Points};
use self::rays::Casters;
use crate::ir::{Alpha, Level, Patch, World};

/// How the bake cuts triangles where the light on them changes. It suits a world of [`Level::Near`] patches.
#[derive(Clone, Copy, Debug)]
pub struct Refinement {
    /// Metres along the longest edge of a triangle that the edge of a shadow crosses.
    pub step: f32,
    /// The same where shadows are so few that cutting them finer adds few triangles.
    pub finest: f32,
    /// Cutting stops when the world has about this many triangles.
    pub most_triangles: usize,
}

/// The points of a world with what they have been measured to get.
struct Measured {
    points: Vec<Point>,
    exposures: Vec<Exposure>,
    /// For each vertex of each patch, which point is its own.
    owners: Vec<Vec<u32>>,
}

/// Replaces every vertex's tint with its lit colour. `progress` gets the work done and the work in all.
pub fn bake(world: &mut World, progress: impl Fn(usize, usize) + Sync) {
    let Measured { points, exposures, owners } = match world.refinement {
        Some(refinement) => refine::measure(&lamp(world), world, refinement, progress),
        None => measure(world, progress),
    };
    let linear: [f32; 256] = from_fn(|code| decode(code as f32 / 255.0));
    // The light at which each stored code gives way to the next.
    let steps: [f32; 255] = from_fn(|code| decode((code as f32 + 0.5) / 127.5));
    world.patches.par_iter_mut().zip(owners).for_each(|(patch, owners)| {
        let unlit = world.surfaces[patch.surface].unlit;
        for (vertex, owner) in patch.vertices.iter_mut().zip(owners) {
            let normal = points[owner as usize].normal.normalize_or(Vec3::Y);
            let light = exposures[owner as usize].light(&world.daylight, normal);
            for (channel, light) in vertex.color.iter_mut().zip(light.to_array()) {
                let lit = linear[usize::from(*channel)] * if unlit { 1.0 } else { light };
                *channel = steps.partition_point(|&step| step <= lit) as u8;
            }
        }
    });
}

/// The exposure of a level surface at each of `places`, which reaches `spread` metres to each side.
pub(crate) fn exposure(world: &World, places: &[Vec3], spread: f32) -> Vec<Exposure> {
    let point = |place: &Vec3| Point {
        normal: Vec3::Y,
        starts: [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|side| place + side * spread),
        lift: 0.0,
    };
    lamp(world).measure(&places.iter().map(point).collect::<Vec<_>>(), |_, _| ())
}

/// Measures the world as it is.
fn measure(world: &World, progress: impl Fn(usize, usize) + Sync) -> Measured {
    let (lamp, (points, owners)) = rayon::join(|| lamp(world), || points(&world.patches));
    Measured { exposures: lamp.measure(&points, progress), points, owners }
}

/// The points to light, and for each vertex of each patch which one is its own.
fn points(patches: &[Patch]) -> (Vec<Point>, Vec<Vec<u32>>) {
    let mut points = Points::with_capacity(patches.iter().map(|patch| patch.vertices.len()).sum());
    let owners: Vec<Vec<u32>> = (patches.iter())
        .map(|patch| patch.vertices.iter().map(|vertex| points.owner(vertex, patch.level)).collect())
        .collect();
    points.deal(patches.iter().zip(&owners).flat_map(|(patch, owners)| {
        patch.triangles.iter().copied().flat_map(points::turns).map(|corners| {
            (
                owners[corners[0] as usize] as usize,
                corners.map(|index| patch.vertices[index as usize].position),
            )
        })
    }));
    (points.list, owners)
}

/// From sRGB to linear, also past 1.
fn decode(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}

fn lamp(world: &World) -> Lamp {
    let mut casters = casters(world);
    // The triangles of a world that is refined are of all sizes, so their mean says nothing.
    casters.dense |= world.refinement.is_some();
    Lamp::new(casters, world.daylight.to_sun)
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
