//! Enemies, which notice, follow and attack.

use alloc::vec::Vec;

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_sim::math::{self, Norm};
use grapnel_sim::{DT, TICK_RATE};
use serde::{Deserialize, Serialize};

use crate::body::{self, Activity, WALK_SPEED};
use crate::floor::RADIUS;
use crate::{Body, Campaign, EnemyId, Event, Happening, State};

/// Metres beyond its reach at which a blow still lands.
pub const LUNGE: f32 = 0.3;
/// Within these distances an enemy notices a player behind it, and one who runs.
const NEAR: f32 = 1.6;
const EARSHOT: f32 = 5.0;
/// Ticks between two looks for a player, or for the way to one.
const THINK_TICKS: u32 = 12;
const RECOVERY_TICKS: u16 = 50;
/// Ticks for which a blow stops a player, and for which one lies who has no health.
const REELING_TICKS: u16 = 20;
const DOWN_TICKS: u16 = 8 * TICK_RATE as u16;
/// Radians a second.
const TURN_SPEED: f32 = 5.0;
/// Metres a second at which a hit drives it back, and at which bodies that overlap part.
const STAGGER_SPEED: f32 = 0.8;
const PARTING_SPEED: f32 = 1.5;

/// What an enemy is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// It has noticed nobody.
    Waiting,
    /// It is going for the nearest player.
    Following,
    /// Its blow is on the way.
    Striking,
    /// Its blow is over.
    Recovering,
    /// It has just been hit.
    Staggering,
    /// It lies where it fell.
    Defeated,
}

/// One enemy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enemy {
    /// Of its feet.
    pub position: Vec3,
    /// The way that it faces.
    pub yaw: f32,
    /// At zero it is defeated.
    pub health: u16,
    /// What it is doing.
    pub mode: Mode,
    /// Ticks until it has done that.
    pub wait: u16,
    /// The X and Z that it is walking straight to.
    pub goal: Vec2,
}

impl Enemy {
    pub(crate) fn new(campaign: &Campaign, id: EnemyId) -> Self {
        let start = &campaign[id];
        Self {
            position: start.spot.position,
            yaw: start.spot.yaw,
            health: campaign[start.kind].health,
            mode: Mode::Waiting,
            wait: 0,
            goal: start.spot.position.xz(),
        }
    }

    pub(crate) fn begin(&mut self, mode: Mode, ticks: u16) {
        self.mode = mode;
        self.wait = ticks;
    }

    pub(crate) fn alert(&mut self) {
        if self.mode == Mode::Waiting {
            self.mode = Mode::Following;
        }
    }

    pub(crate) fn is_in_range(&self) -> bool {
        body::is_in_range(self.position, self.yaw) && body::is_in_range(self.goal.extend(0.0), 0.0)
    }

    fn notices(&self, campaign: &Campaign, id: EnemyId, body: &Body) -> bool {
        let way = (body.position - self.position).xz();
        let is_ahead = way.unit().dot(math::facing(self.yaw).xz()) > -0.2;
        let range = match () {
            _ if is_ahead => campaign[campaign[id].kind].sight,
            _ if body.speed > 1.2 * WALK_SPEED => EARSHOT,
            _ => NEAR,
        };
        way.norm() <= range && campaign[body.room].floor.can_see(self.position.xz(), body.position.xz())
    }
}

impl State {
    /// An enemy stands still while each player in its room is reading or in a menu.
    pub(crate) fn move_enemies(&mut self, campaign: &Campaign, events: &mut Vec<Event>) {
        for id in campaign.enemy_ids() {
            let enemy = &self.enemies[id.index()];
            let exposed = self.present().filter(|&player| {
                self.bodies[player].room == campaign[id].spot.room && self.players[player].is_exposed()
            });
            let distance = |&player: &usize| self.bodies[player].position.distance_squared(enemy.position);
            if let Some(player) = exposed.min_by(|a, b| distance(a).total_cmp(&distance(b)))
                && enemy.mode != Mode::Defeated
                && campaign[id].when.holds(&self.story.facts)
            {
                let happening = self.move_enemy(campaign, id, player);
                events.extend(happening.map(|what| self.event(player, what)));
            }
        }
    }

    fn move_enemy(&mut self, campaign: &Campaign, id: EnemyId, player: usize) -> Option<Happening> {
        let (mut enemy, body) = (self.enemies[id.index()], self.bodies[player]);
        let (kind, floor) = (&campaign[campaign[id].kind], &campaign[body.room].floor);
        let (here, there) = (enemy.position.xz(), body.position.xz());
        let is_within = |reach: f32| (there - here).norm() <= reach && floor.can_see(here, there);
        // Enemies take turns to think, so that no tick pays for all of them.
        let thinks = self.ticks.wrapping_add(id.0.into()).is_multiple_of(THINK_TICKS);
        let mut velocity = Vec2::ZERO;
        let mut happening = None;
        enemy.wait = enemy.wait.saturating_sub(1);
        match enemy.mode {
            Mode::Waiting if thinks && enemy.notices(campaign, id, &body) => {
                enemy.alert();
                happening = Some(Happening::Noticed(id));
            }
            Mode::Waiting | Mode::Defeated => return None,
            Mode::Following if is_within(kind.reach) => {
                enemy.begin(Mode::Striking, kind.windup);
                happening = Some(Happening::Threatened(id));
            }
            Mode::Following => {
                if thinks || (enemy.goal - here).norm() < 0.1 {
                    enemy.goal = floor.way(here, there);
                }
                velocity = (enemy.goal - here).unit() * kind.speed;
                enemy.yaw = body::turned(enemy.yaw, body::yaw_of(velocity), TURN_SPEED);
            }
            Mode::Striking if enemy.wait == 0 => {
                enemy.begin(Mode::Recovering, RECOVERY_TICKS);
                if is_within(kind.reach + LUNGE) {
                    self.hurt(player, kind.damage);
                    happening = Some(Happening::Hurt);
                }
            }
            Mode::Striking => enemy.yaw = body::turned(enemy.yaw, body::yaw_of(there - here), TURN_SPEED),
            Mode::Recovering | Mode::Staggering if enemy.wait == 0 => {
                enemy.mode = Mode::Following;
                enemy.goal = here;
            }
            Mode::Staggering => velocity = -math::facing(enemy.yaw).xz() * STAGGER_SPEED,
            Mode::Recovering => {}
        }
        let others = self.threats(campaign, body.room).filter(|&other| other != id);
        let neighbours = others.map(|other| self.enemies[other.index()].position.xz()).chain([there]);
        let overlaps = neighbours.map(|at| here - at).filter(|away| away.norm() < 2.0 * RADIUS);
        velocity += overlaps.map(Norm::unit).sum::<Vec2>().at_most(1.0) * PARTING_SPEED;
        enemy.position = body::stepped(floor, enemy.position, velocity * DT);
        self.enemies[id.index()] = enemy;
        happening
    }

    fn hurt(&mut self, player: usize, damage: u8) {
        let health = &mut self.players[player].health;
        *health = health.saturating_sub(damage);
        match health {
            0 => self.bodies[player].begin(Activity::Down, DOWN_TICKS),
            _ => self.bodies[player].begin(Activity::Reeling, REELING_TICKS),
        }
    }
}
