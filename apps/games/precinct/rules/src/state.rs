//! The whole of a game, as one value.

use alloc::vec::Vec;

use glam::Vec3Swizzles;
use grapnel_sim::math;
use serde::{Deserialize, Serialize};

use crate::body::{self, RUN_SPEED};
use crate::campaign::ItemKind;
use crate::enemy::Enemy;
use crate::{Body, Campaign, EndingId, Event, Happening, Intent, ItemId, MOST_PLAYERS, Story, Talk};

/// The health of a player who is unhurt.
pub const FULL_HEALTH: u8 = 100;

/// All that changes in a game. It can be saved and sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// What the players have done and found.
    pub story: Story,
    /// How the game has ended.
    pub outcome: Option<Outcome>,
    /// The slowly changing part of each player.
    pub players: [Player; MOST_PLAYERS],
    /// Where each player is.
    pub bodies: [Body; MOST_PLAYERS],
    /// One for each of [`Campaign::enemies`].
    pub enemies: Vec<Enemy>,
    /// How long the game has been played.
    pub ticks: u32,
}

/// How a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// In one of the campaign's endings.
    Ended(EndingId),
    /// Every player is down.
    Died,
}

/// One player, apart from where they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// Whether they are in the game now.
    pub is_present: bool,
    /// Whether they have ever been.
    pub has_played: bool,
    /// Up to [`FULL_HEALTH`]. At zero they are down.
    pub health: u8,
    /// What they wield, for as long as it is in the inventory.
    pub weapon: Option<ItemId>,
    /// The script that is waiting for them.
    pub talk: Option<Talk>,
    /// Whether they are looking at a menu.
    pub is_in_menu: bool,
}

impl Player {
    /// Whether enemies can notice and hurt them.
    pub fn is_exposed(&self) -> bool {
        self.is_present && self.health > 0 && self.talk.is_none() && !self.is_in_menu
    }
}

/// A state that no game of the campaign can be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the state does not fit the campaign")]
pub struct InvalidState;

impl State {
    /// A game that nobody has joined yet.
    pub fn new(campaign: &Campaign) -> Self {
        Self {
            story: Story::new(campaign),
            outcome: None,
            players: [Player::default(); MOST_PLAYERS],
            bodies: [Body::at(campaign.start); MOST_PLAYERS],
            enemies: campaign.enemy_ids().map(|id| Enemy::new(campaign, id)).collect(),
            ticks: 0,
        }
    }

    /// One whole tick: [`Self::act`] for each player who has an intent, and then [`Self::advance`].
    pub fn step(&mut self, campaign: &Campaign, intents: &[Intent], events: &mut Vec<Event>) {
        for (player, &intent) in intents.iter().enumerate() {
            self.act(campaign, player, intent, events);
        }
        self.advance(campaign, events);
    }

    /// One tick of all but the players.
    pub fn advance(&mut self, campaign: &Campaign, events: &mut Vec<Event>) {
        if self.outcome.is_some() {
            return;
        }
        self.ticks = self.ticks.wrapping_add(1);
        self.move_enemies(campaign, events);
        if self.present().next().is_some() && self.present().all(|player| self.players[player].health == 0) {
            self.outcome = Some(Outcome::Died);
        }
    }

    /// The numbers of the players who are in the game.
    pub fn present(&self) -> impl Iterator<Item = usize> + Clone {
        (0..MOST_PLAYERS).filter(|&player| self.players[player].is_present)
    }

    /// Brings a player in, beside a companion or else where they last were. The first ever to join sees the opening.
    pub fn join(&mut self, campaign: &Campaign, player: usize, events: &mut Vec<Event>) {
        if self.players.get(player).is_none_or(|player| player.is_present) {
            return;
        }
        let is_first = !self.players.iter().any(|player| player.has_played);
        // Where they last were may be a place from which the others have since closed the way.
        let last = self.players.iter().position(|other| other.has_played);
        let guide = self.present().next().or(last.filter(|_| !self.players[player].has_played));
        if let Some(guide) = guide {
            self.bodies[player] = beside(campaign, &self.bodies[guide], player);
        }
        let own = &mut self.players[player];
        if !own.has_played {
            own.health = FULL_HEALTH;
            own.weapon = self
                .story
                .in_slots(campaign)
                .find(|&item| matches!(campaign[item].kind, ItemKind::Weapon(_)));
        }
        own.is_present = true;
        own.has_played = true;
        if is_first {
            self.start_script(campaign, player, campaign.opening, None, events);
        }
    }

    /// Takes a player out. A script of theirs first runs on as far as it can without them.
    pub fn leave(&mut self, campaign: &Campaign, player: usize, events: &mut Vec<Event>) {
        if player < MOST_PLAYERS {
            self.finish_script(campaign, player, events);
            self.players[player].is_present = false;
        }
    }

    /// Checks a state that has come from outside. One that passes can be played and drawn without a panic.
    pub fn check(&self, campaign: &Campaign) -> Result<(), InvalidState> {
        let player_fits = |player: &Player| {
            player.health <= FULL_HEALTH
                && player.weapon.is_none_or(|item| item.index() < campaign.items.len())
                && player.talk.is_none_or(|talk| talk.fits(campaign))
        };
        let body_fits = |body: &Body| {
            body.room.index() < campaign.rooms.len()
                && body::is_in_range(body.position, body.yaw)
                && body.speed.abs() <= 2.0 * RUN_SPEED
        };
        let fits = self.story.fits(campaign)
            && !matches!(self.outcome, Some(Outcome::Ended(ending)) if ending.index() >= campaign.endings.len())
            && self.players.iter().all(player_fits)
            && self.bodies.iter().all(body_fits)
            && self.enemies.len() == campaign.enemies.len()
            && self.enemies.iter().all(Enemy::is_in_range);
        if fits { Ok(()) } else { Err(InvalidState) }
    }

    pub(crate) fn event(&self, player: usize, what: Happening) -> Event {
        Event { player: player as u8, room: self.bodies[player].room, what }
    }
}

/// A body a step from `guide`, in a direction that depends on the player's number.
fn beside(campaign: &Campaign, guide: &Body, player: usize) -> Body {
    let floor = &campaign[guide.room].floor;
    let step = math::facing(guide.yaw + 1.6 * player as f32).xz() * 0.1;
    let position = (0..8).fold(guide.position, |feet, _| body::stepped(floor, feet, step));
    Body { room: guide.room, position, yaw: guide.yaw, ..Body::default() }
}
