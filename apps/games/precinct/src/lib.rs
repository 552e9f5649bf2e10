//! Precinct, a kit for fixed-camera adventures. `docs/precinct.md` is the guide.
//!
//! The rules are in `precinct-rules`. This crate gives them a player's intent, and shows and sounds their state.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod autopilot;
mod controls;
mod game;
pub mod local;
mod paint;
mod sounds;
mod stage;
mod start;
#[cfg(any(feature = "desktop", target_arch = "wasm32"))]
mod together;

use alloc::format;

use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::looks::{Look, Psx};
use grapnel_runtime::{Page as RuntimePage, Words};
use precinct_rules::{Outcome, Restored};

use self::autopilot::Autopilot;
pub use self::game::{Game, SLOTS};
use self::local::{LocalPlayer, Message, Page, Request};
use self::paint::Pictures;
use self::sounds::Sounds;
use self::stage::Stage;
pub use self::start::StartChoice;
#[cfg(any(feature = "desktop", target_arch = "wasm32"))]
pub use self::together::Together;

/// The game that a shell runs. On a console it is for one player.
#[cfg(any(feature = "desktop", target_arch = "wasm32"))]
pub type Playable = Together;
/// The game that a shell runs. On a console it is for one player.
#[cfg(not(any(feature = "desktop", target_arch = "wasm32")))]
pub type Playable = Precinct;

/// A screen with no more lines than this already has about the PlayStation's.
const FEW_LINES: u32 = 320;

/// The game.
pub struct Precinct {
    game: Game,
    local: LocalPlayer,
    start: StartChoice,
    autopilot: Autopilot,
    sounds: Sounds,
    /// It is `None` if nothing will be drawn.
    show: Option<Show>,
    /// Whether a plain picture is drawn in the PlayStation look.
    has_old_picture: bool,
}

/// All that is only seen.
struct Show {
    stage: Stage,
    pictures: Pictures,
}

impl Precinct {
    /// The campaign and its state.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The person at this screen.
    pub fn local(&self) -> &LocalPlayer {
        &self.local
    }

    /// Takes up a state that does not follow from the last.
    fn jump(&mut self, host: &mut Host, page: Page) {
        self.local = LocalPlayer::new(&self.game, 0, page, &host.layout());
        if let Some(show) = &mut self.show {
            show.stage.reset(&self.game);
        }
    }

    /// Starts the story, or stands in the room that `--room` names.
    fn new_game(&mut self, host: &mut Host) {
        let StartChoice { room: Some(room), camera, .. } = self.start else {
            self.game.begin();
            return self.jump(host, Page::Play);
        };
        self.game.visit(self.game.viewing_spot(room, camera));
        self.jump(host, Page::Play);
        if let Some(camera) = camera {
            self.local.director.cut_to(&self.game.campaign, camera);
        }
    }

    fn grant(&mut self, host: &mut Host, request: Request) {
        match request {
            Request::NewGame => self.new_game(host),
            Request::Save(slot) => {
                let is_saved = self.game.save(host.saves(), slot, self.local.number);
                self.local.tell(if is_saved { Message::Saved } else { Message::NotSaved });
            }
            Request::Load(slot) => {
                if let Some(Restored { state, .. }) = self.game.restore(slot) {
                    self.game.state = state;
                    self.jump(host, Page::Play);
                }
            }
            Request::ReadSlots => self.game.read_slots(host.saves()),
            Request::Title => host.show_title(),
            Request::Finish => host.finish(),
            Request::Together | Request::CloudSaves => {}
        }
    }

    /// Sounds and animates what a tick has left.
    fn present(&mut self, host: &mut Host) {
        host.set_menu_open(!self.local.is_walking());
        self.sounds.tick(host.mixer(), &self.game, &mut self.local);
        if let Some(show) = &mut self.show {
            show.stage.tick(&self.game);
            if !self.local.is_walking() || host.ticks().is_multiple_of(4) {
                host.redraw_second_screen();
            }
        }
        self.game.events.clear();
    }

    fn read_slots_again(&mut self, host: &mut Host) {
        // While the player is being asked about a slot, it must stay the one that they were shown.
        if !matches!(self.local.page(), Page::Confirm(..)) {
            self.game.read_slots(host.saves());
        }
    }

    fn follow_settings(&mut self, host: &Host) {
        self.has_old_picture =
            host.settings().switch(controls::OLD_PICTURE) && host.screen().height > FEW_LINES;
    }

    /// The one place where the state moves on.
    fn advance(&mut self, host: &mut Host, input: &Input) {
        let (intent, request) = self.local.intent(&self.game, host, input);
        if let Some(request) = request {
            self.grant(host, request);
        }
        let Game { campaign, state, events, .. } = &mut self.game;
        state.step(campaign, &[intent], events);
    }
}

impl App for Precinct {
    const INFO: Info = Info {
        actions: controls::ACTIONS,
        moves: true,
        has_title_page: true,
        switches: controls::SWITCHES,
        words: Words { logo: Some("PRECINCT"), ..Words::PLAIN },
        ..Info::new("precinct", "Precinct")
    };

    fn new(host: &mut Host) -> Result<Self> {
        let game = Game::load(host.pack())?;
        let start = StartChoice::load(host, &game.campaign)?;
        let show = match host.draws() {
            true => Some(Show {
                stage: Stage::load(host, &game)?,
                pictures: Pictures::load(host, &game.campaign),
            }),
            false => None,
        };
        let mut own = Self {
            local: LocalPlayer::new(&game, 0, Page::Play, &host.layout()),
            autopilot: Autopilot::new(&game.campaign, start.ending),
            start,
            sounds: Sounds::load(host, &game.campaign)?,
            game,
            show,
            has_old_picture: false,
        };
        own.follow_settings(host);
        own.restart(host)?;
        Ok(own)
    }

    fn restart(&mut self, host: &mut Host) -> Result<()> {
        self.game.read_slots(host.saves());
        let is_a_visit = self.start.room.is_some();
        if (host.is_played() && !is_a_visit) || host.base_page() == RuntimePage::Title {
            // The autopilot would give the story away, so the title and the first page have only its first room.
            self.game.visit(self.game.campaign.start);
            self.jump(host, Page::Start);
        } else {
            self.new_game(host);
        }
        Ok(())
    }

    fn reload(&mut self, host: &mut Host) -> Result<()> {
        let mut fresh = Self::new(host)?;
        if self.local.page() != Page::Start && fresh.game.campaign.name == self.game.campaign.name {
            let save = self.game.to_save(self.local.number);
            let Restored { state, lost } = save.restore(&fresh.game.campaign, fresh.game.fingerprint);
            // An author who is composing the camera that `--camera` names goes on seeing through it.
            let has_stayed = state.bodies[0].position == fresh.game.state.bodies[0].position;
            let director = fresh.local.director;
            fresh.game.state = state;
            fresh.game.events.clear();
            fresh.jump(host, Page::Play);
            if has_stayed {
                fresh.local.director = director;
            }
            if !lost.is_empty() {
                host.notify(format!("The campaign no longer has {}.", lost.join(", ")));
            }
        }
        *self = fresh;
        Ok(())
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        if host.base_page() != RuntimePage::Title {
            self.advance(host, input);
            self.local.follow(&self.game, &host.layout());
        }
        self.present(host);
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()> {
        self.follow_settings(host);
        if let Some(show) = &self.show {
            let shot = stage::shot(host, &self.local, None, between_ticks);
            let mut frame = host.scene().frame(list, &shot);
            show.stage.place(&mut frame, &self.game, &self.local, between_ticks);
            frame.end();
            stage::add_fog(list, &shot, &self.game, &self.local);
        }
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        if let Some(show) = &self.show {
            let layout = ui.layout;
            paint::main_screen(ui, &layout, &show.pictures, &self.game, &self.local);
        }
    }

    fn decorate(&self, ui: &mut Ui, decoration: Decoration) {
        if let Some(show) = &self.show {
            paint::decorate(ui, decoration, &show.pictures, &self.game, &self.local);
        }
    }

    fn event(&mut self, host: &mut Host, event: Event) -> Result<()> {
        if event == Event::SavesChanged {
            self.read_slots_again(host);
        }
        Ok(())
    }

    fn look(&self, chosen: Look) -> Look {
        // Each room has its own fog.
        match chosen {
            Look::Plain if self.has_old_picture => Look::Psx(Psx { fog: None, ..Psx::default() }),
            Look::Psx(psx) => Look::Psx(Psx { fog: None, ..psx }),
            other => other,
        }
    }

    fn autopilot(&mut self, input: &mut Input) {
        let deed = self.autopilot.next_deed(&self.game, self.local.number);
        self.autopilot.advise(&self.game, &self.local, deed).imitate(input);
    }

    fn hash(&self) -> u64 {
        hash(&self.game.state)
    }

    fn status(&self) -> Status {
        let Game { campaign, state, .. } = &self.game;
        let ending = match state.outcome {
            Some(Outcome::Ended(ending)) => &campaign[ending].name,
            Some(Outcome::Died) => "died",
            None => "",
        };
        vec![
            ("room", campaign[state.bodies[self.local.number].room].name.as_str().into()),
            ("health", state.players[self.local.number].health.into()),
            ("notes", state.story.notes.len().into()),
            ("played", state.ticks.into()),
            ("ending", ending.into()),
        ]
    }
}
