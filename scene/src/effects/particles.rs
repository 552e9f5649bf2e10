//! Smoke, dust, sparks and the like: small pictures that drift, grow and fade.

use alloc::vec::Vec;

use glam::{Vec3, vec3};
use grapnel_hal::Color;
use grapnel_sim::DT;
use grapnel_sim::math::{self, lerp, ramp};

use super::{EffectImage, SoftSprite};

/// How a kind of particle looks and moves. Start from one of the constants, and change what differs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParticleKind {
    /// Its picture.
    pub image: EffectImage,
    /// Multiplies the picture.
    pub color: Color,
    /// Its opacity at birth, from 0 to 1. It fades evenly from there.
    pub opacity: f32,
    /// Whether it adds light of its own. Otherwise it is lit by the level, and covers what is behind.
    pub glows: bool,
    /// Its radius in metres at birth and at its end.
    pub radii: [f32; 2],
    /// How many ticks it lives.
    pub ticks: u16,
    /// The share of its velocity that it keeps from one tick to the next.
    pub inertia: f32,
    /// The metres a second that it gains upward in each tick; gravity alone is −0.16.
    pub lift: f32,
}

impl ParticleKind {
    /// A grey cloud that rises and swells.
    pub const SMOKE: Self = Self {
        image: EffectImage::Soft(SoftSprite::Puff),
        color: Color::rgb(200, 200, 204),
        opacity: 0.6,
        glows: false,
        radii: [0.15, 0.7],
        ticks: 90,
        inertia: 0.955,
        lift: 0.03,
    };
    /// A short puff the colour of sand, for feet and impacts.
    pub const DUST: Self = Self {
        color: Color::rgb(0xd8, 0xc4, 0xa0),
        opacity: 0.55,
        radii: [0.16, 0.6],
        ticks: 28,
        ..Self::SMOKE
    };
    /// A bright point that falls.
    pub const SPARK: Self = Self {
        image: EffectImage::Soft(SoftSprite::Star),
        color: Color::rgb(255, 210, 110),
        opacity: 1.0,
        glows: true,
        radii: [0.2, 0.08],
        ticks: 36,
        inertia: 0.98,
        lift: -0.12,
    };
}

/// One particle as a frame shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle<'a> {
    /// How it looks.
    pub kind: &'a ParticleKind,
    /// Its middle.
    pub position: Vec3,
    /// Its radius in metres.
    pub radius: f32,
    /// Its opacity, from 0 to 1.
    pub opacity: f32,
    /// A number of its own, which decides how it is turned.
    pub seed: u32,
}

#[derive(Clone, Copy, Debug)]
struct Live {
    kind: ParticleKind,
    position: Vec3,
    velocity: Vec3,
    age: u16,
    seed: u32,
}

/// Up to a fixed number of particles, in which a new one replaces the oldest. It allocates only when it is made.
///
/// [`Frame::particles`](crate::Frame::particles) draws them.
#[derive(Clone, Debug)]
pub struct Particles {
    ring: Vec<Option<Live>>,
    born: u32,
}

/// A vector of up to one along each axis that depends only on `seed`.
pub fn scatter(seed: u32) -> Vec3 {
    let draw = |axis: u32| math::chance(seed.wrapping_mul(3).wrapping_add(axis));
    vec3(draw(0), draw(1), draw(2)) * 2.0 - 1.0
}

impl Particles {
    /// Room for `capacity` particles.
    pub fn new(capacity: usize) -> Self {
        Self { ring: alloc::vec![None; capacity.max(1)], born: 0 }
    }

    /// Removes every particle.
    pub fn clear(&mut self) {
        self.ring.fill(None);
        self.born = 0;
    }

    /// Starts `count` particles at `position`. Each has `velocity`, give or take `spread` metres a second sideways
    /// and half that upward.
    pub fn emit(&mut self, kind: &ParticleKind, count: u32, position: Vec3, velocity: Vec3, spread: f32) {
        for _ in 0..count.min(self.ring.len() as u32) {
            let seed = self.born;
            let velocity = velocity + scatter(seed) * vec3(spread, 0.5 * spread, spread);
            let slot = seed as usize % self.ring.len();
            self.ring[slot] = Some(Live { kind: *kind, position, velocity, age: 0, seed });
            self.born = seed.wrapping_add(1);
        }
    }

    /// Moves every particle on by one tick.
    pub fn tick(&mut self) {
        for slot in &mut self.ring {
            let Some(live) = slot else { continue };
            live.velocity = live.velocity * live.kind.inertia + Vec3::Y * live.kind.lift;
            live.position += live.velocity * DT;
            live.age += 1;
            if live.age >= live.kind.ticks {
                *slot = None;
            }
        }
    }

    /// Each particle, from the newest, as it was `lag` of a tick ago.
    pub fn iter(&self, lag: f32) -> impl Iterator<Item = Particle<'_>> {
        let (newer, older) = self.ring.split_at(self.born as usize % self.ring.len());
        older.iter().chain(newer).rev().flatten().map(move |live| {
            let kind = &live.kind;
            let spent = ramp(0.0, kind.ticks.max(1).into(), f32::from(live.age) + 1.0 - lag);
            Particle {
                kind,
                position: live.position - live.velocity * (lag * DT),
                radius: lerp(kind.radii[0], kind.radii[1], spent * (2.0 - spent)),
                opacity: kind.opacity * (1.0 - spent),
                seed: live.seed,
            }
        })
    }
}
