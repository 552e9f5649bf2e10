//! A mesh's indices. Most triangles lie against an edge of a recent one, and their third corner is a new vertex or the
//! end of the next edge along.

use crate::coder::{Coder, Stream, read_words, write_words};

/// How many edges are remembered.
const OPEN_EDGES: usize = 48;
/// How a triangle starts. Higher codes name an open edge, and which of the triangle's sides it is.
const APART: u8 = 0;
const NEW_BATCH: u8 = 1;
const FIRST_EDGE: u8 = 2;
/// What a third corner is. Higher codes count back from the next new vertex.
const LEFT: u16 = 0;
const RIGHT: u16 = 1;
const FIRST_DISTANCE: u16 = 2;

/// What the indices say of the vertices.
pub struct Topology {
    /// Indices count from the start of the mesh, and all are in range.
    pub triangles: Vec<[usize; 3]>,
    /// For each vertex, three earlier ones: the ends of the edge that it was added to, and the corner across that edge.
    pub parallelograms: Vec<Option<[u32; 3]>>,
}

/// An edge that has a triangle on one side only, in the direction that one on the other side would have it.
#[derive(Clone, Copy)]
struct Edge {
    from: u16,
    to: u16,
    opposite: u16,
}

#[derive(Default)]
struct Border {
    /// The latest first.
    edges: Vec<Edge>,
    next_new: u16,
}

pub fn code<C: Coder>(coder: &mut C, is_skinned: bool, vertices: usize, bytes: &mut [u8]) -> Topology {
    let streams = Stream::TRIANGLES.nth(4 * usize::from(is_skinned));
    let mut topology = Topology { triangles: Vec::new(), parallelograms: vec![None; vertices] };
    let mut border = Border::default();
    let mut base = 0;
    for stored in bytes.as_chunks_mut::<6>().0 {
        let given = read_words(stored);
        let start = coder.byte(streams, if C::FOLDS { border.start_of(given) } else { 0 });
        if start == NEW_BATCH {
            // A batch's indices count from its own first vertex.
            base = vertices.min(base + usize::from(border.next_new));
            border = Border::default();
        }
        let in_mesh = |index: u16| base + usize::from(index);
        let shared = start.checked_sub(FIRST_EDGE).map(|code| (usize::from(code / 3), usize::from(code % 3)));
        let triangle = match shared.filter(|&(place, _)| place < border.edges.len()) {
            Some((place, side)) => {
                let edge = border.edges.remove(place);
                let first_new = border.next_new;
                let apex = border.code_apex(coder, streams.nth(1), edge, given[(side + 2) % 3]);
                let corners = [edge.from, edge.to, edge.opposite];
                if apex >= first_new
                    && corners.iter().all(|&corner| corner < apex)
                    && in_mesh(apex) < vertices
                {
                    topology.parallelograms[in_mesh(apex)] =
                        Some(corners.map(|corner| in_mesh(corner) as u32));
                }
                std::array::from_fn(|corner| [edge.from, edge.to, apex][(corner + 3 - side) % 3])
            }
            None => border.code_apart(coder, streams.nth(2), given),
        };
        write_words(stored, &triangle);
        if is_skinned && triangle.iter().all(|&corner| in_mesh(corner) < vertices) {
            topology.triangles.push(triangle.map(in_mesh));
        }
    }
    topology
}

impl Border {
    fn start_of(&self, triangle: [u16; 3]) -> u8 {
        if triangle == [0, 1, 2] {
            return NEW_BATCH;
        }
        let shared = self.edges.iter().zip(0..).find_map(|(edge, place)| {
            let side =
                (0..3).find(|&side| [edge.from, edge.to] == [triangle[side], triangle[(side + 1) % 3]])?;
            Some(FIRST_EDGE + 3 * place + side as u8)
        });
        shared.unwrap_or(APART)
    }

    /// Codes the third corner of the triangle on `edge`, and adds its other two sides.
    fn code_apex<C: Coder>(&mut self, coder: &mut C, stream: Stream, edge: Edge, given: u16) -> u16 {
        let left = || self.edges.iter().position(|other| other.to == edge.from);
        let right = || self.edges.iter().position(|other| other.from == edge.to);
        let distance = self.next_new.wrapping_sub(given);
        let code = if !C::FOLDS {
            0
        } else if left().is_some_and(|place| self.edges[place].from == given) {
            LEFT
        } else if right().is_some_and(|place| self.edges[place].to == given) {
            RIGHT
        } else {
            distance.saturating_add(FIRST_DISTANCE)
        };
        let (apex, closed_left, closed_right) = match coder.number(stream, code) {
            LEFT => (left().map_or(0, |place| self.edges.remove(place).from), true, false),
            RIGHT => (right().map_or(0, |place| self.edges.remove(place).to), false, true),
            u16::MAX => (coder.number(stream, given), false, false),
            code => (self.next_new.wrapping_sub(code - FIRST_DISTANCE), false, false),
        };
        if !closed_left {
            self.open(apex, edge.from, edge.to);
        }
        if !closed_right {
            self.open(edge.to, apex, edge.from);
        }
        self.note(apex);
        apex
    }

    fn code_apart(&mut self, coder: &mut impl Coder, stream: Stream, given: [u16; 3]) -> [u16; 3] {
        let [a, b, c] = given.map(|corner| {
            let corner = self.next_new.wrapping_sub(coder.number(stream, self.next_new.wrapping_sub(corner)));
            self.note(corner);
            corner
        });
        self.open(a, b, c);
        self.open(b, c, a);
        self.open(c, a, b);
        [a, b, c]
    }

    /// Remembers the side of a triangle that runs from `a` to `b`.
    fn open(&mut self, a: u16, b: u16, opposite: u16) {
        self.edges.truncate(OPEN_EDGES - 1);
        self.edges.insert(0, Edge { from: b, to: a, opposite });
    }

    fn note(&mut self, index: u16) {
        self.next_new = self.next_new.max(index.saturating_add(1));
    }
}
