//! Where a frame is seen from, and what lies inside its sides.

use glam::{Affine3, Mat3, Vec2, Vec3};
use grapnel_hal::View;
use grapnel_sim::Viewpoint;
use serde::{Deserialize, Serialize};

use crate::math::Aabb;

/// A perspective camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The camera's position in the world.
    pub eye: Vec3,
    /// From the world to the camera, without scaling.
    pub view_from_world: Affine3,
    /// The vertical field of view in radians.
    pub fov_y: f32,
}

impl From<Viewpoint> for Camera {
    fn from(Viewpoint { eye, forward, up, fov }: Viewpoint) -> Self {
        let rotation = Mat3::from_cols(forward.cross(up), up, -forward).transpose();
        Self { eye, view_from_world: Affine3::from_mat3_translation(rotation, -(rotation * eye)), fov_y: fov }
    }
}

impl Camera {
    /// An upright camera.
    pub fn look_at(eye: Vec3, target: Vec3, fov_y: f32) -> Self {
        Self { eye, view_from_world: View::look_at(eye, target), fov_y }
    }

    /// The unit vector toward the right of the picture.
    pub fn right(&self) -> Vec3 {
        self.view_from_world.matrix3.row(0)
    }

    /// The unit vector toward the top of the picture.
    pub fn up(&self) -> Vec3 {
        self.view_from_world.matrix3.row(1)
    }

    /// The unit vector into the picture.
    pub fn forward(&self) -> Vec3 {
        -self.view_from_world.matrix3.row(2)
    }

    /// The tangent of half the field of view, by a continued fraction that needs no doubles.
    pub(crate) fn half_height(&self) -> f32 {
        let angle = (self.fov_y * 0.5).clamp(0.005, 1.5);
        angle / [9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(11.0, |rest, odd| odd - angle * angle / rest)
    }
}

/// A ball in the world, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sphere {
    /// The middle of the ball.
    pub center: Vec3,
    /// The radius of the ball.
    pub radius: f32,
}

impl Sphere {
    /// The box around it, at this many steps to a metre.
    pub(crate) fn aabb(self, steps: f32) -> Aabb {
        Aabb { center: self.center * steps, extent: Vec3::splat(self.radius * steps) }
    }
}

/// A bit for each side of the frustum that a box crosses. What is in the box need be tested against no other.
#[derive(Clone, Copy)]
pub(crate) struct Sides(u32);

impl Sides {
    pub const ALL: Self = Self(0b1111);
}

/// The four sides of a camera's view, in steps of the tree's unit.
pub(crate) struct Frustum {
    pub eye: Vec3,
    pub forward: Vec3,
    forward_magnitudes: Vec3,
    /// The directions through the picture's corners.
    pub corners: [Vec3; 4],
    /// Inward, each with its absolute value.
    normals: [(Vec3, Vec3); 4],
}

impl Frustum {
    pub fn new(camera: &Camera, half_extent: Vec2, unit: f32) -> Self {
        let (right, up, forward) = (camera.right(), camera.up(), camera.forward());
        let (wide, tall) = (forward * half_extent.x, forward * half_extent.y);
        let (across, above) = (right * half_extent.x, up * half_extent.y);
        Self {
            eye: camera.eye / unit,
            forward,
            forward_magnitudes: forward.abs(),
            corners: [across + above, across - above, above - across, -across - above].map(|to| forward + to),
            normals: [wide + right, wide - right, tall + up, tall - up].map(|normal| (normal, normal.abs())),
        }
    }

    /// Which of `sides` a box crosses, or `None` if it lies outside one of them.
    #[inline(always)]
    pub fn clip(&self, aabb: &Aabb, sides: Sides) -> Option<Sides> {
        let (offset, mut crossed) = (aabb.center - self.eye, 0);
        for (side, (normal, magnitude)) in self.normals.iter().enumerate() {
            if sides.0 >> side & 1 != 0 {
                let (distance, spread) = (normal.dot(offset), magnitude.dot(aabb.extent));
                // Sign bits, since comparing floats stalls a small FPU.
                if (distance + spread).is_sign_negative() {
                    return None;
                }
                crossed |= u32::from((distance - spread).is_sign_negative()) << side;
            }
        }
        Some(Sides(crossed))
    }

    /// The least depth in a box.
    #[inline(always)]
    pub fn nearest(&self, aabb: &Aabb) -> f32 {
        self.forward.dot(aabb.center - self.eye) - self.forward_magnitudes.dot(aabb.extent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lens_matches_the_tangent() {
        for degrees in 1..=150 {
            let fov_y = (degrees as f32).to_radians();
            let ratio = Camera::look_at(Vec3::ZERO, Vec3::X, fov_y).half_height() / libm::tanf(fov_y / 2.0);
            assert!((ratio - 1.0).abs() < 1e-5, "{degrees}: {ratio}");
        }
    }
}
