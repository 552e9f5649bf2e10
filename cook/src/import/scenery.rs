//! Turns a model's still triangles into a world: fine enough to hold baked light, with a distant level,
//! collision and a place to start.

use glam::Vec3;
use grapnel_sim::World;
use grapnel_sim::world::Stand;
use rayon::prelude::*;

use super::shape::{self, Triangle};
use super::{Notes, Result, layers, simplify};
use crate::Profile;
use crate::cells::Extent;
use crate::ir::{Level, Patch, Surface, Vertex};

/// The longest edge in metres, which keeps a triangle close to its cell.
const LONGEST_EDGE: f32 = 16.0;
/// Metres by which the distant level may stray.
const DISTANT_ERROR: f32 = 0.4;

/// The triangles that a frame has for the world.
pub fn frame_triangles(profile: &Profile) -> usize {
    profile.limits.frame.triangles as usize * 3 / 4
}

/// Metres between the lit points of a level. A small one can afford them closer than the profile has them.
pub fn light_step(profile: &Profile, extent: Extent) -> f32 {
    profile.cells.light_step.min(extent.size().max_element() / 40.0)
}

/// For what is seen all at once, is `size` metres across and may have `frame` triangles.
pub fn model(triangles: &[(usize, Triangle)], size: f32, frame: usize, notes: &mut Notes) -> Vec<Patch> {
    let plain = coarse(triangles, frame.saturating_sub(triangles.len()));
    if count(&plain) <= frame {
        return fine(&plain, size / 32.0, (frame - count(&plain)).min(20_000));
    }
    let share = frame as f32 / count(&plain) as f32;
    let fewer: Vec<Patch> =
        plain.par_iter().map(|patch| simplify::patch(patch, share, size / 50.0)).collect();
    let [before, after] = [&plain, &fewer].map(|patches| count(patches));
    notes.insert(format!("{before} triangles are simplified to {after} for the device's frame"));
    fewer
}

/// For what is seen a part at a time, with light every `step` metres if that adds few enough triangles.
pub fn level(triangles: &[(usize, Triangle)], surfaces: &[Surface], step: f32, frame: usize) -> Vec<Patch> {
    let plain = coarse(triangles, frame);
    let mut patches = layers::print(fine(&plain, step, frame * 2), surfaces);
    if count(&patches) > frame {
        let distant = plain.par_iter().map(|patch| simplify::patch(patch, 0.0, DISTANT_ERROR)).collect();
        let distant = layers::print(distant, surfaces).into_iter();
        patches.extend(distant.map(|patch| Patch { level: Level::Far, ..patch }));
    }
    patches
}

/// For a level that is built in code. One that fits a frame with room to spare gets only as much fine light as keeps it so.
pub fn built(
    triangles: Vec<(usize, Triangle)>,
    surfaces: &[Surface],
    extent: Extent,
    profile: &Profile,
) -> Vec<Patch> {
    // The underside of the ground needs no fine light.
    let is_lowest = |corner: &Vertex| corner.position.y == extent.low.y && corner.normal.y < 0.0;
    let (under, seen): (Vec<_>, Vec<_>) =
        triangles.into_iter().partition(|(_, corners)| corners.iter().all(is_lowest));
    let frame = frame_triangles(profile);
    let spare = (frame * 3 / 4).saturating_sub(seen.len());
    let affordable =
        step_within(seen.iter().map(|(_, corners)| *corners), light_step(profile, extent), spare);
    let mut patches = level(&seen, surfaces, affordable.min(profile.cells.light_step), frame);
    patches.extend(coarse(&under, frame));
    patches
}

fn count(patches: &[Patch]) -> usize {
    patches.iter().map(|patch| patch.triangles.len()).sum()
}

fn coarse(triangles: &[(usize, Triangle)], spare: usize) -> Vec<Patch> {
    let step = step_within(triangles.iter().map(|(_, triangle)| *triangle), LONGEST_EDGE, spare);
    let pieces = |&(surface, triangle)| bisected(triangle, step).map(move |piece| (surface, piece));
    shape::gather(triangles.iter().flat_map(pieces))
}

fn fine(patches: &[Patch], wanted: f32, spare: usize) -> Vec<Patch> {
    let step = step_within(patches.iter().flat_map(shape::corners), wanted, spare);
    let fine = |patch: &Patch| {
        let pieces: Vec<Triangle> =
            shape::corners(patch).flat_map(|triangle| bisected(triangle, step)).collect();
        shape::weld(patch.surface, patch.anchor, &pieces)
    };
    patches.par_iter().map(fine).collect()
}

fn bisected(triangle: Triangle, step: f32) -> impl Iterator<Item = Triangle> {
    let mut pieces = Vec::new();
    shape::bisect(triangle, step, &mut |piece| {
        pieces.push(piece);
        true
    });
    pieces.into_iter()
}

/// The least step from `wanted` up at which bisection adds at most `spare` triangles.
fn step_within(triangles: impl Iterator<Item = Triangle> + Clone, wanted: f32, spare: usize) -> f32 {
    let count = triangles.clone().count();
    let fits = |step: &f32| {
        let mut room = count + spare + 1;
        let mut count = |_| {
            room -= 1;
            room > 0
        };
        triangles.clone().all(|triangle| shape::bisect(triangle, *step, &mut count))
    };
    std::iter::successors(Some(wanted.max(0.01)), |step| Some(step * 1.3)).find(fits).unwrap_or(f32::MAX)
}

/// Triangles to cast rays at.
pub fn solid(collision: &[[Vec3; 3]]) -> Result<World> {
    let encoded = grapnel_sim::world::encode(collision, Stand::default(), &[]);
    encoded.and_then(World::open).map_err(|error| error.to_string())
}
