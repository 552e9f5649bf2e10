//! Turns a model's still triangles into a world: fine enough to hold baked light, with a distant level,
//! collision and a place to start.

use glam::{Vec3, vec3};
use grapnel_sim::math::sin_cos;
use grapnel_sim::sites::{Sites, Stand};
use grapnel_sim::walker;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;

use super::shape::{self, Triangle};
use super::{Notes, Result};
use crate::Profile;
use crate::cells::Extent;
use crate::ir::{Level, Patch};

/// The longest edge in metres, which keeps a triangle close to its cell.
const LONGEST_EDGE: f32 = 16.0;
/// Metres by which the distant level may stray.
const DISTANT_ERROR: f32 = 0.4;

/// A `level` is seen a part at a time, and anything else all at once.
pub fn patches(
    triangles: &[(usize, Triangle)],
    level: bool,
    size: f32,
    profile: &Profile,
    notes: &mut Notes,
) -> Vec<Patch> {
    let frame = profile.limits.frame.triangles as usize * 3 / 4;
    let coarse_step = step_within(triangles.iter().map(|(_, triangle)| *triangle), LONGEST_EDGE, frame);
    let mut pieces = Vec::new();
    for &(surface, triangle) in triangles {
        shape::bisect(triangle, coarse_step, &mut |piece| {
            pieces.push((surface, piece));
            true
        });
    }
    let plain = shape::gather(pieces.iter().copied());
    if !level && pieces.len() > frame {
        let share = frame as f32 / pieces.len() as f32;
        let fewer: Vec<Patch> = plain.par_iter().map(|patch| simplified(patch, share, size / 50.0)).collect();
        let left: usize = fewer.iter().map(|patch| patch.triangles.len()).sum();
        notes.insert(format!("{} triangles are simplified to {left} for the device's frame", pieces.len()));
        return fewer;
    }

    let (wanted, spare) = match level {
        true => (profile.town.light_step.min(size / 40.0), frame * 2),
        false => (size / 32.0, (frame - pieces.len()).min(20_000)),
    };
    let step = step_within(pieces.iter().map(|(_, triangle)| *triangle), wanted, spare);
    let fine = |patch: &Patch| {
        let mut fine = Vec::new();
        for corners in &patch.triangles {
            shape::bisect(corners.map(|corner| patch.vertices[corner as usize]), step, &mut |piece| {
                fine.push(piece);
                true
            });
        }
        shape::weld(patch.surface, patch.anchor, &fine)
    };
    let mut patches: Vec<Patch> = plain.par_iter().map(fine).collect();
    if level && patches.iter().map(|patch| patch.triangles.len()).sum::<usize>() > frame {
        patches.par_extend(
            plain
                .par_iter()
                .map(|patch| Patch { level: Level::Far, ..simplified(patch, 0.0, DISTANT_ERROR) }),
        );
    }
    patches
}

/// The least step from `wanted` up at which bisection adds at most `spare` triangles.
fn step_within(triangles: impl ExactSizeIterator<Item = Triangle> + Clone, wanted: f32, spare: usize) -> f32 {
    let fits = |step: &f32| {
        let mut room = triangles.len() + spare + 1;
        let mut count = |_| {
            room -= 1;
            room > 0
        };
        triangles.clone().all(|triangle| shape::bisect(triangle, *step, &mut count))
    };
    std::iter::successors(Some(wanted.max(0.01)), |step| Some(step * 1.3)).find(fits).unwrap_or(f32::MAX)
}

/// About `share` of a patch's triangles, within `error` metres of it and with its border in place.
fn simplified(patch: &Patch, share: f32, error: f32) -> Patch {
    let positions: Vec<Vec3> = patch.vertices.iter().map(|vertex| vertex.position).collect();
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&positions), 12, 0).expect("whole positions");
    let target = (patch.triangles.len() as f32 * share) as usize * 3;
    let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute;
    let all = patch.triangles.as_flattened();
    let mut indices = meshopt::simplify(all, &positions, target, error, options, None);
    // A flat-shaded mesh is seams all over, and gets simpler only if they may move.
    if indices.len() > if target > 0 { target * 5 / 4 } else { all.len() / 2 } {
        indices =
            meshopt::simplify(all, &positions, target, error, options | SimplifyOptions::Permissive, None);
    }
    let kept = if indices.is_empty() { &patch.triangles[..] } else { indices.as_chunks().0 };
    let corners: Vec<Triangle> =
        kept.iter().map(|corners| corners.map(|i| patch.vertices[i as usize])).collect();
    shape::weld(patch.surface, patch.anchor, &corners)
}

/// Open ground near the middle, at the height that most of it has, facing the middle.
pub fn find_spawn(collision: &[[Vec3; 3]], extent: Extent) -> Result<Stand> {
    const TRIES: usize = 200;
    let encoded = grapnel_sim::world::encode(collision, &Sites::default());
    let solid = encoded.and_then(grapnel_sim::World::open).map_err(|error| error.to_string())?;
    let top = extent.center().with_y(extent.high.y + 1.0);
    let ground = |index: usize| {
        let (sin, cos) = sin_cos(index as f32 * 2.399_963);
        let from = top + vec3(sin, 0.0, cos) * extent.size() * 0.4 * (index as f32 / TRIES as f32).sqrt();
        let hit = solid.ray(from, Vec3::NEG_Y, extent.size().y + 2.0).filter(|hit| hit.normal.y > 0.9)?;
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
