//! Splits a figure into meshes that every device can draw.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::{Limits, Mesh, Rule, Vertex, VertexLayout};
use grapnel_scene::pack::{Role, Writer};
use grapnel_scene::rig::{Bone, Piece, Rig};

use crate::cells::{Extent, Paging};
use crate::ir::{Alpha, Bound, Figure, Surface};
use crate::{models, power_of_two_above};

/// So many that a piece's vertices fit a mesh even if no triangle shares one.
const MOST_TRIANGLES: usize = Limits::CORE.vertices as usize / 3;

fn bones_of(triangle: &[Bound; 3]) -> BTreeSet<u32> {
    triangle.iter().flat_map(|corner| corner.bones).collect()
}

pub(crate) fn add(
    figure: &Figure,
    surfaces: &[Surface],
    paging: &[Paging],
    layout: VertexLayout,
    writer: &mut Writer,
) -> Result<(), Rule> {
    let mut rig = figure.rig.clone();
    for (&surface, triangles) in &figure.triangles {
        // A triangle with more bones than the layout's batch goes in a piece with a wider layout.
        let is_wide = |triangle: &[Bound; 3]| (1..bones_of(triangle).len()).contains(&layout.batch_bones());
        let mut left: Vec<&[Bound; 3]> = triangles.iter().collect();
        left.sort_by_cached_key(|triangle| (is_wide(triangle), bones_of(triangle)));
        let mut left = &left[..];
        while let Some(first) = left.first() {
            let (mut bones, wide) = (BTreeSet::new(), is_wide(first));
            let fits = |triangle: &&&[Bound; 3]| {
                let own = bones_of(triangle);
                let fits =
                    is_wide(triangle) == wide && bones.union(&own).count() <= Limits::CORE.bones as usize;
                bones.extend(own.into_iter().filter(|_| fits));
                fits
            };
            let piece;
            (piece, left) = left.split_at(left.iter().take(MOST_TRIANGLES).take_while(fits).count());
            let bones: Vec<u32> = bones.into_iter().collect();
            let layout = if wide { VertexLayout::Batched28 } else { layout };
            let blended = surfaces[surface].alpha == Alpha::Blended;
            let mut piece: Vec<[Bound; 3]> = piece.iter().map(|triangle| **triangle).collect();
            let ball = if blended { order_for_blending(&mut piece) } else { Affine3::IDENTITY };
            // More bones than one batch holds would cost a draw at each change of them.
            let in_order = blended && !(1..bones.len()).contains(&layout.batch_bones());
            let mesh = encode(&piece, &bones, surfaces[surface].clamped, layout, in_order)?;
            writer.mesh(Role::Model(Rig::mesh_name(rig.pieces.len())), mesh);
            let bones = bones.into_iter().map(|bone| figure.bones[bone as usize]);
            let bones = bones.map(|bone| Bone { bind: bone.bind * ball, ..bone }).collect();
            rig.pieces.push(Piece { surface: paging[surface].first, unlit: surfaces[surface].unlit, bones });
        }
    }
    writer.blob(Rig::BLOB, &rig.encode());
    Ok(())
}

/// Moves triangles into the unit ball, by which the scene sorts blended pieces, and gives the way back.
///
/// They are put in order of their planes' heights over the middle. From any side, that draws parallel faces and
/// nested convex shells back to front.
fn order_for_blending(triangles: &mut [[Bound; 3]]) -> Affine3 {
    let extent = Extent::of(triangles.as_flattened().iter().map(|corner| corner.vertex.position));
    let (center, radius) = (extent.center(), (extent.size().length() / 2.0).max(1e-6));
    for Bound { vertex, .. } in triangles.as_flattened_mut() {
        vertex.position = (vertex.position - center) / radius;
    }
    triangles.sort_by_cached_key(|triangle| {
        let [a, b, c] = triangle.map(|corner| corner.vertex.position);
        ((b - a).cross(c - a).normalize_or_zero().dot(a) * 4096.0).round() as i32
    });
    Affine3::from_translation(center) * Affine3::from_scale(Vec3::splat(radius))
}

fn encode(
    triangles: &[[Bound; 3]],
    bones: &[u32],
    clamped: [bool; 2],
    layout: VertexLayout,
    in_order: bool,
) -> Result<Mesh, Rule> {
    let corners = || triangles.iter().flatten().map(|corner| corner.vertex);
    let reach = corners().fold(0.0f32, |reach, corner| reach.max(corner.position.abs().max_element()));
    let scale = power_of_two_above(reach) / 16384.0;
    let lowest = corners().fold(Vec2::INFINITY, |lowest, corner| lowest.min(corner.uv));
    let shift = Vec2::select(clamped.into(), Vec2::ZERO, lowest.floor());
    let uv_scale =
        corners().fold(Vec2::ONE, |most, corner| most.max(corner.uv - shift)).map(power_of_two_above)
            / 32768.0;
    let (mut vertices, mut known) = (Vec::new(), HashMap::new());
    let mut index = |Bound { vertex, bones: own, weight }: Bound| {
        let own = own.map(|bone| bones.partition_point(|&other| other < bone) as u8);
        let vertex = Vertex {
            uv: ((vertex.uv - shift) / uv_scale)
                .round()
                .to_array()
                .map(|steps| (steps as u16).min(Vertex::MAX_UV)),
            color: vertex.color.into(),
            ..models::quantise(vertex.position / scale, vertex.normal, own, weight)
        };
        *known.entry(vertex).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let triangles: Vec<[u32; 3]> = triangles.iter().map(|triangle| triangle.map(&mut index)).collect();
    if in_order {
        let indices: Vec<u16> = triangles.as_flattened().iter().map(|&index| index as u16).collect();
        return Mesh::encode(layout, &vertices, &indices, scale, uv_scale);
    }
    models::batch(&vertices, &triangles, layout, scale, uv_scale)
}
