//! Looks up what names mean, and reads conditions.

use std::collections::BTreeMap;

use grapnel_hal::UnknownName;
use precinct_rules::script::Condition;
use precinct_rules::{FactId, ItemId};

use super::{Compiler, Flag};
use crate::{Line, Mistake, Words};

/// Words that would make a condition ambiguous if they were flags.
const RESERVED: [&str; 5] = ["not", "and", "or", "has", "if"];
/// Finding the nearest names takes time, so a mistake lists them from no more than so many.
const MOST_COMPARED: usize = 500;

/// The names of one kind of thing, each with its place in the campaign's list.
pub(super) struct Names {
    kind: &'static str,
    places: BTreeMap<String, u16>,
    /// In the order of their places.
    pub list: Vec<String>,
}

impl Names {
    /// A name that comes twice keeps its first place.
    pub fn new(kind: &'static str, names: impl IntoIterator<Item: Into<String>>) -> Self {
        let mut own = Self { kind, places: BTreeMap::new(), list: Vec::new() };
        for name in names {
            own.add(name.into());
        }
        own
    }

    /// Gives whether the name is new.
    pub fn add(&mut self, name: String) -> bool {
        let is_new = !self.places.contains_key(&name);
        if is_new {
            self.places.insert(name.clone(), self.list.len() as u16);
            self.list.push(name);
        }
        is_new
    }

    pub fn get(&self, name: &str) -> Option<u16> {
        self.places.get(name).copied()
    }

    pub fn find(&self, name: &str) -> Result<u16, UnknownName> {
        self.get(name).ok_or_else(|| UnknownName::new(self.kind, name, self.list.iter().take(MOST_COMPARED)))
    }

    /// The place of the one that the next word names.
    pub fn read(&self, words: &mut Words) -> Result<u16, Mistake> {
        let name = words.name(&format!("the {}'s name", self.kind))?;
        self.find(&name).map_err(|unknown| words.mistake(unknown))
    }
}

/// What a line does with a flag.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FlagUse {
    Set,
    Clear,
    Test,
}

impl Compiler<'_> {
    pub(super) fn item(&self, words: &mut Words) -> Result<ItemId, Mistake> {
        self.items.read(words).map(ItemId)
    }

    /// An item that the story may depend on.
    pub(super) fn lasting_item(&self, words: &mut Words) -> Result<ItemId, Mistake> {
        let item = self.item(words)?;
        let name = &self.campaign[item].name;
        match self.campaign[item].kind.is_supply() {
            true => {
                Err(words
                    .mistake(format!("the story cannot depend on \"{name}\", since a player can use it up")))
            }
            false => Ok(item),
        }
    }

    pub(super) fn flag(&mut self, line: &Line, words: &mut Words, usage: FlagUse) -> Result<FactId, Mistake> {
        if words.peek().is_some_and(|word| RESERVED.iter().any(|own| word.eq_ignore_ascii_case(own))) {
            return Err(words.expected("a flag"));
        }
        let name = words.name("a flag")?;
        if !self.flags.contains_key(&name) {
            let fact = self.new_fact(format!("flag {name}"));
            self.flags.insert(
                name.clone(),
                Flag { fact, mentioned: line.location(), is_set: false, is_tested: false },
            );
        }
        let flag = self.flags.get_mut(&name).expect("it was just added");
        flag.is_set |= usage == FlagUse::Set;
        flag.is_tested |= usage == FlagUse::Test;
        Ok(flag.fact)
    }

    /// Reads the rest of a line as a condition.
    pub(super) fn condition(&mut self, line: &Line, words: &mut Words) -> Result<Condition, Mistake> {
        let mut rows = Vec::new();
        let mut row = Vec::new();
        loop {
            let value = !words.accept("not");
            let fact = match words.accept("has") {
                true => self.lasting_item(words)?.fact(),
                false => self.flag(line, words, FlagUse::Test)?,
            };
            row.push((fact, value));
            if words.accept("and") {
                continue;
            }
            rows.push(std::mem::take(&mut row));
            if words.peek().is_none() {
                return Ok(Condition(rows));
            }
            if !words.accept("or") {
                return Err(words.expected("\"and\", \"or\" or the end of the condition"));
            }
        }
    }

    /// A flag that is only set or only tested is most often one that is misspelt.
    pub(super) fn find_stray_flags(&mut self) {
        for (name, flag) in self.flags.iter().filter(|(_, flag)| !(flag.is_set && flag.is_tested)) {
            let partners = self
                .flags
                .iter()
                .filter(|(_, other)| if flag.is_set { other.is_tested } else { other.is_set });
            let nearest =
                UnknownName::new("flag", name, partners.map(|(name, _)| name).take(MOST_COMPARED)).nearest;
            let hint = match nearest.first() {
                _ if !flag.is_set && self.items.get(name).is_some() => {
                    format!("; for the item, write \"has {name}\"")
                }
                Some(other) => format!("; did you mean \"{other}\"?"),
                None => String::new(),
            };
            let lack = if flag.is_set { "tested" } else { "set" };
            self.flaws.push(flag.mentioned.mistake(format!("the flag \"{name}\" is never {lack}{hint}")));
        }
    }
}
