//! Chooses each placed model's level of detail, so that together they fit what the frame has left.
//!
//! A level does some harm, which is about the area in pixels by which its outline is wrong, and has a cost. Each model
//! takes the level with the least harm plus cost, at one price that is raised until the total fits. So detail goes
//! first where it shows least and saves most.

use alloc::{sync::Arc, vec::Vec};
use core::cmp::Reverse;

use grapnel_sim::math::{max, min};

use super::place::{Ground, Instance};
use crate::Load;
use crate::model::Level;

/// An error of up to this many pixels does no harm.
const UNSEEN_ERROR: f32 = 0.6;
/// The harm of leaving a model out, in squares of its radius. It is far more than that of any level.
const LEFT_OUT: f32 = 16.0;
/// The prices that are searched, and how often their range is halved.
const PRICES: [f32; 2] = [0.25, 4e9];
const HALVINGS: u32 = 9;

/// The memory that choosing needs.
#[derive(Default)]
pub(crate) struct DetailChooser {
    /// Indices of the instances, from the one that looks largest.
    order: Vec<usize>,
    /// One instance of each model that has been merged.
    merged: Vec<usize>,
}

/// What the placed models of a view may cost.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub load: Load,
    /// The most triangles that the CPU may place in shared draws.
    pub merged_triangles: u32,
}

/// The harm that is worth doing to save one of each.
#[derive(Clone, Copy, Default)]
struct Prices {
    triangle: f32,
    draw: f32,
    merged_triangle: f32,
}

impl Prices {
    fn of(&self, level: &Level) -> f32 {
        let triangles = level.load.triangles as i32 as f32;
        let draws = level.load.draws as i32 as f32 * self.draw;
        triangles * self.triangle
            + if level.rigid.is_empty() { draws } else { min(draws, triangles * self.merged_triangle) }
    }
}

impl DetailChooser {
    /// Gives each instance its level. Returns their cost, and whether any had to give something up.
    pub(super) fn choose(&mut self, instances: &mut [Instance], allowed: Allowance) -> (Load, bool) {
        self.order.clear();
        self.order.extend(0..instances.len());
        self.order.sort_unstable_by_key(|&index| (Reverse(instances[index].pixels.to_bits()), index));
        let wanted = self.assign(instances, Prices::default(), allowed);
        if wanted.fits(allowed.load) {
            return (wanted, false);
        }

        // Whichever of the two is scarcer is dearer.
        let scarcity = |wanted: u32, allowed: u32| {
            let allowed = max(allowed as f32, 1.0);
            (wanted as f32 / allowed - 1.0).clamp(0.02, 1.0) / allowed
        };
        let triangle = scarcity(wanted.triangles, allowed.load.triangles);
        let draw = scarcity(wanted.draws, allowed.load.draws);
        let merged_triangle = draw * allowed.load.draws as f32 / max(allowed.merged_triangles as f32, 1.0);
        let prices = |bits: u32| {
            let price = f32::from_bits(bits);
            Prices {
                triangle: triangle * price,
                draw: draw * price,
                merged_triangle: merged_triangle * price,
            }
        };
        // Halving between the bits of two floats halves the logarithm of their ratio.
        let [mut too_low, mut enough] = PRICES.map(f32::to_bits);
        for _ in 0..HALVINGS {
            let middle = too_low.midpoint(enough);
            if self.assign(instances, prices(middle), allowed).fits(allowed.load) {
                enough = middle;
            } else {
                too_low = middle;
            }
        }
        (self.assign(instances, prices(enough), allowed), true)
    }

    /// Gives each instance its best level at some prices, and returns their cost.
    fn assign(&mut self, instances: &mut [Instance], prices: Prices, allowed: Allowance) -> Load {
        let mut total = Load::default();
        let mut shadows = 0;
        for (rank, &index) in self.order.iter().enumerate() {
            let instance = &mut instances[index];
            let model = &*instance.model.0;
            // The largest is drawn whatever it costs.
            let mut least =
                if rank == 0 { f32::INFINITY } else { LEFT_OUT * instance.pixels * instance.pixels };
            instance.level = None;
            instance.is_merged = false;
            for (number, level) in model.levels.iter().enumerate() {
                let error = (level.error - model.levels[0].error) * instance.pixels_per_metre;
                let score = max(error - UNSEEN_ERROR, 0.0) * instance.pixels + prices.of(level);
                if score <= least {
                    least = score;
                    instance.level = Some(number);
                }
            }
            if let Some(level) = instance.level {
                total += model.levels[level].load;
                shadows += u32::from(model.footprint.is_some() && !matches!(instance.ground, Ground::None));
            }
        }
        // Shadows take a draw in each slice of the depth buffer.
        self.merge(instances, total + Load { triangles: 2 * shadows, draws: shadows.min(2) }, allowed)
    }

    /// While there are too many draws, has the smallest rigid models share theirs. Returns the new total.
    fn merge(&mut self, instances: &mut [Instance], mut total: Load, allowed: Allowance) -> Load {
        self.merged.clear();
        let mut triangles_left = allowed.merged_triangles;
        for &index in self.order.iter().rev() {
            if total.draws <= allowed.load.draws {
                break;
            }
            let instance = &instances[index];
            let Some(level) = instance.level.map(|level| &instance.model.0.levels[level]) else { continue };
            if level.rigid.is_empty() || level.load.triangles > triangles_left || !instance.can_merge() {
                continue;
            }
            triangles_left -= level.load.triangles;
            total.draws -= level.load.draws;
            if !self.merged.iter().any(|&other| Arc::ptr_eq(&instances[other].model.0, &instance.model.0)) {
                self.merged.push(index);
                total.draws += 2 * instance.model.0.levels[0].pieces.len() as u32;
            }
            instances[index].is_merged = true;
        }
        total
    }
}

impl Instance {
    /// A shared draw is in the world's space, and culls one side only.
    fn can_merge(&self) -> bool {
        !self.is_foreground && self.carrier.is_none() && self.transform.matrix3.determinant() > 0.0
    }
}
