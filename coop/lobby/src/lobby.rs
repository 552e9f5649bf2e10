//! The pages on which a lobby is made, joined and started.

use alloc::format;
use alloc::string::ToString;

use grapnel_coop::MOST_PLAYERS;
use grapnel_online::{Event, Lobby, LobbyState, Online, Player};
use grapnel_runtime::menu::{TextField, TextKind};
use grapnel_runtime::prelude::*;

use crate::form::{BACK, Form, OK};
use crate::{Entry, Sheet, Theme, Tone};

/// The save that keeps the player's name.
const NAME_SAVE: &str = "lobby-name";
const MOST_NAME_CHARACTERS: usize = 16;
/// Room for a code, with a slip or two that the player can then see.
const MOST_CODE_CHARACTERS: usize = 8;

const MAKE: &str = "MAKE A LOBBY";
const JOIN: &str = "JOIN BY CODE";
const RENAME: &str = "YOUR NAME";
const ADD_PAD: &str = "ADD A PLAYER HERE";
const DROP_PAD: &str = "ONE PLAYER HERE";
const PLAY_HERE: &str = "PLAY AT THIS SCREEN";
const START: &str = "START";
const READY: &str = "READY";
const NOT_READY: &str = "NOT READY";
const SHARE: &str = "SHARE THE LINK";
const LEAVE: &str = "LEAVE";
const WAIT: &str = "WAIT";
const ALONE: &str = "PLAY ON ALONE";

/// What the game must do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LobbyResponse {
    /// Close the pages: the player has gone back.
    Closed,
    /// Close the pages and [begin](crate::Party::begin) a game: this is the host, or there is no lobby.
    Begin,
}

/// What follows once the player has a name.
#[derive(Clone, Debug, PartialEq)]
enum AfterName {
    Menu,
    Make,
    Join(String),
}

#[derive(Clone, Debug, PartialEq)]
enum Page {
    Menu,
    Name(AfterName),
    Code,
    SecondPad,
    Lobby,
    /// In a game whose host does not answer.
    Stalled,
}

/// Lets a player make a lobby, join one by its code or link, say ready, and add a second player at this screen. A
/// guest's game closes the pages when its session has a state.
pub struct LobbyPages {
    page: Page,
    form: Form,
    name: String,
    /// The code that was last tried, to be mended if it was mistyped.
    code: Option<String>,
    second_pad: Option<usize>,
    failure: Option<String>,
    has_asked_to_start: bool,
}

impl LobbyPages {
    /// Opens the first page. A player who has been [invited](Online::invitation) goes straight to that lobby.
    pub fn new(host: &mut Host, online: &mut Online) -> Self {
        let mut pages = Self::at(Page::Menu);
        pages.name = online.account().unwrap_or_default().into();
        host.saves().load(NAME_SAVE, &mut pages.name);
        if let Some(code) = online.invitation() {
            pages.enter(online, AfterName::Join(code.into()));
        }
        pages.describe(online);
        pages
    }

    /// Joins a lobby and says ready, for an autopilot.
    pub fn join_ready(online: &mut Online, code: &str, name: &str) -> Self {
        let mut pages = Self { name: name.into(), ..Self::at(Page::Menu) };
        pages.enter(online, AfterName::Join(code.into()));
        online.set_ready(true);
        pages.describe(online);
        pages
    }

    /// Opens the page for a game whose host does not answer. It offers to leave the lobby and play on.
    pub fn stalled(online: &Online) -> Self {
        let mut pages = Self::at(Page::Stalled);
        pages.describe(online);
        pages
    }

    fn at(page: Page) -> Self {
        let form = Form::new(None);
        Self {
            page,
            form,
            name: String::new(),
            code: None,
            second_pad: None,
            failure: None,
            has_asked_to_start: false,
        }
    }

    /// The pad of a second player at this screen, for [`Input::split`].
    pub fn second_pad(&self) -> Option<usize> {
        self.second_pad
    }

    /// What the page says.
    pub fn sheet(&self) -> &Sheet {
        &self.form.sheet
    }

    /// Takes note of an event from the network.
    pub fn hear(&mut self, event: &Event) {
        match event {
            Event::LobbyEnded(error) if self.page == Page::Lobby => {
                self.open(if self.code.is_some() { Page::Code } else { Page::Menu });
                self.failure = Some(error.to_string());
            }
            Event::Refused(error) => {
                self.has_asked_to_start = false;
                self.failure = Some(error.to_string());
            }
            _ => {}
        }
    }

    /// Takes in one tick of input.
    pub fn tick(&mut self, host: &mut Host, input: &Input, online: &mut Online) -> Option<LobbyResponse> {
        let pressed_pad = input.pads.iter().position(|pad| pad.pressed.has_any(Button::North));
        if self.page == Page::SecondPad && pressed_pad.is_some() {
            self.second_pad = pressed_pad;
            self.open(Page::Menu);
        }
        self.describe(online);
        let response = self.form.tick(host, input).and_then(|row| self.choose(host, online, row));
        self.describe(online);
        let has_started = online.lobby().is_some_and(|lobby| lobby.started && lobby.is_host());
        if has_started && core::mem::take(&mut self.has_asked_to_start) {
            return Some(LobbyResponse::Begin);
        }
        response
    }

    /// Paints the page.
    pub fn draw(&self, ui: &mut Ui, theme: &dyn Theme) {
        self.form.draw(ui, theme);
    }

    fn choose(&mut self, host: &mut Host, online: &mut Online, row: &str) -> Option<LobbyResponse> {
        self.failure = None;
        let text = self.form.text().trim().to_string();
        match (self.page.clone(), row) {
            (Page::Stalled, ALONE) => {
                online.leave_lobby();
                return Some(LobbyResponse::Closed);
            }
            (Page::Menu | Page::Stalled, BACK | WAIT) => return Some(LobbyResponse::Closed),
            (_, PLAY_HERE) => return Some(LobbyResponse::Begin),
            (_, MAKE) => self.enter(online, AfterName::Make),
            (_, JOIN) => self.open(Page::Code),
            (_, RENAME) => self.open(Page::Name(AfterName::Menu)),
            (_, ADD_PAD) => self.open(Page::SecondPad),
            (_, DROP_PAD) => self.second_pad = None,
            (_, OK) if text.is_empty() => {}
            (Page::Name(next), OK) => {
                host.saves().update(NAME_SAVE, &mut self.name, |name| *name = text);
                self.enter(online, next);
            }
            (Page::Code, OK) => self.enter(online, AfterName::Join(text)),
            (_, READY | NOT_READY) => online.set_ready(row == READY),
            (_, SHARE) if online.share_link() => host.notify("The link is ready to send."),
            (_, SHARE) => self.failure = Some("This browser cannot share it. Send the code instead.".into()),
            (_, START) => {
                self.has_asked_to_start = true;
                if online.lobby().is_some_and(|lobby| !lobby.started) {
                    online.start();
                }
            }
            // One slip of a thumb should not cost a lobby whose code has been sent round.
            (Page::Lobby, BACK) if online.lobby().is_some() => {}
            _ => {
                online.leave_lobby();
                self.code = None;
                self.open(Page::Menu);
            }
        }
        None
    }

    fn enter(&mut self, online: &mut Online, next: AfterName) {
        match next {
            AfterName::Menu => return self.open(Page::Menu),
            _ if self.name.is_empty() => return self.open(Page::Name(next)),
            AfterName::Make => {
                self.code = None;
                online.create_lobby(&self.name, MOST_PLAYERS as u8);
            }
            AfterName::Join(code) => {
                online.join_lobby(&code, &self.name);
                self.code = Some(code);
            }
        }
        self.open(Page::Lobby);
    }

    fn open(&mut self, page: Page) {
        let filled = |mut field: TextField, text: &str| {
            field.set_text(text);
            Some(field)
        };
        self.form = Form::new(match page {
            Page::Name(_) => filled(TextField::new("Name", TextKind::Name, MOST_NAME_CHARACTERS), &self.name),
            Page::Code => {
                let field = TextField::new("Code", TextKind::Code, MOST_CODE_CHARACTERS);
                filled(field, self.code.as_deref().unwrap_or_default())
            }
            _ => None,
        });
        self.page = page;
        self.has_asked_to_start = false;
    }

    fn describe(&mut self, online: &Online) {
        let mut sheet = match (&self.page, online.lobby()) {
            (Page::Menu, _) => self.menu(online),
            (Page::Name(_), _) => Sheet::new(RENAME, &[OK, BACK], "The other players will see it."),
            (Page::Code, _) => Sheet::new(JOIN, &[OK, BACK], "Whoever made the lobby has its code."),
            (Page::SecondPad, _) => Sheet::new(
                ADD_PAD,
                &[BACK],
                "On the second player's pad, press the top one of the four buttons. The first player keeps the keys and any other pad.",
            ),
            (Page::Lobby, None) => Sheet::new("LOBBY", &[BACK], "Calling the server."),
            (Page::Lobby, Some(lobby)) => inside(lobby, online.lobby_state()),
            (Page::Stalled, _) => Sheet::new(
                "NO ANSWER",
                &[WAIT, ALONE],
                "The host cannot be reached. The game goes on by itself once it can, or once the server has chosen another.",
            ),
        };
        sheet.tell_of(self.failure.as_deref());
        self.form.show(sheet);
    }

    fn menu(&self, online: &Online) -> Sheet {
        let mut sheet = Sheet::new("TOGETHER", &[], "");
        match online.availability() {
            Ok(()) => {
                sheet.rows.extend([MAKE, JOIN, RENAME]);
                sheet.note = "Up to four can play. One makes a lobby, and tells the others its code. Nobody needs an account.".into();
            }
            Err(error) => sheet.note = error.to_string(),
        }
        let here = |name: String| Entry { name, state: "HERE", tone: Tone::Faint, ..Entry::default() };
        if !self.name.is_empty() {
            sheet.entries.push(here(self.name.clone()));
        }
        match self.second_pad {
            Some(pad) => {
                sheet.rows.insert(0, PLAY_HERE);
                sheet.rows.push(DROP_PAD);
                sheet.entries.push(here(format!("Second player, on pad {}", pad + 1)));
            }
            None => sheet.rows.push(ADD_PAD),
        }
        sheet.rows.push(BACK);
        sheet
    }
}

fn inside(lobby: &Lobby, state: LobbyState) -> Sheet {
    let is_ready = lobby.player(lobby.me).is_some_and(|player| player.ready);
    let invite = format!("Others join with the code, or at\n{}", lobby.link);
    let (first, note) = match (lobby.is_host(), is_ready) {
        (true, _) => (START, &*invite),
        (false, _) if lobby.started => (LEAVE, "The game has started. Waiting for the host."),
        (false, true) => (NOT_READY, "Waiting for the host to start."),
        (false, false) => (READY, &*invite),
    };
    let mut sheet = Sheet::new("LOBBY", &[first, LEAVE], note);
    sheet.rows.dedup();
    // Only a browser has a way to pass text on.
    if cfg!(target_arch = "wasm32") {
        sheet.rows.insert(1, SHARE);
    }
    sheet.code = lobby.code.clone();
    sheet.entries = lobby.players.iter().map(|player| entry(lobby, player)).collect();
    sheet.tell_of((state == LobbyState::Rejoining).then_some("The server is away. Trying again."));
    sheet
}

fn entry(lobby: &Lobby, player: &Player) -> Entry {
    let (state, tone) = match player {
        Player { connected: false, .. } => ("AWAY", Tone::Bad),
        _ if player.id == lobby.host => ("HOST", Tone::Good),
        Player { ready: true, .. } => (READY, Tone::Good),
        _ => (NOT_READY, Tone::Faint),
    };
    let name = if player.id == lobby.me { format!("{} (you)", player.name) } else { player.name.clone() };
    Entry { name, state, tone, ..Entry::default() }
}
