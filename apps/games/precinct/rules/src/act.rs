//! One tick of one player.

use alloc::vec::Vec;

use glam::Vec3Swizzles;

use crate::body::{self, Activity};
use crate::campaign::{ItemKind, ThingKind};
use crate::*;

/// Metres beyond a thing's reach from which it still works, since a guest's picture is a little behind.
const REACH_SLACK: f32 = 0.25;
/// The health with which a player gets up, when a companion has outlasted their fall.
const RECOVERED_HEALTH: u8 = 30;
/// Radians a second at which a player turns to what they are using.
const TURN_SPEED: f32 = 8.0;

impl State {
    /// One tick of one player. It does nothing for a player who is not there.
    pub fn act(&mut self, campaign: &Campaign, player: usize, intent: Intent, events: &mut Vec<Event>) {
        if self.outcome.is_some() || !self.players.get(player).is_some_and(|player| player.is_present) {
            return;
        }
        let (own, body) = (&mut self.players[player], &mut self.bodies[player]);
        own.is_in_menu = intent.is_in_menu;
        if own.health == 0 && body.wait == 0 {
            own.health = RECOVERED_HEALTH;
        }
        let is_free = own.is_exposed();
        body.step(campaign, &self.story, if is_free { intent.steer } else { Steer::default() });
        if let Some(thing) = own.talk.and_then(|talk| talk.thing) {
            let way = (campaign[thing].spot.position - body.position).xz();
            if way.length_squared() > 0.04 {
                body.yaw = body::turned(body.yaw, body::yaw_of(way), TURN_SPEED);
            }
        }
        match intent.command {
            Some(command) if own.talk.is_some() => self.answer(campaign, player, command, events),
            Some(command) if own.health > 0 => {
                if let Err(refusal) = self.carry_out(campaign, player, command, events) {
                    events.push(self.event(player, Happening::Refused(refusal)));
                }
            }
            _ => {}
        }
    }

    /// A command that the player could not have meant is ignored without a refusal.
    fn carry_out(
        &mut self,
        campaign: &Campaign,
        player: usize,
        command: Command,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        let has = |item| self.story.has(item);
        let (script, thing) = match command {
            Command::Use(id) if self.can_reach(campaign, player, id) => match campaign[id].kind {
                ThingKind::Pickup(item) if !self.story.has_room_for(campaign, item) => {
                    return Err(Refusal::NoRoom);
                }
                _ => (campaign[id].script, Some(id)),
            },
            Command::UseOn(item, id) if has(item) && self.can_reach(campaign, player, id) => {
                let found = campaign[id].with.iter().find(|(own, _)| *own == item);
                (found.ok_or(Refusal::NoUse)?.1, Some(id))
            }
            Command::Combine(a, b) if has(a) && has(b) => {
                (campaign.recipe(a, b).ok_or(Refusal::NoRecipe)?, None)
            }
            Command::Examine(item) if has(item) => match campaign[item].examine {
                Some(script) => (script, None),
                None => return Ok(()),
            },
            Command::Apply(item) if has(item) => return self.apply(campaign, player, item, events),
            Command::Discard(item) if has(item) && campaign[item].kind.is_supply() => {
                self.story.take(item, u16::MAX);
                return Ok(());
            }
            Command::Attack if self.bodies[player].activity == Activity::Aiming => {
                return self.attack(campaign, player, events);
            }
            _ => return Ok(()),
        };
        if thing.is_some()
            && self.players.iter().any(|other| other.talk.is_some_and(|talk| talk.thing == thing))
        {
            return Err(Refusal::InUse);
        }
        self.bodies[player].speed = 0.0;
        self.start_script(campaign, player, script, thing, events);
        Ok(())
    }

    fn can_reach(&self, campaign: &Campaign, player: usize, thing: ThingId) -> bool {
        let body = &self.bodies[player];
        campaign.things.get(thing.index()).is_some_and(|thing| {
            thing.spot.room == body.room
                && thing.distance(body.position) <= thing.reach + REACH_SLACK
                && thing.when.holds(&self.story.facts)
        })
    }

    fn apply(
        &mut self,
        campaign: &Campaign,
        player: usize,
        item: ItemId,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        let own = &mut self.players[player];
        let happening = match campaign[item].kind {
            ItemKind::Weapon(_) => {
                own.weapon = (own.weapon != Some(item)).then_some(item);
                Happening::Wielded
            }
            ItemKind::Heals(_) if own.health == FULL_HEALTH => return Err(Refusal::Unhurt),
            ItemKind::Heals(amount) => {
                own.health = own.health.saturating_add(amount).min(FULL_HEALTH);
                self.story.take(item, 1);
                Happening::Healed
            }
            _ => return Err(Refusal::NoUse),
        };
        events.push(self.event(player, happening));
        Ok(())
    }
}
