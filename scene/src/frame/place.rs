//! Places models in a frame. They are only noted here; the end of the view poses and draws those that fit.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Affine3, Vec3};
use grapnel_hal::{Color, Light};
use grapnel_sim::animation::{Animator, BoneId, Pose, Transform};
use grapnel_sim::math::{max, sqrt};

use super::Frame;
use super::labels::{ModelName, ModelNames};
use crate::model::Part;
use crate::select::Slice;
use crate::{Camera, Model, Sphere};

/// Bounds grow by this for what the cooker cannot foresee: props, mixed clips, and bones that a game moves.
pub(super) const MARGIN: f32 = 1.25;
/// Unless a game asks for full detail, an error of up to this many pixels does no harm.
const UNSEEN_ERROR: f32 = 0.6;

/// Where a placed model's pose comes from.
#[derive(Clone)]
pub(super) enum Posing {
    Rest,
    /// Index into [`Instances::animators`].
    Animator(usize),
    /// Part of [`Instances::locals`].
    Given(Range<usize>),
}

/// What a placed model's shadow falls on.
#[derive(Clone, Copy)]
pub(super) enum Ground {
    Level,
    Height(f32),
    None,
}

/// One placed model that may be seen, or one part of such a model.
#[derive(Clone)]
pub(super) struct Instance {
    pub model: Model,
    pub name: ModelName,
    /// Index into the model's parts. It is `None` for a model of many, each of which gets an instance of its own.
    pub part: Option<usize>,
    /// Into the world, into the camera's space in the foreground, or onto the carrier's bone.
    pub transform: Affine3,
    /// The earlier instance and the bone that it is attached to.
    pub carrier: Option<(usize, BoneId)>,
    pub is_foreground: bool,
    pub bounds: Sphere,
    /// Pixels across one of the model's own metres.
    pub pixels_per_metre: f32,
    /// Its radius in pixels, or its carrier's.
    pub pixels: f32,
    /// The error in pixels that does it no harm.
    pub unseen_error: f32,
    /// The slice of the depth buffer that it is drawn in.
    pub slice: Slice,
    pub posing: Posing,
    /// Index into [`Instances::animators`] of the one that gives its weights.
    pub animator: Option<usize>,
    /// Part of [`Instances::weights`], with one for each of its part's targets. It is empty if all are at rest.
    pub weights: Range<usize>,
    pub tint: Vec3,
    pub light: Option<Light>,
    pub ground: Ground,
    /// Its level of detail; `None` if the frame has no room for it.
    pub level: Option<usize>,
    /// Whether the CPU places it in a shared draw.
    pub is_merged: bool,
    /// Whether the CPU changes its shape by its weights.
    pub is_morphed: bool,
}

/// A view's placed models. All of it keeps its memory from frame to frame.
#[derive(Default)]
pub(crate) struct Instances {
    pub(super) all: Vec<Instance>,
    pub(super) animators: Vec<Animator>,
    animators_used: usize,
    pub(super) names: ModelNames,
    pub(super) locals: Vec<Transform>,
    /// Each counts from its target's weight at rest.
    pub(super) weights: Vec<f32>,
}

impl Instances {
    pub fn clear(&mut self) {
        self.all.clear();
        self.names.clear();
        self.locals.clear();
        self.weights.clear();
        self.animators_used = 0;
    }
}

/// A model that has just been placed. Its methods say more about how it is drawn, and cost nothing if it is out of
/// sight.
pub struct Placed<'a> {
    instances: &'a mut Instances,
    /// `None` if it is out of sight.
    index: Option<usize>,
}

/// How much a transform enlarges at most.
pub(super) fn scale_of(transform: &Affine3) -> f32 {
    let [x, y, z] = [transform.matrix3.x_axis, transform.matrix3.y_axis, transform.matrix3.z_axis];
    sqrt(max(x.length_squared(), max(y.length_squared(), z.length_squared())))
}

impl Instance {
    /// `pixel` is the metres across a pixel at the model's bounds.
    fn new(
        model: &Model,
        name: ModelName,
        transform: Affine3,
        bounds: Sphere,
        scale: f32,
        pixel: f32,
    ) -> Self {
        Self {
            model: model.clone(),
            name,
            part: only_part(model),
            transform,
            carrier: None,
            is_foreground: false,
            bounds,
            pixels_per_metre: scale / pixel,
            pixels: radius_of(model) * scale / pixel,
            unseen_error: UNSEEN_ERROR,
            slice: Slice::Near,
            posing: Posing::Rest,
            animator: None,
            weights: 0..0,
            tint: Vec3::ONE,
            light: None,
            ground: Ground::Level,
            level: None,
            is_merged: false,
            is_morphed: false,
        }
    }

    pub fn scale(&self) -> f32 {
        scale_of(&self.transform)
    }

    pub fn part(&self) -> Option<&Part> {
        Some(&self.model.0.parts[self.part?])
    }

    /// Whether the frame has room for it. A model of many parts needs none itself.
    pub fn is_drawn(&self) -> bool {
        self.level.is_some() || self.part.is_none()
    }
}

fn only_part(model: &Model) -> Option<usize> {
    (model.0.parts.len() == 1).then_some(0)
}

/// About half a model's size in any one pose.
fn radius_of(model: &Model) -> f32 {
    only_part(model).map_or(model.bounds().radius, |part| model.0.parts[part].radius)
}

pub(super) fn bounds_of(model: &Model, transform: &Affine3, scale: f32) -> Sphere {
    let Sphere { center, radius } = model.bounds();
    Sphere { center: transform.transform_point3(center), radius: radius * scale * MARGIN }
}

impl Frame<'_> {
    /// Draws a model at a [`Transform`] or an [`Affine3`], lit by the level where it stands and with a blob shadow.
    ///
    /// It is at rest unless the result is told otherwise. One that cannot be seen is not posed. The others get the
    /// level of detail that their size on screen and the frame's limit allow.
    pub fn place(&mut self, model: &Model, transform: impl Into<Affine3>) -> Placed<'_> {
        let transform = transform.into();
        let scale = scale_of(&transform);
        let bounds = bounds_of(model, &transform, scale);
        let pixel = self.eye.pixel * max(self.depth(bounds.center), 0.5 * scale * radius_of(model) + 0.01);
        let is_seen = bounds.radius > 0.5 * pixel && self.is_visible(bounds);
        let name = self.name_model(model);
        self.add_instance(is_seen.then(|| Instance::new(model, name, transform, bounds, scale, pixel)))
    }

    /// Draws a model in front of the whole world, as a first-person weapon is, so that it never enters a wall.
    ///
    /// `transform` is in the camera's space, where +X is right, +Y is up and −Z is ahead. What lies from 2 cm to
    /// 8 m ahead shows, through a vertical field of view of `fov_y` radians; a view's last such call sets that for all.
    pub fn place_in_front(&mut self, model: &Model, transform: impl Into<Affine3>, fov_y: f32) -> Placed<'_> {
        let transform = transform.into();
        let scale = scale_of(&transform);
        let bounds = bounds_of(model, &transform, scale);
        let half_height = Camera { fov_y, ..self.shot.camera }.half_height();
        self.foreground = Some(half_height);
        let pixel = 2.0 * half_height / self.viewport.height as f32
            * max(-bounds.center.z - scale * radius_of(model), 0.1);
        let instance = Instance::new(model, self.name_model(model), transform, bounds, scale, pixel);
        self.add_instance(Some(Instance { is_foreground: true, ground: Ground::None, ..instance }))
    }

    fn add_instance(&mut self, instance: Option<Instance>) -> Placed<'_> {
        let instances = &mut self.scene.instances;
        let index = instance.is_some().then_some(instances.all.len());
        instances.all.extend(instance);
        Placed { instances, index }
    }
}

impl Placed<'_> {
    fn change(self, change: impl FnOnce(&mut Instance)) -> Self {
        if let Some(index) = self.index {
            change(&mut self.instances.all[index]);
        }
        self
    }

    /// Whether the model may show in this view.
    pub fn is_visible(&self) -> bool {
        self.index.is_some()
    }

    /// Poses the model, and weighs its morph targets, as its animator stands now.
    pub fn animated(self, animator: &Animator) -> Self {
        if self.index.is_none() {
            return self;
        }
        let slot = self.instances.animators_used;
        match self.instances.animators.get_mut(slot) {
            Some(spare) => spare.clone_from(animator),
            None => self.instances.animators.push(animator.clone()),
        }
        self.instances.animators_used += 1;
        self.change(|instance| {
            instance.posing = Posing::Animator(slot);
            instance.animator = Some(slot);
        })
    }

    /// Gives the model a pose that the game has made. It should stay about within [`Model::bounds`], by which the
    /// model is culled. Its morph targets keep the weights that an earlier [`Self::animated`] gave them.
    pub fn posed(self, pose: &Pose<impl AsRef<[Transform]>>) -> Self {
        if self.index.is_none() {
            return self;
        }
        let first = self.instances.locals.len();
        self.instances.locals.extend_from_slice(pose.0.as_ref());
        let range = first..self.instances.locals.len();
        self.change(|instance| instance.posing = Posing::Given(range))
    }

    /// Draws a prop on one of the model's bones, in the model's light. The prop keeps its own size and colours.
    pub fn attach(self, prop: &Model, bone: BoneId) -> Self {
        self.attach_at(prop, bone, Affine3::IDENTITY)
    }

    /// Draws a prop as [`Self::attach`] does, at an offset in the bone's space.
    pub fn attach_at(self, prop: &Model, bone: BoneId, offset: impl Into<Affine3>) -> Self {
        if let Some(index) = self.index {
            let carrier = &self.instances.all[index];
            let transform = offset.into();
            let prop = Instance {
                model: prop.clone(),
                part: only_part(prop),
                transform,
                carrier: Some((index, bone)),
                pixels_per_metre: carrier.pixels_per_metre * scale_of(&transform),
                posing: Posing::Rest,
                animator: None,
                weights: 0..0,
                tint: Vec3::ONE,
                ground: Ground::None,
                ..*carrier
            };
            self.instances.all.push(prop);
        }
        self
    }

    /// Multiplies the model's colours, as for a team or a flash of pain. White leaves them as they are.
    pub fn tinted(self, color: Color) -> Self {
        self.change(|instance| instance.tint = color.to_vec3())
    }

    /// Lights the model by `light` in place of the level's.
    pub fn lit_by(self, light: Light) -> Self {
        self.change(|instance| instance.light = Some(light))
    }

    /// Takes a coarser level of detail only if the frame has no room for the finest, as suits a model on show.
    pub fn in_full_detail(self) -> Self {
        self.change(|instance| instance.unseen_error = 0.0)
    }

    /// Leaves out the model's blob shadow.
    pub fn without_shadow(self) -> Self {
        self.change(|instance| instance.ground = Ground::None)
    }

    /// Puts the blob shadow on flat ground at this height, for ground that is not part of the level.
    pub fn shadow_at(self, height: f32) -> Self {
        self.change(|instance| instance.ground = Ground::Height(height))
    }
}
