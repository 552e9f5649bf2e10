//! The planes of a skinned mesh.

use alloc::vec::Vec;

use glam::{Affine3, IVec3, Vec3};
use grapnel_hal::{Mesh, Pick, Vertex};

use super::block::{self, Block, Eye};
use crate::facing::GIVE;
use crate::limbs::{self, Limb, Limbs};
use crate::math::{Aabb, max};

/// About how far apart a pose takes the places to which two bones would move one point, as a share of the mesh's size.
const PARTING: f32 = 0.05;

/// The planes of each limb's triangles, around its centre.
#[derive(Clone)]
pub(crate) struct BodyPlanes {
    limbs: Vec<Limb>,
    /// For each column of the limbs, those of 32 triangles that are the limb's, and their planes.
    columns: Vec<(Pick, Block)>,
}

/// No corner of a limb is farther than this from its centre.
fn reach(limb: &Limb) -> f32 {
    max(limb.extent.length(), f32::MIN_POSITIVE)
}

impl BodyPlanes {
    pub(super) fn new(mesh: &Mesh) -> Self {
        let parting = PARTING * longest_side(mesh);
        // Where two bones part, the skin between them turns by that distance times the slope of its weights.
        let found = Limbs::of(mesh, |corners, places| parting * steepest_weight(corners, places) / GIVE);
        let mut columns = Vec::with_capacity(found.columns.len());
        for limb in &found.limbs {
            let per_reach = 1.0 / reach(limb);
            for &pick in &found.columns[columns.len()..limb.end as usize] {
                let mut block = Block::default();
                for triangle in pick.triangles().map(|triangle| triangle as usize) {
                    let plane = found.planes[triangle];
                    let lead = plane.dot(limb.center.extend(1.0)) * per_reach;
                    block.set(triangle % block::LEN, plane.truncate(), lead);
                }
                columns.push((pick, block));
            }
        }
        Self { limbs: found.limbs, columns }
    }

    /// Sets the bit of each triangle that may show from `eye`. `shows` says whether a box in the world may.
    pub fn mark(&self, bones: &[Affine3], eye: Vec3, shows: impl Fn(&Aabb) -> bool, marks: &mut [u32]) {
        limbs::visit_shown(&self.limbs, bones, eye, shows, |limb, columns, offset| {
            let eye = Eye::new(offset, reach(limb), GIVE * offset.abs().max_element());
            let is_mirrored = offset == Vec3::ZERO;
            for (pick, block) in &self.columns[columns] {
                let facing = if is_mirrored { u32::MAX } else { block.facing(&eye) };
                if let Some(marks) = marks.get_mut(pick.first as usize / block::LEN) {
                    *marks |= pick.bits & facing;
                }
            }
        });
    }
}

/// Of the box around a mesh, in its metres.
fn longest_side(mesh: &Mesh) -> f32 {
    let (mut low, mut high) = (IVec3::splat(i16::MAX.into()), IVec3::splat(i16::MIN.into()));
    for Vertex { position: [x, y, z], .. } in mesh.decoded_vertices() {
        let position = IVec3::new(x.into(), y.into(), z.into());
        (low, high) = (low.min(position), high.max(position));
    }
    (high - low).max_element() as f32 * mesh.position_scale
}

/// The most by which any bone's share changes in a metre across a triangle.
fn steepest_weight(corners: [&Vertex; 3], [a, b, c]: [Vec3; 3]) -> f32 {
    let mut steepest = 0.0;
    for (_, weights) in Limbs::weights(corners).filter(|&(_, [a, b, c])| a != b || a != c) {
        let [at_a, at_b, at_c] = weights.map(|weight| f32::from(weight) / f32::from(Vertex::FULL_WEIGHT));
        let twice_area = max((b - a).cross(c - a).length(), 1e-12);
        steepest = max(steepest, ((b - a) * (at_c - at_a) - (c - a) * (at_b - at_a)).length() / twice_area);
    }
    steepest
}
