//! How the run stands, on the runtime's pages.

use grapnel_runtime::Page;
use grapnel_runtime::prelude::theme::*;
use grapnel_runtime::prelude::*;
use town_rules::Sim;
use town_rules::sites::Sites;

use super::logo;
use super::map::Pins;

/// All of the town's that the pages show. While it stays equal, so does their picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Standing {
    pins: Pins,
    /// The run's time, once it stands still.
    ticks: u32,
    /// The time to beat.
    best: Option<u32>,
}

impl Standing {
    pub fn new(host: &Host, sim: &Sim, ghost: Option<&Sim>, best: Option<u32>) -> Self {
        let shows_map = match host.page() {
            Page::Play => host.layout().is_dual(),
            page => page == host.base_page() || host.base_page() == Page::Pause,
        };
        Self {
            pins: host
                .map()
                .filter(|_| shows_map)
                .map_or_else(Pins::default, |map| Pins::new(map, sim, ghost)),
            ticks: if matches!(host.base_page(), Page::Pause | Page::Results) { sim.run.ticks } else { 0 },
            best,
        }
    }

    pub fn decorate(&self, ui: &mut Ui, decoration: Decoration, sites: &Sites) {
        let giants = sites.giants.len();
        match decoration {
            Decoration::Logo { at, drawn } => logo::logo(ui, at, drawn),
            Decoration::Icon => logo::icon(ui),
            Decoration::Tagline(at) => {
                let line = match (self.best, giants) {
                    (Some(best), _) => Label::new(format_args!("BEST TIME  {}", Time(best))),
                    (None, 0) => Label::new("TWO WIRES AND A TANK OF GAS"),
                    (None, _) => Label::new(format_args!("TWO WIRES. {giants} GIANTS.")),
                };
                ui.text(&line, at, Pen { color: PAPER, ..CAPTION });
            }
            Decoration::Score(at) => self.score(ui, at, giants),
            Decoration::Summary(at) => {
                let width = ui.text(&Label::new(Time(self.ticks)), at, HEADING.right());
                ui.text(&self.tally(giants), at - vec2(width + 10.0, -1.5), CAPTION.right());
            }
            Decoration::Aside(area) => self.pins.draw(ui, area, sites),
            Decoration::SecondScreen => self.second_screen(ui, sites),
            other => ui.decorate_plainly(other),
        }
    }

    fn score(&self, ui: &mut Ui, at: Vec2, giants: usize) {
        let paused = ui.base_page == Page::Pause;
        let heading = if paused { self.tally(giants) } else { Label::new("EVERY GIANT FELLED") };
        ui.text(&heading, at - vec2(0.0, 32.0), Pen { color: AMBER, ..HEADING });
        ui.text(&Label::new(Time(self.ticks)), at, DISPLAY);
        let mut at = at + vec2(0.0, 36.0);
        if !paused && self.best.is_none_or(|best| self.ticks < best) {
            let width = ui.measure("NEW BEST", Style::Heading) + 16.0;
            bar(ui, Area::new(at.x, at.y - 9.0, width, 18.0), AMBER);
            ui.text("NEW BEST", at + vec2(7.0, 0.0), Pen { color: INK, ..HEADING });
            at.x += width + 9.0;
        } else if let Some(best) = self.best {
            at.x += ui.text(&Label::new(format_args!("BEST {}", Time(best))), at, HEADING) + 10.0;
        }
        if let Some(best) = self.best.filter(|_| !paused) {
            let (sign, color) = if self.ticks < best { ('−', SKY) } else { ('+', EMBER) };
            let gap = Label::new(format_args!("{sign}{}", Time(self.ticks.abs_diff(best))));
            ui.text(&gap, at, Pen { color, ..HEADING });
        }
    }

    fn tally(&self, giants: usize) -> Label {
        match giants {
            0 => Label::new("FREE FLIGHT"),
            _ => Label::new(format_args!("{} OF {giants} FELLED", self.pins.felled())),
        }
    }

    fn second_screen(&self, ui: &mut Ui, sites: &Sites) {
        let key = ui.layout.pause_key().unwrap_or_default();
        let side = math::min(ui.area().size().y, key.min.x);
        self.pins.draw(ui, Area::new(0.0, 0.0, side, side), sites);
        let at = vec2(key.min.x + 10.0, 18.0);
        if !sites.giants.is_empty() {
            statistic(ui, "FELLED", &Label::new(self.pins.felled()), at, FIGURE);
            let standing = Label::new(sites.giants.len() - self.pins.felled());
            statistic(ui, "STANDING", &standing, at + vec2(0.0, 44.0), Pen { color: EMBER, ..FIGURE });
        }
        if let Some(best) = self.best {
            statistic(ui, "BEST", &Label::new(Time(best)), at + vec2(0.0, 88.0), HEADING);
        }
    }
}
