//! Rearranges a pack's sections so that gzip does well on them, for packs that cross a network. Nothing is lost.
//!
//! Each value is replaced by its difference from a prediction, and differences of one kind are put together. A format
//! has one function, which both folds and unfolds: see [`Coder`].

#![forbid(unsafe_code)]

mod coder;
mod collision;
mod recent;
mod table;
#[cfg(test)]
mod tests;
mod triangles;
mod vertices;

use grapnel_hal::VertexLayout;
use serde::{Deserialize, Serialize};

use self::coder::{Coder, Folder, Stream, Unfolder};

/// What some bytes hold. Bytes that do not have their shape lose nothing, but they shrink less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// Anything. It is left as it is.
    Plain,
    /// Bytes that are left out. Unfolding passes over their place.
    Skipped,
    /// Vertices, and then three 16-bit indices for each triangle.
    Mesh {
        /// How the vertices lie.
        layout: VertexLayout,
        /// How many there are.
        vertices: usize,
        /// How many triangles follow them.
        triangles: usize,
    },
    /// A collision world.
    Collision,
    /// Blocks of a BC1 texture.
    Bc1,
    /// Rows of so many 16-bit numbers, each of which is like the one in the row before.
    Table(u8),
}

/// What folded bytes start with. The streams follow it.
#[derive(Serialize, Deserialize)]
struct Header {
    parts: Vec<(Shape, usize)>,
    stream_lengths: Vec<usize>,
}

/// Folds `parts`, which unfold as one run of bytes.
pub fn fold(parts: &[(Shape, &[u8])]) -> Vec<u8> {
    let mut folder = Folder::new();
    for &(shape, bytes) in parts {
        if shape != Shape::Skipped {
            code(&mut folder, shape, &mut bytes.to_vec());
        }
    }
    let header = Header {
        parts: parts.iter().map(|&(shape, bytes)| (shape, bytes.len())).collect(),
        stream_lengths: folder.streams.iter().map(Vec::len).collect(),
    };
    let mut folded = postcard::to_allocvec(&header).expect("plain data serialises");
    folded.extend(folder.streams.concat());
    folded
}

/// Fills the start of `bytes` from what [`fold`] gave, and says whether there was room. Damage may also give wrong
/// bytes, which a pack's checksums find.
#[must_use]
pub fn unfold(folded: &[u8], mut bytes: &mut [u8]) -> bool {
    let Ok((header, streams)) = postcard::take_from_bytes::<Header>(folded) else { return false };
    let Some(mut unfolder) = Unfolder::new(streams, &header.stream_lengths) else { return false };
    for (shape, len) in header.parts {
        let Some(part) = bytes.split_off_mut(..len) else { return false };
        code(&mut unfolder, shape, part);
    }
    true
}

/// Codes as much of `bytes` as has its shape, and the rest as it is.
fn code(coder: &mut impl Coder, shape: Shape, bytes: &mut [u8]) {
    let coded = match shape {
        Shape::Plain => 0,
        Shape::Skipped => return,
        Shape::Mesh { layout, vertices, triangles } => {
            code_mesh(coder, layout, vertices, triangles, bytes).unwrap_or(0)
        }
        Shape::Collision => collision::code(coder, bytes).unwrap_or(0),
        Shape::Bc1 => table::code_bc1(coder, bytes),
        Shape::Table(columns) => table::code(coder, columns.into(), bytes),
    };
    coder.bytes(Stream::PLAIN, &mut bytes[coded..]);
}

/// Gives how many bytes it has coded, or `None` if the mesh does not fit in them.
fn code_mesh(
    coder: &mut impl Coder,
    layout: VertexLayout,
    vertices: usize,
    triangles: usize,
    bytes: &mut [u8],
) -> Option<usize> {
    let (vertex_bytes, rest) = bytes.split_at_mut_checked(vertices.checked_mul(layout.stride())?)?;
    let index_bytes = rest.get_mut(..triangles.checked_mul(6)?)?;
    let topology = triangles::code(coder, layout.is_skinned(), vertices, index_bytes);
    vertices::code(coder, layout, &topology, vertex_bytes);
    Some(vertex_bytes.len() + index_bytes.len())
}
