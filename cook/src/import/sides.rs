//! Sheets, which unlike the faces of a solid have their backs in the open.

use glam::Vec3;
use grapnel_sim::World;

use super::shape::{self, Triangle};
use super::{Result, scenery, share_surface};
use crate::ir::{Alpha, Level, Patch, Surface, Vertex};

fn back([a, b, c]: [Vec3; 3]) -> Vec3 {
    (c - a).cross(b - a).normalize_or_zero()
}

fn is_sheet(corners: [Vec3; 3], solid: &World) -> bool {
    let size = solid.bounds()[0].distance(solid.bounds()[1]);
    // Clear of the triangle itself, which the collision grid has moved.
    let from = corners.iter().sum::<Vec3>() / 3.0 + back(corners) * (0.002 + size / 8000.0);
    solid.is_clear(from, from + back(corners) * size)
}

/// What stops light in the bake. Light passes a one-sided sheet from behind, as sight does, so the sun reaches
/// into a sky dome and into a room of single planes.
pub fn casters(patches: &[Patch], surfaces: &[Surface]) -> Result<Vec<[Vec3; 3]>> {
    let casts = |patch: &&Patch| patch.level == Level::Near && surfaces[patch.surface].alpha == Alpha::Opaque;
    let (triangles, two_sided): (Vec<[Vec3; 3]>, Vec<bool>) = (patches.iter().filter(casts))
        .flat_map(|patch| shape::corners(patch).zip(std::iter::repeat(surfaces[patch.surface].two_sided)))
        .map(|(corners, two_sided)| (corners.map(|corner| corner.position), two_sided))
        .unzip();
    let solid = scenery::solid(&triangles)?;
    // The bake's rays run toward the light.
    let both = |(&[a, b, c], two_sided): (&[Vec3; 3], bool)| {
        std::iter::once([c, b, a]).chain((two_sided || !is_sheet([a, b, c], &solid)).then_some([a, b, c]))
    };
    Ok(triangles.iter().zip(two_sided).flat_map(both).collect())
}

/// Gives the back of what is double-sided triangles of its own, if it is blended or a sheet and that adds at most
/// `spare`: a vertex holds the light of one side. `place` moves a corner to where it is in `solid`.
pub fn part(
    triangles: &mut Vec<(usize, Triangle)>,
    surfaces: &mut Vec<Surface>,
    spare: usize,
    place: impl Fn(Vec3) -> Vec3,
    solid: &World,
) {
    let shows_its_back = |(surface, corners): &(usize, Triangle)| {
        let corners = corners.map(|corner| place(corner.position));
        match &surfaces[*surface] {
            Surface { two_sided: false, .. } => false,
            Surface { alpha: Alpha::Blended, .. } => true,
            // Nobody looks at the underside of the ground.
            Surface { unlit, .. } => !unlit && back(corners).y > -0.5 && is_sheet(corners, solid),
        }
    };
    let chosen: Vec<usize> =
        (0..triangles.len()).filter(|&index| shows_its_back(&triangles[index])).take(spare + 1).collect();
    if chosen.len() > spare {
        return;
    }
    let mut one_sided = vec![None; surfaces.len()];
    for index in chosen {
        let (both, [a, b, c]) = triangles[index];
        let surface = *one_sided[both].get_or_insert_with(|| {
            let surface = Surface { two_sided: false, ..surfaces[both].clone() };
            share_surface(surfaces, surface)
        });
        triangles[index].0 = surface;
        triangles.push((surface, [a, c, b].map(|corner| Vertex { normal: -corner.normal, ..corner })));
    }
}
