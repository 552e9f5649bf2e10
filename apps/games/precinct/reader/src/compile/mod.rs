//! Turns a campaign's text into what the rules play.

mod cameras;
mod declarations;
mod names;
mod places;
mod rooms;
mod script;
mod things;

use std::collections::BTreeMap;

use precinct_rules::campaign::{BUILT_IN_MUSIC, BUILT_IN_SOUNDS};
use precinct_rules::script::Op;
use precinct_rules::{Campaign, FactId, NoteId, OpId};

use self::names::Names;
use crate::{Location, Looks, Mistake, Mistakes, Source, Survey};

/// No list of a campaign has more entries.
const MOST_ENTRIES: usize = 60_000;
const MOST_FACTS: usize = 2000;
/// Reading stops after so many, since naming the nearest words for each takes time.
const MOST_MISTAKES: usize = 200;

/// A campaign that can be played, with what the checker needs to say where each part of it was written.
#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// It has no plans yet.
    pub campaign: Campaign,
    /// What is wrong, but does not keep it from being played.
    pub flaws: Vec<Mistake>,
    pub(crate) locations: Locations,
}

/// The line of each entry of a campaign's lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct Locations {
    pub header: Location,
    pub items: Vec<Location>,
    pub recipes: Vec<Location>,
    pub rooms: Vec<Location>,
    pub things: Vec<Location>,
    pub enemies: Vec<Location>,
    pub cameras: Vec<Location>,
    pub endings: Vec<Location>,
    pub ops: Vec<Location>,
}

/// One of the author's flags, and the first lines that set it and test it.
struct Flag {
    fact: FactId,
    mentioned: Location,
    is_set: bool,
    is_tested: bool,
}

struct Compiler<'a> {
    source: &'a Source,
    surveys: &'a [Survey],
    campaign: Campaign,
    locations: Locations,
    mistakes: Mistakes,
    flaws: Vec<Mistake>,
    people: Names,
    items: Names,
    enemy_kinds: Names,
    rooms: Names,
    endings: Names,
    scripts: Names,
    sounds: Names,
    music: Names,
    flags: BTreeMap<String, Flag>,
    notes: BTreeMap<String, NoteId>,
    /// Each `@goto`, with the place of its script among the named ones.
    gotos: Vec<(OpId, u16)>,
}

/// Compiles a campaign, given a survey of each of its rooms.
///
/// # Panics
///
/// If there is not one survey for each room.
pub fn compile(source: &Source, surveys: &[Survey]) -> Result<Compiled, Mistakes> {
    assert_eq!(source.rooms.len(), surveys.len(), "each room has one survey");
    if count_lines(source) > MOST_ENTRIES {
        return Err(source.header.mistake(format!("a campaign has at most {MOST_ENTRIES} lines")).into());
    }
    let names = |kind, list: &[Looks]| Names::new(kind, list.iter().map(|looks| looks.name.as_str()));
    let own = |list: &'_ [(String, _)]| list.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
    let mut compiler = Compiler {
        source,
        surveys,
        campaign: Campaign::default(),
        locations: Locations { header: source.header.location(), ..Locations::default() },
        mistakes: Mistakes::default(),
        flaws: Vec::new(),
        people: names("person", &source.people),
        items: names("item", &source.items),
        enemy_kinds: names("kind of enemy", &source.enemies),
        rooms: Names::new("room", source.rooms.iter().map(|room| room.name.as_str())),
        endings: names("ending", &source.endings),
        scripts: names("script", &source.scripts),
        sounds: Names::new("sound", BUILT_IN_SOUNDS.map(String::from).into_iter().chain(own(&source.sounds))),
        music: Names::new("music", BUILT_IN_MUSIC.map(String::from).into_iter().chain(own(&source.music))),
        flags: BTreeMap::new(),
        notes: BTreeMap::new(),
        gotos: Vec::new(),
    };
    // Each stage counts on all that the one before has made.
    compiler.declare_all();
    compiler.stop_at_mistakes()?;
    let start = compiler.header();
    let layouts = compiler.lay_out_rooms(start);
    compiler.stop_at_mistakes()?;
    compiler.compile_scripts(&layouts);
    compiler.stop_at_mistakes()?;
    compiler.refuse_endless_scripts()?;
    compiler.find_stray_flags();
    let Compiler { campaign, locations, flaws, .. } = compiler;
    Ok(Compiled { campaign, flaws, locations })
}

fn count_lines(source: &Source) -> usize {
    fn count(line: &crate::Line) -> usize {
        1 + line.children.iter().map(count).sum::<usize>()
    }
    let named = [&source.items, &source.people, &source.enemies, &source.scripts, &source.endings];
    let lines = named.into_iter().flatten().map(|looks| &looks.line);
    let rooms = source.rooms.iter().map(|room| &room.line);
    let others = source.recipes.iter().chain(&source.opening).chain([&source.header]);
    lines.chain(rooms).chain(others).map(count).sum::<usize>() + source.sounds.len() + source.music.len()
}

impl Compiler<'_> {
    fn stop_at_mistakes(&mut self) -> Result<(), Mistakes> {
        let header = &self.locations.header;
        if self.campaign.facts.len() > MOST_FACTS {
            let cause =
                format!("a campaign has at most {MOST_FACTS} items, flags, pickups, locks and @once lines");
            return Err(header.mistake(cause).into());
        }
        if self.campaign.ops.len() > MOST_ENTRIES {
            return Err(header
                .mistake(format!("a campaign's scripts have at most {MOST_ENTRIES} steps"))
                .into());
        }
        std::mem::take(&mut self.mistakes).or(())
    }

    /// Does something that may find a mistake, and keeps that.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Mistake>) -> Option<T> {
        if self.mistakes.0.len() >= MOST_MISTAKES {
            return None;
        }
        let outcome = work(self);
        self.mistakes.note(outcome)
    }

    /// Adds a fact. Saves know it by this name, which a message to a player may show after "the".
    fn new_fact(&mut self, name: String) -> FactId {
        self.campaign.facts.push(name);
        FactId((self.campaign.facts.len() - 1) as u16)
    }

    /// The place of the next operation.
    fn here(&self) -> OpId {
        // A list that has grown too long is refused before it is used.
        OpId(self.campaign.ops.len().min(MOST_ENTRIES) as u16)
    }

    fn emit(&mut self, op: Op, line: &crate::Line) -> OpId {
        let id = self.here();
        self.campaign.ops.push(op);
        self.locations.ops.push(line.location());
        id
    }

    /// Points an operation that was emitted earlier at `target`.
    fn patch(&mut self, op: OpId, target: OpId) {
        match &mut self.campaign.ops[op.index()] {
            Op::Unless(_, own) | Op::Jump(own) => *own = target,
            Op::Lock(lock) => lock.wrong = target,
            _ => {}
        }
    }
}
