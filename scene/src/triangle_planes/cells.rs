//! The planes of the world's cells.

use alloc::{vec, vec::Vec};

use bytemuck::pod_read_unaligned;
use glam::Vec3;
use grapnel_hal::{Mesh, Pick};

use super::block::{self, Block, Eye};
use crate::math::{Aabb, max, round};
use crate::pack::{Bounds, Items, Pack};
use crate::sight::EYE_SLACK;

/// No part of a normal is beyond ±1.
const LONGEST_NORMAL: f32 = 1.75;

/// Up to 32 consecutive triangles of a cluster.
#[derive(Clone, Copy)]
pub struct Patch {
    pub bounds: Bounds,
    /// All of them.
    pub pick: Pick,
}

/// The patches of one mesh, with a block for each. The two lie apart, since most blocks are not read.
#[derive(Clone, Default)]
struct Patches {
    patches: Vec<Patch>,
    blocks: Vec<Block>,
}

/// The patches of every mesh of cells that is in memory.
pub(crate) struct CellPlanes {
    /// For each mesh of the pack.
    meshes: Vec<Patches>,
    /// For each part of the tree, its patches among its mesh's.
    parts: Vec<Items>,
    /// The most that [`EYE_SLACK`] adds to a product with a normal, in steps of the tree's unit.
    slack: f32,
}

/// No normal's product with the way from a point of a box to its centre is greater than this, with the slack.
#[inline(always)]
fn reach(aabb: &Aabb, slack: f32) -> f32 {
    aabb.extent.element_sum() + slack
}

impl CellPlanes {
    pub(super) fn new(pack: &Pack) -> Self {
        let tree = pack.tree();
        Self {
            meshes: vec![Patches::default(); pack.index().meshes.len()],
            parts: vec![Items::default(); tree.parts.len()],
            slack: LONGEST_NORMAL * EYE_SLACK / tree.unit,
        }
    }

    pub(super) fn load(&mut self, pack: &Pack, number: usize, mesh: &Mesh, origin: Vec3) {
        let (tree, index) = (pack.tree(), pack.index());
        let placed = Placed::new(mesh, origin, tree.unit);
        let triangles = mesh.indices().as_chunks::<3>().0;
        let mut own = Patches::default();
        // Each triangle is in one part, unless the pack is forged.
        let mut left = triangles.len();
        for (part, items) in tree.parts.iter().zip(&mut self.parts) {
            let group = index.groups[part.group as usize];
            if group.mesh as usize != number {
                continue;
            }
            let is_two_sided = index.surfaces[group.surface as usize].two_sided;
            let (start, mut first) = (own.patches.len() as u32, part.first_triangle);
            for cluster in &tree.clusters[part.clusters.range()] {
                let len = left.min(cluster.triangles.into());
                left -= len;
                for run in triangles[first as usize..][..len].chunks(block::LEN) {
                    let (bounds, block) = placed.patch(run, self.slack);
                    let bits = u32::MAX >> (block::LEN - run.len());
                    own.patches.push(Patch { bounds, pick: Pick { first, bits } });
                    own.blocks.push(if is_two_sided { Block::default() } else { block });
                    first += run.len() as u32;
                }
            }
            *items = Items { first: start, end: own.patches.len() as u32 };
        }
        own.patches.shrink_to_fit();
        own.blocks.shrink_to_fit();
        self.meshes[number] = own;
    }

    /// Frees the planes of a mesh that has left memory.
    pub fn unload(&mut self, number: usize) {
        self.meshes[number] = Patches::default();
    }

    /// The patches of one of the tree's parts, which lies in `mesh`.
    #[inline]
    pub fn of(&self, part: u32, mesh: u32) -> impl Iterator<Item = (&Patch, &Block)> {
        let (own, range) = (&self.meshes[mesh as usize], self.parts[part as usize].range());
        let patches = own.patches.get(range.clone()).unwrap_or_default();
        patches.iter().zip(own.blocks.get(range).unwrap_or_default())
    }

    /// A bit for each triangle of a patch in `aabb` that may face `eye`.
    #[inline(always)]
    pub fn facing(&self, block: &Block, aabb: &Aabb, eye: Vec3) -> u32 {
        block.facing(&Eye::new(eye - aabb.center, reach(aabb, self.slack), 0.0))
    }
}

/// A mesh's vertices among the tree's boxes.
struct Placed {
    /// In the mesh's own steps, which are whole numbers, so that even a sliver's normal is exact.
    positions: Vec<Vec3>,
    /// In steps of the tree's unit, as is the length of one of the mesh's steps.
    origin: Vec3,
    step: f32,
}

impl Placed {
    fn new(mesh: &Mesh, origin: Vec3, unit: f32) -> Self {
        let position = |vertex: &[u8]| {
            let [x, y, z]: [i16; 3] = pod_read_unaligned(&vertex[mesh.layout.position_offset()..][..6]);
            Vec3::new(x.into(), y.into(), z.into())
        };
        let positions = mesh.vertices.chunks_exact(mesh.layout.stride()).map(position).collect();
        Self { positions, origin: origin / unit, step: mesh.position_scale / unit }
    }

    /// The box around up to 32 triangles, and their planes, each moved back by `slack`.
    fn patch(&self, triangles: &[[u16; 3]], slack: f32) -> (Bounds, Block) {
        let position = |index: u16| self.positions[usize::from(index)];
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for &index in triangles.as_flattened() {
            (low, high) = (low.min(position(index)), high.max(position(index)));
        }
        let bounds = bounds(low * self.step + self.origin, high * self.step + self.origin);
        let aabb = bounds.aabb();
        let (center, per_reach) = (aabb.center - self.origin, 1.0 / reach(&aabb, slack));
        let mut block = Block::default();
        for (triangle, &[a, b, c]) in triangles.iter().enumerate() {
            let normal = (position(b) - position(a)).cross(position(c) - position(a));
            // Its largest part becomes one, which needs no square root. Unless it is zero, that part is a whole number.
            let normal = normal * (1.0 / max(normal.abs().max_element(), 1.0));
            let lead = normal.dot(center - position(a) * self.step) + slack;
            block.set(triangle, normal, lead * per_reach);
        }
        (bounds, block)
    }
}

/// The box that holds two opposite corners.
fn bounds(low: Vec3, high: Vec3) -> Bounds {
    let mut bounds = Bounds::default();
    for axis in 0..3 {
        bounds.center[axis] = round((low[axis] + high[axis]) * 0.5) as i16;
        let center = f32::from(bounds.center[axis]);
        bounds.extent[axis] = round(max(high[axis] - center, center - low[axis]) + 0.5) as u16;
    }
    bounds
}
