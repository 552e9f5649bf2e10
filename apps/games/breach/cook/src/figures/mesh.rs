//! The two shapes that figures are made of: a loft for what is round, and a bevelled slab for what is machined.

use std::f32::consts::TAU;
use std::ops::{Add, AddAssign};

use glam::{Affine3, Quat, Vec2, Vec3, vec2, vec3};
use grapnel_cook::ir::{self, Vertex};
use grapnel_cook::paint::{bytes, rgb};
use grapnel_sim::World;
use grapnel_sim::math::{self, sin_cos};
use grapnel_sim::world::{self, Stand};

use super::CAMOUFLAGE_SHARE;

/// The middle of the pale part of the texture.
const PALE: f32 = 0.5 + 0.5 * CAMOUFLAGE_SHARE;

#[derive(Clone, Default)]
pub struct Mesh(pub Vec<[Vertex; 3]>);

/// One cross-section of a loft: its centre, and its radii along the loft's `across` and square to that.
pub type Ring = ([f32; 3], [f32; 2]);

/// What a loft is covered with.
#[derive(Clone, Copy)]
pub enum Cover {
    Camouflage,
    Plain(u32),
}

/// A smooth, closed tube through some rings.
pub fn loft(rings: &[Ring], across: Vec3, sides: usize, cover: Cover) -> Mesh {
    let centre = |ring: usize| Vec3::from(rings[ring.min(rings.len() - 1)].0);
    let tangent = |ring: usize| (centre(ring + 1) - centre(ring.saturating_sub(1))).normalize();
    let point = |ring: usize, side: usize| {
        let ring = ring.min(rings.len() - 1);
        let first = across.reject_from(tangent(ring)).normalize();
        let (sin, cos) = sin_cos(TAU * ((side % sides) as f32 + 0.5) / sides as f32);
        centre(ring)
            + first * (cos * rings[ring].1[0])
            + tangent(ring).cross(first) * (sin * rings[ring].1[1])
    };
    let corner = |ring: usize, side: usize| {
        let position = point(ring, side);
        let around = point(ring, side + 1) - point(ring, side + sides - 1);
        let along = point(ring + 1, side) - point(ring.saturating_sub(1), side);
        let length: f32 = (0..ring).map(|own| centre(own).distance(centre(own + 1))).sum();
        let (uv, color) = match cover {
            Cover::Camouflage => (vec2(side as f32 / sides as f32, 0.02 + length / 112.0), 0xffffff),
            Cover::Plain(color) => (pale_uv(position), color),
        };
        Vertex { position, normal: around.cross(along).normalize(), uv, color: bytes(rgb(color)) }
    };
    let mut mesh = Mesh::default();
    for ring in 0..rings.len() - 1 {
        for side in 0..sides {
            mesh.quad([
                corner(ring, side),
                corner(ring, side + 1),
                corner(ring + 1, side + 1),
                corner(ring + 1, side),
            ]);
        }
    }
    for (ring, sense) in [(0, -1.0), (rings.len() - 1, 1.0)] {
        for side in 1..sides - 1 {
            let order = if sense > 0.0 { [0, side, side + 1] } else { [0, side + 1, side] };
            let cap = |own: Vertex| Vertex {
                normal: (own.normal + tangent(ring) * (2.0 * sense)).normalize(),
                ..own
            };
            mesh.0.push(order.map(|side| cap(corner(ring, side))));
        }
    }
    mesh
}

/// A loft with round rings, each given as X, Y, Z and a radius.
pub fn limb(joints: &[[f32; 4]], sides: usize, cover: Cover) -> Mesh {
    let rings: Vec<Ring> = joints.iter().map(|&[x, y, z, radius]| ([x, y, z], [radius; 2])).collect();
    let bend = joints
        .windows(2)
        .map(|pair| (Vec3::from_slice(&pair[1]) - Vec3::from_slice(&pair[0])).normalize().abs());
    loft(&rings, Vec3::AXES[bend.fold(Vec3::ZERO, Vec3::max).min_position()], sides, cover)
}

/// A barrel at height `y`, with each ring given as its distance ahead and its radius.
pub fn tube(y: f32, rings: &[[f32; 2]], color: u32) -> Mesh {
    let joints: Vec<[f32; 4]> = rings.iter().map(|&[ahead, radius]| [0.0, y, -ahead, radius]).collect();
    limb(&joints, 8, Cover::Plain(color))
}

/// An outline, given as distances ahead and heights, made `width` thick along X. Its bevels are paler, as worn edges are.
pub fn slab(outline: &[[f32; 2]], width: f32, bevel: f32, color: u32) -> Mesh {
    let mut outer: Vec<Vec2> = outline.iter().map(|&point| point.into()).collect();
    let count = outer.len();
    if (0..count).map(|index| outer[index].perp_dot(outer[(index + 1) % count])).sum::<f32>() < 0.0 {
        outer.reverse();
    }
    let inward = |index: usize| (outer[(index + 1) % count] - outer[index % count]).normalize().perp();
    let inset = |index: usize| {
        let [before, after] = [inward(index + count - 1), inward(index)];
        outer[index] + (before + after) * (bevel / (1.0 + before.dot(after)).max(0.4))
    };
    let inner: Vec<Vec2> = (0..count).map(inset).collect();
    let half = 0.5 * width;
    let place = |point: Vec2, x: f32| vec3(x, point.y, -point.x);
    let worn = rgb(color) * 1.2 + 0.05;

    let mut mesh = Mesh::default();
    for triangle in triangulate(&inner) {
        let [a, b, c] = triangle.map(|index| inner[index]);
        mesh.face(&[place(a, half), place(b, half), place(c, half)], rgb(color));
        mesh.face(&[place(a, -half), place(c, -half), place(b, -half)], rgb(color));
    }
    let layers = [(&inner, -half), (&outer, bevel - half), (&outer, half - bevel), (&inner, half)];
    for (band, pair) in layers.windows(2).enumerate().filter(|(band, _)| bevel > 0.0 || *band == 1) {
        let [(near, near_x), (far, far_x)] = [pair[0], pair[1]];
        for (from, to) in (0..count).map(|index| (index, (index + 1) % count)) {
            let corners = [
                place(near[from], near_x),
                place(near[to], near_x),
                place(far[to], far_x),
                place(far[from], far_x),
            ];
            mesh.face(&corners, if band == 1 { rgb(color) } else { worn });
        }
    }
    mesh
}

/// A [`slab`] between two distances ahead and two heights.
pub fn block([back, front]: [f32; 2], [low, high]: [f32; 2], width: f32, bevel: f32, color: u32) -> Mesh {
    slab(&[[back, low], [front, low], [front, high], [back, high]], width, bevel, color)
}

/// Cuts a counter-clockwise polygon into triangles, an ear at a time.
fn triangulate(points: &[Vec2]) -> Vec<[usize; 3]> {
    let mut left: Vec<usize> = (0..points.len()).collect();
    let mut triangles = Vec::new();
    while left.len() > 2 {
        let corners =
            |place: usize| [place + left.len() - 1, place, place + 1].map(|own| left[own % left.len()]);
        let is_ear = |&place: &usize| {
            let [a, b, c] = corners(place).map(|index| points[index]);
            let holds = |point: Vec2| {
                [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).perp_dot(point - from) > 0.0)
            };
            (b - a).perp_dot(c - b) > 0.0 && !left.iter().any(|&index| holds(points[index]))
        };
        let ear = (0..left.len()).find(is_ear).unwrap_or(0);
        triangles.push(corners(ear));
        left.remove(ear);
    }
    triangles
}

/// A place in the pale part of the texture, whose grain then runs along a weapon.
fn pale_uv(position: Vec3) -> Vec2 {
    vec2(position.z / 40.0, PALE + 0.09 * math::sin((position.y + position.x) / 9.0))
}

impl Mesh {
    fn quad(&mut self, [a, b, c, d]: [Vertex; 4]) {
        self.0.extend([[a, b, c], [a, c, d]]);
    }

    fn face(&mut self, corners: &[Vec3], color: Vec3) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Y);
        let vertex = |position: Vec3| Vertex { position, normal, uv: pale_uv(position), color: bytes(color) };
        self.0.extend((2..corners.len()).map(|last| [0, last - 1, last].map(|index| vertex(corners[index]))));
    }

    fn transformed(mut self, transform: Affine3) -> Self {
        for triangle in &mut self.0 {
            for corner in &mut *triangle {
                corner.position = transform.transform_point3(corner.position);
                corner.normal = transform.transform_vector3(corner.normal).normalize();
            }
            if transform.matrix3.determinant() < 0.0 {
                triangle.swap(1, 2);
            }
        }
        self
    }

    pub fn at(self, offset: impl Into<Vec3>) -> Self {
        self.transformed(Affine3::from_translation(offset.into()))
    }

    /// With all that lies behind this Z pressed nearly flat against it.
    pub fn squashed_behind(mut self, z: f32) -> Self {
        for corner in self.0.as_flattened_mut() {
            corner.position.z -= 0.95 * (corner.position.z - z).max(0.0);
        }
        self
    }

    /// With left and right exchanged.
    pub fn mirrored(self) -> Self {
        self.transformed(Affine3::from_scale(vec3(-1.0, 1.0, 1.0)))
    }

    /// With its mirror image.
    pub fn paired(self) -> Self {
        self.clone() + self.mirrored()
    }
}

impl AddAssign for Mesh {
    fn add_assign(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl Add for Mesh {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

/// The turn by so many degrees up, to the left, and counter-clockwise as seen from behind.
pub fn angles([pitch, yaw, roll]: [f32; 3]) -> Quat {
    let about = |axis, degrees: f32| math::rotation(axis, degrees.to_radians());
    about(Vec3::Y, yaw) * about(Vec3::X, pitch) * about(Vec3::Z, roll)
}

/// Darkens each corner of a model by how much of its own triangles lie within `reach` in front of it.
pub fn shade_crevices(model: &mut ir::Model, reach: f32) {
    const RAYS: u32 = 32;
    let triangles =
        model.mesh.triangles.values().flatten().map(|own| own.map(|corner| corner.vertex.position));
    let solid = world::encode(&triangles.collect::<Vec<_>>(), Stand::default(), &[]).and_then(World::open);
    let solid = solid.expect("a figure is small");
    // The golden angle spreads them evenly over a sphere.
    let ways = (0..RAYS)
        .map(|ray| math::direction(2.4 * ray as f32, math::asin((2 * ray + 1) as f32 / RAYS as f32 - 1.0)));
    let ways: Vec<Vec3> = ways.collect();
    for corner in model.mesh.triangles.values_mut().flatten().flatten() {
        let Vertex { position, normal, color, .. } = &mut corner.vertex;
        let from = *position + *normal * (0.08 * reach);
        let open = ways
            .iter()
            .filter(|&&way| solid.is_clear(from, from + (way + *normal * 1.1).normalize() * reach))
            .count();
        let light = 0.62 + 0.38 * open as f32 / RAYS as f32;
        for channel in &mut color[..3] {
            *channel = (f32::from(*channel) * light) as u8;
        }
    }
}
