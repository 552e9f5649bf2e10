//! Small rigid meshes that the CPU places, so that many copies share one draw.

use alloc::vec::Vec;

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::{Beam, FrameVertex, Light, Mesh};
use grapnel_sim::math::Norm;

use crate::effects::{Batch, Shade};

/// A mesh each of whose vertices follows one bone, decoded.
pub(crate) struct RigidMesh {
    /// Each with its normal.
    vertices: Vec<(FrameVertex, Vec3)>,
    /// The vertices in turn, as runs that follow one bone: that bone, and how many they are.
    runs: Vec<(u8, u16)>,
    triangles: Vec<[u16; 3]>,
}

impl RigidMesh {
    /// A level of detail with more triangles than this for each bone is always left to the GPU.
    pub const MOST_TRIANGLES: u32 = 128;

    /// `None` if a vertex follows two bones, or if a batch might have no room for the vertices.
    pub fn new(mesh: &Mesh) -> Option<Self> {
        let (vertices, indices) = mesh.decode();
        let is_rigid = vertices.iter().all(|vertex| vertex.bones[0] == vertex.bones[1]);
        if !is_rigid || vertices.len() > indices.len().min(u16::MAX.into()) {
            return None;
        }
        let runs =
            vertices.chunk_by(|a, b| a.bones == b.bones).map(|run| (run[0].bones[0], run.len() as u16));
        let decoded = vertices.iter().map(|vertex| {
            let position = Vec3::from(vertex.position.map(f32::from)) * mesh.position_scale;
            let uv = Vec2::from(vertex.uv.map(f32::from)) * mesh.uv_scale;
            (FrameVertex::new(position, uv, vertex.color), Vec3::from(vertex.normal.map(f32::from)).unit())
        });
        Some(Self {
            vertices: decoded.collect(),
            runs: runs.collect(),
            triangles: indices.as_chunks().0.into(),
        })
    }

    /// Adds a placed and lit copy to `batch`. `bone` gives the transform to the world for each of its bones.
    pub fn add_to(&self, batch: &mut Batch, bone: impl Fn(usize) -> Affine3, light: &Light) {
        let mut left = &self.vertices[..];
        let vertices = self.runs.iter().flat_map(|&(number, count)| {
            let run;
            (run, left) = left.split_at(count.into());
            let bone = bone(number.into());
            let to_mesh = bone.matrix3.transpose();
            let beams = light.beams.map(|beam| Beam { direction: (to_mesh * beam.direction).unit(), ..beam });
            let light = Light { beams, ..*light };
            run.iter().map(move |(vertex, normal)| {
                let color = Shade::new(&light, *normal).on(vertex.color);
                FrameVertex::new(bone.transform_point3(vertex.position), vertex.uv, color)
            })
        });
        batch.mesh(vertices, &self.triangles);
    }
}
