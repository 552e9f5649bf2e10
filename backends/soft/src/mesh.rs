//! Meshes, rearranged so that 16 triangles or vertices load without a gather.

use glam::Vec2;
use grapnel_hal::{FrameVertex, Mesh, Vertex};

use crate::lanes::{LANES, Stored};

/// A `Static16` vertex.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct StaticVertex {
    uv: [u16; 2],
    color: grapnel_hal::Color,
    position: [i16; 4],
}

impl StaticVertex {
    /// All but its position.
    #[inline(always)]
    pub fn surface(&self, uv_scale: Vec2) -> FrameVertex {
        FrameVertex {
            uv: Vec2::from(self.uv.map(f32::from)) * uv_scale,
            color: self.color,
            ..Default::default()
        }
    }
}

/// The corners of 16 triangles: X, Y and Z of the first, then of the others, two 16-bit numbers to a lane.
///
/// Transforming a shared vertex again for each triangle costs less than looking it up.
pub type TrianglePack = [Stored; 5];

/// Sixteen skinned vertices.
pub struct VertexPack {
    /// Floats, in metres.
    pub position: [Stored; 3],
    /// Floats.
    pub normal: [Stored; 3],
    /// Floats.
    pub uv: [Stored; 2],
    pub color: Stored,
    /// Its part of [`PackedMesh::influences`].
    pub influences: std::ops::Range<usize>,
}

/// A bone that moves some of a [`VertexPack`].
pub struct Influence {
    pub bone: usize,
    /// Floats from 0 to 1.
    pub weights: Stored,
}

pub struct PackedMesh {
    pub source: Mesh,
    /// Of a static mesh.
    pub triangles: Vec<TrianglePack>,
    /// Of a skinned mesh.
    pub vertices: Vec<VertexPack>,
    pub influences: Vec<Influence>,
}

impl PackedMesh {
    pub fn new(mesh: &Mesh) -> Self {
        let mut packed = Self {
            source: mesh.clone(),
            triangles: Vec::new(),
            vertices: Vec::new(),
            influences: Vec::new(),
        };
        if mesh.layout.is_skinned() {
            for vertices in bytemuck::cast_slice::<u8, Vertex>(&mesh.vertices).chunks(LANES) {
                packed.push_vertices(vertices);
            }
        } else {
            let vertices: &[StaticVertex] = bytemuck::cast_slice(&mesh.vertices);
            let packs = mesh.indices().as_chunks().0.chunks(LANES);
            packed.triangles = packs.map(|triangles| pack_triangles(vertices, triangles)).collect();
        }
        packed
    }

    fn push_vertices(&mut self, vertices: &[Vertex]) {
        let lanes =
            |bits: &dyn Fn(&Vertex) -> i32| Stored(std::array::from_fn(|i| vertices.get(i).map_or(0, bits)));
        let floats = |value: &dyn Fn(&Vertex) -> f32| lanes(&|vertex| value(vertex).to_bits() as i32);
        let first = self.influences.len();
        let bones =
            vertices.iter().flat_map(Vertex::influences).fold(0u64, |bones, (bone, _)| bones | 1 << bone);
        self.influences.extend(crate::lanes::set_bits(bones).map(|bone| {
            let weights = floats(&|vertex| {
                let own = vertex.influences().filter(|&(own, _)| usize::from(own) == bone);
                own.map(|(_, weight)| f32::from(weight) / f32::from(Vertex::FULL_WEIGHT)).sum()
            });
            Influence { bone, weights }
        }));
        let Mesh { position_scale, uv_scale, .. } = self.source;
        self.vertices.push(VertexPack {
            position: [0, 1, 2].map(|i| floats(&|vertex| f32::from(vertex.position[i]) * position_scale)),
            normal: [0, 1, 2].map(|i| floats(&|vertex| f32::from(vertex.normal[i]))),
            uv: [0, 1].map(|i| floats(&|vertex| f32::from(vertex.uv[i]) * uv_scale[i])),
            color: lanes(&|vertex| i32::from_le_bytes(vertex.color.to_array())),
            influences: first..self.influences.len(),
        });
    }
}

fn pack_triangles(vertices: &[StaticVertex], triangles: &[[u16; 3]]) -> TrianglePack {
    let mut pack = TrianglePack::default();
    for (lane, triangle) in triangles.iter().enumerate() {
        let [a, b, c] = triangle.map(|index| vertices[usize::from(index)].position);
        let pairs = [[a[0], a[1]], [a[2], b[0]], [b[1], b[2]], [c[0], c[1]], [c[2], 0]];
        for (words, [low, high]) in pack.iter_mut().zip(pairs) {
            words.0[lane] = i32::from(low as u16) | i32::from(high) << 16;
        }
    }
    pack
}
