//! Builds levels and props in code, from boxes, spheres and cylinders.
//!
//! Each function makes a white [`MeshBuilder`] around the origin, in metres. Its methods paint and move it, and `+`
//! joins two into one, which can be moved and copied as a whole.
//!
//! ```
//! use grapnel_cook::shapes::*;
//!
//! let tree = cylinder(0.2, 2.0).color(0x7a5230) + sphere(1.0).color(0x3f8f46).at([0.0, 1.5, 0.0]);
//! let mut level = cuboid([20.0, 1.0, 20.0]).color(0x7fb757).at([0.0, -0.5, 0.0]);
//! for x in [-4.0, 4.0] {
//!     level += tree.clone().on([x, 0.0, -6.0]) + marker("coin").at([x, 1.0, 0.0]);
//! }
//! let content = grapnel_cook::Content::new().level(level);
//! ```

mod finish;
mod picture;
mod primitives;

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use glam::{Affine3, Quat, Vec2, Vec3, Vec3Swizzles};
use grapnel_hal::Color;
use grapnel_scene::pack::Marker;
use grapnel_sim::math;

pub use self::picture::{Picture, checker};
pub use self::primitives::{cone, cuboid, cylinder, lathe, marker, polygon, ramp, sphere, uv_sphere};
use crate::ir::{Model, Vertex};

/// Triangles and markers, on their way to being a [level](crate::Content::level) or a [model](crate::Content::model).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MeshBuilder {
    parts: Vec<Part>,
    markers: Vec<Marker>,
}

/// Triangles that are made of the same thing.
#[derive(Clone, Debug, Default)]
struct Part {
    triangles: Vec<[Vertex; 3]>,
    texture: Option<Picture>,
    unlit: bool,
    passable: bool,
}

impl MeshBuilder {
    /// Paints all of it in a colour that is written `0xRRGGBB`. The colour multiplies any texture.
    pub fn color(mut self, color: u32) -> Self {
        for corner in self.corners_mut() {
            corner.color = Color::hex(color).to_array();
        }
        self
    }

    /// Shows a picture on each flat face, or once around what is round. Its clear pixels are holes.
    pub fn texture(mut self, picture: impl Into<Picture>) -> Self {
        let picture = picture.into();
        for part in &mut self.parts {
            part.texture = Some(picture.clone());
        }
        self
    }

    /// Repeats the texture every so many metres, along the axes that each triangle lies closest to.
    pub fn tiled(mut self, metres: f32) -> Self {
        for triangle in self.triangles_mut() {
            let axis = normal_of(triangle).abs().max_position();
            for Vertex { position, uv, .. } in triangle {
                *uv = match axis {
                    0 => position.zy() * Vec2::new(1.0, -1.0),
                    1 => position.xz(),
                    _ => position.xy() * Vec2::new(1.0, -1.0),
                } / metres;
            }
        }
        self
    }

    /// Lights each triangle as a flat facet, where it would look round.
    pub fn faceted(mut self) -> Self {
        for triangle in self.triangles_mut() {
            let normal = normal_of(triangle);
            for corner in triangle {
                corner.normal = normal;
            }
        }
        self
    }

    /// Shows its colours whatever the light, as a lamp does.
    pub fn unlit(mut self) -> Self {
        for part in &mut self.parts {
            part.unlit = true;
        }
        self
    }

    /// Leaves it out of a level's collision world.
    pub fn passable(mut self) -> Self {
        for part in &mut self.parts {
            part.passable = true;
        }
        self
    }

    /// Gives each of its markers a property.
    pub fn property(mut self, key: &str, value: impl ToString) -> Self {
        for marker in &mut self.markers {
            marker.properties.push((key.into(), value.to_string()));
        }
        self
    }

    /// Moves it, so that what was at the origin is at `point`.
    pub fn at(self, point: impl Into<Vec3>) -> Self {
        self.transformed(Vec3::ONE, Quat::IDENTITY, point.into())
    }

    /// Moves it as [`Self::at`] does, but stands its lowest corner at the height of `point`.
    pub fn on(mut self, point: impl Into<Vec3>) -> Self {
        let lowest = self.corners_mut().map(|corner| corner.position.y).reduce(f32::min);
        self.at(point.into() - Vec3::Y * lowest.unwrap_or_default())
    }

    /// Turns it about the upright axis through the origin, in degrees, counter-clockwise from above.
    pub fn turned(self, degrees: f32) -> Self {
        self.turned_about(Vec3::Y, degrees)
    }

    /// Turns it about an axis through the origin, in degrees, counter-clockwise as seen from the axis's tip.
    pub fn turned_about(self, axis: impl Into<Vec3>, degrees: f32) -> Self {
        let rotation = math::rotation(axis.into().normalize_or(Vec3::Y), degrees.to_radians());
        self.transformed(Vec3::ONE, rotation, Vec3::ZERO)
    }

    /// Stretches it from the origin along each axis. A negative factor mirrors it.
    pub fn scaled(self, factors: impl Into<Vec3>) -> Self {
        self.transformed(factors.into(), Quat::IDENTITY, Vec3::ZERO)
    }

    /// Its triangles, for a game that lights them, collides with them or makes a mesh of them by itself.
    pub fn into_triangles(self) -> Vec<[Vertex; 3]> {
        let triangles = Model::from(self).mesh.triangles.into_values().flatten();
        triangles.map(|corners| corners.map(|corner| corner.vertex)).collect()
    }

    fn transformed(mut self, scale: Vec3, rotation: Quat, shift: Vec3) -> Self {
        let transform = Affine3::from_scale_rotation_translation(scale, rotation, shift);
        for triangle in self.triangles_mut() {
            for corner in &mut *triangle {
                corner.position = transform.transform_point3(corner.position);
                corner.normal = (rotation * (corner.normal / scale)).normalize_or(corner.normal);
            }
            if scale.element_product() < 0.0 {
                triangle.swap(1, 2);
            }
        }
        for marker in &mut self.markers {
            marker.position = transform.transform_point3(marker.position);
            marker.scale *= Vec3::from(Vec3::AXES.map(|axis| (marker.rotation * axis * scale).length()));
            marker.rotation = rotation * marker.rotation;
        }
        self
    }

    fn triangles_mut(&mut self) -> impl Iterator<Item = &mut [Vertex; 3]> {
        self.parts.iter_mut().flat_map(|part| &mut part.triangles)
    }

    fn corners_mut(&mut self) -> impl Iterator<Item = &mut Vertex> {
        self.triangles_mut().flatten()
    }
}

fn normal_of([a, b, c]: &[Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position).normalize_or(Vec3::Y)
}

impl AddAssign for MeshBuilder {
    fn add_assign(&mut self, other: Self) {
        self.parts.extend(other.parts);
        self.markers.extend(other.markers);
    }
}

impl Add for MeshBuilder {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Sum for MeshBuilder {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}
