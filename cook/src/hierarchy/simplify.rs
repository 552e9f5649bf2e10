//! Takes about half the triangles out of a group of meshlets, and measures how wrong that makes it.
//!
//! The first attempt keeps every seam of a texture and every corner of an open border, and stops at a small error.
//! If that saves too little, the second lets them move.

use glam::{Vec2, Vec3};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use super::mesh::{Mesh, Vertex};
use super::sets::Sets;
use super::{Look, Material, Triangle, area_vector};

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

impl Mesh<'_> {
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
}
