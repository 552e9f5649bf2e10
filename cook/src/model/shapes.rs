//! Builds a model in code.

use std::collections::HashMap;

use glam::{Affine3, Vec3};
use grapnel_hal::Color;
use grapnel_scene::model::stored::Binding;
use grapnel_sim::animation::{BoneId, MorphTarget, MorphTargetId, Property, Skeleton, Transform};

use super::charts::bits;
use crate::import::share_surface;
use crate::ir::{Bound, Model, Offset, SkinnedMesh, Surface, Texture, Vertex};
use crate::shapes::cuboid;

impl SkinnedMesh {
    /// Every corner of every triangle.
    pub fn corners(&self) -> impl Iterator<Item = &Bound> + Clone {
        self.triangles.values().flatten().flatten()
    }

    /// The same mesh, skeleton and clips with every length multiplied by `factor`.
    pub fn scaled(mut self, factor: f32) -> Self {
        for corner in self.triangles.values_mut().flatten().flatten() {
            corner.vertex.position *= factor;
        }
        for offset in self.offsets.iter_mut().flatten() {
            offset.position *= factor;
        }
        for bone in self.skeleton.bones_mut() {
            bone.rest.position *= factor;
        }
        for binding in &mut self.bindings {
            binding.bind.translation *= factor;
        }
        let curves = self.clips.iter_mut().flat_map(|clip| &mut clip.curves);
        for curve in curves.filter(|curve| curve.property == Property::Position) {
            for (_, value) in &mut curve.keys {
                *value *= factor;
            }
        }
        self
    }
}

impl Default for Model {
    /// A model with no triangles yet. It has one bone, [`Model::ROOT`], and surface 0 is plain and opaque.
    fn default() -> Self {
        let mut skeleton = Skeleton::default();
        let bone = skeleton.add("origin", None, Transform::IDENTITY);
        let bindings = vec![Binding { bone, bind: Affine3::IDENTITY }];
        let mesh = SkinnedMesh { skeleton, bindings, ..SkinnedMesh::default() };
        Self { textures: Vec::new(), surfaces: vec![Surface::default()], mesh, lit: false }
    }
}

impl Model {
    /// The bone that a default model starts with.
    pub const ROOT: BoneId = BoneId(0);

    /// Adds a bone that turns about `pivot`, a point of the model at rest. In a model that is built this way, a
    /// [`Bound`] names a bone by its number.
    pub fn add_bone(&mut self, name: &str, parent: BoneId, pivot: Vec3) -> BoneId {
        let skeleton = &mut self.mesh.skeleton;
        let above = skeleton.locate(&skeleton.rest_pose(), parent).translation;
        let bone = skeleton.add(name, Some(parent), Transform::at(pivot - above));
        self.mesh.bindings.push(Binding { bone, bind: Affine3::from_translation(-pivot) });
        bone
    }

    /// Adds counter-clockwise triangles that follow one bone. Their corners are points of the model at rest.
    pub fn add_triangles(
        &mut self,
        bone: BoneId,
        surface: usize,
        triangles: impl IntoIterator<Item = [Vertex; 3]>,
    ) {
        let bound = |vertex| Bound { vertex, bones: [bone.0; 2], weight: 1.0, offsets: None };
        let own = self.mesh.triangles.entry(surface).or_default();
        own.extend(triangles.into_iter().map(|triangle| triangle.map(bound)));
    }

    /// Adds [shapes](crate::shapes), or any other model's triangles as they lie in its mesh, to follow one bone.
    pub fn add_part(&mut self, bone: BoneId, part: impl Into<Self>) {
        let Self { textures, surfaces, mesh, .. } = part.into();
        let mut share_texture = |texture: &Texture| {
            self.textures.iter().position(|own| own.image == texture.image).unwrap_or_else(|| {
                self.textures.push(texture.clone());
                self.textures.len() - 1
            })
        };
        let textures: Vec<usize> = textures.iter().map(&mut share_texture).collect();
        for (index, surface) in surfaces.into_iter().enumerate() {
            let Some(triangles) = mesh.triangles.get(&index) else { continue };
            let texture = surface.texture.and_then(|texture| textures.get(texture).copied());
            let surface = share_surface(&mut self.surfaces, Surface { texture, ..surface });
            self.add_triangles(
                bone,
                surface,
                triangles.iter().map(|triangle| triangle.map(|corner| corner.vertex)),
            );
        }
    }

    /// Adds a morph target that moves each corner that the model has so far from its place at rest to `moved(place)`.
    pub fn add_morph_target(&mut self, name: &str, moved: impl Fn(Vec3) -> Vec3) -> MorphTargetId {
        /// Metres along the surface over which a normal's change is measured.
        const STEP: f32 = 1e-3;
        let SkinnedMesh { skeleton, triangles, offsets, .. } = &mut self.mesh;
        let target =
            skeleton.add_morph_target(MorphTarget { name: name.into(), bones: [Self::ROOT; 2], rest: 0.0 });
        // Equal corners go on sharing their offsets, and so stay one vertex.
        let mut known = HashMap::new();
        for corner in triangles.values_mut().flatten().flatten() {
            let Vertex { position, normal, .. } = corner.vertex;
            let goal = moved(position);
            if goal == position {
                continue;
            }
            let before = corner.offsets;
            corner.offsets =
                Some(*known.entry((bits(position), bits(normal), before)).or_insert_with(|| {
                    let (across, along) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
                    let [across, along] = [across, along].map(|axis| moved(position + axis * STEP) - goal);
                    let turned = across.cross(along).normalize_or(normal);
                    let mut own =
                        before.and_then(|index| offsets.get(index as usize)).cloned().unwrap_or_default();
                    own.push(Offset { target, position: goal - position, normal: turned - normal });
                    offsets.push(own);
                    offsets.len() as u32 - 1
                }));
        }
        target
    }

    /// Adds a box of one colour that follows one bone.
    pub fn add_cuboid(&mut self, bone: BoneId, center: Vec3, size: Vec3, color: Color) {
        self.add_part(
            bone,
            cuboid(size).at(center).color(u32::from_be_bytes([0, color.r, color.g, color.b])),
        );
    }
}
