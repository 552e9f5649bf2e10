//! Weapons in use, and the harm that they do.

use glam::{Vec2, Vec3};
use grapnel_sim::math;

use crate::rules::Happening;
use crate::weapon::ticks;
use crate::{Event, Grenade, Kill, Orders, Sim, Weapon, Zone};

/// Metres after which a bullet is forgotten.
const BULLET_REACH: f32 = 200.0;
/// Ticks by which a pull of the trigger may come early.
const EARLY_TRIGGER: u32 = 7;

/// Harm on its way to a player.
#[derive(Clone, Copy)]
pub(crate) struct Injury {
    pub damage: f32,
    /// Who dealt it, and with what.
    pub cause: Option<(usize, Weapon)>,
    pub source: Vec3,
    pub point: Vec3,
    pub zone: Zone,
}

impl Sim {
    /// Draws, reloads and fires as a player's orders say.
    pub(crate) fn use_weapon(&mut self, index: usize, orders: &Orders) {
        let player = &mut self.players[index];
        player.recover(self.rules.weapon(player.weapon));
        let is_spent = player.cooldown == 0 && !player.weapon.is_gun() && !player.can_use(player.weapon);
        let wanted =
            orders.select.filter(|&own| player.can_use(own)).or(is_spent.then(|| player.best_weapon()));
        if let Some(weapon) = wanted.filter(|&own| own != player.weapon) {
            player.draw(weapon);
            self.events.push(Event::Drew(index));
        }
        let stats = self.rules.weapon(player.weapon);
        player.is_scoped ^= orders.scope && stats.has_scope() && player.reload_left == 0;

        let is_pulled = orders.fire && !player.was_firing;
        player.was_firing = orders.fire;
        if is_pulled {
            player.trigger_left = EARLY_TRIGGER;
        }
        if self.standing.is_frozen {
            return;
        }
        let is_empty = player.weapon != Weapon::Knife && player.held_ammo().loaded == 0;
        let is_ready = player.cooldown == 0 && player.reload_left == 0;
        if (orders.reload || (is_empty && is_ready)) && player.start_reload(stats) {
            self.events.push(Event::Reloading(index));
        } else if is_ready && is_empty && is_pulled {
            self.events.push(Event::DryFired(index));
        } else if is_ready && !is_empty && (player.trigger_left > 0 || (orders.fire && stats.automatic)) {
            self.attack(index);
        }
    }

    fn attack(&mut self, index: usize) {
        let player = &mut self.players[index];
        let weapon = player.weapon;
        let stats = self.rules.weapon(weapon);
        let spread = if weapon.is_gun() { player.spread(stats, self.arena.level.size().unit) } else { 0.0 };
        let from = player.body.eye();
        let direction = player.aim_off_by(self.random.scatter() * spread);
        if let Some(ammo) = &mut player.ammo[weapon as usize] {
            ammo.loaded = ammo.loaded.saturating_sub(1);
        }
        player.trigger_left = 0;
        player.cooldown = ticks(stats.delay).max(1);
        player.recoil =
            (player.recoil + stats.recoil(player.burst as usize)).clamp(Vec2::splat(-0.3), Vec2::splat(0.3));
        player.burst += 1.0;
        if weapon == Weapon::Grenade {
            self.grenades.push(Grenade::thrown(index, player, ticks(stats.fuse)));
            self.events.push(Event::Attacked { player: index, weapon, end: from, impact: None });
        } else {
            self.trace(index, from, direction);
        }
    }

    /// Follows a bullet or a blade. It passes through team-mates.
    fn trace(&mut self, index: usize, from: Vec3, direction: Vec3) {
        let (weapon, team) = (self.players[index].weapon, self.players[index].team);
        let (damage, range) = (self.rules.weapon(weapon).damage, self.rules.weapon(weapon).range);
        let scale = self.arena.scale();
        let mut reach = if weapon.is_gun() { BULLET_REACH } else { range * scale };
        let mut struck = None;
        for (victim, other) in self.players.iter().enumerate() {
            if other.team != team
                && other.is_alive()
                && let Some((zone, distance)) =
                    other.hit_by(from, direction, scale).filter(|hit| hit.1 < reach)
            {
                reach = distance;
                struck = Some((victim, zone));
            }
        }
        let impact = self.arena.level.solids().ray(from, from + direction * reach);
        let end = impact.map_or(from + direction * reach, |impact| impact.position);
        self.events.push(Event::Attacked { player: index, weapon, end, impact });
        match (impact.map(|impact| impact.solid), struck) {
            (Some(Some(solid)), _) => self.arena.level.damage(solid, damage),
            (None, Some((victim, zone))) => {
                let falloff = if weapon.is_gun() { range / (range + reach) } else { 1.0 };
                let damage = damage * falloff * zone.damage_factor();
                self.hurt(
                    victim,
                    Injury { damage, cause: Some((index, weapon)), source: from, point: end, zone },
                );
            }
            _ => {}
        }
    }

    /// Takes health for a fall, lava or the like.
    pub(crate) fn hurt_by_level(&mut self, victim: usize, damage: f32) {
        let point = self.players[victim].body.position;
        self.hurt(victim, Injury { damage, cause: None, source: point, point, zone: Zone::Legs });
    }

    pub(crate) fn hurt(&mut self, victim: usize, injury: Injury) {
        let Injury { mut damage, cause, source, point, zone } = injury;
        let player = &mut self.players[victim];
        if !player.is_alive() {
            return;
        }
        if let Some((_, weapon)) = cause.filter(|_| zone != Zone::Legs) {
            // Each point of armour stops two of damage.
            let stopped = math::min(damage * (1.0 - self.rules.weapon(weapon).piercing), 2.0 * player.armour);
            player.armour -= 0.5 * stopped;
            damage -= stopped;
        }
        player.health -= damage;
        let attacker = cause.map(|(attacker, _)| attacker).filter(|&attacker| attacker != victim);
        self.events.push(Event::Hurt { victim, attacker, source, point, zone });
        if player.health >= 1.0 {
            return;
        }
        player.health = 0.0;
        player.deaths += 1;
        player.died_at = self.ticks;
        player.is_scoped = false;
        if let Some(killer) = attacker {
            self.players[killer].kills += 1;
            self.total_kills += 1;
        }
        let kill = Kill {
            victim,
            killer: attacker,
            weapon: cause.map(|(_, own)| own),
            is_headshot: zone == Zone::Head,
        };
        self.events.push(Event::Killed(kill));
        self.happenings.push(Happening::Kill(kill));
    }
}
