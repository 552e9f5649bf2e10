//! Splits a skinned mesh into runs that each use only a few bones.

use alloc::{vec, vec::Vec};
use serde::{Deserialize, Serialize};

use super::{Vertex, VertexLayout};
use crate::{IndexRange, Rule};

/// A run of a batched mesh that shares a few bones. Batches follow one another with no gaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoneBatch {
    /// The first of its vertices, from which its indices count.
    pub first_vertex: u32,
    /// How many vertices it has.
    pub vertex_count: u32,
    /// Its triangles.
    pub indices: IndexRange,
    /// The bone that each weight of a vertex stands for. Unused places hold zero.
    pub bones: [u8; Self::MAX_BONES],
}

impl BoneBatch {
    /// The most bones in a batch of any layout.
    pub const MAX_BONES: usize = 8;

    /// The positions of its vertices.
    pub fn vertices(&self) -> core::ops::Range<usize> {
        self.first_vertex as usize..self.first_vertex as usize + self.vertex_count as usize
    }
}

/// A mesh's parts in a batched layout.
#[derive(Default)]
pub(super) struct Batched {
    pub vertices: Vec<u8>,
    pub indices: Vec<u16>,
    pub batches: Vec<BoneBatch>,
}

/// Batches triangles in the order given, since order decides how blended ones look. Sorting them by their
/// bones beforehand gives fewer batches.
pub(super) fn split(layout: VertexLayout, vertices: &[Vertex], indices: &[u16]) -> Result<Batched, Rule> {
    let mut out = Batched::default();
    // For each source vertex: the last batch that took it, and its index there.
    let mut copies = vec![(usize::MAX, 0u16); vertices.len()];
    let mut rest = indices;
    while !rest.is_empty() {
        let (palette, count) = longest_run(layout.batch_bones(), vertices, rest);
        Rule::require(count > 0, "a triangle uses more bones than a batch of this layout holds")?;
        let mut batch = BoneBatch {
            first_vertex: (out.vertices.len() / layout.stride()) as u32,
            indices: IndexRange { first: out.indices.len() as u32, count: count as u32 },
            ..BoneBatch::default()
        };
        batch.bones[..palette.len()].copy_from_slice(&palette);
        for &index in &rest[..count] {
            let copy = &mut copies[usize::from(index)];
            if copy.0 != out.batches.len() {
                *copy = (out.batches.len(), batch.vertex_count as u16);
                batch.vertex_count += 1;
                let start = out.vertices.len();
                out.vertices.resize(start + layout.stride(), 0);
                layout.write(&vertices[usize::from(index)], &palette, &mut out.vertices[start..]);
            }
            out.indices.push(copy.1);
        }
        out.batches.push(batch);
        rest = &rest[count..];
    }
    Ok(out)
}

/// The bones of the longest run of triangles that needs at most `most`, and its length in indices.
fn longest_run(most: usize, vertices: &[Vertex], indices: &[u16]) -> (Vec<u8>, usize) {
    let mut palette = Vec::new();
    for (done, triangle) in indices.chunks_exact(3).enumerate() {
        let before = palette.len();
        for (bone, _) in triangle.iter().flat_map(|&index| vertices[usize::from(index)].influences()) {
            if !palette.contains(&bone) {
                palette.push(bone);
            }
        }
        if palette.len() > most {
            palette.truncate(before);
            return (palette, done * 3);
        }
    }
    (palette, indices.len())
}
