//! Hearts, snores, drops, dust and ripples, the shadows on the lawn, and the butterflies.

use grapnel_runtime::hal::FrameVertex;
use grapnel_runtime::math::{chance, ramp, sin};
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::effects::{Batch, Eye, faded};
use pup_rules::anatomy::{BITE_AT, HEAD, SKULL_AT};
use pup_rules::{Behaviour, Cue, Grip, Sign, Sim, yard};

use super::body::Body;

const MOST_PARTICLES: usize = 40;

/// A sign that drifts and fades.
#[derive(Clone, Copy)]
struct Particle {
    sign: Sign,
    at: Vec3,
    velocity: Vec3,
    radius: f32,
    /// From 0 to 1, and how much of that passes in a tick.
    age: f32,
    ageing: f32,
}

pub struct Effects {
    particles: Vec<Particle>,
    seed: u32,
}

/// Adds a sign that reaches from its centre along two axes.
pub fn add(batch: &mut Batch, sign: Sign, centre: Vec3, [right, up]: [Vec3; 2], color: Color) {
    let middle = vec2((sign as u8 % 4).into(), (sign as u8 / 4).into()) + 0.5;
    batch.sheet(2, 2, |row, column| {
        let at = vec2([-1.0, 1.0][column], [-1.0, 1.0][row]);
        FrameVertex::new(centre + right * at.x - up * at.y, (middle + at * 0.49) / 4.0, color)
    });
}

/// Adds a sign that lies on the ground under a point.
pub fn lay(batch: &mut Batch, sign: Sign, point: Vec3, radius: f32, color: Color) {
    let centre = point.with_y(yard::height(point) + 0.012);
    add(batch, sign, centre, [Vec3::X * radius, Vec3::NEG_Z * radius], color);
}

/// Adds the shadow of something round, which falls away from the sun and pales as the thing rises.
pub fn shadow(batch: &mut Batch, centre: Vec3, radius: f32, opacity: f32) {
    let opacity = opacity * ramp(1.6, 0.1, centre.y);
    lay(
        batch,
        Sign::Blot,
        centre + vec3(0.22, 0.0, -0.12) * centre.y,
        radius,
        faded(Color::hex(0x18545c), opacity),
    );
}

/// Where a butterfly is at a moment.
pub fn butterfly(index: u32, seconds: f32) -> Vec3 {
    let time = seconds + 37.0 * index as f32;
    let flutter = 0.04 * sin(time * 7.0);
    vec3(2.0 * sin(time * 0.23 + 0.5), 0.95 + 0.25 * sin(time * 0.6) + flutter, 0.9 * sin(time * 0.31) - 1.4)
}

impl Effects {
    pub fn new() -> Self {
        Self { particles: Vec::with_capacity(MOST_PARTICLES), seed: 0 }
    }

    pub fn clear(&mut self) {
        self.particles.clear();
    }

    /// Lets go of `count` signs, each of which strays by up to `spread` metres a second.
    fn emit(&mut self, count: u32, sign: Sign, at: Vec3, velocity: Vec3, spread: f32) {
        let (radius, seconds) = match sign {
            Sign::Heart => (0.085, 1.2),
            Sign::Snore => (0.09, 2.4),
            Sign::Note => (0.1, 1.5),
            Sign::Drop => (0.026, 0.5),
            Sign::Ring => (0.34, 0.6),
            Sign::Spark => (0.06, 0.6),
            _ => (0.07, 0.45),
        };
        for _ in 0..count.min((MOST_PARTICLES - self.particles.len()) as u32) {
            self.seed = self.seed.wrapping_add(4);
            let [x, y, z, size] = [0, 1, 2, 3].map(|salt| 2.0 * chance(self.seed + salt) - 1.0);
            let velocity = velocity + vec3(x, 0.4 * y, 0.5 * z) * spread;
            self.particles.push(Particle {
                sign,
                at,
                velocity,
                radius: radius * (1.0 + 0.2 * size),
                age: 0.0,
                ageing: DT / seconds,
            });
        }
    }

    pub fn tick(&mut self, sim: &Sim, body: &Body) {
        self.particles.retain_mut(|particle| {
            particle.at += particle.velocity * DT;
            particle.velocity.y -= if particle.sign == Sign::Drop { 6.0 * DT } else { 0.0 };
            particle.age += particle.ageing;
            particle.age < 1.0
        });
        let (pup, hand) = (&sim.pup, &sim.hand);
        let [skull, mouth] = [SKULL_AT, BITE_AT].map(|point| body.bones[HEAD].transform_point3(point));
        let side = if (sim.ticks / 20).is_multiple_of(2) { 1.0 } else { -1.0 };
        let is_on_grass = (hand.at - pup.at).norm() > 0.35 && hand.command.is_none();
        if hand.has_landed && is_on_grass || hand.grip == Grip::Lead && sim.ticks.is_multiple_of(14) {
            self.emit(1, Sign::Ring, hand.at, Vec3::ZERO, 0.0);
        }
        if pup.behaviour == Behaviour::Go && pup.speed > 0.3 && pup.ticks % 24 == 23 {
            self.emit(1, Sign::Ring, pup.goal, Vec3::ZERO, 0.0);
        }
        if sim.has_cue(Cue::Love) {
            self.emit(
                1,
                Sign::Heart,
                skull + vec3(0.36 * side, 0.12, 0.25),
                vec3(0.1 * side, 0.42, 0.0),
                0.14,
            );
        }
        if sim.has_cue(Cue::Whistle) {
            for x in [-0.42, 0.42] {
                self.emit(1, Sign::Note, pup.goal + vec3(x, 0.1, 0.35), Vec3::Y * 0.3, 0.15);
            }
        }
        if sim.has_cue(Cue::Yip) || sim.has_cue(Cue::Chomp) {
            self.emit(3, Sign::Spark, skull + Vec3::Y * 0.25, Vec3::Y * 0.55, 0.9);
        }
        if pup.behaviour == Behaviour::Nap && pup.ticks % 45 == 15 {
            self.emit(1, Sign::Snore, skull + vec3(0.12, 0.3, 0.1), vec3(0.1, 0.28, 0.0), 0.05);
        }
        if sim.has_cue(Cue::Lap) {
            for x in [-1.0, 1.0] {
                self.emit(
                    2,
                    Sign::Drop,
                    yard::BOWL + vec3(0.1 * x, 0.13, 0.08),
                    vec3(0.55 * x, 1.0, 0.3),
                    0.3,
                );
            }
        } else if pup.shake > 8 {
            self.emit(1, Sign::Drop, mouth, Vec3::Y * 1.3, 2.2);
        } else if pup.wet > 0.5 && sim.ticks.is_multiple_of(22) {
            self.emit(1, Sign::Drop, mouth - Vec3::Y * 0.05, Vec3::ZERO, 0.1);
        }
        if sim.has_cue(Cue::Sniff) {
            self.emit(2, Sign::Puff, mouth.with_y(0.05) + pup.forward() * 0.1, Vec3::Y * 0.15, 0.4);
        }
        if body.has_landed {
            self.emit(4, Sign::Puff, pup.at.with_y(0.07), Vec3::Y * 0.15, 1.0);
        } else if pup.speed > 2.2 && sim.ticks.is_multiple_of(5) {
            self.emit(1, Sign::Puff, (pup.at - pup.forward() * 0.3).with_y(0.08), Vec3::Y * 0.3, 0.2);
        }
    }

    pub fn draw(&self, batch: &mut Batch, eye: &Eye, seconds: f32) {
        for (index, tint) in [(0, 0xffe27a), (1, 0xffc0dc)] {
            let (at, beat) = (butterfly(index, seconds), 0.55 + 0.45 * sin(seconds * 19.0 + index as f32));
            for side in [-1.0, 1.0] {
                let [right, up] = eye.facing(0.06, 0.5 * sin(seconds + index as f32));
                let right = right * (side * beat);
                add(batch, Sign::Wing, at + right * 0.8, [right, up], faded(Color::hex(tint), 1.0));
            }
        }
        for particle in &self.particles {
            let color = faded(Color::WHITE, ramp(1.0, 0.6, particle.age));
            if particle.sign == Sign::Ring {
                lay(
                    batch,
                    Sign::Ring,
                    particle.at,
                    particle.radius * (0.3 + 0.7 * theme::ease(0.0, 1.0, particle.age)),
                    color,
                );
            } else {
                let radius =
                    particle.radius * (0.6 * theme::ease(0.0, 0.2, particle.age) + 0.3 + 0.3 * particle.age);
                let tilt = 0.25 * sin(6.0 * particle.age + 300.0 * particle.radius);
                add(batch, particle.sign, particle.at, eye.facing(radius, tilt), color);
            }
        }
    }
}
