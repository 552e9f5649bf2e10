//! Draws a level with automatic detail: chooses its meshlets by their error in pixels, then fits them to the draws.

mod cut;
mod draws;

use alloc::vec::Vec;

pub(crate) use self::cut::{Cut, CutView, FINEST_ERROR, Limit};
use self::draws::Plan;
pub(crate) use self::draws::Treatment;
use crate::frame::{Actor, Layer};
use crate::pack::{Hierarchy, Pack};

/// The memory that drawing a [`Hierarchy`] needs.
pub(crate) struct Level {
    /// The sections of its arrays.
    pub sections: [u32; 4],
    pub cut: Cut,
    pub plan: Plan,
    /// The view's draws, but for the blended ones that are sorted among the models.
    pub draws: Vec<(Layer, Actor)>,
}

impl Level {
    pub fn new(pack: &Pack, sky_surface: Option<u32>) -> Option<Self> {
        let sections = Hierarchy::sections(pack)?;
        let hierarchy = Hierarchy::read(pack, sections)?;
        Some(Self {
            sections,
            cut: Cut::new(&hierarchy),
            plan: Plan::new(&hierarchy, pack.index(), sky_surface),
            draws: Vec::with_capacity(pack.index().groups.len() + 1),
        })
    }
}

/// For each mesh, the largest error in metres that waits for it to be in memory.
pub(crate) fn errors_awaiting(pack: &Pack) -> Option<Vec<f32>> {
    let hierarchy = pack.hierarchy()?;
    let mut errors = alloc::vec![0.0f32; pack.index().meshes.len()];
    for refinement in hierarchy.refinements {
        for part in hierarchy.parts_of(refinement) {
            let error = &mut errors[pack.index().groups[part.group as usize].mesh as usize];
            *error = error.max(refinement.error);
        }
    }
    Some(errors)
}
