//! Quantised triangle meshes.

mod batch;
mod layout;

use alloc::{vec, vec::Vec};
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::batch::BoneBatch;
pub use self::layout::*;
use crate::validate::bounded;
use crate::{Bytes, IndexRange, Limits, Rule};

/// Indexed triangles in the bytes that a device reads. A clone shares them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// How `vertices` are laid out.
    pub layout: VertexLayout,
    /// Aligned to 4 bytes.
    pub vertices: Bytes,
    /// Three `u16` for each triangle, aligned to 2 bytes.
    pub indices: Bytes,
    /// Metres per step of position.
    pub position_scale: f32,
    /// Texture repeats per step of U and V.
    pub uv_scale: Vec2,
    /// The runs of a batched layout; otherwise empty.
    pub batches: Vec<BoneBatch>,
}

impl Mesh {
    /// Lays out vertices. Triangles keep their order.
    pub fn encode(
        layout: VertexLayout,
        vertices: &[Vertex],
        indices: &[u16],
        position_scale: f32,
        uv_scale: Vec2,
    ) -> Result<Self, Rule> {
        Rule::triangles(indices, vertices.len())?;
        Rule::require(vertices.iter().all(|vertex| vertex.weight <= Vertex::FULL_WEIGHT), WEIGHT_RULE)?;
        let (vertices, indices, batches) = if layout.batch_bones() > 0 {
            let split = batch::split(layout, vertices, indices)?;
            (split.vertices, Bytes::copy_of(&split.indices), split.batches)
        } else {
            let mut bytes = vec![0; vertices.len() * layout.stride()];
            for (vertex, bytes) in vertices.iter().zip(bytes.chunks_exact_mut(layout.stride())) {
                layout.write(vertex, &[], bytes);
            }
            (bytes, Bytes::copy_of(indices), Vec::new())
        };
        Ok(Self { layout, vertices: Bytes::copy_of(&vertices), indices, position_scale, uv_scale, batches })
    }

    /// A valid mesh's vertices, and its indices counted from the first of them.
    pub fn decode(&self) -> (Vec<Vertex>, Vec<u16>) {
        let (mut vertices, mut indices) =
            (Vec::with_capacity(self.vertex_count()), Vec::with_capacity(self.indices().len()));
        // Unlike `collect`, `for_each` runs each batch as one plain loop.
        self.decoded_vertices().for_each(|vertex| vertices.push(vertex));
        self.decoded_indices().for_each(|index| indices.push(index));
        (vertices, indices)
    }

    /// A valid mesh in another layout.
    pub fn converted(&self, layout: VertexLayout) -> Result<Self, Rule> {
        let (vertices, indices) = self.decode();
        Self::encode(layout, &vertices, &indices, self.position_scale, self.uv_scale)
    }

    /// How many vertices it has.
    pub fn vertex_count(&self) -> usize {
        self.vertices.len() / self.layout.stride()
    }

    /// A valid mesh's indices.
    pub fn indices(&self) -> &[u16] {
        bytemuck::cast_slice(&self.indices)
    }

    /// The range of all its triangles.
    pub fn whole(&self) -> IndexRange {
        IndexRange { first: 0, count: (self.indices.len() / 2) as u32 }
    }

    /// One vertex of a valid mesh, counted from the start of `batch`. A mesh without batches takes the default one.
    pub fn vertex(&self, batch: &BoneBatch, index: u16) -> Vertex {
        let stride = self.layout.stride();
        self.layout.read(
            &self.vertices[(batch.vertices().start + usize::from(index)) * stride..][..stride],
            &batch.bones,
        )
    }

    /// Its batches, or one that holds all of it.
    fn runs(&self) -> impl Iterator<Item = BoneBatch> {
        let whole = BoneBatch {
            vertex_count: self.vertex_count() as u32,
            indices: self.whole(),
            ..BoneBatch::default()
        };
        self.batches.iter().copied().chain(self.batches.is_empty().then_some(whole))
    }

    /// The indices of [`Self::decode`], with no allocation.
    pub fn decoded_indices(&self) -> impl Iterator<Item = u16> {
        self.runs().flat_map(|batch| {
            self.indices()[batch.indices.range()].iter().map(move |index| index + batch.first_vertex as u16)
        })
    }

    /// The vertices of [`Self::decode`], with no allocation.
    pub fn decoded_vertices(&self) -> impl Iterator<Item = Vertex> {
        self.runs().flat_map(move |batch| {
            let stride = self.layout.stride();
            let bytes = &self.vertices[batch.vertices().start * stride..batch.vertices().end * stride];
            bytes.chunks_exact(stride).map(move |bytes| self.layout.read(bytes, &batch.bones))
        })
    }

    /// Checks every rule for a mesh, and returns how many bones a draw must give it.
    pub fn validate(&self, limits: &Limits) -> Result<u32, Rule> {
        let (stride, count) = (self.layout.stride(), self.vertex_count());
        Rule::require(self.vertices.len() == count * stride, "the vertex bytes are not whole vertices")?;
        Rule::require(self.vertices.is_aligned_to(4), "vertices must be aligned to 4 bytes")?;
        let indices: &[u16] = bytemuck::try_cast_slice(&self.indices)
            .map_err(|_| Rule::Malformed("indices must be whole, aligned 16-bit numbers"))?;
        Rule::limit("the vertex count", count, limits.vertices)?;
        Rule::value(
            self.position_scale > 0.0 && self.position_scale <= 16.0,
            "position_scale",
            "over 0, up to 16",
        )?;
        bounded("uv_scale", self.uv_scale.as_ref())?;

        // An axis's top bit is set in the union exactly when some coordinate is over `MAX_UV`.
        let words: &[u32] = bytemuck::cast_slice(&self.vertices);
        let uvs = words.chunks_exact(stride / 4).map(|vertex| vertex[self.layout.batch_bones() / 4]);
        Rule::value(
            uvs.fold(0, |all, uv| all | uv) & 0x8000_8000 == 0,
            "a texture coordinate",
            "at most 32767",
        )?;

        if self.layout.batch_bones() > 0 {
            self.validate_batches(indices)?;
        } else {
            Rule::require(self.batches.is_empty(), "only a batched layout has batches")?;
            Rule::triangles(indices, count)?;
        }
        if !self.layout.is_skinned() {
            return Ok(0);
        }
        let mut last_bone = self.batches.iter().flat_map(|batch| batch.bones).max().unwrap_or(0);
        if self.layout.batch_bones() > 0 {
            // Their weights have been checked, and their bones are their batches'.
            let at = self.layout.normal_offset();
            Rule::require(
                self.vertices
                    .chunks_exact(stride)
                    .all(|vertex| vertex[at] | vertex[at + 1] | vertex[at + 2] != 0),
                NORMAL_RULE,
            )?;
        } else {
            for vertex in self.decoded_vertices() {
                Rule::require(vertex.weight <= Vertex::FULL_WEIGHT, WEIGHT_RULE)?;
                Rule::require(vertex.normal != [0; 3], NORMAL_RULE)?;
                last_bone = last_bone.max(vertex.bones[0]).max(vertex.bones[1]);
            }
        }
        Rule::limit("the bone count", usize::from(last_bone) + 1, limits.bones)?;
        Ok(u32::from(last_bone) + 1)
    }

    fn validate_batches(&self, indices: &[u16]) -> Result<(), Rule> {
        const TILING_RULE: &str = "batches must cover the vertices and indices in order, with no gaps";
        let mut next = (0, 0);
        for batch in &self.batches {
            Rule::require((batch.first_vertex as usize, batch.indices.first as usize) == next, TILING_RULE)?;
            Rule::bounds("vertices", batch.first_vertex, batch.vertex_count, self.vertex_count())?;
            Rule::bounds("indices", batch.indices.first, batch.indices.count, indices.len())?;
            Rule::triangles(&indices[batch.indices.range()], batch.vertex_count as usize)?;
            next = (batch.vertices().end, batch.indices.range().end);
        }
        Rule::require(next == (self.vertex_count(), indices.len()), TILING_RULE)?;
        for vertex in self.vertices.chunks_exact(self.layout.stride()) {
            let used = vertex[..self.layout.batch_bones()].iter().filter(|&&weight| weight > 0);
            let (count, sum) =
                used.fold((0, 0), |(count, sum), &weight| (count + 1, sum + u32::from(weight)));
            Rule::require(count <= 2 && sum == u32::from(Vertex::FULL_WEIGHT), WEIGHT_RULE)?;
        }
        Ok(())
    }
}

const NORMAL_RULE: &str = "a skinned vertex needs a normal";
const WEIGHT_RULE: &str = "a vertex has at most two weights, and they add up to 128";
