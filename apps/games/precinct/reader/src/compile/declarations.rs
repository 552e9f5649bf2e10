//! The campaign's own line, and its people, items, kinds of enemy and endings.

use grapnel_hal::UnknownName;
use grapnel_sim::TICK_RATE;
use precinct_rules::campaign::{Ending, EnemyKind, Item, ItemKind, Person, Weapon};
use precinct_rules::{ItemId, MOST_PLAYERS, PersonId, RoomId};

use super::Compiler;
use super::places::Placing;
use super::script::prose;
use crate::{ENEMY_WORDS, Line, Looks, Mistake, Words};

const HEADER_WORDS: [&str; 5] = ["players", "start", "slots", "carry", "font"];
const MOST_NAME_BYTES: usize = 24;

/// Where the game starts, before the room's floor is known.
pub(super) struct Start {
    pub room: RoomId,
    pub placing: Placing,
    pub line: Line,
}

/// The title that follows a line's name, which is the name itself if there is none, and the words after it.
pub(super) fn titled(line: &Line) -> Result<(String, Words<'_>), Mistake> {
    let mut words = line.arguments();
    let name = words.word("a name")?;
    Ok((words.title()?.unwrap_or_else(|| title_from(name)), words))
}

pub(super) fn title_from(name: &str) -> String {
    let mut characters = name.chars().map(|character| if character == '_' { ' ' } else { character });
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// The title of a line that has nothing after it.
pub(super) fn only_title(line: &Line) -> Result<String, Mistake> {
    let (title, words) = titled(line)?;
    words.peek().map_or(Ok(title), |_| Err(words.expected("a title in quotes, and then the end of the line")))
}

fn ticks(words: &mut Words, what: &str) -> Result<u16, Mistake> {
    Ok((words.number_in(what, 0.1..=10.0)? * TICK_RATE as f32).round() as u16)
}

impl Compiler<'_> {
    pub(super) fn declare_all(&mut self) {
        let source = self.source;
        self.campaign.sounds = self.sounds.list.clone();
        for Looks { name, line, .. } in &source.people {
            let title = self.mistakes.note(only_title(line));
            self.campaign.people.extend(title.map(|title| Person { name: name.clone(), title }));
        }
        for looks in &source.items {
            self.new_fact(format!("item {}", looks.name));
            self.locations.items.push(looks.line.location());
            let item = self.attempt(|own| own.declare_item(looks));
            self.campaign.items.extend(item);
        }
        for looks in &source.enemies {
            self.campaign.enemy_kinds.extend(self.mistakes.note(enemy_kind(looks)));
        }
        for looks in &source.endings {
            self.locations.endings.push(looks.line.location());
            self.campaign.endings.extend(self.mistakes.note(ending(looks)));
        }
        if self.mistakes.0.is_empty() {
            self.check_ammunition();
        }
    }

    fn declare_item(&mut self, Looks { name, line, .. }: &Looks) -> Result<Item, Mistake> {
        let mut item = Item {
            name: name.clone(),
            title: only_title(line)?,
            text: String::new(),
            kind: ItemKind::Plain,
            examine: None,
        };
        for child in &line.children {
            let mut words = child.arguments();
            let kind = match child.keyword().as_str() {
                "text" => {
                    child.childless()?;
                    item.text = prose(child, format!("{} {}", item.text, child.rest()).trim())?;
                    continue;
                }
                "key" => ItemKind::Key,
                "ammo" => ItemKind::Ammo,
                "heals" => ItemKind::Heals(words.whole("the health", 1..=100)? as u8),
                "weapon" => ItemKind::Weapon(self.weapon(&mut words)?),
                _ => continue,
            };
            words.end()?;
            child.childless()?;
            if std::mem::replace(&mut item.kind, kind) != ItemKind::Plain {
                return Err(child.mistake("an item is only one of key, weapon, ammo and heals"));
            }
        }
        Ok(item)
    }

    fn weapon(&self, words: &mut Words) -> Result<Weapon, Mistake> {
        let mut weapon = Weapon { damage: 15, range: 0.0, ammo: None, delay: 36 };
        while words.peek().is_some() {
            match () {
                _ if words.accept("damage") => weapon.damage = words.whole("the damage", 1..=9999)?,
                _ if words.accept("range") => weapon.range = words.number_in("the range", 1.0..=60.0)?,
                _ if words.accept("ammo") => weapon.ammo = Some(self.item(words)?),
                _ if words.accept("delay") => weapon.delay = ticks(words, "the delay")?,
                _ => return Err(words.expected("damage, range, ammo or delay")),
            }
        }
        if weapon.range == 0.0 {
            weapon.range = if weapon.ammo.is_some() { 14.0 } else { 1.6 };
        }
        Ok(weapon)
    }

    fn check_ammunition(&mut self) {
        for (item, location) in self.campaign.items.iter().zip(&self.locations.items) {
            if let ItemKind::Weapon(Weapon { ammo: Some(ammo), .. }) = item.kind
                && self.campaign[ammo].kind != ItemKind::Ammo
            {
                let name = &self.campaign[ammo].name;
                self.mistakes
                    .0
                    .push(location.mistake(format!("its ammunition, \"{name}\", needs the line: ammo")));
            }
        }
    }

    /// Reads the campaign's own lines.
    pub(super) fn header(&mut self) -> Option<Start> {
        let header = &self.source.header;
        self.attempt(|own| {
            own.campaign.name = header.arguments().name("the campaign's name")?.replace(['_', '.'], "-");
            own.campaign.title = only_title(header)?;
            match own.campaign.name.is_ascii() && own.campaign.name.len() <= MOST_NAME_BYTES {
                true => Ok(()),
                false => Err(header
                    .mistake(format!("its name has at most {MOST_NAME_BYTES} Latin letters and digits"))),
            }
        });
        self.campaign.slots = 6;
        let mut start = None;
        for line in &header.children {
            self.attempt(|own| own.header_line(line, &mut start));
        }
        for (keyword, example) in [("players", "players ada"), ("start", "start hall at 2 3")] {
            if !header.children.iter().any(|line| line.keyword() == keyword) {
                self.mistakes.0.push(header.mistake(format!("it needs a line under it such as: {example}")));
            }
        }
        start
    }

    fn header_line(&mut self, line: &Line, start: &mut Option<Start>) -> Result<(), Mistake> {
        line.childless()?;
        let mut words = line.arguments();
        match line.keyword().as_str() {
            "players" => {
                while self.campaign.players.is_empty() || words.peek().is_some() {
                    self.campaign.players.push(PersonId(self.people.read(&mut words)?));
                }
                if self.campaign.players.len() > MOST_PLAYERS {
                    return Err(line.mistake(format!("there are at most {MOST_PLAYERS} players")));
                }
            }
            "start" if start.is_some() => return Err(line.mistake("there is another start line")),
            "start" => {
                let room = RoomId(self.rooms.read(&mut words)?);
                let mut placing = Placing::default();
                while self.placing_option(room, &mut words, &mut placing)? {}
                *start = Some(Start {
                    room,
                    placing: self.or_marker(room, placing, "start", line)?,
                    line: line.clone(),
                });
            }
            "slots" => self.campaign.slots = words.whole("the number of slots", 1..=12)? as u8,
            "carry" => {
                let amount = self.amount(&mut words)?;
                self.campaign.carried.push(amount);
            }
            "font" => return Ok(()),
            other => return Err(line.mistake(UnknownName::new("line of a campaign", other, HEADER_WORDS))),
        }
        words.end()
    }

    /// An item, and how many of it.
    pub(super) fn amount(&self, words: &mut Words) -> Result<(ItemId, u16), Mistake> {
        let item = self.item(words)?;
        Ok((item, if words.peek().is_some() { self.count_of(item, words)? } else { 1 }))
    }

    pub(super) fn count_of(&self, item: ItemId, words: &mut Words) -> Result<u16, Mistake> {
        match words.whole("how many", 1..=999)? {
            2.. if !self.campaign[item].kind.is_supply() => {
                Err(words.mistake("only ammunition and health items come in numbers"))
            }
            count => Ok(count),
        }
    }
}

fn enemy_kind(Looks { name, line, .. }: &Looks) -> Result<EnemyKind, Mistake> {
    only_title(line)?;
    let mut kind = EnemyKind {
        name: name.clone(),
        health: 60,
        speed: 1.2,
        damage: 15,
        reach: 1.0,
        sight: 7.0,
        windup: 36,
    };
    for child in line.children.iter().filter(|child| ENEMY_WORDS.contains(&child.keyword().as_str())) {
        child.childless()?;
        let mut words = child.words();
        while words.peek().is_some() {
            match () {
                _ if words.accept("health") => kind.health = words.whole("its health", 1..=9999)?,
                _ if words.accept("speed") => kind.speed = words.number_in("its speed", 0.1..=5.0)?,
                _ if words.accept("damage") => kind.damage = words.whole("its damage", 1..=100)? as u8,
                _ if words.accept("reach") => kind.reach = words.number_in("its reach", 0.7..=3.0)?,
                _ if words.accept("sight") => kind.sight = words.number_in("its sight", 1.0..=60.0)?,
                _ if words.accept("windup") => kind.windup = ticks(&mut words, "its windup")?,
                _ => return Err(words.expected("health, speed, damage, reach, sight or windup")),
            }
        }
    }
    Ok(kind)
}

fn ending(Looks { name, line, .. }: &Looks) -> Result<Ending, Mistake> {
    let (title, mut words) = titled(line)?;
    let is_bad = words.accept("bad");
    words.end()?;
    let paragraphs =
        line.children.iter().map(|child| child.childless().and_then(|()| prose(child, &child.text)));
    Ok(Ending { name: name.clone(), title, is_bad, paragraphs: paragraphs.collect::<Result<_, _>>()? })
}
