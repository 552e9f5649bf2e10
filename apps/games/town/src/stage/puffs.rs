//! Gas from the tank, and dust from feet and hooks.

use glam::{Vec3, vec3};
use grapnel_hal::Color;
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, lerp, min, ramp};
use town_rules::player::Motion;
use town_rules::pose::PlayerPose;
use town_rules::skeleton::Bone;
use town_rules::{Event, Sim};

use super::batch::{Shade, rgb};
use super::brush::Brush;

/// How a kind of puff looks over its life.
#[derive(Clone, Copy, Debug)]
struct Kind {
    color: Color,
    opacity: f32,
    /// Metres at its birth and at its end.
    radii: [f32; 2],
    ticks: u8,
}

const GAS: Kind = Kind { color: rgb(0xf4faff), opacity: 0.42, radii: [0.08, 0.42], ticks: 20 };
const DUST: Kind = Kind { color: rgb(0xd8c4a0), opacity: 0.55, radii: [0.16, 0.6], ticks: 28 };
const CHIPS: Kind = Kind { color: rgb(0xe8dcc4), opacity: 0.9, radii: [0.4, 1.3], ticks: 26 };

#[derive(Clone, Copy, Debug)]
struct Puff {
    kind: &'static Kind,
    position: Vec3,
    velocity: Vec3,
    age: u8,
    seed: u32,
}

/// The newest puffs; a new one replaces the oldest.
#[derive(Clone, Debug)]
pub struct Puffs {
    ring: [Option<Puff>; 48],
    born: u32,
}

impl Default for Puffs {
    fn default() -> Self {
        Self { ring: [None; 48], born: 0 }
    }
}

/// A direction of up to one along each axis that depends only on `seed`.
pub fn scatter(seed: u32) -> Vec3 {
    let draw = |axis: u32| math::chance(seed.wrapping_mul(3).wrapping_add(axis));
    vec3(draw(0), draw(1), draw(2)) * 2.0 - 1.0
}

impl Puffs {
    pub fn tick(&mut self, sim: &Sim, pose: &PlayerPose) {
        for slot in &mut self.ring {
            if let Some(puff) = slot {
                puff.velocity = puff.velocity * 0.955 + Vec3::Y * 0.03;
                puff.position += puff.velocity * DT;
                puff.age += 1;
            }
            slot.take_if(|puff| puff.age >= puff.kind.ticks);
        }
        let (player, nozzle) = (&sim.player, pose.nozzle());
        // Puffs start at the player's speed, or the camera would pass them before they were seen.
        let exhaust = player.velocity + pose.joints[Bone::Pelvis as usize].rotation * vec3(0.0, -6.0, 1.5);
        // It sinks out of the line from the camera, which would otherwise see the player through it.
        let exhaust = exhaust - Vec3::Y * 3.0;
        if player.is_on_gas() {
            self.emit(&GAS, 1, nozzle, exhaust, 1.0);
        }
        let drift = player.velocity.level() * 0.6 + Vec3::Y * 0.6;
        let sole = |side: usize| pose.joints[Bone::LEGS[side][2] as usize].position;
        if player.motion == Motion::Slide && player.speed() > 3.0 && sim.ticks.is_multiple_of(2) {
            self.emit(&DUST, 1, sole(sim.ticks as usize / 2 % 2), drift, 1.2);
        }
        for event in sim.events() {
            match *event {
                Event::Burst | Event::Jumped => self.emit(&GAS, 6, nozzle, exhaust, 5.0),
                Event::Step(side) if player.speed() > 7.0 => {
                    self.emit(&DUST, 1, sole(side as usize), drift * 0.4, 0.5)
                }
                Event::Landed(speed) | Event::Struck(speed) if speed > 5.0 => {
                    self.emit(&DUST, 6, player.feet() + Vec3::Y * 0.2, drift, min(0.3 * speed, 5.0));
                }
                Event::Bit(side) => {
                    let hook = sim.wires[side as usize].hook;
                    let back = (player.position - hook).unit();
                    self.emit(&CHIPS, 3, hook + back * 0.5, back * 2.0, 2.5);
                }
                _ => {}
            }
        }
    }

    fn emit(&mut self, kind: &'static Kind, count: u32, position: Vec3, velocity: Vec3, spread: f32) {
        for _ in 0..count {
            let (seed, velocity) =
                (self.born, velocity + scatter(self.born) * vec3(spread, 0.5 * spread, spread));
            self.ring[seed as usize % self.ring.len()] =
                Some(Puff { kind, position, velocity, age: 0, seed });
            self.born = self.born.wrapping_add(1);
        }
    }

    /// Draws the newest first: the older ones are behind the player, and so nearer the camera.
    pub fn draw(&self, brush: &mut Brush, sunlit: f32) {
        let shade =
            Shade::new(&brush.light(lerp(0.6, 0.9, sunlit)), (Vec3::Y + brush.lighting.to_sun).unit());
        let (newer, older) = self.ring.split_at(self.born as usize % self.ring.len());
        for puff in older.iter().chain(newer).rev().flatten() {
            let Kind { color, opacity, radii, ticks } = *puff.kind;
            let spent = ramp(0.0, ticks.into(), f32::from(puff.age) + 1.0 - brush.lag);
            let radius = lerp(radii[0], radii[1], spent * (2.0 - spent));
            let centre = puff.position - puff.velocity * (brush.lag * DT);
            brush.puff(centre, radius, puff.seed, shade.shown(color), opacity * (1.0 - spent));
        }
    }
}
