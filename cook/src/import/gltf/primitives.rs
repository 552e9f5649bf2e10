//! Reads a primitive's triangles, in its mesh's own space.

use glam::{Vec2, Vec3};
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};

use super::data::{Data, Numbers};
use super::materials::Finish;
use crate::import::{MOST_TRIANGLES, Result, shape, too_many_triangles};
use crate::ir::{Alpha, Bound, Surface, Vertex};

/// What a primitive of this mode draws, if not triangles.
pub fn undrawn(primitive: &Primitive) -> Option<&'static str> {
    match primitive.mode() {
        Mode::Points => Some("points"),
        Mode::Lines | Mode::LineLoop | Mode::LineStrip => Some("lines"),
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => None,
    }
}

fn srgb(linear: f32) -> u8 {
    let encoded =
        if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 };
    (encoded * 255.0).round() as u8
}

/// A corner's bones are indices into its skin's joints. `weights` are those of the morph targets.
pub fn triangles(
    data: &Data,
    primitive: &Primitive,
    weights: &[f32],
    finish: Finish,
    surface: &Surface,
) -> Result<Vec<[Bound; 3]>> {
    let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(Vec::new()) };
    let mut positions = data.accessor(positions, 3)?;
    let vertices = positions.len();
    let read = |accessor: Option<gltf::Accessor>, least: usize| -> Result<Option<Numbers>> {
        let Some(accessor) = accessor else { return Ok(None) };
        if accessor.count() < vertices {
            return Err(format!("accessor {} has fewer elements than the positions", accessor.index()));
        }
        data.accessor(accessor, least).map(Some)
    };
    let attribute = |semantic, least| read(primitive.get(&semantic), least);
    let (mut normals, colors) = (attribute(Semantic::Normals, 3)?, attribute(Semantic::Colors(0), 3)?);
    let uvs = attribute(Semantic::TexCoords(finish.uv_set), 2)?.filter(|_| surface.texture.is_some());
    let skin = attribute(Semantic::Joints(0), 4)?.zip(attribute(Semantic::Weights(0), 4)?);
    for (target, weight) in primitive.morph_targets().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        for (own, moves) in [(Some(&mut positions), target.positions()), (normals.as_mut(), target.normals())]
        {
            if let Some((own, moves)) = own.zip(read(moves, 3)?) {
                own.all.iter_mut().zip(moves.all).for_each(|(own, step)| *own += step * weight);
            }
        }
    }
    let corner = |index: usize| {
        let [r, g, b, alpha] = colors.as_ref().map_or([1.0; 4], |colors| colors.get(index));
        let [r, g, b] = (Vec3::new(r, g, b) * finish.color).to_array().map(srgb);
        let vertex = Vertex {
            position: positions.get(index).into(),
            normal: normals.as_ref().map_or(Vec3::ZERO, |normals| normals.get(index).into()),
            uv: uvs
                .as_ref()
                .map_or(Vec2::ZERO, |uvs| finish.uv_transform.transform_point2(uvs.get(index).into())),
            color: [
                r,
                g,
                b,
                if surface.alpha == Alpha::Opaque { 255 } else { (alpha * 255.0).round() as u8 },
            ],
        };
        let Some((joints, weights)) = &skin else { return Bound { vertex, bones: [0; 2], weight: 1.0 } };
        // The devices mix two bones, so the two strongest share the whole weight.
        let (joints, weights, mut order) = (joints.get::<4>(index), weights.get::<4>(index), [0, 1, 2, 3]);
        order.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        let [first, second] = [order[0], order[usize::from(weights[order[1]] > 0.0)]];
        let weight = if first == second { 1.0 } else { weights[first] / (weights[first] + weights[second]) };
        Bound { vertex, bones: [joints[first] as u32, joints[second] as u32], weight }
    };

    let indices: Vec<usize> = match primitive.indices() {
        Some(accessor) => data.accessor(accessor, 1)?.all.into_iter().map(|index| index as usize).collect(),
        None => (0..positions.len()).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= positions.len()) {
        return Err(format!("it names vertex {index}, but has only {}", positions.len()));
    }
    let mode = primitive.mode();
    let count = if mode == Mode::Triangles { indices.len() / 3 } else { indices.len().saturating_sub(2) };
    if count > MOST_TRIANGLES {
        return Err(too_many_triangles());
    }
    let mut triangles = Vec::with_capacity(count);
    for i in 0..count {
        let places = match mode {
            Mode::Triangles => [3 * i, 3 * i + 1, 3 * i + 2],
            Mode::TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
            _ => [i + 1, i + 2, 0],
        };
        let mut corners = places.map(|place| corner(indices[place]));
        let [a, b, c] = corners.map(|corner| corner.vertex.position);
        let Some(flat) = (b - a).cross(c - a).try_normalize() else { continue };
        corners.iter_mut().for_each(|corner| corner.vertex.normal = corner.vertex.normal.normalize_or(flat));
        triangles.push(corners);
    }
    Ok((0..2).filter(|&axis| surface.clamped[axis]).fold(triangles, clamp_at_zero))
}

/// Stored coordinates are never negative, so a clamped triangle is cut where they would be.
fn clamp_at_zero(triangles: Vec<[Bound; 3]>, axis: usize) -> Vec<[Bound; 3]> {
    let mix = |a: &Bound, b: &Bound, share: f64| Bound {
        vertex: shape::mix(&a.vertex, &b.vertex, share as f32),
        ..*if share < 0.5 { a } else { b }
    };
    let mut cut = Vec::with_capacity(triangles.len());
    for triangle in triangles {
        let below = |limit: f32| triangle.iter().any(|corner| corner.vertex.uv[axis] < limit);
        let parts = match below(-1e-3) {
            true => shape::split(&triangle, |corner| corner.vertex.uv[axis].into(), mix),
            false => [triangle.into(), Vec::new()],
        };
        for mut part in parts {
            part.iter_mut().for_each(|corner| corner.vertex.uv[axis] = corner.vertex.uv[axis].max(0.0));
            cut.extend((2..part.len()).map(|i| [part[0], part[i - 1], part[i]]));
        }
    }
    cut
}
