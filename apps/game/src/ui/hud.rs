//! What is shown in play.

use glam::{Vec2, vec2};
use grapnel_scene::painter::{Area, Label, Painter, Pen, Style};
use grapnel_sim::DT;
use grapnel_sim::math::{self, floor};
use town_rules::player::TANK;
use town_rules::{Event, Sim};

use super::legend::Legend;
use super::marks::{self, Projector};
use super::pages::Pages;
use super::parts::*;
use crate::input::Scheme;
use crate::input::touch::{self, TouchPad};
use crate::{Presentation, Viewpoint};

const MARGIN: f32 = 14.0;
/// Seconds for which a call stays up.
const CALL_SECONDS: f32 = 1.8;
/// Seconds for which a player with no best time is shown the buttons.
const COACH_SECONDS: f32 = 14.0;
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

/// The moment that a frame shows.
pub(crate) struct Moment<'a> {
    pub sim: &'a Sim,
    pub view: &'a Viewpoint,
    pub blend: f32,
    pub touch: &'a TouchPad,
    /// Whether a person is at the controls.
    pub piloted: bool,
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

    pub fn draw(&self, painter: &mut Painter, pages: &Pages, moment: &Moment) {
        let (sim, screen) = (moment.sim, pages.layout.main);
        let touch = pages.layout.presentation == Presentation::Touch;
        let frame = screen.inset(MARGIN, MARGIN);
        marks::streaks(painter, sim, moment.blend);
        // White figures need a little shade to read against the sky.
        shade(painter, Area { max: vec2(screen.max.x, 72.0), ..screen }, Vec2::Y, 62.0);

        let projector = Projector::new(moment.view, screen);
        marks::wires(painter, &projector, sim, screen.inset(10.0, 10.0));
        marks::quarry(painter, &projector, sim, screen.inset(26.0, 52.0));

        painter.text(&Label::new(Time(sim.run.ticks)), frame.min + vec2(0.0, 8.0), FIGURE.shadowed());
        if let Some(best) = pages.best.filter(|_| !pages.layout.is_dual()) {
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

        // Thumbs have the corners of a touch screen.
        let (gas_at, speed_at) = match touch {
            true => (frame.at(0.0, 1.0) + vec2(98.0, 0.0), frame.at(0.0, 1.0) + vec2(198.0, -13.0)),
            false => (frame.at(0.0, 1.0), frame.max),
        };
        gas(painter, gas_at, sim);
        let width = painter.text("km/h", speed_at - vec2(0.0, 3.5), LABEL.right());
        let speed = Label::new((sim.player.speed() * 3.6 + 0.5) as u32);
        painter.text(&speed, speed_at - vec2(width + 4.0, 8.0), FIGURE.right().shadowed());

        self.call(painter, sim, standing);
        if touch {
            touch_pad(painter, pages, moment.touch);
        } else if moment.piloted && pages.best.is_none() {
            coach(painter, pages, sim.ticks as f32 * DT);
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

/// The three things that a first run needs, one under another.
fn coach(painter: &mut Painter, pages: &Pages, seconds: f32) {
    let legend = Legend::new(pages.scheme, &pages.pad);
    let lines = [(&legend.wires[..2], "HOLD TO SWING"), (legend.gas, "GAS"), (legend.cut, "CUT THE NAPE")];
    for (index, line) in lines.into_iter().enumerate() {
        let shown = ease(0.0, 0.4, seconds - 0.6 - 0.15 * index as f32)
            * math::ramp(COACH_SECONDS, COACH_SECONDS - 1.0, seconds);
        let at = pages.layout.main.at(0.0, 1.0) + vec2(MARGIN + 1.0, -90.0 + 19.0 * index as f32);
        faded(painter, shown, |painter| plated_hint(painter, line, at));
    }
}

pub(super) fn touch_pad(painter: &mut Painter, pages: &Pages, pad: &TouchPad) {
    let screen = pages.layout.main;
    let round = |painter: &mut Painter, at: Vec2, radius: f32, lit: bool| {
        painter.disc(at, radius, PAPER.with_alpha(if lit { 0 } else { 60 }));
        painter.disc(at, radius - 1.2, if lit { AMBER.with_alpha(230) } else { INK.with_alpha(130) });
    };
    let pause = pages.layout.pause_key().unwrap_or_default().centre();
    round(painter, pause, 13.0, false);
    pause_sign(painter, pause, PAPER);
    // A player on a pad or keys has no use for the rest.
    if pages.scheme != Scheme::Touch {
        return;
    }
    let base = pad.stick.unwrap_or(touch::stick_home(screen));
    round(painter, base, touch::STICK_REACH + 6.0, false);
    let knob = base + pad.tilt * vec2(touch::STICK_REACH, -touch::STICK_REACH);
    painter.disc(knob, 16.0, PAPER.with_alpha(if pad.stick.is_some() { 220 } else { 130 }));
    for key in &touch::KEYS {
        let (at, lit) = (key.centre(screen), pad.held.contains(key.action));
        round(painter, at, key.radius, lit);
        let style = if key.radius > 20.0 { Style::Heading } else { Style::Caption };
        painter.text(key.label, at, Pen::new(style, if lit { INK } else { PAPER }).centred());
    }
}
