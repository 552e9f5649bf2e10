//! One soldier: its body, its weapons and where it can be hit.

use glam::{Vec2, Vec3};
use grapnel_fps::Body;
use grapnel_sim::math::{self, Level as _, Norm};
use serde::Serialize;

use crate::weapon::ticks;
use crate::{Weapon, WeaponStats};

/// Ticks that it takes to raise a weapon.
const DRAW_TICKS: u32 = 24;
/// The degrees that a jump adds to a weapon's spread, and that firing a scoped one from the hip does.
const JUMPING_SPREAD: f32 = 5.0;
const HIP_SPREAD: f32 = 3.5;

/// What a person or a bot asks of a soldier in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orders {
    /// Right and forward, no longer than one.
    pub movement: Vec2,
    /// Radians to turn right and up.
    pub turn: Vec2,
    /// Whether the trigger is held.
    pub fire: bool,
    /// Whether jump is held.
    pub jump: bool,
    /// Whether crouch is held.
    pub crouch: bool,
    /// Whether to go slowly and in silence.
    pub walk: bool,
    /// Whether to raise or lower the scope.
    pub scope: bool,
    /// Whether to reload. While frozen or dead, it changes the choice of weapon.
    pub reload: bool,
    /// The weapon to take out.
    pub select: Option<Weapon>,
}

/// The rounds that a player has for one weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Ammo {
    /// In the weapon.
    pub loaded: u32,
    /// In pockets.
    pub spare: u32,
}

/// A part of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for what it is")]
pub enum Zone {
    Head,
    Chest,
    Legs,
}

impl Zone {
    pub(crate) fn damage_factor(self) -> f32 {
        match self {
            Self::Head => 4.0,
            Self::Chest => 1.0,
            Self::Legs => 0.75,
        }
    }

    /// The lowest and highest point of its axis, and its radius, on a soldier of 1.8 m.
    fn capsule(self, is_crouched: bool) -> [f32; 3] {
        match (self, is_crouched) {
            (Self::Head, false) => [1.63, 1.65, 0.15],
            (Self::Chest, false) => [1.05, 1.26, 0.26],
            (Self::Legs, false) => [0.2, 0.8, 0.23],
            (Self::Head, true) => [1.06, 1.08, 0.15],
            (Self::Chest, true) => [0.58, 0.68, 0.27],
            (Self::Legs, true) => [0.25, 0.3, 0.3],
        }
    }
}

/// A soldier, with a person or a bot in charge.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Player {
    /// What it is called.
    pub name: &'static str,
    /// 0 or 1. Where there are no teams, each player has a number of its own.
    pub team: usize,
    /// Where it is and how it moves.
    pub body: Body,
    /// Where it faces, in radians.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// The radians, right and up, by which recoil has moved its aim.
    pub recoil: Vec2,
    /// From 100 down. It is alive while it has any.
    pub health: f32,
    /// From 100 down.
    pub armour: f32,
    /// The tick in which it last died.
    pub died_at: u32,
    /// What it holds.
    pub weapon: Weapon,
    /// The main weapon that it would like.
    pub choice: Weapon,
    /// For each of [`Weapon::ALL`] that it has.
    pub ammo: [Option<Ammo>; 6],
    /// Whether it looks through a scope.
    pub is_scoped: bool,
    /// Ticks until its reload is done.
    pub reload_left: u32,
    /// How many it has killed in this match.
    pub kills: u32,
    /// How often it has died in this match.
    pub deaths: u32,
    /// What the script has awarded it.
    pub score: i32,
    /// Ticks until it can attack.
    pub(crate) cooldown: u32,
    /// How many shots it has fired without a rest.
    pub(crate) burst: f32,
    pub(crate) was_firing: bool,
    /// Ticks for which a pull of the trigger that came too early still counts.
    pub(crate) trigger_left: u32,
    /// Metres since its last footstep.
    pub(crate) stride: f32,
}

impl Player {
    /// Whether it has any health.
    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    /// The unit vector along which it looks and shoots.
    pub fn aim(&self) -> Vec3 {
        self.aim_off_by(Vec2::ZERO)
    }

    pub(crate) fn aim_off_by(&self, error: Vec2) -> Vec3 {
        let offset = self.recoil + error;
        math::direction(self.yaw - offset.x, (self.pitch + offset.y).clamp(-1.55, 1.55))
    }

    /// Whether its last attack, or taking out its weapon, still keeps it from attacking.
    pub fn is_recovering(&self) -> bool {
        self.cooldown > 0
    }

    /// The rounds for the weapon that it holds.
    pub fn held_ammo(&self) -> Ammo {
        self.ammo[self.weapon as usize].unwrap_or_default()
    }

    /// Whether it has a weapon, and something to fire from it.
    pub fn can_use(&self, weapon: Weapon) -> bool {
        self.ammo[weapon as usize].is_some_and(|ammo| weapon == Weapon::Knife || ammo.loaded + ammo.spare > 0)
    }

    /// The strongest gun that it can use, or else the knife.
    pub fn best_weapon(&self) -> Weapon {
        let mut guns = Weapon::ALL.into_iter().rev().filter(|weapon| weapon.is_gun());
        guns.find(|&gun| self.can_use(gun)).unwrap_or(Weapon::Knife)
    }

    /// The radians by which its next shot may stray. `unit` is the metres in a map unit.
    pub fn spread(&self, stats: &WeaponStats, unit: f32) -> f32 {
        let pace = self.body.velocity.level().norm() / (stats.speed * unit);
        let mut degrees = stats.spread * (1.0 + 0.2 * math::min(self.burst, 8.0));
        degrees *= if self.body.is_crouched { 0.7 } else { 1.0 };
        degrees += stats.moving_spread * math::ramp(0.36, 1.0, pace);
        degrees += if self.body.is_on_ground { 0.0 } else { JUMPING_SPREAD };
        degrees += if stats.has_scope() && !self.is_scoped { HIP_SPREAD } else { 0.0 };
        degrees.to_radians()
    }

    /// The middle of a part of its body. `scale` is [`Arena::scale`](crate::Arena::scale).
    pub fn centre_of(&self, zone: Zone, scale: f32) -> Vec3 {
        let [low, high, _] = zone.capsule(self.body.is_crouched);
        self.body.position + Vec3::Y * (0.5 * (low + high) * scale)
    }

    /// What a ray along a unit vector hits of it, and after how many metres.
    pub fn hit_by(&self, from: Vec3, direction: Vec3, scale: f32) -> Option<(Zone, f32)> {
        let start = (from - self.body.position) / scale;
        let flat = direction.level();
        let passing = start + direction * (-start.dot(flat) / math::max(flat.length_squared(), 1e-6));
        [Zone::Head, Zone::Chest, Zone::Legs].into_iter().find_map(|zone| {
            let [low, high, radius] = zone.capsule(self.body.is_crouched);
            let to_axis = Vec3::Y * passing.y.clamp(low, high) - start;
            let along = to_axis.dot(direction);
            let slack = radius * radius - (to_axis - direction * along).length_squared();
            (along > 0.0 && slack >= 0.0).then(|| (zone, math::max(along - math::sqrt(slack), 0.0) * scale))
        })
    }

    pub(crate) fn draw(&mut self, weapon: Weapon) {
        self.weapon = weapon;
        self.cooldown = DRAW_TICKS;
        self.reload_left = 0;
        self.is_scoped = false;
        self.burst = 0.0;
    }

    /// Starts a reload if there is any use in one, and says whether it did.
    pub(crate) fn start_reload(&mut self, stats: &WeaponStats) -> bool {
        let Ammo { loaded, spare } = self.held_ammo();
        let is_useful = self.reload_left == 0 && spare > 0 && loaded < stats.magazine as u32;
        if is_useful {
            self.reload_left = ticks(stats.reload).max(1);
            self.is_scoped = false;
        }
        is_useful
    }

    /// Lets a tick pass for its weapon.
    pub(crate) fn recover(&mut self, stats: &WeaponStats) {
        if self.cooldown == 0 || !stats.automatic {
            let recoil = self.recoil * 0.88;
            self.recoil = if recoil.length_squared() > 1e-9 { recoil } else { Vec2::ZERO };
            self.burst = math::max(self.burst * 0.9 - 0.05, 0.0);
        }
        self.cooldown = self.cooldown.saturating_sub(1);
        self.trigger_left = self.trigger_left.saturating_sub(1);
        if self.reload_left == 1
            && let Some(ammo) = &mut self.ammo[self.weapon as usize]
        {
            let moved = (stats.magazine as u32).saturating_sub(ammo.loaded).min(ammo.spare);
            ammo.loaded += moved;
            ammo.spare -= moved;
        }
        self.reload_left = self.reload_left.saturating_sub(1);
    }
}
