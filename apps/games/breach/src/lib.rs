//! Breach, a round-based shooter against bots. `docs/breach.md` is the guide.
//!
//! The rules are in `breach-rules`. This crate gives them a player's input, and shows and sounds what they report.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod controls;
mod hud;
mod lobby;
mod record;
mod sounds;
mod spectator;
mod stage;

use alloc::string::ToString;

use breach_rules::{Arena, MapData, Sim};
use grapnel_runtime::prelude::*;
use grapnel_runtime::sim::TICK_RATE;
use grapnel_runtime::{Switch, Words};

use self::hud::Hud;
use self::lobby::Lobby;
use self::record::Record;
use self::sounds::Sounds;
use self::spectator::Spectator;
use self::stage::Stage;

/// The place of its switch among the settings.
const AIM_HELP: usize = 0;
/// Ticks from the end of a match that nobody plays to the start of the next.
const REMATCH_TICKS: u32 = 4 * TICK_RATE;

/// The game.
pub struct Breach {
    sim: Sim,
    lobby: Lobby,
    record: Record,
    spectator: Spectator,
    /// It is `None` if nothing will be drawn.
    show: Option<Show>,
    /// Ticks since the match was won.
    ticks_over: u32,
}

/// All that is only seen and heard.
struct Show {
    stage: Stage,
    hud: Hud,
    sounds: Sounds,
}

impl Show {
    fn load(host: &mut Host, sim: &Sim) -> Result<Option<Self>> {
        if !host.draws() {
            return Ok(None);
        }
        Ok(Some(Self { stage: Stage::load(host, sim)?, hud: Hud::load(host)?, sounds: Sounds::load(host)? }))
    }
}

fn new_match(host: &Host, lobby: &Lobby) -> Result<Sim> {
    let pack = host.pack();
    let arena = Arena::load(pack.collision_with_hull()?, &pack.game_blob(MapData::BLOB)?, |name| {
        pack.brush_collision(name)
    })?;
    Ok(Sim::new(arena, lobby.source(), lobby.setup()))
}

impl Breach {
    /// The match that is being played.
    pub fn sim(&self) -> &Sim {
        &self.sim
    }

    /// Starts a match as `lobby` says, on the pack's map. After an error nothing has changed.
    fn begin(&mut self, host: &mut Host, lobby: Lobby) -> Result<()> {
        let sim = new_match(host, &lobby)?;
        self.show = Show::load(host, &sim)?;
        self.spectator = Spectator::new(&sim);
        self.sim = sim;
        self.lobby = lobby;
        self.ticks_over = 0;
        Ok(())
    }

    fn follow_end_of_match(&mut self, host: &mut Host) {
        if self.sim.standing.winner.is_none() {
            return;
        }
        self.ticks_over += 1;
        let is_played = host.is_played() && !self.lobby.is_open();
        if self.ticks_over == 1 && !self.lobby.is_open() {
            if is_played {
                self.record.add(host.saves(), &self.sim);
            }
            host.finish();
        } else if self.ticks_over > REMATCH_TICKS && !is_played {
            self.sim.start_match();
            self.ticks_over = 0;
        }
    }
}

impl App for Breach {
    const INFO: Info = Info {
        actions: controls::ACTIONS,
        moves: true,
        looks: true,
        face_buttons_aim: true,
        has_title_page: true,
        switches: &[Switch {
            name: "AIM HELP",
            note: "Steadies a pad's or a finger's aim on an enemy.",
            default: true,
        }],
        words: Words { logo: Some("BREACH"), loss: "This match will be lost.", ..Words::PLAIN },
        ..Info::new("breach", "Breach")
    };

    fn new(host: &mut Host) -> Result<Self> {
        let lobby = Lobby::load(host);
        let sim = new_match(host, &lobby)?;
        let show = Show::load(host, &sim)?;
        Ok(Self {
            spectator: Spectator::new(&sim),
            record: Record::load(host.saves()),
            sim,
            lobby,
            show,
            ticks_over: 0,
        })
    }

    fn restart(&mut self, host: &mut Host) -> Result<()> {
        let mut lobby = self.lobby.clone();
        lobby.restart(host);
        self.begin(host, lobby)
    }

    fn reload(&mut self, host: &mut Host) -> Result<()> {
        let mut lobby = self.lobby.clone();
        lobby.follow_pack(host);
        self.begin(host, lobby)
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        if self.lobby.tick(host, input)
            && let Err(error) = self.begin(host, self.lobby.clone())
        {
            host.notify(error.to_string());
        }
        let orders =
            if self.lobby.is_open() { self.sim.advice() } else { controls::orders(host, input, &self.sim) };
        self.sim.tick(&orders);
        self.spectator.tick(&self.sim, input.pressed(controls::FIRE) && host.is_played());
        self.follow_end_of_match(host);
        if let Some(Show { stage, hud, sounds }) = &mut self.show {
            stage.tick(&self.sim, &self.spectator);
            hud.tick(&self.sim, &self.spectator, input.held(controls::SCORES));
            sounds.tick(host.mixer(), &self.sim, &self.spectator);
            if self.lobby.is_open() || self.sim.ticks.is_multiple_of(4) {
                host.redraw_second_screen();
            }
        }
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()> {
        if let Some(show) = &mut self.show {
            show.stage.draw(host, list, &self.sim, &self.spectator, between_ticks);
        }
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        match &self.show {
            _ if self.lobby.is_open() && !ui.layout.is_dual() => self.lobby.paint(ui),
            Some(show) if !self.lobby.is_open() => show.hud.paint(ui, &self.sim, &self.spectator),
            _ => {}
        }
        hud::paint_failure(ui, &self.sim);
    }

    fn decorate(&self, ui: &mut Ui, decoration: Decoration) {
        match (&self.show, decoration) {
            (_, Decoration::SecondScreen) if self.lobby.is_open() => self.lobby.paint(ui),
            (Some(show), _) => show.hud.decorate(ui, decoration, &self.sim, &self.record),
            (None, _) => ui.decorate_plainly(decoration),
        }
    }

    fn event(&mut self, host: &mut Host, event: Event) -> Result<()> {
        if event == Event::SavesChanged {
            self.record = Record::load(host.saves());
        }
        Ok(())
    }

    fn autopilot(&mut self, input: &mut Input) {
        controls::imitate(&self.sim.advice(), input);
    }

    fn hash(&self) -> u64 {
        hash(&self.sim.state())
    }

    fn status(&self) -> Status {
        let sim = &self.sim;
        let mut status = vec![
            ("rounds", sim.total_rounds.into()),
            ("kills", sim.total_kills.into()),
            ("stuck", sim.stuck_bots().into()),
            ("players", sim.players.len().into()),
            ("rules", (*sim.rules.name).into()),
        ];
        status.extend(
            sim.failure.as_ref().map(|(error, _)| ("script_error", error.to_string().as_str().into())),
        );
        status
    }
}
