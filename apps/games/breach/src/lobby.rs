//! The menu that sets up a match, and what the pack, the command line and the player's own files put in it.

use alloc::{format, rc::Rc, string::ToString};

use breach_rules::{SHIPPED_RULES, SKILLS, Setup, Source};
use grapnel_runtime::menu::{Grid, Menu, Response, Row, RowValue};
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;

use crate::record::Preferences;

/// The script that a player may put beside the saves.
const PLAYER_SCRIPT: &str = "rules.lua";
const RULES_TITLES: [&str; 3] = ["ELIMINATION", "DEATHMATCH", "WEAPON LADDER"];
const SKILL_TITLES: [&str; 3] = ["EASY", "NORMAL", "HARD"];
const ROWS: [&str; 6] = ["START", "MAP", "RULES", "BOTS", "SKILL", "WEAPON"];

#[derive(Clone, Copy, PartialEq)]
enum State {
    Closed,
    Open,
    /// The chosen map is being read, and this share of it has been.
    Loading(f32),
}

#[derive(Clone)]
pub struct Lobby {
    state: State,
    menu: Menu,
    maps: Vec<String>,
    /// The place in `maps` of the one that is chosen, and of the one that is in memory.
    map: usize,
    loaded_map: usize,
    /// The name and the text of a script that is not shipped, and whether it is chosen.
    custom: Option<(String, Rc<[u8]>)>,
    is_custom_chosen: bool,
    preferences: Preferences,
    most_bots: usize,
    seed: u32,
    is_seed_given: bool,
}

/// The place that is `steps` on from `place`, in a ring of `count`.
fn stepped(place: usize, steps: i8, count: usize) -> usize {
    (place as i32 + i32::from(steps)).rem_euclid(count as i32) as usize
}

impl Lobby {
    pub fn load(host: &mut Host) -> Self {
        let bots = host.option::<usize>("bots");
        let seed = host.option("seed");
        let mut lobby = Self {
            state: State::Closed,
            menu: Menu::new(0),
            maps: Vec::new(),
            map: 0,
            loaded_map: 0,
            custom: None,
            is_custom_chosen: true,
            preferences: Preferences { bots: bots.unwrap_or(Preferences::USUAL.bots), ..Preferences::USUAL },
            most_bots: host.pack().game_number("most players").map_or(7, |players| players as usize - 1),
            seed: seed.unwrap_or(1),
            is_seed_given: seed.is_some(),
        };
        if let Some(bots) = bots.filter(|&bots| bots > lobby.most_bots) {
            host.notify(format!("This device has room for {} bots, not {bots}.", lobby.most_bots));
        }
        lobby.follow_pack(host);
        lobby
    }

    /// Takes note of the pack that is now in use. Only the first map's has the list of maps and a script.
    pub fn follow_pack(&mut self, host: &mut Host) {
        self.loaded_map = host.pack().game_number("map").map_or(0, |place| place as usize);
        if self.loaded_map == 0 {
            let pack = host.pack();
            self.maps = pack.game_text("maps").unwrap_or("map").split('\n').map(str::to_uppercase).collect();
            let packed = pack.game_text("rules").ok().zip(pack.game_blob("rules").ok());
            let packed = packed.map(|(name, text)| (name.into(), Rc::from(&text[..])));
            self.custom = packed
                .or_else(|| Some((PLAYER_SCRIPT.into(), host.saves().player_file(PLAYER_SCRIPT)?.into())));
        }
        if !matches!(self.state, State::Loading(_)) {
            self.map = self.loaded_map;
        }
    }

    /// Opens for a person, with what that person chose last time. It stays shut for the autopilot.
    pub fn restart(&mut self, host: &mut Host) {
        self.state = if host.is_played() { State::Open } else { State::Closed };
        self.menu = Menu::new(0);
        host.set_menu_open(self.is_open());
        if self.is_open() {
            let is_given = host.option::<usize>("bots").is_some();
            let saved = Preferences::load(host.saves());
            self.preferences = Preferences {
                rules: saved.rules % SHIPPED_RULES.len(),
                bots: if is_given { self.preferences.bots } else { saved.bots },
                skill: saved.skill % SKILLS.len(),
                ..saved
            };
        }
    }

    pub fn is_open(&self) -> bool {
        self.state != State::Closed
    }

    fn chosen_custom(&self) -> Option<&(String, Rc<[u8]>)> {
        self.custom.as_ref().filter(|_| self.is_custom_chosen)
    }

    pub fn source(&self) -> Source<'_> {
        self.chosen_custom()
            .map_or(SHIPPED_RULES[self.preferences.rules], |(file, text)| Source { file, text })
    }

    fn bots(&self) -> usize {
        self.preferences.bots.min(self.most_bots).max(1)
    }

    pub fn setup(&self) -> Setup {
        let Preferences { skill, weapon, .. } = self.preferences;
        Setup { players: self.bots() + 1, skills: [skill; 2], choice: weapon, seed: self.seed }
    }

    /// Says whether a match should start now.
    pub fn tick(&mut self, host: &mut Host, input: &Input) -> bool {
        let starts = match self.state {
            State::Closed => return false,
            State::Open => self.work_menu(host, input),
            State::Loading(_) => {
                self.state = host.pack_progress().map_or(State::Open, State::Loading);
                self.state == State::Open && self.map == self.loaded_map
            }
        };
        if starts {
            self.state = State::Closed;
            host.set_menu_open(false);
            self.preferences.save(host.saves());
            if !self.is_seed_given {
                self.seed = self.seed.wrapping_add(host.ticks());
            }
        }
        starts
    }

    fn work_menu(&mut self, host: &mut Host, input: &Input) -> bool {
        let bots = Label::new(self.bots());
        let mut menu = self.menu;
        let response = menu.tick(&self.rows(&bots), &grid(&host.layout()), input);
        self.menu = menu;
        match response {
            Some(Response::Chosen(_)) if self.map == self.loaded_map => return true,
            Some(Response::Chosen(_)) => {
                match host.open_pack((self.map > 0).then(|| self.map.to_string()).as_deref()) {
                    Ok(()) => self.state = State::Loading(0.0),
                    Err(error) => host.notify(error.to_string()),
                }
            }
            Some(Response::Changed(row, steps)) => self.change(ROWS[row], steps),
            Some(_) => host.show_title(),
            None => {}
        }
        false
    }

    fn change(&mut self, row: &str, steps: i8) {
        match row {
            "MAP" => self.map = stepped(self.map, steps, self.maps.len()),
            "RULES" => {
                let shipped = SHIPPED_RULES.len();
                let place = if self.chosen_custom().is_some() { shipped } else { self.preferences.rules };
                let place = stepped(place, steps, shipped + usize::from(self.custom.is_some()));
                self.is_custom_chosen = place == shipped;
                self.preferences.rules = place % shipped;
            }
            "BOTS" => self.preferences.bots = 1 + stepped(self.bots() - 1, steps, self.most_bots),
            "SKILL" => self.preferences.skill = stepped(self.preferences.skill, steps, SKILLS.len()),
            _ => {
                let weapon = self.preferences.weapon.next_choice();
                self.preferences.weapon = if steps < 0 { weapon.next_choice() } else { weapon };
            }
        }
    }

    fn rows<'a>(&'a self, bots: &'a str) -> [Row<'a>; 6] {
        let Preferences { rules, skill, weapon, .. } = self.preferences;
        let rules = if self.chosen_custom().is_some() { "YOUR SCRIPT" } else { RULES_TITLES[rules] };
        let values = [
            "",
            &self.maps[self.map.min(self.maps.len() - 1)],
            rules,
            bots,
            SKILL_TITLES[skill],
            weapon.title(),
        ];
        core::array::from_fn(|row| match row {
            0 => Row::new(ROWS[row]),
            _ => Row { name: ROWS[row], value: RowValue::Choice(values[row]) },
        })
    }

    pub fn paint(&self, ui: &mut Ui) {
        let panel = ui.layout.panel;
        ui.fill(panel, theme::INK.with_alpha(190));
        let grid = grid(&ui.layout);
        let heading = vec2(grid.area().min.x, grid.area().min.y - 20.0);
        if let State::Loading(share) = self.state {
            ui.text("LOADING", heading, theme::FIGURE);
            ui.fill(Area::new(heading.x, heading.y + 18.0, 4.0 + 240.0 * share, 4.0), theme::AMBER);
        } else {
            ui.text("NEW MATCH", heading, theme::FIGURE);
            self.menu.draw(ui, &self.rows(&Label::new(self.bots())), &grid);
        }
    }
}

fn grid(layout: &Layout) -> Grid {
    let panel = layout.panel;
    let width = math::min(panel.size().x - 24.0, if layout.finger > 0.0 { 520.0 } else { 300.0 });
    let top = math::max(panel.centre().y - 90.0, 46.0);
    let room = Area {
        min: vec2(panel.centre().x - 0.5 * width, top),
        max: vec2(panel.centre().x + 0.5 * width, panel.max.y - 10.0),
    };
    Grid::new(layout, room, 300.0, ROWS.len())
}
