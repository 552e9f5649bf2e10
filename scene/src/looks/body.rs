//! Finds the skinned models in a list, and measures their meshes.

use alloc::{vec, vec::Vec};

use glam::{Affine3, Vec3};
use grapnel_hal::*;

use super::morphs::Morphed;
use super::writer::{Item, ListWriter};
use crate::math::{max, round};

/// A solid skinned draw.
pub(super) struct SkinnedDraw {
    /// Its place among its target's commands.
    pub place: usize,
    pub view: View,
    pub material: Material,
    pub mesh: MeshId,
    pub light: Light,
    pub bones: Span<Affine3>,
    /// The middle of its largest part.
    pub centre: Vec3,
    pub to_eye: Vec3,
    /// Metres in the world, and pixels on the screen, for a step of its mesh.
    pub metres_per_step: f32,
    pub pixels_per_step: f32,
    /// [`Body::size`].
    size: f32,
    /// Whether it gets bands of light, and whether a second draw blends them over its texture.
    pub is_toon: bool,
    pub has_band_pass: bool,
    /// How many layers of fur it gets.
    pub layers: u32,
    /// Where the motion of its fur is kept.
    pub slot: usize,
    /// How far its ink line swells.
    pub ink: f32,
}

impl SkinnedDraw {
    /// About how large it looks.
    pub fn pixels(&self) -> f32 {
        self.size * self.pixels_per_step
    }
}

/// What one bone moves, in steps of its mesh.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    pub area: f32,
    pub centre: Vec3,
    /// How far its surface lies from its centre, along the normals: about a limb's radius.
    pub thickness: f32,
}

/// The measurements of a skinned mesh, in its steps.
pub(super) struct Body {
    /// One for each bone that a draw must give.
    pub parts: Vec<Part>,
    /// The part with the most area.
    pub largest: usize,
    /// The longest side of its box.
    pub size: f32,
}

impl Body {
    fn new(mesh: &Mesh) -> Self {
        let (vertices, indices) = mesh.decode();
        let bones = vertices.iter().flat_map(|vertex| vertex.bones).max().unwrap_or(0);
        let mut parts = vec![Part::default(); usize::from(bones) + 1];
        let corners = || {
            indices.as_chunks::<3>().0.iter().flat_map(|triangle| {
                let corners = triangle.map(|index| &vertices[usize::from(index)]);
                let area = doubled_area(corners).length() / 6.0;
                corners.map(|vertex| (usize::from(main_bone(vertex)), area, vertex))
            })
        };
        for (bone, area, vertex) in corners() {
            parts[bone].area += area;
            parts[bone].centre += position(vertex) * area;
        }
        parts.iter_mut().for_each(|part| part.centre /= max(part.area, 1e-6));
        for (bone, area, vertex) in corners() {
            let part = &mut parts[bone];
            part.thickness +=
                (position(vertex) - part.centre).dot(normal(vertex)) * area / max(part.area, 1e-6);
        }
        let (low, high) = (vertices.iter().map(position))
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let largest = (0..parts.len()).max_by_key(|&bone| parts[bone].area.to_bits()).unwrap_or(0);
        Self { parts, largest, size: max((high - low).max_element(), 1.0) }
    }
}

/// Every skinned mesh that has been seen.
#[derive(Default)]
pub(super) struct Bodies(Slots<Mesh, Body>);

impl Bodies {
    /// Lists the models among a target's commands, as each view will be after `reframed`. It leaves out a draw
    /// that has a style of its own, and one that the device will refuse.
    pub fn find(
        &mut self,
        commands: &[Command],
        reframed: impl Fn(&View) -> View,
        out: &ListWriter,
        skinned_draws: &mut Vec<SkinnedDraw>,
    ) {
        let (mut view, mut next) = (None, Item::walker());
        for (place, command) in commands.iter().enumerate() {
            if let Command::View(own) = command {
                view = Some(reframed(own));
            }
            let (Some(Item { style, draw: Draw { material, shape }, .. }), Some(view)) =
                (next(command), view)
            else {
                continue;
            };
            let shape = Morphed::find(out.morphed_draws, &shape).map_or(shape, |morphed| morphed.shape);
            let Shape::Skinned { mesh, light, bones } = shape else { continue };
            let is_solid = style == Style::PLAIN && material.blend == Blend::Opaque;
            let Some(source) = out.device.mesh(mesh).filter(|mesh| is_solid && mesh.layout.is_skinned())
            else {
                continue;
            };
            if self.0.get(mesh).is_none() {
                self.0.insert(mesh, Body::new(source));
            }
            let body = &self.0[mesh];
            let Some(pose) = out.list.bones.get(bones.range()).filter(|pose| pose.len() >= body.parts.len())
            else {
                continue;
            };
            let bone = pose[body.largest];
            let centre = bone.transform_point3(body.parts[body.largest].centre * source.position_scale);
            let metres_per_step = bone.matrix3.x_axis.length() * source.position_scale;
            let (camera, seen) =
                (view.view_from_world.matrix3, view.view_from_world.transform_point3(centre));
            let (depth, to_eye) = match view.lens.perspective {
                true => (max(-seen.z, 0.4 * body.size * metres_per_step), camera.transpose() * -seen),
                false => (1.0, camera.row(2)),
            };
            let pixels_per_step =
                metres_per_step * view.viewport.height as f32 / (2.0 * view.lens.half_extent.y * depth);
            if pixels_per_step > 0.0 && pixels_per_step.is_finite() && centre.is_finite() {
                let (to_eye, size) = (to_eye.normalize_or(Vec3::Z), body.size);
                skinned_draws.push(SkinnedDraw {
                    place,
                    view,
                    material,
                    mesh,
                    light,
                    bones,
                    centre,
                    to_eye,
                    metres_per_step,
                    pixels_per_step,
                    size,
                    is_toon: false,
                    has_band_pass: false,
                    layers: 0,
                    slot: 0,
                    ink: 0.0,
                });
            }
        }
    }

    pub fn of(&self, skinned: &SkinnedDraw) -> &Body {
        &self.0[skinned.mesh]
    }
}

pub(super) fn position(vertex: &Vertex) -> Vec3 {
    vertex.position.map(f32::from).into()
}

pub(super) fn normal(vertex: &Vertex) -> Vec3 {
    Vec3::from(vertex.normal.map(f32::from)).normalize_or(Vec3::Y)
}

/// A vector up to one long, as a vertex holds it. It is never zero.
pub(super) fn packed_normal(normal: Vec3) -> [i8; 3] {
    let packed = (normal * 127.0).to_array().map(|part| round(part).clamp(-127, 127) as i8);
    if packed == [0; 3] { [0, 1, 0] } else { packed }
}

pub(super) fn main_bone(vertex: &Vertex) -> u8 {
    vertex.bones[usize::from(vertex.weight < Vertex::FULL_WEIGHT / 2)]
}

/// One number for a cell of a grid and a vertex's main bone. Two bones' parts may overlap in the mesh and be far apart
/// once posed.
pub(super) fn cell_key(cell: [i32; 3], vertex: &Vertex) -> u64 {
    cell.iter().fold(main_bone(vertex).into(), |key, &at| key << 16 | u64::from(at as u16))
}

/// A vector out of a triangle's front, as long as twice its area.
pub(super) fn doubled_area([a, b, c]: [&Vertex; 3]) -> Vec3 {
    (position(b) - position(a)).cross(position(c) - position(a))
}

/// For each vertex, the mean normal of all that lie where it does. Swollen along these, a surface does not
/// split at its creases.
pub(super) fn welded_normals(vertices: &[Vertex]) -> Vec<Vec3> {
    let key = |vertex: &Vertex| (cell_key(vertex.position.map(i32::from), vertex), vertex.normal);
    let mut order: Vec<_> = vertices.iter().map(key).zip(0u32..).collect();
    order.sort_unstable_by_key(|&((place, _), _)| place);
    let mut normals = vec![Vec3::ZERO; vertices.len()];
    for twins in order.chunk_by_mut(|a, b| a.0.0 == b.0.0) {
        grapnel_sim::sort::by_key(twins, |&twin| twin);
        let own = |&(_, index): &(_, u32)| normal(&vertices[index as usize]);
        // A face counts once, however many copies of the vertex it has.
        let sum: Vec3 = twins.chunk_by(|a, b| a.0 == b.0).map(|same| own(&same[0])).sum();
        twins.iter().for_each(|twin| normals[twin.1 as usize] = sum.normalize_or(own(twin)));
    }
    normals
}

/// Writes a normal for each vertex of a skinned mesh in `layout`.
pub(super) fn write_normals(layout: VertexLayout, bytes: &mut [u8], normals: impl Iterator<Item = [i8; 3]>) {
    for (vertex, normal) in bytes.chunks_exact_mut(layout.stride()).zip(normals) {
        vertex[layout.normal_offset()..][..3].copy_from_slice(bytemuck::bytes_of(&normal));
    }
}
