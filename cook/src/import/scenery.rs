//! Turns a model's still triangles into a world's patches, and says how finely the bake may cut them.

use glam::Vec3;
use grapnel_sim::world::Stand;
use rayon::prelude::*;

use super::shape::{self, Triangle};
use super::{Notes, Result, layers, sides, simplify};
use crate::Profile;
use crate::bake::Refinement;
use crate::bake::bisection::{self, Mesh};
use crate::cells::Extent;
use crate::ir::{Patch, World};

/// The largest [size](bisection::size) of a triangle, which keeps it close to its cell: half a square of 16 m.
const LARGEST: f32 = 128.0;
/// A level is so wide that it gets larger triangles if it would have more than this many of those.
const MOST_LARGE: f32 = 8192.0;
/// About what a triangle takes in a pack, with its share of the vertices, levels of detail and visibility.
const TRIANGLE_BYTES: usize = 48;

/// The triangles that a frame has for the world.
pub fn frame_triangles(profile: &Profile) -> usize {
    profile.limits.frame.triangles as usize * 3 / 4
}

/// The triangles that a pack has for a level. Textures may take the other half of it.
pub fn pack_triangles(profile: &Profile) -> usize {
    profile.limits.pack_bytes as usize / 2 / TRIANGLE_BYTES
}

/// Gives `world` what is seen all at once, is `size` metres across and may have `frame` triangles.
pub fn model(
    world: &mut World,
    triangles: Vec<(usize, Triangle)>,
    size: f32,
    frame: usize,
    notes: &mut Notes,
) {
    let before = triangles.len();
    world.patches = shape::gather(triangles);
    if before > frame {
        let share = frame as f32 / before as f32;
        world.patches =
            world.patches.par_iter().map(|patch| simplify::patch(patch, share, size / 50.0)).collect();
        let after = count(&world.patches);
        notes.insert(format!("{before} triangles are simplified to {after} for the device's frame"));
    }
    world.shadow_casters = sides::casters(&world.patches, &world.surfaces, notes);
    world.refinement = Some(Refinement { step: size / 32.0, finest: size / 64.0, most_triangles: frame });
}

/// Gives `world` what is seen a part at a time.
pub fn level(world: &mut World, triangles: Vec<(usize, Triangle)>, profile: &Profile, notes: &mut Notes) {
    let extent = Extent::of(triangles.iter().flat_map(|(_, corners)| corners.map(|corner| corner.position)));
    let patches = shape::gather(triangles);
    if crate::hierarchy::mesh_bytes(&patches, profile) > profile.limits.pack_bytes as usize {
        // The passes will refuse it, so finding its shadows would only delay the message.
        world.patches = patches;
        return;
    }
    world.shadow_casters = sides::casters(&patches, &world.surfaces, notes);
    world.patches = layers::print(without_large(patches), &world.surfaces);
    // A small level can afford its light closer than the profile has it.
    let step = profile.cells.light_step.min(extent.size().max_element() / 40.0);
    let finest = (profile.cells.light_step / 8.0).min(step / 2.0);
    world.refinement = Some(Refinement { step, finest, most_triangles: pack_triangles(profile) });
}

fn count(patches: &[Patch]) -> usize {
    patches.iter().map(|patch| patch.triangles.len()).sum()
}

/// Halves the triangles that are too large to be culled, and moves the halves to the squares that they lie in.
fn without_large(mut patches: Vec<Patch>) -> Vec<Patch> {
    let sizes =
        patches.iter().flat_map(shape::corners).map(|own| bisection::size(own.map(|corner| corner.position)));
    let largest = (sizes.clone().sum::<f32>() / MOST_LARGE).max(LARGEST);
    if sizes.into_iter().all(|size| size <= largest) {
        return patches;
    }
    let before: Vec<usize> = patches.iter().map(|patch| patch.triangles.len()).collect();
    let mut mesh = Mesh::new(&patches);
    let mut unchecked: Vec<usize> = (0..mesh.faces.len()).collect();
    while !unchecked.is_empty() {
        unchecked.retain(|&index| mesh.faces[index].size > largest);
        unchecked = mesh.split(&unchecked);
    }
    mesh.write(&mut patches);
    let mut kept = Vec::new();
    let mut moved = Vec::new();
    for (patch, before) in patches.into_iter().zip(before) {
        if patch.triangles.len() == before {
            kept.push(patch);
        } else {
            moved.extend(shape::corners(&patch).map(|triangle| (patch.surface, triangle)));
        }
    }
    kept.extend(shape::gather(moved));
    kept
}

/// Triangles to cast rays at.
pub fn solid(collision: &[[Vec3; 3]]) -> Result<grapnel_sim::World> {
    let encoded = grapnel_sim::world::encode(collision, Stand::default(), &[]);
    encoded.and_then(grapnel_sim::World::open).map_err(|error| error.to_string())
}
