//! Small rigid meshes that the CPU places, so that many copies share one draw.

use alloc::vec::Vec;

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::{Beam, FrameVertex, Light, Mesh};
use grapnel_sim::math::Norm;

use crate::effects::{Batch, Shade};

/// A mesh that follows one bone, decoded.
pub(crate) struct RigidMesh {
    /// Each with its normal.
    vertices: Vec<(FrameVertex, Vec3)>,
    triangles: Vec<[u16; 3]>,
}

impl RigidMesh {
    /// A level of detail with more triangles than this is always left to the GPU.
    pub const MOST_TRIANGLES: u32 = 128;

    pub fn new(mesh: &Mesh) -> Self {
        let (vertices, indices) = mesh.decode();
        let vertices = vertices.iter().map(|vertex| {
            let position = Vec3::from(vertex.position.map(f32::from)) * mesh.position_scale;
            let uv = Vec2::from(vertex.uv.map(f32::from)) * mesh.uv_scale;
            (FrameVertex::new(position, uv, vertex.color), Vec3::from(vertex.normal.map(f32::from)).unit())
        });
        Self { vertices: vertices.collect(), triangles: indices.as_chunks().0.into() }
    }

    /// Adds a placed and lit copy to `batch`.
    pub fn add_to(&self, batch: &mut Batch, bone: &Affine3, light: &Light) {
        let to_mesh = bone.matrix3.transpose();
        let beams = light.beams.map(|beam| Beam { direction: (to_mesh * beam.direction).unit(), ..beam });
        let light = Light { beams, ..*light };
        let vertices = self.vertices.iter().map(|(vertex, normal)| {
            let color = Shade::new(&light, *normal).on(vertex.color);
            FrameVertex::new(bone.transform_point3(vertex.position), vertex.uv, color)
        });
        batch.mesh(vertices, &self.triangles);
    }
}
