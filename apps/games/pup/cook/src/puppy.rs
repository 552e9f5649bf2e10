//! Sculpts the puppy and grooms its fur. Each part is a closed surface of its own, whose seams the fur hides.
//!
//! Its colours are shares of three dyes, so that one mesh serves for every coat.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use grapnel_cook::groom::{GroomedBody, Hair};
use grapnel_cook::sculpt::field::{Action, Color, Field, Stroke};
use grapnel_cook::sculpt::shape::{Point, Shape, ball, egg, limb};
use grapnel_cook::sculpt::surface::Surface;
use grapnel_cook::skinned::BodyVertex;
use grapnel_sim::math::{atan2, lerp, smoothstep};
use pup_rules::anatomy::*;

use crate::Detail;

/// The sculptor works in centimetres.
const UNITS: f32 = 100.0;
/// The dye of most of the coat, that of the muzzle, bib and socks, and that of the ears and the saddle.
const MAIN: Color = 0xff0000;
const LIGHT: Color = 0x00ff00;
const DARK: Color = 0x0000ff;

/// What a part says of a point of its surface.
struct Spot {
    /// Two bones, and the second one's share.
    bones: (usize, usize, f32),
    /// The length of the fur in centimetres, and the way that it leans.
    length: f32,
    lean: Vec3,
    /// Turns around the part, and centimetres along the way that its fur lies.
    flow: Vec2,
}

/// The flow of fur that runs along a part, at a point that is `across` from its axis.
fn flow(across: [f32; 2], along: f32) -> Vec2 {
    vec2(atan2(across[0], across[1]) / TAU, along)
}

struct Part {
    field: Field,
    /// Its share of the triangles, in hundredths.
    share: usize,
    /// About how far it is around, in centimetres.
    girth: f32,
    spot: Box<dyn Fn(Vec3) -> Spot>,
}

impl Part {
    fn new(share: usize, girth: f32, spot: impl Fn(Vec3) -> Spot + 'static) -> Self {
        Self { field: Field { strokes: Vec::new(), emphasis: 1.0 }, share, girth, spot: Box::new(spot) }
    }

    fn with(mut self, shape: Shape, action: Action, color: Color) -> Self {
        self.field.strokes.push(Stroke { solid: shape.placed(Affine3A::IDENTITY), action, color });
        self
    }

    fn add(self, shape: Shape, blend: f32, color: Color) -> Self {
        self.with(shape, Action::Add { blend, bone: 0 }, color)
    }

    fn paint(self, shape: Shape, color: Color) -> Self {
        self.with(shape, Action::Coat { thickness: 0.0 }, color)
    }
}

fn point(metres: Vec3) -> Point {
    (metres * UNITS).to_array()
}

fn head() -> Part {
    let spot = |at: Vec3| {
        let from_muzzle = ((at - MUZZLE_AT * UNITS) / (MUZZLE * UNITS)).length();
        let from_eye = (at.x.abs() - EYE[0] * UNITS).hypot(at.y - EYE[1] * UNITS - 1.0);
        let front = smoothstep(24.0, 36.0, at.z);
        let cheek = smoothstep(17.0, 27.0, at.x.abs()) * smoothstep(69.0, 60.0, at.y);
        let crown = smoothstep(11.0, 2.0, at.distance(vec3(0.0, 91.0, 27.0)));
        let length = lerp(4.2, 2.9, front) + 3.0 * cheek + 4.0 * crown;
        let around_eye = lerp(1.0, smoothstep(5.0, 16.0, from_eye), smoothstep(22.0, 30.0, at.z));
        let jaw = smoothstep(1.9, 1.1, from_muzzle) * f32::from(at.y < MUZZLE_AT.y * UNITS);
        let from_nose = at - vec3(0.0, 62.0, 52.0);
        Spot {
            bones: (HEAD, JAW, jaw),
            length: length * around_eye * lerp(0.2, 1.0, smoothstep(1.0, 1.7, from_muzzle)),
            lean: from_nose.normalize_or_zero() * (1.25 - 0.7 * crown - 0.6 * cheek)
                - Vec3::Y * (0.5 * cheek),
            flow: flow([from_nose.x, from_nose.y], from_nose.length() * 1.2),
        }
    };
    let mut head = Part::new(34, 140.0, spot).add(egg(point(SKULL_AT), point(SKULL)), 0.0, MAIN);
    for side in SIDES {
        head = head.add(egg([12.5 * side, 57.5, 22.5], [14.0, 12.0, 15.0]), 4.0, MAIN);
    }
    head.add(egg(point(MUZZLE_AT), point(MUZZLE)), 3.0, MAIN)
        .paint(egg([0.0, 48.5, 37.0], [22.0, 14.0, 26.0]), LIGHT)
        .paint(egg([0.0, 59.0, 44.0], [12.5, 11.0, 16.0]), LIGHT)
        .paint(limb([0.0, 66.0, 46.0], 6.0, [0.0, 86.0, 37.5], 2.2), LIGHT)
}

fn ear(index: usize) -> Part {
    let side = SIDES[index];
    let bone = EARS + 2 * index;
    let spot = move |at: Vec3| Spot {
        bones: (bone, bone + 1, smoothstep(82.0, 68.0, at.y)),
        length: lerp(3.6, 7.5, smoothstep(82.0, 58.0, at.y)),
        lean: vec3(0.4 * side, -1.4, 0.0),
        flow: flow([at.x * side - lerp(36.0, 22.0, smoothstep(66.0, 90.0, at.y)), at.z - 21.0], at.y),
    };
    let [root, middle, _] = EAR_JOINTS.map(|joint| point(joint * vec3(side, 1.0, 1.0)));
    let flap = egg([33.5 * side, 68.5, 21.5], [4.0, 14.5, 10.0]).yaw(-38.0 * side).roll(12.0 * side);
    Part::new(6, 50.0, spot).add(limb(root, 5.0, middle, 5.0), 0.0, DARK).add(flap, 5.0, DARK)
}

fn trunk() -> Part {
    let spot = |at: Vec3| {
        let bib = smoothstep(12.0, 24.0, at.z) * smoothstep(44.0, 34.0, at.y);
        let from_throat = at - vec3(0.0, 52.0, 20.0);
        let collar = smoothstep(15.0, 21.0, at.distance(vec3(0.0, 50.0, 17.0)));
        Spot {
            bones: (HIPS, CHEST, smoothstep(-16.0, 8.0, at.z)),
            length: (4.6 + 2.2 * bib) * lerp(0.3, 1.0, collar),
            lean: vec3(0.0, -0.35 - 0.9 * bib, bib - 1.0),
            flow: flow(
                [from_throat.x, from_throat.y * 0.6 - from_throat.z * 0.8],
                from_throat.length() * 1.2,
            ),
        }
    };
    Part::new(17, 110.0, spot)
        .add(egg(point(CHEST_AT), [17.0, 17.5, 18.0]), 0.0, MAIN)
        .add(egg(point(HIPS_AT), [17.0, 16.5, 17.5]), 7.0, MAIN)
        .add(ball([0.0, 44.0, 14.0], 12.0), 5.0, MAIN)
        .paint(egg([0.0, 52.0, -12.0], [19.0, 12.0, 15.0]), DARK)
        .paint(egg([0.0, 35.0, 25.0], [11.5, 22.0, 13.0]), LIGHT)
        .paint(egg([0.0, 14.0, 0.0], [12.5, 11.0, 30.0]), LIGHT)
}

fn tail() -> Part {
    let spot = |at: Vec3| Spot {
        bones: (TAIL, TAIL + 1, smoothstep(43.0, 53.0, at.y)),
        length: lerp(4.0, 8.0, smoothstep(40.0, 52.0, at.y)),
        lean: vec3(0.0, 1.1, -0.4),
        flow: flow([at.x, at.z + lerp(27.0, 46.0, smoothstep(34.0, 52.0, at.y))], at.y),
    };
    let [root, middle, tip] = TAIL_JOINTS.map(point);
    Part::new(5, 36.0, spot)
        .add(limb(root, 3.2, middle, 5.2), 0.0, MAIN)
        .add(limb(middle, 5.2, tip, 1.8), 2.0, MAIN)
        .paint(ball(tip, 8.5), LIGHT)
}

fn leg(index: usize) -> Part {
    let bone = LEGS + 3 * index;
    let [top, _, [x, _, z]] = leg_joints(index).map(point);
    let spot = move |at: Vec3| Spot {
        bones: match at.y {
            ..12.0 => (bone + 1, bone + 2, smoothstep(12.0, 8.0, at.y)),
            _ => (bone, bone + 1, smoothstep(22.0, 13.0, at.y)),
        },
        length: 4.0 * smoothstep(7.0, 20.0, at.y),
        lean: vec3(0.0, -1.1, -0.2),
        flow: flow([at.x - x, at.z - z], at.y),
    };

    let thigh = if index < 2 { egg(top, [6.8, 8.5, 7.5]) } else { egg([x, 26.5, z], [8.0, 11.0, 10.5]) };
    Part::new(8, 42.0, spot)
        .add(limb(top, 6.4, [x, 7.0, z], 5.6), 0.0, MAIN)
        .add(thigh, 3.0, MAIN)
        .add(egg([x, 4.8, z + 2.6], [7.3, 5.0, 9.0]), 3.0, MAIN)
        .paint(egg([x, 0.0, z], [30.0, 12.0, 30.0]), LIGHT)
}

pub fn sculpt(detail: Detail) -> GroomedBody {
    let (triangles, cell) = detail.pick([(1150, 1.6), (1800, 1.5), (5200, 1.1)]);
    let parts = [head(), ear(0), ear(1), trunk(), tail(), leg(0), leg(1), leg(2), leg(3)];
    // Centimetres across the page of strands.
    let page = detail.pick([56.0, 50.0, 32.0]);
    // On a small screen the fur must be longer and stand straighter to show.
    let (growth, sleekness) = detail.pick([(1.3, 0.6), (1.2, 0.7), (1.05, 1.0)]);
    let mut groomed = GroomedBody { ink: detail.pick([0.009, 0.008, 0.008]), ..GroomedBody::default() };
    groomed.body.name = "pup".into();
    for Part { field, share, girth, spot } in parts {
        let fields = [field];
        let mut surface = Surface::mesh(&fields, cell);
        surface.simplify(&fields, triangles * share / 100, |_, at| spot(at).bones.2);
        let first = groomed.body.vertices.len() as u32;
        groomed.body.triangles.extend(surface.triangles.iter().map(|corners| corners.map(|own| first + own)));
        for corner in &surface.corners {
            let normal = fields[0].normal(corner.position, 1.5);
            let Spot { bones: (a, b, share), length, lean, flow } = spot(corner.position);

            let [_, color @ ..] = corner.color.to_be_bytes();
            groomed.body.vertices.push(BodyVertex {
                position: corner.position / UNITS,
                normal,
                color,
                bones: if share > 0.5 { [b as u8, a as u8] } else { [a as u8, b as u8] },
                weight: share.max(1.0 - share),
            });
            groomed.hair.push(Hair {
                reach: (normal + lean.reject_from_normalized(normal) * sleekness).normalize()
                    * (growth * length / UNITS),
                uv: vec2(flow.x * (girth / page).round(), flow.y / page),
            });
        }
    }
    groomed
}
