//! The world's cells and what hides them, as arrays that are read in place.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Index, PackError, Role, require};
use crate::math::Aabb;

/// An axis-aligned box, in steps of [`Tree::unit`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Bounds {
    /// Its middle.
    pub center: [i16; 3],
    /// Half its size.
    pub extent: [u16; 3],
}

impl Bounds {
    #[inline(always)]
    pub(crate) fn aabb(&self) -> Aabb {
        let ([x, y, z], [w, h, d]) = (self.center, self.extent);
        Aabb {
            center: Vec3::new(x.into(), y.into(), z.into()),
            extent: Vec3::new(w.into(), h.into(), d.into()),
        }
    }

    #[inline(always)]
    pub(crate) fn top(&self) -> i32 {
        i32::from(self.center[1]) + i32::from(self.extent[1])
    }
}

/// Consecutive items of one of the tree's arrays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Items {
    /// The first.
    pub first: u32,
    /// One past the last.
    pub end: u32,
}

impl Items {
    /// Their positions.
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.first as usize..self.end as usize
    }
}

/// A block of coarse cells, or one cell at one level of detail. Its children together replace its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// Holds its parts and all its descendants'.
    pub bounds: Bounds,
    /// Its finer cells.
    pub children: Items,
    /// Its triangles.
    pub parts: Items,
    /// For a coarse cell, the occluders in it, by falling reach.
    pub occluders: Items,
}

/// A cell's triangles in one [`Group`](super::Group). A group's parts follow one another in the order of their nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Part {
    /// Index into [`Index::groups`].
    pub group: u32,
    /// Where its first cluster starts in the mesh; the others follow.
    pub first_triangle: u32,
    /// Its clusters.
    pub clusters: Items,
}

/// Triangles that are drawn or dropped together.
///
/// All of them face away from an eye inside the cone that opens from `center − axis × setback` along `−axis`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Cluster {
    /// Holds its triangles.
    pub bounds: Bounds,
    /// Their mean normal, about [`Self::AXIS_LEN`] long, or zero if they face every way.
    pub axis: [i8; 3],
    /// The square of the cone's cosine times the square of the axis's length, over [`Self::SPREAD_STEP`].
    pub spread: u8,
    /// In steps of [`Tree::unit`] for each [`Self::AXIS_LEN`] of the axis.
    pub setback: i16,
    /// How many triangles it has.
    pub triangles: u16,
}

impl Cluster {
    /// The length of an axis.
    pub const AXIS_LEN: f32 = 126.0;
    /// What one step of `spread` stands for.
    pub const SPREAD_STEP: f32 = 64.0;

    /// Whether every triangle faces away from an eye that lies `offset` steps before the centre.
    #[inline(always)]
    pub fn faces_away(&self, offset: Vec3) -> bool {
        let [x, y, z] = self.axis;
        let axis = Vec3::new(x.into(), y.into(), z.into());
        let to_apex = offset - axis * (f32::from(self.setback) * (1.0 / Self::AXIS_LEN));
        let along = to_apex.dot(axis);
        along * along.abs() > f32::from(self.spread) * Self::SPREAD_STEP * to_apex.length_squared()
    }
}

/// An upright curtain, from below the ground to a level top, that lies inside something opaque at every level
/// of detail. All of it is in steps of [`Tree::unit`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Occluder {
    /// X and Z of its two ends.
    pub ends: [[i16; 2]; 2],
    /// Y of its top.
    pub top: i16,
    /// How far from its cell it is worth using.
    pub reach: u16,
}

/// Blocks, coarse cells, middle cells and near cells, in that order, with what they draw.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tree<'a> {
    /// Metres per step.
    pub unit: f32,
    /// The side of a coarse cell in metres.
    pub cell: f32,
    /// How many of the first nodes are blocks.
    pub blocks: u32,
    /// Every node.
    pub nodes: &'a [Node],
    /// Every node's parts.
    pub parts: &'a [Part],
    /// Every part's clusters.
    pub clusters: &'a [Cluster],
    /// Every coarse cell's occluders.
    pub occluders: &'a [Occluder],
}

impl Tree<'_> {
    /// Checks that every item has one owner and every range lies in its mesh, so a walk is safe and linear.
    pub(super) fn validate(&self, index: &Index) -> Result<(), PackError> {
        require(
            (1e-9..=8.0).contains(&self.unit) && (1e-3..=1e5).contains(&self.cell),
            "the grid is absurd",
        )?;
        let nodes = || self.nodes.iter();
        let tiled = tile(nodes().map(|node| node.children), self.blocks, self.nodes.len())
            && tile(nodes().map(|node| node.parts), 0, self.parts.len())
            && tile(nodes().map(|node| node.occluders), 0, self.occluders.len())
            && tile(self.parts.iter().map(|part| part.clusters), 0, self.clusters.len());
        require(tiled, "the cells are not a tree")?;
        self.parts.iter().try_for_each(|part| {
            let triangles: u64 =
                self.clusters[part.clusters.range()].iter().map(|cluster| u64::from(cluster.triangles)).sum();
            let mesh = index.groups.get(part.group as usize).map(|group| &index.meshes[group.mesh as usize]);
            let inside = mesh.is_some_and(|mesh| {
                matches!(mesh.role, Role::Cells { .. })
                    && u64::from(part.first_triangle) + triangles <= mesh.triangle_count.into()
            });
            require(inside, "a cell lies outside its mesh")
        })
    }
}

/// Whether `runs` follow one another from `start` to `len`.
pub(super) fn tile(mut runs: impl Iterator<Item = Items>, start: u32, len: usize) -> bool {
    let end = runs.try_fold(start, |next, run| (run.first == next && run.end >= next).then_some(run.end));
    end.is_some_and(|end| end as usize == len)
}
