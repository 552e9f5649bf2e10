//! Finds the boxes that touch a box.

use std::time::Duration;

use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2;

use crate::cells::Extent;

pub struct BoxTree(Bvh2);

impl BoxTree {
    /// Each box grows by `margin` metres.
    pub fn new(boxes: impl Iterator<Item = Extent>, margin: f32) -> Self {
        let grown = |Extent { low, high }| Aabb::new((low - margin).into(), (high + margin).into());
        let boxes: Vec<Aabb> = boxes.map(grown).collect();
        Self(build_bvh2(&boxes, BvhBuildParams::fastest_build(), &mut Duration::default()))
    }

    /// The indices of the boxes that touch `extent`, until there are `most`.
    pub fn touching(&self, extent: Extent, most: usize) -> Vec<usize> {
        let mut found = Vec::new();
        self.0.aabb_traverse(Aabb::new(extent.low.into(), extent.high.into()), |tree, leaf| {
            let leaf = &tree.nodes[leaf as usize];
            let own = &tree.primitive_indices[leaf.first_index as usize..][..leaf.prim_count as usize];
            found.extend(own.iter().map(|&index| index as usize));
            found.len() < most
        });
        found
    }
}
