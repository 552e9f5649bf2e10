//! Holds a level to its pack's size.

use grapnel_hal::Rule;

use super::{Encoded, Level};
use crate::Profile;
use crate::cells::Extent;
use crate::ir::{self, World};

/// About how many bytes a world's triangles and textures take at its finest level of detail alone.
pub(crate) fn least_bytes(world: &World, profile: &Profile) -> usize {
    mesh_bytes(&world.patches, profile) + crate::import::images::stored_bytes(world, &profile.textures)
}

/// The same for the triangles alone.
pub(crate) fn mesh_bytes(patches: &[ir::Patch], profile: &Profile) -> usize {
    let near = patches.iter().filter(|patch| patch.level == ir::Level::Near);
    near.map(|patch| patch.triangles.len() * 6 + patch.vertices.len() * profile.cells.layout.stride()).sum()
}

impl Level {
    /// `whole` if it fits beside `other_bytes`. If not, the level without its finest detail, which `notes` then names.
    pub fn fit(
        &self,
        whole: Encoded,
        other_bytes: usize,
        profile: &Profile,
        notes: &mut Vec<String>,
    ) -> Result<Encoded, Rule> {
        let room = (profile.limits.pack_bytes as usize).saturating_sub(other_bytes);
        let bytes = |refinement: &usize| self.usual_bytes(*refinement, profile.cells.layout);
        let mut order: Vec<usize> = (0..self.refinements.len()).collect();
        let mut usual: usize = order.iter().map(bytes).sum();
        order.retain(|&index| self.refinements[index].replaces > 0);
        order.sort_by(|&a, &b| self.refinements[a].error.total_cmp(&self.refinements[b].error));

        let mut encoded = whole;
        let mut dropped = 0;
        while encoded.size() > room && dropped < order.len() {
            let wanted = usual as f64 * room as f64 / encoded.size() as f64 * 0.98;
            let mut error = 0.0;
            // Refinements with equal errors go together, since one may depend on another.
            while let Some(next) = order.get(dropped)
                && (usual as f64 > wanted || self.refinements[*next].error <= error)
            {
                usual -= bytes(next);
                error = self.refinements[*next].error;
                dropped += 1;
            }
            encoded = self.encode(error.next_up(), other_bytes, profile)?;
        }
        if let Some(&worst) = order[..dropped].last() {
            let Extent { low, high } = order[..dropped].iter().map(|&index| self.extents[index]).collect();
            notes.push(format!(
                "to fit the pack, the level loses its finest detail between {low:.0} and {high:.0}; it is wrong by up to \
                 {:.3} m, near {:.0}",
                self.refinements[worst].error,
                self.extents[worst].center(),
            ));
        }
        Ok(encoded)
    }
}
