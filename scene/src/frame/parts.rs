//! Readies the placed models for the choice of detail: finds which parts may be seen, and how large they look.

use alloc::vec::Vec;

use glam::{Affine3, Vec3};
use grapnel_sim::math::{Norm, max, min};

use super::Frame;
use super::place::{Ground, Instance, Instances, MARGIN, bounds_of, scale_of};
use crate::Sphere;
use crate::model::Part;
use crate::select::Slice;

/// A weight that is nearer than this to its rest changes nothing that shows.
const LEAST_WEIGHT: f32 = 1e-3;
/// The largest weight, which keeps vertices finite whatever a game sets.
const MOST_WEIGHT: f32 = 1e3;
/// One end of a model with a larger radius than this, in metres, may be much nearer than its middle.
const LARGE_RADIUS: f32 = 3.0;
/// A part is taken to be at least this many metres from the eye.
const NEAREST: f32 = 0.25;

impl Frame<'_> {
    /// Gives each part that may be seen an instance, with its slice and its weights.
    pub(super) fn prepare_models(&mut self) {
        profiling::scope!("scene::prepare_models");
        let mut instances = core::mem::take(&mut self.scene.instances);
        let mut placed = core::mem::take(&mut self.scene.model_scratch.placed);
        for index in 0..instances.all.len() {
            self.free_prop(&mut instances, index);
            let instance = &instances.all[index];
            match instance.part() {
                None => self.add_parts(&mut instances, index, &mut placed),
                Some(part) if !part.reaches.is_empty() && instance.carrier.is_none() => {
                    let bounds = posed_bounds(&instances, instance, part, &mut placed);
                    self.measure(&mut instances.all[index], bounds);
                }
                Some(part) if part.radius * instance.scale() > LARGE_RADIUS && instance.carrier.is_none() => {
                    let bounds = instance.bounds;
                    self.measure(&mut instances.all[index], bounds);
                }
                Some(_) => {}
            }
        }
        for index in 0..instances.all.len() {
            let instance = &mut instances.all[index];
            instance.slice = if instance.is_foreground {
                Slice::Foreground
            } else {
                self.slice_at(instance.bounds.center)
            };
            instances.weigh(index);
        }
        self.scene.instances = instances;
        self.scene.model_scratch.placed = placed;
    }

    /// Puts a prop in the world if it or its carrier has many parts, since neither then tells how the other looks.
    fn free_prop(&self, instances: &mut Instances, index: usize) {
        let prop = &instances.all[index];
        let Some((carrier, bone)) = prop.carrier else { return };
        let carrier = &instances.all[carrier];
        if carrier.part.is_none() || prop.part.is_none() {
            let transform = instances.socket(carrier, bone) * prop.transform;
            let light = carrier.light;
            let prop = &mut instances.all[index];
            prop.transform = transform;
            prop.light = light;
            prop.carrier = None;
            let bounds = bounds_of(&prop.model, &transform, scale_of(&transform));
            self.measure(prop, bounds);
        }
    }

    fn add_parts(&self, instances: &mut Instances, index: usize, placed: &mut Vec<Affine3>) {
        let mut whole = instances.all[index].clone();
        whole.ground = Ground::None;
        let scale = whole.scale();
        let is_seen = |bounds: Sphere| {
            let is_large = bounds.radius > 0.5 * self.eye.pixel * self.depth(bounds.center);
            whole.is_foreground || (is_large && self.is_visible(bounds))
        };
        for (number, part) in whole.model.0.parts.iter().enumerate() {
            let center = whole.transform.transform_point3(part.bounds.center);
            let mut bounds = Sphere { center, radius: part.bounds.radius * scale * MARGIN };
            if !is_seen(bounds) {
                continue;
            }
            if !part.reaches.is_empty() {
                bounds = posed_bounds(instances, &whole, part, placed);
                if !is_seen(bounds) {
                    continue;
                }
            }
            let mut own = Instance { part: Some(number), ..whole.clone() };
            self.measure(&mut own, bounds);
            instances.all.push(own);
        }
    }

    /// Judges a part's size on screen by its nearest point, since it may be wide and hold many things.
    fn measure(&self, instance: &mut Instance, bounds: Sphere) {
        instance.bounds = bounds;
        if !instance.is_foreground {
            let distance = (bounds.center - self.eye.position).norm() - bounds.radius / MARGIN;
            instance.pixels_per_metre = instance.scale() / (self.eye.pixel * max(distance, NEAREST));
        }
        instance.pixels = instance.part().map_or(0.0, |part| part.radius) * instance.pixels_per_metre;
    }
}

/// A ball in the world around a part as it is posed now.
fn posed_bounds(
    instances: &Instances,
    instance: &Instance,
    part: &Part,
    placed: &mut Vec<Affine3>,
) -> Sphere {
    instances.pose(instance, &part.reach_bones, placed);
    let mut low = Vec3::MAX;
    let mut high = Vec3::MIN;
    let mut largest = 0.0;
    for (bone, reach) in &part.reaches {
        let bone = &placed[bone.index()];
        let center = bone.transform_point3(reach.center);
        low = low.min(center);
        high = high.max(center);
        largest = max(largest, reach.radius * scale_of(bone));
    }
    Sphere { center: low.midpoint(high), radius: (0.5 * (high - low).norm() + largest) * MARGIN }
}

impl Instances {
    /// Samples an instance's weights, and keeps them if any is not at rest.
    fn weigh(&mut self, index: usize) {
        let instance = &self.all[index];
        let (Some(part), Some(slot)) = (instance.part(), instance.animator) else { return };
        let first = self.weights.len();
        for &target in &part.targets {
            let change =
                self.animators[slot].weight(target) - instance.model.rig().skeleton.rest_weight(target);
            let shows = change.abs() >= LEAST_WEIGHT;
            self.weights.push(if shows { max(min(change, MOST_WEIGHT), -MOST_WEIGHT) } else { 0.0 });
        }
        if self.weights[first..].iter().all(|&weight| weight == 0.0) {
            self.weights.truncate(first);
        }
        self.all[index].weights = first..self.weights.len();
    }
}
