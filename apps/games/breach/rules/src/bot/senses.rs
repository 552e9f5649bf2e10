//! What a bot has seen and heard.

use glam::{Vec3, vec3};
use grapnel_sim::math::{self, Norm};
use grapnel_sim::{DT, TICK_RATE};

use super::Situation;
use crate::random::Random;
use crate::weapon::ticks;
use crate::{Event, MOST_PLAYERS, Player, Zone};

/// A bot looks for one enemy once in so many ticks.
const GLANCE_TICKS: u32 = 3;
/// An enemy that was seen within so many ticks counts as still in sight.
const IN_SIGHT_TICKS: u32 = 4 * GLANCE_TICKS + 1;
/// One that is seen again within so many ticks is no surprise.
const EXPECTED_TICKS: u32 = TICK_RATE;
/// The metres within which a shot is heard, and a step or a reload.
const SHOT_RANGE: f32 = 45.0;
const STEP_RANGE: f32 = 13.0;

/// What a bot believes of one enemy.
#[derive(Clone, Copy)]
pub struct Contact {
    /// The number of that player.
    pub player: usize,
    pub feet: Vec3,
    /// The tick in which it was last seen or heard.
    pub noticed_at: u32,
    pub sighting: Option<Sighting>,
}

/// The last sight of an enemy.
#[derive(Clone, Copy)]
pub struct Sighting {
    head: Vec3,
    /// It is `None` if only the head showed.
    chest: Option<Vec3>,
    pub velocity: Vec3,
    first_at: u32,
    last_at: u32,
}

impl Sighting {
    /// Where it would be by now, if it kept going.
    pub fn predict(&self, prefers_head: bool, now: u32) -> Vec3 {
        self.chest.filter(|_| !prefers_head).unwrap_or(self.head)
            + self.velocity * ((now - self.last_at) as f32 * DT)
    }
}

pub struct Senses {
    pub owner: usize,
    contacts: [Option<Contact>; MOST_PLAYERS],
    /// The enemy that it keeps its eye on.
    watched: Option<usize>,
    /// The enemy that it noticed last.
    latest: usize,
    /// The last player that it looked for.
    scanned: usize,
    glances: u32,
}

impl Senses {
    pub fn new(owner: usize) -> Self {
        Self { owner, contacts: [None; MOST_PLAYERS], watched: None, latest: 0, scanned: 0, glances: 0 }
    }

    pub fn forget_all(&mut self) {
        *self = Self::new(self.owner);
    }

    pub fn contact(&self, player: usize) -> Option<&Contact> {
        self.contacts[player].as_ref()
    }

    pub fn latest(&self) -> Option<Contact> {
        self.contacts[self.latest]
    }

    /// The enemy that it has in sight, once it has had time to react.
    pub fn target(&self, situation: &Situation) -> Option<Contact> {
        let contact = self.contacts[self.watched?]?;
        (situation.now - contact.sighting?.first_at >= ticks(situation.skill.reaction)).then_some(contact)
    }

    /// Casts at most two rays. Most glances go to the enemy that it watches, and the rest to the others in turn.
    pub fn look(&mut self, situation: &Situation, players: &[Player]) {
        let Situation { me, now, skill, .. } = *situation;
        if !(now + self.owner as u32).is_multiple_of(GLANCE_TICKS) {
            return;
        }
        self.glances += 1;
        let sighting = |player: usize| self.contacts[player].and_then(|contact| contact.sighting);
        self.watched =
            self.watched.filter(|&own| sighting(own).is_some_and(|seen| now - seen.last_at < IN_SIGHT_TICKS));

        let forward = math::facing(me.yaw);
        let least_cosine = math::cos(0.5 * skill.field_of_view.to_radians());
        let is_in_view = |&index: &usize| {
            let other = &players[index];
            let way = (other.body.position - me.body.position).with_y(0.0);
            other.team != me.team
                && other.is_alive()
                && (way.dot(forward) >= least_cosine * way.norm() || way.norm() < 1.0)
        };
        if let Some(watched) = self.watched.filter(|_| !self.glances.is_multiple_of(3)) {
            if is_in_view(&watched) {
                self.glance(situation, watched, &players[watched]);
            }
        } else if let Some(next) =
            (1..=players.len()).map(|step| (self.scanned + step) % players.len()).find(is_in_view)
        {
            self.scanned = next;
            self.glance(situation, next, &players[next]);
        }
    }

    fn glance(&mut self, situation: &Situation, index: usize, other: &Player) {
        let Situation { me, arena, now, .. } = *situation;
        let [head, chest] = [Zone::Head, Zone::Chest].map(|zone| other.centre_of(zone, arena.scale()));
        if !arena.is_clear(me.body.eye(), head) {
            return;
        }
        let chest = arena.is_clear(me.body.eye(), chest).then_some(chest);
        let earlier = self.contacts[index].and_then(|contact| contact.sighting);
        let first_at =
            earlier.filter(|seen| now - seen.last_at < EXPECTED_TICKS).map_or(now, |seen| seen.first_at);
        let sighting = Sighting { head, chest, velocity: other.body.velocity, first_at, last_at: now };
        let feet = other.body.position;
        self.contacts[index] =
            Some(Contact { player: index, feet, noticed_at: now, sighting: Some(sighting) });
        self.latest = index;

        let distance = |feet: Vec3| feet.distance_squared(me.body.position);
        let watched = self.watched.and_then(|watched| self.contacts[watched]);
        if watched.is_none_or(|watched| 4.0 * distance(feet) < distance(watched.feet)) {
            self.watched = Some(index);
        }
    }

    /// A sound gives a place that is off by up to a tenth of its distance.
    pub fn hear(&mut self, event: &Event, players: &[Player], now: u32, random: &mut Random) {
        let (source, range) = match *event {
            Event::Attacked { player, weapon, .. } if weapon.is_gun() => (player, SHOT_RANGE),
            Event::Stepped(player) | Event::Reloading(player) => (player, STEP_RANGE),
            Event::Hurt { victim, attacker: Some(attacker), .. } if victim == self.owner => {
                (attacker, f32::MAX)
            }
            // The kill feed tells everyone.
            Event::Killed(kill) => {
                self.contacts[kill.victim] = None;
                self.watched.take_if(|watched| *watched == kill.victim);
                return;
            }
            _ => return,
        };
        let (me, other) = (&players[self.owner], &players[source]);
        if other.team == me.team || !me.is_alive() || !other.is_alive() || self.watched == Some(source) {
            return;
        }
        let distance = (other.body.position - me.body.position).norm();
        if distance < range {
            let error = random.scatter() * (0.1 * distance);
            let feet = other.body.position + vec3(error.x, 0.0, error.y);
            let sighting = self.contacts[source].and_then(|contact| contact.sighting);
            self.contacts[source] = Some(Contact { player: source, feet, noticed_at: now, sighting });
            // A far sound does not take its mind off a near one.
            let is_pressing = |own: Contact| {
                now - own.noticed_at < TICK_RATE && (own.feet - me.body.position).norm() < distance
            };
            if !self.latest().is_some_and(is_pressing) {
                self.latest = source;
            }
        }
    }
}
