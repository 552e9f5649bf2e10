//! Gas from the tank, and dust from feet and hooks.

use glam::{Vec3, vec3};
use grapnel_hal::Color;
use grapnel_scene::effects::{Particle, ParticleKind, Particles, Shade};
use grapnel_sim::math::{Level, Norm, lerp, min};
use town_rules::player::Motion;
use town_rules::pose::PlayerPose;
use town_rules::skeleton::Bone;
use town_rules::{Event, Sim};

use super::brush::Brush;

const GAS: ParticleKind =
    ParticleKind { color: Color::hex(0xf4faff), opacity: 0.42, radii: [0.08, 0.42], ticks: 20, ..DUST };
const DUST: ParticleKind = ParticleKind::DUST;
const CHIPS: ParticleKind =
    ParticleKind { color: Color::hex(0xe8dcc4), opacity: 0.9, radii: [0.4, 1.3], ticks: 26, ..DUST };

/// The newest puffs.
#[derive(Clone, Debug)]
pub struct Puffs(Particles);

impl Default for Puffs {
    fn default() -> Self {
        Self(Particles::new(48))
    }
}

impl Puffs {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn tick(&mut self, sim: &Sim, pose: &PlayerPose) {
        self.0.tick();
        let (player, nozzle) = (&sim.player, pose.nozzle());
        // Puffs start at the player's speed, or the camera would pass them before they were seen.
        let exhaust = player.velocity + pose.joints[Bone::Pelvis as usize].rotation * vec3(0.0, -6.0, 1.5);
        // It sinks out of the line from the camera, which would otherwise see the player through it.
        let exhaust = exhaust - Vec3::Y * 3.0;
        if player.is_on_gas() {
            self.0.emit(&GAS, 1, nozzle, exhaust, 1.0);
        }
        let drift = player.velocity.level() * 0.6 + Vec3::Y * 0.6;
        let sole = |side: usize| pose.joints[Bone::LEGS[side][2] as usize].position;
        if player.motion == Motion::Slide && player.speed() > 3.0 && sim.ticks.is_multiple_of(2) {
            self.0.emit(&DUST, 1, sole(sim.ticks as usize / 2 % 2), drift, 1.2);
        }
        for event in sim.events() {
            match *event {
                Event::Burst | Event::Jumped => self.0.emit(&GAS, 6, nozzle, exhaust, 5.0),
                Event::Step(side) if player.speed() > 7.0 => {
                    self.0.emit(&DUST, 1, sole(side as usize), drift * 0.4, 0.5)
                }
                Event::Landed(speed) | Event::Struck(speed) if speed > 5.0 => {
                    self.0.emit(&DUST, 6, player.feet() + Vec3::Y * 0.2, drift, min(0.3 * speed, 5.0));
                }
                Event::Bit(side) => {
                    let hook = sim.wires[side as usize].hook;
                    let back = (player.position - hook).unit();
                    self.0.emit(&CHIPS, 3, hook + back * 0.5, back * 2.0, 2.5);
                }
                _ => {}
            }
        }
    }

    /// Draws the newest first: the older ones are behind the player, and so nearer the camera.
    pub fn draw(&self, brush: &mut Brush, sunlit: f32) {
        let shade =
            Shade::new(&brush.light(lerp(0.6, 0.9, sunlit)), (Vec3::Y + brush.lighting.to_sun).unit());
        for Particle { kind, position, radius, opacity, seed } in self.0.iter(brush.lag) {
            brush.puff(position, radius, seed, shade.shown(kind.color), opacity);
        }
    }
}
