//! Finds, for each limb of a body, the directions from which each of its triangles faces the eye.

use glam::Vec3;
use grapnel_hal::{Mesh, Vertex};
use grapnel_scene::facing::{self, GIVE, Limbs, SQUARES};

/// How many times the usual give a triangle gains if two of its corners share no bone.
const SHEAR_GIVES: f32 = 16.0;
/// The same if it follows more than two bones, as a robe does between two legs and the hips.
const TAUT_GIVES: f32 = 64.0;

/// The blob for a skinned mesh.
pub(crate) fn table(mesh: &Mesh) -> Vec<u8> {
    let Limbs { limbs, columns, planes } = Limbs::of(mesh, |corners, _| extra_gives(corners));
    let squares: Vec<[Vec3; 4]> = (0..SQUARES).map(facing::corners).collect();
    let mut table = vec![0u32; SQUARES * columns.len()];
    for (column, own) in columns.iter().enumerate() {
        let limb = limbs[limbs.partition_point(|limb| limb.end as usize <= column)];
        for triangle in own.triangles() {
            let plane = planes[triangle as usize];
            // From close by, a triangle that looks toward the middle of its limb turns to the eye sooner.
            let head_start = plane.dot(limb.center.extend(1.0)).max(0.0) / limb.nearest + GIVE;
            for (row, corners) in squares.iter().enumerate() {
                let faces = corners.iter().any(|&to| plane.truncate().dot(to) + head_start > 0.0);
                table[row * columns.len() + column] |= u32::from(faces) << (triangle % 32);
            }
        }
    }
    let words: Vec<u32> = columns.iter().map(|column| column.first / 32).collect();
    let mut placed = vec![[[0.0; 4]; 32]; planes.len().div_ceil(32)];
    for (triangle, plane) in planes.iter().enumerate() {
        placed[triangle / 32][facing::place_of(1 << (triangle % 32))] = plane.to_array();
    }
    facing::encode(&limbs, &placed, &words, &table)
}

/// The more differently a triangle's corners follow their bones, the more a pose turns it.
fn extra_gives(corners: [&Vertex; 3]) -> f32 {
    let spreads = Limbs::weights(corners).map(|(_, [a, b, c])| a.max(b).max(c) - a.min(b).min(c));
    let shear = f32::from(spreads.max().unwrap_or(0)) / f32::from(Vertex::FULL_WEIGHT);
    let bones = Limbs::weights(corners).filter(|(_, weights)| *weights != [0; 3]).count();
    shear * if bones > 2 { TAUT_GIVES } else { SHEAR_GIVES }
}
