//! The comb map: which way the fur lies at each vertex of a coat. It reaches the device as the coat's normals,
//! so combed fur also catches the light another way.

use alloc::vec::Vec;

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::{Bytes, Mesh};

use crate::looks::body::{self, SkinnedDraw};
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
    /// The device may be drawing from two of them.
    buffers: [Bytes; 3],
}

impl CombMap {
    /// Lays flat the fur that faces the eye under a stroke. Models that share the coat share the mark.
    pub fn stroke(
        &mut self,
        stroke: &Stroke,
        coat: &Mesh,
        skinned: &SkinnedDraw,
        bones: &[Affine3],
        seconds: f32,
    ) {
        let (view, way, radius) = (&skinned.view, stroke.to - stroke.from, stroke.width / 2.0);
        if !(way.is_finite() && way != Vec2::ZERO && radius > 0.0) {
            return;
        }
        let (camera, clip_from_world) = (view.view_from_world.matrix3, view.clip_from_world());
        let along = camera.row(0) * way.x - camera.row(1) * way.y;
        let half = view.viewport.size().to_vec2() / 2.0;
        let middle = Vec2::new(view.viewport.x as f32, view.viewport.y as f32) + half;
        self.locks.resize(coat.vertex_count(), Lock { bend: Vec3::ZERO, since: seconds });
        for (lock, vertex) in self.locks.iter_mut().zip(coat.decoded_vertices()) {
            let (bone, normal) = (mixed(&vertex, bones), body::normal(&vertex));
            let clip = clip_from_world
                * bone.transform_point3(body::position(&vertex) * coat.position_scale).extend(1.0);
            let pixel = middle + Vec2::new(clip.x, -clip.y) / clip.w * half - stroke.from;
            let miss = pixel.distance(way * (pixel.dot(way) / way.length_squared()).clamp(0.0, 1.0)) / radius;
            let facing = bone.transform_vector3(normal).normalize_or_zero().dot(skinned.to_eye);
            if clip.w > 0.0 && miss < 1.0 && facing > -0.3 {
                let flat =
                    (bone.matrix3.transpose() * along).reject_from_normalized(normal).normalize_or_zero();
                *lock =
                    Lock { bend: lock.at(seconds).lerp(flat, min(2.5 * (1.0 - miss), 1.0)), since: seconds };
                (self.stroked, self.shown) = (Some(seconds), None);
            }
        }
    }

    /// The coat as it lies now, if that is not how the device has it.
    pub fn mesh_at(&mut self, seconds: f32, coat: &Mesh) -> Option<Mesh> {
        let stroked = self.stroked.filter(|_| self.shown != Some(seconds))?;
        self.shown = Some(seconds);
        if !(0.0..HELD + RETURN).contains(&(seconds - stroked)) {
            self.locks.clear();
            self.stroked = None;
            return Some(coat.clone());
        }
        self.buffers.rotate_left(1);
        let buffer = &mut self.buffers[0];
        if buffer.get_mut().is_none() {
            *buffer = Bytes::copy_of(&coat.vertices);
        }
        let normals = coat.decoded_vertices().zip(&self.locks).map(|(vertex, lock)| {
            let (upright, bend) = (Vec3::from(vertex.normal.map(f32::from)) / 127.0, lock.at(seconds));
            if bend == Vec3::ZERO {
                return vertex.normal;
            }
            let way = (upright.normalize() * (1.0 - FLATNESS * bend.length()) + bend).normalize_or(Vec3::Y);
            body::packed_normal(way * upright.length())
        });
        body::write_normals(coat.layout, buffer.get_mut()?, normals);
        Some(Mesh { vertices: buffer.clone(), ..coat.clone() })
    }
}
