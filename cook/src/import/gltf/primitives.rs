//! Reads a primitive's triangles, in its mesh's own space.

use std::cell::RefCell;

use glam::{Vec2, Vec3};
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};

use super::data::{Data, Numbers};
use super::materials::Finish;
use super::morphs::Weight;
use super::offsets::OffsetLists;
use crate::import::{MOST_TRIANGLES, Notes, Result, shape, too_many_triangles};
use crate::ir::{Alpha, Bound, Offset, Surface, Vertex};

/// Losing more than this share of a vertex's weight is worth a warning.
const NOTABLE_WEIGHT: f32 = 0.1;

/// A primitive's triangles. A corner's bones are indices into its skin's joints.
#[derive(Default)]
pub struct Triangles {
    pub corners: Vec<[Bound; 3]>,
    /// Named by [`Bound::offsets`].
    pub offsets: Vec<Vec<Offset>>,
}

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

/// The two joints that move a vertex most, from every set of joints and weights, and the first one's share.
fn strongest_joints(sets: &[(Numbers, Numbers)], index: usize, notes: &mut Notes) -> ([u32; 2], f32) {
    let mut all: Vec<(u32, f32)> = Vec::new();
    for (joints, weights) in sets {
        for (joint, weight) in joints.get::<4>(index).into_iter().zip(weights.get::<4>(index)) {
            match all.iter_mut().find(|(own, _)| *own == joint as u32) {
                Some((_, sum)) => *sum += weight,
                None => all.push((joint as u32, weight)),
            }
        }
    }
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    match all[..] {
        // The devices mix two bones, so those share the whole weight.
        [(first, most), (second, less), ref others @ ..] if less > 0.0 => {
            if others.iter().map(|(_, weight)| weight).sum::<f32>() > NOTABLE_WEIGHT {
                notes.insert("vertices that follow more than two joints keep the two strongest".into());
            }
            ([first, second], most / (most + less))
        }
        [(first, _), ..] => ([first; 2], 1.0),
        [] => ([0; 2], 1.0),
    }
}

/// `weights` are those of the mesh's morph targets.
pub fn triangles(
    data: &Data,
    primitive: &Primitive,
    weights: &[Weight],
    finish: Finish,
    surface: &Surface,
    notes: &mut Notes,
) -> Result<Triangles> {
    let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(Triangles::default()) };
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
    let mut sets = Vec::new();
    for set in 0.. {
        let Some(own) = attribute(Semantic::Joints(set), 4)?.zip(attribute(Semantic::Weights(set), 4)?)
        else {
            break;
        };
        sets.push(own);
    }
    let joints: Vec<_> = (0..vertices).map(|index| strongest_joints(&sets, index, notes)).collect();

    let mut kept = Vec::new();
    for (target, weight) in primitive.morph_targets().zip(weights) {
        if weight.rest == 0.0 && weight.kept.is_none() {
            continue;
        }
        let changes = [read(target.positions(), 3)?, read(target.normals(), 3)?];
        for (own, change) in [Some(&mut positions), normals.as_mut()].into_iter().zip(&changes) {
            if let Some((own, change)) = own.zip(change.as_ref()) {
                for (own, step) in own.all.iter_mut().zip(&change.all) {
                    *own += step * weight.rest;
                }
            }
        }
        kept.extend(weight.kept.map(|id| (id, changes)));
    }
    data.spend(vertices * kept.len())?;
    let mut lists = OffsetLists::default();
    let offsets_of = |index: usize| {
        lists.add(kept.iter().map(|(target, changes)| {
            let [position, normal] = changes
                .each_ref()
                .map(|change| change.as_ref().map_or(Vec3::ZERO, |all| all.get(index).into()));
            Offset { target: *target, position, normal }
        }))
    };
    let offsets: Vec<Option<u32>> = (0..vertices).map(offsets_of).collect();
    let plain_tint = finish.color.to_array().map(srgb);
    let corner = |index: usize| {
        let [r, g, b, alpha] = colors.as_ref().map_or([1.0; 4], |colors| colors.get(index));
        let tint = Vec3::new(r, g, b);
        let [r, g, b] =
            if tint == Vec3::ONE { plain_tint } else { (tint * finish.color).to_array().map(srgb) };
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
        let (bones, weight) = joints[index];
        Bound { vertex, bones, weight, offsets: offsets[index] }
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
        let flat = (b - a).cross(c - a).try_normalize();
        let morphs = corners.iter().any(|corner| corner.offsets.is_some());
        // A target may open a triangle that has no area at rest.
        let Some(flat) = flat.or(morphs.then_some(Vec3::ZERO)) else { continue };
        if morphs && normals.is_none() {
            data.spend(18 * kept.len())?;
            lists.shade_flat(&mut corners, flat);
        }
        for corner in &mut corners {
            corner.vertex.normal = corner.vertex.normal.normalize_or(flat);
        }
        triangles.push(corners);
    }
    let lists = RefCell::new(lists);
    for axis in (0..2).filter(|&axis| surface.clamped[axis]) {
        triangles = clamp_at_zero(triangles, axis, &lists);
    }
    Ok(Triangles { corners: triangles, offsets: lists.into_inner().all })
}

/// Stored coordinates are never negative, so a clamped triangle is cut where they would be.
fn clamp_at_zero(triangles: Vec<[Bound; 3]>, axis: usize, lists: &RefCell<OffsetLists>) -> Vec<[Bound; 3]> {
    let mix = |a: &Bound, b: &Bound, share: f64| Bound {
        vertex: shape::mix(&a.vertex, &b.vertex, share as f32),
        offsets: lists.borrow_mut().mix([a.offsets, b.offsets], share as f32),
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
