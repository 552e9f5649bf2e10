//! Plays a campaign by one of its plans, through a player's inputs.
//!
//! [`Autopilot::next_deed`] finds the plan's step from the state alone, so it goes on after a load. [`Autopilot::advise`]
//! says which way to push and what to press for any deed.

mod menus;
mod travel;

use grapnel_runtime::prelude::*;
use precinct_rules::campaign::{ItemKind, ThingKind};
use precinct_rules::enemy::Mode;
use precinct_rules::plan::{Deed, Place, Plan};
use precinct_rules::script::Op;
use precinct_rules::{Campaign, Command, EndingId, EnemyId, ItemId};

use crate::local::{Key, LocalPlayer};
use crate::{Game, controls};

/// The health under which it takes a health item.
const LOW_HEALTH: u8 = 50;

/// What a player should do with their hands in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Advice {
    /// Right and up the screen.
    pub stick: Vec2,
    /// Whether to hold the run button.
    pub runs: bool,
    /// Whether to hold the aim button.
    pub aims: bool,
    /// What to press.
    pub press: Option<Press>,
    /// The cell that the presses are for, which a finger could tap instead.
    pub goal: Option<Key>,
}

/// A press of a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    /// Uses, attacks, or chooses in a menu.
    Use,
    /// Goes back in a menu.
    Back,
    /// Opens or closes the inventory.
    Items,
    /// Moves a menu's cursor, right and up.
    Step([i8; 2]),
}

impl Advice {
    fn press(press: Press) -> Self {
        Self { press: Some(press), ..Self::default() }
    }

    /// Fills in the input of a player who does as it says.
    pub fn imitate(self, input: &mut Input) {
        input.movement = self.stick;
        for (action, is_held) in [(controls::RUN, self.runs), (controls::AIM, self.aims)] {
            if is_held {
                // Another of an action's buttons may mean something else in a menu.
                input.hold(action.buttons()[0]);
            }
        }
        if let Some(press) = self.press {
            input.press(match press {
                Press::Use => Button::Enter,
                Press::Back => Button::Backspace,
                Press::Items => Button::Tab,
                Press::Step([0, 1]) => Button::ArrowUp,
                Press::Step([0, _]) => Button::ArrowDown,
                Press::Step([1, _]) => Button::ArrowRight,
                Press::Step(_) => Button::ArrowLeft,
            });
        }
    }
}

/// Plays for one player.
#[derive(Clone, Debug, Default)]
pub struct Autopilot {
    /// The place of its plan among the campaign's.
    plan: usize,
    /// Where it is going, the point that it is walking straight to, and the ticks until it looks for a better one.
    leg: Option<(Vec2, Vec2, u32)>,
    /// Ticks for which it goes on turning to a thing that it has come to.
    turning: u32,
    /// Ticks until its next press, since a thumb is only so quick.
    rest: u32,
}

impl Autopilot {
    /// One that plays to the ending with this name, or else by the campaign's first plan.
    pub fn new(campaign: &Campaign, ending: Option<EndingId>) -> Self {
        let plan = campaign.plans.iter().position(|plan| Some(plan.ending) == ending);
        Self { plan: plan.unwrap_or(0), ..Self::default() }
    }

    /// The plan that it follows.
    pub fn plan<'a>(&self, campaign: &'a Campaign) -> Option<&'a Plan> {
        campaign.plans.get(self.plan)
    }

    /// What the plan has a player do in the game's state, if that state is on the plan.
    pub fn next_deed(&self, Game { campaign, state, .. }: &Game, player: usize) -> Option<Deed> {
        let op = state.players[player].talk.map(|talk| talk.op);
        if op.is_some_and(|op| matches!(campaign[op], Op::Say(..) | Op::Show(..))) {
            return None;
        }
        let (facts, place) = (state.story.facts.digest(), Place { room: state.bodies[player].room, op });
        let steps = &campaign.plans.get(self.plan)?.steps;
        let step = steps.iter().find(|step| step.facts == facts && step.place == place).map(|step| step.deed);
        // Enemies may fall in another order than the plan's, which the story does not mind.
        let is_planned = |&id: &EnemyId| steps.iter().any(|step| step.deed == Deed::Defeat(id));
        step.or_else(|| state.threats(campaign, place.room).find(is_planned).map(Deed::Defeat))
    }

    /// What to do toward a deed. On the way it reads lines, fights, heals and makes room. With no deed it stands, and
    /// does only those.
    pub fn advise(&mut self, game: &Game, local: &LocalPlayer, deed: Option<Deed>) -> Advice {
        let foe = foe(game, local.number, deed);
        let command = match deed {
            Some(Deed::Command(command))
                if foe.is_none() || game.state.players[local.number].talk.is_some() =>
            {
                Some(command)
            }
            _ => None,
        };
        let errand = errand(game, local.number, foe, command).or(command);
        let mut advice = match (foe, errand) {
            _ if !local.is_walking() => menus::advise(game, local, errand),
            (_, Some(command @ (Command::Use(thing) | Command::UseOn(_, thing)))) => {
                let press = if command == Command::Use(thing) { Press::Use } else { Press::Items };
                self.approach(game, local, thing, press)
            }
            (_, Some(_)) => Advice::press(Press::Items),
            (Some(foe), None) => self.fight(game, local, foe),
            (None, None) => Advice::default(),
        };
        self.rest = self.rest.saturating_sub(1);
        advice.press = advice.press.filter(|_| self.rest == 0);
        if advice.press.is_some() {
            self.rest = 8;
        }
        advice
    }
}

/// The nearest enemy to fight. One whose defeat would change the story is fought only when the plan says so.
fn foe(Game { campaign, state, .. }: &Game, player: usize, deed: Option<Deed>) -> Option<EnemyId> {
    let body = &state.bodies[player];
    let foes = state.threats(campaign, body.room).filter(|&id| {
        let is_after_us = state.enemies[id.index()].mode != Mode::Waiting;
        match deed {
            Some(Deed::Defeat(own)) => own == id || is_after_us,
            _ => is_after_us && campaign[id].sets.is_none(),
        }
    });
    let distance = |id: &EnemyId| state.enemies[id.index()].position.distance_squared(body.position);
    foes.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// What must be done in the inventory before anything else.
fn errand(game: &Game, player: usize, foe: Option<EnemyId>, command: Option<Command>) -> Option<Command> {
    let Game { campaign, state, .. } = game;
    let mut carried = state.story.in_slots(campaign);
    if state.players[player].talk.is_some() {
        return None;
    }
    if let Some(cure) = carried.clone().find(|&item| matches!(campaign[item].kind, ItemKind::Heals(_)))
        && (1..LOW_HEALTH).contains(&state.players[player].health)
    {
        return Some(Command::Apply(cure));
    }
    if foe.is_some() {
        let power = |item: ItemId| match campaign[item].kind {
            ItemKind::Weapon(weapon) if weapon.ammo.is_none_or(|ammo| state.story.has(ammo)) => {
                Some((weapon.damage, item))
            }
            _ => None,
        };
        let (best, wielded) =
            (carried.filter_map(power).max().map(|(_, item)| item), state.weapon(campaign, player).0);
        return best.or(wielded).filter(|_| best != wielded).map(Command::Apply);
    }
    match command? {
        Command::Use(thing) if matches!(campaign[thing].kind, ThingKind::Pickup(item) if !state.story.has_room_for(campaign, item)) => {
            carried.find(|&item| campaign[item].kind.is_supply()).map(Command::Discard)
        }
        _ => None,
    }
}
