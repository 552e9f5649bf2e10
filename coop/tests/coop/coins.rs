//! The smallest game that needs all of a session: players walk along a line and pick coins up, while a ghost paces.

use grapnel_coop::{Identity, MOST_PLAYERS, Players, Rules};
use serde::{Deserialize, Serialize};

/// How far a player walks in a tick, and reaches.
pub const STEP: f32 = 0.0625;
const REACH: f32 = 1.0;
const END: f32 = 1_000.0;

pub struct Coins {
    pub places: Vec<f32>,
    pub version: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub players: [Option<f32>; MOST_PLAYERS],
    pub ghost: f32,
    pub taken: Vec<bool>,
    pub purse: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub walk: i8,
    pub take: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Reached { player: usize },
    Took { player: usize },
}

impl Coins {
    pub fn new() -> Self {
        Self { places: vec![0.5, 4.0, 8.0, 500.0], version: 1 }
    }

    pub fn start(&self) -> State {
        State { players: [None; _], ghost: 0.0, taken: vec![false; self.places.len()], purse: 0 }
    }
}

impl Rules for Coins {
    type State = State;
    type Intent = Intent;
    type Event = Event;

    fn identity(&self) -> Identity {
        Identity { version: self.version, content: self.places.len() as u64 }
    }

    fn join(&self, state: &mut State, player: usize) {
        state.players[player] = Some(0.0);
    }

    fn leave(&self, state: &mut State, player: usize) {
        state.players[player] = None;
    }

    fn act(&self, state: &mut State, player: usize, intent: Intent, events: &mut Vec<Event>) {
        let Some(place) = &mut state.players[player] else { return };
        *place = (*place + STEP * f32::from(intent.walk.signum())).clamp(-END, END);
        let Some(coin) = intent.take.map(usize::from) else { return };
        events.push(Event::Reached { player });
        if self.places.get(coin).is_some_and(|own| (own - *place).abs() <= REACH) && !state.taken[coin] {
            state.taken[coin] = true;
            state.purse = state.purse.saturating_add(1);
            events.push(Event::Took { player });
        }
    }

    fn advance(&self, state: &mut State, _: &mut Vec<Event>) {
        state.ghost = (state.ghost + STEP) % END;
    }

    fn interpolate(&self, view: &mut State, [from, to]: [&State; 2], share: f32, own: Players) {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        view.ghost = mix(from.ghost, to.ghost);
        for player in (0..MOST_PLAYERS).filter(|&player| !own.contains(player)) {
            view.players[player] = to.players[player].map(|to| mix(from.players[player].unwrap_or(to), to));
        }
    }

    fn is_valid(&self, state: &State) -> bool {
        let mut places = state.players.iter().flatten().chain([&state.ghost]);
        state.taken.len() == self.places.len() && places.all(|place| place.abs() <= END)
    }

    fn is_valid_event(&self, event: &Event) -> bool {
        let (Event::Reached { player } | Event::Took { player }) = event;
        *player < MOST_PLAYERS
    }

    fn is_predicted(&self, event: &Event) -> bool {
        matches!(event, Event::Reached { .. })
    }
}
