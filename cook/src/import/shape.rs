//! Cuts polygons and triangles without opening cracks between them.

mod box_tree;
mod delaunay;
mod junctions;

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use foldhash::fast::FixedState;
use glam::{DVec3, Vec3};
use rayon::prelude::*;

pub use self::box_tree::BoxTree;
pub use self::delaunay::Triangulation;
pub use self::junctions::mend;
use crate::ir::{Level, Patch, Vertex};

/// Metres along the squares that triangles are gathered in. It divides the side of any cell.
const SQUARE: f32 = 16.0;

pub type Triangle = [Vertex; 3];

/// The parts of a convex polygon where `height` is negative and positive.
pub fn split<T: Copy>(
    polygon: &[T],
    height: impl Fn(&T) -> f64,
    mix: impl Fn(&T, &T, f64) -> T,
) -> [Vec<T>; 2] {
    const FLAT: f64 = 1e-4;
    let mut parts = [Vec::new(), Vec::new()];
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (height(from), height(to));
        parts[0].extend((here <= FLAT).then_some(*from));
        parts[1].extend((here >= -FLAT).then_some(*from));
        if here.min(there) < -FLAT && here.max(there) > FLAT {
            let crossing = mix(from, to, here / (here - there));
            parts.iter_mut().for_each(|part| part.push(crossing));
        }
    }
    parts
}

/// Cuts a convex polygon along the planes of a grid. Neighbours cross the same planes at the same points.
pub fn dice(polygon: Vec<DVec3>, step: f64, visit: &mut impl FnMut(&[DVec3]) -> bool) -> bool {
    let inner_planes = |axis: usize| {
        let along = || polygon.iter().map(|corner| corner[axis] / step);
        let first = (along().fold(f64::MAX, f64::min) + 1e-3).ceil();
        let last = (along().fold(f64::MIN, f64::max) - 1e-3).floor();
        (first <= last).then(|| (axis, first.midpoint(last).floor() * step))
    };
    match (0..3).find_map(inner_planes) {
        _ if polygon.len() < 3 => true,
        Some((axis, plane)) => {
            split(&polygon, |corner| corner[axis] - plane, |a, b, share| a.lerp(*b, share))
                .into_iter()
                .all(|part| dice(part, step, visit))
        }
        None => visit(&polygon),
    }
}

/// A polygon's normal, as long as its area.
pub fn area_vector(polygon: &[DVec3]) -> DVec3 {
    let fan = (2..polygon.len()).map(|i| (polygon[i - 1] - polygon[0]).cross(polygon[i] - polygon[0]));
    fan.sum::<DVec3>() / 2.0
}

/// Triangles over a convex polygon that use every corner, also those in the middle of a straight edge.
pub fn triangulate(polygon: &[DVec3]) -> Vec<[usize; 3]> {
    const THIN: f64 = 1e-3;
    let area = |[a, b, c]: [usize; 3]| (polygon[b] - polygon[a]).cross(polygon[c] - polygon[a]).length();
    let mut left: f64 = (2..polygon.len()).map(|i| area([0, i - 1, i])).sum();
    let (mut ring, mut triangles): (Vec<usize>, _) = ((0..polygon.len()).collect(), Vec::new());
    while ring.len() >= 3 {
        let ear = |at: usize| [at + ring.len() - 1, at, at + 1].map(|i| ring[i % ring.len()]);
        let base = |at: usize| polygon[ear(at)[0]].distance_squared(polygon[ear(at)[2]]);
        let ears = (0..ring.len()).filter(|&at| area(ear(at)) > THIN);
        // An ear that takes all the area would leave corners unused.
        let cost =
            |at: usize| base(at) + if ring.len() > 3 && left - area(ear(at)) < THIN { 1e12 } else { 0.0 };
        let Some(at) = ears.min_by(|&a, &b| cost(a).total_cmp(&cost(b))) else { break };
        left -= area(ear(at));
        triangles.push(ear(at));
        ring.remove(at);
    }
    triangles
}

pub fn mix(a: &Vertex, b: &Vertex, share: f32) -> Vertex {
    let color =
        |i: usize| (f32::from(a.color[i]) * (1.0 - share) + f32::from(b.color[i]) * share).round() as u8;
    Vertex {
        position: a.position * (1.0 - share) + b.position * share,
        normal: a.normal.lerp(b.normal, share).normalize_or(a.normal),
        uv: a.uv * (1.0 - share) + b.uv * share,
        color: [0, 1, 2, 3].map(color),
    }
}

/// Sorts triangles, each with its surface, into a patch for each surface and square of the ground.
pub fn gather(triangles: impl IntoIterator<Item = (usize, Triangle)>) -> Vec<Patch> {
    let mut squares: BTreeMap<(usize, [i32; 2]), Vec<Triangle>> = BTreeMap::new();
    for (surface, triangle) in triangles {
        let center = triangle.iter().map(|corner| corner.position).sum::<Vec3>() / (3.0 * SQUARE);
        squares.entry((surface, [center.x, center.z].map(|x| x.floor() as i32))).or_default().push(triangle);
    }
    let patch = |((surface, [x, z]), triangles): ((usize, [i32; 2]), Vec<Triangle>)| {
        weld(surface, Vec3::new(x as f32 + 0.5, 0.0, z as f32 + 0.5) * SQUARE, &triangles)
    };
    squares.into_par_iter().map(patch).collect()
}

/// A near patch in which equal corners are one vertex.
pub fn weld(surface: usize, anchor: Vec3, triangles: &[Triangle]) -> Patch {
    let (vertices, triangles) = indexed(triangles, bits);
    Patch { surface, level: Level::Near, anchor, vertices, triangles }
}

/// A patch's triangles.
pub fn corners(patch: &Patch) -> impl Iterator<Item = Triangle> + Clone {
    patch.triangles.iter().map(|corners| corners.map(|corner| patch.vertices[corner as usize]))
}

/// The same for equal vertices.
pub fn bits(&Vertex { position: p, normal: n, uv, color }: &Vertex) -> ([u32; 8], [u8; 4]) {
    ([p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y].map(f32::to_bits), color)
}

/// Each position that the triangles have, once, and the triangles as indices into those.
pub fn places<'a>(triangles: impl Iterator<Item = &'a Triangle>) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let positions: Vec<_> = triangles.map(|own| own.map(|corner| corner.position)).collect();
    indexed(&positions, |&position| position_bits(position))
}

/// The same for equal positions.
pub fn position_bits(position: Vec3) -> [u32; 3] {
    // Adding zero makes −0 the same as 0.
    (position + Vec3::ZERO).to_array().map(f32::to_bits)
}

/// One corner for each `key`, and the triangles as indices into those.
pub fn indexed<T: Copy, K: Eq + Hash>(
    triangles: &[[T; 3]],
    key: impl Fn(&T) -> K,
) -> (Vec<T>, Vec<[u32; 3]>) {
    let mut vertices = Vec::new();
    let mut known = HashMap::with_capacity_and_hasher(triangles.len(), FixedState::default());
    let mut index = |vertex: T| {
        *known.entry(key(&vertex)).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let triangles = triangles.iter().map(|triangle| triangle.map(&mut index)).collect();
    (vertices, triangles)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diced_tetrahedron_is_still_closed() {
        let [a, b, c, d] =
            [[3.0, -7.0, 1.0], [150.0, 9.0, 32.0], [41.0, 130.0, -9.0], [64.0, 32.0, 117.0]].map(DVec3::from);
        let mut edges: HashMap<[[i64; 3]; 2], i32> = HashMap::new();
        for face in [[a, c, b], [a, b, d], [b, c, d], [c, a, d]] {
            dice(face.into(), 32.0, &mut |piece| {
                for triangle in triangulate(piece) {
                    let [a, b, c] =
                        triangle.map(|i| (piece[i] * 1e3 + 0.123).to_array().map(|x| x.floor() as i64));
                    for (from, to) in [(a, b), (b, c), (c, a)] {
                        *edges.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
                    }
                }
                true
            });
        }
        assert!(edges.len() > 200);
        assert!(edges.values().all(|&balance| balance == 0));
    }

    #[test]
    fn a_corner_on_a_straight_edge_is_kept() {
        let polygon = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [1.0, 9.0]].map(|[x, y]| DVec3::new(x, y, 0.0));
        let triangles = triangulate(&polygon);
        assert!(triangles.len() == 2 && triangles.iter().all(|triangle| triangle.contains(&1)));
    }
}
