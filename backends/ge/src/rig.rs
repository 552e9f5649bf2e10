//! The CPU's part in skinning: the batches that come close enough to the camera to need cutting, and swelling.

use glam::{Affine3, IVec3, Vec3};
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

/// The vertices of one batch, read a word at a time.
#[derive(Clone, Copy)]
pub(crate) struct BatchVertices<'a> {
    words: &'a [u32],
    /// Words in a vertex. The weights fill the first one or two.
    stride: usize,
}

/// The parts of a batched vertex that decide where it is drawn.
#[derive(Clone, Copy)]
pub(crate) struct BatchVertex {
    /// A byte for each place in the palette.
    weights: [u32; 2],
    /// The normal's bytes and the position's shorts.
    tail: [u32; 3],
}

impl<'a> BatchVertices<'a> {
    pub fn new(mesh: &'a Mesh, batch: &BoneBatch) -> Self {
        let (words, stride) = (bytemuck::cast_slice(&mesh.vertices), mesh.layout.stride() / 4);
        Self { words: &words[batch.vertices().start * stride..], stride }
    }

    #[inline(always)]
    pub fn get(self, index: u16) -> BatchVertex {
        let words = &self.words[usize::from(index) * self.stride..];
        match (self.stride, words) {
            (7, &[low, high, _, _, normal, xy, z, ..]) => {
                BatchVertex { weights: [low, high], tail: [normal, xy, z] }
            }
            (_, &[low, _, _, normal, xy, z, ..]) => BatchVertex { weights: [low, 0], tail: [normal, xy, z] },
            _ => unreachable!("the mesh was validated"),
        }
    }
}

impl BatchVertex {
    #[inline(always)]
    pub fn position(self) -> IVec3 {
        let [_, xy, z] = self.tail;
        IVec3::new((xy as i16).into(), xy as i32 >> 16, (z as i16).into())
    }

    /// Up to 127 long.
    #[inline(always)]
    pub fn normal(self) -> Vec3 {
        let [x, y, z, _] = self.tail[0].to_le_bytes().map(|byte| f32::from(byte as i8));
        Vec3::new(x, y, z)
    }

    /// The first and the last place in the palette that it gives weight to. It gives none to any other.
    #[inline(always)]
    pub fn slots(self) -> (usize, usize) {
        let [low, high] = self.weights;
        let first = |word: u32| (1..4).filter(|byte| word << (8 * byte) == 0).count();
        let last = |word: u32| (1..4).filter(|byte| word >> (8 * byte) != 0).count();
        (
            if low != 0 { first(low) } else { 4 + first(high) },
            if high != 0 { 4 + last(high) } else { last(low) },
        )
    }

    #[inline(always)]
    fn weight(self, slot: usize) -> u8 {
        (self.weights[slot / 4] >> (slot % 4 * 8)) as u8
    }
}

/// One batch of a mesh with its bones.
pub(crate) struct Rig<'a> {
    vertices: BatchVertices<'a>,
    pub swell: f32,
    /// For each place in the palette.
    pub bones: [Affine3; BoneBatch::MAX_BONES],
}

impl<'a> Rig<'a> {
    /// `bone` gives a bone's transform from the mesh's steps.
    pub fn new(mesh: &'a Mesh, batch: &BoneBatch, swell: f32, bone: impl Fn(u8) -> Affine3) -> Self {
        Self { vertices: BatchVertices::new(mesh, batch), swell, bones: batch.bones.map(bone) }
    }

    /// Where a vertex is.
    #[inline(always)]
    pub fn place(&self, index: u16) -> Vec3 {
        let vertex = self.vertices.get(index);
        let at_rest = vertex.position().as_vec3() + vertex.normal() * self.swell;
        self.blend(vertex, |bone| bone.transform_point3(at_rest))
    }

    /// A vertex's unit normal.
    pub fn normal(&self, index: u16) -> Vec3 {
        let vertex = self.vertices.get(index);
        self.blend(vertex, |bone| bone.matrix3 * vertex.normal()).normalize_or_zero()
    }

    #[inline(always)]
    fn blend(&self, vertex: BatchVertex, by: impl Fn(&Affine3) -> Vec3) -> Vec3 {
        let (first, second) = vertex.slots();
        let one = by(&self.bones[first]);
        if second == first {
            return one;
        }
        let share = f32::from(i16::from(vertex.weight(second))) * (1.0 / f32::from(Vertex::FULL_WEIGHT));
        one + (by(&self.bones[second]) - one) * share
    }
}
