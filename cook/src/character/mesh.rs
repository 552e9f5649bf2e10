//! Textured triangles that may follow bones.

use std::collections::HashMap;

use glam::{Affine3, Vec2, Vec3};

use super::skeleton::{Bone, PerBone};

/// The two bones that move a vertex, which is as many as the devices take.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    pub bones: [Bone; 2],
    /// The second bone's share.
    pub share: f32,
}

impl Weights {
    pub fn of(bone: Bone) -> Self {
        Self { bones: [bone; 2], share: 0.0 }
    }

    pub fn between(first: Bone, second: Bone, share: f32) -> Self {
        match share {
            _ if first == second => Self::of(first),
            ..0.02 => Self::of(first),
            0.98.. => Self::of(second),
            _ => Self { bones: [first, second], share },
        }
    }

    /// The weights at `place` along a chain in which each bone has all the say at its own place. Those are in order.
    pub fn along(chain: &[(f32, Bone)], place: f32) -> Self {
        let next = chain.partition_point(|link| link.0 <= place).clamp(1, chain.len() - 1);
        let ((from, first), (to, second)) = (chain[next - 1], chain[next]);
        Self::between(first, second, super::numbers::ramp(from, to, place))
    }

    pub fn strongest(self) -> Bone {
        self.bones[usize::from(self.share > 0.5)]
    }
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub weights: Weights,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Counter-clockwise from outside.
    pub triangles: Vec<[u16; 3]>,
}

impl Mesh {
    /// Drops the triangles that have no area and the vertices that nothing uses, and gives the rest smooth normals
    /// that agree across the texture's seams.
    pub fn finished(self) -> Self {
        let corners = |triangle: [u16; 3]| triangle.map(|index| self.vertices[usize::from(index)].position);
        let key = |position: Vec3| (position * 65_536.0).round().as_ivec3();
        let mut normals = HashMap::new();
        let mut indices = HashMap::new();
        let mut mesh = Self::default();
        for &triangle in &self.triangles {
            let [a, b, c] = corners(triangle);
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            if key(a) == key(b) || key(b) == key(c) || key(c) == key(a) {
                continue;
            }
            for (corner, next, last) in [(a, b, c), (b, c, a), (c, a, b)] {
                let angle = (next - corner).angle_between(last - corner);
                *normals.entry(key(corner)).or_insert(Vec3::ZERO) += normal * angle;
            }
            mesh.triangles.push(triangle.map(|index| {
                *indices.entry(index).or_insert_with(|| {
                    mesh.vertices.push(self.vertices[usize::from(index)]);
                    mesh.vertices.len() as u16 - 1
                })
            }));
        }
        mesh.vertices
            .iter_mut()
            .for_each(|vertex| vertex.normal = normals[&key(vertex.position)].normalize_or(Vec3::Y));
        mesh
    }

    /// The lowest and highest corners of the box around it.
    pub fn extent(&self) -> (Vec3, Vec3) {
        let positions = self.vertices.iter().map(|vertex| vertex.position);
        positions
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), position| (low.min(position), high.max(position)))
    }

    /// A copy that its bones have moved.
    pub fn skinned(&self, bones: &PerBone<Affine3>) -> Self {
        let moved = |vertex: &Vertex| {
            let Weights { bones: [first, second], share } = vertex.weights;
            let (first, second) = (bones[first], bones[second]);
            Vertex {
                position: first
                    .transform_point3(vertex.position)
                    .lerp(second.transform_point3(vertex.position), share),
                normal: first
                    .transform_vector3(vertex.normal)
                    .lerp(second.transform_vector3(vertex.normal), share),
                ..*vertex
            }
        };
        Self { vertices: self.vertices.iter().map(moved).collect(), triangles: self.triangles.clone() }
    }
}

/// Where a model is in its cut-out.
#[derive(Clone, Copy)]
pub struct Placement {
    /// The point of the cut-out that is the model's origin.
    pub origin: Vec2,
    /// Metres in a pixel.
    pub scale: f32,
}

impl Placement {
    /// The point of the model that a point of the cut-out shows, `forward` pixels in front of its middle.
    pub fn to_model(self, point: Vec2, forward: f32) -> Vec3 {
        Vec3::new(point.x - self.origin.x, self.origin.y - point.y, forward) * self.scale
    }

    pub fn to_cutout(self, position: Vec3) -> Vec2 {
        self.origin + Vec2::new(position.x, -position.y) / self.scale
    }
}
