//! Builds a model in code.

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::Color;
use grapnel_scene::model::stored::Binding;
use grapnel_sim::animation::{BoneId, Property, Skeleton, Transform};

use crate::ir::{Bound, Model, SkinnedMesh, Surface, Vertex};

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

    /// A box of one colour around the origin.
    pub fn cuboid(size: Vec3, color: Color) -> Self {
        let mut model = Self::default();
        model.add_cuboid(Self::ROOT, Vec3::ZERO, size, color);
        model
    }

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
        let bound = |vertex| Bound { vertex, bones: [bone.0; 2], weight: 1.0 };
        let own = self.mesh.triangles.entry(surface).or_default();
        own.extend(triangles.into_iter().map(|triangle| triangle.map(bound)));
    }

    /// Adds a box of one colour, on surface 0, that follows one bone. Each face shows the whole texture.
    pub fn add_cuboid(&mut self, bone: BoneId, center: Vec3, size: Vec3, color: Color) {
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
            let right = up.cross(normal);
            let [a, b, c, d] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|uv| Vertex {
                position: center + (normal * 0.5 + right * (uv.x - 0.5) - up * (uv.y - 0.5)) * size,
                normal,
                uv,
                color: color.to_array(),
            });
            self.add_triangles(bone, 0, [[a, b, c], [a, c, d]]);
        }
    }
}
