//! Finds the rooms from which each part and each refinement may be seen.

use grapnel_scene::pvs::{self, Fork};
use rayon::prelude::*;

use super::build::Refinement;
use super::parts::{Meshlet, Part};
use crate::ir::Rooms;
use crate::occlusion::{self, RoomGraph};
use crate::pvs::{shift_for, touched_rooms};

/// A bit for each room.
#[derive(Clone, Default)]
pub(super) struct RoomSet(Vec<u64>);

impl RoomSet {
    fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own |= other;
        }
    }

    fn rooms(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(word, &bits)| {
            let left = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            left.take_while(|&bits| bits != 0).map(move |bits| word * 64 + bits.trailing_zeros() as usize)
        })
    }
}

pub(super) struct Viewers {
    /// `None` with portals, where a room sees only what is in it and the frame finds the rest.
    forks: Option<Vec<Fork>>,
    room_count: usize,
    /// For each part of each meshlet.
    pub parts: Vec<Vec<RoomSet>>,
    /// For each refinement: those that see anything that it, or one that follows from it, adds or replaces.
    pub refinements: Vec<RoomSet>,
}

impl Viewers {
    pub fn new(rooms: &Rooms, meshlets: &[Meshlet], refinements: &[Refinement]) -> Self {
        let room_count = rooms.sees.len();
        let mut seen_from = vec![RoomSet(vec![0; room_count.div_ceil(64)]); room_count];
        for (viewer, sees) in rooms.sees.iter().enumerate() {
            let sees = RoomSet(
                sees.chunks(8)
                    .map(|bytes| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
                    .collect(),
            );
            for room in sees.rooms().take_while(|&room| room < room_count) {
                seen_from[room].0[viewer / 64] |= 1 << (viewer % 64);
            }
        }
        let of_finest =
            |part: &Part| union(touched_rooms(rooms, &part.triangles).iter().map(|&room| &seen_from[room]));
        Self {
            forks: Some(rooms.forks.clone()),
            room_count,
            ..Self::spread(of_finest, meshlets, refinements)
        }
    }

    pub fn through_portals(graph: &RoomGraph, meshlets: &[Meshlet], refinements: &[Refinement]) -> Self {
        Self::spread(|part| RoomSet(graph.rooms_touched(&part.triangles)), meshlets, refinements)
    }

    /// Carries the rooms of the finest parts up to all that stands for them.
    fn spread(
        of_finest: impl Fn(&Part) -> RoomSet + Sync,
        meshlets: &[Meshlet],
        refinements: &[Refinement],
    ) -> Self {
        let of_meshlet = |meshlet: &Meshlet| match meshlet.replaced_by {
            None => meshlet.parts.iter().map(&of_finest).collect(),
            Some(_) => Vec::new(),
        };
        let mut parts: Vec<Vec<RoomSet>> = meshlets.par_iter().map(of_meshlet).collect();

        // A coarse triangle may lie in a wall, outside every room. It shows wherever what it stands for does.
        for (index, meshlet) in meshlets.iter().enumerate() {
            let Some(refinement) = meshlet.replaced_by.map(|own| &refinements[own]) else { continue };
            let of_coarse = |part: &Part| {
                let stands_for = |finer: &Part| {
                    let gap = (finer.extent.low - part.extent.high).max(part.extent.low - finer.extent.high);
                    gap.max_element() <= refinement.error
                        && (finer.surface() == part.surface() || !refinement.keeps_seams)
                };
                let finer =
                    refinement.meshlets.iter().flat_map(|&own| meshlets[own].parts.iter().zip(&parts[own]));
                union(finer.filter(|(finer, _)| stands_for(finer)).map(|(_, viewers)| viewers))
            };
            parts[index] = meshlet.parts.iter().map(of_coarse).collect();
        }
        let mut of_refinements: Vec<RoomSet> = Vec::with_capacity(refinements.len());
        for refinement in refinements {
            let own = refinement.meshlets.iter().flat_map(|&meshlet| &parts[meshlet]);
            let finer = refinement.meshlets.iter().filter_map(|&meshlet| meshlets[meshlet].replaced_by);
            of_refinements.push(union(own.chain(finer.map(|finer| &of_refinements[finer]))));
        }
        Self { forks: None, room_count: 0, parts, refinements: of_refinements }
    }

    /// The name and the bytes of the pack's blob, which has a bit or a list for each of `items`.
    pub fn encode(&self, items: &[&RoomSet]) -> (&'static str, Vec<u8>) {
        let Some(forks) = &self.forks else {
            return occlusion::contents(items.iter().map(|item| item.rooms()));
        };
        let shift = shift_for(items.len(), self.room_count);
        let mut rows = vec![vec![0u8; (items.len() >> shift) / 8 + 1]; self.room_count];
        for (bit, sharers) in items.chunks(1 << shift).enumerate() {
            for room in union(sharers.iter().copied()).rooms() {
                rows[room][bit / 8] |= 1 << (bit % 8);
            }
        }
        (pvs::BLOB, pvs::encode(forks, &rows, shift))
    }
}

fn union<'a>(sets: impl Iterator<Item = &'a RoomSet>) -> RoomSet {
    let mut all = RoomSet::default();
    for set in sets {
        all.add(set);
    }
    all
}
