//! The shapes that all others are joined from.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use grapnel_scene::pack::Marker;
use grapnel_sim::math::sin_cos;

use super::{MeshBuilder, Part};
use crate::ir::Vertex;

/// Corners around a sphere, a cylinder or a cone.
const SIDES: u32 = 16;
/// The cosine of the bend in an outline beyond which its edge is sharp.
const SHARP: f32 = 0.75;

fn white(triangles: impl IntoIterator<Item = [Vertex; 3]>) -> MeshBuilder {
    let has_area = |[a, b, c]: &[Vertex; 3]| {
        a.position != b.position && b.position != c.position && c.position != a.position
    };
    let part = Part { triangles: triangles.into_iter().filter(has_area).collect(), ..Part::default() };
    MeshBuilder { parts: vec![part], markers: Vec::new() }.color(0xffffff)
}

/// A box with these lengths along X, Y and Z.
pub fn cuboid(size: impl Into<Vec3>) -> MeshBuilder {
    let face = |normal: Vec3| {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
        let right = up.cross(normal);
        polygon([-right - up, right - up, right + up, up - right].map(|corner| (normal + corner) * 0.5))
    };
    Vec3::AXES.into_iter().map(|axis| face(axis) + face(-axis)).sum::<MeshBuilder>().scaled(size)
}

/// The half of a box that slopes up toward −Z.
pub fn ramp(size: impl Into<Vec3>) -> MeshBuilder {
    let side = |x: f32| [vec3(x, -0.5, 0.5), vec3(x, -0.5, -0.5), vec3(x, 0.5, -0.5)];
    let [toe, heel, top] = side(-0.5);
    let [right_toe, right_heel, right_top] = side(0.5);
    let slope = polygon([toe, right_toe, right_top, top]);
    let back = polygon([right_heel, heel, top, right_top]);
    let base = polygon([heel, right_heel, right_toe, toe]);
    (slope + back + base + polygon([heel, toe, top]) + polygon(side(0.5))).scaled(size).faceted()
}

/// A ball.
pub fn sphere(radius: f32) -> MeshBuilder {
    uv_sphere(radius, SIDES)
}

/// A ball with from 3 to 256 `sides` around it, and half as many bands from pole to pole.
pub fn uv_sphere(radius: f32, sides: u32) -> MeshBuilder {
    let rings = sides.clamp(3, 256).div_ceil(2);
    let point = |ring: u32| {
        let (sin, cos) = sin_cos(PI * ring as f32 / rings as f32);
        [if ring.is_multiple_of(rings) { 0.0 } else { sin * radius }, -cos * radius]
    };
    lathe((0..=rings).map(point), sides)
}

/// An upright cylinder.
pub fn cylinder(radius: f32, height: f32) -> MeshBuilder {
    let half = height / 2.0;
    lathe([[0.0, -half], [radius, -half], [radius, half], [0.0, half]], SIDES)
}

/// A cone with its point up.
pub fn cone(radius: f32, height: f32) -> MeshBuilder {
    let half = height / 2.0;
    lathe([[0.0, -half], [radius, -half], [0.0, half]], SIDES)
}

/// An outline, given as a radius and a height for each point from the bottom up, turned about the upright axis in
/// from 3 to 256 `sides`. Gentle bends in the outline look smooth.
pub fn lathe(outline: impl IntoIterator<Item = [f32; 2]>, sides: u32) -> MeshBuilder {
    let sides = sides.clamp(3, 256);
    let points: Vec<Vec2> = outline.into_iter().map(Vec2::from).collect();
    let normals: Vec<Vec2> =
        points.windows(2).map(|pair| (pair[0] - pair[1]).perp().normalize_or(Vec2::X)).collect();
    let low = points.iter().fold(f32::MAX, |low, point| low.min(point.y));
    let high = points.iter().fold(f32::MIN, |high, point| high.max(point.y));

    let corner = |band: usize, end: usize, side: u32| {
        let own = normals[band];
        let neighbour = (band + 2 * end).checked_sub(1).and_then(|other| normals.get(other));
        let normal =
            neighbour.filter(|other| other.dot(own) > SHARP).map_or(own, |other| (own + *other).normalize());
        let (sin, cos) = sin_cos(TAU * (side % sides) as f32 / sides as f32);
        let turned = |flat: Vec2| vec3(-sin * flat.x, flat.y, -cos * flat.x);
        let point = points[band + end];
        let uv = vec2(side as f32 / sides as f32, (high - point.y) / (high - low).max(f32::EPSILON));
        Vertex { position: turned(point), normal: turned(normal), uv, ..Vertex::default() }
    };
    let quad = |band: usize, side: u32| {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(end, step)| corner(band, end, side + step));
        [[a, b, c], [a, c, d]]
    };
    white((0..normals.len()).flat_map(|band| (0..sides).flat_map(move |side| quad(band, side))))
}

/// A flat convex face, which shows from the side where its corners run counter-clockwise. Its first edge is the
/// bottom of its texture.
pub fn polygon(corners: impl IntoIterator<Item: Into<Vec3>>) -> MeshBuilder {
    let points: Vec<Vec3> = corners.into_iter().map(Into::into).collect();
    let [first, second, third, ..] = points[..] else { return MeshBuilder::default() };
    let normal = (second - first).cross(third - first).normalize_or(Vec3::Y);
    let right = (second - first).normalize_or(Vec3::X);
    let flat = |point: &Vec3| vec2(point.dot(right), point.dot(right.cross(normal)));
    let low = points.iter().map(flat).fold(Vec2::MAX, Vec2::min);
    let size = (points.iter().map(flat).fold(Vec2::MIN, Vec2::max) - low).max(Vec2::splat(f32::EPSILON));
    let corner = |index: usize| {
        let position = points[index];
        Vertex { position, normal, uv: (flat(&position) - low) / size, ..Vertex::default() }
    };
    white((2..points.len()).map(|last| [0, last - 1, last].map(corner)))
}

/// A marker, which faces −Z and is not drawn. In a level, one called `spawn` is also where a visitor starts.
pub fn marker(name: &str) -> MeshBuilder {
    MeshBuilder { parts: Vec::new(), markers: vec![Marker::new(name)] }
}
