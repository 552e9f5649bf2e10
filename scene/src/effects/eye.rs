//! A camera, as the shapes that face it need it.

use glam::Vec3;
use grapnel_sim::math::{self, Norm, max};

use crate::Camera;

/// A camera's position and axes, and the size of its pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// The camera's position.
    pub position: Vec3,
    /// The unit vector toward the right of the picture.
    pub right: Vec3,
    /// The unit vector toward the top of the picture.
    pub up: Vec3,
    /// The unit vector into the picture.
    pub forward: Vec3,
    /// Metres across a pixel, a metre from the camera.
    pub pixel: f32,
}

impl Eye {
    /// A camera whose picture is `height` pixels tall.
    pub fn new(camera: &Camera, height: f32) -> Self {
        Self {
            position: camera.eye,
            right: camera.right(),
            up: camera.up(),
            forward: camera.forward(),
            pixel: 2.0 * math::tan(camera.fov_y / 2.0) / height,
        }
    }

    /// How many metres a point lies in front of the camera.
    #[inline]
    pub fn depth(&self, point: Vec3) -> f32 {
        self.forward.dot(point - self.position)
    }

    /// The axes of a sprite that faces the camera, turned by `angle`.
    #[inline]
    pub fn facing(&self, radius: f32, angle: f32) -> [Vec3; 2] {
        let (sin, cos) = math::sin_cos(angle);
        [self.right * cos + self.up * sin, self.up * cos - self.right * sin].map(|axis| axis * radius)
    }

    /// How many metres a shadow floats over the ground at a point. A shallow depth buffer loses precision with the
    /// square of the distance.
    #[inline]
    pub fn lift(&self, point: Vec3) -> f32 {
        0.05 + 3e-5 * point.distance_squared(self.position)
    }

    /// A point on the edge of a line that faces the camera; `edge` is −1 or 1. The line is at least a pixel wide.
    #[inline]
    pub fn line_edge(&self, point: Vec3, along: Vec3, width: f32, edge: f32) -> Vec3 {
        let width = max(width, 1.1 * self.pixel * self.depth(point));
        point + along.cross(point - self.position).unit() * (0.5 * width * edge)
    }
}
