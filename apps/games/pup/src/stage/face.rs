//! The eyes, brows, cheeks and mouth. They are flat shapes, made anew for each frame and laid on the head, so they are
//! sharp at any size and can take any expression.

use core::f32::consts::PI;

use grapnel_runtime::hal::FrameVertex;
use grapnel_runtime::math::{lerp, max, min, ramp, sin_cos, sqrt};
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::effects::{Batch, faded};
use pup_rules::anatomy::*;

use super::body::jaw_stretch;
use super::posture::Expression;

const INK: Color = Color::hex(0x3a2024);
const WHITE: Color = Color::hex(0xfffdf8);
/// An eye's radii.
const EYE_RADII: Vec2 = vec2(0.057, 0.066);
/// How far the shapes float over the skin.
const LIFT: f32 = 0.012;

/// Draws on the head as it is seen from the front.
struct Canvas<'a> {
    batch: &'a mut Batch,
    head: &'a Affine3,
    jaw: f32,
    /// How much further than [`LIFT`] it floats, to be clear of the fur.
    lift: f32,
    /// The sine and cosine of each step around half a circle.
    steps: &'a [(f32, f32)],
}

/// The point of the head that shows at a place.
fn on_head(place: Vec2) -> Vec3 {
    let depth = |centre: Vec3, radii: Vec3| {
        let radii = radii + LIFT;
        let inside = 1.0 - ((place - centre.truncate()) * radii.truncate().recip()).length_squared();
        if inside > 0.0 { centre.z + radii.z * sqrt(inside) } else { 0.0 }
    };
    place.extend(max(depth(SKULL_AT, SKULL), depth(MUZZLE_AT, MUZZLE)))
}

impl Canvas<'_> {
    /// Fills between a bottom and a top. `column` gives X, the bottom and the top from a step's sine and cosine.
    fn strip(&mut self, colors: [Color; 3], column: impl Fn(f32, f32) -> Vec3) {
        let mut ends = Vec3::ZERO;
        let Self { batch, head, jaw, lift, steps } = self;
        batch.sheet(steps.len(), 3, |step, level| {
            if level == 0 {
                ends = column(steps[step].0, steps[step].1);
            }
            let mut point = on_head(vec2(ends.x, lerp(ends.y, ends.z, 0.5 * level as f32)));
            point.z += *lift;
            if point.y < MUZZLE_AT.y {
                point.y = MUZZLE_AT.y + (point.y - MUZZLE_AT.y) * *jaw;
            }
            FrameVertex::new(head.transform_point3(point), Vec2::ZERO, colors[level])
        });
    }

    fn eye(&mut self, side: f32, face: &Expression) {
        let centre = vec2(EYE[0] * side, EYE[1]);
        let radii = EYE_RADII * max(face.open, 1.0);
        let open = face.open.clamp(0.0, 1.0);
        // The lower and the upper lid at X, which runs from −1 to 1 across the eye.
        let lids = |x: f32| {
            let round = sqrt(max(1.0 - x * x, 0.0));
            let shut = face.smile * (0.55 * (1.0 - x * x) - 0.25) - 0.15;
            let frown = 0.72 + 0.4 * x * side + 1.5 * (1.0 + face.plead);
            let cheek = 0.22 * max(face.smile, 0.0) * (1.0 - x * x);
            // A level lid would look cross, so one that is half shut droops toward its outer corner.
            let droop = 1.3 * open * (1.0 - open) * round * (0.5 - x * side);
            (
                lerp(shut, cheek - round, sqrt(open)),
                lerp(shut, min(round, max(frown, 0.0)), open) + droop * max(face.plead + 0.5, 0.0),
            )
        };
        let place = |x: f32, bottom: f32, top: f32| {
            vec3(x * radii.x, bottom * radii.y, top * radii.y) + vec3(centre.x, centre.y, centre.y)
        };
        self.strip([INK.halved(); 3], |round, x| {
            let (bottom, top) = lids(x);
            let width = lerp(0.13 * sqrt(sqrt(round)), 0.1 * round, open);
            place(x * 1.09, bottom - width * (1.0 - 0.4 * open), top + width * (1.0 + 0.7 * open))
        });
        if open < 0.12 {
            return;
        }
        let mut oval = |middle: Vec2, size: Vec2, colors: [Color; 3]| {
            self.strip(colors.map(Color::halved), |round, along| {
                let x = (middle.x + size.x * along).clamp(-1.0, 1.0);
                let (low, high) = lids(x);
                let [bottom, top] = [-round, round].map(|end| min(max(middle.y + size.y * end, low), high));
                place(x, bottom, top)
            });
        };
        let look = face.glance * vec2(0.2, 0.14) + vec2(-0.1 * side, 0.03);
        oval(Vec2::ZERO, Vec2::ONE, [WHITE; 3]);
        oval(look, vec2(0.95, 1.0), [Color::hex(0xb06a35), Color::hex(0x5c2f20), Color::hex(0x2c171a)]);
        oval(look + Vec2::Y * 0.1, vec2(0.7, 0.72), [Color::hex(0x241217); 3]);
        oval(look * 0.5 + vec2(-0.3, 0.38), vec2(0.33, 0.3), [WHITE; 3]);
        oval(look * 0.5 + vec2(0.36, -0.34), vec2(0.15, 0.13), [WHITE; 3]);
    }

    fn brow_and_cheek(&mut self, side: f32, face: &Expression, color: Color) {
        let height = EYE[1] + 0.103 + 0.016 * face.brows;
        self.strip([color.halved(); 3], |round, x| {
            let y = height - 0.014 * face.plead * x * side + 0.005 * round;
            let half = 0.012 * sqrt(round) * (1.0 - 0.25 * x * side);
            vec3(0.113 * side + 0.032 * x, y - half, y + half)
        });
        let pink = Color::rgb(255, 120, 130);
        self.strip(
            [0.15, 0.7, 0.15].map(|opacity| faded(pink, opacity * face.blush.clamp(0.0, 1.0))),
            |round, x| vec3(0.18 * side + 0.042 * x, 0.612 - 0.022 * round, 0.612 + 0.022 * round),
        );
    }

    fn mouth(&mut self, face: &Expression) {
        const TOP: f32 = 0.578;
        let open = ramp(0.05, 0.7, face.mouth);
        let width = 0.088 + 0.006 * face.smile;
        // Each half of the lip hangs from under the nose, and turns up at its corner.
        let lip = |x: f32| TOP + (0.012 + 0.004 * face.smile) * x * x - 0.058 * x.abs() * (1.0 - x.abs());
        let floor = |x: f32| {
            lerp(
                lip(x),
                min(lip(x), lip(1.0) - 0.082 * sqrt(max(1.0 - x * x, 0.0)) * (1.0 - 0.35 * x * x)),
                open,
            )
        };
        let ink = [INK.halved(); 3];
        for side in SIDES {
            let half = |x: f32| (0.5 + 0.5 * x) * side;
            self.strip(ink, |_, x| vec3(half(x) * width, floor(half(x)) - 0.0035, lip(half(x)) + 0.004));
            self.strip([0xb84852, 0x8c2f3c, 0x5e2030].map(|own| Color::hex(own).halved()), |_, x| {
                let x = half(x) * 0.95;
                vec3(x * width, min(floor(x) + 0.003, lip(x) - 0.003), lip(x) - 0.003)
            });
        }
        self.strip(ink, |_, x| vec3(0.004 * x, TOP - 0.002, 0.615));
    }
}

/// Adds the face. `is_fine` gives its curves more corners.
pub fn draw(batch: &mut Batch, head: &Affine3, face: &Expression, brows: Color, is_fine: bool) {
    let count = if is_fine { 17 } else { 8 };
    let mut steps = [(0.0, 0.0); 17];
    for (index, step) in steps[..count].iter_mut().enumerate() {
        let (sin, cos) = sin_cos(PI * index as f32 / (count - 1) as f32);
        *step = (sin.abs(), cos);
    }
    let mut canvas = Canvas { batch, head, lift: 0.0, jaw: jaw_stretch(face.mouth), steps: &steps[..count] };
    for side in SIDES {
        canvas.lift = 0.014;
        canvas.brow_and_cheek(side, face, brows);
        canvas.lift = 0.0;
        canvas.eye(side, face);
    }
    canvas.mouth(face);
}
