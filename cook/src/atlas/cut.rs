//! Maps triangles onto their tiles, and cuts those that are larger than one without opening cracks.

use std::collections::{BTreeSet, HashMap};

use foldhash::fast::FixedState;
use glam::{DVec3, UVec2, Vec2};
use rayon::prelude::*;

use crate::import::shape::{self, Triangle};
use crate::ir::{Patch, Vertex};

/// Repeats by which a triangle may reach into its tile's gutter.
const OVERHANG: f32 = 1.0 / 256.0;
/// A new corner lies a whole number of these parts along an edge, so that both of the edge's triangles find it.
const STEPS: f64 = 65_536.0;

/// What a tile holds of its texture.
#[derive(Clone, Copy)]
pub enum Tiling {
    /// Its one colour.
    Flat,
    Repeated(Grid),
}

/// Some whole repeats of a texture.
#[derive(Clone, Copy)]
pub struct Grid {
    pub repeats: UVec2,
    pub clamped: [bool; 2],
}

/// Where a tile lies in its atlas.
#[derive(Clone, Copy)]
pub struct Placement {
    pub tiling: Tiling,
    pub origin: Vec2,
    /// The size of one repeat.
    pub scale: Vec2,
}

/// The least and the greatest texture coordinates of a triangle, but for what a gutter takes.
pub fn span([a, b, c]: &Triangle) -> [Vec2; 2] {
    [a.uv.min(b.uv).min(c.uv) + OVERHANG, a.uv.max(b.uv).max(c.uv) - OVERHANG]
}

/// How many repeats a tile needs to hold a span.
pub fn repeats_needed([low, high]: [Vec2; 2]) -> UVec2 {
    (high.ceil() - low.floor()).as_uvec2()
}

impl Grid {
    /// The values along an axis at which a span must be cut.
    fn lines(self, span: [Vec2; 2], axis: usize) -> impl ExactSizeIterator<Item = f32> {
        let [low, high] = span.map(|end| end[axis]);
        let repeats = self.repeats[axis];
        let (first, count) = match self.clamped[axis] {
            true => (1.0, u32::from(low < 1.0 && high > 1.0)),
            false => (low.floor() + repeats as f32, repeats_needed(span)[axis].saturating_sub(1) / repeats),
        };
        (0..count).map(move |line| first + (line * repeats) as f32)
    }

    /// The most pieces that a span is cut into.
    pub fn pieces(self, span: [Vec2; 2]) -> usize {
        (self.lines(span, 0).len() + 1).saturating_mul(self.lines(span, 1).len() + 1)
    }

    /// A piece's coordinates within the tile.
    fn place(self, piece: &Triangle) -> [Vec2; 3] {
        let [low, high] = span(piece);
        let (middle, repeats) = (low.midpoint(high), self.repeats.as_vec2());
        // Neighbours that take the same shift keep their corners in common.
        let usual = (middle / repeats).floor() * repeats;
        let fits = low.cmpge(usual) & high.cmple(usual + repeats);
        let shift = Vec2::select(fits, usual, (middle - repeats / 2.0).round());
        piece.map(|corner| {
            let repeated = (corner.uv - shift).clamp(Vec2::splat(-2.0 * OVERHANG), repeats + 2.0 * OVERHANG);
            Vec2::select(self.clamped.into(), corner.uv.clamp(Vec2::ZERO, Vec2::ONE), repeated)
        })
    }
}

impl Placement {
    fn map(self, piece: Triangle) -> Triangle {
        let places = match self.tiling {
            Tiling::Flat => [Vec2::splat(0.5); 3],
            Tiling::Repeated(grid) => grid.place(&piece),
        };
        [0, 1, 2].map(|corner| Vertex { uv: self.origin + places[corner] * self.scale, ..piece[corner] })
    }
}

/// The bits of a position.
type Point = [u32; 3];
/// The bits of a triangle's positions and texture coordinates.
type Outline = [(Point, [u32; 2]); 3];

fn point(vertex: &Vertex) -> Point {
    // Adding zero makes a negative zero positive.
    (vertex.position + 0.0).to_array().map(f32::to_bits)
}

/// The same for a triangle and for a layer that lies exactly on it, which must be cut alike to keep its depth.
fn outline(triangle: &Triangle) -> Outline {
    triangle.map(|corner| (point(&corner), corner.uv.to_array().map(f32::to_bits)))
}

/// The corners at the ends of the edge that is opposite to one, in the order that all its triangles agree on.
fn ends(triangle: &Triangle, opposite: usize) -> [usize; 2] {
    let [a, b] = [(opposite + 1) % 3, (opposite + 2) % 3];
    if point(&triangle[a]) < point(&triangle[b]) { [a, b] } else { [b, a] }
}

fn edge(triangle: &Triangle, opposite: usize) -> [Point; 2] {
    ends(triangle, opposite).map(|corner| point(&triangle[corner]))
}

/// All the cuts of a level. A point of a triangle is the weights of its corners, which add up to [`STEPS`].
#[derive(Default)]
struct Cuts {
    /// The convex pieces of each triangle that is cut.
    pieces: HashMap<Outline, Vec<Vec<DVec3>>, FixedState>,
    /// The steps along each edge at which it gets a corner.
    edges: HashMap<[Point; 2], BTreeSet<u32>, FixedState>,
}

/// Moves the patches whose surfaces are in `moves` to the surfaces and the tiles that it gives.
pub fn move_to_tiles(patches: &mut [Patch], moves: &[Option<(usize, Placement)>]) {
    let mut cuts = Cuts::default();
    for patch in &*patches {
        if let Some((_, Placement { tiling: Tiling::Repeated(grid), .. })) = moves[patch.surface] {
            for triangle in shape::corners(patch).filter(|triangle| grid.pieces(span(triangle)) > 1) {
                cuts.add(&triangle, grid);
            }
        }
    }
    patches.par_iter_mut().for_each(|patch| {
        let own = moves[patch.surface];
        if own.is_none() && !shape::corners(patch).any(|triangle| cuts.touch(&triangle)) {
            return;
        }
        let mut triangles = Vec::new();
        for triangle in shape::corners(patch) {
            match cuts.touch(&triangle) {
                true => triangles.extend(cuts.divide(&triangle)),
                false => triangles.push(triangle),
            }
        }
        if let Some((surface, placement)) = own {
            patch.surface = surface;
            triangles = triangles.into_iter().map(|piece| placement.map(piece)).collect();
        }
        (patch.vertices, patch.triangles) = shape::indexed(&triangles, shape::bits);
    });
}

fn whole() -> Vec<DVec3> {
    DVec3::AXES.map(|corner| corner * STEPS).into()
}

impl Cuts {
    fn add(&mut self, triangle: &Triangle, grid: Grid) {
        if self.pieces.contains_key(&outline(triangle)) {
            return;
        }
        let mut pieces = vec![whole()];
        for axis in [0, 1] {
            let values = DVec3::from(triangle.map(|corner| f64::from(corner.uv[axis]))) / STEPS;
            for mut rest in std::mem::take(&mut pieces) {
                for line in grid.lines(span(triangle), axis) {
                    let height = |weights: &DVec3| values.dot(*weights) - f64::from(line);
                    let before;
                    [before, rest] = shape::split(&rest, height, |a, b, share| a.lerp(*b, share));
                    pieces.push(before);
                }
                pieces.push(rest);
            }
            pieces.retain(|piece| piece.len() >= 3);
        }
        for weights in pieces.iter_mut().flatten() {
            // The largest weight takes up the rounding, so a point on an edge stays on it.
            let largest = weights.max_position();
            *weights = weights.round();
            weights[largest] += STEPS - weights.element_sum();
            for opposite in (0..3).filter(|&corner| weights[corner] == 0.0 && weights[largest] < STEPS) {
                let step = weights[ends(triangle, opposite)[1]] as u32;
                self.edges.entry(edge(triangle, opposite)).or_default().insert(step);
            }
        }
        self.pieces.insert(outline(triangle), pieces);
    }

    /// Whether a triangle gets any new corner.
    fn touch(&self, triangle: &Triangle) -> bool {
        !self.edges.is_empty() && (0..3).any(|opposite| self.edges.contains_key(&edge(triangle, opposite)))
    }

    fn divide(&self, triangle: &Triangle) -> Vec<Triangle> {
        let uncut = [whole()];
        let mut triangles = Vec::new();
        for piece in self.pieces.get(&outline(triangle)).map_or(&uncut[..], Vec::as_slice) {
            let mut corners = Vec::new();
            for (&from, &to) in piece.iter().zip(piece.iter().cycle().skip(1)).filter(|(from, to)| from != to)
            {
                corners.push(from);
                corners.extend(self.between(triangle, from, to));
            }
            let ears = shape::triangulate(&corners);
            triangles.extend(ears.into_iter().map(|ear| ear.map(|corner| vertex(triangle, corners[corner]))));
        }
        triangles
    }

    /// The new corners between two points that lie on one of a triangle's edges, in order.
    fn between(&self, triangle: &Triangle, from: DVec3, to: DVec3) -> Vec<DVec3> {
        let Some(opposite) = (0..3).find(|&corner| from[corner] == 0.0 && to[corner] == 0.0) else {
            return Vec::new();
        };
        let [first, second] = ends(triangle, opposite);
        let [start, end] = [from, to].map(|weights| weights[second] as u32);
        let steps = self.edges.get(&edge(triangle, opposite)).into_iter();
        let weights = |&step: &u32| {
            DVec3::AXES[first] * (STEPS - f64::from(step)) + DVec3::AXES[second] * f64::from(step)
        };
        let mut points: Vec<DVec3> =
            steps.flat_map(|steps| steps.range(start.min(end) + 1..start.max(end))).map(weights).collect();
        if start > end {
            points.reverse();
        }
        points
    }
}

/// The vertex at some weights of a triangle's corners. One on an edge depends on that edge alone.
fn vertex(triangle: &Triangle, weights: DVec3) -> Vertex {
    if weights.max_element() == STEPS {
        return triangle[weights.max_position()];
    }
    let least = weights.min_position();
    let [first, second] = ends(triangle, least);
    let on_edge =
        shape::mix(&triangle[first], &triangle[second], (weights[second] / (STEPS - weights[least])) as f32);
    match weights[least] {
        0.0 => on_edge,
        weight => shape::mix(&on_edge, &triangle[least], (weight / STEPS) as f32),
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn a_cut_tetrahedron_is_closed_and_keeps_its_mapping(
            uvs in proptest::array::uniform4(proptest::array::uniform2(-4.0f32..4.0)),
            repeats in proptest::array::uniform2(1u32..3),
        ) {
            let positions = [Vec3::ZERO, Vec3::X * 9.0, Vec3::Y * 7.0, Vec3::Z * 8.0];
            let corner = |i: usize| Vertex { position: positions[i], uv: uvs[i].into(), ..Vertex::default() };
            let faces = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]].map(|face| face.map(corner));
            let mut patches = [shape::weld(0, Vec3::ZERO, &faces[..2]), shape::weld(1, Vec3::ZERO, &faces[2..])];
            let tiling = Tiling::Repeated(Grid { repeats: repeats.into(), clamped: [false; 2] });
            move_to_tiles(&mut patches, &[Some((2, Placement { tiling, origin: Vec2::ZERO, scale: Vec2::ONE })), None]);

            let mut balances: HashMap<[Point; 2], i32> = HashMap::new();
            for triangle in patches.iter().flat_map(shape::corners) {
                for opposite in 0..3 {
                    let is_forward = ends(&triangle, opposite)[0] == (opposite + 1) % 3;
                    *balances.entry(edge(&triangle, opposite)).or_default() += if is_forward { 1 } else { -1 };
                }
            }
            prop_assert!(balances.values().all(|&balance| balance == 0));
            for Vertex { position, uv, .. } in &patches[0].vertices {
                let [origin, x, y, z] = uvs.map(Vec2::from);
                let share = *position / Vec3::new(9.0, 7.0, 8.0);
                let offset = *uv - (origin + (x - origin) * share.x + (y - origin) * share.y + (z - origin) * share.z);
                prop_assert!((offset - offset.round()).abs().max_element() < 1e-3);
                prop_assert!(uv.cmpge(Vec2::splat(-0.01)).all() && uv.cmple(UVec2::from(repeats).as_vec2() + 0.01).all());
            }
        }
    }
}
