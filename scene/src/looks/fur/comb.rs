//! The comb map: which way the fur lies at each vertex of a coat. It reaches the device as the coat's normals,
//! so combed fur also catches the light another way.

use alloc::vec::Vec;

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::{Bytes, Mesh, View};
use grapnel_sim::math::Norm;

use crate::looks::body;
use crate::looks::writer::mixed;
use crate::math::{max, min};

/// Seconds for which combed fur stays down, and in which it then springs back.
const HELD: f32 = 1.2;
const RETURN: f32 = 2.0;
/// How much of its height flat fur loses. What is left must outweigh its droop, or the skin would show through.
const FLATNESS: f32 = 0.6;

/// A comb's way across the screen, in pixels.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub from: Vec2,
    pub to: Vec2,
    pub width: f32,
}

#[derive(Clone, Copy)]
struct Lock {
    /// Along the skin, in the mesh's space; one long where the fur lies flat.
    bend: Vec3,
    /// The time at which it was bent so.
    since: f32,
}

impl Lock {
    fn at(&self, seconds: f32) -> Vec3 {
        let age = seconds - self.since;
        let left = if age < 0.0 { 0.0 } else { 1.0 - min(max(age - HELD, 0.0) / RETURN, 1.0) };
        // From one to zero, with a swing past upright on the way.
        self.bend * (left * left * (left * (13.0 - 8.0 * left) - 4.0))
    }
}

#[derive(Default)]
pub struct CombMap {
    /// One for each vertex, once there has been a stroke.
    locks: Vec<Lock>,
    /// The time of the last stroke, until the device has the coat at rest again.
    stroked: Option<f32>,
    /// The time that the device's coat is of.
    shown: Option<f32>,
}

impl CombMap {
    /// One that will not allocate for a coat of so many vertices.
    pub fn ready_for(vertices: usize) -> Self {
        Self { locks: Vec::with_capacity(vertices), ..Self::default() }
    }

    /// Lays flat the fur that faces the eye under a stroke. Models that share the coat share the mark. `normals` are
    /// the skin's, and may be empty if the fur stands square to it.
    pub fn stroke(
        &mut self,
        stroke: &Stroke,
        (coat, normals): (&Mesh, &[Vec3]),
        (view, to_eye): (&View, Vec3),
        bones: &[Affine3],
        seconds: f32,
    ) {
        let (way, radius) = (stroke.to - stroke.from, stroke.width / 2.0);
        if !(way.is_finite() && way != Vec2::ZERO && radius > 0.0) {
            return;
        }
        let (camera, clip_from_world) = (view.view_from_world.matrix3, view.clip_from_world());
        let along = camera.row(0) * way.x - camera.row(1) * way.y;
        let half = view.viewport.size().to_vec2() / 2.0;
        let middle = Vec2::new(view.viewport.x as f32, view.viewport.y as f32) + half;
        self.locks.resize(coat.vertex_count(), Lock { bend: Vec3::ZERO, since: seconds });
        for (index, (lock, vertex)) in self.locks.iter_mut().zip(coat.decoded_vertices()).enumerate() {
            let bone = mixed(&vertex, bones);
            let clip = clip_from_world
                * bone.transform_point3(body::position(&vertex) * coat.position_scale).extend(1.0);
            let pixel = middle + Vec2::new(clip.x, -clip.y) / clip.w * half - stroke.from;
            let miss =
                (pixel - way * (pixel.dot(way) / way.length_squared()).clamp(0.0, 1.0)).norm() / radius;
            if !(clip.w > 0.0 && miss < 1.0) {
                continue;
            }
            let normal = normals.get(index).copied().unwrap_or_else(|| body::normal(&vertex));
            if bone.transform_vector3(normal).unit().dot(to_eye) > -0.3 {
                let flat = (bone.matrix3.transpose() * along).reject_from_normalized(normal).unit();
                *lock =
                    Lock { bend: lock.at(seconds).lerp(flat, min(2.5 * (1.0 - miss), 1.0)), since: seconds };
                (self.stroked, self.shown) = (Some(seconds), None);
            }
        }
    }

    /// Whether any of it is still combed.
    pub fn is_combed(&self) -> bool {
        self.stroked.is_some()
    }

    /// Whether the fur lies otherwise than when this was last asked.
    pub fn has_moved(&mut self, seconds: f32) -> bool {
        let Some(stroked) = self.stroked.filter(|_| self.shown != Some(seconds)) else { return false };
        self.shown = Some(seconds);
        if !(0.0..HELD + RETURN).contains(&(seconds - stroked)) {
            self.locks.clear();
            self.stroked = None;
        }
        true
    }

    /// How a vertex's `hair` lies now. Without the skin's `normal`, it stands square to the skin at rest.
    pub fn bent(&self, index: usize, hair: [i8; 3], normal: Option<Vec3>, seconds: f32) -> [i8; 3] {
        let lock = self.locks.get(index).filter(|lock| lock.bend != Vec3::ZERO);
        let Some(bend) = lock.map(|lock| lock.at(seconds)).filter(|&bend| bend != Vec3::ZERO) else {
            return hair;
        };
        let hair = Vec3::from(hair.map(f32::from)) / 127.0;
        let rise = hair.unit().lerp(normal.unwrap_or(hair.unit()) * (1.0 - FLATNESS), bend.norm());
        body::packed_normal((rise + bend).unit_or(Vec3::Y) * hair.norm())
    }
}

/// Memory for the vertices of a mesh that keeps changing. The device may be drawing from two of the three.
#[derive(Default)]
pub struct VertexBuffers([Bytes; 3]);

impl VertexBuffers {
    /// Buffers that will not allocate for this mesh.
    pub fn ready_for(mesh: &Mesh) -> Self {
        Self(core::array::from_fn(|_| Bytes::copy_of(&mesh.vertices)))
    }

    /// A copy of `mesh`, whose vertices `change` has written over.
    pub fn changed(&mut self, mesh: &Mesh, change: impl FnOnce(&mut [u8])) -> Mesh {
        self.0.rotate_left(1);
        let buffer = &mut self.0[0];
        match buffer.get_mut().filter(|bytes| bytes.len() == mesh.vertices.len()) {
            Some(bytes) => bytes.copy_from_slice(&mesh.vertices),
            None => *buffer = Bytes::copy_of(&mesh.vertices),
        }
        if let Some(bytes) = buffer.get_mut() {
            change(bytes);
        }
        Mesh { vertices: buffer.clone(), ..mesh.clone() }
    }
}
