//! The town: swing through it on two wires, and fell every giant against the clock.
//!
//! The rules are in `town-rules` and the world is made by `town-cook`. This crate is the [`App`] that joins the rules
//! to the player's input, to the scene and to the interface.

#![no_std]

extern crate alloc;

mod best;
pub mod controls;
mod race;
pub mod stage;
mod tape;
mod ui;

use grapnel_runtime::anyhow::Context;
use grapnel_runtime::audio::{Synthesizer, SynthesizerControl};
use grapnel_runtime::prelude::*;
use grapnel_runtime::{Switch, Viewpoint, Words};
use grapnel_scene::looks::Look;
use grapnel_scene::{Pack, Shot};
use town_rules::sound::{Cues, Synth};
use town_rules::{Buttons, Sim, World};

use self::best::Record;
use self::race::Race;
use self::stage::Stage;
use self::ui::{Hud, Standing};

/// Ticks from the last cut to the results, in which the giant falls.
const VICTORY_TICKS: u32 = 110;
/// The speeds in m/s between which the picture blurs toward its centre.
const BLUR_SPEEDS: [f32; 2] = [26.0, 48.0];
/// Where a cut sweeps through fur, and how wide: across the player, and whatever is straight ahead.
const SWEEP: ([Vec2; 2], f32) = ([vec2(0.3, -0.12), vec2(-0.3, 0.3)], 0.26);
/// The place of the ghost's switch in the settings.
const GHOST: usize = 0;

/// The game.
pub struct Town {
    race: Race,
    record: Record,
    stage: Stage,
    hud: Hud,
    /// What the last tick of the rules was given.
    buttons: controls::Sent,
    shows_ghost: bool,
    cues: Cues,
    synthesizer: SynthesizerControl<TownSynth>,
    /// The last frame's camera, how far it lay between two ticks, and what its pages showed.
    view: Viewpoint,
    between_ticks: f32,
    standing: Standing,
}

struct TownSynth(Synth);

impl Synthesizer for TownSynth {
    type Parameters = Cues;

    fn render(&mut self, cues: &Cues, frames: &mut [[i16; 2]]) {
        self.0.render(cues, frames);
    }
}

/// A pack's collision world, and a number that is the same for every pack of that world.
fn open_world(pack: &Pack) -> Result<(World, u32)> {
    let name = grapnel_sim::World::BLOB;
    let (bytes, id) = pack.blob(name).zip(pack.blob_checksum(name)).context("the pack holds no town")?;
    Ok((World::open(bytes)?, id))
}

impl Town {
    /// The state of the run.
    pub fn sim(&self) -> &Sim {
        &self.race.sim
    }

    /// The state of the best run at the same tick, while its ghost is shown.
    pub fn ghost(&self) -> Option<&Sim> {
        self.race.ghost().filter(|_| self.shows_ghost)
    }

    /// The ticks of the fastest run in this world.
    pub fn best(&self) -> Option<u32> {
        self.record.best().map(|best| best.ticks)
    }

    /// Frees the latch of a wire that has missed, slipped or been dived from, so that the next tap fires.
    fn free_latches(&self, host: &mut Host, input: &Input) {
        let [left, right] = self.race.sim.wires.map(|wire| wire.is_out() && !input.pressed(controls::DIVE));
        for (action, is_out) in
            [(controls::LEFT_WIRE, left), (controls::RIGHT_WIRE, right), (controls::AIMED, left || right)]
        {
            if !is_out {
                host.unlatch(action);
            }
        }
    }
}

impl App for Town {
    const INFO: Info = Info {
        actions: &controls::ALL,
        moves: true,
        looks: true,
        has_title_page: true,
        switches: &[Switch { name: "GHOST", note: "Race against your best run.", default: true }],
        words: Words {
            logo: Some(ui::logo::NAME),
            heading: "THE TOWN",
            loading: "Loading the town",
            again: "RUN AGAIN",
            sound: "Wind, wires, gas and giants.",
            loss: "This run will be lost.",
        },
        ..Info::new("grapnel", "Grapnel")
    };

    fn new(host: &mut Host) -> Result<Self> {
        let (world, id) = open_world(host.pack())?;
        let race = Race::new(world);
        let rate = host.mixer().rate();
        let mut town = Self {
            record: Record::load(id, host.saves()),
            stage: Stage::new(host.scene(), &race.world, &race.sim),
            hud: Hud::default(),
            buttons: controls::Sent::default(),
            shows_ghost: false,
            cues: Cues::default(),
            synthesizer: host.mixer().add_synthesizer(TownSynth(Synth::new(rate))),
            view: race.view(1.0),
            between_ticks: 1.0,
            standing: Standing::default(),
            race,
        };
        town.race.restart(host.is_played(), town.record.best());
        Ok(town)
    }

    fn restart(&mut self, host: &mut Host) -> Result<()> {
        self.race.restart(host.is_played(), self.record.best());
        self.stage.reset(&self.race.world, &self.race.sim);
        self.hud = Hud::default();
        self.buttons = controls::Sent::default();
        Ok(())
    }

    /// Every profile's pack of one town has the same world, in which the run goes on.
    fn reload(&mut self, host: &mut Host) -> Result<()> {
        let (world, id) = open_world(host.pack())?;
        self.stage.use_sprites(host.device(), false)?;
        if id == self.record.world() {
            self.race.world = world;
        } else {
            self.race = Race::new(world);
            self.record = Record::load(id, host.saves());
            host.show_title();
        }
        self.stage = Stage::new(host.scene(), &self.race.world, &self.race.sim);
        Ok(())
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        let rules_input = self.buttons.next(input);
        if rules_input.buttons.contains(Buttons::CUT) && input.pressed(controls::CUT) {
            host.comb(SWEEP.0, SWEEP.1);
        }
        if self.race.tick(rules_input) {
            self.race.target = self.record.offer(self.race.sim.run.ticks, self.race.inputs(), host.saves());
        }
        let sim = &self.race.sim;
        self.cues.hear(sim);
        self.synthesizer.send(self.cues);
        if host.draws() {
            self.shows_ghost = host.settings().switch(GHOST);
            self.stage.tick(&self.race.world, sim, self.race.ghost().filter(|_| self.shows_ghost));
            self.hud.follow(sim);
        }
        if host.is_played() {
            self.free_latches(host, input);
            if sim.run.finished && sim.ticks - sim.run.ticks >= VICTORY_TICKS {
                host.finish();
            }
        }
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()> {
        let sim = &self.race.sim;
        self.view = host.fixed_view().unwrap_or_else(|| self.race.view(between_ticks));
        self.between_ticks = between_ticks;
        let speed = if host.fixed_view().is_some() { 0.0 } else { sim.player.speed() };
        let shot =
            Shot { speed_blur: math::ramp(BLUR_SPEEDS[0], BLUR_SPEEDS[1], speed), ..host.shot(self.view) };
        let mut frame = host.scene().frame(list, &shot);
        self.stage.draw(sim, between_ticks, &mut frame);
        frame.end();

        let standing = Standing::new(host, sim, self.ghost(), self.race.target);
        if core::mem::replace(&mut self.standing, standing) != standing {
            host.redraw_second_screen();
        }
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        self.hud.draw(ui, &self.race, &self.view, self.between_ticks);
    }

    fn decorate(&self, ui: &mut Ui, decoration: Decoration) {
        self.standing.decorate(ui, decoration, self.race.world.sites());
    }

    fn event(&mut self, host: &mut Host, event: Event) -> Result<()> {
        match event {
            Event::SavesChanged => {
                self.record.synchronise(host.saves());
                if !(self.race.piloted && self.race.sim.run.finished) {
                    self.race.target = self.best();
                }
            }
            Event::LookChanged => {
                stage::describe_figures(host);
                let wants_sprites = matches!(host.look(), Look::Pixel(_));
                self.stage.use_sprites(host.device(), wants_sprites)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn hash(&self) -> u64 {
        self.race.sim.hash()
    }

    fn autopilot(&mut self, input: &mut Input) {
        controls::imitate(self.race.advice(), input);
    }

    fn status(&self) -> Status {
        let Sim { giants, run, player, .. } = &self.race.sim;
        vec![
            ("finished", run.finished.into()),
            ("giants", giants.len().into()),
            ("giants_cut", run.giants_cut.into()),
            ("run_ticks", run.ticks.into()),
            ("best_ticks", self.best().unwrap_or(0).into()),
            ("speed", player.speed().into()),
            ("gas", player.gas.into()),
            ("wires_out", self.race.sim.wires.iter().filter(|wire| wire.is_out()).count().into()),
            ("ghost", self.ghost().is_some().into()),
        ]
    }
}
