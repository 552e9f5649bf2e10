//! A position, a rotation and a scale.

use core::ops::Mul;

use glam::{Affine3, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::math::{self, Norm};

/// Where something is. It is scaled, then rotated, then moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// Where its origin goes.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// A factor along each of its own axes.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// A position and a rotation, at a scale of one.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation, scale: Vec3::ONE }
    }

    /// A position alone.
    pub const fn at(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// Turned by `yaw` radians more, counter-clockwise as seen from above.
    pub fn turned(self, yaw: f32) -> Self {
        Self { rotation: math::rotation(Vec3::Y, yaw) * self.rotation, ..self }
    }

    /// Upright, with its +Z along `direction`. That is the front of a glTF model.
    pub fn facing(self, direction: Vec3) -> Self {
        Self { rotation: math::rotation(Vec3::Y, math::atan2(direction.x, direction.z)), ..self }
    }

    /// Larger by `factor`.
    pub fn scaled(self, factor: f32) -> Self {
        Self { scale: self.scale * factor, ..self }
    }

    /// Where a point of its own space ends up.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * (self.scale * point)
    }

    /// A `share` of the way to `other`, from 0 to 1.
    #[inline]
    pub fn mix(&self, other: &Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: mix(self.rotation, other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `parent * child` places the child. That is exact where the parent's scale is the same along each axis;
/// otherwise only an [`Affine3`] can hold the result.
impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            position: self.transform_point(child.position),
            rotation: self.rotation * child.rotation,
            scale: self.scale * child.scale,
        }
    }
}

impl From<Vec3> for Transform {
    fn from(position: Vec3) -> Self {
        Self::at(position)
    }
}

impl From<Transform> for Affine3 {
    #[inline]
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = Mat3::from_quat(rotation);
        Self::from_cols(x_axis * scale.x, y_axis * scale.y, z_axis * scale.z, position)
    }
}

/// A `share` of the short way from one rotation to another.
#[inline]
pub fn mix(from: Quat, to: Quat, share: f32) -> Quat {
    (from * (1.0 - share) + to * if from.dot(to) < 0.0 { -share } else { share }).unit()
}

/// The smallest rotation from one unit vector to another.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let axis = from.cross(to);
    Quat::from_xyzw(axis.x, axis.y, axis.z, 1.0 + from.dot(to)).unit_or(Quat::from_xyzw(1.0, 0.0, 0.0, 0.0))
}
