//! Splits a surface of a model into meshes that every device can draw.

use std::collections::{BTreeSet, HashMap};

use glam::Vec2;
use grapnel_hal::{Limits, Mesh, Rule, Vertex, VertexLayout, Wrap};
use grapnel_scene::Sphere;
use grapnel_scene::model::stored::{Binding, Piece};
use grapnel_scene::pack::{Role, Writer};

use super::CookedSurface;
use crate::cells::Extent;
use crate::ir::Bound;
use crate::{power_of_two_above, skinned};

/// So many that a piece's vertices fit a mesh even if no triangle shares one.
const MOST_TRIANGLES: usize = Limits::CORE.vertices as usize / 3;

fn bones_of(triangle: &[Bound; 3]) -> BTreeSet<u32> {
    triangle.iter().flat_map(|corner| corner.bones).collect()
}

/// Adds the meshes to the pack under `name`, and returns a piece for each.
pub(super) fn add(
    name: &str,
    mut triangles: Vec<[Bound; 3]>,
    CookedSurface { surface, shading }: CookedSurface,
    bindings: &[Binding],
    layout: VertexLayout,
    writer: &mut Writer,
) -> Result<Vec<Piece>, Rule> {
    triangles.sort_by_cached_key(bones_of);
    let mut left = &mut triangles[..];
    let mut pieces = Vec::new();
    while !left.is_empty() {
        let (bones, count) = longest_run(left);
        let own;
        (own, left) = left.split_at_mut(count);
        let extent = Extent::of(own.as_flattened().iter().map(|corner| corner.vertex.position));
        let bounds = Sphere { center: extent.center(), radius: (extent.size().length() / 2.0).max(1e-6) };
        let is_blended = !surface.blend.writes_depth();
        if is_blended {
            order_for_blending(own, bounds);
        }
        // More bones than one batch holds would cost a draw at each change of them.
        let in_order = is_blended && !(1..bones.len()).contains(&layout.batch_bones());
        let mesh = encode(own, &bones, surface.wrap.map(|wrap| wrap == Wrap::Clamp), layout, in_order)?;
        let mesh = writer.mesh(Role::Model(name.into()), mesh);
        let bindings = bones.iter().map(|&binding| bindings[binding as usize]).collect();
        pieces.push(Piece { mesh, surface, shading, bindings, bounds });
    }
    Ok(pieces)
}

/// The bindings of the first triangles that fit one mesh, in order, and how many triangles those are.
fn longest_run(triangles: &[[Bound; 3]]) -> (Vec<u32>, usize) {
    let mut bones = BTreeSet::new();
    let mut count = 0;
    for own in triangles.iter().take(MOST_TRIANGLES).map(bones_of) {
        if bones.union(&own).count() > Limits::CORE.bones as usize {
            break;
        }
        bones.extend(own);
        count += 1;
    }
    (bones.into_iter().collect(), count)
}

/// Puts triangles in order of their planes' heights over the middle. From any side, that draws parallel faces and
/// nested convex shells back to front.
fn order_for_blending(triangles: &mut [[Bound; 3]], bounds: Sphere) {
    triangles.sort_by_cached_key(|triangle| {
        let [a, b, c] = triangle.map(|corner| (corner.vertex.position - bounds.center) / bounds.radius);
        ((b - a).cross(c - a).normalize_or_zero().dot(a) * 4096.0).round() as i32
    });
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
            ..skinned::quantise(vertex.position / scale, vertex.normal, own, weight)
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
    skinned::batch(&vertices, &triangles, layout, scale, uv_scale)
}
