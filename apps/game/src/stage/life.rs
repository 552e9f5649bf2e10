//! Townsfolk, carts and birds: a few rods each, made every frame for those in sight.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::{Vec2, Vec3};
use grapnel_hal::{Color, FrameVertex, Light};
use grapnel_scene::{Frame, Sphere, Tuning};
use grapnel_sim::life::{Figure, Life};
use grapnel_sim::math::{self, Level, Norm, min, ramp};
use grapnel_sim::sites::Sites;

use super::EFFECT_RANGE;
use super::batch::{Batch, Hoop, Shade, rgb};
use super::brush::Brush;

const CLOTHES: [u32; 8] = [0xb83c30, 0x3c68a8, 0xd8a838, 0x4c8448, 0xe4dcc8, 0x84487c, 0x986438, 0x388890];
const SKINS: [u32; 4] = [0xf0c0a0, 0xe0a880, 0xb87c54, 0x805434];
const HATS: [u32; 4] = [0x503420, 0xe0c068, 0xf0ece0, 0x9c3828];
const HIDES: [u32; 4] = [0x8c5430, 0x4c3428, 0xd8d0c0, 0xa87848];
const LOADS: [u32; 4] = [0xe0bc58, 0xece4d0, 0xd8b050, 0x88a04c];
const DARK: Color = rgb(0x3c3028);
const WOOD: Color = rgb(0x94683c);

/// A person fewer pixels tall than the first is left out, and has limbs from the second.
const PIXELS: [f32; 2] = [4.5, 15.0];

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
    /// Those in sight, with their distances.
    seen: Vec<(f32, Kind, Figure)>,
}

impl Townlife {
    pub fn new(sites: &Sites, tuning: &Tuning) -> Self {
        let triangles = (tuning.limit.triangles as usize / 40).min(6_000);
        Self { triangles, life: Life::new(sites), seen: Vec::with_capacity(triangles / 10) }
    }

    /// Draws the nearest first, until the triangles run out.
    pub fn draw(&mut self, tick: u32, brush: &mut Brush, frame: &Frame) {
        let range = min(1.7 / (PIXELS[0] * brush.pixel), 0.8 * EFFECT_RANGE);
        let (eye, seen) = (brush.eye, &mut self.seen);
        seen.clear();
        let mut note = |kind: Kind, radius: f32, figure: Figure| {
            let sphere = Sphere { center: figure.position + Vec3::Y * 0.8, radius };
            if brush.depth(sphere.center) > -radius && seen.len() < seen.capacity() && frame.shows(sphere) {
                seen.push(((figure.position - eye).norm(), kind, figure));
            }
        };
        self.life.birds(tick, eye, EFFECT_RANGE, |figure| note(Kind::Bird, 1.5, figure));
        self.life.carts(tick, eye, 1.25 * range, |figure| note(Kind::Cart, 3.2, figure));
        self.life.folk(tick, eye, range, |figure| note(Kind::Person, 1.0, figure));
        seen.sort_unstable_by_key(|(distance, _, figure)| (distance.to_bits(), figure.identity));

        // With a low sun the streets are mostly in shade, and the sky is not.
        let (street, sky) = (brush.light(0.35), brush.light(1.0));
        let allowance = brush.solid.triangles() + self.triangles;
        for (distance, kind, figure) in seen.iter() {
            let is_near = distance * brush.pixel * PIXELS[1] < 1.7;
            let (light, reach, triangles) = match kind {
                Kind::Person => (&street, range, if is_near { 100 } else { 20 }),
                Kind::Cart => (&street, 1.25 * range, if is_near { 190 } else { 80 }),
                Kind::Bird => (&sky, EFFECT_RANGE, 14),
            };
            if brush.solid.triangles() + triangles > allowance {
                continue;
            }
            // Figures shrink away at the edge of their range rather than blink out.
            let size = ramp(reach, 0.88 * reach, *distance);
            if is_near && !matches!(kind, Kind::Bird) {
                let radius = if matches!(kind, Kind::Cart) { 2.0 } else { 0.6 };
                brush.shadow(figure.position, Vec3::Y, radius, 0.2, 0.45);
            }
            let mut puppet = Puppet { batch: brush.solid, light, figure, size, is_near };
            match kind {
                Kind::Person => puppet.person(),
                Kind::Cart => puppet.cart(),
                Kind::Bird => puppet.bird(),
            }
        }
    }
}

/// One figure in the making. Points are right, up and ahead of it, in metres.
struct Puppet<'a> {
    batch: &'a mut Batch,
    light: &'a Light,
    figure: &'a Figure,
    size: f32,
    is_near: bool,
}

impl Puppet<'_> {
    fn place(&self, [right, up, ahead]: [f32; 3]) -> Vec3 {
        let Figure { position, heading, .. } = *self.figure;
        position + (heading.to_right() * right + heading * ahead).with_y(up) * self.size
    }

    fn rod<const N: usize>(&mut self, from: [f32; 3], to: [f32; 3], sides: usize, profile: [Hoop; N]) {
        let across = if from[1..] == to[1..] { Vec3::Y } else { self.figure.heading.to_right() };
        let profile = profile.map(|(share, radius, color)| (share, radius * self.size, color));
        self.batch.rod(self.light, [self.place(from), self.place(to)], across, sides, &profile);
    }

    /// A colour that stays with the figure; each `slot` chooses on its own.
    fn pick(&self, slot: u32, colors: &[u32]) -> Color {
        rgb(colors[(self.figure.identity >> (3 * slot)) as usize % colors.len()])
    }

    fn person(&mut self) {
        let (coat, skin, hat) = (self.pick(0, &CLOTHES), self.pick(1, &SKINS), self.pick(2, &HATS));
        self.size *= 0.9 + 0.025 * (self.figure.identity >> 9 & 7) as f32;
        let (step, pass) = math::sin_cos(TAU * self.figure.phase);
        let bob = 0.035 * pass * pass;
        if !self.is_near {
            let profile = [(0.0, 0.13, DARK), (0.36, 0.29, coat), (0.8, 0.2, coat), (1.0, 0.0, skin)];
            return self.rod([0.0, 0.0, 0.1 * step], [0.0, 1.75 + bob, 0.0], 4, profile);
        }
        let wears_gown = self.figure.identity >> 12 & 1 == 0;
        let (hem, flare, skirt) =
            if wears_gown { (0.2, 0.33, self.pick(5, &CLOTHES)) } else { (0.68, 0.24, coat) };
        let waist = (1.05 - hem) / (1.5 - hem);
        let trunk = [(0.0, flare, skirt), (waist, 0.17, coat), (0.9, 0.22, coat), (1.0, 0.0, coat)];
        self.rod([0.0, hem + bob, -0.02], [0.0, 1.5 + bob, 0.02], 6, trunk);
        let brim = if wears_gown { 0.135 } else { 0.22 };
        let head =
            [(0.0, 0.0, skin), (0.25, 0.11, skin), (0.62, 0.12, skin), (0.6, brim, hat), (1.0, 0.0, hat)];
        self.rod([0.0, 1.44 + bob, 0.04], [0.0, 1.82 + bob, 0.0], 6, head);
        for out in [-1.0, 1.0] {
            let (swing, lift) = (out * step, math::max(0.08 * out * pass, 0.0));
            self.rod(
                [0.09 * out, 0.85, 0.0],
                [0.1 * out, lift, 0.3 * swing],
                3,
                [(0.0, 0.11, DARK), (1.0, 0.075, DARK)],
            );
            let arm = [(0.0, 0.075, coat), (0.8, 0.06, coat), (1.0, 0.0, skin)];
            self.rod([0.19 * out, 1.38 + bob, 0.02], [0.29 * out, 0.74, -0.24 * swing], 3, arm);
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
        let nod = 0.05 * math::sin(4.0 * TAU * self.figure.phase);
        self.rod([0.0, 1.2, 1.95], [0.0, 1.92 + nod, 2.5], 4, [(0.0, 0.3, hide), (1.0, 0.15, DARK)]);
        let face = [(0.0, 0.0, DARK), (0.25, 0.19, hide), (0.95, 0.1, hide), (1.0, 0.0, DARK)];
        if self.is_near {
            self.rod([0.0, 2.02 + nod, 2.36], [0.0, 1.55 + nod, 2.92], 4, face);
        }
        let step = math::sin(2.0 * TAU * self.figure.phase);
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
            let (sin, cos) = math::sin_cos(TAU * self.figure.phase);
            let axle = [0.72, 0.86].map(|across| self.place([across * out, 0.55, -1.2]));
            let wheel = [(0.0, 0.6 * self.size, DARK), (0.7, 0.6 * self.size, DARK), (1.0, 0.0, WOOD)];
            let (sides, wheel) = if self.is_near { (8, &wheel[..]) } else { (6, &wheel[1..]) };
            self.batch.rod(self.light, axle, (self.figure.heading * sin).with_y(cos), sides, wheel);
        }
    }

    fn bird(&mut self) {
        const FEATHER: Color = rgb(0xf4f0e8);
        // It glides for part of each beat, and its wing tips lag.
        let (beat, lag) = math::sin_cos(TAU * self.figure.phase);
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
        self.rod(
            [0.0, 0.0, -0.45],
            [0.0, 0.0, 0.42],
            3,
            [(0.0, 0.0, DARK), (0.6, 0.11, FEATHER), (1.0, 0.0, FEATHER)],
        );
    }
}
