//! Players meet in a lobby, and wave. How often each has waved is a cloud save.

#![no_std]

extern crate alloc;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::ToString;

use grapnel_online::protocol::MOST_PASSWORD_CHARACTERS;
use grapnel_online::{Channel, CloudSaves, Event, Keep, LobbyState, Online, PlayerId, Route, SyncState};
use grapnel_runtime::Value;
use grapnel_runtime::menu::{Grid, Menu, Response, Row, TextField, TextKind, TextResponse};
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;

const SAVE: &str = "waves";
const WAVE: &[u8] = b"wave";
const WAVE_TICKS: u32 = 40;

/// A row of the menu.
#[derive(Clone, Copy)]
enum Choice {
    Wave,
    Create,
    Join,
    Share,
    Leave,
    SignUp,
    SignIn,
    SignOut,
    Resolve(Keep),
}

/// What the field that is shown asks for.
enum Question {
    Code,
    Name { is_new: bool },
    Password { is_new: bool, name: String },
}

/// A player on the screen.
#[derive(Default)]
struct Dot {
    /// From -1 to 1 each way.
    at: Vec2,
    waves: u32,
    ticks_of_wave: u32,
}

/// The game.
pub struct Meet {
    online: Online,
    cloud: CloudSaves<u32>,
    /// The counts that were not kept in a conflict.
    set_aside: Vec<u32>,
    /// This player. Its waves are the saved ones.
    me: Dot,
    others: BTreeMap<PlayerId, Dot>,
    menu: Menu,
    prompt: Option<(Question, TextField)>,
}

impl Meet {
    fn follow_events(&mut self, host: &mut Host) {
        self.online.poll();
        while let Some(event) = self.online.next_event() {
            match event {
                // Players may come and go at any time, so there is nothing to wait for.
                Event::HostChanged(_)
                    if self.online.lobby().is_some_and(|it| it.is_host() && !it.started) =>
                {
                    self.online.start()
                }
                Event::Connected(player) => _ = self.others.insert(player, Dot::default()),
                Event::Disconnected(player) => _ = self.others.remove(&player),
                // Another player may send anything, so only what makes sense is used.
                Event::Message { from, channel, bytes } => {
                    match (self.others.get_mut(&from), channel, &bytes[..]) {
                        (Some(dot), Channel::Unreliable, &[x, y]) => {
                            dot.at = vec2(x.into(), y.into()) / 127.5 - 1.0
                        }
                        (Some(dot), Channel::Reliable, WAVE) => {
                            dot.waves = dot.waves.saturating_add(1);
                            dot.ticks_of_wave = WAVE_TICKS;
                        }
                        _ => {}
                    }
                }
                Event::LobbyEnded(error) | Event::Refused(error) | Event::AccountFailed(error) => {
                    host.notify(error.to_string());
                }
                _ => {}
            }
        }
        if self.cloud.poll(&mut self.online, host.saves()).is_some() {
            self.load(host);
        }
    }

    fn load(&mut self, host: &mut Host) {
        host.saves().load(SAVE, &mut self.me.waves);
        self.set_aside = self.cloud.set_aside(host.saves(), SAVE);
    }

    fn choose(&mut self, host: &mut Host, choice: Choice) {
        let name = self.name();
        match choice {
            Choice::Wave => {
                self.me.ticks_of_wave = WAVE_TICKS;
                _ = self.online.broadcast(Channel::Reliable, WAVE);
                host.saves().update(SAVE, &mut self.me.waves, |waves| *waves = waves.saturating_add(1));
                self.cloud.sync();
            }
            Choice::Create => self.online.create_lobby(&name, 4),
            Choice::Join => self.ask(Question::Code, "The lobby's code", TextKind::Code),
            Choice::Share if self.online.share_link() => host.notify("The link is ready to send."),
            Choice::Share => host.notify(self.online.lobby().map_or("", |lobby| &lobby.link)),
            Choice::Leave => self.online.leave_lobby(),
            Choice::SignUp => self.ask(Question::Name { is_new: true }, "Choose a name", TextKind::Account),
            Choice::SignIn => self.ask(Question::Name { is_new: false }, "Your name", TextKind::Account),
            Choice::SignOut => self.online.sign_out(),
            Choice::Resolve(keep) => {
                if let Err(error) = self.cloud.resolve(host.saves(), SAVE, keep) {
                    host.notify(error.to_string());
                }
                self.load(host);
            }
        }
    }

    fn ask(&mut self, question: Question, label: &'static str, kind: TextKind) {
        self.prompt = Some((question, TextField::new(label, kind, MOST_PASSWORD_CHARACTERS)));
    }

    fn answer(&mut self, question: Question, text: String) {
        match question {
            Question::Code => self.online.join_lobby(&text, &self.name()),
            Question::Name { is_new } => {
                let kind = if is_new { TextKind::NewPassword } else { TextKind::Password };
                self.ask(Question::Password { is_new, name: text }, "Password", kind);
            }
            Question::Password { is_new: true, name } => self.online.sign_up(&name, &text),
            Question::Password { is_new: false, name } => self.online.sign_in(&name, &text),
        }
    }

    fn name(&self) -> String {
        self.online.account().unwrap_or("Guest").into()
    }

    fn choices(&self) -> Vec<(Choice, String)> {
        if let Some((_, conflict)) = self.cloud.conflicts().next() {
            return vec![
                (Choice::Resolve(Keep::Local), format!("KEEP {} FROM HERE", conflict.local)),
                (Choice::Resolve(Keep::Cloud), format!("TAKE {} FROM CLOUD", conflict.cloud)),
            ];
        }
        let lobby = match self.online.lobby_state() {
            LobbyState::Outside => [(Choice::Create, "MAKE A LOBBY"), (Choice::Join, "JOIN A LOBBY")],
            _ => [(Choice::Share, "SHARE THE LINK"), (Choice::Leave, "LEAVE")],
        };
        let account: &[_] = match self.online.account() {
            None => &[(Choice::SignUp, "SIGN UP"), (Choice::SignIn, "SIGN IN")],
            Some(_) => &[(Choice::SignOut, "SIGN OUT")],
        };
        [(Choice::Wave, "WAVE")]
            .iter()
            .chain(&lobby)
            .chain(account)
            .map(|&(choice, words)| (choice, words.into()))
            .collect()
    }

    fn save_state(&self) -> String {
        match self.cloud.state(SAVE) {
            SyncState::SignedOut => "on this device".into(),
            SyncState::Syncing => "syncing".into(),
            SyncState::Synced => "synced".into(),
            SyncState::Conflict => "in conflict".into(),
            SyncState::Failed(_) => "not synced yet".into(),
        }
    }

    fn caption(&self, player: PlayerId) -> String {
        let name = self.online.lobby().and_then(|lobby| lobby.player(player)).map_or("", |it| &it.name);
        let route = if self.online.route(player) == Some(Route::Direct) { "direct" } else { "relayed" };
        format!("{name}, {route}, {} ms", self.online.round_trip_ms(player).unwrap_or_default())
    }
}

fn rows(choices: &[(Choice, String)]) -> Vec<Row<'_>> {
    choices.iter().map(|(_, words)| Row::new(words)).collect()
}

fn grid(layout: &Layout, rows: usize) -> Grid {
    Grid::new(layout, layout.panel.inset(20.0, 24.0).moved(vec2(0.0, 34.0)), 150.0, rows)
}

fn field_area(layout: &Layout) -> Area {
    Area::new(20.0, 64.0, 200.0, layout.finger.max(26.0))
}

fn paint_dot(ui: &mut Ui, dot: &Dot, caption: &str, color: Color) {
    let screen = ui.area();
    let at = screen.at(0.66, 0.58) + dot.at * screen.size() * vec2(0.2, -0.3);
    ui.disc(at, 9.0, color);
    ui.text(caption, at + vec2(0.0, 19.0), theme::CAPTION.centred());
    if dot.ticks_of_wave > 0 {
        let ring = color.with_alpha((255 * dot.ticks_of_wave / WAVE_TICKS) as u8);
        ui.ring(at, 10.0 + (WAVE_TICKS - dot.ticks_of_wave) as f32, 2.0, ring);
    }
}

impl App for Meet {
    const INFO: Info = Info { upright: true, ..Info::new("meet", "Meet") };

    fn new(host: &mut Host) -> Result<Self> {
        let mut meet = Self {
            online: Online::open(host, "meet/1"),
            cloud: CloudSaves::new("meet", &[SAVE]),
            set_aside: Vec::new(),
            me: Dot::default(),
            others: BTreeMap::new(),
            menu: Menu::new(0),
            prompt: None,
        };
        meet.load(host);
        if let Some(code) = meet.online.invitation().map(String::from) {
            meet.online.join_lobby(&code, &meet.name());
        }
        Ok(meet)
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        host.set_menu_open(true);
        host.set_pausable(false);
        self.follow_events(host);

        if let Some((question, mut prompt)) = self.prompt.take() {
            match prompt.tick(host, input, field_area(&host.layout())) {
                None => self.prompt = Some((question, prompt)),
                Some(TextResponse::Entered) if !prompt.text().is_empty() => {
                    self.answer(question, prompt.text().into())
                }
                Some(_) => {}
            }
        } else {
            let choices = self.choices();
            if let Some(Response::Chosen(row)) =
                self.menu.tick(&rows(&choices), &grid(&host.layout(), choices.len()), input)
            {
                self.choose(host, choices[row].0);
            }
        }

        // Each dot circles at its own place. Its position goes out 15 times a second, and a lost one does not matter.
        let around = |angle| vec2(math::cos(angle), math::sin(angle));
        let me = self.online.lobby().map_or(0, |lobby| lobby.me);
        self.me.at = 0.85 * around(f32::from(me) * 1.6 - 0.8) + 0.15 * around(host.seconds());
        if host.ticks().is_multiple_of(4) {
            _ = self.online.broadcast(
                Channel::Unreliable,
                &((self.me.at + 1.0) * 127.5).to_array().map(|part| part as u8),
            );
        }
        for dot in self.others.values_mut().chain([&mut self.me]) {
            dot.ticks_of_wave = dot.ticks_of_wave.saturating_sub(1);
        }
    }

    fn draw(&mut self, _: &mut Host, _: &mut CommandList, _: f32) -> Result<()> {
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        let heading = self.online.lobby().map_or("No lobby", |lobby| &lobby.code);
        ui.text(heading, vec2(24.0, 24.0), theme::FIGURE);
        ui.text(&format!("Waves: {}, {}", self.me.waves, self.save_state()), vec2(24.0, 45.0), theme::BODY);
        for (player, dot) in &self.others {
            paint_dot(ui, dot, &self.caption(*player), theme::SKY);
        }
        paint_dot(ui, &self.me, &self.name(), theme::AMBER);
        let choices = self.choices();
        let grid = grid(&ui.layout, choices.len());
        match &self.prompt {
            Some((_, field)) => field.draw(ui, field_area(&ui.layout), true),
            None => self.menu.draw(ui, &rows(&choices), &grid),
        }
    }

    fn status(&self) -> Status {
        let lobby = self.online.lobby();
        let count = |route| {
            self.online.connected().filter(|player| self.online.route(*player) == Some(route)).count()
        };
        vec![
            ("code", lobby.map_or("", |lobby| &lobby.code).into()),
            ("me", lobby.map_or(0, |lobby| lobby.me).into()),
            ("host", lobby.map_or(0, |lobby| lobby.host).into()),
            ("direct", count(Route::Direct).into()),
            ("relayed", count(Route::Relayed).into()),
            ("moving", self.others.values().filter(|dot| dot.at != Vec2::ZERO).count().into()),
            ("waves_seen", self.others.values().fold(0, |sum, dot| dot.waves.saturating_add(sum)).into()),
            ("account", self.online.account().unwrap_or_default().into()),
            ("waves", self.me.waves.into()),
            ("set_aside", Value::List(self.set_aside.iter().map(|&waves| waves.into()).collect())),
            ("save", self.save_state().as_str().into()),
            ("row", self.choices().get(self.menu.selected()).map_or("", |(_, words)| words).into()),
        ]
    }
}
