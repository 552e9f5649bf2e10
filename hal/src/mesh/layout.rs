//! The vertex layouts and their codec.

use bytemuck::{Pod, Zeroable, bytes_of, pod_read_unaligned};
use serde::{Deserialize, Serialize};

use super::BoneBatch;
use crate::Color;

/// A quantised vertex with every attribute that any layout has; in memory, [`VertexLayout::Skinned20`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In steps of [`Mesh::uv_scale`](super::Mesh::uv_scale), up to [`Self::MAX_UV`].
    pub uv: [u16; 2],
    /// A static vertex's lit colour at half scale, or a skinned one's own colour before light.
    pub color: Color,
    /// In steps of [`Mesh::position_scale`](super::Mesh::position_scale).
    pub position: [i16; 3],
    /// The two bones that move it.
    pub bones: [u8; 2],
    /// Of any length but zero.
    pub normal: [i8; 3],
    /// The first bone's share of [`Self::FULL_WEIGHT`]; the second has the rest.
    pub weight: u8,
}

impl Vertex {
    /// The largest texture coordinate, which reads the same as a signed or an unsigned number.
    pub const MAX_UV: u16 = i16::MAX as u16;
    /// The sum of a vertex's weights.
    pub const FULL_WEIGHT: u8 = 128;

    /// The bones that have any weight, each with its weight.
    pub fn influences(&self) -> impl Iterator<Item = (u8, u8)> + use<> {
        let weights = [self.weight, Self::FULL_WEIGHT.saturating_sub(self.weight)];
        self.bones.into_iter().zip(weights).filter(|&(_, weight)| weight > 0)
    }
}

impl Default for Vertex {
    fn default() -> Self {
        Self { color: Color::NEUTRAL, normal: [0, 127, 0], weight: Self::FULL_WEIGHT, ..Self::zeroed() }
    }
}

/// How vertices lie in memory, little-endian. The number in each name is its stride.
///
/// | Layout | Weights, u8 | UV, 2 × u16 | Colour | Normal, 3 × i8 | Position, 3 × i16 | Bones, 2 × u8 |
/// |---|---|---|---|---|---|---|
/// | `Static12` | | at 0 | 5-6-5, red low, at 4 | | at 6 | |
/// | `Static16` | | at 0 | RGBA at 4 | | at 8 | |
/// | `Skinned20` | one at 19 | at 0 | RGBA at 4 | at 16 | at 8 | at 14 |
/// | `Batched24` | four at 0 | at 4 | RGBA at 8 | at 12 | at 16 | |
/// | `Batched28` | eight at 0 | at 8 | RGBA at 12 | at 16 | at 20 | |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VertexLayout {
    /// Static, with opaque 16-bit colour.
    Static12,
    /// Static.
    Static16,
    /// Skinned, for vertex programs: each vertex names its two bones.
    Skinned20,
    /// Skinned, for fixed-function hardware: a weight for each of the four bones of the vertex's
    /// [`BoneBatch`], of which at most two are not zero.
    Batched24,
    /// As `Batched24` with eight bones, which hold any triangle.
    Batched28,
}

impl VertexLayout {
    /// Every layout.
    pub const ALL: &[Self] =
        &[Self::Static12, Self::Static16, Self::Skinned20, Self::Batched24, Self::Batched28];

    /// Bytes from one vertex to the next.
    pub const fn stride(self) -> usize {
        match self {
            Self::Static12 => 12,
            Self::Static16 => 16,
            Self::Skinned20 => 20,
            Self::Batched24 => 24,
            Self::Batched28 => 28,
        }
    }

    /// Whether it has bones and normals.
    pub const fn is_skinned(self) -> bool {
        !matches!(self, Self::Static12 | Self::Static16)
    }

    /// The weights at the start of each vertex; zero unless the layout is batched.
    pub const fn batch_bones(self) -> usize {
        match self {
            Self::Batched24 => 4,
            Self::Batched28 => 8,
            _ => 0,
        }
    }

    /// Where a vertex's position starts.
    pub const fn position_offset(self) -> usize {
        match self {
            Self::Static12 => 6,
            Self::Static16 | Self::Skinned20 => 8,
            Self::Batched24 | Self::Batched28 => self.batch_bones() + 12,
        }
    }

    /// Where a skinned vertex's normal starts.
    pub const fn normal_offset(self) -> usize {
        if self.batch_bones() > 0 { self.batch_bones() + 8 } else { 16 }
    }

    /// Reads one vertex. `palette` is its batch's bones, for a batched layout.
    pub(super) fn read(self, bytes: &[u8], palette: &[u8; BoneBatch::MAX_BONES]) -> Vertex {
        let (weights, rest) = bytes.split_at(self.batch_bones());
        let mut vertex = Vertex {
            uv: pod_read_unaligned(&rest[..4]),
            color: pod_read_unaligned(&rest[4..8]),
            position: pod_read_unaligned(&bytes[self.position_offset()..][..6]),
            ..Vertex::default()
        };
        match self {
            Self::Static12 => vertex.color = Color::from_rgb565(pod_read_unaligned(&rest[4..6])).swapped(),
            Self::Static16 => {}
            Self::Skinned20 => vertex = pod_read_unaligned(bytes),
            Self::Batched24 | Self::Batched28 => {
                let first = weights.iter().position(|&weight| weight > 0).unwrap_or(0);
                let second = weights.iter().rposition(|&weight| weight > 0).unwrap_or(0);
                vertex.bones = [palette[first], palette[second]];
                vertex.weight = weights[first];
                vertex.normal = pod_read_unaligned(&rest[8..11]);
            }
        }
        vertex
    }

    /// Writes one vertex over zeros. For a batched layout, `palette` holds its bones.
    pub(super) fn write(self, vertex: &Vertex, palette: &[u8], bytes: &mut [u8]) {
        let (weights, rest) = bytes.split_at_mut(self.batch_bones());
        rest[..8].copy_from_slice(&bytes_of(vertex)[..8]);
        match self {
            Self::Static12 => rest[4..6].copy_from_slice(bytes_of(&vertex.color.swapped().to_rgb565())),
            Self::Static16 => {}
            Self::Skinned20 => rest.copy_from_slice(bytes_of(vertex)),
            Self::Batched24 | Self::Batched28 => {
                for (slot, bone) in weights.iter_mut().zip(palette) {
                    *slot =
                        vertex.influences().filter(|(own, _)| own == bone).map(|(_, weight)| weight).sum();
                }
                rest[8..11].copy_from_slice(bytes_of(&vertex.normal));
            }
        }
        bytes[self.position_offset()..][..6].copy_from_slice(bytes_of(&vertex.position));
    }
}
