//! All that is inked and has no fur: the bed, the bowl, the toys, and the pup's nose, tongue and collar.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use grapnel_cook::shapes::{MeshBuilder, lathe};
use grapnel_cook::skinned::BodyVertex;
use grapnel_sim::math::sin_cos;
use pup_rules::anatomy::things::*;
use pup_rules::{Ball, yard};

use crate::Detail;
use crate::groom::GroomedBody;
use crate::yard::{ball, triangles_of};

/// A level ring that is `radii` thick across and up.
fn ring(radius: f32, radii: [f32; 2], sides: u32, around: u32) -> MeshBuilder {
    let point = |step: u32| {
        let (sin, cos) = sin_cos(TAU * step as f32 / around as f32);
        [radius + radii[0] * sin, -radii[1] * cos]
    };
    lathe((0..=around).map(point), sides)
}

fn bed(sides: u32) -> MeshBuilder {
    let (radius, top) = (yard::BED_RADIUS, yard::BED_HEIGHT);
    // The bolster is low in front, where the pup steps in.
    let bolster = ring(radius - 0.08, [0.11, 0.11], 2 * sides, sides / 2 + 1).turned_about(Vec3::X, 6.5);
    let cushion =
        lathe([[radius - 0.1, 0.0], [radius - 0.16, top - 0.02], [0.3, top], [0.0, top]], 2 * sides);
    (bolster.at([0.0, 0.1, 0.0]).color(0x7fb2e5) + cushion.color(0xffe9e0)).at(yard::BED)
}

fn bowl(sides: u32) -> MeshBuilder {
    let r = yard::BOWL_RADIUS;
    let outside = lathe([[r, 0.0], [r - 0.005, 0.04], [r - 0.035, 0.115]], 2 * sides).color(0xf2665e);
    let rim = ring(r - 0.048, [0.02, 0.02], 2 * sides, sides / 2).at([0.0, 0.115, 0.0]).color(0xfff4e6);
    let water = lathe([[r - 0.05, 0.1], [0.0, 0.1]], 2 * sides).color(0x84d8f7);
    (outside + rim + water).at(yard::BOWL)
}

fn toy_ball(sides: u32) -> MeshBuilder {
    let band = |from: f32, to: f32, steps: u32| {
        let point = |step: u32| {
            let (sin, cos) = sin_cos(PI * (from + (to - from) * step as f32 / steps as f32));
            [sin.max(0.0) * Ball::RADIUS, -cos * Ball::RADIUS]
        };
        lathe((0..=steps).map(point), sides + 2)
    };
    let cap = sides / 3;
    band(0.0, 0.41, cap).color(0xf5493f)
        + band(0.41, 0.59, cap / 2).color(0xfff3cf)
        + band(0.59, 1.0, cap).color(0xf5493f)
}

fn biscuit(sides: u32) -> MeshBuilder {
    let knob = |x: f32, y: f32| ball(0.03, sides / 2 + 1).at([0.07 * x, 0.022 * y, 0.0]);
    let shank = lathe([[0.024, -0.07], [0.024, 0.07]], sides / 2 + 1).turned_about(Vec3::Z, 90.0);
    (shank + knob(1.0, 1.0) + knob(1.0, -1.0) + knob(-1.0, 1.0) + knob(-1.0, -1.0)).color(0xf7d9a0)
}

fn nose_and_collar(sides: u32) -> MeshBuilder {
    let outline =
        [[0.0, -0.03], [0.017, -0.022], [0.036, -0.002], [0.04, 0.012], [0.028, 0.025], [0.0, 0.029]];
    let nose = lathe(outline, sides).scaled([1.1, 0.95, 0.75]).at([0.0, 0.632, 0.502]).color(0x45292b);
    let gleam = ball(0.007, 6).scaled([2.0, 1.0, 1.0]).at([-0.01, 0.65, 0.52]).color(0xd9bdb8);
    let collar = ring(0.148, [0.022, 0.028], sides + 4, 5).turned_about(Vec3::X, 17.0);
    nose + gleam + collar.at([0.0, 0.455, 0.145]).color(0xe8434b)
}

fn tongue(sides: u32) -> MeshBuilder {
    let outline = [[0.024, 0.0], [0.033, 0.035], [0.035, 0.065], [0.025, 0.088], [0.0, 0.1]];
    lathe(outline, sides).turned_about(Vec3::X, 90.0).scaled([1.0, 0.3, 1.0]).color(0xff8595)
}

/// Gathers shapes into a body, sharing the vertices that are alike.
#[derive(Default)]
struct Builder {
    groomed: GroomedBody,
    known: BTreeMap<([i32; 3], [u8; 3], [u8; 2]), u32>,
}

impl Builder {
    fn vertex(&mut self, vertex: BodyVertex) -> u32 {
        let vertices = &mut self.groomed.body.vertices;
        let key = ((vertex.position * 4000.0).round().as_ivec3().to_array(), vertex.color, vertex.bones);
        let index = *self.known.entry(key).or_insert_with(|| {
            vertices.push(BodyVertex { normal: Vec3::ZERO, ..vertex });
            vertices.len() as u32 - 1
        });
        vertices[index as usize].normal += vertex.normal;
        index
    }

    /// `bind` gives the bone of a point, and where the point is for that bone.
    fn add_bound(&mut self, shapes: MeshBuilder, bind: impl Fn(Vec3) -> (usize, Vec3)) {
        for triangle in triangles_of(shapes) {
            let corners = triangle.map(|corner| {
                let (bone, position) = bind(corner.position);
                let [color @ .., _] = corner.color;
                self.vertex(BodyVertex {
                    position,
                    normal: corner.normal,
                    color,
                    bones: [bone as u8; 2],
                    weight: 1.0,
                })
            });
            self.groomed.body.triangles.push(corners);
        }
    }

    fn add(&mut self, bone: usize, shapes: MeshBuilder) {
        self.add_bound(shapes, |position| (bone, position));
    }

    fn rope(&mut self, sides: u32) {
        let link = yard::ROPE_LENGTH / (ROPE_POINTS - 1) as f32;
        let along =
            |outline: &[[f32; 2]]| lathe(outline.iter().copied(), sides / 2 + 1).turned_about(Vec3::Z, -90.0);
        let stripe = |index: usize| {
            let start = index as f32 * link * 0.5;
            let color = if index.is_multiple_of(2) { 0x35b8b0 } else { 0xfff6e3 };
            along(&[[0.03, start], [0.036, start + link * 0.25], [0.03, start + link * 0.5]]).color(color)
        };
        let knot = ball(0.058, sides / 2 + 2).color(0x35b8b0)
            + along(&[[0.025, 0.03], [0.05, 0.105], [0.0, 0.12]]).color(0xfff6e3);
        self.add(ROPE, knot.clone().turned(180.0));
        self.add(ROPE + ROPE_POINTS - 1, knot);
        self.add_bound((0..2 * (ROPE_POINTS - 1)).map(stripe).sum(), |position| {
            let point = (position.x / link + 0.4) as usize;
            (ROPE + point, position - Vec3::X * (point as f32 * link))
        });
    }
}

pub fn build(detail: Detail) -> GroomedBody {
    let sides = detail.pick([7, 10, 20]);
    let mut builder = Builder::default();
    builder.add(GROUND, bed(sides) + bowl(sides));
    builder.add(HEAD, nose_and_collar(sides));
    builder.add(TAG, ball(0.034, sides).scaled([1.0, 1.0, 0.35]).at(vec3(0.0, -0.04, 0.0)).color(0xffd04d));
    builder.add(TONGUE, tongue(sides));
    builder.add(BALL, toy_ball(sides + 2));
    builder.add(TREAT, biscuit(sides));
    builder.rope(sides);
    let mut groomed = builder.groomed;
    for vertex in &mut groomed.body.vertices {
        vertex.normal = vertex.normal.normalize_or(Vec3::Y);
    }
    GroomedBody { ink: detail.pick([0.008, 0.007, 0.006]), ..groomed }
}
