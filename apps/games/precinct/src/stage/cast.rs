//! Animates the players, the people and the enemies from the state.

use alloc::format;

use glam::Vec3Swizzles;
use grapnel_runtime::prelude::*;
use precinct_rules::body::{self, Activity};
use precinct_rules::campaign::ThingKind;
use precinct_rules::enemy::Mode;
use precinct_rules::script::Op;
use precinct_rules::{EnemyId, Happening, MOST_PLAYERS, PersonId, RoomId, ThingId};

use super::figure::{Actor, Figure, Motion};
use crate::Game;

/// Seconds from the start of a player's swing until it lands.
const SWING_SECONDS: f32 = 0.22;
/// Radians a second at which a person turns to a player.
const TURN_SPEED: f32 = 4.0;

/// Someone who stands in a room.
pub struct Bystander {
    pub thing: ThingId,
    pub person: PersonId,
    pose: Option<ClipId>,
    pub actor: Actor,
}

pub struct Cast {
    /// In the order of the campaign's people, and of its kinds of enemy.
    pub people: Vec<Figure>,
    pub enemy_kinds: Vec<Figure>,
    /// In the order of the state's.
    pub players: Vec<Actor>,
    pub enemies: Vec<Actor>,
    pub bystanders: Vec<Bystander>,
}

impl Cast {
    pub fn load(host: &Host, game: &Game) -> Result<Self> {
        let campaign = &game.campaign;
        let people =
            campaign.people.iter().map(|person| Figure::load(host, &format!("person/{}", person.name)));
        let people: Vec<Figure> = people.collect::<Result<_>>()?;
        let kinds =
            campaign.enemy_kinds.iter().map(|kind| Figure::load(host, &format!("enemy/{}", kind.name)));
        let mut bystanders = Vec::new();
        for thing in campaign.thing_ids() {
            if let ThingKind::Person(person, pose) = &campaign[thing].kind {
                let (figure, spot) = (&people[person.index()], campaign[thing].spot);
                let pose = pose.as_ref().map(|name| figure.model.clip(name)).transpose()?;
                let motion = pose.map_or(Motion::Going(0.0), Motion::Posing);
                let actor =
                    Actor::new(figure, spot.position, spot.yaw, motion, 4.0 * math::chance(thing.0.into()));
                bystanders.push(Bystander { thing, person: *person, pose, actor });
            }
        }
        let enemy_kinds = kinds.collect::<Result<_>>()?;
        let mut cast = Self { people, enemy_kinds, players: Vec::new(), enemies: Vec::new(), bystanders };
        cast.reset(game);
        Ok(cast)
    }

    /// Takes up a state that does not follow from the last.
    pub fn reset(&mut self, game: &Game) {
        const LONG_AGO: f32 = 3.0;
        let Game { campaign, state, .. } = game;
        let player = |number: usize| {
            let (figure, body) = (&self.people[campaign.player(number).index()], &state.bodies[number]);
            Actor::new(figure, body.position, body.yaw, player_motion(game, number), LONG_AGO)
        };
        self.players = (0..MOST_PLAYERS).map(player).collect();
        let enemy = |id: EnemyId| {
            let (figure, enemy) = (&self.enemy_kinds[campaign[id].kind.index()], &state.enemies[id.index()]);
            Actor::new(figure, enemy.position, enemy.yaw, enemy_motion(game, id, 0.0), LONG_AGO)
        };
        self.enemies = campaign.enemy_ids().map(enemy).collect();
    }

    pub fn tick(&mut self, game: &Game) {
        let Game { campaign, state, events, .. } = game;
        let is_seen = |room: RoomId| state.present().any(|player| state.bodies[player].room == room);
        for number in state.present() {
            let (figure, body) = (&self.people[campaign.player(number).index()], &state.bodies[number]);
            if events
                .iter()
                .any(|event| usize::from(event.player) == number && event.what == Happening::Swung)
            {
                self.players[number].restart(figure, Motion::Striking(SWING_SECONDS));
            }
            self.players[number].tick(figure, body.position, body.yaw, player_motion(game, number));
        }
        for id in campaign.enemy_ids().filter(|&id| is_seen(campaign[id].spot.room)) {
            let (enemy, actor) = (&state.enemies[id.index()], &mut self.enemies[id.index()]);
            let motion = enemy_motion(game, id, actor.speed_to(enemy.position));
            actor.tick(&self.enemy_kinds[campaign[id].kind.index()], enemy.position, enemy.yaw, motion);
        }
        for Bystander { thing, person, pose, actor } in &mut self.bystanders {
            let spot = campaign[*thing].spot;
            if !is_seen(spot.room) {
                continue;
            }
            let mut here = state.present().filter(|&player| state.bodies[player].room == spot.room);
            let is_speaking = here.clone().any(|player| speaker(game, player) == Some(*person));
            let listener = here
                .find(|&player| state.players[player].talk.is_some_and(|talk| talk.thing == Some(*thing)));
            let goal = listener
                .filter(|_| pose.is_none())
                .map(|player| state.bodies[player].position - spot.position);
            let yaw =
                body::turned(actor.yaw(), goal.map_or(spot.yaw, |way| body::yaw_of(way.xz())), TURN_SPEED);
            let motion =
                pose.map_or(if is_speaking { Motion::Talking } else { Motion::Going(0.0) }, Motion::Posing);
            actor.tick(&self.people[person.index()], spot.position, yaw, motion);
        }
    }
}

/// Who speaks the line that a player is reading.
fn speaker(Game { campaign, state, .. }: &Game, player: usize) -> Option<PersonId> {
    match campaign[state.players[player].talk?.op] {
        Op::Say(speaker, _) => speaker,
        _ => None,
    }
}

fn player_motion(game: &Game, number: usize) -> Motion {
    let Game { campaign, state, .. } = game;
    let body = &state.bodies[number];
    let thing = state.players[number].talk.and_then(|talk| talk.thing);
    match body.activity {
        Activity::Down => Motion::Falling,
        Activity::Reeling => Motion::Reeling,
        Activity::Attacking if state.weapon(campaign, number).1.ammo.is_none() => {
            Motion::Striking(SWING_SECONDS)
        }
        Activity::Attacking | Activity::Aiming => Motion::Aiming,
        Activity::TurningRound => Motion::Going(body::WALK_SPEED),
        _ if speaker(game, number) == Some(campaign.player(number)) => Motion::Talking,
        _ if thing
            .is_some_and(|id| matches!(campaign[id].kind, ThingKind::Pickup(_) | ThingKind::Door(_))) =>
        {
            Motion::Reaching
        }
        Activity::Free | Activity::Entering => Motion::Going(body.speed),
    }
}

fn enemy_motion(Game { campaign, state, .. }: &Game, id: EnemyId, speed: f32) -> Motion {
    let kind = &campaign[campaign[id].kind];
    match state.enemies[id.index()].mode {
        Mode::Waiting => Motion::Going(0.0),
        // A guest's copy of the state moves in jerks, which the stride should not follow.
        Mode::Following => Motion::Going(if speed > 0.0 { kind.speed } else { 0.0 }),
        Mode::Striking | Mode::Recovering => Motion::Striking(f32::from(kind.windup) * DT),
        Mode::Staggering => Motion::Reeling,
        Mode::Defeated => Motion::Falling,
    }
}
