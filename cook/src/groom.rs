//! Cooks a body whose fur is given vertex by vertex, for [`Groom`] to draw.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use grapnel_hal::{Color, Rule, Vertex, VertexLayout};
use grapnel_scene::looks::Groom;
use grapnel_scene::pack::{Role, Value, Writer};

use crate::skinned::{self, Body};

/// A body with an ink line, and with fur if it has any `hair`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroomedBody {
    /// Its skin, which names it.
    pub body: Body,
    /// One for each vertex, or none.
    pub hair: Vec<Hair>,
    /// The width of the line, in the body's units.
    pub ink: f32,
}

/// The fur at one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hair {
    /// The way from its root to its tip. Fur that is under a sixteenth of the longest is left out.
    pub reach: Vec3,
    /// Its place on the page of strands, from −8 to 20. The page repeats, and has 12 tufts along U. Strands are long
    /// along V, so V should run the way that the fur lies. A triangle takes the short way around a seam.
    pub uv: Vec2,
}

/// The share of the longest fur under which a vertex is bare.
const BARE: f32 = 1.0 / 16.0;
/// Steps in a repeat of the page, and the repeats that make every coordinate positive.
const UV_STEPS: f32 = 1024.0;
const UV_ORIGIN: f32 = 10.0;

fn packed(way: Vec3) -> [i8; 3] {
    (way * 127.0).round().to_array().map(|part| part as i8)
}

/// Adds the skin, the hull that is swollen into the line, and the coat that is swollen into the layers.
pub(crate) fn add(groomed: &GroomedBody, layout: VertexLayout, writer: &mut Writer) -> Result<(), Rule> {
    let GroomedBody { body, hair, ink } = groomed;
    let require = |holds: bool, rule| if holds { Ok(()) } else { Err(Rule::Malformed(rule)) };
    let count = body.vertices.len();
    require(hair.is_empty() || hair.len() == count, "a groomed body has hair for every vertex or for none")?;
    let is_whole = body.triangles.as_flattened().iter().all(|&corner| (corner as usize) < count);
    require(is_whole, "a triangle names a vertex that is not there")?;
    let is_mapped = |hair: &Hair| hair.uv.to_array().iter().all(|at| (-8.0..=20.0).contains(at));
    require(hair.iter().all(is_mapped), "hair lies from −8 to 20 on the page of strands")?;
    let longest = hair.iter().fold(0.0f32, |most, hair| most.max(hair.reach.length()));
    let widest = ink + longest * Groom::INK_HEIGHT;
    let (vertices, scale) = skinned::quantised(body);
    let is_thin = *ink >= widest / 64.0 && widest.max(longest) / scale <= 127.0 * 200.0 && *ink > 0.0;
    require(is_thin, "the ink line needs a width, and neither it nor the fur may dwarf the body")?;

    let mut add_part = |name: String, vertices: &[Vertex], triangles: &[[u32; 3]], reach: f32| {
        let mesh = skinned::batch(vertices, triangles, layout, scale, Vec2::splat(1.0 / UV_STEPS))?;
        writer.value(&name, Value::Number(reach / scale / 127.0));
        writer.mesh(Role::Model(name), mesh);
        Ok(())
    };
    let [hull_name, coat_name] = Groom::part_names(&body.name);
    add_part(body.name.clone(), &vertices, &body.triangles, 0.0)?;

    // The hull's normals stay square to the skin, for the bands, so the lean of the fur goes into its positions.
    let swollen = |index: usize| {
        let own = body.vertices[index];
        let reach = hair.get(index).map_or(Vec3::ZERO, |hair| hair.reach * Groom::INK_HEIGHT);
        let position = (own.position + reach.reject_from_normalized(own.normal)) / scale;
        Vertex {
            position: position.round().to_array().map(|steps| steps as i16),
            normal: packed(own.normal * (ink + reach.dot(own.normal).max(0.0)) / widest),
            color: Color::WHITE,
            ..vertices[index]
        }
    };
    add_part(hull_name, &(0..count).map(swollen).collect::<Vec<_>>(), &body.triangles, widest)?;
    if longest == 0.0 {
        return Ok(());
    }

    let is_bare = |index: u32| hair[index as usize].reach.length() < BARE * longest;
    let (mut corners, mut triangles, mut copies) = (Vec::new(), Vec::new(), BTreeMap::new());
    for triangle in body.triangles.iter().filter(|triangle| !triangle.iter().copied().all(is_bare)) {
        triangles.push(triangle.map(|index| {
            let Hair { reach, uv } = hair[index as usize];
            let shift = (hair[triangle[0] as usize].uv - uv).round();
            *copies.entry((index, shift.as_ivec2().to_array())).or_insert_with(|| {
                let vertex = vertices[index as usize];
                let stubble = body.vertices[index as usize].normal * BARE;
                corners.push(Vertex {
                    uv: ((uv + shift + UV_ORIGIN) * UV_STEPS).to_array().map(|steps| steps as u16),
                    // Alpha cuts every layer off along one smooth line, where the fur ends.
                    color: vertex.color.with_alpha(if is_bare(index) { 0 } else { 255 }),
                    normal: packed(if is_bare(index) { stubble } else { reach / longest }),
                    ..vertex
                });
                corners.len() as u32 - 1
            })
        }));
    }
    add_part(coat_name, &corners, &triangles, longest)
}
