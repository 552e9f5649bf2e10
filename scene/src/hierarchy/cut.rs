//! Chooses the meshlets of a view: the refinement with the largest error in pixels is made next, until what is left
//! cannot be seen or the triangles run out.
//!
//! Lengths here are in steps of the tree's unit.

use alloc::{collections::BinaryHeap, vec, vec::Vec};
use core::cmp::Reverse;

use grapnel_hal::MeshId;

use crate::camera::{Frustum, Sides};
use crate::math::{Aabb, max};
use crate::pack::{Group, Hierarchy, Items, Meshlet, MeshletPart};
use crate::pvs::Row;
use crate::report::Tally;

/// An error of this many pixels is not worth any triangles.
pub(crate) const FINEST_ERROR: f32 = 0.25;
/// Metres that anything is taken to be from the eye, at least.
const LEAST_DISTANCE: f32 = 0.5;

/// A level, and where it is seen from.
#[derive(Clone, Copy)]
pub(crate) struct CutView<'a> {
    pub hierarchy: Hierarchy<'a>,
    pub groups: &'a [Group],
    /// `None` if all are in memory.
    pub meshes: Option<&'a [Option<MeshId>]>,
    pub frustum: &'a Frustum,
    pub pvs: Row<'a>,
    /// Whether parts that face away are culled.
    pub culls_backs: bool,
    /// The depth beyond which nothing is drawn.
    pub far: f32,
    /// Metres in a step.
    pub unit: f32,
    /// The pixels that a metre covers from a step away.
    pub pixels_per_metre: f32,
}

impl CutView<'_> {
    /// The square of the pixels that a metre covers at the nearest point of a box.
    #[inline(always)]
    fn scale_squared(&self, aabb: &Aabb) -> f32 {
        let least = LEAST_DISTANCE / self.unit;
        self.pixels_per_metre * self.pixels_per_metre
            / max(aabb.distance_squared(self.frustum.eye), least * least)
    }

    /// About how many pixels a part would cover if it faced the eye.
    pub fn pixels(&self, part: &MeshletPart) -> f32 {
        let aabb = part.cluster.bounds.aabb();
        let distance_squared = aabb.center.distance_squared(self.frustum.eye);
        part.area * self.pixels_per_metre * self.pixels_per_metre
            / max(max(distance_squared, aabb.extent.length_squared()), 1.0)
    }

    /// Adds a part to what a frame has lost.
    pub fn tally(&self, part: &MeshletPart, tally: &mut Tally) {
        let center = part.cluster.bounds.aabb().center * self.unit;
        tally.add(part.cluster.triangles.into(), self.pixels(part), center);
    }

    #[inline(always)]
    fn shows(&self, index: u32, part: &MeshletPart, sides: Sides) -> bool {
        if self.pvs.hides(self.hierarchy.refinements.len() as u32 + index) {
            return false;
        }
        let aabb = part.cluster.bounds.aabb();
        self.frustum.clip(&aabb, sides).is_some()
            && !(self.culls_backs && part.cluster.faces_away(aabb.center - self.frustum.eye))
    }

    fn is_in_memory(&self, refinement: u32) -> bool {
        let Some(meshes) = self.meshes else { return true };
        let parts = self.hierarchy.parts_of(&self.hierarchy.refinements[refinement as usize]);
        parts.iter().all(|part| meshes[self.groups[part.group as usize].mesh as usize].is_some())
    }
}

/// A refinement's place in the queue. It is never ahead of one that it depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Priority {
    /// The bits of the square of its error in pixels, which order as the number does.
    error: u32,
    refinement: Reverse<u32>,
}

impl Priority {
    pub fn pixel_error(self) -> f32 {
        libm::sqrtf(f32::from_bits(self.error))
    }

    pub fn refinement(self) -> usize {
        self.refinement.0 as usize
    }
}

/// What ends the refining.
#[derive(Clone, Copy)]
pub(crate) enum Limit {
    /// The next refinement would show more triangles than this.
    Triangles(u32),
    /// This one is next, so the cut has the detail of another that stopped at it.
    At(Option<Priority>),
}

#[derive(Clone, Copy)]
struct State {
    /// How many of the meshlets that it replaces have been added.
    added: u32,
    /// The triangles that those have in view.
    triangles: u32,
    sides: Sides,
    is_made: bool,
}

impl State {
    const UNTOUCHED: Self = Self { added: 0, triangles: 0, sides: Sides::ALL, is_made: false };
}

/// A meshlet in view that has been added.
#[derive(Clone, Copy)]
struct Entry {
    meshlet: u32,
    replaced_by: u32,
    sides: Sides,
    /// All its triangles, or those that show once its parts have been culled.
    triangles: u32,
    /// Those parts, in [`Cut::shown`].
    shown: Items,
}

/// The meshlets that a view draws.
pub(crate) struct Cut {
    states: Vec<State>,
    queue: BinaryHeap<Priority>,
    entries: Vec<Entry>,
    shown: Vec<u32>,
}

impl Cut {
    /// Makes room for the most that a frame can add, so that none allocates.
    pub fn new(hierarchy: &Hierarchy) -> Self {
        Self {
            states: vec![State::UNTOUCHED; hierarchy.refinements.len()],
            queue: BinaryHeap::with_capacity(hierarchy.refinements.len()),
            entries: Vec::with_capacity(hierarchy.meshlets.len()),
            shown: Vec::with_capacity(hierarchy.parts.len()),
        }
    }

    /// Chooses afresh. Returns the refinement that the limit stopped it at, if any.
    pub fn choose(&mut self, view: &CutView, limit: Limit) -> Option<Priority> {
        let Hierarchy { refinements, meshlets, .. } = view.hierarchy;
        self.states.fill(State::UNTOUCHED);
        self.queue.clear();
        self.entries.clear();
        self.shown.clear();
        for root in 0..refinements.iter().take_while(|own| own.replaces == 0).count() {
            self.offer(view, root as u32, u32::MAX);
        }
        let (most, last) = match limit {
            Limit::Triangles(most) => (most, None),
            Limit::At(last) => (u32::MAX, last),
        };
        let mut triangles = 0;
        // Culling parts is most of the work. Until triangles run short, it waits for the meshlets that stay.
        let mut is_culled = false;
        while let Some(&next) = self.queue.peek().filter(|&&next| Some(next) > last) {
            let refinement = next.refinement.0;
            if !view.is_in_memory(refinement) {
                self.queue.pop();
                continue;
            }
            let state = self.states[next.refinement()];
            let start = self.entries.len();
            let after = triangles - state.triangles + self.add(view, refinement, state.sides, is_culled);
            if after > most {
                self.entries.truncate(start);
                if is_culled {
                    break;
                }
                triangles = self.cull_all(view);
                is_culled = true;
                continue;
            }
            self.queue.pop();
            triangles = after;
            self.states[next.refinement()].is_made = true;
            for entry in &self.entries[start..] {
                if let Some(state) = self.states.get_mut(entry.replaced_by as usize) {
                    state.triangles += entry.triangles;
                }
            }
            for &Meshlet { replaced_by, .. } in &meshlets[refinements[next.refinement()].meshlets.range()] {
                let Some(state) = self.states.get_mut(replaced_by as usize) else { continue };
                state.added += 1;
                if state.added == refinements[replaced_by as usize].replaces {
                    self.offer(view, replaced_by, next.error);
                }
            }
        }
        if is_culled {
            self.forget_replaced();
        } else {
            self.cull_all(view);
        }
        self.entries.sort_unstable_by_key(|entry| entry.meshlet);
        self.queue.peek().copied()
    }

    /// The indices of the parts that show, in rising order.
    pub fn parts(&self) -> impl Iterator<Item = u32> + Clone {
        self.entries.iter().flat_map(|entry| &self.shown[entry.shown.range()]).copied()
    }

    /// Adds to `tally` what did not fit even at its simplest.
    pub fn tally_dropped(&self, view: &CutView, tally: &mut Tally) {
        let Hierarchy { refinements, meshlets, parts, .. } = view.hierarchy;
        let waiting = self.queue.iter().map(|priority| &refinements[priority.refinement()]);
        for root in waiting.filter(|refinement| refinement.replaces == 0) {
            for meshlet in &meshlets[root.meshlets.range()] {
                for (index, part) in (meshlet.parts.first..).zip(&parts[meshlet.parts.range()]) {
                    if view.shows(index, part, Sides::ALL) {
                        view.tally(part, tally);
                    }
                }
            }
        }
    }

    /// Queues a refinement if it is in view and its error can be seen.
    fn offer(&mut self, view: &CutView, refinement: u32, most_error: u32) {
        if view.pvs.hides(refinement) {
            return;
        }
        let own = &view.hierarchy.refinements[refinement as usize];
        let aabb = own.bounds.aabb();
        let Some(sides) = view.frustum.clip(&aabb, Sides::ALL) else { return };
        let error = own.error * own.error * view.scale_squared(&aabb);
        if error > FINEST_ERROR * FINEST_ERROR && view.frustum.nearest(&aabb) <= view.far {
            self.states[refinement as usize].sides = sides;
            self.queue
                .push(Priority { error: error.to_bits().min(most_error), refinement: Reverse(refinement) });
        }
    }

    /// Enters a refinement's meshlets that are in view, and returns their triangles.
    fn add(&mut self, view: &CutView, refinement: u32, sides: Sides, culls: bool) -> u32 {
        let own = view.hierarchy.refinements[refinement as usize].meshlets;
        let mut total = 0;
        for (index, meshlet) in (own.first..).zip(&view.hierarchy.meshlets[own.range()]) {
            let aabb = meshlet.bounds.aabb();
            let Some(sides) = view.frustum.clip(&aabb, sides) else { continue };
            if view.frustum.nearest(&aabb) > view.far {
                continue;
            }
            let Meshlet { replaced_by, triangles, .. } = *meshlet;
            let mut entry = Entry { meshlet: index, replaced_by, sides, triangles, shown: Items::default() };
            if culls {
                entry.cull(view, &mut self.shown);
            }
            total += entry.triangles;
            self.entries.push(entry);
        }
        total
    }

    fn forget_replaced(&mut self) {
        let states = &self.states;
        self.entries
            .retain(|entry| states.get(entry.replaced_by as usize).is_none_or(|state| !state.is_made));
    }

    /// Culls the parts of every meshlet in the cut, and returns the triangles that are left.
    fn cull_all(&mut self, view: &CutView) -> u32 {
        self.forget_replaced();
        let mut total = 0;
        for entry in &mut self.entries {
            let before = entry.triangles;
            entry.cull(view, &mut self.shown);
            if let Some(state) = self.states.get_mut(entry.replaced_by as usize) {
                state.triangles -= before - entry.triangles;
            }
            total += entry.triangles;
        }
        total
    }
}

impl Entry {
    #[inline(never)]
    fn cull(&mut self, view: &CutView, shown: &mut Vec<u32>) {
        let own = view.hierarchy.meshlets[self.meshlet as usize].parts;
        let first = shown.len() as u32;
        self.triangles = 0;
        for (index, part) in (own.first..).zip(&view.hierarchy.parts[own.range()]) {
            if view.shows(index, part, self.sides) {
                shown.push(index);
                self.triangles += u32::from(part.cluster.triangles);
            }
        }
        self.shown = Items { first, end: shown.len() as u32 };
    }
}
