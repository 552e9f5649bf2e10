//! What a script can make happen.

use alloc::{format, string::String, string::ToString};

use grapnel_script::{Command, ScriptError, Value};

use crate::weapon::ticks;
use crate::{Ammo, Announcement, Event, Sim, Weapon, Winner};

pub const NAMES: [&str; 11] = [
    "spawn",
    "give",
    "disarm",
    "armour",
    "score",
    "freeze",
    "reset_map",
    "clock",
    "announce",
    "end_round",
    "end_match",
];

/// The longest time that a script may name, in seconds.
const DAY: f32 = 86_400.0;

/// A number from 1 to `count`, as an index.
fn index(value: &Value, count: usize, what: &str) -> Result<usize, String> {
    let index = value.as_index().filter(|&index| index < count);
    index.ok_or_else(|| format!("needs {what} from 1 to {count}, and got {value}"))
}

fn number(value: &Value, low: f32, high: f32) -> Result<f32, String> {
    let number = value.as_number().filter(|number| (low..=high).contains(number));
    number.ok_or_else(|| format!("needs a number from {} to {}, and got {value}", low as i32, high as i32))
}

fn weapon(value: &Value) -> Result<Weapon, String> {
    let found = Weapon::ALL.into_iter().find(|weapon| value.as_text() == Some(weapon.id()));
    found.ok_or_else(|| format!("needs one of {}, and got {value}", Weapon::ALL.map(Weapon::id).join(", ")))
}

impl Sim {
    /// Does what the script asked for in its last call.
    pub(super) fn run_commands(&mut self) -> Result<(), ScriptError> {
        for place in 0..self.rules.script.commands().len() {
            let Command { index, arguments, line } = self.rules.script.commands()[place].clone();
            let name = NAMES[index];
            self.run_command(name, &arguments)
                .map_err(|cause| self.rules.script.error(line, format!("{name} {cause}")))?;
        }
        Ok(())
    }

    fn run_command(&mut self, name: &str, [first, second, _]: &[Value; 3]) -> Result<(), String> {
        let count = self.players.len();
        let player = || index(first, count, "a player's id");
        let sides = if self.rules.has_teams { 2 } else { count };
        let winner = || first.is_true().then(|| index(first, sides, "a winner")).transpose();
        match name {
            "spawn" => self.spawn(player()?),
            "give" => self.give(player()?, weapon(second)?),
            "disarm" => {
                let player = &mut self.players[player()?];
                player.ammo = [None; 6];
                player.draw(Weapon::Knife);
            }
            "armour" => self.players[player()?].armour = number(second, 0.0, 100.0)?,
            "score" => {
                let score = &mut self.players[player()?].score;
                *score = score.saturating_add(number(second, -1e6, 1e6)? as i32);
            }
            "freeze" => {
                if core::mem::replace(&mut self.standing.is_frozen, first.is_true()) && !first.is_true() {
                    self.events.push(Event::Unfrozen);
                }
            }
            "reset_map" => self.reset_map(),
            "clock" => {
                self.standing.clock = first.is_true().then(|| number(first, 0.0, DAY)).transpose()?.map(ticks)
            }
            "announce" => {
                let seconds = if second.is_true() { number(second, 0.0, DAY)? } else { 3.0 };
                let ticks = [self.ticks, self.ticks + ticks(seconds)];
                self.standing.announcement = Some(Announcement { text: first.to_string().into(), ticks });
            }
            "end_round" => {
                let winner = winner()?;
                if let Some(team) = winner.filter(|_| self.rules.has_teams) {
                    self.standing.wins[team] += 1;
                }
                self.total_rounds += 1;
                self.events.push(Event::RoundEnded(winner));
            }
            _ => {
                self.standing.winner = Some(winner()?.map_or(Winner::Nobody, Winner::Team));
                self.standing.is_frozen = true;
                self.standing.clock = None;
            }
        }
        Ok(())
    }

    /// Gives a weapon with all its ammunition, and has the player take it out.
    fn give(&mut self, index: usize, weapon: Weapon) {
        let stats = self.rules.weapon(weapon);
        let player = &mut self.players[index];
        player.ammo[weapon as usize] =
            Some(Ammo { loaded: stats.magazine as u32, spare: stats.reserve as u32 });
        player.draw(weapon);
    }
}
