//! What a script is told.

use alloc::vec::Vec;

use grapnel_script::{Script, TableId, Value};
use grapnel_sim::DT;

use crate::{Kill, Player};

/// One of the `events` that a script is given.
#[derive(Clone, Copy)]
pub enum Happening {
    Start,
    Time,
    Kill(Kill),
    Choice(usize),
}

/// The tables that are filled again for each call.
pub struct Facts {
    game: TableId,
    player_list: TableId,
    players: Vec<TableId>,
}

/// Scripts count from one.
fn id(index: usize) -> Value {
    Value::Number(index as f32 + 1.0)
}

fn kept_table(script: &mut Script) -> TableId {
    let table = script.new_table();
    script.keep(table);
    table
}

impl Facts {
    pub fn new(script: &mut Script) -> Self {
        Self { game: kept_table(script), player_list: kept_table(script), players: Vec::new() }
    }

    /// Gives the arguments of `update`.
    pub fn write(
        &mut self,
        script: &mut Script,
        players: &[Player],
        happenings: &[Happening],
        now: u32,
    ) -> [Value; 2] {
        self.players.resize_with(players.len(), || kept_table(script));
        for (index, (player, &table)) in players.iter().zip(&self.players).enumerate() {
            script.set(table, "id", id(index));
            script.set(table, "team", id(player.team));
            script.set(table, "alive", player.is_alive());
            script.set(
                table,
                "dead_for",
                if player.is_alive() { 0.0 } else { (now - player.died_at) as f32 * DT },
            );
            script.set(table, "score", player.score as f32);
            script.set(table, "choice", player.choice.id());
            script.set(table, "health", player.health);
            script.set(table, "name", player.name);
        }
        script.set_items(self.player_list, self.players.iter().map(|&table| table.into()));
        script.set(self.game, "players", self.player_list);
        script.set(self.game, "time", now as f32 * DT);

        let events: Vec<Value> =
            happenings.iter().map(|&happening| describe(script, happening).into()).collect();
        let list = script.new_table();
        script.set_items(list, events);
        [self.game.into(), list.into()]
    }
}

fn describe(script: &mut Script, happening: Happening) -> TableId {
    let table = script.new_table();
    let kind = match happening {
        Happening::Start => "start",
        Happening::Time => "time",
        Happening::Choice(player) => {
            script.set(table, "player", id(player));
            "choice"
        }
        Happening::Kill(kill) => {
            script.set(table, "victim", id(kill.victim));
            script.set(table, "killer", kill.killer.map_or(Value::Nil, id));
            script.set(table, "weapon", kill.weapon.map_or(Value::Nil, |weapon| weapon.id().into()));
            script.set(table, "headshot", kill.is_headshot);
            "kill"
        }
    };
    script.set(table, "kind", kind);
    table
}
