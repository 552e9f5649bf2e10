//! Pup, a furry puppy for one finger. `docs/pup.md` is the guide.
//!
//! What the pup decides is in `pup-rules`. This crate gives it the player's hand, and gives it a body and a voice.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod autopilot;
mod camera;
mod card;
mod controls;
mod gestures;
mod hud;
mod keys;
mod play;
mod record;
mod sounds;
mod stage;

use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::looks::Look;
use grapnel_runtime::sim::TICK_RATE;
use grapnel_runtime::{Page, Value, Words};
use pup_rules::{Behaviour, Sign, Sim, yard};

use self::autopilot::Autopilot;
pub use self::camera::Lens;
use self::card::Card;
pub use self::controls::Glove;
pub use self::gestures::Gestures;
use self::keys::Key;
pub use self::play::Play;
pub use self::record::Record;
use self::sounds::Sounds;
use self::stage::Stage;

/// Joy and energy are saved this often, in case the game is never told that it ends.
const SAVE_TICKS: u32 = 30 * TICK_RATE;
/// No behaviour takes the autopilot longer than this to bring about.
const MOST_STAGING_TICKS: u32 = 30 * TICK_RATE;

/// The game.
pub struct PupGame {
    play: Play,
    autopilot: Autopilot,
    /// Whether the autopilot's hand still holds what it staged, until the player does anything.
    is_staged: bool,
    /// Whether a person has played since the start, so that the pup's mood is theirs to keep.
    was_played: bool,
    record: Record,
    card: Option<Card>,
    /// It is `None` if nothing will be drawn.
    show: Option<Show>,
}

/// All that is only seen and heard.
struct Show {
    stage: Stage,
    sounds: Sounds,
}

/// One if the title's menu or the card shares the pup's screen, and otherwise zero.
fn has_menu_beside(host: &Host, has_card: bool) -> f32 {
    f32::from((has_card || host.base_page() == Page::Title) && !host.layout().is_dual())
}

impl PupGame {
    /// The pup, the hand and the camera.
    pub fn play(&self) -> &Play {
        &self.play
    }

    /// The pup's name and coat.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Where the pup's four ankles are, each with whether it bears weight. It is `None` if nothing is drawn.
    pub fn ankles(&self) -> Option<[(Vec3, bool); 4]> {
        Some(self.show.as_ref()?.stage.ankles())
    }

    fn step(&mut self, host: &Host, input: &Input) {
        self.play.tick(input, &host.layout());
        if let Some(show) = &mut self.show {
            show.stage.tick(&self.play);
        }
    }

    fn steered(&mut self) -> Input {
        let mut input = Input::default();
        self.autopilot(&mut input);
        input
    }

    fn keep_mood(&mut self, host: &mut Host) {
        if self.was_played {
            self.record.keep_mood(host.saves(), &self.play.sim.pup);
        }
    }

    /// Starts with the pup at home, or with `--stage` lets the autopilot bring that behaviour about.
    fn begin(&mut self, host: &mut Host) {
        let mood = if host.is_played() { self.record.clone() } else { Record::default() };
        self.play = Play::new(Sim::new(mood.joy, mood.energy), &host.layout());
        let staged = host.option("stage");
        self.autopilot = staged.map_or_else(Autopilot::default, Autopilot::bringing_about);
        (self.is_staged, self.was_played, self.card) = (staged.is_some(), false, None);
        host.set_menu_open(false);
        if let Some(show) = &mut self.show {
            show.stage.reset(&self.play);
            show.stage.aside = has_menu_beside(host, false);
        }
        let Some(behaviour): Option<Behaviour> = staged else { return };
        for _ in 0..MOST_STAGING_TICKS {
            if autopilot::is_on_show(&self.play.sim, behaviour) {
                break;
            }
            let input = self.steered();
            self.step(host, &input);
        }
        self.play.sim.forget_seen();
    }
}

impl App for PupGame {
    const INFO: Info = Info {
        actions: controls::ACTIONS,
        has_title_page: true,
        upright: true,
        vibrates: true,
        words: Words {
            loss: "Your pup will be here when you come back.",
            loading: "Fetching",
            ..Words::PLAIN
        },
        ..Info::new("pup", "Pup")
    };

    fn new(host: &mut Host) -> Result<Self> {
        let record = Record::load(host.saves());
        let play = Play::new(Sim::new(record.joy, record.energy), &host.layout());
        let show = match host.draws() {
            true => Some(Show { stage: Stage::load(host, &play)?, sounds: Sounds::load(host)? }),
            false => None,
        };
        let autopilot = Autopilot::default();
        let mut game =
            Self { play, autopilot, is_staged: false, was_played: false, record, card: None, show };
        game.begin(host);
        Ok(game)
    }

    fn restart(&mut self, host: &mut Host) -> Result<()> {
        self.keep_mood(host);
        self.begin(host);
        Ok(())
    }

    fn reload(&mut self, host: &mut Host) -> Result<()> {
        self.keep_mood(host);
        *self = Self::new(host)?;
        Ok(())
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        let is_played = host.is_played();
        self.was_played |= is_played;
        let is_touched =
            input.fingers(host.layout().panel_screen).next().is_some() || input.held(controls::TOUCH);
        self.is_staged &= is_played && self.autopilot.is_holding() && !is_touched;
        if let Some(card) = &mut self.card {
            if !card.tick(host, input, &mut self.record) {
                self.card = None;
            }
            // The pup stays to be looked at.
            self.play.sim.pup.alert = 1;
            self.step(host, &Input::default());
        } else if self.is_staged {
            let input = self.steered();
            self.step(host, &input);
        } else {
            self.step(host, input);
            if self.play.gestures.pressed_key == Some((Key::Card, 0)) {
                self.card = Some(Card::new(&self.record));
            }
        }
        host.set_menu_open(self.card.is_some());

        let sim = &self.play.sim;
        if let Some(show) = &mut self.show {
            show.sounds.tick(host, sim);
            show.stage.aside = math::lerp(show.stage.aside, has_menu_beside(host, self.card.is_some()), 0.15);
        }
        if sim.hand.has_landed && self.record.touches < Record::HINTED_TOUCHES && is_played {
            self.record.touches += 1;
        }
        if self.card.is_some() || sim.ticks.is_multiple_of(4) {
            host.redraw_second_screen();
        }
        if sim.ticks.is_multiple_of(SAVE_TICKS) {
            self.keep_mood(host);
        }
        if self.autopilot.rounds > 0 && !is_played {
            host.finish();
        }
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()> {
        self.play.fit(&host.layout());
        let Some(show) = &mut self.show else { return Ok(()) };
        show.stage.draw(host, list, &self.play, self.record.coat(), between_ticks)
    }

    fn hud(&self, ui: &mut Ui) {
        let Some(Show { stage, .. }) = &self.show else { return };
        if !ui.layout.is_dual() {
            self.decorate(ui, Decoration::SecondScreen);
        }
        if self.card.is_none() {
            hud::glove(ui, stage.signs, &self.play, stage.face());
            if self.was_played && self.record.touches < Record::HINTED_TOUCHES {
                hud::hint(ui);
            }
        }
    }

    fn decorate(&self, ui: &mut Ui, decoration: Decoration) {
        let Some(Show { stage, .. }) = &self.show else { return ui.decorate_plainly(decoration) };
        match decoration {
            Decoration::SecondScreen => {
                if ui.layout.is_dual() {
                    let screen = ui.area();
                    ui.fill(screen, Color::hex(0x35694a));
                }
                match &self.card {
                    Some(card) => card.paint(ui, &self.record),
                    None => hud::panel(ui, stage.signs, &self.play, &self.record),
                }
            }
            Decoration::Tagline(at) => hud::tagline(ui, at, &self.record.name),
            Decoration::Aside(area) => stage.signs.paint(ui, Sign::Paw, area.centre(), 0.3 * area.size().x),

            _ => ui.decorate_plainly(decoration),
        }
    }

    fn event(&mut self, host: &mut Host, event: Event) -> Result<()> {
        match event {
            Event::Suspended => self.keep_mood(host),
            Event::SavesChanged => self.record = Record::load(host.saves()),
            _ => {}
        }
        Ok(())
    }

    /// The pup has its own bands, line and fur, so the looks that would add those only choose how much fur it has.
    fn look(&self, chosen: Look) -> Look {
        if let Some(show) = &self.show {
            show.stage.chosen_look.set(chosen);
        }
        if matches!(chosen, Look::Toon(_) | Look::Fur(_)) { Look::Plain } else { chosen }
    }

    fn autopilot(&mut self, input: &mut Input) {
        self.autopilot.steer(&self.play.sim, &self.play.gestures.glove, input);
    }

    fn hash(&self) -> u64 {
        hash(&self.play.sim)
    }

    fn status(&self) -> Status {
        let sim = &self.play.sim;
        let lens = &self.play.lens;
        let place =
            |point| Value::List((lens.project(point) / lens.screen).to_array().map(Value::from).into());
        vec![
            ("name", self.record.name.as_str().into()),
            ("coat", self.record.coat().name.into()),
            ("touches", self.record.touches.into()),
            ("pup_at", place(sim.pup.outline()[1])),
            ("ball_at", place(sim.ball.at)),
            ("rope_at", place(sim.rope)),
            ("bowl_at", place(yard::BOWL)),
            ("bed_at", place(yard::BED)),
            ("behaviour", sim.pup.behaviour.name().into()),
            ("seen", Value::List(sim.seen().map(|behaviour| behaviour.name().into()).collect())),
            ("joy", sim.pup.joy.into()),
            ("energy", sim.pup.energy.into()),
        ]
    }
}
