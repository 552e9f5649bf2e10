//! A level with automatic detail, as arrays that are read in place.
//!
//! A [`Meshlet`] is some triangles that lie together. A [`Refinement`] swaps a few meshlets for finer ones with the
//! same border, so no crack opens whichever refinements a frame makes. A meshlet is drawn when the refinement that
//! adds it has been made and the one that replaces it has not.

use bytemuck::{Pod, Zeroable, cast_slice};
use grapnel_hal::Color;

use super::tree::tile;
use super::{Bounds, Cluster, Index, Items, Pack, PackError, Role, Writer, require};

/// The blobs of the refinements, meshlets, parts and colours.
const BLOBS: [&str; 4] = ["detail/refinements", "detail/meshlets", "detail/parts", "detail/colors"];

/// One step toward more detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Refinement {
    /// Holds its meshlets and those of every refinement that depends on it.
    pub bounds: Bounds,
    /// Metres by which the level may be wrong until it is made.
    pub error: f32,
    /// The meshlets that it adds.
    pub meshlets: Items,
    /// How many meshlets it replaces. It can be made once all of them have been added.
    pub replaces: u32,
}

/// Triangles that are added and replaced together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Meshlet {
    /// Holds its triangles.
    pub bounds: Bounds,
    /// The refinement that replaces it, which is later than the one that adds it; or [`Self::FINEST`].
    pub replaced_by: u32,
    /// Its triangles, by surface and facing.
    pub parts: Items,
    /// How many triangles they have.
    pub triangles: u32,
}

impl Meshlet {
    /// Stands for no refinement.
    pub const FINEST: u32 = u32::MAX;
}

/// A meshlet's triangles that are culled together. A group's parts follow one another in the order of their meshlets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MeshletPart {
    /// Their box, their facing and their number.
    pub cluster: Cluster,
    /// Index into [`Index::groups`].
    pub group: u32,
    /// Where they start in the mesh.
    pub first_triangle: u32,
    /// Their area in square metres.
    pub area: f32,
}

/// A level at all its levels of detail. Boxes are in steps of [`Tree::unit`](super::Tree::unit).
///
/// The pack's [PVS](crate::pvs) has a bit for each refinement, then one for each part.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hierarchy<'a> {
    /// From the coarsest. The first replace nothing, and add the level at its simplest.
    pub refinements: &'a [Refinement],
    /// Every refinement's meshlets.
    pub meshlets: &'a [Meshlet],
    /// Every meshlet's parts.
    pub parts: &'a [MeshletPart],
    /// The mean colour of each surface's texture.
    pub colors: &'a [Color],
}

impl<'a> Hierarchy<'a> {
    /// The sections of its arrays, if `pack` has them.
    pub(crate) fn sections(pack: &Pack) -> Option<[u32; 4]> {
        let [refinements, meshlets, parts, colors] = BLOBS.map(|name| pack.blob_section(name));
        Some([refinements?, meshlets?, parts?, colors?])
    }

    pub(crate) fn read(pack: &'a Pack, [refinements, meshlets, parts, colors]: [u32; 4]) -> Option<Self> {
        Some(Self {
            refinements: pack.array(refinements)?,
            meshlets: pack.array(meshlets)?,
            parts: pack.array(parts)?,
            colors: pack.array(colors)?,
        })
    }

    /// The parts of the meshlets that `refinement` adds.
    pub fn parts_of(&self, refinement: &Refinement) -> &'a [MeshletPart] {
        let meshlets = &self.meshlets[refinement.meshlets.range()];
        match meshlets.first().zip(meshlets.last()) {
            Some((first, last)) => &self.parts[first.parts.range().start..last.parts.range().end],
            None => &[],
        }
    }

    /// Checks that every item has one owner and every part lies in its mesh, so choosing is safe and linear.
    pub(super) fn validate(&self, index: &Index) -> Result<(), PackError> {
        const BROKEN: &str = "its levels of detail do not fit together";
        let tiled = tile(self.refinements.iter().map(|own| own.meshlets), 0, self.meshlets.len())
            && tile(self.meshlets.iter().map(|meshlet| meshlet.parts), 0, self.parts.len());
        require(tiled && self.colors.len() == index.surfaces.len(), BROKEN)?;
        let mut total = 0;
        for (number, refinement) in self.refinements.iter().enumerate() {
            require((0.0..=1e9).contains(&refinement.error), BROKEN)?;
            for meshlet in &self.meshlets[refinement.meshlets.range()] {
                let is_later = (number + 1..self.refinements.len()).contains(&(meshlet.replaced_by as usize));
                let parts = &self.parts[meshlet.parts.range()];
                let triangles: u64 = parts.iter().map(|part| u64::from(part.cluster.triangles)).sum();
                require(is_later || meshlet.replaced_by == Meshlet::FINEST, BROKEN)?;
                require(triangles == meshlet.triangles.into(), BROKEN)?;
                total += triangles;
            }
        }
        require(total <= i32::MAX as u64, BROKEN)?;
        for part in self.parts {
            let mesh = index.groups.get(part.group as usize).map(|group| &index.meshes[group.mesh as usize]);
            let end = u64::from(part.first_triangle) + u64::from(part.cluster.triangles);
            let inside = mesh.is_some_and(|mesh| {
                matches!(mesh.role, Role::Cells { .. }) && end <= mesh.triangle_count.into()
            });
            require(inside, "a meshlet lies outside its mesh")?;
        }
        Ok(())
    }
}

impl Pack {
    /// Its level, if the cooker made that one's levels of detail.
    pub fn hierarchy(&self) -> Option<Hierarchy<'_>> {
        Hierarchy::read(self, Hierarchy::sections(self)?)
    }
}

impl Writer {
    /// Adds a level with automatic detail.
    pub fn hierarchy(&mut self, Hierarchy { refinements, meshlets, parts, colors }: Hierarchy) {
        let arrays = [cast_slice(refinements), cast_slice(meshlets), cast_slice(parts), cast_slice(colors)];
        for (name, array) in BLOBS.into_iter().zip(arrays) {
            self.blob(name, array);
        }
    }
}
