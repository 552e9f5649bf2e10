//! Chooses each placed model's level of detail, so that together they fit what the frame has left.
//!
//! A level does some harm, which is about the area in pixels by which its outline is wrong, and has a cost. Each model
//! takes the level with the least harm plus cost, at one price that is raised until the total fits. So detail goes
//! first where it shows least and saves most.

use alloc::vec::Vec;
use core::cmp::Reverse;

use grapnel_sim::math::{max, min};

use super::place::{Ground, Instance};
use crate::Load;
use crate::effects::Batch;
use crate::model::Level;
use crate::pack::Surface;
use crate::select::Slice;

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
    /// What each shared draw holds.
    merged: Vec<(Surface, Slice)>,
}

/// What the placed models of a view may cost.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub load: Load,
    /// The most triangles that the CPU may place in shared draws, and the most vertices that it may morph.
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
    /// Gives each instance its level. Returns their cost, and whether any had to give something up or share a draw.
    pub(super) fn choose(&mut self, instances: &mut [Instance], allowed: Allowance) -> (Load, bool) {
        self.order.clear();
        self.order.extend((0..instances.len()).filter(|&index| instances[index].part.is_some()));
        grapnel_sim::sort::by_key(&mut self.order, |&index| {
            (Reverse(instances[index].pixels.to_bits()), index)
        });
        let wanted = self.assign(instances, Prices::default(), allowed);
        if wanted.fits(allowed.load) {
            // Sharing draws costs the CPU, so it is given up if the world leaves room.
            return (wanted, !self.merged.is_empty());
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
        let mut morphed = 0;
        for (rank, &index) in self.order.iter().enumerate() {
            let instance = &mut instances[index];
            let levels = &instance.model.0.parts[instance.part.unwrap_or(0)].levels;
            // The largest is drawn whatever it costs.
            let mut least =
                if rank == 0 { f32::INFINITY } else { LEFT_OUT * instance.pixels * instance.pixels };
            instance.level = None;
            instance.is_merged = false;
            // A model gives up detail to go on morphing. If even that is not enough, only the largest goes on.
            let fits = |level: &Level| morphed + level.morphing_vertices <= allowed.merged_triangles;
            let finest = if instance.weights.is_empty() { None } else { levels.iter().position(fits) };
            instance.is_morphed = !instance.weights.is_empty() && (finest.is_some() || morphed == 0);
            for (number, level) in levels.iter().enumerate().skip(finest.unwrap_or(0)) {
                let error = (level.error - levels[0].error) * instance.pixels_per_metre;
                let score = max(error - instance.unseen_error, 0.0) * instance.pixels + prices.of(level);
                if score <= least {
                    least = score;
                    instance.level = Some(number);
                }
            }
            if let Some(level) = instance.level {
                total += levels[level].load;
                morphed += if instance.is_morphed { levels[level].morphing_vertices } else { 0 };
            }
        }
        let shadows = instances.iter().filter(|instance| instance.has_shadow()).count() as u32;
        // Shadows take a draw in each slice of the depth buffer.
        self.merge(instances, total + Load { triangles: 2 * shadows, draws: shadows.min(2) }, allowed)
    }

    /// While there are too many draws, has the smallest rigid parts share theirs. Returns the new total.
    fn merge(&mut self, instances: &mut [Instance], mut total: Load, allowed: Allowance) -> Load {
        self.merged.clear();
        let mut triangles_left = allowed.merged_triangles.min(Batch::MOST_TRIANGLES as u32);
        for &index in self.order.iter().rev() {
            if total.draws <= allowed.load.draws {
                break;
            }
            let instance = &instances[index];
            let Some((part, level)) = instance.part().zip(instance.level) else { continue };
            let level = &part.levels[level];
            if level.rigid.is_empty() || level.load.triangles > triangles_left || !instance.can_merge() {
                continue;
            }
            triangles_left -= level.load.triangles;
            total.draws -= level.load.draws;
            for piece in &level.pieces {
                let shared = (piece.stored.surface, instance.slice);
                if !self.merged.contains(&shared) {
                    self.merged.push(shared);
                    total.draws += 1;
                }
            }
            instances[index].is_merged = true;
        }
        total
    }
}

impl Instance {
    /// A shared draw is in the world's space, and culls one side only.
    fn can_merge(&self) -> bool {
        let is_in_world = !self.is_foreground && self.carrier.is_none();
        is_in_world && !self.is_morphed && self.transform.matrix3.determinant() > 0.0
    }

    fn has_shadow(&self) -> bool {
        self.is_drawn() && self.model.0.footprint.is_some() && !matches!(self.ground, Ground::None)
    }
}
