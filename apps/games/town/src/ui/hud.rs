//! What is shown in play.

use grapnel_runtime::prelude::theme::*;
use grapnel_runtime::prelude::*;
use grapnel_runtime::{Presentation, Viewpoint};
use grapnel_scene::painter::Painter;
use grapnel_sim::math::floor;
use town_rules::player::TANK;
use town_rules::{Event, Sim};

use super::marks::{self, Projector};
use crate::controls::{CUT, GAS, LEFT_WIRE, RIGHT_WIRE};
use crate::race::Race;

const MARGIN: f32 = 14.0;
/// Seconds for which a call stays up.
const CALL_SECONDS: f32 = 1.8;
/// Under this share of a tank the gauge turns red.
const LOW_GAS: f32 = 0.2;
const LABEL: Pen = Pen { color: PAPER, ..CAPTION }.shadowed();

/// Something worth a word in the middle of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Call {
    Felled,
    Refilled,
    Empty,
}

/// What the display remembers between ticks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hud {
    /// With the tick that it was made in.
    call: Option<(Call, u32)>,
}

impl Hud {
    /// Takes in the tick that `sim` has just run.
    pub fn follow(&mut self, sim: &Sim) {
        self.call.take_if(|(_, since)| sim.ticks.wrapping_sub(*since) as f32 * DT > CALL_SECONDS);
        for event in sim.events() {
            let call = match event {
                Event::Cut(_) => Call::Felled,
                _ if matches!(self.call, Some((Call::Felled, _))) => continue,
                Event::Refilled => Call::Refilled,
                Event::Empty => Call::Empty,
                _ => continue,
            };
            self.call = Some((call, sim.ticks));
        }
    }

    pub fn draw(&self, ui: &mut Ui, race: &Race, view: &Viewpoint, between_ticks: f32) {
        let sim = &race.sim;
        let layout = ui.layout;
        let screen = layout.main;
        let painter = &mut **ui;
        let frame = screen.inset(MARGIN, MARGIN);
        marks::streaks(painter, sim, between_ticks);
        // White figures need a little shade to read against the sky.
        shade(painter, Area { max: vec2(screen.max.x, 72.0), ..screen }, Vec2::Y, 62.0);

        let projector = Projector::new(view, screen);
        marks::wires(painter, &projector, sim, screen.inset(10.0, 10.0));
        marks::quarry(painter, &projector, sim, screen.inset(26.0, 52.0));

        painter.text(&Label::new(Time(sim.run.ticks)), frame.min + vec2(0.0, 8.0), FIGURE.shadowed());
        if let Some(best) = race.target.filter(|_| !layout.is_dual()) {
            let label = Label::new(format_args!("BEST {}", Time(best)));
            painter.text(&label, frame.min + vec2(0.0, 26.0), LABEL);
        }
        let standing = sim.giants.len() - sim.run.giants_cut;
        if !sim.giants.is_empty() {
            let at = frame.at(1.0, 0.0) + vec2(0.0, 8.0);
            let width = painter.text(&Label::new(standing), at, FIGURE.right().shadowed());
            diamond(painter, at - vec2(width + 9.0, 0.0), 5.0, EMBER);
            painter.text("GIANTS LEFT", at + vec2(0.0, 18.0), LABEL.right());
        }

        let speed = Label::new((sim.player.speed() * 3.6 + 0.5) as u32);
        // Thumbs have the lower corners of a touch screen, so the speed goes under the clock.
        if layout.presentation == Presentation::Touch {
            gas(painter, frame.at(0.0, 1.0) + vec2(98.0, 0.0), sim);
            let at = frame.min + vec2(0.0, if race.target.is_some() { 46.0 } else { 34.0 });
            let width = painter.text(&speed, at, FIGURE.shadowed());
            painter.text("km/h", at + vec2(width + 4.0, 4.5), LABEL);
        } else {
            gas(painter, frame.at(0.0, 1.0), sim);
            let width = painter.text("km/h", frame.max - vec2(0.0, 3.5), LABEL.right());
            painter.text(&speed, frame.max - vec2(width + 4.0, 8.0), FIGURE.right().shadowed());
        }

        self.call(painter, sim, standing);
        if race.target.is_none() {
            ui.opening_hints(&[
                (&[LEFT_WIRE, RIGHT_WIRE], "HOLD TO SWING"),
                (&[GAS], "GAS"),
                (&[CUT], "CUT THE NAPE"),
            ]);
        }
    }

    fn call(&self, painter: &mut Painter, sim: &Sim, standing: usize) {
        let Some((call, since)) = self.call else { return };
        let age = sim.ticks.wrapping_sub(since) as f32 * DT;
        let (words, color) = match call {
            Call::Felled if standing == 0 => (Label::new("THE LAST GIANT FALLS"), AMBER),
            Call::Felled => (Label::new(format_args!("FELLED!  {standing} TO GO")), AMBER),
            Call::Refilled => (Label::new("TANK FULL"), SKY),
            Call::Empty => (Label::new("OUT OF GAS"), EMBER),
        };
        let at = painter.area().at(0.5, 0.22).map(floor);
        let half = vec2(painter.measure(&words, Style::Heading) * 0.5 + 11.0, 10.0);
        faded(painter, math::ramp(CALL_SECONDS, CALL_SECONDS - 0.3, age), |painter| {
            bar(painter, Area::around(at, half * vec2(ease(-0.02, 0.18, age), 1.0)), color);
            faded(painter, math::ramp(0.06, 0.16, age), |painter| {
                painter.text(&words, at, Pen { color: INK, ..HEADING }.centred());
            });
        });
    }
}

/// The tank's gauge, with its bottom left at `at`.
fn gas(painter: &mut Painter, at: Vec2, sim: &Sim) {
    const CELLS: u8 = 5;
    let share = sim.player.gas / TANK;
    let color = match share {
        _ if share < LOW_GAS => EMBER,
        _ if sim.player.is_on_gas() => PAPER,
        _ => SKY,
    };
    painter.text("GAS", at - vec2(0.0, 16.5), LABEL);
    bar(painter, Area::new(at.x - 1.0, at.y - 8.0, 100.0, 9.0), INK.with_alpha(140));
    for cell in (0..CELLS).map(f32::from) {
        let filled = (share * f32::from(CELLS) - cell).clamp(0.0, 1.0);
        bar(painter, Area::new(at.x + 20.0 * cell, at.y - 7.0, 18.0 * filled, 7.0), color);
    }
}
