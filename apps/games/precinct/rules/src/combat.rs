//! A player's attacks.

use alloc::vec::Vec;

use glam::Vec3Swizzles;
use grapnel_sim::math::{self, Norm};

use crate::body::{self, Activity};
use crate::campaign::{ItemKind, Weapon};
use crate::enemy::Mode;
use crate::*;

/// Radians to either side within which an attack finds an enemy.
const WIDEST_ANGLE: f32 = 0.9;
/// Ticks for which a hit stops an enemy.
const STAGGER_TICKS: u16 = 18;

impl State {
    /// The item that a player wields, and how it attacks. With none, they use their hands.
    pub fn weapon(&self, campaign: &Campaign, player: usize) -> (Option<ItemId>, Weapon) {
        let item = self.players[player].weapon.filter(|&item| self.story.has(item));
        match item.map(|item| campaign[item].kind) {
            Some(ItemKind::Weapon(weapon)) => (item, weapon),
            _ => (None, Weapon::HANDS),
        }
    }

    /// The enemies of a room that are there and undefeated.
    pub fn threats<'a>(
        &'a self,
        campaign: &'a Campaign,
        room: RoomId,
    ) -> impl Iterator<Item = EnemyId> + Clone {
        campaign[room].enemy_ids().filter(|&id| {
            self.enemies[id.index()].mode != Mode::Defeated && campaign[id].when.holds(&self.story.facts)
        })
    }

    /// The nearest enemy that a player can see within `range`, and within `angle` radians of the way that they face.
    pub fn target(&self, campaign: &Campaign, player: usize, range: f32, angle: f32) -> Option<EnemyId> {
        let body = &self.bodies[player];
        let candidates = self.threats(campaign, body.room).filter_map(|id| {
            let (from, to) = (body.position.xz(), self.enemies[id.index()].position.xz());
            let distance = (to - from).norm();
            let is_ahead = math::wrap_angle(body::yaw_of(to - from) - body.yaw).abs() <= angle;
            (distance <= range && is_ahead && campaign[body.room].floor.can_see(from, to))
                .then_some((distance, id))
        });
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    pub(crate) fn attack(
        &mut self,
        campaign: &Campaign,
        player: usize,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        let (_, weapon) = self.weapon(campaign, player);
        match weapon.ammo {
            Some(ammo) if !self.story.has(ammo) => return Err(Refusal::NoAmmo),
            Some(ammo) => {
                self.story.take(ammo, 1);
                events.push(self.event(player, Happening::Fired));
                for id in campaign[self.bodies[player].room].enemy_ids() {
                    if campaign[id].when.holds(&self.story.facts) {
                        self.enemies[id.index()].alert();
                    }
                }
            }
            None => events.push(self.event(player, Happening::Swung)),
        }
        self.bodies[player].begin(Activity::Attacking, weapon.delay);
        let Some(id) = self.target(campaign, player, weapon.range, WIDEST_ANGLE) else { return Ok(()) };

        let (body, enemy) = (&mut self.bodies[player], &mut self.enemies[id.index()]);
        body.yaw = body::yaw_of((enemy.position - body.position).xz());
        enemy.health = enemy.health.saturating_sub(weapon.damage);
        if enemy.health == 0 {
            enemy.begin(Mode::Defeated, 0);
            if let Some(fact) = campaign[id].sets {
                self.story.facts.set(fact.index(), true);
            }
            events.push(self.event(player, Happening::Defeated(id)));
            return Ok(());
        }
        // A blow that has begun is not stopped, so a player must step out of it.
        if enemy.mode != Mode::Striking {
            enemy.yaw = body::yaw_of((body.position - enemy.position).xz());
            enemy.begin(Mode::Staggering, STAGGER_TICKS);
        }
        events.push(self.event(player, Happening::Hit(id)));
        Ok(())
    }
}
