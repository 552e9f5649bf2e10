//! A saved game, which outlives changes to its campaign.

use alloc::{format, string::String, vec::Vec};

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::campaign::{Spot, ThingKind};
use crate::enemy::Mode;
use crate::floor::RADIUS;
use crate::*;

/// A game as it is stored. Its layout must never change: `exact` is the place for anything new.
///
/// It holds the state twice. The campaign that it was saved from gets every bit back, and an edited one gets all
/// that it still has a name for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Save {
    /// The title of the room that it was saved in.
    pub room_title: String,
    /// How long the game had been played.
    pub ticks: u32,
    fingerprint: u64,
    exact: Vec<u8>,
    room: String,
    position: Vec3,
    yaw: f32,
    health: u8,
    weapon: Option<String>,
    items: Vec<(String, u16)>,
    facts: Vec<String>,
    notes: Vec<String>,
    defeated: Vec<String>,
}

/// What a [`Save`] gives back.
#[derive(Clone, Debug, PartialEq)]
pub struct Restored {
    /// The game, with the one who saved it as player 0, and nobody else present.
    pub state: State,
    /// What the save had that the campaign no longer has, such as `the item crank`.
    pub lost: Vec<String>,
}

impl Save {
    /// Saves a game as `player` sees it. `fingerprint` is the campaign's.
    pub fn new(campaign: &Campaign, fingerprint: u64, state: &State, player: usize) -> Self {
        let mut state = state.clone();
        state.players.swap(0, player);
        state.bodies.swap(0, player);
        for other in 1..MOST_PLAYERS {
            state.leave(campaign, other, &mut Vec::new());
        }
        let exact = postcard::to_allocvec(&state).expect("every length is known");
        // A place in a script has no name.
        state.finish_script(campaign, 0, &mut Vec::new());
        let (story, body) = (&state.story, &state.bodies[0]);
        let items = campaign.item_ids().filter(|&item| story.has(item));
        let facts =
            campaign.fact_ids().skip(campaign.items.len()).filter(|fact| story.facts.get(fact.index()));
        let defeated = campaign.enemy_ids().filter(|id| state.enemies[id.index()].mode == Mode::Defeated);
        Self {
            room_title: campaign[body.room].title.clone(),
            ticks: state.ticks,
            fingerprint,
            exact,
            room: campaign[body.room].name.clone(),
            position: body.position,
            yaw: body.yaw,
            health: state.players[0].health,
            weapon: state.players[0].weapon.map(|item| campaign[item].name.clone()),
            items: items.map(|item| (campaign[item].name.clone(), story.count(item))).collect(),
            facts: facts.map(|fact| campaign[fact].clone()).collect(),
            notes: story.notes.iter().map(|&note| campaign[note].clone()).collect(),
            defeated: defeated.map(|id| campaign[id].name.clone()).collect(),
        }
    }

    /// Opens it in a campaign that has this fingerprint.
    pub fn restore(&self, campaign: &Campaign, fingerprint: u64) -> Restored {
        let exact = postcard::from_bytes::<State>(&self.exact).ok();
        match exact.filter(|state| fingerprint == self.fingerprint && state.check(campaign).is_ok()) {
            Some(state) => Restored { state, lost: Vec::new() },
            None => self.restore_by_name(campaign),
        }
    }

    fn restore_by_name(&self, campaign: &Campaign) -> Restored {
        let mut state = State { ticks: self.ticks, ..State::new(campaign) };
        let mut lost = Vec::new();
        let item_named = |name: &String| campaign.item_ids().find(|&item| campaign[item].name == *name);
        state.bodies[0] = Body::at(self.spot(campaign).unwrap_or_else(|| {
            lost.push(format!("the room {}", self.room));
            campaign.start
        }));
        for &(item, count) in &campaign.carried {
            state.story.take(item, count);
        }
        for (name, count) in &self.items {
            match item_named(name) {
                Some(item) => state.story.give(campaign, item, *count),
                None => lost.push(format!("the item {name}")),
            }
        }
        for name in &self.facts {
            match campaign.facts.iter().position(|own| own == name) {
                Some(fact) => state.story.facts.set(fact, true),
                None => lost.push(format!("the {name}")),
            }
        }
        for text in &self.notes {
            match campaign.note_ids().find(|&note| campaign[note] == *text) {
                Some(note) if state.story.notes.contains(&note) => {}
                Some(note) => state.story.notes.push(note),
                None => lost.push(format!("the note \"{text}\"")),
            }
        }
        for id in campaign.enemy_ids().filter(|&id| self.defeated.contains(&campaign[id].name)) {
            state.enemies[id.index()].begin(Mode::Defeated, 0);
            if let Some(fact) = campaign[id].sets {
                state.story.facts.set(fact.index(), true);
            }
        }
        state.players[0] = Player {
            is_present: true,
            has_played: true,
            health: self.health.clamp(1, FULL_HEALTH),
            weapon: self.weapon.as_ref().and_then(item_named),
            ..Player::default()
        };
        Restored { state, lost }
    }

    /// Where the player stood, or by a door of that room if there is now no floor there.
    fn spot(&self, campaign: &Campaign) -> Option<Spot> {
        let room = campaign.room_ids().find(|&room| campaign[room].name == self.room)?;
        let floor = &campaign[room].floor;
        let is_in_range = body::is_in_range(self.position, self.yaw);
        let point = if is_in_range && floor.clearance(self.position.xz()) > 0.85 * RADIUS {
            self.position.xz()
        } else {
            let door = campaign[room].thing_ids().find(|&id| matches!(campaign[id].kind, ThingKind::Door(_)));
            door.map_or(floor.waypoints[0], |door| campaign[door].approach)
        };
        let yaw = if is_in_range { self.yaw } else { 0.0 };
        Some(Spot { room, position: Vec3::new(point.x, floor.height(point), point.y), yaw })
    }
}
