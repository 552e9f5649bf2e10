//! Rearranges meshes so that a general compressor does well on them, for packs that cross a network.
//!
//! Folding keeps every section's place and length. Vertices become differences from the one before, indices become
//! distances behind the next new vertex, and the bytes of each kind are put together.

use alloc::vec::Vec;

use grapnel_hal::VertexLayout;

use super::MeshEntry;

/// Where a mesh's vertices end and what they hold.
#[derive(Clone, Copy)]
pub(crate) struct Folding {
    layout: VertexLayout,
    vertex_bytes: usize,
    len: usize,
}

impl Folding {
    pub fn of(entry: &MeshEntry) -> Self {
        let vertex_bytes = entry.vertex_count as usize * entry.layout.stride();
        Self { layout: entry.layout, vertex_bytes, len: entry.size() as usize }
    }

    pub fn fold(self, section: &mut [u8]) {
        let (stride, (vertices, indices)) =
            (self.layout.stride(), section[..self.len].split_at_mut(self.vertex_bytes));
        self.mix_green(vertices, u8::wrapping_sub);
        (stride..vertices.len())
            .rev()
            .for_each(|i| vertices[i] = vertices[i].wrapping_sub(vertices[i - stride]));
        transpose(vertices, stride);
        reflect(indices, |index, _| index);
        transpose(indices, 2);
    }

    pub fn unfold(self, section: &mut [u8]) {
        let (stride, (vertices, indices)) =
            (self.layout.stride(), section[..self.len].split_at_mut(self.vertex_bytes));
        transpose(vertices, vertices.len() / stride);
        (stride..vertices.len()).for_each(|i| vertices[i] = vertices[i].wrapping_add(vertices[i - stride]));
        self.mix_green(vertices, u8::wrapping_add);
        transpose(indices, indices.len() / 2);
        reflect(indices, |_, index| index);
    }

    /// Light moves red, green and blue together, so red and blue are kept as their differences from green.
    fn mix_green(self, vertices: &mut [u8], mix: fn(u8, u8) -> u8) {
        let colors = vertices
            .chunks_exact_mut(self.layout.stride())
            .map(|vertex| &mut vertex[self.layout.batch_bones() + 4..]);
        for color in colors.filter(|_| self.layout != VertexLayout::Static12) {
            (color[0], color[2]) = (mix(color[0], color[1]), mix(color[2], color[1]));
        }
    }
}

/// Subtracts each number from the first vertex not yet used. `index` picks the index from the old and the new.
fn reflect(numbers: &mut [u8], index: fn(u16, u16) -> u16) {
    let mut unused = 0u16;
    for number in numbers.as_chunks_mut().0 {
        let old = u16::from_le_bytes(*number);
        let new = unused.wrapping_sub(old);
        (*number, unused) = (new.to_le_bytes(), unused.max(index(old, new).saturating_add(1)));
    }
}

/// Turns rows of `width` bytes into columns.
fn transpose(bytes: &mut [u8], width: usize) {
    let mut columns = Vec::with_capacity(bytes.len());
    (0..width).for_each(|column| columns.extend(bytes.iter().skip(column).step_by(width)));
    bytes.copy_from_slice(&columns);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn unfolding_gives_any_bytes_back(
            layout in proptest::sample::select(VertexLayout::ALL),
            (vertices, triangles) in (0..8usize, 0..8usize),
            bytes in proptest::collection::vec(any::<u8>(), 256),
        ) {
            let vertex_bytes = vertices * layout.stride();
            let (folding, mut copy) = (Folding { layout, vertex_bytes, len: vertex_bytes + triangles * 6 }, bytes.clone());
            folding.fold(&mut copy);
            folding.unfold(&mut copy);
            prop_assert_eq!(copy, bytes);
        }
    }
}
