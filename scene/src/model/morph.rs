//! Changes a piece's shape by its morph targets. Not every device can, so the CPU also poses and lights the result.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::{CommandList, FrameVertex, Geometry, Light, Mesh, MeshId, Span, Vertex};
use grapnel_sim::math::Norm;

use super::stored::{Morph, VertexOffset};
use crate::effects::Shade;

/// The mesh of a piece that has morph targets, decoded.
pub(crate) struct MorphingMesh {
    id: MeshId,
    vertices: Vec<Vertex>,
    indices: Vec<u16>,
    position_scale: f32,
    uv_scale: Vec2,
}

impl MorphingMesh {
    pub fn new(id: MeshId, mesh: &Mesh) -> Self {
        let (vertices, indices) = mesh.decode();
        Self { id, vertices, indices, position_scale: mesh.position_scale, uv_scale: mesh.uv_scale }
    }
}

/// What all of a piece's morph targets add to one vertex.
#[derive(Clone, Copy, Default)]
pub(crate) struct Offset {
    /// In the mesh's metres.
    pub position: Vec3,
    /// In the units of [`Vertex::normal`].
    pub normal: Vec3,
}

/// A piece that is in a list as geometry, with the skinned draw that it stands for.
#[derive(Clone)]
pub(crate) struct MorphedDraw {
    pub geometry: Geometry,
    pub mesh: MeshId,
    pub light: Light,
    pub bones: Span<Affine3>,
    /// Part of [`MorphedDraws::offsets`], with one for each vertex.
    pub offsets: Range<usize>,
}

/// A frame's morphed pieces, which a look may draw again in its own way. It keeps its memory from frame to frame.
#[derive(Default)]
pub(crate) struct MorphedDraws {
    pub draws: Vec<MorphedDraw>,
    pub offsets: Vec<Offset>,
}

impl MorphedDraws {
    pub fn clear(&mut self) {
        self.draws.clear();
        self.offsets.clear();
    }

    /// Adds a mesh to the list's vertices, with each morph at a weight that counts from its rest.
    pub fn add<'a>(
        &mut self,
        list: &mut CommandList,
        mesh: &MorphingMesh,
        morphs: impl Iterator<Item = (&'a Morph, f32)>,
        light: Light,
        bones: Span<Affine3>,
    ) -> Geometry {
        let first = self.offsets.len();
        self.offsets.resize(first + mesh.vertices.len(), Offset::default());
        let sums = &mut self.offsets[first..];
        for (morph, weight) in morphs {
            let position_scale = weight * morph.position_scale;
            let normal_scale = weight * (VertexOffset::NORMAL_SCALE * 127.0);
            for offset in &morph.offsets {
                if let Some(sum) = sums.get_mut(usize::from(offset.vertex)) {
                    sum.position += Vec3::from(offset.position.map(f32::from)) * position_scale;
                    sum.normal += Vec3::from(offset.normal.map(f32::from)) * normal_scale;
                }
            }
        }
        let palette = &list.bones[bones.range()];
        let vertices = mesh.vertices.iter().zip(&*sums).map(|(vertex, sum)| {
            let position = Vec3::from(vertex.position.map(f32::from)) * mesh.position_scale + sum.position;
            let normal = Vec3::from(vertex.normal.map(f32::from)) + sum.normal;
            let (position, normal) = posed(vertex, position, normal, palette);
            let color = Shade::new(&light, normal).on(vertex.color).with_alpha(vertex.color.a);
            FrameVertex::new(position, Vec2::from(vertex.uv.map(f32::from)) * mesh.uv_scale, color)
        });
        let geometry = Geometry {
            vertices: Span::append(&mut list.vertices, vertices),
            indices: Span::append(&mut list.indices, mesh.indices.iter().copied()),
        };
        self.draws.push(MorphedDraw {
            geometry,
            mesh: mesh.id,
            light,
            bones,
            offsets: first..self.offsets.len(),
        });
        geometry
    }
}

/// Where a vertex's bones take a position, and the unit vector that they make of a normal.
#[inline]
fn posed(vertex: &Vertex, position: Vec3, normal: Vec3, bones: &[Affine3]) -> (Vec3, Vec3) {
    let by = |bone: u8| match bones.get(usize::from(bone)) {
        Some(bone) => (bone.transform_point3(position), bone.transform_vector3(normal)),
        None => (position, normal),
    };
    let (mut position, mut normal) = by(vertex.bones[0]);
    if vertex.weight < Vertex::FULL_WEIGHT {
        let second = by(vertex.bones[1]);
        let share = f32::from(vertex.weight) / f32::from(Vertex::FULL_WEIGHT);
        position = second.0.lerp(position, share);
        normal = second.1.lerp(normal, share);
    }
    (position, normal.unit_or(Vec3::Y))
}
