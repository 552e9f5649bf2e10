//! A campaign's text, sorted into what it declares.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::Vec3;
use grapnel_hal::UnknownName;
use grapnel_scene::pack::Marker;
use precinct_rules::campaign::Fog;

use crate::folder::{FIRST_FILE, read_text};
use crate::{Folder, Line, Location, Mistake, Mistakes, parse};

/// The first words of the lines of a room that are not scenery.
pub const ROOM_WORDS: [&str; 9] =
    ["door", "thing", "pickup", "person", "enemy", "prop", "enter", "camera", "music"];
/// The first words of the lines of an item that are not about how it looks.
pub const ITEM_WORDS: [&str; 6] = ["text", "key", "weapon", "ammo", "heals", "examine"];
/// The same for a kind of enemy.
pub const ENEMY_WORDS: [&str; 6] = ["health", "speed", "damage", "reach", "sight", "windup"];
const MARGIN_WORDS: [&str; 12] = [
    "campaign", "include", "opening", "person", "item", "recipe", "enemy", "room", "script", "ending",
    "sound", "music",
];
const MOST_TEXT_BYTES: usize = 4 << 20;
const MOST_ROOMS: usize = 200;

/// All that a campaign's files say. Its lists are in the order of the [`Campaign`](precinct_rules::Campaign)'s.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The rooms.
    pub rooms: Vec<RoomSource>,
    /// The items.
    pub items: Vec<Looks>,
    /// The people.
    pub people: Vec<Looks>,
    /// The kinds of enemy.
    pub enemies: Vec<Looks>,
    /// The campaign's own sounds, by name.
    pub sounds: Vec<(String, PathBuf)>,
    /// Its own music.
    pub music: Vec<(String, PathBuf)>,
    /// Its own font.
    pub font: Option<PathBuf>,
    /// Each character in its text.
    pub characters: BTreeSet<char>,
    pub(crate) header: Line,
    pub(crate) opening: Option<Line>,
    pub(crate) recipes: Vec<Line>,
    pub(crate) scripts: Vec<Looks>,
    pub(crate) endings: Vec<Looks>,
}

/// Something with a name, and the lines under it that say how it looks.
#[derive(Clone, Debug)]
pub struct Looks {
    /// It is [folded](crate::fold).
    pub name: String,
    /// The line that declares it, with all that is under it.
    pub line: Line,
    /// Those of them that the rules have no use for.
    pub lines: Vec<Line>,
}

/// A room, and the lines under it that say how it looks.
#[derive(Clone, Debug)]
pub struct RoomSource {
    /// It is [folded](crate::fold).
    pub name: String,
    /// The line that declares it, with all that is under it.
    pub line: Line,
    /// Those of them that the rules have no use for.
    pub scenery: Vec<Line>,
    /// The scenery that comes and goes.
    pub props: Vec<Looks>,
}

/// What the rules need to know of a room's scenery.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// What stops a body, with the floor.
    pub solid: Vec<[Vec3; 3]>,
    /// What hides a body from a camera.
    pub opaque: Vec<[Vec3; 3]>,
    /// Its named places.
    pub markers: Vec<Marker>,
    /// Its fog.
    pub fog: Fog,
}

/// Reads a campaign's `campaign.txt`, and all that it includes.
pub fn read(folder: &Folder) -> Result<Source, Mistakes> {
    let whole = Location { file: folder.root().display().to_string().into(), number: 0 };
    let first = folder.find(FIRST_FILE).map_err(|cause| whole.mistake(cause))?;
    let mut reader = Reader {
        folder,
        source: Source::default(),
        mistakes: Mistakes::default(),
        files: BTreeSet::new(),
        names: BTreeSet::new(),
        bytes: 0,
    };
    for line in reader.lines(&first)? {
        let outcome = if line.keyword() == "include" { reader.include(&line) } else { reader.declare(line) };
        reader.mistakes.note(outcome);
    }
    if reader.source.header.number == 0 && reader.mistakes.0.is_empty() {
        let top = Location { file: first.display().to_string().into(), number: 1 };
        return Err(top.mistake("expected a line such as: campaign cellar \"The Cellar\"").into());
    }
    reader.mistakes.or(reader.source)
}

struct Reader<'a> {
    folder: &'a Folder,
    source: Source,
    mistakes: Mistakes,
    files: BTreeSet<PathBuf>,
    /// What has been declared, by its first word and its name.
    names: BTreeSet<(String, String)>,
    bytes: usize,
}

impl Reader<'_> {
    /// The lines of a file, or none if it has been read already.
    fn lines(&mut self, path: &Path) -> Result<Vec<Line>, Mistake> {
        if !self.files.insert(path.into()) || self.bytes > MOST_TEXT_BYTES {
            return Ok(Vec::new());
        }
        let whole = Location { file: path.display().to_string().into(), number: 0 };
        let text = read_text(path).map_err(|cause| whole.mistake(cause))?;
        self.bytes += text.len();
        if self.bytes > MOST_TEXT_BYTES {
            return Err(whole.mistake("a campaign has at most 4 MiB of text"));
        }
        let lines = parse(&whole.file, &text)?;
        self.note_characters(&lines);
        Ok(lines)
    }

    fn note_characters(&mut self, lines: &[Line]) {
        for line in lines {
            self.source.characters.extend(line.text.chars());
            self.note_characters(&line.children);
        }
    }

    fn include(&mut self, line: &Line) -> Result<(), Mistake> {
        line.childless()?;
        for path in self.folder.texts(&file_name(line.arguments())?).map_err(|cause| line.mistake(cause))? {
            let lines = self.lines(&path);
            for line in self.mistakes.note(lines).into_iter().flatten() {
                let outcome = self.declare(line);
                self.mistakes.note(outcome);
            }
        }
        Ok(())
    }

    fn declare(&mut self, line: Line) -> Result<(), Mistake> {
        let keyword = line.keyword();
        match keyword.as_str() {
            "campaign" | "opening" if !self.names.insert((keyword.clone(), String::new())) => {
                return Err(line.mistake(format!("there is another {keyword} line")));
            }
            "campaign" => {
                if let Some(font) = line.children.iter().find(|child| child.keyword() == "font") {
                    let path = self.folder.find(&file_name(font.arguments())?);
                    self.source.font = Some(path.map_err(|cause| font.mistake(cause))?);
                }
                self.source.header = line;
            }
            "opening" => self.source.opening = Some(line),
            "recipe" => self.source.recipes.push(line),
            "include" => return Err(line.mistake(format!("only {FIRST_FILE} can include files"))),
            "person" => self.named(line, &[]).map(|looks| self.source.people.push(looks))?,
            "item" => self.named(line, &ITEM_WORDS).map(|looks| self.source.items.push(looks))?,
            "enemy" => self.named(line, &ENEMY_WORDS).map(|looks| self.source.enemies.push(looks))?,
            "script" => self.named(line, &[]).map(|looks| self.source.scripts.push(looks))?,
            "ending" => self.named(line, &[]).map(|looks| self.source.endings.push(looks))?,
            "room" => self.room(line)?,
            "sound" => self.recording(line).map(|sound| self.source.sounds.push(sound))?,
            "music" => self.recording(line).map(|music| self.source.music.push(music))?,
            _ => {
                return Err(line.mistake(UnknownName::new(
                    "kind of line at the margin",
                    &keyword,
                    MARGIN_WORDS,
                )));
            }
        }
        Ok(())
    }

    fn named(&mut self, line: Line, own_words: &[&str]) -> Result<Looks, Mistake> {
        let looks = looks(line, own_words)?;
        let keyword = looks.line.keyword();
        if !self.names.insert((keyword.clone(), looks.name.clone())) {
            return Err(looks.line.mistake(format!("there is another {keyword} called \"{}\"", looks.name)));
        }
        Ok(looks)
    }

    fn room(&mut self, line: Line) -> Result<(), Mistake> {
        if self.source.rooms.len() == MOST_ROOMS {
            return Err(line.mistake(format!("a campaign has at most {MOST_ROOMS} rooms")));
        }
        let Looks { name, line, lines: scenery } = self.named(line, &ROOM_WORDS)?;
        let mut props: Vec<Looks> = Vec::new();
        let mut prop_names = BTreeSet::new();
        for child in line.children.iter().filter(|child| child.keyword() == "prop") {
            match self.mistakes.note(looks(child.clone(), &[])) {
                Some(prop) if prop_names.insert(prop.name.clone()) => props.push(prop),
                Some(prop) => self
                    .mistakes
                    .0
                    .push(child.mistake(format!("there is another prop called \"{}\"", prop.name))),
                None => {}
            }
        }
        self.source.rooms.push(RoomSource { name, line, scenery, props });
        Ok(())
    }

    fn recording(&mut self, line: Line) -> Result<(String, PathBuf), Mistake> {
        line.childless()?;
        let Looks { name, line, .. } = self.named(line, &[])?;
        let mut words = line.arguments();
        words.next();
        Ok((name, self.folder.find(&file_name(words)?).map_err(|cause| line.mistake(cause))?))
    }
}

fn looks(line: Line, own_words: &[&str]) -> Result<Looks, Mistake> {
    let name = line.arguments().name("a name")?;
    let others = line.children.iter().filter(|child| !own_words.contains(&child.keyword().as_str()));
    Ok(Looks { name, lines: others.cloned().collect(), line })
}

/// The rest of a line, as the name of a file. One with spaces needs no quotes.
fn file_name(mut words: crate::Words) -> Result<String, Mistake> {
    let first = words.word("a file's name")?;
    Ok([first].into_iter().chain(words).collect::<Vec<_>>().join(" "))
}
