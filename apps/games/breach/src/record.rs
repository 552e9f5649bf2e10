//! What is kept from one match to the next.

use breach_rules::{Sim, Weapon, Winner};
use grapnel_runtime::Saves;
use serde::{Deserialize, Serialize};

/// The player's totals.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Record {
    pub matches: u32,
    pub wins: u32,
    pub kills: u32,
}

impl Record {
    const SAVE: &str = "record";

    pub fn load(saves: &mut Saves) -> Self {
        let mut record = Self::default();
        saves.load(Self::SAVE, &mut record);
        record
    }

    /// Counts a match that is over.
    pub fn add(&mut self, saves: &mut Saves, sim: &Sim) {
        saves.update(Self::SAVE, self, |record| {
            record.matches = record.matches.saturating_add(1);
            record.wins = record.wins.saturating_add(has_won(sim).into());
            record.kills = record.kills.saturating_add(sim.players[0].kills);
        });
    }
}

pub fn has_won(sim: &Sim) -> bool {
    sim.standing.winner == Some(Winner::Team(sim.players[0].team))
}

/// What the player last chose in the lobby.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Preferences {
    /// Its place among the shipped rules.
    pub rules: usize,
    pub bots: usize,
    pub skill: usize,
    pub weapon: Weapon,
}

impl Preferences {
    const SAVE: &str = "match";
    pub const USUAL: Self = Self { rules: 0, bots: 7, skill: 1, weapon: Weapon::Rifle };

    pub fn load(saves: &mut Saves) -> Self {
        let mut preferences = Self::USUAL;
        saves.load(Self::SAVE, &mut preferences);
        preferences
    }

    pub fn save(self, saves: &mut Saves) {
        let mut saved = self;
        saves.update(Self::SAVE, &mut saved, |saved| *saved = self);
    }
}
