//! A shape that a game places.

use glam::{Affine3, Mat3, Vec3};

use crate::World;
use crate::math::Norm;

/// A door, a lift or a platform: a shape that stops things wherever it is put, and carries a
/// [`Mover`](crate::Mover) that stands on it.
pub struct MovingSolid {
    /// Whether it stops anything. Turn it off for a wall that has been broken.
    pub enabled: bool,
    shape: World,
    transform: Affine3,
    /// It is `None` while the transform flattens the shape.
    inverse: Option<Affine3>,
    /// The low and the high corner of a box around the placed shape.
    bounds: [Vec3; 2],
}

impl MovingSolid {
    /// `shape`, where its own coordinates put it.
    pub fn new(shape: World) -> Self {
        let transform = Affine3::IDENTITY;
        Self { enabled: true, bounds: shape.bounds(), shape, transform, inverse: Some(transform) }
    }

    /// Takes its shape's coordinates to the level's.
    pub fn transform(&self) -> Affine3 {
        self.transform
    }

    /// Puts it somewhere else. Do so before the movers' steps. To push a mover aside, it must go less than that mover's
    /// radius in a tick.
    pub fn set_transform(&mut self, transform: impl Into<Affine3>) {
        let transform = transform.into();
        let is_solid = transform.is_finite() && transform.matrix3.determinant().abs() > 1e-12;
        self.transform = transform;
        self.inverse = is_solid.then(|| transform.inverse());
        self.bounds = transform_box(&transform, self.shape.bounds());
    }

    /// The low and the high corner of a box around it, where it now is.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    pub(crate) fn is_solid(&self) -> bool {
        self.enabled && self.inverse.is_some()
    }

    pub(super) fn may_meet(&self, low: Vec3, high: Vec3) -> bool {
        self.is_solid() && self.bounds[0].cmple(high).all() && self.bounds[1].cmpge(low).all()
    }

    /// The fraction of `way` at which a ray meets it, if that is under `limit`, and the normal there.
    pub(super) fn ray(&self, from: Vec3, way: Vec3, limit: f32) -> Option<(f32, Vec3)> {
        let inverse = self.inverse.as_ref()?;
        let hit = self.shape.ray(inverse.transform_point3(from), inverse.transform_vector3(way), limit)?;
        Some((hit.distance, (inverse.matrix3.transpose() * hit.normal).unit()))
    }

    pub(super) fn triangles_within(&self, low: Vec3, high: Vec3, mut visit: impl FnMut([Vec3; 3])) {
        let Some(inverse) = &self.inverse else { return };
        let [low, high] = transform_box(inverse, [low, high]);
        let place = |corner| self.transform.transform_point3(corner);
        self.shape.triangles_within(low, high, |triangle| visit(triangle.map(place)));
    }
}

fn transform_box(transform: &Affine3, [low, high]: [Vec3; 2]) -> [Vec3; 2] {
    let centre = transform.transform_point3((low + high) * 0.5);
    let half = Mat3::abs(&transform.matrix3) * ((high - low) * 0.5);
    [centre - half, centre + half]
}
