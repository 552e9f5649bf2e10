//! Joins opaque triangles into a few convex polygons, however finely they were cut.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{DVec3, Vec3};

use super::polygon::{self, FLUSH, Outline, Plane};
use crate::ir::{Alpha, Level, World};

/// Square metres under which a flat stretch is left out.
const LEAST_AREA: f32 = 0.02;
/// Any level may have this many walls, and one more for so many triangles. The largest are taken.
const LEAST_ALLOWED: usize = 8192;
const TRIANGLES_A_WALL: usize = 64;
/// How many may be facets of a curved surface. Those of balls and hills cut space finely, and enclose nothing.
const MOST_FACETS: usize = 512;
/// The cosine of the angle between two faces from which their edge is a crease.
const CREASE: f32 = 0.85;
/// How many of a corner's triangles are searched for a neighbour, which bounds the work on a heap of copies.
const MOST_NEIGHBOURS: usize = 32;
const NONE: u32 = u32::MAX;

/// An opaque convex polygon. Floors and ceilings are walls too.
#[derive(Clone)]
pub struct Wall {
    /// Counter-clockwise from the front of `plane`.
    pub outline: Outline,
    pub area: f64,
    pub plane: Plane,
    /// Whether its back hides too.
    pub two_sided: bool,
}

struct Face {
    corners: [u32; 3],
    normal: Vec3,
    area: f32,
    two_sided: bool,
}

/// Triangles that share their corners.
struct Faces {
    points: Vec<Vec3>,
    faces: Vec<Face>,
    /// The faces at each point: those of `around` from its start to the next point's.
    starts: Vec<u32>,
    around: Vec<u32>,
}

/// Faces that hang together in one plane.
struct Region {
    seed: u32,
    area: f32,
    /// The sum of its faces' normals times their areas.
    normal: Vec3,
    /// Its part of the list of outer edges.
    edges: std::ops::Range<usize>,
}

/// An edge with a region on its left, and any face of another on its right.
struct Edge {
    ends: [u32; 2],
    neighbour: u32,
}

/// The level's walls, from the largest region down.
pub fn find(world: &World) -> Vec<Wall> {
    let mesh = Faces::new(world);
    let (regions, edges, region_of) = mesh.regions();

    let is_facet = |region: &Region| {
        let neighbours = || edges[region.edges.clone()].iter().map(|edge| edge.neighbour as usize);
        let normal = mesh.faces[region.seed as usize].normal;
        neighbours().all(|face| mesh.faces.get(face).is_some_and(|face| face.normal.dot(normal) > CREASE))
            && neighbours().any(|face| regions[region_of[face] as usize].area * 4.0 > region.area)
    };
    let (mut facets, mut kept): (Vec<&Region>, Vec<&Region>) =
        regions.iter().filter(|region| region.area >= LEAST_AREA).partition(|region| is_facet(region));
    let by_area = |a: &&Region, b: &&Region| b.area.total_cmp(&a.area);
    if facets.len() > MOST_FACETS {
        facets.select_nth_unstable_by(MOST_FACETS, by_area);
        facets.truncate(MOST_FACETS);
    }
    kept.append(&mut facets);
    kept.sort_by(by_area);

    let mut walls = Vec::new();
    for region in kept {
        if walls.len() >= LEAST_ALLOWED + mesh.faces.len() / TRIANGLES_A_WALL {
            break;
        }
        let point = |index: u32| mesh.points[index as usize].as_dvec3();
        let seed = &mesh.faces[region.seed as usize];
        let plane = Plane::through(point(seed.corners[0]), region.normal.as_dvec3().normalize());
        let outer = edges[region.edges.clone()].iter().map(|edge| edge.ends.map(point)).collect();
        for outline in convex_parts(plane, outer) {
            walls.push(Wall { area: polygon::area(&outline), outline, plane, two_sided: seed.two_sided });
        }
    }
    walls
}

impl Faces {
    fn new(world: &World) -> Self {
        let mut known = HashMap::with_hasher(FixedState::default());
        let mut points = Vec::new();
        let mut faces = Vec::new();
        for patch in world.patches.iter().filter(|patch| patch.level == Level::Near) {
            let surface = &world.surfaces[patch.surface];
            if surface.alpha != Alpha::Opaque {
                continue;
            }
            let mut weld = |position: Vec3| {
                // Adding zero makes a negative zero positive.
                *known.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
                    points.push(position);
                    points.len() as u32 - 1
                })
            };
            let welded: Vec<u32> = patch.vertices.iter().map(|vertex| weld(vertex.position)).collect();
            for triangle in &patch.triangles {
                let [a, b, c] = triangle.map(|corner| patch.vertices[corner as usize].position);
                let (normal, length) = (b - a).cross(c - a).normalize_and_length();
                if length > 0.0 {
                    let corners = triangle.map(|corner| welded[corner as usize]);
                    faces.push(Face { corners, normal, area: length / 2.0, two_sided: surface.two_sided });
                }
            }
        }
        let mut starts = vec![0; points.len() + 1];
        for corner in faces.iter().flat_map(|face| face.corners) {
            starts[corner as usize] += 1;
        }
        for point in 1..starts.len() {
            starts[point] += starts[point - 1];
        }
        let mut around = vec![0; faces.len() * 3];
        for (index, face) in (0..).zip(&faces) {
            for corner in face.corners {
                starts[corner as usize] -= 1;
                around[starts[corner as usize] as usize] = index;
            }
        }
        Self { points, faces, starts, around }
    }

    /// The faces that have this edge the other way round.
    fn across(&self, [from, to]: [u32; 2]) -> impl Iterator<Item = u32> {
        let [first, second] = [from, to].map(|point| {
            &self.around[self.starts[point as usize] as usize..self.starts[point as usize + 1] as usize]
        });
        let fewer = if first.len() < second.len() { first } else { second };
        fewer.iter().copied().take(MOST_NEIGHBOURS).filter(move |&face| {
            let [a, b, c] = self.faces[face as usize].corners;
            [[a, b], [b, c], [c, a]].contains(&[to, from])
        })
    }

    /// Every region, their outer edges, and each face's region.
    fn regions(&self) -> (Vec<Region>, Vec<Edge>, Vec<u32>) {
        let mut regions = Vec::new();
        let mut edges = Vec::new();
        let mut region_of = vec![NONE; self.faces.len()];
        let mut waiting = Vec::new();
        for (seed, first) in (0..).zip(&self.faces) {
            if region_of[seed as usize] != NONE {
                continue;
            }
            let origin = self.points[first.corners[0] as usize];
            let belongs = |face: &Face| {
                let height = |corner: &u32| first.normal.dot(self.points[*corner as usize] - origin).abs();
                face.two_sided == first.two_sided
                    && face.normal.dot(first.normal) > 0.99
                    && face.corners.iter().all(|corner| height(corner) < FLUSH as f32 / 4.0)
            };
            let own = regions.len() as u32;
            let mut region = Region { seed, area: 0.0, normal: Vec3::ZERO, edges: edges.len()..0 };
            region_of[seed as usize] = own;
            waiting.push(seed);
            while let Some(face) = waiting.pop() {
                let Face { corners: [a, b, c], normal, area, .. } = self.faces[face as usize];
                region.area += area;
                region.normal += normal * area;
                for ends in [[a, b], [b, c], [c, a]] {
                    let mut outer = Some(Edge { ends, neighbour: NONE });
                    for neighbour in self.across(ends) {
                        let other = &mut region_of[neighbour as usize];
                        if *other == NONE && belongs(&self.faces[neighbour as usize]) {
                            *other = own;
                            waiting.push(neighbour);
                        }
                        if *other == own {
                            outer = None;
                            break;
                        }
                        outer = Some(Edge { ends, neighbour });
                    }
                    edges.extend(outer);
                }
            }
            region.edges.end = edges.len();
            regions.push(region);
        }
        (regions, edges, region_of)
    }
}

/// Convex polygons that fill what lies to the left of `edges`. The plane is cut along one edge after another, and a
/// part with no edge left in it lies wholly on one side of the last.
fn convex_parts(plane: Plane, edges: Vec<[DVec3; 2]>) -> Vec<Outline> {
    /// The edges of a round outline all lie on one side of each other, so a long list is now and then cut across.
    const LONG_LIST: usize = 64;
    let whole = plane.outline(plane.rectangle(edges.iter().flatten().copied()));
    let mut parts = Vec::new();
    let mut waiting = vec![(whole, edges, 0)];
    while let Some((outline, edges, depth)) = waiting.pop() {
        let length = |[from, to]: &&[DVec3; 2]| from.distance_squared(*to);
        let line = if depth % 8 == 7 && edges.len() > LONG_LIST {
            let mean = edges.iter().map(|edge| edge[0]).sum::<DVec3>() / edges.len() as f64;
            let offset = |edge: &&[DVec3; 2]| edge[0].distance_squared(mean);
            let middle = edges.iter().min_by(|a, b| offset(a).total_cmp(&offset(b)));
            middle
                .and_then(|&[from, to]| Some(Plane::through(from.midpoint(to), (to - from).try_normalize()?)))
        } else {
            let longest = edges.iter().max_by(|a, b| length(a).total_cmp(&length(b)));
            longest.and_then(|&[from, to]| plane.along(from, to))
        };
        let Some(line) = line else { continue };
        let mut sides = [Vec::new(), Vec::new()];
        let mut is_filled = [false; 2];
        for [from, to] in edges {
            match line.sides(&[from, to], FLUSH / 4.0) {
                [true, false] => sides[0].push([from, to]),
                [false, true] => sides[1].push([from, to]),
                [true, true] => {
                    let (start, end) = (line.height(from), line.height(to));
                    let crossing = from.lerp(to, start / (start - end));
                    sides[usize::from(start < 0.0)].push([from, crossing]);
                    sides[usize::from(end < 0.0)].push([crossing, to]);
                }
                // An edge that is this short may point anywhere.
                [false, false] if from.distance(to) < FLUSH => {}
                [false, false] => {
                    is_filled[usize::from(plane.normal.cross(to - from).dot(line.normal) < 0.0)] = true;
                }
            }
        }
        for ((part, edges), is_filled) in line.split(outline).into_iter().zip(sides).zip(is_filled) {
            if polygon::is_sliver(&part) {
                continue;
            } else if !edges.is_empty() {
                waiting.push((part, edges, depth + 1));
            } else if is_filled {
                parts.push(part);
            }
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::import::shape;
    use crate::ir::Vertex;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn walls_cover_the_tiles_and_no_hole(is_tiled in proptest::collection::vec(proptest::bool::weighted(0.7), 256)) {
            let turn = glam::Quat::from_euler(glam::EulerRot::YXZ, 0.6, 0.3, 0.1);
            let place = |x: f32, y: f32| turn * Vec3::new(x, y, 40.0);
            let mut triangles = Vec::new();
            for tile in (0..256).filter(|&tile| is_tiled[tile]) {
                let corner = |(x, y): (usize, usize)| {
                    Vertex { position: place((tile % 16 + x) as f32, (tile / 16 + y) as f32), ..Vertex::default() }
                };
                triangles.extend([[(0, 0), (1, 0), (1, 1)].map(corner), [(0, 0), (1, 1), (0, 1)].map(corner)]);
            }
            let patches = vec![shape::weld(0, Vec3::ZERO, &triangles)];
            let walls = find(&World { patches, surfaces: vec![Default::default()], ..World::default() });
            prop_assert!(walls.len() < triangles.len() / 2);
            for (tile, &is_tiled) in is_tiled.iter().enumerate() {
                let point = place((tile % 16) as f32 + 0.37, (tile / 16) as f32 + 0.59).as_dvec3();
                let covers = |wall: &Wall| {
                    polygon::edges(&wall.outline).all(|(a, b)| wall.plane.along(a, b).unwrap().height(point) >= 0.0)
                };
                prop_assert_eq!(walls.iter().any(covers), is_tiled);
            }
        }
    }
}
