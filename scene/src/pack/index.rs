//! The start of a pack: its header, and the index of all that follows.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use grapnel_hal::{Blend, BoneBatch, Bytes, Mesh, Size, Texture, TextureFormat, VertexLayout, Wrap};
use serde::{Deserialize, Serialize};

use super::{Bounds, Daylight, Load, PackError, Tuning};

/// A level of detail. A pack stores them in this order, so any run of levels from the coarsest is a prefix of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tier {
    /// The whole world at its simplest, with everything that is not a cell. It is always in memory.
    Coarse,
    /// Replaces coarse cells within [`Distances::middle`](super::Distances::middle).
    Middle,
    /// Replaces middle cells within [`Distances::near`](super::Distances::near).
    Near,
}

impl Tier {
    /// Every tier, in the order of `tier as usize`.
    pub const ALL: [Self; 3] = [Self::Coarse, Self::Middle, Self::Near];
}

/// The first bytes of a pack, little-endian.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub(super) magic: [u8; 8],
    pub(super) version: u32,
    /// Of everything after it, up to the first section.
    pub(super) checksum: u32,
    /// Where the first section starts.
    pub(super) index_end: u32,
    pub(super) tier_ends: [u32; 3],
}

impl Header {
    /// Its size in bytes.
    pub const LEN: usize = size_of::<Self>();
    /// What every pack starts with.
    pub const MAGIC: [u8; 8] = *b"GRAPPACK";
    /// The format that this release writes.
    pub const VERSION: u32 = 1;
    pub(super) const CHECKED_FROM: usize = core::mem::offset_of!(Self, index_end);

    /// Reads the header from the start of a pack.
    pub fn read(start: &[u8]) -> Result<Self, PackError> {
        if start.is_empty() || !start.iter().zip(&Self::MAGIC).all(|(a, b)| a == b) {
            return Err(PackError::NotAPack);
        }
        let bytes = start.get(..Self::LEN).ok_or(PackError::Cut { len: start.len(), needed: Self::LEN })?;
        let header: Self = bytemuck::pod_read_unaligned(bytes);
        if header.version != Self::VERSION {
            return Err(PackError::Version(header.version));
        }
        let [coarse, middle, near] = header.tier_ends;
        let in_order = [Self::LEN as u32, header.index_end, coarse, middle, near].is_sorted();
        in_order.then_some(header).ok_or(PackError::Damaged("its header"))
    }

    /// How many bytes hold `tier` and every coarser one.
    pub fn len_through(&self, tier: Tier) -> usize {
        self.tier_ends[tier as usize] as usize
    }
}

/// A run of a pack's bytes with its own checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// Where it starts in the pack; a multiple of [`Self::ALIGN`].
    pub offset: u32,
    /// Its length without padding.
    pub len: u32,
    /// The CRC-32 of [`Self::padded`].
    pub checksum: u32,
}

impl Section {
    /// Sections start and end on cache lines.
    pub const ALIGN: u32 = 64;

    /// Its bytes in the pack, with the zeros that follow them.
    pub fn padded(&self) -> Range<usize> {
        self.offset as usize..(self.offset + self.len.next_multiple_of(Self::ALIGN)) as usize
    }

    /// Whether `padded` are the bytes that were cooked.
    pub fn matches(&self, padded: &[u8]) -> bool {
        crc32fast::hash(padded) == self.checksum
    }
}

/// A value that a pack carries for its user, and that the scene does not interpret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// A number.
    Number(f32),
    /// A word or a name.
    Text(String),
}

/// What the world's triangles are made of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// Index into [`Index::textures`].
    pub texture: Option<u32>,
    /// How they meet the picture.
    pub blend: Blend,
    /// Whether their backs are drawn.
    pub two_sided: bool,
    /// Along U, then V.
    pub wrap: [Wrap; 2],
    /// Texture repeats per second.
    pub scroll: Vec2,
}

/// The triangles of one mesh that have one surface. Any range of them is one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Group {
    /// Index into [`Index::surfaces`].
    pub surface: u32,
    /// Index into [`Index::meshes`].
    pub mesh: u32,
}

/// A texture. Its section holds the palette, if it has one, then the texels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are those of `Texture`")]
pub struct TextureEntry {
    /// Empty for the world's own.
    pub name: String,
    pub section: u32,
    pub format: TextureFormat,
    pub size: Size,
    pub levels: u32,
}

impl TextureEntry {
    pub(super) fn texture(&self, bytes: &Bytes) -> Texture {
        let palette = if self.format.is_indexed() { (Texture::PALETTE_LEN * 4).min(bytes.len()) } else { 0 };
        Texture {
            format: self.format,
            size: self.size,
            levels: self.levels,
            texels: bytes.slice(palette..bytes.len()),
            palette: bytes.slice(0..palette),
        }
    }
}

/// What a mesh is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// A model that the pack's user places by this name.
    Model(String),
    /// Cells of the world.
    Cells {
        /// Their level of detail.
        tier: Tier,
        /// Where the mesh's origin lies.
        origin: Vec3,
        /// Holds every cell that this mesh helps to replace.
        replaces: Bounds,
    },
}

/// A mesh. Its section holds the vertices, then the indices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the other fields are those of `Mesh`")]
pub struct MeshEntry {
    /// What it is for.
    pub role: Role,
    pub section: u32,
    pub layout: VertexLayout,
    pub vertex_count: u32,
    pub triangle_count: u32,
    pub position_scale: f32,
    pub uv_scale: Vec2,
    pub batches: Vec<BoneBatch>,
}

impl MeshEntry {
    /// The tier that it is stored with.
    pub fn tier(&self) -> Tier {
        if let Role::Cells { tier, .. } = self.role { tier } else { Tier::Coarse }
    }

    /// What drawing all of it costs.
    pub fn load(&self) -> Load {
        Load { triangles: self.triangle_count, draws: self.batches.len().max(1) as u32 }
    }

    /// Its size in bytes.
    pub(super) fn size(&self) -> u64 {
        u64::from(self.vertex_count) * self.layout.stride() as u64 + u64::from(self.triangle_count) * 6
    }

    /// The mesh over its section's bytes.
    pub(crate) fn mesh(&self, bytes: &Bytes) -> Mesh {
        let split = self.vertex_count as usize * self.layout.stride();
        Mesh {
            layout: self.layout,
            vertices: bytes.slice(0..split),
            indices: bytes.slice(split..self.size() as usize),
            position_scale: self.position_scale,
            uv_scale: self.uv_scale,
            batches: self.batches.clone(),
        }
    }
}

/// Where the arrays of the [`Tree`](super::Tree) are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TreeEntry {
    /// Metres per step of the tree's coordinates.
    pub unit: f32,
    /// The side of a coarse cell in metres.
    pub cell: f32,
    /// How many of the first nodes are blocks.
    pub blocks: u32,
    /// The sections of the nodes, parts, clusters and occluders.
    pub sections: [u32; 4],
}

/// A pack's table of contents. Fields named `section` are indices into [`Self::sections`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Index {
    /// The profile's run-time values.
    pub tuning: Tuning,
    /// The world's light.
    pub daylight: Daylight,
    /// Named values for the pack's user.
    pub values: Vec<(String, Value)>,
    /// Named sections for the pack's user.
    pub blobs: Vec<(String, u32)>,
    /// Every texture.
    pub textures: Vec<TextureEntry>,
    /// Every mesh.
    pub meshes: Vec<MeshEntry>,
    /// The world's materials.
    pub surfaces: Vec<Surface>,
    /// The world's meshes with their materials, in drawing order.
    pub groups: Vec<Group>,
    /// The world's cells.
    pub tree: TreeEntry,
    /// Every section, in the order stored.
    pub sections: Vec<Section>,
}
