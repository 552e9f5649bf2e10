//! Gathers a world's patches into triangles that share their positions.

use std::collections::hash_map::Entry;

use glam::{Vec2, Vec3};
use grapnel_hal::Blend;

use super::{Layer, Look, Material, Triangle, area_vector, fast_map};
use crate::cells::Paging;
use crate::ir::{Level, Vertex, World};

/// Texture coordinates are rounded to this many steps a repeat, so that those of neighbouring faces agree.
const UV_STEPS: f32 = 32768.0;

/// The distinct positions of the world's near patches, and their triangles. Those that could not show are left out.
pub(super) fn weld(world: &World, paging: &[Paging], materials: &[Material]) -> (Vec<Vec3>, Vec<Triangle>) {
    let patches = || world.patches.iter().filter(|patch| patch.level == Level::Near);
    let count = patches().map(|patch| patch.triangles.len()).sum();
    let mut points = Vec::new();
    let mut known_points = fast_map(count);
    let mut triangles: Vec<Triangle> = Vec::with_capacity(count);
    let mut known_triangles = fast_map(count);
    for patch in patches() {
        let point = |vertex: &Vertex| {
            // Adding zero makes the two zeros one.
            let bits = (vertex.position + Vec3::ZERO).to_array().map(f32::to_bits);
            *known_points.entry(bits).or_insert_with(|| {
                points.push(vertex.position);
                points.len() as u32 - 1
            })
        };
        let own: Vec<u32> = patch.vertices.iter().map(point).collect();
        for corners in &patch.triangles {
            let vertices = corners.map(|corner| patch.vertices[corner as usize]);
            let front = layer(vertices, paging[patch.surface], materials);
            let triangle = Triangle { points: corners.map(|corner| own[corner as usize]), front, twin: None };
            let mut key = triangle.points;
            key.sort_unstable();
            if key[0] == key[1] || key[1] == key[2] || !area_vector(triangle.corners(&points)).is_finite() {
                continue;
            }
            match known_triangles.entry(key) {
                Entry::Vacant(entry) => _ = entry.insert(triangles.len()),
                Entry::Occupied(mut entry) => {
                    if absorb(&mut triangles[*entry.get()], &triangle, materials) {
                        continue;
                    }
                    entry.insert(triangles.len());
                }
            }
            triangles.push(triangle);
        }
    }
    (points, triangles)
}

/// A triangle's look on the page of its texture that it lies in.
fn layer(vertices: [Vertex; 3], paging: Paging, materials: &[Material]) -> Layer {
    let uvs = vertices.map(|vertex| vertex.uv * Vec2::new(1.0, paging.pages as f32));
    let page = (((uvs[0].y + uvs[1].y + uvs[2].y) / 3.0) as u32).min(paging.pages - 1);
    let surface = paging.first + page;
    let look = |corner: usize| {
        let uv = ((uvs[corner] - Vec2::Y * page as f32) * UV_STEPS).round() / UV_STEPS + Vec2::ZERO;
        let is_textured = materials[surface as usize].side > 0;
        Look { uv: if is_textured { uv } else { Vec2::ZERO }, color: vertices[corner].color }
    };
    Layer { surface, is_reversed: false, looks: [0, 1, 2].map(look) }
}

/// Makes `other`, which has the same corners, part of `first`. Returns false if that has no room for it.
fn absorb(first: &mut Triangle, other: &Triangle, materials: &[Material]) -> bool {
    let order = first.points.map(|point| other.points.iter().position(|&own| own == point).unwrap_or(0));
    let layer = Layer {
        surface: other.front.surface,
        is_reversed: order[1] != (order[0] + 1) % 3,
        looks: order.map(|corner| other.front.looks[corner]),
    };
    let blend = materials[layer.surface as usize].blend;
    for own in std::iter::once(&mut first.front).chain(&mut first.twin) {
        let is_alike = own.surface == layer.surface && own.is_reversed == layer.is_reversed;
        // Of two at one depth, the later shows.
        if is_alike && (blend == Blend::Opaque || (blend == Blend::CutOut && *own == layer)) {
            *own = layer;
            return true;
        }
    }
    let has_room = first.twin.is_none();
    first.twin.get_or_insert(layer);
    has_room
}
