//! Grenades in flight, and their blasts.

use glam::{Vec3, vec2};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Norm};
use serde::Serialize;

use crate::combat::Injury;
use crate::{Event, Player, Sim, Weapon, Zone};

/// In metres and seconds.
const THROW_SPEED: f32 = 16.0;
const GRAVITY: f32 = 14.0;
const RADIUS: f32 = 0.06;
/// Radians by which a throw goes above the aim.
const LOFT: f32 = 0.14;

/// A grenade that has been thrown.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Grenade {
    /// Where it is.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    thrower: usize,
    ticks_left: u32,
}

impl Grenade {
    pub(crate) fn thrown(thrower: usize, player: &Player, fuse: u32) -> Self {
        let velocity = player.aim_off_by(vec2(0.0, LOFT)) * THROW_SPEED + player.body.velocity * 0.5;
        Self { position: player.body.eye(), velocity, thrower, ticks_left: fuse }
    }
}

impl Sim {
    pub(crate) fn move_grenades(&mut self) {
        for grenade in &mut self.grenades {
            grenade.ticks_left = grenade.ticks_left.saturating_sub(1);
            grenade.velocity.y -= GRAVITY * DT;
            let end = grenade.position + grenade.velocity * DT;
            let Some(impact) = self.arena.level.solids().sweep_sphere(RADIUS, grenade.position, end) else {
                grenade.position = end;
                continue;
            };
            let closing = -grenade.velocity.dot(impact.normal);
            grenade.position = impact.position;
            grenade.velocity = (grenade.velocity + impact.normal * (1.6 * closing)) * 0.55;
            if closing > 2.0 {
                self.events.push(Event::Bounced(grenade.position));
            }
        }
        while let Some(index) = self.grenades.iter().position(|grenade| grenade.ticks_left == 0) {
            let grenade = self.grenades.swap_remove(index);
            self.explode(&grenade);
        }
    }

    /// It spares its thrower's team-mates, but not its thrower.
    fn explode(&mut self, grenade: &Grenade) {
        let stats = self.rules.weapon(Weapon::Grenade);
        let (most, range) = (stats.damage, stats.range);
        let source = grenade.position + Vec3::Y * 0.1;
        self.events.push(Event::Exploded(grenade.position));
        for victim in 0..self.players.len() {
            let player = &self.players[victim];
            let point = player.centre_of(Zone::Chest, self.arena.scale());
            let damage = most * math::ramp(range, 0.0, (point - source).norm());
            let is_spared = victim != grenade.thrower && player.team == self.players[grenade.thrower].team;
            if damage > 0.0 && !is_spared && player.is_alive() && self.arena.is_clear(source, point) {
                let cause = Some((grenade.thrower, Weapon::Grenade));
                self.hurt(victim, Injury { damage, cause, source, point, zone: Zone::Chest });
            }
        }
        self.arena.level.blast(source, 0.4 * range, most);
    }
}
