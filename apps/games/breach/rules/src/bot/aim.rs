//! Where a bot looks, and when it pulls the trigger.

use glam::{Vec2, Vec3, vec2};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level as _, Norm};

use super::Situation;
use super::senses::Contact;
use crate::random::Random;
use crate::weapon::ticks;
use crate::{Orders, Weapon};

/// Over so many ticks on one enemy, its error falls to this share of what it was.
const SETTLING_TICKS: f32 = 90.0;
const SETTLED_SHARE: f32 = 0.4;

#[derive(Default)]
pub struct Aim {
    /// The enemy that it aims at, and since which tick.
    engaged: Option<(usize, u32)>,
    prefers_head: bool,
    /// In radians, right and up. It is drawn again a few times a second.
    error: Vec2,
    next_error: u32,
    /// The ticks in which its burst starts and ends.
    burst: [u32; 2],
}

/// Turns toward a direction as fast as its skill allows, and gives the radians that are left.
fn turn(situation: &Situation, way: Vec3, offset: Vec2, haste: f32, orders: &mut Orders) -> f32 {
    let me = situation.me;
    let wanted = vec2(math::wrap_angle(me.yaw - way.yaw()), way.pitch() - me.pitch) + offset;
    orders.turn = (wanted * haste).at_most(situation.skill.turn_speed.to_radians() * DT);
    (wanted - orders.turn).norm()
}

/// The way to aim a grenade so that it ends up near a place.
fn throwing_direction(situation: &Situation, place: Vec3) -> Vec3 {
    let way = place - situation.me.body.position;
    math::direction(way.yaw(), way.pitch() + 0.02 * (way.norm() - 12.0))
}

/// Whether a grenade would get well away from its thrower.
pub fn has_room_to_throw(situation: &Situation, place: Vec3) -> bool {
    let eye = situation.me.body.eye();
    situation.arena.is_clear(eye, eye + throwing_direction(situation, place) * 9.0 + Vec3::Y * 0.5)
}

impl Aim {
    /// Whether it is in a burst, or about to start one.
    pub fn is_firing(&self, situation: &Situation) -> bool {
        (self.burst[0]..self.burst[1]).contains(&(situation.now + 6))
            || (self.burst[0]..self.burst[1]).contains(&situation.now)
    }

    /// Looks toward where somebody might stand.
    pub fn watch(&mut self, situation: &Situation, feet: Option<Vec3>, orders: &mut Orders) {
        let me = situation.me;
        self.engaged = None;
        orders.scope = me.is_scoped;
        if let Some(way) =
            feet.map(|feet| feet - me.body.position).filter(|way| way.level().length_squared() > 0.2)
        {
            turn(situation, way.with_y(0.6 * way.y), Vec2::ZERO, 0.1, orders);
        }
    }

    pub fn throw(&mut self, situation: &Situation, place: Vec3, orders: &mut Orders) {
        let left = turn(situation, throwing_direction(situation, place), Vec2::ZERO, 0.2, orders);
        orders.fire =
            left < 0.03 && situation.me.weapon == Weapon::Grenade && situation.now.is_multiple_of(2);
    }

    pub fn fight(
        &mut self,
        situation: &Situation,
        target: &Contact,
        random: &mut Random,
        orders: &mut Orders,
    ) {
        let Situation { me, skill, weapon, now, arena, .. } = *situation;
        let Some(sighting) = target.sighting else { return };
        let since = match self.engaged {
            Some((player, since)) if player == target.player => since,
            _ => {
                self.engaged = Some((target.player, now));
                self.prefers_head = random.share() < skill.head_share;
                self.next_error = now;
                now
            }
        };
        if now >= self.next_error {
            let settled =
                math::lerp(1.0, SETTLED_SHARE, math::ramp(0.0, SETTLING_TICKS, (now - since) as f32));
            let difficulty = 1.0 + 0.06 * sighting.velocity.norm();
            self.error = random.scatter() * (skill.aim_error.to_radians() * settled * difficulty);
            self.next_error = now + random.between(12, 24);
        }
        let way = sighting.predict(self.prefers_head, now) - me.body.eye();
        let distance = way.norm();
        let left = turn(situation, way, self.error - me.recoil * skill.recoil_control, 0.35, orders);

        let is_on_target = left * distance < 0.35 + 0.01 * distance;
        if now >= self.burst[1] && is_on_target {
            // The farther the enemy, the shorter the burst and the longer the rest before it.
            let far = math::ramp(5.0, 25.0, distance);
            let shots = if weapon.automatic { math::lerp(9.0, 3.0, far) } else { 1.0 };
            let rest = if now - self.burst[1] > 30 { 0 } else { random.between(6, 14) + (18.0 * far) as u32 };
            let start = now + rest + me.cooldown;
            self.burst = [start, start + if weapon.automatic { ticks(shots * weapon.delay) } else { 2 }];
        }
        let is_in_reach = me.weapon.is_gun()
            || (me.weapon == Weapon::Knife && distance < 1.1 * weapon.range * arena.scale());
        orders.fire = is_in_reach && (self.burst[0]..self.burst[1]).contains(&now);
        orders.scope = weapon.has_scope() && !me.is_scoped && me.reload_left == 0;
    }
}
