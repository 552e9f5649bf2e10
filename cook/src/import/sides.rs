//! Sheets, which unlike the faces of a solid have their backs in the open.

mod crowds;

use glam::Vec3;
use rayon::prelude::*;

use self::crowds::Caster;
use super::shape::{self, Triangle};
use super::{Notes, share_surface};
use crate::bake::rays::Casters;
use crate::cells::Extent;
use crate::ir::{Alpha, Patch, Surface, Vertex};

fn back([a, b, c]: [Vec3; 3]) -> Vec3 {
    (c - a).cross(b - a).normalize_or_zero()
}

/// For each of `asked`, whether a ray from its back meets none of `all`.
fn are_sheets(asked: &[[Vec3; 3]], all: &[Caster]) -> Vec<bool> {
    if asked.is_empty() {
        return Vec::new();
    }
    let both_sides = all.iter().flat_map(|&Caster { corners: [a, b, c], .. }| [[a, b, c], [c, b, a]]);
    let solid = Casters::new(&both_sides.collect::<Vec<_>>());
    // A ray starts clear of its own triangle, whatever the rounding.
    let clearance = Extent::of(all.iter().flat_map(|caster| caster.corners)).reach() * 1e-5;
    let is_sheet = |stack: &mut Vec<u32>, &corners: &[Vec3; 3]| {
        let from = corners.iter().sum::<Vec3>() / 3.0 + back(corners) * clearance;
        solid.escape([from], back(corners), stack)[0]
    };
    asked.par_iter().map_init(Vec::new, is_sheet).collect()
}

/// What stops light in the bake. Light passes a one-sided sheet from behind, as sight does, so the sun reaches
/// into a sky dome and into a room of single planes.
pub fn casters(patches: &[Patch], surfaces: &[Surface], notes: &mut Notes) -> Vec<[Vec3; 3]> {
    let opaque = patches.iter().filter(|patch| surfaces[patch.surface].alpha == Alpha::Opaque);
    let all = opaque.flat_map(|patch| {
        let two_sided = surfaces[patch.surface].two_sided;
        shape::corners(patch).map(move |own| Caster { corners: own.map(|corner| corner.position), two_sided })
    });
    let all = crowds::thin(all, notes);
    let one_sided: Vec<_> =
        all.iter().filter(|caster| !caster.two_sided).map(|caster| caster.corners).collect();
    let mut sheets = are_sheets(&one_sided, &all).into_iter();
    let mut casters = Vec::new();
    for Caster { corners: [a, b, c], two_sided } in all {
        // The bake's rays run toward the light.
        casters.push([c, b, a]);
        if two_sided || sheets.next() == Some(false) {
            casters.push([a, b, c]);
        }
    }
    casters
}

/// Gives the back of what is double-sided triangles of its own, if it is blended or a sheet and that adds at most
/// `spare`: a vertex holds the light of one side.
pub fn part(triangles: &mut Vec<(usize, Triangle)>, surfaces: &mut Vec<Surface>, spare: usize) {
    let positions = |index: usize| triangles[index].1.map(|corner| corner.position);
    let mut chosen = Vec::new();
    let mut doubtful = Vec::new();
    for (index, (surface, _)) in triangles.iter().enumerate() {
        match &surfaces[*surface] {
            Surface { two_sided: false, .. } => (),
            Surface { alpha: Alpha::Blended, .. } => chosen.push(index),
            // Nobody looks at the underside of the ground.
            Surface { unlit: false, .. } if back(positions(index)).y > -0.5 => doubtful.push(index),
            _ => (),
        }
    }
    if !doubtful.is_empty() && spare > 0 {
        let all = (0..triangles.len()).map(|index| Caster { corners: positions(index), two_sided: true });
        let asked: Vec<_> = doubtful.iter().map(|&index| positions(index)).collect();
        let sheets = are_sheets(&asked, &crowds::thin(all, &mut Notes::new()));
        chosen.extend(
            doubtful.into_iter().zip(sheets).filter_map(|(index, is_sheet)| is_sheet.then_some(index)),
        );
    }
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
