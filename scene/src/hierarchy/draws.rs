//! Fits a cut's parts to the draws that a view has.
//!
//! Each group that shows needs a draw. Spare draws first sort the nearest blended parts, and then save the device from
//! gathering indices. If there are too few, the groups that look smallest share one draw without their textures.

use alloc::{vec, vec::Vec};

use grapnel_hal::{Blend, Limits};

use super::{Cut, CutView};
use crate::Load;
use crate::frame::Layer;
use crate::pack::{Hierarchy, Index};
use crate::report::Tally;
use crate::runs::Runs;

/// The most triangles that one draw can have copied into it.
const COPIED_TRIANGLES: u32 = Limits::CORE.vertices / 3;
/// How many times worse it is to drop a pixel than to draw it without its texture.
const DROP_HARM: f32 = 4.0;
/// Metres within which a part is likely to be in plain sight.
const CLOSE: f32 = 6.0;

/// How a group's triangles are drawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Treatment {
    /// With a draw for each range.
    Ranges,
    /// In one draw: as picks, or as a copy on a device without them.
    Gathered,
    /// Copied into a draw that groups share, in the mean colour of their texture.
    Untextured,
    Dropped,
}

/// A group that shows.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub group: u32,
    pub treatment: Treatment,
    ranges: u32,
    triangles: u32,
}

/// How a view draws its cut.
pub(crate) struct Plan {
    /// For each group.
    pub layers: Vec<Layer>,
    /// The ranges of each group.
    pub runs: Runs,
    /// In drawing order.
    pub lanes: Vec<Lane>,
    /// The blended parts that have draws of their own, each with its depth in steps.
    pub sorted: Vec<(f32, u32)>,
    sorted_triangles: u32,
    /// For each group, how much it shows; used only when draws are short.
    weights: Vec<f32>,
    /// For each group, whether it has been counted.
    counted: Vec<bool>,
    /// For each group, whether it is opaque.
    is_opaque: Vec<bool>,
}

impl Plan {
    /// Makes room for the most that a frame can add, so that none allocates.
    pub fn new(hierarchy: &Hierarchy, index: &Index, sky_surface: Option<u32>) -> Self {
        let groups = index.groups.len();
        let blend = |surface: u32| index.surfaces[surface as usize].blend;
        let layer =
            |surface| if sky_surface == Some(surface) { Layer::SkyMask } else { Layer::of(blend(surface)) };
        let layers: Vec<Layer> = index.groups.iter().map(|group| layer(group.surface)).collect();
        let blended = hierarchy.parts.iter().filter(|part| layers[part.group as usize] == Layer::Clear);
        Self {
            runs: Runs::new(groups, hierarchy.parts.len().min(4096)),
            lanes: Vec::with_capacity(groups),
            sorted: Vec::with_capacity(blended.count()),
            sorted_triangles: 0,
            weights: vec![0.0; groups],
            counted: vec![false; groups],
            is_opaque: index.groups.iter().map(|group| blend(group.surface) == Blend::Opaque).collect(),
            layers,
        }
    }

    /// Plans at most `draws` draws.
    pub fn make(&mut self, view: &CutView, cut: &Cut, draws: u32, takes_picks: bool) {
        self.runs.clear();
        self.sorted.clear();
        for index in cut.parts() {
            let part = &view.hierarchy.parts[index as usize];
            if self.layers[part.group as usize] == Layer::Clear {
                let offset = part.cluster.bounds.aabb().center - view.frustum.eye;
                self.sorted.push((view.frustum.forward.dot(offset), index));
            } else {
                self.push(view, index);
            }
        }
        self.limit_sorted(view, draws);
        let triangles = |&(_, index): &(f32, u32)| view.hierarchy.parts[index as usize].cluster.triangles;
        self.sorted_triangles = self.sorted.iter().map(triangles).map(u32::from).sum();
        self.lanes.clear();
        for &group in self.runs.lanes() {
            let mut lane = Lane { group, treatment: Treatment::Gathered, ranges: 0, triangles: 0 };
            for range in self.runs.ranges(group) {
                lane.ranges += 1;
                lane.triangles += range.count / 3;
            }
            self.lanes.push(lane);
        }

        let draws = draws - self.sorted.len() as u32;
        let needed: u32 = self.lanes.iter().map(|lane| lane.gathered_draws(takes_picks)).sum();
        if needed > draws {
            self.give_up(view, cut, needed - draws, takes_picks);
        }
        // A device may split a draw where it clips, so half the spare ones stay spare.
        let mut spare = draws.saturating_sub(needed) / 2;
        self.lanes.sort_unstable_by_key(|lane| (lane.ranges, lane.group));
        for lane in self.lanes.iter_mut().filter(|lane| lane.treatment == Treatment::Gathered) {
            if let Some(left) =
                spare.checked_sub(lane.ranges.saturating_sub(lane.gathered_draws(takes_picks)))
            {
                spare = left;
                lane.treatment = Treatment::Ranges;
            }
        }
        // A cut-out may lie on an opaque surface, at the very same depth.
        let is_opaque = &self.is_opaque;
        self.lanes.sort_unstable_by_key(|lane| (!is_opaque[lane.group as usize], lane.group));
    }

    /// The most that it costs.
    pub fn load(&self, takes_picks: bool) -> Load {
        let mut load = Load { triangles: self.sorted_triangles, draws: self.sorted.len() as u32 };
        let mut copied = 0;
        for lane in self.lanes.iter().filter(|lane| lane.treatment != Treatment::Dropped) {
            load.triangles += lane.triangles;
            match lane.treatment {
                Treatment::Ranges => load.draws += lane.ranges,
                Treatment::Gathered => load.draws += lane.gathered_draws(takes_picks),
                _ => copied += lane.triangles,
            }
        }
        load.draws += copied.div_ceil(COPIED_TRIANGLES);
        load
    }

    /// What loses its texture, and what is dropped.
    pub fn losses(&self, view: &CutView, cut: &Cut) -> [Tally; 2] {
        let mut tallies = [Tally::default(); 2];
        if self.lanes.iter().all(|lane| matches!(lane.treatment, Treatment::Ranges | Treatment::Gathered)) {
            return tallies;
        }
        let order = |group: u32| (!self.is_opaque[group as usize], group);
        for part in cut.parts().map(|index| &view.hierarchy.parts[index as usize]) {
            let lane = self.lanes.binary_search_by_key(&order(part.group), |lane| order(lane.group));
            match lane.map(|lane| self.lanes[lane].treatment) {
                Ok(Treatment::Untextured) => view.tally(part, &mut tallies[0]),
                Ok(Treatment::Dropped) => view.tally(part, &mut tallies[1]),
                _ => {}
            }
        }
        tallies
    }

    fn push(&mut self, view: &CutView, index: u32) {
        let part = &view.hierarchy.parts[index as usize];
        let end = part.first_triangle + u32::from(part.cluster.triangles);
        // No two parts share an epoch, so only those that touch are joined.
        self.runs.push(part.group, index, part.first_triangle, end);
    }

    /// Leaves as many of the nearest blended parts to be sorted as there are draws for. The others go by group.
    fn limit_sorted(&mut self, view: &CutView, draws: u32) {
        let free = (draws as usize).saturating_sub(self.runs.lanes().len());
        let wanted = draws as usize / 2;
        if self.sorted.len() <= free.min(wanted) {
            return;
        }
        self.counted.fill(false);
        let mut groups = 0;
        for &(_, index) in &self.sorted {
            let group = view.hierarchy.parts[index as usize].group as usize;
            groups += usize::from(!core::mem::replace(&mut self.counted[group], true));
        }
        let kept = free.saturating_sub(groups).min(wanted);
        let mut sorted = core::mem::take(&mut self.sorted);
        sorted.select_nth_unstable_by(kept, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        sorted[kept..].sort_unstable_by_key(|&(_, index)| index);
        for (_, index) in sorted.drain(kept..) {
            self.push(view, index);
        }
        self.sorted = sorted;
    }

    /// Saves `excess` draws where that shows least.
    fn give_up(&mut self, view: &CutView, cut: &Cut, mut excess: u32, takes_picks: bool) {
        self.weights.fill(0.0);
        for part in cut.parts().map(|index| &view.hierarchy.parts[index as usize]) {
            // The farther a part is, the likelier something stands before it, and the more its texture blurs anyway.
            let distance_squared = part.cluster.bounds.aabb().center.distance_squared(view.frustum.eye);
            let metres_squared = distance_squared * view.unit * view.unit;
            self.weights[part.group as usize] += view.pixels(part) / (metres_squared + CLOSE * CLOSE);
        }
        let Self { lanes, weights, layers, is_opaque, .. } = self;
        let harm = |lane: &Lane| match lane.group as usize {
            group if layers[group] == Layer::SkyMask => f32::INFINITY,
            group if is_opaque[group] => weights[group],
            group => weights[group] * DROP_HARM,
        };
        lanes.sort_unstable_by(|a, b| harm(a).total_cmp(&harm(b)).then(a.group.cmp(&b.group)));
        let mut copied = 0u32;
        for lane in lanes.iter_mut() {
            if excess == 0 {
                return;
            }
            lane.treatment = Treatment::Dropped;
            if layers[lane.group as usize] == Layer::Solid && is_opaque[lane.group as usize] {
                lane.treatment = Treatment::Untextured;
                excess +=
                    (copied + lane.triangles).div_ceil(COPIED_TRIANGLES) - copied.div_ceil(COPIED_TRIANGLES);
                copied += lane.triangles;
            }
            excess = excess.saturating_sub(lane.gathered_draws(takes_picks));
        }
        if excess > 0 {
            for lane in lanes {
                lane.treatment = Treatment::Dropped;
            }
        }
    }
}

impl Lane {
    fn gathered_draws(&self, takes_picks: bool) -> u32 {
        if takes_picks { 1 } else { self.triangles.div_ceil(COPIED_TRIANGLES) }
    }
}
