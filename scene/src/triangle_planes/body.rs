//! The planes of a skinned mesh.

use alloc::vec::Vec;

use glam::{Affine3, Vec3};
use grapnel_hal::{Mesh, Pick};

use super::block::{self, Block, Eye};
use crate::facing::GIVE;
use crate::limbs::{self, Limb, Limbs};
use crate::math::{Aabb, max};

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
        let found = Limbs::of(mesh);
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
