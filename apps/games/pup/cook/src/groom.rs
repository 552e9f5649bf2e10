//! Cooks a body with fur whose length and direction are given at each vertex.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use grapnel_cook::Content;
use grapnel_cook::skinned::{self, Body};
use grapnel_hal::{Color, Vertex, VertexLayout};

/// A body with its fur.
#[derive(Clone, Debug, Default)]
pub struct GroomedBody {
    pub body: Body,
    /// For each vertex, the way from the root of its fur to the tip.
    pub hair: Vec<Vec3>,
    /// For each vertex, its place on the page of strands.
    pub uvs: Vec<Vec2>,
    /// The width of the ink line.
    pub ink: f32,
}

const BARE: f32 = 0.06;

const INK_HEIGHT: f32 = 0.68;

pub fn add(content: Content, name: &str, groomed: &GroomedBody, layout: VertexLayout) -> Content {
    let GroomedBody { body, hair, uvs, ink } = groomed;
    let scale = 1.0 / 4096.0;
    let vertices: Vec<Vertex> = (body.vertices.iter())
        .map(|vertex| Vertex {
            color: Color::rgb(vertex.color[0], vertex.color[1], vertex.color[2]),
            ..skinned::quantise(vertex.position / scale, vertex.normal, vertex.bones, vertex.weight)
        })
        .collect();
    let pack = |way: Vec3| (way * 127.0).round().to_array().map(|part| part as i8);
    let skin = skinned::batch(&vertices, &body.triangles, layout, scale, Vec2::ONE).unwrap();

    let longest = hair.iter().fold(0.0f32, |most, hair| most.max(hair.length()));
    let widest = ink + longest * INK_HEIGHT;
    let swollen = |index: usize| {
        let normal = body.vertices[index].normal;
        let height = ink + hair.get(index).map_or(0.0, |hair| hair.dot(normal)) * INK_HEIGHT;
        Vertex { normal: pack(normal * height / widest), color: Color::WHITE, ..vertices[index] }
    };
    let hull: Vec<Vertex> = (0..vertices.len()).map(swollen).collect();
    let hull = skinned::batch(&hull, &body.triangles, layout, scale, Vec2::ONE).unwrap();
    let content = content
        .encoded_mesh(name, skin)
        .encoded_mesh(&format!("{name}/hull"), hull)
        .number(&format!("{name}/hull"), widest)
        .number(&format!("{name}/coat"), longest);
    if longest == 0.0 {
        return content;
    }

    let is_bare = |index: u32| hair[index as usize].length() < BARE * longest;
    let (mut corners, mut triangles, mut copies) = (Vec::new(), Vec::new(), BTreeMap::new());
    for triangle in body.triangles.iter().filter(|triangle| !triangle.iter().copied().all(is_bare)) {
        let first = uvs[triangle[0] as usize];
        triangles.push(triangle.map(|index| {
            let shift = (first - uvs[index as usize]).round();
            *copies.entry((index, shift.as_ivec2().to_array())).or_insert_with(|| {
                let vertex = vertices[index as usize];
                let bare = body.vertices[index as usize].normal * BARE;
                corners.push(Vertex {
                    uv: ((uvs[index as usize] + shift + 8.0) * 1024.0).to_array().map(|steps| steps as u16),
                    color: vertex.color.with_alpha(if is_bare(index) { 0 } else { 255 }),
                    normal: pack(if is_bare(index) { bare } else { hair[index as usize] / longest }),
                    ..vertex
                });
                corners.len() as u32 - 1
            })
        }));
    }
    let uv_scale = Vec2::splat(1.0 / 1024.0);
    content.encoded_mesh(
        &format!("{name}/coat"),
        skinned::batch(&corners, &triangles, layout, scale, uv_scale).unwrap(),
    )
}
