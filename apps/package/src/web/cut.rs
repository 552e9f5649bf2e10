//! Cuts a pack into the parts that a browser fetches, and says what each holds.

use std::collections::BTreeSet;
use std::ops::Range;

use grapnel_fold::Shape;
use grapnel_runtime::hal::TextureFormat;
use grapnel_runtime::scene::Pack;
use grapnel_runtime::scene::pack::{Cluster, Node, Occluder, Part, Tier};
use grapnel_runtime::sim::World;

/// Shorter runs of like sections share a piece. Longer ones stand alone, so that devices share those that they have in
/// common, and so that one is unfolded while the next arrives.
const SHORT_RUN: usize = 128 << 10;

/// Some bytes of a pack, with what they hold.
pub type Span = (Shape, Range<usize>);

/// A pack's pieces. The spans of each follow one another.
pub struct Cut {
    /// What the first frame needs.
    pub front: Vec<Vec<Span>>,
    /// What the front's pieces skip. It starts with the pack, and is empty if they skip nothing.
    pub late: Vec<Span>,
    /// Each streamed section.
    pub rest: Vec<Span>,
}

impl Cut {
    pub fn of(pack: &Pack) -> Self {
        let front_len = pack.header().len_through(Tier::Coarse);
        let sections = shapes(pack).into_iter().zip(&pack.index().sections);
        let sections = sections.map(|(shape, section)| (shape, section.padded()));
        let (mut in_front, rest): (Vec<Span>, _) = sections.partition(|(_, range)| range.end <= front_len);
        in_front.retain(|(_, range)| !range.is_empty());
        let index_end = in_front.first().map_or(front_len, |(_, range)| range.start);
        in_front.insert(0, (Shape::Plain, 0..index_end));

        let late_ranges = pack.late_ranges();
        let mut cut = Self { front: Vec::new(), late: Vec::new(), rest };
        let starts = piece_starts(&in_front);
        for (shape, range) in in_front {
            if starts.contains(&range.start) {
                cut.front.push(Vec::new());
            }
            let piece = cut.front.last_mut().expect("a piece starts with the pack");
            let Some(late) = late_ranges.iter().find(|late| range.contains(&late.start)) else {
                piece.push((shape, range));
                continue;
            };
            piece.extend([
                (shape, range.start..late.start),
                (Shape::Skipped, late.clone()),
                (shape, late.end..range.end),
            ]);
            let passed = cut.late.last().map_or(0, |(_, range)| range.end);
            cut.late.extend([(Shape::Skipped, passed..late.start), (shape, late.clone())]);
        }
        cut
    }
}

/// What each section holds.
fn shapes(pack: &Pack) -> Vec<Shape> {
    let index = pack.index();
    let mut shapes = vec![Shape::Plain; index.sections.len()];
    for mesh in &index.meshes {
        let (vertices, triangles) = (mesh.vertex_count as usize, mesh.triangle_count as usize);
        shapes[mesh.section as usize] = Shape::Mesh { layout: mesh.layout, vertices, triangles };
    }
    for texture in index.textures.iter().filter(|texture| texture.format == TextureFormat::Bc1Morton) {
        shapes[texture.section as usize] = Shape::Bc1;
    }
    for &(_, section) in index.blobs.iter().filter(|(name, _)| name == World::BLOB) {
        shapes[section as usize] = Shape::Collision;
    }
    let rows = [size_of::<Node>(), size_of::<Part>(), size_of::<Cluster>(), size_of::<Occluder>()];
    for (section, row) in index.tree.sections.into_iter().zip(rows) {
        shapes[section as usize] = Shape::Table((row / 2) as u8);
    }
    shapes
}

/// Where the front's pieces start.
fn piece_starts(sections: &[Span]) -> BTreeSet<usize> {
    let are_alike = |a: &Span, b: &Span| match (a.0, b.0) {
        (Shape::Plain, Shape::Plain) => a.1.len().max(b.1.len()) < SHORT_RUN,
        (Shape::Mesh { layout: a, .. }, Shape::Mesh { layout: b, .. }) => a == b,
        (a, b) => a == b,
    };
    let runs = sections.chunk_by(are_alike).map(|run| run[0].1.start..run[run.len() - 1].1.end);
    runs.filter(|run| run.len() >= SHORT_RUN).flat_map(|run| [run.start, run.end]).chain([0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_runs_share_a_piece_and_long_ones_stand_alone() {
        let [middle, end] = [128 + SHORT_RUN / 2, 128 + SHORT_RUN];
        let sections = [
            (Shape::Plain, 0..64),
            (Shape::Collision, 64..128),
            (Shape::Bc1, 128..middle),
            (Shape::Bc1, middle..end),
            (Shape::Plain, end..end + 64),
            (Shape::Table(4), end + 64..end + 128),
        ];
        assert_eq!(piece_starts(&sections), [0, 128, end].into());
    }
}
