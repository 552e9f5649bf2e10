//! Finds, for each limb of a body, the directions from which each of its triangles faces the eye.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use grapnel_hal::{Mesh, Vertex};
use grapnel_scene::facing::{self, GIVE, Limb, SQUARES};

use crate::cells::Extent;

/// A triangle belongs to each bone that has this much of the say at one of its corners.
const LEAST_WEIGHT: u8 = Vertex::FULL_WEIGHT / 8;
/// The table holds from this many times a limb's own reach.
const NEAREST_REACHES: f32 = 3.0;
/// How many times the usual give a triangle gains if two of its corners share no bone.
const SHEAR_GIVES: f32 = 16.0;
/// The same if it follows more than two bones, as a robe does between two legs and the hips.
const TAUT_GIVES: f32 = 64.0;

/// The blob for a skinned mesh.
pub(crate) fn table(mesh: &Mesh) -> Vec<u8> {
    let (vertices, indices) = mesh.decode();
    let triangles: Vec<[Vertex; 3]> = indices
        .as_chunks()
        .0
        .iter()
        .map(|corners: &[u16; 3]| corners.map(|index| vertices[usize::from(index)]))
        .collect();
    let place = |corner: &Vertex| Vec3::from(corner.position.map(f32::from)) * mesh.position_scale;
    let plane = |corners: &[Vertex; 3]| {
        let [a, b, c] = corners.each_ref().map(place);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let bones =
            corners.iter().flat_map(Vertex::influences).fold(0u64, |bones, (bone, _)| bones | 1 << bone);
        let gives = if bones.count_ones() > 2 { TAUT_GIVES } else { SHEAR_GIVES };
        // The give is added to a plane's product with the eye, so a shorter plane has more of it.
        (normal.extend(-normal.dot(a)) / (1.0 + gives * shear(corners))).to_array()
    };
    let planes: Vec<[f32; 4]> = triangles.iter().map(plane).collect();

    let squares: Vec<[Vec3; 4]> = (0..SQUARES).map(facing::corners).collect();
    let (mut limbs, mut columns) = (Vec::new(), Vec::new());
    for bone in 0..=vertices.iter().flat_map(|vertex| vertex.bones).max().unwrap_or(0) {
        let follows =
            |number: &usize| triangles[*number].iter().any(|corner| weight(corner, bone) >= LEAST_WEIGHT);
        let own: Vec<usize> = (0..triangles.len()).filter(follows).collect();
        let bounds = Extent::of(own.iter().flat_map(|&number| &triangles[number]).map(place));
        let (center, extent) =
            (if own.is_empty() { Vec3::ZERO } else { bounds.center() }, bounds.size() * 0.5);
        let (nearest, mut words) = (NEAREST_REACHES * extent.length(), BTreeMap::new());
        for number in own {
            let plane = Vec4::from(planes[number]);
            // From close by, a triangle that looks toward the middle of its limb turns to the eye sooner.
            let head_start = plane.dot(center.extend(1.0)).max(0.0) / nearest + GIVE;
            let faces =
                |corners: &[Vec3; 4]| corners.iter().any(|&to| plane.truncate().dot(to) + head_start > 0.0);
            let column = words.entry(number as u32 / 32).or_insert([0u32; SQUARES]);
            column
                .iter_mut()
                .zip(&squares)
                .for_each(|(bits, square)| *bits |= u32::from(faces(square)) << (number % 32));
        }
        columns.extend(words);
        // The other bones of its triangles pull them a little way out of its box.
        limbs.push(Limb { center, extent: extent * 1.1, nearest, end: columns.len() as u32 });
    }
    let words: Vec<u32> = columns.iter().map(|(word, _)| *word).collect();
    let table: Vec<u32> =
        (0..SQUARES).flat_map(|row| columns.iter().map(move |(_, column)| column[row])).collect();
    let mut placed = vec![[[0.0; 4]; 32]; planes.len().div_ceil(32)];
    (0..).zip(planes).for_each(|(n, plane)| placed[n / 32][facing::place_of(1 << (n % 32))] = plane);
    facing::encode(&limbs, &placed, &words, &table)
}

fn weight(vertex: &Vertex, bone: u8) -> u8 {
    vertex.influences().filter(|&(own, _)| own == bone).map(|(_, weight)| weight).sum()
}

/// How differently a triangle's corners follow their bones, from 0 to 1. The more so, the more a pose turns it.
fn shear(corners: &[Vertex; 3]) -> f32 {
    let spread = |bone: u8| {
        let [a, b, c] = corners.each_ref().map(|corner| weight(corner, bone));
        a.max(b).max(c) - a.min(b).min(c)
    };
    let most = corners.iter().flat_map(|corner| corner.bones).map(spread).max();
    f32::from(most.unwrap_or(0)) / f32::from(Vertex::FULL_WEIGHT)
}
