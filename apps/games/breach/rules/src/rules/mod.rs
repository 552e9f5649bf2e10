//! The script that a match is played by.

mod commands;
mod facts;
mod tables;

use alloc::rc::Rc;

use grapnel_script::{Script, ScriptError, Value};

use self::facts::Facts;
pub(crate) use self::facts::Happening;
pub use self::tables::SKILLS;
pub(crate) use self::tables::Skill;
use self::tables::Tables;
use crate::{Sim, Weapon, WeaponStats};

/// A script's file.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// What errors call it.
    pub file: &'a str,
    /// Its bytes.
    pub text: &'a [u8],
}

/// Team elimination, and the two mods.
pub const SHIPPED_RULES: [Source<'static>; 3] = [
    Source { file: "elimination.lua", text: include_bytes!("../../../scripts/elimination.lua") },
    Source { file: "deathmatch.lua", text: include_bytes!("../../../scripts/deathmatch.lua") },
    Source { file: "ladder.lua", text: include_bytes!("../../../scripts/ladder.lua") },
];

/// A loaded script, and what has been read from it.
pub struct Rules {
    /// What the script calls its kind of game.
    pub name: Rc<str>,
    /// Whether there are two teams. Otherwise each plays alone.
    pub has_teams: bool,
    tables: Tables,
    script: Script,
    facts: Facts,
}

impl Rules {
    /// Runs a script's top level. Its tables change those of `base`.
    pub(crate) fn load(source: Source, base: Option<&Self>, seed: u32) -> Result<Self, ScriptError> {
        let mut script = Script::load(source.file, source.text, &commands::NAMES, seed)?;
        let mut tables = base.map(|base| base.tables.clone()).unwrap_or_default();
        tables.read(&script)?;
        let wrong = |name: &str, cause: &str| script.error(script.line_of(name), cause);
        let name = match script.global("name") {
            Value::Text(name) => name,
            Value::Nil => source.file.into(),
            _ => return Err(wrong("name", "name must be a string")),
        };
        let has_teams = match script.global("teams") {
            Value::Bool(has_teams) => has_teams,
            Value::Nil => true,
            _ => return Err(wrong("teams", "teams must be true or false")),
        };
        let facts = Facts::new(&mut script);
        Ok(Self { name, has_teams, tables, script, facts })
    }

    /// A weapon's figures.
    pub fn weapon(&self, weapon: Weapon) -> &WeaponStats {
        &self.tables.weapons[weapon as usize]
    }

    pub(crate) fn skill(&self, level: usize) -> &Skill {
        &self.tables.skills[level.min(SKILLS.len() - 1)]
    }
}

impl Sim {
    /// Tells the script what has happened, and does what it says. If it fails, a match starts by the shipped rules.
    pub(crate) fn consult_script(&mut self) {
        let Rules { script, facts, .. } = &mut self.rules;
        let arguments = facts.write(script, &self.players, &self.happenings, self.ticks);
        self.happenings.clear();
        let outcome = script.call("update", &arguments).and_then(|()| self.run_commands());
        if let Err(error) = outcome {
            self.failure = Some((error, self.ticks));
            if let Some(shipped) = self.fallback.take() {
                self.rules = shipped;
            }
            self.start_match();
        }
    }
}
