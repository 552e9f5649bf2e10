//! What the models count while they draw.
//!
//! A model sits behind a `dyn Backend` and draws on its caller's thread, so each thread keeps the counts.

use std::cell::Cell;

use grapnel_hal::{Filter, Size, TextureFormat};
use grapnel_soft::triangle::Sampler;

/// The work of a modelled GPU. No cache is modelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The different vertices of each draw call, added up.
    pub vertices: u64,
    /// The fragments that triangles cover, before the depth test.
    pub fragments: u64,
    /// The texels that filtering reads, at the size that they are stored in.
    pub texture_bits: u64,
}

thread_local! {
    static VERTICES: Cell<u64> = const { Cell::new(0) };
    static FRAGMENTS: Cell<u64> = const { Cell::new(0) };
    static TEXTURE_BITS: Cell<u64> = const { Cell::new(0) };
}

/// What models have drawn on this thread since the last call; `None` if they have drawn nothing.
pub fn take() -> Option<Counts> {
    let counts =
        Counts { vertices: VERTICES.take(), fragments: FRAGMENTS.take(), texture_bits: TEXTURE_BITS.take() };
    (counts != Counts::default()).then_some(counts)
}

pub fn add_vertices(count: usize) {
    VERTICES.set(VERTICES.get() + count as u64);
}

/// Counts the vertices that one draw call names with these little-endian indices.
pub fn add_indexed_vertices(indices: &[[u8; 2]]) {
    let mut is_used = [0u64; 1 << 10];
    for index in indices.iter().map(|&bytes| u16::from_le_bytes(bytes)) {
        is_used[usize::from(index / 64)] |= 1 << (index % 64);
    }
    add_vertices(is_used.iter().map(|bits| bits.count_ones() as usize).sum());
}

pub fn add_fragment() {
    FRAGMENTS.set(FRAGMENTS.get() + 1);
}

/// Counts one filtered read at the mip `level` of a texture that is stored in `format`.
pub fn add_sample(sampler: &Sampler, level: f32, format: TextureFormat) {
    /// Large enough that no format pads it.
    const TILE: Size = Size::new(16, 16);
    let is_between_levels = level > 0.0 && level < (sampler.levels.len() - 1) as f32;
    let texels = match sampler.filter {
        Filter::Nearest => 1,
        Filter::Trilinear if is_between_levels => 8,
        Filter::Bilinear | Filter::Trilinear => 4,
    };
    let bits = format.level_len(TILE) * 8 / TILE.area();
    TEXTURE_BITS.set(TEXTURE_BITS.get() + (texels * bits) as u64);
}
