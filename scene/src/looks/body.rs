//! Finds the skinned models in a list, and measures their meshes.

use alloc::{vec, vec::Vec};

use arrayvec::ArrayVec;
use glam::{Affine3, Vec3};
use grapnel_hal::*;
use grapnel_sim::math::Norm;

use super::job::{Job, Jobs, alone, pause};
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
    /// The triangles of its coat that are in view, if it is so near that many are not.
    pub fur_picks: Option<Span<Pick>>,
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
#[derive(Clone)]
pub(super) struct Body {
    /// One for each bone that a draw must give.
    pub parts: Vec<Part>,
    /// The part with the most area.
    pub largest: usize,
    /// The longest side of its box.
    pub size: f32,
}

impl Body {
    async fn measure(mesh: Mesh) -> Self {
        let (vertices, indices) = alone(|| mesh.decode()).await;
        let (mut low, mut high, mut last_bone) = (Vec3::MAX, Vec3::MIN, 0);
        for some in vertices.chunks(512) {
            for vertex in some {
                (low, high) = (low.min(position(vertex)), high.max(position(vertex)));
                last_bone = last_bone.max(vertex.bones[0]).max(vertex.bones[1]);
            }
            pause().await;
        }
        // Each vertex stands for a third of each of its triangles.
        let mut areas = vec![0.0; vertices.len()];
        for some in indices.as_chunks::<3>().0.chunks(256) {
            for triangle in some {
                let area =
                    doubled_area(triangle.map(|index| &vertices[usize::from(index)])).norm() * (1.0 / 6.0);
                triangle.iter().for_each(|&index| areas[usize::from(index)] += area);
            }
            pause().await;
        }
        let mut parts = vec![Part::default(); usize::from(last_bone) + 1];
        for (vertex, &area) in vertices.iter().zip(&areas) {
            let part = &mut parts[usize::from(main_bone(vertex))];
            part.area += area;
            part.centre += position(vertex) * area;
        }
        parts.iter_mut().for_each(|part| part.centre /= max(part.area, 1e-6));
        for (some, areas) in vertices.chunks(256).zip(areas.chunks(256)) {
            pause().await;
            for (vertex, area) in some.iter().zip(areas) {
                let part = &mut parts[usize::from(main_bone(vertex))];
                part.thickness += (position(vertex) - part.centre).dot(normal(vertex)) * area;
            }
        }
        parts.iter_mut().for_each(|part| part.thickness /= max(part.area, 1e-6));
        let largest = (0..parts.len()).max_by_key(|&bone| parts[bone].area.to_bits()).unwrap_or(0);
        Self { parts, largest, size: max((high - low).max_element(), 1.0) }
    }
}

/// Every skinned mesh that has been seen.
#[derive(Default)]
pub(super) struct Bodies {
    measured: Slots<Mesh, Body>,
    measuring: Jobs<Body>,
}

impl Bodies {
    /// A mesh's measurements, once they have been taken. A mesh that is not live and skinned has none.
    pub fn measure(&mut self, mesh: MeshId, out: &mut ListWriter) -> Option<&Body> {
        let source = out.device.mesh(mesh).filter(|source| source.layout.is_skinned())?;
        if self.measured.get(mesh).is_none() {
            let begin = || Job::new(Body::measure(source.clone()));
            self.measured.insert(mesh, self.measuring.advance(mesh, &mut out.allowance, begin)?);
        }
        self.measured.get(mesh)
    }

    /// Lists the models among a target's commands, as each view will be after `reframed`. It leaves out a draw
    /// that has a style of its own, one that the device will refuse, and one that has yet to be measured.
    pub fn find(
        &mut self,
        commands: &[Command],
        reframed: impl Fn(&View) -> View,
        out: &mut ListWriter,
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
            if style != Style::PLAIN || material.blend != Blend::Opaque {
                continue;
            }
            let (Some(body), Some(source)) = (self.measure(mesh, out), out.device.mesh(mesh)) else {
                continue;
            };
            let Some(pose) = out.list.bones.get(bones.range()).filter(|pose| pose.len() >= body.parts.len())
            else {
                continue;
            };
            let bone = pose[body.largest];
            let centre = bone.transform_point3(body.parts[body.largest].centre * source.position_scale);
            let metres_per_step = bone.matrix3.x_axis.norm() * source.position_scale;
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
                    fur_picks: None,
                    slot: 0,
                    ink: 0.0,
                });
            }
        }
    }

    pub fn of(&self, skinned: &SkinnedDraw) -> &Body {
        &self.measured[skinned.mesh]
    }
}

pub(super) fn position(vertex: &Vertex) -> Vec3 {
    vertex.position.map(f32::from).into()
}

pub(super) fn normal(vertex: &Vertex) -> Vec3 {
    Vec3::from(vertex.normal.map(f32::from)).unit_or(Vec3::Y)
}

/// A vector up to one long, as a vertex holds it. It is never zero.
pub(super) fn packed_normal(normal: Vec3) -> [i8; 3] {
    let packed = (normal * 127.0).to_array().map(|part| round(part).clamp(-127, 127) as i8);
    if packed == [0; 3] { [0, 1, 0] } else { packed }
}

pub(super) fn main_bone(vertex: &Vertex) -> u8 {
    vertex.bones[usize::from(vertex.weight < Vertex::FULL_WEIGHT / 2)]
}

/// The vertices' numbers, each after a key for its cell of a grid and its main bone, in order of key. Two bones' parts
/// may overlap in the mesh and be far apart once posed.
pub(super) async fn by_cell(vertices: &[Vertex], cell_of: impl Fn(&Vertex) -> [i32; 3]) -> Vec<(u64, u32)> {
    let mut by_bone = vec![Vec::new(); 1 << u8::BITS];
    for (vertex, index) in vertices.iter().zip(0u32..) {
        let bone = main_bone(vertex);
        let key = cell_of(vertex).iter().fold(u64::from(bone), |key, &at| key << 16 | u64::from(at as u16));
        by_bone[usize::from(bone)].push((key, index));
        if index % 384 == 383 {
            pause().await;
        }
    }
    let mut order = Vec::with_capacity(vertices.len());
    for mut part in by_bone {
        part.sort_unstable();
        for _ in order.len() / 128..(order.len() + part.len()) / 128 {
            pause().await;
        }
        order.append(&mut part);
    }
    order
}

/// A vector out of a triangle's front, as long as twice its area.
pub(super) fn doubled_area([a, b, c]: [&Vertex; 3]) -> Vec3 {
    (position(b) - position(a)).cross(position(c) - position(a))
}

/// For each vertex, the mean normal of all that lie where it does. Swollen along these, a surface does not
/// split at its creases.
pub(super) async fn welded_normals(vertices: &[Vertex]) -> Vec<Vec3> {
    let order = by_cell(vertices, |vertex| vertex.position.map(i32::from)).await;
    let mut normals = vec![Vec3::ZERO; vertices.len()];
    for (done, twins) in order.chunk_by(same_cell).enumerate() {
        weld(vertices, twins, &mut normals);
        if done % 128 == 127 {
            pause().await;
        }
    }
    normals
}

pub(super) fn same_cell(a: &(u64, u32), b: &(u64, u32)) -> bool {
    a.0 == b.0
}

fn weld(vertices: &[Vertex], twins: &[(u64, u32)], normals: &mut [Vec3]) {
    let vertex = |twin: &(u64, u32)| &vertices[twin.1 as usize];
    // A face counts once, however many copies of the vertex it has. No real corner joins more faces than this.
    let mut faces = ArrayVec::<[i8; 3], 32>::new();
    let mut sum = Vec3::ZERO;
    for twin in twins.iter().map(vertex) {
        if !faces.contains(&twin.normal) && faces.try_push(twin.normal).is_ok() {
            sum += normal(twin);
        }
    }
    let mean = sum.unit();
    for twin in twins {
        normals[twin.1 as usize] = if mean == Vec3::ZERO { normal(vertex(twin)) } else { mean };
    }
}

/// Writes a normal for each vertex of a skinned mesh in `layout`.
pub(super) fn write_normals(layout: VertexLayout, bytes: &mut [u8], normals: impl Iterator<Item = [i8; 3]>) {
    for (vertex, normal) in bytes.chunks_exact_mut(layout.stride()).zip(normals) {
        vertex[layout.normal_offset()..][..3].copy_from_slice(bytemuck::bytes_of(&normal));
    }
}
