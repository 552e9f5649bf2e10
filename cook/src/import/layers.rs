//! Ends the flicker of faces that lie just in front of others, as a window does on a wall.
//!
//! At 50 m a 16-bit depth buffer cannot tell 5 cm apart. So the covered part of the face behind is cut out
//! and given the look of what covers it, and it no longer matters which of the two is drawn. Unlike a hole,
//! that shows no gap from the side.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use rayon::prelude::*;

use super::shape::{self, BoxTree, Triangle};
use crate::cells::Extent;
use crate::ir::{Alpha, Patch, Surface, Vertex};

/// The widest gap in metres that counts. The bake starts its rays farther out, so both get the same light.
const GAP: f64 = 0.05;
/// Metres within which two faces share a plane, or a point lies on an edge.
const FLUSH: f64 = 5e-4;
/// Square metres under which an overlap is too small to see from where it would flicker.
const LEAST_AREA: f64 = 0.03;
/// How many neighbours of a face are looked at, which bounds the work on a heap of copies.
const MOST_NEIGHBOURS: usize = 256;
/// How many larger faces a face may cover or be covered by, for the same reason.
const MOST_LAYERS: usize = 16;

struct Face {
    patch: usize,
    surface: usize,
    corners: Triangle,
    points: [DVec3; 3],
    normal: DVec3,
    area: f64,
}

/// A convex part of a face, with the face whose look it has.
type Part = (Vec<DVec3>, usize);

/// The same patches, with whatever closely covers a face printed on it.
pub fn print(patches: Vec<Patch>, surfaces: &[Surface]) -> Vec<Patch> {
    if is_one_colour(&patches, surfaces) {
        return patches;
    }
    let faces: Vec<Face> = (patches.iter().enumerate())
        .flat_map(|(index, patch)| shape::corners(patch).map(move |own| Face::new(index, patch.surface, own)))
        .collect();
    let cuts = cuts(&faces, surfaces);
    if cuts.is_empty() {
        return patches;
    }
    // A new corner on an edge must be a corner on both sides of it, or a crack opens.
    let mut on_edges: HashMap<_, Vec<DVec3>> = HashMap::new();
    for (&index, parts) in &cuts {
        for edge in faces[index].edges() {
            on_edges.entry(edge).or_default().extend(parts.iter().flat_map(|(outline, _)| outline));
        }
    }
    let mut groups: BTreeMap<(usize, usize), Vec<Triangle>> = BTreeMap::new();
    for (index, face) in faces.iter().enumerate() {
        let near: Vec<DVec3> =
            face.edges().filter_map(|edge| on_edges.get(&edge)).flatten().copied().collect();
        if near.is_empty() {
            groups.entry((face.patch, face.surface)).or_default().push(face.corners);
            continue;
        }
        for (outline, look) in cuts.get(&index).unwrap_or(&vec![(face.points.into(), index)]) {
            let (outline, look) = (with_corners(outline, &near), &faces[*look]);
            let corner = |at: usize| Vertex { position: outline[at].as_vec3(), ..look.at(outline[at]) };
            let millimetres: Vec<DVec3> = outline.iter().map(|point| point * 1000.0).collect();
            let triangles = shape::triangulate(&millimetres).into_iter().map(|triangle| triangle.map(corner));
            groups.entry((face.patch, look.surface)).or_default().extend(triangles);
        }
    }
    groups
        .par_iter()
        .map(|(&(patch, surface), own)| shape::weld(surface, patches[patch].anchor, own))
        .collect()
}

/// Whether nothing could be seen to flicker.
fn is_one_colour(patches: &[Patch], surfaces: &[Surface]) -> bool {
    let mut looks =
        patches.iter().flat_map(|patch| patch.vertices.iter().map(|vertex| (patch.surface, vertex.color)));
    looks.next().is_none_or(|first| surfaces[first.0].texture.is_none() && looks.all(|look| look == first))
}

/// The parts of each face that something covers.
fn cuts(faces: &[Face], surfaces: &[Surface]) -> BTreeMap<usize, Vec<Part>> {
    let counts = |face: &Face| face.area > LEAST_AREA && surfaces[face.surface].alpha == Alpha::Opaque;
    let large: Vec<usize> = (0..faces.len()).filter(|&index| counts(&faces[index])).collect();
    let bounds = |&index: &usize| Extent::of(faces[index].corners.map(|corner| corner.position));
    let tree = BoxTree::new(large.iter().map(bounds), GAP as f32);
    // How far in front of one face another lies, if it covers some of it.
    let height = |behind: usize, cover: usize| {
        let (face, other) = (&faces[behind], &faces[cover]);
        let plain = other.surface == face.surface && surfaces[face.surface].texture.is_none();
        let differs = !plain || other.corners[0].color != face.corners[0].color;
        // Of two in one plane, the smaller is on top.
        let on_top = (other.area, cover) < (face.area, behind);
        let gap = differs.then(|| face.gap_to(other))??;
        ((gap > FLUSH || on_top) && !other.excludes(&face.points) && !face.excludes(&other.points))
            .then_some(gap)
    };
    // A pair is found from its smaller face, since a large one may have more neighbours than are looked at.
    let pairs = |index: &usize| {
        let near = tree.touching(bounds(index), MOST_NEIGHBOURS).into_iter().map(|place| large[place]);
        let larger = near.filter(|&other| (faces[other].area, other) > (faces[*index].area, *index));
        let both_ways = larger.flat_map(|other| [(*index, other), (other, *index)]);
        let covered = both_ways.filter_map(|(behind, cover)| Some((behind, height(behind, cover)?, cover)));
        covered.take(MOST_LAYERS).collect::<Vec<_>>()
    };
    let mut pairs: Vec<(usize, f64, usize)> = large.par_iter().flat_map_iter(pairs).collect();
    pairs.par_sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
    let cut = |covers: &[(usize, f64, usize)]| {
        let index = covers[0].0;
        let mut parts = vec![(faces[index].points.to_vec(), index)];
        for &(_, _, cover) in covers.iter().take(MOST_NEIGHBOURS) {
            let cover_face = &faces[cover];
            let reached = |part: &mut Part| part.1 == index && !cover_face.excludes(&part.0);
            let reached: Vec<Part> = parts.extract_if(.., reached).collect();
            parts.extend(reached.into_iter().flat_map(|part| cover_face.divide(part, cover)));
        }
        parts.iter().any(|part| part.1 != index).then_some((index, parts))
    };
    pairs.par_chunk_by(|a, b| a.0 == b.0).filter_map(cut).collect()
}

/// `outline` with those of `points` that lie inside its edges.
fn with_corners(outline: &[DVec3], points: &[DVec3]) -> Vec<DVec3> {
    let edge = |(&from, &to): (&DVec3, &DVec3)| {
        let (along, length) = (to - from).normalize_and_length();
        let mut inside: Vec<(f64, DVec3)> = (points.iter().map(|&point| ((point - from).dot(along), point)))
            .filter(|&(at, point)| {
                at > FLUSH && at < length - FLUSH && point.distance(from + along * at) < FLUSH
            })
            .collect();
        inside.sort_by(|a, b| a.0.total_cmp(&b.0));
        inside.dedup_by(|a, b| a.0 - b.0 < FLUSH);
        std::iter::once(from).chain(inside.into_iter().map(|(_, point)| point))
    };
    outline.iter().zip(outline.iter().cycle().skip(1)).flat_map(edge).collect()
}

impl Face {
    fn new(patch: usize, surface: usize, corners: Triangle) -> Self {
        let points @ [a, b, c] = corners.map(|corner| corner.position.as_dvec3());
        let (normal, twice) = (b - a).cross(c - a).normalize_and_length();
        Self { patch, surface, corners, points, normal, area: twice / 2.0 }
    }

    /// The same for the faces on either side of each.
    fn edges(&self) -> impl Iterator<Item = [[u32; 3]; 2]> {
        let [a, b, c] = self.corners.map(|corner| shape::position_bits(corner.position));
        [(a, b), (b, c), (c, a)].into_iter().map(|(from, to)| [from.min(to), from.max(to)])
    }

    /// How far in front `other` lies, if it faces the same way and is close.
    fn gap_to(&self, other: &Self) -> Option<f64> {
        let heights = DVec3::from(other.points.map(|point| self.normal.dot(point - self.points[0])));
        let close = heights.min_element() > -FLUSH && heights.max_element() < GAP;
        (close && self.normal.dot(other.normal) > 0.998).then(|| heights.element_sum() / 3.0)
    }

    /// Whether all of `outline` lies beyond one of its edges, seen from the front.
    fn excludes(&self, outline: &[DVec3]) -> bool {
        (0..3).any(|side| {
            let from = self.points[side];
            let outward = (self.points[(side + 1) % 3] - from).cross(self.normal);
            let margin = -FLUSH * outward.length();
            outline.iter().all(|point| outward.dot(point - from) > margin)
        })
    }

    /// Cuts a part of another face along this one's outline. What lies inside gets `look`.
    fn divide(&self, whole: Part, look: usize) -> Vec<Part> {
        let (mut inside, mut parts) = (whole.0.clone(), Vec::new());
        for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (self.points[from], self.points[to])) {
            let (outward, outside);
            outward = (to - from).cross(self.normal).normalize();
            [inside, outside] =
                shape::split(&inside, |point| outward.dot(point - from), |a, b, t| a.lerp(*b, t));
            parts.extend((outside.len() > 2).then_some((outside, whole.1)));
        }
        if shape::area_vector(&inside).length() < LEAST_AREA / 8.0 {
            return vec![whole];
        }
        parts.push((inside, look));
        parts
    }

    /// Its look at the point of it that is nearest to `point`.
    fn at(&self, point: DVec3) -> Vertex {
        let [a, b, c] = self.points.map(|corner| corner - point);
        let [a, b, c] = [b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(self.normal).max(1e-12));
        let between = shape::mix(&self.corners[0], &self.corners[1], (b / (a + b)) as f32);
        shape::mix(&between, &self.corners[2], (c / (a + b + c)) as f32)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3, vec3};

    use super::*;

    fn square(low: Vec2, side: f32, z: f32, red: u8) -> [(usize, Triangle); 2] {
        let corner = |(x, y): (f32, f32)| Vertex {
            position: vec3(low.x + x * side, low.y + y * side, z),
            color: [red, 0, 0, 255],
            ..Vertex::default()
        };
        [[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0)], [(0.0, 0.0), (1.0, 1.0), (0.0, 1.0)]]
            .map(|own| (0, own.map(corner)))
    }

    #[test]
    fn a_window_is_printed_on_a_wall_that_stays_whole_and_a_shelf_is_not() {
        let wall = square(Vec2::ZERO, 8.0, 0.0, 0);
        let (window, shelf) =
            (square(Vec2::new(3.0, 3.5), 1.0, 0.013, 255), square(Vec2::ONE, 1.0, 0.3, 255));
        let printed = print(shape::gather([wall, window, shelf].concat()), &[Surface::default()]);
        let wall = printed.iter().flat_map(shape::corners).filter(|own| own[0].position.z == 0.0);
        let (mut areas, mut edges) = ([0.0; 2], HashMap::new());
        for face in wall.map(|own| Face::new(0, 0, own)) {
            areas[usize::from(face.corners[0].color[0] > 0)] += face.area;
            face.edges().for_each(|edge| *edges.entry(edge).or_insert(0) += 1);
        }
        assert!((areas[0] - 63.0).abs() < 1e-4 && (areas[1] - 1.0).abs() < 1e-4, "{areas:?}");
        let length = |ends: &[[u32; 3]; 2]| {
            let [from, to] = ends.map(|end| Vec3::from(end.map(f32::from_bits)));
            from.distance(to)
        };
        let open: f32 = edges.iter().filter(|(_, uses)| **uses == 1).map(|(ends, _)| length(ends)).sum();
        assert!((open - 32.0).abs() < 1e-3, "only its rim is open: {open}");
    }
}
