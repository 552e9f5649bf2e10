//! Gives up detail in the frames that would be over the profile's limit.

use glam::Vec3;

use crate::math::{max, min};
use crate::pack::{Role, Tier};
use crate::{Distances, Pack};

/// Shares of the near, middle and far distances. A frame takes the first that fits its limit.
const STEPS: [[f32; 3]; 8] = [
    [1.0, 1.0, 1.0],
    [0.7, 0.75, 1.0],
    [0.4, 0.5, 1.0],
    [0.2, 0.3, 0.85],
    [0.1, 0.2, 0.7],
    [0.0, 0.1, 0.5],
    [0.0, 0.0, 0.35],
    [0.0, 0.0, 0.15],
];
/// A frame goes over its limit rather than lose what is nearer than this many metres.
const LEAST_FAR: f32 = 120.0;
/// Frames between attempts to take a step back. Waiting saves a second walk, and keeps cells from flickering.
const PATIENCE: u32 = 15;
/// An eye that has moved this many metres in a frame is in another place.
const JUMP: f32 = 8.0;

/// How much one view of the last frame gave up.
#[derive(Clone, Copy, Default)]
struct Memory {
    step: usize,
    waited: u32,
    eye: Vec3,
}

/// Shortens the detail distances until a view fits its limit. A new one has no memory, so a frame then depends only
/// on its view.
#[derive(Default)]
pub(crate) struct LodBudget {
    /// For each of a frame's first views. Any more share the last.
    views: [Memory; 4],
    /// The corners of a world with one level of detail, where only a shorter far distance gives anything up.
    plain: Option<[Vec3; 2]>,
}

impl LodBudget {
    pub fn new(pack: &Pack) -> Self {
        let is_finer = |role: &Role| matches!(role, Role::Cells { tier: Tier::Middle | Tier::Near, .. });
        let tree = pack.tree();
        let blocks = tree.nodes[..tree.blocks as usize].iter().map(|block| block.bounds.aabb());
        let plain = (blocks.map(|aabb| [aabb.center - aabb.extent, aabb.center + aabb.extent]))
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .filter(|_| !pack.index().meshes.iter().any(|mesh| is_finer(&mesh.role)));
        Self { plain: plain.map(|corners| corners.map(|corner| corner * tree.unit)), ..Self::default() }
    }

    /// Offers shorter and shorter distances until `fits` takes them. `widest` stands in for an infinite one.
    pub fn until(
        &mut self,
        view: usize,
        eye: Vec3,
        full: Distances,
        widest: f32,
        mut fits: impl FnMut(Distances) -> bool,
    ) {
        let last = &mut self.views[view.min(3)];
        last.waited += 1;
        if core::mem::replace(&mut last.eye, eye).distance_squared(eye) > JUMP * JUMP {
            (last.step, last.waited) = (0, 0);
        } else if last.waited >= PATIENCE {
            (last.step, last.waited) = (last.step.saturating_sub(1), 0);
        }
        let distances = |[near, middle, far]: [f32; 3]| Distances {
            near: full.near * near,
            middle: full.middle * middle,
            far: if far < 1.0 {
                min(full.far, max(min(full.far, widest) * far, LEAST_FAR))
            } else {
                full.far
            },
        };
        let farthest =
            self.plain.map_or(f32::INFINITY, |[low, high]| (eye - low).max(high - eye).length_squared());
        let gives_up = |step: &usize| {
            let far = distances(STEPS[*step]).far;
            self.plain.is_none() || far * far < farthest
        };
        while !fits(distances(STEPS[last.step]))
            && let Some(step) = (last.step + 1..STEPS.len()).find(gives_up)
        {
            (last.step, last.waited) = (step, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_up_detail_at_once_and_returns_a_step_at_a_time() {
        let mut lod_budget = LodBudget::default();
        let mut middle = |eye, most| {
            let mut last = 0.0;
            lod_budget.until(0, eye, Distances { near: 40.0, middle: 100.0, far: 400.0 }, 1e3, |distances| {
                last = distances.middle;
                last <= most
            });
            last
        };
        assert_eq!(middle(Vec3::ZERO, 60.0), 50.0);
        let later: [f32; 15] = core::array::from_fn(|_| middle(Vec3::ZERO, 100.0));
        assert_eq!(later[13..], [50.0, 75.0]);
        assert_eq!(middle(Vec3::X * 50.0, 100.0), 100.0, "a new place starts afresh");
    }

    #[test]
    fn a_plain_world_is_offered_only_distances_that_cut_it() {
        for (side, offers) in [(50.0, 1), (200.0, 4)] {
            let mut lod_budget =
                LodBudget { plain: Some([Vec3::ZERO, Vec3::X * side]), ..LodBudget::default() };
            let mut count = 0;
            lod_budget.until(0, Vec3::ZERO, Distances { near: 40.0, middle: 100.0, far: 380.0 }, 1e3, |_| {
                count += 1;
                false
            });
            assert_eq!(count, offers);
        }
    }
}
