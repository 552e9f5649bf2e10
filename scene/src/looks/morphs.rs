//! Lets a look's copies of a mesh follow its morph targets.
//!
//! A morphed piece is in the list as geometry. The look gets the skinned draw that it stands for, and whatever the
//! look then draws of it is posed on the CPU, with these offsets.

use alloc::vec::Vec;

use glam::Vec3;
use grapnel_hal::*;

use super::body::position;
use crate::model::{MorphedDraws, Offset};

/// The place of a copy's vertex on its source: the corners of a triangle, and the share of each.
type Anchor = [(u16, f32); 3];

/// A morphed piece.
#[derive(Clone, Copy)]
pub(super) struct Morphed<'a> {
    /// The skinned draw that its geometry stands for.
    pub shape: Shape,
    mesh: MeshId,
    offsets: &'a [Offset],
}

impl<'a> Morphed<'a> {
    /// The one among a frame's that was drawn as `shape`, if any.
    pub fn find(frame: &'a MorphedDraws, shape: &Shape) -> Option<Self> {
        let Shape::Geometry(geometry) = shape else { return None };
        let draw = frame.draws.iter().find(|draw| draw.geometry == *geometry)?;
        let shape = Shape::Skinned { mesh: draw.mesh, light: draw.light, bones: draw.bones };
        Some(Self { shape, mesh: draw.mesh, offsets: &frame.offsets[draw.offsets.clone()] })
    }
}

/// For each copy with vertices of its own, such as a coat of fur, where those lie on its source.
#[derive(Default)]
pub(super) struct Anchors(Slots<Mesh, Vec<Anchor>>);

impl Anchors {
    /// A function from the index of a vertex of `copy`, which is the morphed mesh or was made from it, to its offset.
    pub fn offsets<'a>(
        &'a mut self,
        morphed: Morphed<'a>,
        copy: MeshId,
        device: &Device,
    ) -> Option<impl Fn(usize) -> Offset + use<'a>> {
        let mesh = device.mesh(copy)?;
        let source = device.mesh(morphed.mesh)?;
        let shares_vertices = mesh.vertex_count() == source.vertex_count() && mesh.indices == source.indices;
        if !shares_vertices && self.0.get(copy).is_none() {
            self.0.insert(copy, anchored(mesh, source));
        }
        let anchors = self.0.get(copy);
        Some(move |index: usize| {
            let Some(anchors) = anchors else { return morphed.offsets[index] };
            // The normals of a coat are as long as its fur, so they stay as they are.
            let moves =
                anchors[index].map(|(corner, share)| morphed.offsets[usize::from(corner)].position * share);
            Offset { position: moves.into_iter().sum(), normal: Vec3::ZERO }
        })
    }
}

/// For each vertex of `copy`, about the nearest point of `source`. Both have one grid.
fn anchored(copy: &Mesh, source: &Mesh) -> Vec<Anchor> {
    let (vertices, indices) = source.decode();
    let mut triangles: Vec<([u16; 3], [Vec3; 3])> = Vec::new();
    for &corners in indices.as_chunks().0 {
        triangles.push((corners, corners.map(|corner| position(&vertices[usize::from(corner)]))));
    }
    let radius = |[a, b, c]: [Vec3; 3]| a.distance(b).max(a.distance(c));
    let radii: Vec<f32> = triangles.iter().map(|&(_, places)| radius(places)).collect();
    let anchor = |vertex: Vertex| {
        let point = position(&vertex);
        let mut best = Anchor::default();
        let mut least = f32::MAX;
        for (&(corners, [a, b, c]), radius) in triangles.iter().zip(&radii) {
            if point.distance_squared(a) > (least + radius) * (least + radius) {
                continue;
            }
            let normal = (b - a).cross(c - a);
            let area = |from: Vec3, to: Vec3| (from - point).cross(to - point).dot(normal).max(1e-9);
            let shares = Vec3::new(area(b, c), area(c, a), area(a, b));
            let shares = shares / shares.element_sum();
            let distance = point.distance(a * shares.x + b * shares.y + c * shares.z);
            if distance < least {
                least = distance;
                best = [0, 1, 2].map(|corner| (corners[corner], shares[corner]));
            }
        }
        best
    };
    copy.decoded_vertices().map(anchor).collect()
}
