//! Bots, which give the same [`Orders`] that a person does.
//!
//! Only [`Bot::look`] and [`Bot::hear`] are shown the other players. A bot decides from what those have left in its
//! [`Senses`], so it can know nothing that it has not seen or heard.

mod aim;
mod senses;
mod travel;

use glam::{Vec2, Vec3, vec2};
use grapnel_fps::paths::{Graph, Steering};
use grapnel_sim::TICK_RATE;
use grapnel_sim::math::{self, Level as _, Norm};

use self::aim::Aim;
use self::senses::{Contact, Senses};
pub use self::travel::Planner;
use self::travel::Travel;
use crate::random::Random;
use crate::rules::Skill;
use crate::{Arena, Event, Orders, Player, Weapon, WeaponStats};

/// Health under which a bot would rather hide than fight.
const LOW_HEALTH: f32 = 35.0;
/// Ticks for which it keeps looking toward an enemy that it no longer sees or hears.
const WARY_TICKS: u32 = 2 * TICK_RATE;

/// What a bot knows without looking: itself, and the map.
pub struct Situation<'a> {
    pub me: &'a Player,
    pub arena: &'a Arena,
    /// Of the weapon that it holds.
    pub weapon: &'a WeaponStats,
    pub skill: &'a Skill,
    pub has_teams: bool,
    pub now: u32,
}

/// What a bot is about, apart from shooting at what it sees.
#[derive(Clone, Copy, PartialEq)]
enum Task {
    Roam,
    /// Goes to where it noticed an enemy in this tick.
    Chase(u32),
    /// Goes to cover, and stays until this tick.
    Hide(u32),
    /// Throws a grenade at this place, unless this tick has come.
    Throw(Vec3, u32),
}

pub struct Bot {
    random: Random,
    senses: Senses,
    aim: Aim,
    travel: Travel,
    task: Task,
    /// To its right or its left, or zero, and the tick in which it chooses again.
    strafe: f32,
    strafe_until: u32,
    /// The tick before which it does not think again of cover or a grenade.
    next_tactic: u32,
    /// Whether it looks toward the enemy that it last noticed, rather than along its way.
    faces_lead: bool,
}

impl Bot {
    pub fn new(index: usize, graph: &Graph, seed: u32) -> Self {
        Self {
            random: Random::new(seed),
            senses: Senses::new(index),
            aim: Aim::default(),
            travel: Travel::new(graph),
            task: Task::Roam,
            strafe: 0.0,
            strafe_until: 0,
            next_tactic: 0,
            faces_lead: false,
        }
    }

    pub fn start_life(&mut self, position: Vec3) {
        self.senses.forget_all();
        self.aim = Aim::default();
        self.travel.start_life(position, self.random.bits());
        self.task = Task::Roam;
    }

    pub fn look(&mut self, situation: &Situation, players: &[Player]) {
        self.senses.look(situation, players);
    }

    pub fn hear(&mut self, event: &Event, players: &[Player], now: u32) {
        self.senses.hear(event, players, now, &mut self.random);
    }

    pub fn note_launch(&mut self) {
        self.travel.note_launch();
    }

    pub fn belief(&self, about: usize) -> Option<Vec3> {
        self.senses.contact(about).map(|contact| contact.feet)
    }

    pub fn has_been_stuck(&self) -> bool {
        self.travel.has_been_stuck
    }

    pub fn decide(&mut self, situation: &Situation, planner: &mut Planner) -> Orders {
        let Situation { me, now, .. } = *situation;
        let target = self.senses.target(situation);
        let lead = self.senses.latest();
        self.choose_task(situation, planner, target, lead);

        let stands_to_fight = target.is_some() && me.weapon.is_gun() && !matches!(self.task, Task::Hide(_));
        let holds_still = stands_to_fight || matches!(self.task, Task::Throw(..));
        let steering = if holds_still && !self.travel.is_busy() {
            self.travel.pause(me);
            None
        } else {
            self.travel.steer(situation, planner, &mut self.random, !matches!(self.task, Task::Hide(_)))
        };
        let Steering { mut wish, ahead, jump, crouch, is_busy } = steering.unwrap_or_default();
        let mut orders = Orders { jump, crouch, ..Orders::default() };

        if let Task::Throw(place, _) = self.task {
            self.aim.throw(situation, place, &mut orders);
        } else if let Some(target) = target.filter(|_| !me.body.is_on_ladder) {
            self.aim.fight(situation, &target, &mut self.random, &mut orders);
            let way = (target.feet - me.body.position).level();
            if stands_to_fight && !is_busy {
                wish = self.dodge(situation, way.unit());
            } else if me.weapon == Weapon::Knife && way.norm() < 4.0 && has_floor(situation, way.unit()) {
                wish = way.unit();
                self.travel.pause(me);
            }
        } else {
            let feared =
                lead.filter(|lead| now - lead.noticed_at < WARY_TICKS && !is_busy).map(|lead| lead.feet);
            if (now + self.senses.owner as u32).is_multiple_of(8) {
                self.faces_lead = feared.is_some_and(|feet| is_worth_facing(situation, feet));
            }
            self.aim.watch(
                situation,
                feared.filter(|_| self.faces_lead).or(steering.map(|_| ahead)),
                &mut orders,
            );
            orders.reload =
                feared.is_none() && (me.held_ammo().loaded as f32) < 0.5 * situation.weapon.magazine;
        }

        let weapon = if matches!(self.task, Task::Throw(..)) { Weapon::Grenade } else { me.best_weapon() };
        orders.select = (weapon != me.weapon).then_some(weapon);
        let forward = math::facing(me.yaw - orders.turn.x);
        orders.movement = if wish == Vec3::ZERO {
            Vec2::ZERO
        } else {
            vec2(wish.dot(forward.to_right()), wish.dot(forward))
        };
        orders
    }

    fn choose_task(
        &mut self,
        situation: &Situation,
        planner: &mut Planner,
        target: Option<Contact>,
        lead: Option<Contact>,
    ) {
        let Situation { me, now, skill, .. } = *situation;
        match self.task {
            Task::Hide(until) if now < until => return,
            Task::Throw(_, until) if now < until && me.can_use(Weapon::Grenade) && target.is_none() => return,
            Task::Hide(_) | Task::Throw(..) => self.task = Task::Roam,
            _ => {}
        }
        let Some(lead) = target.or(lead).filter(|_| !self.travel.is_busy() && planner.is_free()) else {
            return;
        };
        let is_exposed =
            target.is_some() && me.weapon.is_gun() && (me.reload_left > 0 || me.health < LOW_HEALTH);
        let distance = (lead.feet - me.body.position).norm();
        let could_throw = target.is_none()
            && me.can_use(Weapon::Grenade)
            && (10.0..22.0).contains(&distance)
            && (30..WARY_TICKS).contains(&(now - lead.noticed_at));
        if (is_exposed || could_throw) && now >= self.next_tactic {
            self.next_tactic = now + 5 * TICK_RATE;
            let is_willing = self.random.share() < skill.tactics;
            if is_willing
                && is_exposed
                && self.travel.go_to_cover(situation, planner, &mut self.random, lead.feet)
            {
                self.task = Task::Hide(now + me.reload_left.max(2 * TICK_RATE));
            } else if is_willing && could_throw && aim::has_room_to_throw(situation, lead.feet) {
                self.task = Task::Throw(lead.feet, now + 2 * TICK_RATE);
            }
            return;
        }
        let patience = if me.weapon.is_gun() { 3 * TICK_RATE } else { TICK_RATE };
        let is_news = match self.task {
            Task::Chase(since) => lead.noticed_at > since + patience,
            _ => now - lead.noticed_at < 3 * TICK_RATE,
        };
        if is_news && (target.is_none() || !me.weapon.is_gun()) {
            self.task = Task::Chase(lead.noticed_at);
            self.travel.go_to(situation.arena.graph.closest(lead.feet));
        }
    }

    /// The way to step in a fight: sideways between bursts, and nowhere during one that needs a steady hand.
    fn dodge(&mut self, situation: &Situation, to_enemy: Vec3) -> Vec3 {
        let Situation { now, skill, weapon, me, .. } = *situation;
        if now >= self.strafe_until {
            self.strafe_until = now + self.random.between(18, 45);
            let side = if self.strafe == 0.0 { [-1.0, 1.0][self.random.below(2)] } else { -self.strafe };
            self.strafe = if self.random.share() < 0.3 + 0.7 * skill.tactics { side } else { 0.0 };
        }
        let needs_to_stand =
            weapon.moving_spread > 2.0 && self.aim.is_firing(situation) && me.reload_left == 0;
        let way = to_enemy.to_right() * self.strafe;
        if needs_to_stand || self.strafe == 0.0 {
            // Pushing against its own speed stops it sooner than friction does.
            let drift = me.body.velocity.level();
            return if drift.length_squared() > 2.0 { -drift.unit() } else { Vec3::ZERO };
        }
        if now.is_multiple_of(3) && !has_floor(situation, way) {
            self.strafe = 0.0;
        }
        way
    }
}

/// Whether there is more to see toward a place than a wall close by.
fn is_worth_facing(situation: &Situation, feet: Vec3) -> bool {
    let body = &situation.me.body;
    situation.arena.is_clear(body.eye(), body.eye() + (feet - body.position).at_most(5.0))
}

/// Whether there is safe ground a little way off in a level direction.
fn has_floor(situation: &Situation, way: Vec3) -> bool {
    let level = &situation.arena.level;
    let above = situation.me.body.position + way * 1.2 + Vec3::Y * 0.6;
    level
        .solids()
        .ray(above, above - Vec3::Y * 1.3)
        .is_some_and(|ground| level.liquid_at(ground.position + Vec3::Y * 0.05).is_none())
}
