//! Clipping in homogeneous space.

use glam::{Vec2, Vec4};
use grapnel_hal::Rect;

use super::Corner;

/// The planes of [`View::clip_from_view`](grapnel_hal::View::clip_from_view): near, far, then the four sides.
pub const FRUSTUM: [Vec4; 6] = [
    Vec4::new(0.0, 0.0, 1.0, 0.0),
    Vec4::new(0.0, 0.0, -1.0, 1.0),
    Vec4::new(1.0, 0.0, 0.0, 1.0),
    Vec4::new(-1.0, 0.0, 0.0, 1.0),
    Vec4::new(0.0, 1.0, 0.0, 1.0),
    Vec4::new(0.0, -1.0, 0.0, 1.0),
];

/// The most planes that [`clip`] takes.
pub const MAX_PLANES: usize = 8;
const MAX_CORNERS: usize = 3 + MAX_PLANES;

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
pub struct Polygon<const N: usize> {
    vertices: [ClipVertex<N>; MAX_CORNERS],
    len: usize,
}

impl<const N: usize> Polygon<N> {
    /// Its corners, in order.
    pub fn vertices(&self) -> &[ClipVertex<N>] {
        &self.vertices[..self.len]
    }

    /// A fan of triangles that covers it.
    pub fn triangles(&self) -> impl Iterator<Item = [ClipVertex<N>; 3]> {
        (2..self.len).map(|last| [0, last - 1, last].map(|corner| self.vertices[corner]))
    }
}

/// A vertex in double precision: a floor a million metres wide must still meet a near plane a centimetre off.
#[derive(Clone, Copy)]
struct Exact<const N: usize> {
    position: [f64; 4],
    attributes: [f64; N],
}

impl<const N: usize> Exact<N> {
    fn distance(&self, plane: Vec4) -> f64 {
        self.position.iter().zip(plane.to_array()).map(|(own, plane)| own * f64::from(plane)).sum()
    }

    fn toward(&self, other: &Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Self {
            position: std::array::from_fn(|i| mix(self.position[i], other.position[i])),
            attributes: std::array::from_fn(|i| mix(self.attributes[i], other.attributes[i])),
        }
    }
}

/// Keeps the part of a triangle where `plane.dot(position) >= 0` for every plane. Triangles that share an
/// edge are cut at the same point on it.
///
/// # Panics
/// With more than [`MAX_PLANES`] planes.
pub fn clip<const N: usize>(triangle: [ClipVertex<N>; 3], planes: &[Vec4]) -> Polygon<N> {
    assert!(planes.len() <= MAX_PLANES, "at most {MAX_PLANES} clipping planes");
    let exact = triangle.map(|ClipVertex { position, attributes }| Exact {
        position: position.to_array().map(f64::from),
        attributes: attributes.map(f64::from),
    });
    let (mut corners, mut len) = ([exact[0]; MAX_CORNERS], 3);
    corners[..3].copy_from_slice(&exact);
    for &plane in planes {
        if corners[..len].iter().all(|corner| corner.distance(plane) >= 0.0) {
            continue;
        }
        let (before, count) = (corners, std::mem::take(&mut len));
        // Rounding can make a sliver cross a plane more than twice; the extra corners enclose nothing.
        let mut keep = |corner| {
            if len < MAX_CORNERS {
                corners[len] = corner;
                len += 1;
            }
        };
        for (i, from) in before[..count].iter().enumerate() {
            let to = &before[(i + 1) % count];
            let (here, there) = (from.distance(plane), to.distance(plane));
            if here >= 0.0 {
                keep(*from);
            }
            // Always from the inside outward, so that the direction of the edge does not change the cut.
            if here > 0.0 && there < 0.0 {
                keep(from.toward(to, here / (here - there)));
            } else if here < 0.0 && there > 0.0 {
                keep(to.toward(from, there / (there - here)));
            }
        }
    }
    let mut vertices = [triangle[0]; MAX_CORNERS];
    for (vertex, Exact { position, attributes }) in vertices.iter_mut().zip(&corners[..len]) {
        vertex.position = Vec4::from_array(position.map(|value| value as f32));
        vertex.attributes = attributes.map(|value| value as f32);
    }
    Polygon { vertices, len }
}
