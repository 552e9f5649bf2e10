//! All that is inked and has no fur: the bed, the bowl, the toys, and the pup's nose, tongue and collar.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use grapnel_cook::groom::GroomedBody;
use grapnel_cook::shapes::{MeshBuilder, lathe, polygon, uv_sphere};
use grapnel_cook::skinned::BodyVertex;
use grapnel_sim::math::sin_cos;
use pup_rules::anatomy::{leg_joints, things::*};
use pup_rules::{Ball, yard};

use crate::Detail;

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
    let count = if sides < 10 { 9 } else { 13 };
    let puff = |index: u32| {
        let angle = 360.0 * index as f32 / count as f32;
        // The bolster is low in front, where the pup steps in.
        let height = 0.125 - 0.045 * sin_cos(angle.to_radians()).1;
        let length = 3.0 * radius / count as f32 + 0.05;
        let cushion =
            uv_sphere(1.0, sides * 3 / 5 + 3).turned_about(Vec3::Z, 90.0).scaled([length, height, 0.125]);
        cushion.at([0.0, 0.8 * height, radius - 0.09]).turned(angle).color(0xf59aa6)
    };
    let mattress =
        lathe([[radius - 0.1, 0.0], [radius - 0.16, top - 0.02], [0.3, top], [0.0, top]], 2 * sides);
    ((0..count).map(puff).sum::<MeshBuilder>() + mattress.color(0xfff0dc)).at(yard::BED)
}

/// The pads under a paw, and the creases between its toes.
fn paw(leg: usize, detail: Detail) -> MeshBuilder {
    let pad = |x: f32, z: f32, radius: f32| {
        let sink = 4.0 * (x * x + 0.7 * z * z);
        lathe([[0.0, -0.004], [radius, 0.003]], detail.pick([5, 6, 12]))
            .at([x, sink - 0.002, z])
            .color(0xf7a0a8)
    };
    let mut all = pad(0.0, -0.008, 0.032)
        + pad(-0.032, 0.032, 0.014)
        + pad(0.0, 0.048, 0.014)
        + pad(0.032, 0.032, 0.014);
    for x in [-0.024, 0.024] {
        let edge = |angle: f32, side: f32| {
            let (sin, cos) = sin_cos(angle);
            vec3(x + side, 0.048 + 0.051 * sin, 0.089 * cos)
        };
        let half = detail.pick([0.003, 0.003, 0.0022]);
        let crease = polygon([edge(-0.3, -half), edge(-0.3, half), edge(0.1, half), edge(0.1, -half)])
            + polygon([edge(0.1, -half), edge(0.1, half), edge(0.6, 0.0)]);
        all += crease.color(0xa87868);
    }
    all.at(leg_joints(leg)[2].with_y(0.0) + Vec3::Z * 0.026)
}

fn bowl(sides: u32) -> MeshBuilder {
    let r = yard::BOWL_RADIUS;
    let outside = lathe([[r, 0.0], [r - 0.005, 0.04], [r - 0.035, 0.115]], 2 * sides).color(0xffc247);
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
    let knob = |x: f32, y: f32| uv_sphere(0.03, sides / 2 + 1).at([0.07 * x, 0.022 * y, 0.0]);
    let shank = lathe([[0.024, -0.07], [0.024, 0.07]], sides / 2 + 1).turned_about(Vec3::Z, 90.0);
    (shank + knob(1.0, 1.0) + knob(1.0, -1.0) + knob(-1.0, 1.0) + knob(-1.0, -1.0)).color(0xffecc2)
}

fn nose_and_collar(sides: u32) -> MeshBuilder {
    let outline =
        [[0.0, -0.03], [0.017, -0.022], [0.036, -0.002], [0.04, 0.012], [0.028, 0.025], [0.0, 0.029]];
    let nose = lathe(outline, sides).scaled([1.1, 0.95, 0.75]).at([0.0, 0.632, 0.502]).color(0x45292b);
    let gleam = uv_sphere(0.007, 6).scaled([2.0, 1.0, 1.0]).at([-0.01, 0.65, 0.52]).color(0xd9bdb8);
    let collar = ring(0.148, [0.022, 0.028], sides + 4, 5).turned_about(Vec3::X, 17.0);
    nose + gleam + collar.at([0.0, 0.455, 0.145]).color(0xe8434b)
}

fn tongue(sides: u32) -> MeshBuilder {
    let outline = [
        [0.024, 0.0],
        [0.033, 0.035],
        [0.035, 0.065],
        [0.031, 0.08],
        [0.023, 0.091],
        [0.012, 0.098],
        [0.0, 0.1],
    ];
    lathe(outline, sides).turned_about(Vec3::X, 90.0).scaled([1.0, 0.3, 1.0]).color(0xff8595)
}

/// The rounded position, the colour and the bones of a vertex.
type Likeness = ([i32; 3], [u8; 3], [u8; 2]);

/// Gathers shapes into a body, sharing the vertices that are alike.
#[derive(Default)]
struct Builder {
    groomed: GroomedBody,
    known: BTreeMap<Likeness, u32>,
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
        for triangle in shapes.into_triangles() {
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
        let knot = uv_sphere(0.058, sides / 2 + 2).color(0x35b8b0)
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
    builder
        .add(TAG, uv_sphere(0.034, sides).scaled([1.0, 1.0, 0.35]).at(vec3(0.0, -0.04, 0.0)).color(0xffd04d));
    builder.add(TONGUE, tongue(sides));
    builder.add(BALL, toy_ball(sides + 2));
    builder.add(TREAT, biscuit(sides).scaled([1.25; 3]));
    builder.rope(sides);
    (0..4).for_each(|leg| builder.add(PAWS + leg, paw(leg, detail)));
    let mut groomed = builder.groomed;
    groomed.body.name = "things".into();
    for vertex in &mut groomed.body.vertices {
        vertex.normal = vertex.normal.normalize_or(Vec3::Y);
    }
    GroomedBody { ink: detail.pick([0.008, 0.007, 0.006]), ..groomed }
}
