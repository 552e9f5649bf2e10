//! The yard: a lawn, the scenery around it with its light painted in, and the shadows that fall on the lawn.

mod ground;
mod scenery;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, vec3};
use grapnel_cook::paint::rgb;
use grapnel_cook::{Content, ir};
use grapnel_hal::{Color, Mesh, Vertex, VertexLayout};
use grapnel_sim::math::{sin_cos, smoothstep};

use crate::Detail;

/// A warm afternoon. The haze is also the colour of the sky where nothing is drawn.
pub const DAYLIGHT: ir::Daylight =
    ir::Daylight { to_sun: vec3(-0.5, 0.72, 0.48), haze: [150, 208, 245], ..ir::Daylight::NOON };

/// Steps of position in a metre, and of texture coordinates in a repeat.
const STEPS: f32 = 512.0;

/// A vertex that shows `color` as it is.
fn vertex(position: Vec3, uv: Vec2, color: Vec3) -> Vertex {
    Vertex {
        position: (position * STEPS).round().to_array().map(|steps| steps as i16),
        uv: (uv * STEPS).round().to_array().map(|steps| steps as u16),
        color: Color::from_vec4((color * 0.5).extend(1.0)),
        ..Vertex::default()
    }
}

/// A corner in the sun or in a cool shade, darker near the ground and paler far away.
fn lit(corner: ir::Vertex) -> Vertex {
    let [r, g, b, _] = corner.color;
    let sun = smoothstep(-0.25, 0.6, corner.normal.normalize_or(Vec3::Y).dot(DAYLIGHT.to_sun));
    let light = vec3(0.68, 0.72, 0.8).lerp(vec3(1.04, 1.02, 0.97), sun);
    let openness = 0.86 + 0.14 * smoothstep(0.0, 0.5, corner.position.y + corner.normal.y.max(0.0));
    let color = Color::rgb(r, g, b).to_vec3() * light * openness;
    let air = 0.45 * smoothstep(3.0, 30.0, -corner.position.z);
    vertex(corner.position, Vec2::ZERO, color.lerp(rgb(0xd8eef0), air))
}

fn mesh(triangles: impl IntoIterator<Item = [Vertex; 3]>) -> Mesh {
    let (mut vertices, mut known) = (Vec::new(), BTreeMap::new());
    let index = |vertex: Vertex| {
        *known.entry(vertex).or_insert_with(|| {
            vertices.push(vertex);
            u16::try_from(vertices.len() - 1).expect("the yard fits in one mesh")
        })
    };
    let indices: Vec<u16> = triangles.into_iter().flatten().map(index).collect();
    Mesh::encode(VertexLayout::Static16, &vertices, &indices, 1.0 / STEPS, Vec2::splat(1.0 / STEPS))
        .expect("every index is of a vertex")
}

/// The triangles between `columns` by `rows` of corners. They face the side from which rows run down and columns right.
fn sheet(columns: u32, rows: u32, corner: impl Fn(u32, u32) -> Vertex) -> Vec<[Vertex; 3]> {
    let cells = (1..rows).flat_map(|row| (1..columns).map(move |column| (column, row)));
    let halves = |(x, y): (u32, u32)| {
        let [a, b, c, d] = [corner(x - 1, y - 1), corner(x - 1, y), corner(x, y), corner(x, y - 1)];
        [[a, b, c], [a, c, d]]
    };
    cells.flat_map(halves).collect()
}

/// A wall of colour behind everything.
fn sky() -> Vec<[Vertex; 3]> {
    const BANDS: [(f32, u32); 4] = [(18.0, 0x74bdf2), (7.0, 0x9bd4f7), (3.0, 0xd4eef7), (-1.0, 0xfff1d6)];
    sheet(13, 4, |column, row| {
        let (height, color) = BANDS[row as usize];
        let (sin, cos) = sin_cos((column as f32 - 6.0) * 0.24);
        vertex(vec3(40.0 * sin, height, -40.0 * cos), Vec2::ZERO, rgb(color))
    })
}

pub fn add(content: Content, detail: Detail) -> Content {
    let near = scenery::near(detail).into_triangles();
    let shade = ground::shade(&near, detail.pick([256, 256, 512]));
    let solid = near
        .into_iter()
        .chain((scenery::far(detail) + scenery::underfoot(detail)).into_triangles())
        .map(|corners| corners.map(lit));
    content
        .encoded_mesh("scenery", mesh(solid.chain(ground::tufts(detail)).chain(sky())))
        .encoded_mesh("lawn", mesh(ground::lawn()))
        .encoded_mesh("shade", mesh(ground::shaded_area()))
        .sprite("grass", ground::grass(detail.pick([128, 128, 256])))
        .sprite("shade", shade)
}
