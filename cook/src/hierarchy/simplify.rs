//! Takes about half the triangles out of a group of meshlets, and measures how wrong that makes it.
//!
//! The first attempt keeps every seam of a texture and every corner of an open border, and stops at a small error.
//! If that saves too little, the second lets them move.

use glam::{Vec2, Vec3};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use super::sets::Sets;
use super::{Layer, Look, Material, Triangle, area_vector, fast_map};

/// The share of the triangles that each attempt aims for, and the most that it may leave.
const CAREFUL_SHARES: [f32; 2] = [0.4, 0.7];
const FREE_SHARES: [f32; 2] = [0.5, 0.85];
/// A change of brightness by the whole of a texture's colour, over some metres, is as wrong as a move by this many
/// times as much, for each channel.
const COLOR_WEIGHT: f32 = 0.5;
/// The same for a change to another part of a texture.
const SEAM_WEIGHT: f32 = 0.35;

/// Red, green, blue, alpha, the twin's brightness, and two for the texture.
type Attributes = [f32; 7];

pub(super) struct Simplified {
    pub triangles: Vec<Triangle>,
    /// In metres.
    pub error: f32,
    /// Whether the first attempt was enough.
    pub keeps_seams: bool,
}

/// `None` if too few triangles can go. `inherited` is the error that `triangles` have already.
pub(super) fn simplify(
    triangles: &[&Triangle],
    points: &[Vec3],
    materials: &[Material],
    is_locked: impl Fn(u32) -> bool,
    inherited: f32,
) -> Option<Simplified> {
    let mesh = Mesh::new(triangles, points);
    let mut areas = mesh.areas.clone();
    let edge = (2.0 * *areas.select_nth_unstable_by(triangles.len() / 2, f32::total_cmp).1).sqrt();
    let locks = |flags: Vec<SimplifyVertex>| -> Vec<SimplifyVertex> {
        let own = |vertex: &Vertex| match is_locked(vertex.point) {
            true => SimplifyVertex::Lock,
            false => flags[vertex.place as usize],
        };
        mesh.vertices.iter().map(own).collect()
    };

    let mut flags = mesh.seams(|vertex| vertex.mapping);
    for (flag, is_corner) in flags.iter_mut().zip(mesh.border_corners()) {
        flag.set(SimplifyVertex::Lock, is_corner);
    }
    let attributes = mesh.attributes(&mesh.scaled_uvs(materials, edge));
    let limit = (3.0 * inherited).max(0.25 * edge);
    if let Some((indices, error)) = mesh.attempt(&attributes, &locks(flags), CAREFUL_SHARES, limit) {
        return Some(mesh.finish(&indices, error, true));
    }

    let kind = |vertex: &Vertex| {
        let Material { blend, is_sky, .. } = materials[triangles[vertex.triangle].front.surface as usize];
        (blend, is_sky)
    };
    // Each chart gets a place of its own, so that moving a seam has a cost.
    let scatter =
        |vertex: &Vertex| (Vec2::new(0.618_034, 0.414_214) * vertex.chart as f32).fract() * SEAM_WEIGHT;
    let attributes = mesh.attributes(&mesh.vertices.iter().map(scatter).collect::<Vec<_>>());
    let (indices, error) = mesh.attempt(&attributes, &locks(mesh.seams(kind)), FREE_SHARES, f32::MAX)?;
    Some(mesh.finish(&indices, error, false))
}

/// A point with one look.
#[derive(Clone, Copy)]
struct Vertex {
    point: u32,
    /// The same for all at its point, counted from zero.
    place: u32,
    /// The same for all at its point that have its surfaces and texture coordinates.
    mapping: u32,
    /// The same for all that are joined to it without a seam.
    chart: u32,
    /// The largest triangle that has it, and which corner it is there.
    triangle: usize,
    corner: usize,
}

/// A group's triangles, indexed.
struct Mesh<'a> {
    triangles: &'a [&'a Triangle],
    areas: Vec<f32>,
    vertices: Vec<Vertex>,
    /// Of each vertex.
    positions: Vec<Vec3>,
    indices: Vec<[u32; 3]>,
    places: usize,
}

impl<'a> Mesh<'a> {
    fn new(triangles: &'a [&'a Triangle], points: &[Vec3]) -> Self {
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
            for other in std::iter::successors(latest[place as usize], |&other| earlier[other as usize]) {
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
    fn looks(&self, vertex: &Vertex) -> (Look, Option<Look>) {
        let triangle = self.triangles[vertex.triangle];
        (triangle.front.looks[vertex.corner], triangle.twin.map(|twin| twin.looks[vertex.corner]))
    }

    fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.positions[corner as usize])
    }

    /// For each place, a flag that protects it if its vertices differ in `key`.
    fn seams<K: PartialEq + Copy>(&self, key: impl Fn(&Vertex) -> K) -> Vec<SimplifyVertex> {
        let mut firsts = vec![None; self.places];
        let mut flags = vec![SimplifyVertex::None; self.places];
        for vertex in &self.vertices {
            if *firsts[vertex.place as usize].get_or_insert(key(vertex)) != key(vertex) {
                flags[vertex.place as usize] = SimplifyVertex::Protect;
            }
        }
        flags
    }

    /// For each place, whether an open border bends there. Another surface may meet that border without sharing its
    /// points, and a crack would open if it moved.
    fn border_corners(&self) -> impl Iterator<Item = bool> {
        // An edge that two triangles share cancels out, and the two edges of a straight border add up.
        let mut sums = vec![Vec3::ZERO; self.places];
        for &triangle in &self.indices {
            let corners = self.corners(triangle);
            let edges = [0, 1, 2].map(|from| (corners[(from + 1) % 3] - corners[from]).normalize_or_zero());
            for corner in 0..3 {
                sums[self.vertices[triangle[corner] as usize].place as usize] +=
                    edges[corner] + edges[(corner + 2) % 3];
            }
        }
        sums.into_iter().map(|sum| (1e-4..4.0 - 1e-4).contains(&sum.length_squared()))
    }

    /// Each vertex's texture coordinates, scaled so that the texture's drift counts as metres on a triangle whose
    /// sides are `edge` metres long.
    fn scaled_uvs(&self, materials: &[Material], edge: f32) -> Vec<Vec2> {
        // For each chart, the lengths of its edges in metres and in repeats.
        let mut lengths = vec![Vec2::ZERO; self.vertices.len()];
        for (triangle, &indices) in self.triangles.iter().zip(&self.indices) {
            let [a, b, c] = self.corners(indices);
            let [p, q, r] = triangle.front.looks.map(|look| look.uv);
            lengths[self.vertices[indices[0] as usize].chart as usize] +=
                Vec2::new(a.distance(b) + a.distance(c), p.distance(q) + p.distance(r));
        }
        let scaled = |vertex: &Vertex| {
            let Vec2 { x: metres, y: repeats } = lengths[vertex.chart as usize];
            // However large a texel is, a drift within it changes little.
            let most = materials[self.triangles[vertex.triangle].front.surface as usize].side as f32 * 0.5;
            let first = self.looks(&self.vertices[vertex.chart as usize]).0.uv;
            (self.looks(vertex).0.uv - first) * (metres / (repeats * edge).max(1e-12)).min(most)
        };
        self.vertices.iter().map(scaled).collect()
    }

    fn attributes(&self, uvs: &[Vec2]) -> Vec<Attributes> {
        let own = |(vertex, uv): (&Vertex, &Vec2)| {
            let channels = |look: Look| look.color.map(|channel| f32::from(channel) * (COLOR_WEIGHT / 128.0));
            let (front, twin) = self.looks(vertex);
            let [r, g, b, a] = channels(front);
            let twin = twin.map_or(0.0, |twin| channels(twin)[..3].iter().sum::<f32>() / 3f32.sqrt());
            [r, g, b, a, twin, uv.x, uv.y]
        };
        self.vertices.iter().zip(uvs).map(own).collect()
    }

    /// The triangles that are left within `limit` metres and their error, if they are few enough.
    fn attempt(
        &self,
        attributes: &[Attributes],
        locks: &[SimplifyVertex],
        [wanted, most]: [f32; 2],
        limit: f32,
    ) -> Option<(Vec<u32>, f32)> {
        // An attribute that does not vary would only take time.
        let varies = |channel: usize| attributes.iter().any(|own| own[channel] != attributes[0][channel]);
        let weights: Attributes = std::array::from_fn(|channel| f32::from(varies(channel)));
        let positions =
            VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), 12, 0).expect("whole positions");
        let mut error = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            self.indices.as_flattened(),
            &positions,
            attributes.as_flattened(),
            &weights,
            size_of::<Attributes>(),
            locks,
            (self.indices.len() as f32 * wanted) as usize * 3,
            limit.min(1e9),
            SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive,
            Some(&mut error),
        );
        let is_enough = (indices.len() / 3) as f32 <= self.indices.len() as f32 * most;
        (is_enough && error.is_finite()).then_some((indices, error))
    }

    fn finish(&self, indices: &[u32], error: f32, keeps_seams: bool) -> Simplified {
        let indices = indices.as_chunks().0;
        let triangles = indices.iter().map(|&corners| self.triangle(corners, keeps_seams)).collect();
        Simplified { triangles, error: error.max(self.vanishing_error(indices)), keeps_seams }
    }

    /// A thin object can collapse by moving only its thickness, yet all its length goes missing.
    fn vanishing_error(&self, kept: &[[u32; 3]]) -> f32 {
        let place = |corner: u32| self.vertices[corner as usize].place;
        let mut objects = Sets::new(self.places);
        for corners in &self.indices {
            objects.join(corners.map(place));
        }
        // Each object's area before and after.
        let mut areas = vec![Vec2::ZERO; self.places];
        for (corners, area) in self.indices.iter().zip(&self.areas) {
            areas[objects.find(place(corners[0])) as usize].x += area;
        }
        for &corners in kept {
            areas[objects.find(place(corners[0])) as usize].y += area_vector(self.corners(corners)).length();
        }
        let lost = areas.iter().filter(|area| area.y < 0.7 * area.x).map(|area| area.x - area.y);
        0.25 * lost.fold(0.0, f32::max).sqrt()
    }

    /// The triangle with these vertices. Where a seam has moved they disagree, and it continues the texture of the
    /// one whose own triangle was most like it.
    fn triangle(&self, corners: [u32; 3], keeps_seams: bool) -> Triangle {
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
