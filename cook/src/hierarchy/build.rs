//! Simplifies meshlets in rounds, until few triangles are left.

use glam::Vec3;
use meshopt::VertexDataAdapter;
use rayon::prelude::*;

use super::grid::{Grids, needed_steps};
use super::simplify::{Simplified, simplify};
use super::split::{Meshlet, Splitter};
use super::{Material, Triangle, area_vector, weld};
use crate::Profile;
use crate::cells::{Extent, Paging};
use crate::ir::World;

/// About how many meshlets are simplified together.
const GROUP_LEN: usize = 8;
/// A level of this many triangles fits any view.
const FEW_TRIANGLES: usize = 128;
/// How many groups a meshlet is tried in before it is left as it is.
const MOST_TRIES: u8 = 2;
/// A coarse meshlet's grid has this many steps in its error.
const STEPS_IN_ERROR: f32 = 8.0;

/// A swap of some meshlets for finer ones.
pub(super) struct Refinement {
    /// Indices of the finer ones.
    pub meshlets: Vec<usize>,
    /// Metres by which the coarser ones may be wrong. It is no less than that of any refinement that follows.
    pub error: f32,
    /// How many coarser ones there are.
    pub replaces: usize,
    /// Whether each surface covers the same part of the coarser ones as of the finer.
    pub keeps_seams: bool,
}

/// A level at all its levels of detail, with exact positions.
pub(crate) struct Built {
    pub(super) materials: Vec<Material>,
    /// A point that simplifying was free to remove is a new one in the coarser meshlets, so that their grid does not
    /// move it in the finer.
    pub(super) points: Vec<Vec3>,
    /// The step that each point needs at its finest.
    steps: Vec<f32>,
    pub(super) meshlets: Vec<Meshlet>,
    /// From the finest.
    pub(super) refinements: Vec<Refinement>,
}

pub(crate) fn build(world: &World, paging: &[Paging], materials: Vec<Material>, profile: &Profile) -> Built {
    let (points, triangles) = weld::weld(world, paging, &materials);
    let grids = Grids::new(Extent::of(points.iter().copied()));
    // A meshlet has a few parts of the profile's size, and stays small enough to give up its detail alone.
    let splitter =
        Splitter { most: (profile.cells.cluster_triangles as usize * 8 / 3).clamp(64, 256), grids };
    let steps = needed_steps(&triangles, &points);
    let meshlets = splitter.split(&triangles, &points, |point| steps[point as usize]);
    drop(triangles);

    let mut built = Built { materials, points, steps, meshlets, refinements: Vec::new() };
    let mut waiting: Vec<Waiting> =
        (0..built.meshlets.len()).map(|meshlet| Waiting { meshlet, tries: 0 }).collect();
    let mut coarsest = Vec::new();
    while waiting.iter().map(|own| built.meshlets[own.meshlet].triangles.len()).sum::<usize>() > FEW_TRIANGLES
    {
        let next = built.round(&waiting, &coarsest, splitter);
        let given_up;
        (waiting, given_up) = next.into_iter().partition::<Vec<_>, _>(|own| own.tries < MOST_TRIES);
        coarsest.extend(given_up.iter().map(|own| own.meshlet));
    }
    coarsest.extend(waiting.iter().map(|own| own.meshlet));
    for meshlet in coarsest.into_iter().rev() {
        // To leave a meshlet out is as wrong as it is large.
        let triangles = &built.meshlets[meshlet].triangles;
        let area: f32 = triangles.iter().map(|own| area_vector(own.corners(&built.points)).length()).sum();
        let error = area.sqrt().max(built.error_of(meshlet));
        built.refinements.push(Refinement { meshlets: vec![meshlet], error, replaces: 0, keeps_seams: true });
    }
    built
}

/// A meshlet that nothing adds yet.
#[derive(Clone, Copy)]
struct Waiting {
    meshlet: usize,
    tries: u8,
}

/// A number for each point, which is zero at first. Zeroed memory costs nothing until it is touched, so a late round
/// pays only for the few points that are left.
type PerPoint = Vec<u32>;

impl Built {
    fn error_of(&self, meshlet: usize) -> f32 {
        self.meshlets[meshlet].replaced_by.map_or(0.0, |refinement| self.refinements[refinement].error)
    }

    fn points_of(&self, meshlet: usize) -> impl Iterator<Item = usize> {
        self.meshlets[meshlet]
            .triangles
            .iter()
            .flat_map(|triangle| triangle.points)
            .map(|point| point as usize)
    }

    /// Simplifies `waiting` in groups, and returns what waits after that.
    fn round(&mut self, waiting: &[Waiting], coarsest: &[usize], splitter: Splitter) -> Vec<Waiting> {
        const SEVERAL: u32 = u32::MAX;
        let groups = self.group(waiting);
        let mut users: PerPoint = vec![0; self.points.len()];
        for (number, group) in (1..).zip(&groups) {
            for point in group.iter().flat_map(|own| self.points_of(own.meshlet)) {
                users[point] = if users[point] == 0 || users[point] == number { number } else { SEVERAL };
            }
        }
        for point in coarsest.iter().flat_map(|&meshlet| self.points_of(meshlet)) {
            users[point] = SEVERAL;
        }
        let is_locked = |point: u32| users[point as usize] == SEVERAL;
        let results: Vec<_> =
            groups.par_iter().map(|group| self.coarsen(group, &is_locked, splitter)).collect();

        let mut next = Vec::new();
        let mut copies: PerPoint = vec![0; self.points.len()];
        // Refinements are stored from the last, and neighbours in the world should be neighbours in a mesh.
        for (group, result) in groups.iter().zip(results).rev() {
            let Some((refinement, meshlets)) = result else {
                next.extend(group.iter().rev().map(|own| Waiting { tries: own.tries + 1, ..*own }));
                continue;
            };
            for mut meshlet in meshlets.into_iter().rev() {
                for point in meshlet.triangles.iter_mut().flat_map(|triangle| &mut triangle.points) {
                    if is_locked(*point) {
                        continue;
                    }
                    let original = *point as usize;
                    if copies[original] == 0 {
                        copies[original] = self.points.len() as u32;
                        self.points.push(self.points[original]);
                        self.steps.push(self.steps[original]);
                    }
                    *point = copies[original];
                }
                next.push(Waiting { meshlet: self.meshlets.len(), tries: 0 });
                self.meshlets.push(Meshlet { replaced_by: Some(self.refinements.len()), ..meshlet });
            }
            self.refinements.push(refinement);
        }
        next.reverse();
        next
    }

    /// The coarser meshlets for a group and the refinement that undoes them, if it can be made simpler.
    fn coarsen(
        &self,
        group: &[Waiting],
        is_locked: &(impl Fn(u32) -> bool + Sync),
        splitter: Splitter,
    ) -> Option<(Refinement, Vec<Meshlet>)> {
        let meshlets: Vec<usize> = group.iter().map(|own| own.meshlet).collect();
        let finer: Vec<&Triangle> = meshlets.iter().flat_map(|&own| &self.meshlets[own].triangles).collect();
        let inherited = meshlets.iter().fold(0.0f32, |most, &own| most.max(self.error_of(own)));
        let Simplified { triangles, error, keeps_seams } =
            simplify(&finer, &self.points, &self.materials, is_locked, inherited)?;
        let error = (error * error + inherited * inherited).sqrt();
        let needed = |point: u32| self.steps[point as usize].max(error / STEPS_IN_ERROR);
        let coarser = splitter.split(&triangles, &self.points, needed);
        let mut error = error.max(inherited);
        for meshlet in &coarser {
            // A triangle may have grown too large for the grid that its points need.
            if meshlet.triangles.iter().flat_map(|own| own.points).any(|point| needed(point) < meshlet.step) {
                error = error.max(meshlet.step);
            }
        }
        Some((Refinement { meshlets, error, replaces: coarser.len(), keeps_seams }, coarser))
    }

    /// Groups meshlets that share many points or lie close, in the order of their first members.
    fn group(&self, waiting: &[Waiting]) -> Vec<Vec<Waiting>> {
        /// A point that more meshlets share, such as the hub of a fan, says nothing and takes quadratic time.
        const MOST_SHARERS: u32 = 8;
        let mut last_users: PerPoint = vec![0; self.points.len()];
        let mut sharers: PerPoint = vec![0; self.points.len()];
        let mut distinct: Vec<Vec<usize>> = Vec::with_capacity(waiting.len());
        for (number, own) in (1..).zip(waiting) {
            let is_new = |&point: &usize| std::mem::replace(&mut last_users[point], number) != number;
            let points: Vec<usize> = self.points_of(own.meshlet).filter(is_new).collect();
            for &point in &points {
                sharers[point] += 1;
            }
            distinct.push(points);
        }
        // Each meshlet is given as the points that it shares, and two corners of its box.
        let mut places: PerPoint = vec![0; self.points.len()];
        let mut positions = Vec::new();
        let mut indices = Vec::new();
        let mut counts = Vec::new();
        for points in &distinct {
            let start = indices.len();
            let Extent { low, high } = Extent::of(points.iter().map(|&point| self.points[point]));
            indices.extend([0, 1].map(|corner| positions.len() as u32 + corner));
            positions.extend([low, high]);
            for &point in points.iter().filter(|&&point| (2..=MOST_SHARERS).contains(&sharers[point])) {
                if places[point] == 0 {
                    places[point] = positions.len() as u32;
                    positions.push(self.points[point]);
                }
                indices.push(places[point]);
            }
            counts.push((indices.len() - start) as u32);
        }
        let positions =
            VertexDataAdapter::new(bytemuck::cast_slice(&positions), 12, 0).expect("whole positions");
        let mut numbers = vec![0; waiting.len()];
        let count = meshopt::partition_clusters_with_positions(
            &mut numbers,
            &indices,
            &counts,
            &positions,
            GROUP_LEN,
        );
        let mut groups = vec![Vec::new(); count];
        for (own, number) in waiting.iter().zip(numbers) {
            groups[number as usize].push(*own);
        }
        groups.sort_by_key(|group| group[0].meshlet);
        groups
    }
}
