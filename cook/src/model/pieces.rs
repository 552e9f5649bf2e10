//! Splits a surface of a model into meshes that every device can draw.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::{Limits, Mesh, Rule, Vertex, VertexLayout, Wrap};
use grapnel_scene::Sphere;
use grapnel_scene::model::stored::{Binding, Morph, Piece, VertexOffset};

use super::CookedSurface;
use super::parts::Part;
use crate::cells::Extent;
use crate::ir::{Bound, Offset};
use crate::{power_of_two_above, skinned};

/// So many that a piece's vertices fit a mesh even if no triangle shares one.
const MOST_TRIANGLES: usize = Limits::CORE.vertices as usize / 3;

fn bones_of(triangle: &[Bound; 3]) -> BTreeSet<u32> {
    triangle.iter().flat_map(|corner| corner.bones).collect()
}

/// Encodes one part's triangles. All lie on one grid about its middle, so no crack opens between its pieces.
pub(super) struct Encoder<'a> {
    part: &'a Part<'a>,
    layout: VertexLayout,
    origin: Vec3,
    step: f32,
}

impl<'a> Encoder<'a> {
    pub fn new(part: &'a Part, layout: VertexLayout) -> Self {
        let extent = Extent::of(part.corners().map(|corner| corner.vertex.position));
        let step = power_of_two_above(extent.size().max_element() / 2.0) / 16384.0;
        // Round coordinates stay exact.
        Self { part, layout, origin: (extent.center() / step).round() * step, step }
    }

    /// The meshes of one surface, each with its piece, which has yet to be told the mesh's index in the pack.
    pub fn pieces(
        &self,
        triangles: Vec<[Bound; 3]>,
        surface: CookedSurface,
    ) -> Result<Vec<(Mesh, Piece)>, Rule> {
        // The CPU poses a piece that morphs, so what no target touches is kept apart, unless order matters.
        let is_blended = !surface.surface.blend.writes_depth();
        let (morphing, others): (Vec<_>, Vec<_>) = triangles
            .into_iter()
            .partition(|triangle| is_blended || triangle.iter().any(|corner| corner.offsets.is_some()));
        let mut pieces = Vec::new();
        for mut triangles in [others, morphing] {
            triangles.sort_by_cached_key(bones_of);
            let mut left = &mut triangles[..];
            while !left.is_empty() {
                let (bones, count) = longest_run(left);
                let own;
                (own, left) = left.split_at_mut(count);
                pieces.push(self.piece(own, &bones, surface)?);
            }
        }
        Ok(pieces)
    }

    fn piece(
        &self,
        triangles: &mut [[Bound; 3]],
        bones: &[u32],
        CookedSurface { surface, shading }: CookedSurface,
    ) -> Result<(Mesh, Piece), Rule> {
        for corner in triangles.as_flattened_mut() {
            corner.vertex.position -= self.origin;
        }
        let extent = Extent::of(triangles.as_flattened().iter().map(|corner| corner.vertex.position));
        let bounds = Sphere { center: extent.center(), radius: (extent.size().length() / 2.0).max(1e-6) };
        let is_blended = !surface.blend.writes_depth();
        if is_blended {
            order_for_blending(triangles, bounds);
        }
        // More bones than one batch holds would cost a draw at each change of them.
        let in_order = is_blended && !(1..bones.len()).contains(&self.layout.batch_bones());
        let (mesh, offsets) =
            self.encode(triangles, bones, surface.wrap.map(|wrap| wrap == Wrap::Clamp), in_order)?;
        let from_origin = |&binding: &u32| {
            let Binding { bone, bind } = self.part.bindings[binding as usize];
            Binding { bone, bind: bind * Affine3::from_translation(self.origin) }
        };
        let bindings = bones.iter().map(from_origin).collect();
        Ok((mesh, Piece { mesh: 0, surface, shading, bindings, bounds, morphs: morphs(&offsets) }))
    }

    /// A mesh, and the offsets of each of its decoded vertices if any has some.
    fn encode(
        &self,
        triangles: &[[Bound; 3]],
        bones: &[u32],
        clamped: [bool; 2],
        in_order: bool,
    ) -> Result<(Mesh, Vec<&[Offset]>), Rule> {
        let uvs = || triangles.iter().flatten().map(|corner| corner.vertex.uv);
        let lowest = uvs().fold(Vec2::INFINITY, Vec2::min);
        let shift = Vec2::select(clamped.into(), Vec2::ZERO, lowest.floor());
        let uv_scale =
            uvs().fold(Vec2::ONE, |most, uv| most.max(uv - shift)).map(power_of_two_above) / 32768.0;
        let mut vertices = Vec::new();
        let mut offsets = Vec::new();
        let mut known = HashMap::new();
        let mut index = |corner: Bound| {
            let Bound { vertex, weight, .. } = corner;
            let own = corner.bones.map(|bone| bones.partition_point(|&other| other < bone) as u8);
            let vertex = Vertex {
                uv: ((vertex.uv - shift) / uv_scale)
                    .round()
                    .to_array()
                    .map(|steps| (steps as u16).min(Vertex::MAX_UV)),
                color: vertex.color.into(),
                ..skinned::quantise(vertex.position / self.step, vertex.normal, own, weight)
            };
            *known.entry((vertex, corner.offsets)).or_insert_with(|| {
                vertices.push(vertex);
                offsets.push(self.part.offsets(&corner));
                vertices.len() as u32 - 1
            })
        };
        let triangles: Vec<[u32; 3]> = triangles.iter().map(|triangle| triangle.map(&mut index)).collect();
        let lay_out = |vertices: &[Vertex]| {
            if !in_order {
                return skinned::batch(vertices, &triangles, self.layout, self.step, uv_scale);
            }
            let indices: Vec<u16> = triangles.as_flattened().iter().map(|&index| index as u16).collect();
            Mesh::encode(self.layout, vertices, &indices, self.step, uv_scale)
        };
        if offsets.iter().all(|own| own.is_empty()) {
            return Ok((lay_out(&vertices)?, Vec::new()));
        }
        // Laying out moves and copies vertices whatever their coordinates, so a trial can carry their numbers in U.
        let numbered: Vec<Vertex> = (0..=u16::MAX)
            .zip(&vertices)
            .map(|(number, &vertex)| Vertex { uv: [number, 0], ..vertex })
            .collect();
        let trial = lay_out(&numbered)?;
        let ordered = trial.decoded_vertices().map(|vertex| offsets[usize::from(vertex.uv[0])]);
        Ok((lay_out(&vertices)?, ordered.collect()))
    }
}

/// Sorts the offsets of a mesh's vertices by target.
fn morphs(offsets: &[&[Offset]]) -> Vec<Morph> {
    let mut by_target: BTreeMap<_, Vec<(u16, &Offset)>> = BTreeMap::new();
    for (vertex, own) in (0..=u16::MAX).zip(offsets) {
        for offset in *own {
            by_target.entry(offset.target).or_default().push((vertex, offset));
        }
    }
    let morph = |(target, offsets): (_, Vec<(u16, &Offset)>)| {
        let reach = Extent::of(offsets.iter().map(|(_, offset)| offset.position)).reach();
        let position_scale = power_of_two_above(reach) / 16384.0;
        let quantised = offsets.into_iter().map(|(vertex, offset)| VertexOffset {
            vertex,
            position: (offset.position / position_scale).round().to_array().map(|steps| steps as i16),
            normal: (offset.normal / VertexOffset::NORMAL_SCALE).round().to_array().map(|steps| steps as i8),
        });
        Morph { target, position_scale, offsets: quantised.collect() }
    };
    by_target.into_iter().map(morph).collect()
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
