//! Skinning on the CPU, for the batches that come close enough to the camera to need cutting.

use glam::{Affine3, Vec3};
use grapnel_hal::{BoneBatch, Mesh, Vertex, VertexLayout};

/// One batch of a mesh with its bones. It reads only the bytes that it needs of a vertex.
pub(crate) struct Rig<'a> {
    vertices: &'a [u8],
    layout: VertexLayout,
    bones: [Affine3; BoneBatch::MAX_BONES],
}

impl<'a> Rig<'a> {
    /// `bone` gives a bone's transform from the mesh's steps.
    pub fn new(mesh: &'a Mesh, batch: &BoneBatch, bone: impl Fn(u8) -> Affine3) -> Self {
        let vertices = &mesh.vertices[batch.vertices().start * mesh.layout.stride()..];
        Self { vertices, layout: mesh.layout, bones: batch.bones.map(bone) }
    }

    /// Where a vertex is.
    #[inline]
    pub fn place(&self, index: u16) -> Vec3 {
        let bytes = &self.vertex(index)[self.layout.position_offset()..][..6];
        let axis = |n: usize| f32::from(i16::from_le_bytes([bytes[n * 2], bytes[n * 2 + 1]]));
        let at_rest = Vec3::new(axis(0), axis(1), axis(2));
        self.blend(index, |bone| bone.transform_point3(at_rest))
    }

    /// A direction, turned as a vertex is.
    pub fn turn(&self, index: u16, direction: Vec3) -> Vec3 {
        self.blend(index, |bone| bone.matrix3 * direction)
    }

    #[inline(always)]
    fn vertex(&self, index: u16) -> &[u8] {
        &self.vertices[usize::from(index) * self.layout.stride()..]
    }

    #[inline(always)]
    fn blend(&self, index: u16, by: impl Fn(&Affine3) -> Vec3) -> Vec3 {
        let mut sum = Vec3::ZERO;
        for (&weight, bone) in self.vertex(index)[..self.layout.batch_bones()].iter().zip(&self.bones) {
            if weight > 0 {
                sum += by(bone) * f32::from(i16::from(weight));
            }
        }
        sum * (1.0 / f32::from(Vertex::FULL_WEIGHT))
    }
}
