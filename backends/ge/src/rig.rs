//! The CPU's part in skinning: the batches that come close enough to the camera to need cutting, and swelling.

use glam::{Affine3, Vec3};
use grapnel_hal::{BoneBatch, FrameMemory, Mesh, Vertex, VertexLayout};

use crate::Address;

/// The swell that the second morph target of [`store_swelling`] stands for.
pub(crate) const FULL_SWELL: f32 = 256.0;

/// Stores each vertex of a batched mesh with a second morph target, which is zero but for a position that is the
/// normal times [`FULL_SWELL`]. The GE then gives any swell from that target's weight.
pub(crate) fn store_swelling(data: &mut FrameMemory, mesh: &Mesh) -> Address {
    fn store<const WORDS: usize>(data: &mut FrameMemory, vertices: &[[u32; WORDS]]) -> Address {
        data.store(vertices.len(), |pairs| {
            for (pair, vertex) in pairs.iter_mut().zip(vertices) {
                // The last three words are the normal's bytes and the position's shorts.
                let (normal, mut step) = (vertex[WORDS - 3], [0; WORDS]);
                step[WORDS - 2..]
                    .copy_from_slice(&[(normal & 0xff) << 8 | (normal & 0xff00) << 16, normal >> 8 & 0xff00]);
                *pair = [*vertex, step];
            }
        })
    }
    match mesh.layout {
        VertexLayout::Batched24 => store::<6>(data, bytemuck::cast_slice(&mesh.vertices)),
        _ => store::<7>(data, bytemuck::cast_slice(&mesh.vertices)),
    }
}

/// One batch of a mesh with its bones. It reads only the bytes that it needs of a vertex.
pub(crate) struct Rig<'a> {
    vertices: &'a [u8],
    layout: VertexLayout,
    swell: f32,
    bones: [Affine3; BoneBatch::MAX_BONES],
}

impl<'a> Rig<'a> {
    /// `bone` gives a bone's transform from the mesh's steps.
    pub fn new(mesh: &'a Mesh, batch: &BoneBatch, swell: f32, bone: impl Fn(u8) -> Affine3) -> Self {
        let vertices = &mesh.vertices[batch.vertices().start * mesh.layout.stride()..];
        Self { vertices, layout: mesh.layout, swell, bones: batch.bones.map(bone) }
    }

    /// Where a vertex is.
    pub fn place(&self, index: u16) -> Vec3 {
        let (weights, position, normal) = self.read(index);
        let at_rest = position + normal * self.swell;
        self.blend(weights, |bone| bone.transform_point3(at_rest))
    }

    /// A vertex's unit normal.
    pub fn normal(&self, index: u16) -> Vec3 {
        let (weights, _, normal) = self.read(index);
        self.blend(weights, |bone| bone.matrix3 * normal).normalize_or_zero()
    }

    #[inline(always)]
    fn read(&self, index: u16) -> (&[u8], Vec3, Vec3) {
        let (weights, rest) =
            self.vertices[usize::from(index) * self.layout.stride()..].split_at(self.layout.batch_bones());
        let rest = &rest[8..18];
        let short = |n: usize| f32::from(i16::from_le_bytes([rest[4 + n * 2], rest[5 + n * 2]]));
        let byte = |n: usize| f32::from(rest[n] as i8);
        (weights, Vec3::new(short(0), short(1), short(2)), Vec3::new(byte(0), byte(1), byte(2)))
    }

    #[inline(always)]
    fn blend(&self, weights: &[u8], by: impl Fn(&Affine3) -> Vec3) -> Vec3 {
        let mut sum = Vec3::ZERO;
        for (&weight, bone) in weights.iter().zip(&self.bones) {
            if weight > 0 {
                sum += by(bone) * f32::from(i16::from(weight));
            }
        }
        sum * (1.0 / f32::from(Vertex::FULL_WEIGHT))
    }
}
