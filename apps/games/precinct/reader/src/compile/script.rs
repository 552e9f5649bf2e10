//! Compiles scripts.

use grapnel_hal::UnknownName;
use precinct_rules::campaign::Recipe;
use precinct_rules::script::{Choice, Condition, List, Lock, Op};
use precinct_rules::*;

use super::Compiler;
use super::names::FlagUse;
use super::rooms::Layout;
use crate::{Line, Mistake, Words, fold};

const COMMANDS: [&str; 18] = [
    "@if", "@else", "@once", "@code", "@with", "@set", "@clear", "@give", "@take", "@note", "@heal", "@hurt",
    "@sound", "@camera", "@goto", "@go", "@end", "@stop",
];
/// What fits in the box of text on the smallest screen, and in a row of a list.
const MOST_CHARACTERS: usize = 280;
const MOST_CHOICE_CHARACTERS: usize = 64;
const MOST_CHOICES: usize = 32;

/// The script that is being compiled.
pub(super) struct Script {
    /// What it belongs to. With a count, that names its `@once` lines in saves.
    owner: String,
    onces: u32,
    /// The room in which it runs, if that is known.
    room: Option<RoomId>,
}

impl Script {
    pub fn new(owner: String, room: Option<RoomId>) -> Self {
        Self { owner, onces: 0, room }
    }
}

/// Words that players will read in one box.
pub(super) fn prose(line: &Line, text: &str) -> Result<String, Mistake> {
    match text.trim().chars().count() {
        0 => Err(line.mistake("expected some words")),
        1..=MOST_CHARACTERS => Ok(text.trim().into()),
        count => Err(line.mistake(format!(
            "a box of text holds {MOST_CHARACTERS} characters, and this has {count}; make it two lines"
        ))),
    }
}

fn is_choice(line: &Line) -> bool {
    line.text.starts_with(['?', '*'])
}

impl Compiler<'_> {
    pub(super) fn compile_scripts(&mut self, layouts: &[Layout]) {
        let source = self.source;
        for (room, layout) in self.campaign.room_ids().zip(layouts) {
            let mut script = Script::new(format!("{}/enter", self.campaign[room].name), Some(room));
            self.campaign.rooms[room.index()].enter = match layout.enter {
                Some(line) => self.whole_script(line, &mut script),
                None => self.emit(Op::Stop, &source.rooms[room.index()].line),
            };
            for (id, thing) in self.campaign[room].thing_ids().zip(&layout.things) {
                self.compile_thing(id, thing);
            }
        }
        for (index, item) in source.items.iter().enumerate() {
            for line in item.line.children.iter().filter(|line| line.keyword() == "examine") {
                let script = self.whole_script(line, &mut Script::new(item.name.clone(), None));
                let own = &mut self.campaign.items[index];
                if own.kind.is_supply() || own.examine.replace(script).is_some() {
                    self.mistakes.0.push(line.mistake("an item has one examine line, and a supply has none"));
                }
            }
        }
        for line in &source.recipes {
            self.attempt(|own| own.recipe(line));
        }
        let named = source.scripts.iter();
        let starts: Vec<OpId> = named
            .map(|script| self.whole_script(&script.line, &mut Script::new(script.name.clone(), None)))
            .collect();

        let first_room = self.campaign.start.room;
        self.campaign.opening = self.here();
        let lines: Vec<&Line> = source.opening.iter().flat_map(|line| &line.children).collect();
        self.block(&lines, &mut Script::new("opening".into(), Some(first_room)));
        self.emit(Op::Camera(None), &source.header);
        self.emit(Op::Jump(self.campaign[first_room].enter), &source.header);
        for (op, script) in std::mem::take(&mut self.gotos) {
            self.patch(op, starts[usize::from(script)]);
        }
    }

    fn recipe(&mut self, line: &Line) -> Result<(), Mistake> {
        let mut words = line.arguments();
        let items = [self.lasting_item(&mut words)?, self.lasting_item(&mut words)?];
        let result = if words.accept("makes") { Some(self.amount(&mut words)?) } else { None };
        words.end()?;
        if items[0] == items[1] || self.campaign.recipe(items[0], items[1]).is_some() {
            return Err(
                line.mistake("a recipe takes two different items, which no other recipe takes together")
            );
        }
        self.campaign.recipes.push(Recipe { items, script: self.here() });
        self.locations.recipes.push(line.location());
        if let Some((result, count)) = result {
            for item in items {
                self.emit(Op::Take(item, 1), line);
            }
            self.give(result, count, line);
        }
        let owner = format!("{}+{}", self.campaign[items[0]].name, self.campaign[items[1]].name);
        self.whole_script(line, &mut Script::new(owner, None));
        Ok(())
    }

    /// Compiles the lines under `line`, and an end after them.
    pub(super) fn whole_script(&mut self, line: &Line, script: &mut Script) -> OpId {
        let start = self.here();
        self.children(line, script);
        self.emit(Op::Stop, line);
        start
    }

    pub(super) fn give(&mut self, item: ItemId, count: u16, line: &Line) {
        self.emit(Op::Give(item, count), line);
        self.emit(Op::Show(item, count), line);
    }

    pub(super) fn play(&mut self, built_in: &str, line: &Line) {
        self.emit(Op::Sound(SoundId(self.sounds.get(built_in).expect("it is built in"))), line);
    }

    fn children(&mut self, line: &Line, script: &mut Script) {
        self.block(&line.children.iter().collect::<Vec<_>>(), script);
    }

    pub(super) fn block(&mut self, mut lines: &[&Line], script: &mut Script) {
        while let Some((&first, rest)) = lines.split_first() {
            let is_branch = matches!(first.keyword().as_str(), "@if" | "@once" | "@code");
            let belongs = |line: &Line| {
                if is_branch { line.keyword() == "@else" } else { is_choice(first) && is_choice(line) }
            };
            let group;
            (group, lines) = lines.split_at(1 + rest.iter().take_while(|line| belongs(line)).count());
            self.attempt(|own| match () {
                _ if is_branch => own.branches(group, script),
                _ if is_choice(first) => own.list(group, script),
                _ if first.text.starts_with('@') => own.command(first, script).and(first.childless()),
                _ => own.speech(first).and(first.childless()),
            });
        }
    }

    /// An `@if`, `@once` or `@code`, and each `@else` after it.
    fn branches(&mut self, lines: &[&Line], script: &mut Script) -> Result<(), Mistake> {
        let mut to_end = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let mut words = line.arguments();
            let keyword = line.keyword();
            let test = match keyword.as_str() {
                _ if keyword == "@if" || (keyword == "@else" && words.accept("if")) => {
                    let condition = self.condition(line, &mut words)?;
                    Some(self.emit(Op::Unless(condition, OpId(0)), line))
                }
                "@once" => {
                    script.onces += 1;
                    let done = self.new_fact(format!("scene {} of {}", script.onces, script.owner));
                    let test = self.emit(Op::Unless(Condition::of(done, false), OpId(0)), line);
                    self.emit(Op::Set(done, true), line);
                    Some(test)
                }
                "@code" => Some(self.emit(Op::Lock(lock(&mut words)?), line)),
                _ if index + 1 < lines.len() => {
                    return Err(lines[index + 1].mistake("nothing can follow a bare @else"));
                }
                _ => None,
            };
            words.end()?;
            if line.children.is_empty() {
                return Err(line.mistake("nothing is indented under this line"));
            }
            self.children(line, script);
            to_end.push(self.emit(Op::Jump(OpId(0)), line));
            if let Some(test) = test {
                self.patch(test, self.here());
            }
        }
        for jump in to_end {
            self.patch(jump, self.here());
        }
        Ok(())
    }

    fn list(&mut self, lines: &[&Line], script: &mut Script) -> Result<(), Mistake> {
        if let Some(line) = lines.get(MOST_CHOICES) {
            return Err(line.mistake(format!("a list has at most {MOST_CHOICES} rows")));
        }
        let list = self.emit(Op::Stop, lines[0]);
        let mut choices = Vec::new();
        let mut to_end = Vec::new();
        for line in lines {
            let Some((text, when)) = self.attempt(|own| own.row(line)) else { continue };
            let question = line.text.starts_with('?').then_some(self.campaign.questions);
            self.campaign.questions += u16::from(question.is_some());
            choices.push(Choice { text, when, script: self.here(), question });
            self.children(line, script);
            let jump = self.emit(Op::Jump(list), line);
            to_end.extend(question.is_none().then_some(jump));
        }
        for jump in to_end {
            self.patch(jump, self.here());
        }
        self.campaign.ops[list.index()] = Op::Choose(List { choices, after: self.here() });
        Ok(())
    }

    fn row(&mut self, line: &Line) -> Result<(String, Condition), Mistake> {
        let whole = &line.text[1..];
        let bracket = whole.rsplit_once('[').filter(|(_, inner)| Words::new(line, inner).accept("if"));
        let (text, when) = match bracket {
            Some((text, inner)) => {
                let inner = inner
                    .strip_suffix(']')
                    .ok_or_else(|| line.mistake("expected ] at the end of the line"))?;
                let mut words = Words::new(line, inner);
                words.next();
                (text, self.condition(line, &mut words)?)
            }
            None => (whole, Condition::always()),
        };
        match text.trim().chars().count() {
            1..=MOST_CHOICE_CHARACTERS => Ok((text.trim().into(), when)),
            _ => Err(line.mistake(format!("a row of a list has 1 to {MOST_CHOICE_CHARACTERS} characters"))),
        }
    }

    fn speech(&mut self, line: &Line) -> Result<(), Mistake> {
        let (speaker, text) = match (line.text.strip_prefix('>'), line.text.split_once(':')) {
            (Some(text), _) => (None, text),
            (None, Some((head, text))) => match self.speaker(&fold(head.trim())) {
                Ok(person) => (Some(person), text),
                Err(unknown)
                    if head.chars().all(|character| character.is_alphabetic() || character == '_') =>
                {
                    return Err(
                        line.mistake(format!("{unknown}; if the narrator says this, start the line with >"))
                    );
                }
                Err(_) => (None, line.text.as_str()),
            },
            (None, None) => (None, line.text.as_str()),
        };
        self.emit(Op::Say(speaker, prose(line, text)?), line);
        Ok(())
    }

    fn speaker(&self, name: &str) -> Result<PersonId, UnknownName> {
        let by_title =
            || self.campaign.person_ids().find(|&person| fold(&self.campaign[person].title) == name);
        self.people
            .get(name)
            .map(PersonId)
            .or_else(by_title)
            .map_or_else(|| self.people.find(name).map(PersonId), Ok)
    }

    fn command(&mut self, line: &Line, script: &Script) -> Result<(), Mistake> {
        let mut words = line.arguments();
        let op = match line.keyword().as_str() {
            "@set" => Op::Set(self.flag(line, &mut words, FlagUse::Set)?, true),
            "@clear" => Op::Set(self.flag(line, &mut words, FlagUse::Clear)?, false),
            "@give" => {
                let (item, count) = self.amount(&mut words)?;
                self.give(item, count, line);
                return words.end();
            }
            "@take" => self.amount(&mut words).map(|(item, count)| Op::Take(item, count))?,
            "@note" => {
                let note = self.note(prose(line, line.rest())?);
                self.emit(Op::Note(note), line);
                return Ok(());
            }
            "@heal" => Op::Heal(words.whole("the health", 1..=100)? as i8),
            "@hurt" => Op::Heal(-(words.whole("the health", 1..=100)? as i8)),
            "@sound" => Op::Sound(SoundId(self.sounds.read(&mut words)?)),
            "@camera" if words.peek().is_none() => Op::Camera(None),
            "@camera" => Op::Camera(Some(self.named_camera(script.room, &mut words)?)),
            "@goto" => {
                self.gotos.push((self.here(), self.scripts.read(&mut words)?));
                let outcome = words.end();
                self.emit(Op::Jump(OpId(0)), line);
                return outcome;
            }
            "@go" => self.go(&mut words)?,
            "@end" => Op::End(EndingId(self.endings.read(&mut words)?)),
            "@stop" => Op::Stop,
            "@else" => {
                return Err(line.mistake("an @else must follow an @if, @once or @code, and line up with it"));
            }
            "@with" => return Err(line.mistake("a @with goes directly under a thing, a person or a door")),
            other => return Err(line.mistake(UnknownName::new("command", other, COMMANDS))),
        };
        self.emit(op, line);
        words.end()
    }

    fn note(&mut self, text: String) -> NoteId {
        *self.notes.entry(text).or_insert_with_key(|text| {
            self.campaign.notes.push(text.clone());
            NoteId((self.campaign.notes.len() - 1) as u16)
        })
    }

    /// A script that belongs to no room may name any camera whose name only one room has.
    fn named_camera(&self, room: Option<RoomId>, words: &mut Words) -> Result<CameraId, Mistake> {
        let name = words.name("a camera")?;
        let known = self
            .campaign
            .camera_ids()
            .filter(|id| room.is_none_or(|room| self.campaign[room].cameras.contains(&id.0)));
        let found: Vec<CameraId> = known.clone().filter(|&id| self.campaign[id].name == name).collect();
        match found[..] {
            [only] => Ok(only),
            [] => {
                Err(words.mistake(UnknownName::new("camera", &name, known.map(|id| &self.campaign[id].name))))
            }
            _ => Err(words.mistake(format!(
                "several rooms have a camera called \"{name}\"; rename the one that is meant"
            ))),
        }
    }

    fn go(&self, words: &mut Words) -> Result<Op, Mistake> {
        let room = RoomId(self.rooms.read(words)?);
        let spot = match self.doors(room).next() {
            Some(door) if words.peek().is_none() => Ok(self.inside(door)),
            _ => self.arrival(room, &words.name("a door or a marker")?),
        };
        spot.map(Op::Go).map_err(|cause| words.mistake(cause))
    }

    /// Refuses a script that can come back to where it was without offering the player a list or a lock.
    pub(super) fn refuse_endless_scripts(&self) -> Result<(), Mistake> {
        let campaign = &self.campaign;
        let successors = |op: OpId| match &campaign[op] {
            Op::Stop | Op::End(_) | Op::Lock(_) => [None, None],
            Op::Choose(list) if list.choices.iter().any(|choice| choice.when.is_always()) => [None, None],
            Op::Choose(list) => [Some(list.after), None],
            Op::Unless(_, target) => [Some(op.next()), Some(*target)],
            Op::Jump(target) => [Some(*target), None],
            Op::Go(spot) => [Some(campaign[spot.room].enter), None],
            _ => [Some(op.next()), None],
        };
        let mut is_done = vec![false; campaign.ops.len()];
        let mut is_on_path = is_done.clone();
        for first in campaign.op_ids() {
            let mut path = vec![first];
            while let Some(&op) = path.last() {
                is_on_path[op.index()] = true;
                match successors(op).into_iter().flatten().find(|next| !is_done[next.index()]) {
                    Some(next) if is_on_path[next.index()] => {
                        let cause = "from here the script can go round for ever, with no list for the player to choose from";
                        return Err(self.locations.ops[op.index()].mistake(cause));
                    }
                    Some(next) => path.push(next),
                    None => {
                        is_done[op.index()] = true;
                        path.pop();
                    }
                }
            }
        }
        Ok(())
    }
}

fn lock(words: &mut Words) -> Result<Lock, Mistake> {
    let digits =
        words.peek().filter(|word| word.len() <= 8 && word.bytes().all(|byte| byte.is_ascii_digit()));
    let code = digits.and_then(|digits| Some((digits.len() as u8, digits.parse().ok()?)));
    let (digits, code) = code.ok_or_else(|| words.expected("one to eight digits"))?;
    words.next();
    Ok(Lock { digits, code, wrong: OpId(0) })
}
