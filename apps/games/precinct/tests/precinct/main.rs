//! Precinct's reader, its checker, its rules, its saves and its controls.

mod checking;
mod frames;
mod peers;
mod playing;
mod reading;
mod rig;
mod rules;
mod saves;
mod searching;
mod together;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use grapnel_runtime::prelude::*;
use precinct_cook::game::Game as Cooked;
use precinct_reader::{Folder, MOST_NODES};
use precinct_rules::Event;
use precinct_rules::campaign::Spot;
use precinct_rules::*;
use tempfile::TempDir;

const LODGE_FILES: [&str; 3] = ["campaign.txt", "rooms/hall.txt", "rooms/others.txt"];

static MYSTERY: LazyLock<Cooked> = LazyLock::new(|| read(&own_path("mystery")).unwrap());
static LODGE: LazyLock<Campaign> = LazyLock::new(|| read(&own_path("tests/lodge")).unwrap().planned());

fn own_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// A campaign, or its mistakes with their paths from its folder.
fn read(path: &Path) -> Result<Cooked, String> {
    let folder = Folder::open(path).map_err(|mistake| mistake.to_string())?;
    Cooked::read(&folder).map_err(|mistakes| from_folder(&mistakes.to_string(), path))
}

fn from_folder(text: &str, folder: &Path) -> String {
    text.replace(&format!("{}/", folder.display()), "")
}

/// A copy of the lodge, with each file's text changed.
fn lodge_with(change: impl Fn(String) -> String) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("rooms")).unwrap();
    for name in LODGE_FILES {
        let text = fs::read_to_string(own_path("tests/lodge").join(name)).unwrap();
        fs::write(folder.path().join(name), change(text)).unwrap();
    }
    folder
}

/// A copy of the lodge, with the first of each pair of texts replaced by the second.
fn edited_lodge(edits: &[(&str, &str)]) -> TempDir {
    let whole: String =
        LODGE_FILES.map(|name| fs::read_to_string(own_path("tests/lodge").join(name)).unwrap()).concat();
    for (old, _) in edits {
        assert!(whole.contains(old), "the lodge has no {old:?}");
    }
    lodge_with(|text| edits.iter().fold(text, |text, (old, new)| text.replace(old, new)))
}

/// All that `check` says is wrong.
fn mistakes(folder: &Path) -> String {
    match read(folder) {
        Ok(game) => from_folder(
            &precinct_reader::check(&game.compiled, &game.surveys, MOST_NODES).mistakes.to_string(),
            folder,
        ),
        Err(mistakes) => mistakes,
    }
}

fn item(campaign: &Campaign, name: &str) -> ItemId {
    campaign.item_ids().find(|&id| campaign[id].name == name).unwrap()
}

fn thing(campaign: &Campaign, name: &str) -> ThingId {
    campaign.thing_ids().find(|&id| campaign[id].name == name).unwrap()
}

/// A game of the rules alone.
#[derive(Clone)]
struct RulesGame<'a> {
    campaign: &'a Campaign,
    state: State,
    events: Vec<Event>,
}

impl<'a> RulesGame<'a> {
    /// With one player, who has read the opening.
    fn new(campaign: &'a Campaign) -> Self {
        let mut game = Self { campaign, state: State::new(campaign), events: Vec::new() };
        game.state.join(campaign, 0, &mut game.events);
        game.read_on(0);
        game
    }

    fn read_on(&mut self, player: usize) {
        let is_line =
            |talk: Talk| matches!(self.campaign[talk.op], script::Op::Say(..) | script::Op::Show(..));
        while self.state.players[player].talk.is_some_and(is_line) {
            let next = Intent { command: Some(Command::Next), ..Intent::default() };
            self.state.act(self.campaign, player, next, &mut self.events);
        }
    }

    fn stand(&mut self, player: usize, room: RoomId, at: Vec2) {
        self.state.bodies[player] = Body::at(Spot { room, position: vec3(at.x, 0.0, at.y), yaw: 0.0 });
    }

    /// Gives a command from where the player stands, and reads what comes of it.
    fn command(&mut self, player: usize, command: Command) {
        let intent = Intent { command: Some(command), ..Intent::default() };
        self.state.act(self.campaign, player, intent, &mut self.events);
        self.read_on(player);
    }

    /// The same from beside the thing that it needs.
    fn go_and(&mut self, player: usize, command: Command) {
        if let Command::Use(id) | Command::UseOn(_, id) = command {
            self.stand(player, self.campaign[id].spot.room, self.campaign[id].approach);
        }
        self.command(player, command);
    }

    fn use_things(&mut self, names: &[&str]) {
        for name in names {
            self.go_and(0, Command::Use(thing(self.campaign, name)));
        }
    }

    fn count(&self, name: &str) -> u16 {
        self.state.story.count(item(self.campaign, name))
    }

    fn has_happened(&self, what: Happening) -> bool {
        self.events.iter().any(|event| event.what == what)
    }
}
