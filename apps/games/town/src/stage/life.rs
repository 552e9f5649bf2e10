//! Townsfolk, carts and birds: a few rods each, made every frame for those in sight. The nearest
//! townsfolk have models instead.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::{Vec2, Vec3};
use grapnel_hal::{Blend, Color, FrameVertex, Light};
use grapnel_scene::effects::{Batch, Hoop, Shade};
use grapnel_scene::{Frame, Load, NamedMesh, Scene, Sphere};
use grapnel_sim::math::{self, Level, Norm, min, ramp};
use town_rules::life::{Life, Traveller};
use town_rules::pose::{BindPose, OUTFITS, Outfit, stroll};
use town_rules::sites::Sites;
use town_rules::skeleton::Proportions;

use super::EFFECT_RANGE;
use super::brush::Brush;

const HIDES: [u32; 4] = [0x8c5430, 0x6c4830, 0xd8d0c0, 0xa87848];
const LOADS: [u32; 4] = [0xe0bc58, 0xece4d0, 0xd8b050, 0xb89468];
const DARK: Color = Color::hex(0x3c3028);
const HARNESS: Color = Color::hex(0xa83828);
const WOOD: Color = Color::hex(0x94683c);

/// A person is drawn from the first of these heights in pixels, has limbs from the second, and a model from
/// the third.
const PIXELS: [f32; 3] = [5.0, 17.0, 40.0];

#[derive(Clone, Copy, Debug)]
enum Kind {
    Person,
    Cart,
    Bird,
}

pub struct Townlife {
    /// The most triangles that it makes in a frame.
    pub triangles: usize,
    life: Life,
    models: [Option<NamedMesh>; OUTFITS.len()],
    rig: BindPose,
    /// What the models may spend between them.
    allowance: Load,
    /// Those in sight, with their distances.
    seen: Vec<(f32, Kind, Traveller)>,
}

impl Townlife {
    pub fn new(scene: &Scene, sites: &Sites) -> Self {
        let limit = scene.pack().tuning().limit;
        let triangles = (limit.triangles as usize / 64).min(4_000);
        Self {
            triangles,
            life: Life::new(sites),
            models: OUTFITS.map(|outfit| scene.mesh(outfit.model)),
            rig: BindPose::new(&Proportions::PLAYER),
            allowance: Load { triangles: limit.triangles / 9, draws: limit.draws / 14 },
            seen: Vec::with_capacity(triangles / 10),
        }
    }

    /// Draws the nearest first, until the triangles run out.
    pub fn draw(&mut self, tick: u32, brush: &mut Brush, frame: &mut Frame) {
        let range = min(1.7 / (PIXELS[0] * brush.eye.pixel), 0.8 * EFFECT_RANGE);
        let bird_range = min(1.6 * range, EFFECT_RANGE);
        let (eye, seen) = (brush.eye.position, &mut self.seen);
        seen.clear();
        let mut note = |kind: Kind, radius: f32, traveller: Traveller| {
            let sphere = Sphere { center: traveller.position + Vec3::Y * 0.8, radius };
            if brush.eye.depth(sphere.center) > -radius
                && seen.len() < seen.capacity()
                && frame.is_unoccluded(sphere)
            {
                seen.push(((traveller.position - eye).norm(), kind, traveller));
            }
        };
        self.life.birds(tick, eye, bird_range, |traveller| note(Kind::Bird, 1.5, traveller));
        self.life
            .carts(tick, eye, brush.eye.forward, 1.25 * range, |traveller| note(Kind::Cart, 3.2, traveller));
        self.life.folk(tick, eye, brush.eye.forward, range, |traveller| note(Kind::Person, 1.0, traveller));
        grapnel_sim::sort::by_key(seen, |(distance, _, traveller)| (distance.to_bits(), traveller.identity));

        // With a low sun the streets are mostly in shade, and the sky is not.
        let (street, sky) = (brush.light(0.5), brush.light(1.0));
        let allowance = brush.solid.triangles().len() + self.triangles;
        let mut left = self.allowance;
        for (distance, kind, traveller) in seen.iter() {
            if matches!(kind, Kind::Person) && brush.cut_out(traveller, outfit(traveller), height(traveller))
            {
                continue;
            }
            let is_close = matches!(kind, Kind::Person) && distance * brush.eye.pixel * PIXELS[2] < 1.7;
            let fits = |model: &NamedMesh| is_close && model.load.fits(left) && model.load.fits(frame.room());
            if let Some(model) = self.models[outfit(traveller)].filter(fits) {
                let (bounds, height) =
                    (Sphere { center: traveller.position + Vec3::Y * 0.8, radius: 1.0 }, height(traveller));
                frame.labelled("passer-by").mesh(
                    model,
                    bounds,
                    &self.rig.palette(&stroll(traveller, height), height),
                    street,
                    Blend::Opaque,
                );
                brush.shadow(traveller.position, Vec3::Y, 0.65, 0.6);
                left = left.less(model.load);
                continue;
            }
            let is_near = distance * brush.eye.pixel * PIXELS[1] < 1.7;
            let (light, reach, triangles) = match kind {
                Kind::Person => (&street, range, if is_near { 104 } else { 20 }),
                Kind::Cart => (&street, 1.25 * range, if is_near { 250 } else { 80 }),
                Kind::Bird => (&sky, bird_range, 14),
            };
            if brush.solid.triangles().len() + triangles > allowance {
                continue;
            }
            // Figures shrink away at the edge of their range rather than blink out.
            let size = ramp(reach, 0.88 * reach, *distance);
            if is_near && !matches!(kind, Kind::Bird) {
                let radius = if matches!(kind, Kind::Cart) { 2.4 } else { 0.65 };
                brush.shadow(traveller.position, Vec3::Y, radius, 0.6);
            }
            let mut puppet = Puppet { batch: brush.solid, light, traveller, size, is_near };
            match kind {
                Kind::Person => puppet.person(),
                Kind::Cart => puppet.cart(),
                Kind::Bird => puppet.bird(),
            }
        }
    }
}

/// Which of the outfits a townsperson wears.
fn outfit(traveller: &Traveller) -> usize {
    traveller.identity as usize % OUTFITS.len()
}

/// A townsperson's height in metres.
fn height(traveller: &Traveller) -> f32 {
    1.58 + 0.03 * f32::from((traveller.identity >> 9) as u8 & 7)
}

/// One figure in the making. Points are right, up and ahead of it, in metres.
struct Puppet<'a> {
    batch: &'a mut Batch,
    light: &'a Light,
    traveller: &'a Traveller,
    size: f32,
    is_near: bool,
}

impl Puppet<'_> {
    fn place(&self, [right, up, ahead]: [f32; 3]) -> Vec3 {
        let Traveller { position, heading, .. } = *self.traveller;
        position + (heading.to_right() * right + heading * ahead).with_y(up) * self.size
    }

    fn rod<const N: usize>(&mut self, from: [f32; 3], to: [f32; 3], sides: usize, profile: [Hoop; N]) {
        let across = if from[1..] == to[1..] { Vec3::Y } else { self.traveller.heading.to_right() };
        let profile = profile.map(|(share, radius, color)| (share, radius * self.size, color));
        self.batch.rod(self.light, [self.place(from), self.place(to)], across, sides, &profile);
    }

    /// A colour that stays with the figure; each `slot` chooses on its own.
    fn pick(&self, slot: u32, colors: &[u32]) -> Color {
        Color::hex(colors[(self.traveller.identity >> (3 * slot)) as usize % colors.len()])
    }

    fn person(&mut self) {
        let Outfit { is_gown, top, bottom, hat, skin, .. } = OUTFITS[outfit(self.traveller)];
        let [top, bottom, hat, skin] = [top, bottom, hat, skin].map(Color::hex);
        self.size *= height(self.traveller) / 1.75;
        let (pass, step) = math::sin_cos(TAU * self.traveller.phase);
        let bob = 0.03 * pass * pass;
        if !self.is_near {
            let base = if is_gown { 0.32 } else { 0.14 };
            let profile = [(0.0, base, bottom), (0.55, 0.22, top), (0.8, 0.22, top), (1.0, 0.0, skin)];
            return self.rod([0.0, 0.0, 0.1 * step], [0.0, 1.78 + bob, 0.0], 4, profile);
        }
        let (hem, flare, skirt, brim) =
            if is_gown { (0.14, 0.3, bottom, 0.125) } else { (0.72, 0.21, top, 0.19) };
        let waist = (1.0 - hem) / (1.46 - hem);
        let trunk = [
            (0.0, flare, skirt),
            (waist, 0.15, skirt),
            (waist, 0.15, top),
            (0.92, 0.18, top),
            (1.0, 0.0, top),
        ];
        self.rod([0.0, hem + bob, -0.02], [0.0, 1.46 + bob, 0.02], 5, trunk);
        let head =
            [(0.0, 0.0, skin), (0.3, 0.1, skin), (0.68, 0.11, skin), (0.66, brim, hat), (1.0, 0.0, hat)];
        self.rod([0.0, 1.41 + bob, 0.04], [0.0, 1.79 + bob, 0.0], 5, head);
        for out in [-1.0, 1.0] {
            let (swing, lift) = (-out * step, math::max(0.08 * out * pass, 0.0));
            let leg = [(0.0, 0.11, bottom), (1.0, 0.07, DARK)];
            self.rod([0.08 * out, 0.85, 0.0], [0.08 * out, lift, 0.26 * swing], 3, leg);
            let arm = [(0.0, 0.07, top), (0.8, 0.06, top), (1.0, 0.0, skin)];
            self.rod([0.17 * out, 1.36 + bob, 0.02], [0.3 * out, 0.74, -0.2 * swing], 3, arm);
        }
    }

    fn cart(&mut self) {
        let (hide, load) = (self.pick(0, &HIDES), self.pick(1, &LOADS));
        let round = if self.is_near { 6 } else { 4 };
        let bed = [(0.0, 0.0, WOOD), (0.0, 0.7, DARK), (1.0, 0.95, WOOD)];
        for ahead in [-1.75, -0.65] {
            self.rod([0.0, 0.7, ahead], [0.0, 1.2, ahead], 4, bed);
        }
        let heap = [(0.0, 0.0, load), (0.08, 0.66, load), (0.92, 0.66, load), (1.0, 0.0, load)];
        self.rod([0.0, 1.4, -2.45], [0.0, 1.4, 0.05], round, heap);
        let barrel = [(0.0, 0.0, hide), (0.12, 0.38, hide), (0.85, 0.36, hide), (1.0, 0.0, hide)];
        self.rod([0.0, 1.15, 0.5], [0.0, 1.15, 2.3], round, barrel);
        let nod = 0.05 * math::sin(4.0 * TAU * self.traveller.phase);
        self.rod([0.0, 1.2, 1.95], [0.0, 1.92 + nod, 2.5], 4, [(0.0, 0.3, hide), (1.0, 0.15, DARK)]);
        let face = [(0.0, 0.0, DARK), (0.25, 0.19, hide), (0.95, 0.1, hide), (1.0, 0.0, DARK)];
        if self.is_near {
            self.rod([0.0, 2.02 + nod, 2.36], [0.0, 1.55 + nod, 2.92], 4, face);
            let hair = [(0.0, 0.0, DARK), (0.45, 0.11, DARK), (1.0, 0.0, DARK)];
            self.rod([0.0, 1.4, 0.66], [0.1 * nod, 0.5, 0.36], 3, hair);
            self.rod([0.0, 1.45, 1.72], [0.0, 2.2 + nod, 2.48], 3, hair);
            self.rod([0.0, 1.32, 2.04], [0.0, 1.46, 2.15], 6, [(0.0, 0.36, HARNESS), (1.0, 0.33, HARNESS)]);
            for ahead in [-1.75, -0.7] {
                self.rod(
                    [0.0, 1.4, ahead],
                    [0.0, 1.4, ahead + 0.08],
                    6,
                    [(0.0, 0.68, DARK), (1.0, 0.68, DARK)],
                );
            }
        }
        let step = math::sin(2.0 * TAU * self.traveller.phase);
        for out in [-1.0, 1.0] {
            for (ahead, swing) in [(0.85, out * step), (1.95, -out * step)] {
                let hoof = [0.17 * out, 0.0, ahead + 0.28 * swing];
                if self.is_near {
                    self.rod([0.19 * out, 1.1, ahead], hoof, 3, [(0.0, 0.17, hide), (1.0, 0.07, DARK)]);
                } else if out > 0.0 {
                    self.rod([0.0, 1.1, ahead], hoof, 3, [(0.0, 0.25, hide), (1.0, 0.0, DARK)]);
                }
            }
            if self.is_near {
                self.rod(
                    [0.55 * out, 0.95, -0.1],
                    [0.38 * out, 1.25, 1.9],
                    3,
                    [(0.0, 0.05, WOOD), (1.0, 0.05, WOOD)],
                );
            }
            // The wheel rolls by turning the direction that its corners start from.
            let (sin, cos) = math::sin_cos(TAU * self.traveller.phase);
            let axle = [0.72, 0.86].map(|across| self.place([across * out, 0.55, -1.2]));
            let wheel = [(0.0, 0.6 * self.size, DARK), (0.7, 0.6 * self.size, DARK), (1.0, 0.0, WOOD)];
            let (sides, wheel) = if self.is_near { (8, &wheel[..]) } else { (6, &wheel[1..]) };
            self.batch.rod(self.light, axle, (self.traveller.heading * sin).with_y(cos), sides, wheel);
        }
    }

    fn bird(&mut self) {
        const FEATHER: Color = Color::hex(0xf4f0e8);
        // It glides for part of each beat, and its wing tips lag.
        let (beat, lag) = math::sin_cos(TAU * self.traveller.phase);
        let (elbow, tip) = (0.08 + 0.2 * beat, 0.08 + 0.42 * beat - 0.2 * lag);
        let wing = [(-0.95, tip, -0.2, 0.02), (-0.42, elbow, 0.08, 0.15), (0.0, 0.0, 0.0, 0.17)];
        let stations = [0, 1, 2, 1, 0].map(|station| wing[station]);
        let shade = Shade::new(self.light, Vec3::Y);
        let corners: [[Vec3; 2]; 5] = core::array::from_fn(|station| {
            let (across, up, ahead, chord) = stations[station];
            [chord, -chord]
                .map(|edge| self.place([if station > 2 { -across } else { across }, up, ahead + edge]))
        });
        self.batch.sheet(5, 2, |station, edge| {
            let color = if station % 4 == 0 { DARK } else { FEATHER };
            FrameVertex::new(corners[station][edge], Vec2::ZERO, shade.on(color))
        });
        if self.is_near {
            let body = [(0.0, 0.0, DARK), (0.6, 0.11, FEATHER), (1.0, 0.0, FEATHER)];
            self.rod([0.0, 0.0, -0.45], [0.0, 0.0, 0.42], 3, body);
        }
    }
}
