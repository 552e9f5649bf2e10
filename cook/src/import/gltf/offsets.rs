//! What morph targets add to a primitive's corners.

use std::collections::HashMap;

use glam::Vec3;
use grapnel_sim::animation::MorphTargetId;

use crate::ir::{Bound, Offset};

/// Lists of offsets, each stored once, so that equal corners stay equal.
#[derive(Default)]
pub struct OffsetLists {
    pub all: Vec<Vec<Offset>>,
    known: HashMap<Vec<(MorphTargetId, [u32; 6])>, u32>,
}

impl OffsetLists {
    fn get(&self, index: Option<u32>) -> &[Offset] {
        index.map_or(&[], |index| &self.all[index as usize])
    }

    /// `None` if the offsets change nothing.
    pub fn add(&mut self, offsets: impl Iterator<Item = Offset>) -> Option<u32> {
        // Exporters leave noise in the normals of vertices that do not move.
        let shows = |offset: &Offset| offset.position != Vec3::ZERO || offset.normal.length_squared() > 1e-4;
        let offsets: Vec<Offset> = offsets.filter(shows).collect();
        if offsets.is_empty() {
            return None;
        }
        let key =
            offsets.iter().map(|offset| (offset.target, bytemuck::cast([offset.position, offset.normal])));
        Some(*self.known.entry(key.collect()).or_insert_with(|| {
            self.all.push(offsets);
            self.all.len() as u32 - 1
        }))
    }

    /// The offsets at `share` of the way from one corner to another.
    pub fn mix(&mut self, ends: [Option<u32>; 2], share: f32) -> Option<u32> {
        let mut sums: Vec<Offset> = Vec::new();
        for (end, share) in ends.into_iter().zip([1.0 - share, share]) {
            for &Offset { target, position, normal } in self.get(end) {
                let index = sums.iter().position(|sum| sum.target == target).unwrap_or_else(|| {
                    sums.push(Offset { target, position: Vec3::ZERO, normal: Vec3::ZERO });
                    sums.len() - 1
                });
                sums[index].position += position * share;
                sums[index].normal += normal * share;
            }
        }
        self.add(sums.into_iter())
    }

    /// Gives a triangle without normals the changes of its flat one, which is `flat` at rest.
    pub fn shade_flat(&mut self, corners: &mut [Bound; 3], flat: Vec3) {
        let mut targets: Vec<_> =
            corners.iter().flat_map(|corner| self.get(corner.offsets)).map(|offset| offset.target).collect();
        targets.sort_unstable();
        targets.dedup();
        let mut lists = [const { Vec::new() }; 3];
        for target in targets {
            let moves = corners.map(|corner| {
                let own = self.get(corner.offsets);
                own.binary_search_by_key(&target, |offset| offset.target)
                    .map_or(Vec3::ZERO, |at| own[at].position)
            });
            let [a, b, c] = [0, 1, 2].map(|corner| corners[corner].vertex.position + moves[corner]);
            let normal = (b - a).cross(c - a).normalize_or(flat) - flat;
            for (list, position) in lists.iter_mut().zip(moves) {
                list.push(Offset { target, position, normal });
            }
        }
        for (corner, list) in corners.iter_mut().zip(lists) {
            corner.offsets = self.add(list.into_iter());
        }
    }
}
