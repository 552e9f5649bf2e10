//! Runs scripts.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::body::Activity;
use crate::campaign::Spot;
use crate::enemy::Mode;
use crate::script::Op;
use crate::*;

/// Ticks after a door in which a player stands still, while the picture fades in.
const ENTERING_TICKS: u16 = 12;
/// How many answers a script is given on behalf of a player who has gone.
const MOST_ANSWERS: usize = 1000;

/// A script that is waiting for a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Talk {
    /// What the player is being shown. It is one that [waits](Op::waits).
    pub op: OpId,
    /// The thing that they used, which nobody else can use meanwhile.
    pub thing: Option<ThingId>,
    /// The camera that the script has cut to.
    pub camera: Option<CameraId>,
}

impl Talk {
    pub(crate) fn fits(self, campaign: &Campaign) -> bool {
        campaign.ops.get(self.op.index()).is_some_and(Op::waits)
            && self.thing.is_none_or(|thing| thing.index() < campaign.things.len())
            && self.camera.is_none_or(|camera| camera.index() < campaign.cameras.len())
    }
}

impl State {
    pub(crate) fn start_script(
        &mut self,
        campaign: &Campaign,
        player: usize,
        op: OpId,
        thing: Option<ThingId>,
        events: &mut Vec<Event>,
    ) {
        self.players[player].talk = self.run(campaign, player, Talk { op, thing, camera: None }, events);
    }

    /// Moves a waiting script on, if `command` is an answer to what it shows.
    pub(crate) fn answer(
        &mut self,
        campaign: &Campaign,
        player: usize,
        command: Command,
        events: &mut Vec<Event>,
    ) {
        let Some(talk) = self.players[player].talk else { return };
        let facts = &self.story.facts;
        let next = match (&campaign[talk.op], command) {
            (Op::Say(..) | Op::Show(..), Command::Next) => Some(talk.op.next()),
            (Op::Choose(list), Command::Leave) if list.can_be_left(facts) => Some(list.after),
            (Op::Choose(list), Command::Choose(row)) => {
                let Some(choice) =
                    list.choices.get(usize::from(row)).filter(|choice| choice.when.holds(facts))
                else {
                    return;
                };
                if let Some(question) = choice.question {
                    self.story.asked.set(question.into(), true);
                }
                Some(choice.script)
            }
            (Op::Lock(lock), Command::Dial(code)) if code == lock.code => Some(talk.op.next()),
            (Op::Lock(lock), Command::Dial(_)) => {
                events.push(self.event(player, Happening::Refused(Refusal::WrongCode)));
                Some(lock.wrong)
            }
            (Op::Lock(_), Command::Leave) => None,
            _ => return,
        };
        self.players[player].talk =
            next.and_then(|op| self.run(campaign, player, Talk { op, ..talk }, events));
    }

    /// Reads on for a player and leaves each list, so that nothing that the script was about to give is lost.
    pub(crate) fn finish_script(&mut self, campaign: &Campaign, player: usize, events: &mut Vec<Event>) {
        for _ in 0..MOST_ANSWERS {
            let Some(talk) = self.players[player].talk else { return };
            let command = match &campaign[talk.op] {
                Op::Choose(list) if !list.can_be_left(&self.story.facts) => break,
                Op::Choose(_) | Op::Lock(_) => Command::Leave,
                _ => Command::Next,
            };
            self.answer(campaign, player, command, events);
        }
        self.players[player].talk = None;
    }

    /// Runs a script until it waits or ends.
    fn run(
        &mut self,
        campaign: &Campaign,
        player: usize,
        mut talk: Talk,
        events: &mut Vec<Event>,
    ) -> Option<Talk> {
        loop {
            let mut next = talk.op.next();
            let mut happening = None;
            match campaign[talk.op] {
                Op::Choose(ref list) if list.shown(&self.story.facts).next().is_none() => next = list.after,
                Op::Say(..) | Op::Show(..) | Op::Choose(_) | Op::Lock(_) => return Some(talk),
                Op::Unless(ref condition, _) if condition.holds(&self.story.facts) => {}
                Op::Unless(_, target) | Op::Jump(target) => next = target,
                Op::Set(fact, value) => self.story.facts.set(fact.index(), value),
                Op::Give(item, count) => {
                    self.story.give(campaign, item, count);
                    happening = Some(Happening::Got(item));
                }
                Op::Take(item, count) => self.story.take(item, count),
                Op::Note(note) if self.story.notes.contains(&note) => {}
                Op::Note(note) => {
                    self.story.notes.push(note);
                    happening = Some(Happening::Noted);
                }
                Op::Heal(amount) => {
                    let health = &mut self.players[player].health;
                    *health = health.saturating_add_signed(amount).clamp(1, FULL_HEALTH);
                    happening = Some(if amount < 0 { Happening::Hurt } else { Happening::Healed });
                }
                Op::Sound(sound) => happening = Some(Happening::Sound(sound)),
                Op::Camera(camera) => talk.camera = camera,
                Op::Go(spot) => {
                    self.enter(campaign, player, spot);
                    talk = Talk { thing: None, camera: None, ..talk };
                    next = campaign[spot.room].enter;
                }
                Op::End(ending) => {
                    self.outcome = Some(Outcome::Ended(ending));
                    return None;
                }
                Op::Stop => return None,
            }
            events.extend(happening.map(|what| self.event(player, what)));
            talk.op = next;
        }
    }

    fn enter(&mut self, campaign: &Campaign, player: usize, spot: Spot) {
        // Enemies that were left at a door would otherwise strike before the picture has faded in.
        if !self.present().any(|other| self.bodies[other].room == spot.room) {
            for id in campaign[spot.room].enemy_ids() {
                let enemy = &mut self.enemies[id.index()];
                if enemy.mode != Mode::Defeated {
                    *enemy = enemy::Enemy { health: enemy.health, ..enemy::Enemy::new(campaign, id) };
                }
            }
        }
        self.bodies[player] = Body::at(spot);
        self.bodies[player].begin(Activity::Entering, ENTERING_TICKS);
    }
}
