//! Clipping in homogeneous space.

use glam::{Vec2, Vec4};
use grapnel_hal::{Polygon, Rect};

use super::Corner;

/// The planes of [`View::clip_from_view`](grapnel_hal::View::clip_from_view): near, far, left, right,
/// bottom and top.
pub const FRUSTUM: [Vec4; 6] = [
    Vec4::new(0.0, 0.0, 1.0, 0.0),
    Vec4::new(0.0, 0.0, -1.0, 1.0),
    Vec4::new(1.0, 0.0, 0.0, 1.0),
    Vec4::new(-1.0, 0.0, 0.0, 1.0),
    Vec4::new(0.0, 1.0, 0.0, 1.0),
    Vec4::new(0.0, -1.0, 0.0, 1.0),
];

/// A vertex before the division by W.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipVertex<const N: usize> {
    /// In clip space.
    pub position: Vec4,
    /// Whatever is interpolated.
    pub attributes: [f32; N],
}

impl<const N: usize> ClipVertex<N> {
    /// Maps X (right) and Y (up) from −W to W onto `viewport`, and Z from 0 to W onto `slice`.
    pub fn project(&self, viewport: Rect, slice: [f32; 2]) -> Corner<N> {
        let inverse_w = 1.0 / self.position.w;
        let unit = self.position * inverse_w;
        let half = viewport.size().to_vec2() / 2.0;
        let centre = Vec2::new(viewport.x as f32, viewport.y as f32) + half;
        Corner {
            position: Vec2::new(unit.x, -unit.y) * half + centre,
            depth: unit.z * (slice[1] - slice[0]) + slice[0],
            inverse_w,
            attributes: self.attributes,
        }
    }
}

/// What is left of a clipped triangle: a convex polygon with the same winding, or nothing.
#[derive(Clone, Copy, Debug)]
pub struct Clipped<const N: usize>(Polygon<Exact<N>>);

impl<const N: usize> Clipped<N> {
    /// Its corners, in order.
    pub fn vertices(&self) -> impl Iterator<Item = ClipVertex<N>> {
        self.0.corners().iter().copied().map(Exact::rounded)
    }

    /// A fan of triangles from its first corner.
    pub fn triangles(&self) -> impl Iterator<Item = [ClipVertex<N>; 3]> {
        self.0.triangles().map(|corners| corners.map(Exact::rounded))
    }
}

/// A vertex in double precision: a floor a million metres wide must still meet a near plane a centimetre off.
#[derive(Clone, Copy, Debug)]
struct Exact<const N: usize> {
    position: [f64; 4],
    attributes: [f64; N],
}

impl<const N: usize> Exact<N> {
    fn distance(&self, plane: Vec4) -> f64 {
        self.position.iter().zip(plane.to_array()).map(|(own, plane)| own * f64::from(plane)).sum()
    }

    /// Where the way to `other` crosses `plane`.
    fn crossing(&self, other: &Self, plane: Vec4) -> Self {
        let share = self.distance(plane) / (self.distance(plane) - other.distance(plane));
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Self {
            position: std::array::from_fn(|i| mix(self.position[i], other.position[i])),
            attributes: std::array::from_fn(|i| mix(self.attributes[i], other.attributes[i])),
        }
    }

    fn rounded(self) -> ClipVertex<N> {
        ClipVertex {
            position: self.position.map(|value| value as f32).into(),
            attributes: self.attributes.map(|value| value as f32),
        }
    }
}

/// Keeps the part of a triangle where `plane.dot(position) >= 0` for each of up to six planes, cutting as
/// [`Polygon`] describes.
pub fn clip<const N: usize>(triangle: [ClipVertex<N>; 3], planes: &[Vec4]) -> Clipped<N> {
    let mut polygon = Polygon::new(triangle.map(|ClipVertex { position, attributes }| Exact {
        position: position.to_array().map(f64::from),
        attributes: attributes.map(f64::from),
    }));
    for &plane in planes {
        polygon.cut(
            |corner| corner.distance(plane) as f32,
            |inside, outside, _| inside.crossing(outside, plane),
        );
    }
    Clipped(polygon)
}
