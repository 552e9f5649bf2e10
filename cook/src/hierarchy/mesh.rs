//! Indexes a group's triangles for the simplifier, and makes triangles again of what that leaves.

use glam::{Vec2, Vec3};

use super::sets::Sets;
use super::{Layer, Look, Triangle, area_vector, fast_map};

/// How many vertices at a point are searched for an equal one. Only a heap of copies or the hub of a fan has more.
const MOST_COMPARED: usize = 24;

/// A point with one look.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub point: u32,
    /// The same for all at its point, counted from zero.
    pub place: u32,
    /// The same for all at its point that have its surfaces and texture coordinates.
    pub mapping: u32,
    /// The same for all that are joined to it without a seam.
    pub chart: u32,
    /// The largest triangle that has it, and which corner it is there.
    pub triangle: usize,
    pub corner: usize,
}

/// A group's triangles, indexed.
pub(super) struct Mesh<'a> {
    pub triangles: &'a [&'a Triangle],
    pub areas: Vec<f32>,
    pub vertices: Vec<Vertex>,
    /// Of each vertex.
    pub positions: Vec<Vec3>,
    pub indices: Vec<[u32; 3]>,
    pub places: usize,
}

impl<'a> Mesh<'a> {
    pub fn new(triangles: &'a [&'a Triangle], points: &[Vec3]) -> Self {
        let areas: Vec<f32> = triangles.iter().map(|own| area_vector(own.corners(points)).length()).collect();
        let mut places = fast_map(triangles.len());
        // The vertices at each place are a linked list, from the latest.
        let mut latest: Vec<Option<u32>> = Vec::new();
        let mut earlier: Vec<Option<u32>> = Vec::new();
        let mut vertices: Vec<Vertex> = Vec::with_capacity(triangles.len());
        let mut index = |triangle: usize, corner: usize| {
            let own = triangles[triangle];
            let point = own.points[corner];
            let place = *places.entry(point).or_insert_with(|| {
                latest.push(None);
                latest.len() as u32 - 1
            });
            let number = vertices.len() as u32;
            let mut mapping = number;
            let others = std::iter::successors(latest[place as usize], |&other| earlier[other as usize]);
            for other in others.take(MOST_COMPARED) {
                let vertex = &mut vertices[other as usize];
                let (has_mapping, has_colors) =
                    compare(own, corner, triangles[vertex.triangle], vertex.corner);
                if has_mapping && has_colors {
                    if areas[triangle] > areas[vertex.triangle] {
                        (vertex.triangle, vertex.corner) = (triangle, corner);
                    }
                    return other;
                } else if has_mapping {
                    mapping = vertex.mapping;
                }
            }
            earlier.push(latest[place as usize].replace(number));
            vertices.push(Vertex { point, place, mapping, chart: 0, triangle, corner });
            number
        };
        let indices: Vec<[u32; 3]> =
            (0..triangles.len()).map(|triangle| [0, 1, 2].map(|corner| index(triangle, corner))).collect();
        let mut charts = Sets::new(vertices.len());
        for corners in &indices {
            charts.join(corners.map(|corner| vertices[corner as usize].mapping));
        }
        for vertex in &mut vertices {
            vertex.chart = charts.find(vertex.mapping);
        }
        let positions = vertices.iter().map(|vertex| points[vertex.point as usize]).collect();
        Self { triangles, areas, vertices, positions, indices, places: latest.len() }
    }

    /// Its front's look, and its twin's.
    pub fn looks(&self, vertex: &Vertex) -> (Look, Option<Look>) {
        let triangle = self.triangles[vertex.triangle];
        (triangle.front.looks[vertex.corner], triangle.twin.map(|twin| twin.looks[vertex.corner]))
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.positions[corner as usize])
    }

    /// The triangle with these vertices. Where a seam has moved they disagree, and it continues the texture of the
    /// one whose own triangle was most like it.
    pub fn triangle(&self, corners: [u32; 3], keeps_seams: bool) -> Triangle {
        let vertices = corners.map(|corner| &self.vertices[corner as usize]);
        let positions = self.corners(corners);
        let source_corners = |vertex: &Vertex| self.corners(self.indices[vertex.triangle]);
        let is_whole = keeps_seams && vertices.iter().all(|vertex| vertex.chart == vertices[0].chart);
        let likeness = |vertex: &Vertex| area_vector(source_corners(vertex)).dot(area_vector(positions));
        let lead = vertices[if is_whole { 0 } else { Vec3::from(vertices.map(likeness)).max_position() }];
        let layer = |source: Layer, is_twin: bool| {
            let look = |corner: usize| {
                let (front, twin) = self.looks(vertices[corner]);
                let own = if is_twin { twin.unwrap_or(source.looks[lead.corner]) } else { front };
                if is_whole {
                    return own;
                }
                let start = source.looks[lead.corner].uv;
                let continued = continue_texture(&source, source_corners(lead), positions[corner]);
                // A chart that wraps around an object has a seam with itself.
                let is_near = own.uv.distance(continued) <= start.distance(continued) + 1e-3;
                Look {
                    uv: if vertices[corner].chart == lead.chart && is_near { own.uv } else { continued },
                    ..own
                }
            };
            Layer { looks: [0, 1, 2].map(look), ..source }
        };
        let source = self.triangles[lead.triangle];
        Triangle {
            points: vertices.map(|vertex| vertex.point),
            front: layer(source.front, false),
            twin: source.twin.map(|twin| layer(twin, true)),
        }
    }
}

/// Whether two corners have the same surfaces and texture coordinates, and whether they have the same colours.
fn compare(a: &Triangle, a_corner: usize, b: &Triangle, b_corner: usize) -> (bool, bool) {
    let mut has_mapping = a.twin.is_some() == b.twin.is_some();
    let mut has_colors = true;
    for (a, b) in a.layers().zip(b.layers()) {
        let (a_look, b_look) = (a.looks[a_corner], b.looks[b_corner]);
        has_mapping &= a.surface == b.surface && a.is_reversed == b.is_reversed && a_look.uv == b_look.uv;
        has_colors &= a_look.color == b_look.color;
    }
    (has_mapping, has_colors)
}

/// The texture coordinates that `layer`, on a triangle with these corners, would have at `point`.
fn continue_texture(layer: &Layer, [a, b, c]: [Vec3; 3], point: Vec3) -> Vec2 {
    /// A sliver's texture can run off to any distance.
    const MOST_REPEATS: f32 = 64.0;
    let [first, second, third] = layer.looks.map(|look| look.uv);
    let normal = (b - a).cross(c - a);
    let shares = Vec2::new((point - a).cross(c - a).dot(normal), (b - a).cross(point - a).dot(normal))
        / normal.length_squared();
    let offset = (second - first) * shares.x + (third - first) * shares.y;
    if offset.is_finite() { first + offset.clamp_length_max(MOST_REPEATS) } else { first }
}
