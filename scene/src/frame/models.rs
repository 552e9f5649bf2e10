//! Poses, lights and draws the placed models that have been given a level of detail.

use alloc::vec::Vec;

use glam::{Affine3, Vec3};
use grapnel_hal::{Beam, Blend, Color, Cull, Draw, Light, Shape, Span};
use grapnel_sim::animation::{BoneId, Transform};
use grapnel_sim::math::{Norm, min, ramp};

use super::batches::{Contents, Stage};
use super::place::{Ground, Instance, Instances, Posing};
use super::{Actor, Frame};
use crate::effects::{SoftSprite, faded};
use crate::model::stored::{Binding, Shading};
use crate::model::{Level, MorphedDraws};
use crate::probes::{self, Sample};

/// A shadow has faded out when its model is this many metres above where it would stand.
const SHADOW_HEIGHT: f32 = 6.0;
const SHADOW_OPACITY: f32 = 0.5;

/// The memory that drawing models needs.
#[derive(Default)]
pub(crate) struct ModelScratch {
    /// From each bone of the model in hand to the world.
    pub(super) placed: Vec<Affine3>,
    /// The view's blended pieces, each with the depth of its front and its place among them.
    pub(super) blended: Vec<(f32, usize, Actor)>,
    /// The morphed pieces of all the frame's views.
    pub morphed: MorphedDraws,
}

impl Instances {
    fn local(&self, instance: &Instance, bone: BoneId) -> Transform {
        let rest = || instance.model.rig().skeleton.bones()[bone.index()].rest;
        match &instance.posing {
            Posing::Rest => rest(),
            Posing::Animator(slot) => self.animators[*slot].local(bone),
            Posing::Given(range) => {
                self.locals[range.clone()].get(bone.index()).copied().unwrap_or_else(rest)
            }
        }
    }

    /// From one of an instance's bones to the world.
    pub(super) fn socket(&self, instance: &Instance, bone: BoneId) -> Affine3 {
        instance.transform * instance.model.rig().skeleton.locate_by(bone, |link| self.local(instance, link))
    }

    /// Places some bones, which come after their parents. The others are not sampled.
    pub(super) fn pose(&self, instance: &Instance, chosen: &[BoneId], placed: &mut Vec<Affine3>) {
        let bones = instance.model.rig().skeleton.bones();
        if placed.len() < bones.len() {
            placed.resize(bones.len(), Affine3::IDENTITY);
        }
        for &bone in chosen {
            let parent = bones[bone.index()].parent.filter(|parent| *parent < bone);
            let parent = parent.map_or(&instance.transform, |parent| &placed[parent.index()]);
            placed[bone.index()] = *parent * Affine3::from(self.local(instance, bone));
        }
    }
}

fn tinted(light: Light, tint: Vec3) -> Light {
    let scaled = |color: Vec3| (color * tint).map(|channel| min(channel, 1.0));
    Light {
        ambient: scaled(light.ambient),
        beams: light.beams.map(|beam| Beam { color: scaled(beam.color), ..beam }),
    }
}

impl Frame<'_> {
    /// The level's light on a model at `point`. Without light probes there, it is that of the open air.
    pub fn light_at(&self, point: Vec3) -> Light {
        let sample = self.scene.probes.as_ref().and_then(|blob| probes::sample(blob, point));
        let Sample { tint, sunlit } = sample.unwrap_or(Sample::OPEN);
        let mut light = self.scene.lighting.at(sunlit, -self.eye.forward);
        let sun = light.beams[0];
        light = tinted(light, tint);
        light.beams[0] = sun;
        light
    }

    /// Adds the placed models to the view's actors, with their shadows under whatever else is blended.
    pub(super) fn draw_models(&mut self) {
        profiling::scope!("scene::draw_models");
        let mut instances = core::mem::take(&mut self.scene.instances);
        let mut scratch = core::mem::take(&mut self.scene.model_scratch);
        if self.view_number == 0 {
            scratch.morphed.clear();
        }
        for index in 0..instances.all.len() {
            self.settle(&mut instances, index);
            let instance = &instances.all[index];
            if let Some((part, level)) = instance.part().zip(instance.level) {
                let level = &part.levels[level];
                instances.pose(instance, &level.bones, &mut scratch.placed);
                instances.names.label(self.list, instance, &instances.all);
                self.draw_pieces(instance, level, &instances.weights[instance.weights.clone()], &mut scratch);
            }
            if instance.is_drawn() {
                self.draw_shadow(instance);
            }
        }
        self.flush_batches(Stage::OnSurfaces);
        scratch.blended.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        self.scene.actors.extend(scratch.blended.drain(..).map(|(_, _, actor)| actor));
        self.flush_batches(Stage::InTheAir);
        self.scene.instances = instances;
        self.scene.model_scratch = scratch;
    }

    /// Gives an instance its light, and moves a prop onto its carrier's bone.
    fn settle(&self, instances: &mut Instances, index: usize) {
        let instance = &instances.all[index];
        if !instance.is_drawn() {
            return;
        }
        if let Some((carrier, bone)) = instance.carrier {
            let carrier = &instances.all[carrier];
            let transform = instances.socket(carrier, bone) * instance.transform;
            let light = carrier.light;
            let level = instance.level.filter(|_| carrier.is_drawn());
            let prop = &mut instances.all[index];
            (prop.transform, prop.light, prop.level) = (transform, light, level);
        } else if instance.light.is_none() {
            let mut light = self.light_at(if instance.is_foreground {
                self.eye.position
            } else {
                instance.bounds.center
            });
            if instance.is_foreground {
                for beam in &mut light.beams {
                    beam.direction =
                        self.shot.camera.view_from_world.transform_vector3(beam.direction).unit();
                }
            }
            instances.all[index].light = Some(light);
        }
    }

    fn draw_pieces(
        &mut self,
        instance: &Instance,
        level: &Level,
        weights: &[f32],
        scratch: &mut ModelScratch,
    ) {
        let slice = instance.slice;
        let targets = instance.part().map_or(&[][..], |part| &part.targets);
        self.come_near(slice, self.depth(instance.bounds.center) - instance.bounds.radius);
        let is_mirrored = instance.transform.matrix3.determinant() < 0.0;
        for (number, piece) in level.pieces.iter().enumerate() {
            let stored = &piece.stored;
            let mut material = self.scene.material(&stored.surface, self.shot.seconds);
            if is_mirrored && material.cull == Cull::Back {
                material.cull = Cull::Front;
            }
            let even = |ambient| Light { ambient: Vec3::splat(ambient), ..Light::default() };
            let light = match stored.shading {
                Shading::Lit => instance.light.unwrap_or_default(),
                Shading::Unlit => even(0.5),
                Shading::Baked => even(1.0),
            };
            let light = tinted(light, instance.tint);
            let bone = |binding: &Binding| scratch.placed[binding.bone.index()] * binding.bind;
            if instance.is_merged {
                if let Some(batch) = self.scene.batches.get(material, Contents::Models, slice, true) {
                    let bone = |number| stored.bindings.get(number).map_or(Affine3::IDENTITY, bone);
                    level.rigid[number].add_to(batch, bone, &light);
                }
                continue;
            }
            let bones = Span::append(&mut self.list.bones, stored.bindings.iter().map(bone));
            let mut shape = Shape::Skinned { mesh: piece.id, light, bones };
            if let Some(mesh) = piece.morphing.as_ref().filter(|_| instance.is_morphed) {
                let morphs = stored.morphs.iter().filter_map(|morph| {
                    let weight = weights[targets.binary_search(&morph.target).ok()?];
                    (weight != 0.0).then_some((morph, weight))
                });
                if morphs.clone().next().is_some() {
                    shape = Shape::Geometry(scratch.morphed.add(self.list, mesh, morphs, light, bones));
                }
            }
            let draw = Draw { material, shape };
            let actor = Actor { draw, picks: None, slice };
            match self.list[bones].first().filter(|_| !material.blend.writes_depth()) {
                Some(bone) => {
                    let center = bone.transform_point3(stored.bounds.center);
                    let depth = if instance.is_foreground { -center.z } else { self.depth(center) };
                    let front = depth - stored.bounds.radius * bone.matrix3.x_axis.norm();
                    scratch.blended.push((front, scratch.blended.len(), actor));
                }
                None => self.scene.actors.push(actor),
            }
        }
    }

    fn draw_shadow(&mut self, instance: &Instance) {
        let Some(footprint) = instance.model.0.footprint else { return };
        if footprint.radii.max_element() * instance.pixels_per_metre < 2.0 {
            return;
        }
        let scale = instance.scale();
        let from = instance.transform.transform_point3(footprint.center);
        let standing = footprint.center.y.abs() * scale;
        let (point, normal) = match instance.ground {
            Ground::Height(height) => (from.with_y(height), Vec3::Y),
            Ground::Level => {
                // A model may sink a little into the floor, so the ray starts above its middle.
                let start = from + Vec3::Y * (0.25 * scale * footprint.radii.min_element());
                let level = self.scene.collision.as_ref();
                let hit = level.and_then(|level| level.ray(start, Vec3::NEG_Y, standing + SHADOW_HEIGHT));
                let Some(hit) = hit else { return };
                (hit.point, hit.normal)
            }
            Ground::None => return,
        };
        let fade = ramp(SHADOW_HEIGHT, 0.0, from.y - point.y - standing);
        let radii = footprint.radii * scale;
        let across = normal.cross(instance.transform.matrix3.z_axis).unit_or(normal.any_orthonormal_vector());
        let axes = [across * radii.x, across.cross(normal) * radii.y];
        let centre = point + normal * self.eye.lift(point);
        let material = self.soft_material(Blend::Blended);
        let slice = self.slice_at(point);
        if let Some(batch) = self.scene.batches.get(material, Contents::Shadows, slice, true) {
            batch.sprite(SoftSprite::Blot, centre, axes, faded(Color::BLACK, SHADOW_OPACITY * fade * fade));
        }
    }
}
