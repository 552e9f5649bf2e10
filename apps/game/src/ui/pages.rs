//! Everything but play: a banner on the main screen, and a panel with a list.

use glam::{Vec2, vec2};
use grapnel_scene::painter::{Area, Label, Painter, Pen, Style};
use grapnel_sim::math::{self, floor};

use super::Layout;
use super::chart::{Chart, Pins};
use super::legend::Legend;
use super::parts::*;
use crate::flow::{Flow, Item, Value};
use crate::input::{PadLabels, Scheme};
use crate::{Page, Settings};

/// All that can change on the pages. While it stays equal, so does their picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pages {
    pub flow: Flow,
    pub layout: Layout,
    pub scheme: Scheme,
    pub pad: PadLabels,
    pub pins: Pins,
    /// The run's time, once it stands still.
    pub ticks: u32,
    /// The time to beat.
    pub best: Option<u32>,
}

impl Pages {
    /// Draws what goes over the world.
    pub fn draw_main(&self, painter: &mut Painter, chart: &Chart) {
        let (Flow { page, base, age, .. }, screen) = (self.flow, self.layout.main);
        if !self.layout.is_dual() && !self.layout.is_open(page) {
            let arrived = if page == Page::Pause { 0.6 + 0.4 * ease(0.0, 0.15, age) } else { 1.0 };
            // The world shows through while its look is being chosen.
            let veil =
                if self.flow.items().get(self.flow.selected) == Some(&Item::Picture) { 130 } else { 214 };
            faded(painter, arrived, |painter| painter.fill(screen, INK.with_alpha(veil)));
            return self.panel(painter, chart);
        }
        let content = Layout::content(screen);
        shade(
            painter,
            Area { max: vec2(content.min.x + math::min(360.0, screen.max.x * 0.75), screen.max.y), ..screen },
            Vec2::X,
            178.0,
        );
        let arrived = if page == base { ease(0.0, Flow::SETTLED, age) } else { 1.0 };
        let at =
            content.at(0.0, if self.layout.is_dual() { 0.42 } else { 0.19 }).map(floor) + vec2(10.0, 0.0);
        match base {
            Page::Title => self.title_banner(painter, at, arrived, chart.giants.len()),
            _ => faded(painter, arrived, |painter| self.time_banner(painter, at, chart.giants.len())),
        }
        if !self.layout.is_dual() {
            self.list(painter);
            self.footer(painter);
        }
    }

    /// Draws the second screen.
    pub fn draw_second(&self, painter: &mut Painter, chart: &Chart) {
        match self.flow.page {
            Page::Loading | Page::Emblem => {}
            Page::Play => self.navigator(painter, chart),
            _ => self.panel(painter, chart),
        }
    }

    fn title_banner(&self, painter: &mut Painter, at: Vec2, arrived: f32, giants: usize) {
        logo(painter, at, arrived);
        let line = match (self.best, giants) {
            (Some(best), _) => Label::new(format_args!("BEST TIME  {}", Time(best))),
            (None, 0) => Label::new("TWO WIRES AND A TANK OF GAS"),
            (None, _) => Label::new(format_args!("TWO WIRES. {giants} GIANTS.")),
        };
        painter.text(&line, at + vec2(0.0, 41.0), Pen { color: PAPER, ..CAPTION });
    }

    fn time_banner(&self, painter: &mut Painter, at: Vec2, giants: usize) {
        let paused = self.flow.base == Page::Pause;
        let heading = if paused { self.tally(giants) } else { Label::new("EVERY GIANT FELLED") };
        painter.text(&heading, at - vec2(0.0, 32.0), Pen { color: AMBER, ..HEADING });
        painter.text(&Label::new(Time(self.ticks)), at, DISPLAY);
        let mut at = at + vec2(0.0, 36.0);
        if !paused && self.best.is_none_or(|best| self.ticks < best) {
            let width = painter.measure("NEW BEST", Style::Heading) + 16.0;
            bar(painter, Area::new(at.x, at.y - 9.0, width, 18.0), AMBER);
            painter.text("NEW BEST", at + vec2(7.0, 0.0), Pen { color: INK, ..HEADING });
            at.x += width + 9.0;
        } else if let Some(best) = self.best {
            at.x += painter.text(&Label::new(format_args!("BEST {}", Time(best))), at, HEADING) + 10.0;
        }
        if let Some(best) = self.best.filter(|_| !paused) {
            let (sign, color) = if self.ticks < best { ('−', SKY) } else { ('+', EMBER) };
            let gap = Label::new(format_args!("{sign}{}", Time(self.ticks.abs_diff(best))));
            painter.text(&gap, at, Pen { color, ..HEADING });
        }
    }

    fn tally(&self, giants: usize) -> Label {
        match giants {
            0 => Label::new("FREE FLIGHT"),
            _ => Label::new(format_args!("{} OF {giants} FELLED", self.pins.felled())),
        }
    }

    /// A heading, a list, and beside it the map or what the rows mean.
    fn panel(&self, painter: &mut Painter, chart: &Chart) {
        let (page, content) = (self.flow.page, Layout::content(self.layout.panel));
        let heading = match page {
            Page::Settings => "SETTINGS",
            Page::Controls => "CONTROLS",
            Page::Results => "RESULTS",
            Page::Pause => "PAUSED",
            _ => "THE TOWN",
        };
        painter.text(heading, content.min + vec2(0.0, 9.0), FIGURE);
        let rule = Area::new(content.min.x, content.min.y + 24.0, content.size().x, 1.0);
        painter.fill(Area { max: rule.at(ease(0.0, 0.4, self.flow.age), 1.0), ..rule }, MUTED.with_alpha(70));
        faded(painter, ease(0.0, 0.25, self.flow.age), |painter| match page {
            Page::Settings => self.explanation(painter),
            Page::Controls => self.bindings(painter),
            _ => chart.draw(painter, self.layout.map(), &self.pins),
        });
        if page == Page::Pause && !self.layout.is_dual() {
            let at = content.at(1.0, 0.0) + vec2(0.0, 12.0);
            let width = painter.text(&Label::new(Time(self.ticks)), at, HEADING.right());
            painter.text(&self.tally(chart.giants.len()), at - vec2(width + 10.0, -1.5), CAPTION.right());
        }
        self.list(painter);
        self.footer(painter);
    }

    fn list(&self, painter: &mut Painter) {
        let (flow, first) = (&self.flow, self.layout.row(&self.flow, 0));
        let highlight = first.moved(vec2(0.0, flow.cursor * first.size().y)).inset(0.0, 1.0);
        bar(painter, Area { max: highlight.at(ease(0.0, 0.2, flow.age), 1.0), ..highlight }, AMBER);
        for (index, &item) in flow.items().iter().enumerate() {
            let arrived = ease(0.0, 0.25, flow.age - 0.03 * index as f32);
            let row = self.layout.row(flow, index);
            let color = if (flow.cursor - index as f32).abs() < 0.5 { INK } else { PAPER };
            faded(painter, arrived, |painter| {
                painter.text(
                    name(item),
                    row.at(0.0, 0.5) + vec2(10.0 * arrived, 0.0),
                    Pen { color, ..HEADING },
                );
                let track = Layout::track(row);
                match flow.value(item) {
                    Some(Value::Slider(level)) => (0..Settings::STEPS).for_each(|step| {
                        let notch =
                            Area::new(track.min.x + 9.0 * f32::from(step), track.min.y - 1.0, 7.0, 10.0);
                        bar(painter, notch, color.with_alpha(if step < level { 255 } else { 56 }));
                    }),
                    Some(Value::Switch(on)) => {
                        let body = Area::new(track.max.x - 26.0, track.min.y - 2.0, 24.0, 12.0);
                        painter.rounded(body, 6.0, color.with_alpha(if on { 255 } else { 56 }));
                        let knob = if !on {
                            color
                        } else if color == INK {
                            AMBER
                        } else {
                            INK
                        };
                        painter.disc(body.at(if on { 0.75 } else { 0.25 }, 0.5), 4.0, knob);
                        let pen = Pen { color, ..CAPTION }.right();
                        painter.text(if on { "ON" } else { "OFF" }, body.at(0.0, 0.5) - vec2(6.0, 0.0), pen);
                    }
                    Some(Value::Choice(words)) => {
                        let end = track.at(1.0, 0.5) - vec2(5.0, 0.0);
                        let width =
                            painter.text(words, end - vec2(9.0, 0.0), Pen { color, ..CAPTION }.right());
                        arrow(painter, end, Vec2::X, 4.0, color);
                        arrow(painter, end - vec2(width + 18.0, 0.0), Vec2::NEG_X, 4.0, color);
                    }
                    None => {}
                }
            });
        }
    }

    /// What the selected setting does: beside the list where there is room, and otherwise in the footer.
    fn explanation(&self, painter: &mut Painter) {
        let words = match self.flow.items()[self.flow.selected] {
            Item::Sound => "Wind, wires, gas and giants.",
            Item::Look => "How fast the camera turns.",
            Item::Invert => "Push up to look down.",
            Item::Post => "Bloom, light shafts, grading and speed blur.",
            Item::Ghost => "Race against your best run.",
            Item::Picture => self.flow.picture.words().1,
            _ => "",
        };
        let (body, row) = (self.layout.body(), self.layout.row(&self.flow, self.flow.selected));
        let pen = Pen { color: MUTED, ..BODY };
        if self.has_margin_notes() {
            painter.paragraph(words, Area { min: row.at(1.0, 0.5) + vec2(14.0, -7.0), max: body.max }, pen);
        } else {
            painter.text(words, self.footer_start(), pen);
        }
    }

    fn has_margin_notes(&self) -> bool {
        self.layout.body().size().x > 400.0
    }

    fn bindings(&self, painter: &mut Painter) {
        let legend = Legend::new(self.scheme, &self.pad);
        let wires = if self.scheme == Scheme::Touch {
            "Tap to latch, tap again to let go"
        } else {
            "Hold to swing, left or right"
        };
        let rows = [
            ("Wires", legend.wires, wires),
            ("Gas", legend.gas, "Jump, reel in or thrust"),
            ("Cut", legend.cut, "At speed, close to the nape"),
            ("Aimed pair", legend.aimed, "Both wires, straight ahead"),
            ("Dive", legend.dive, "Let go and drop"),
            ("Move", legend.moving, ""),
            ("Camera", legend.camera, ""),
            ("Pause", legend.pause, ""),
        ];
        let body = self.layout.body();
        let pitch = math::min(floor((body.size().y - 6.0) / rows.len() as f32), 23.0);
        let [keys_at, note_at] = if self.has_margin_notes() { [100.0, 214.0] } else { [74.0, 0.0] };
        for (index, (action, names, note)) in rows.into_iter().enumerate() {
            let row = Area::new(body.min.x, body.min.y + pitch * index as f32 - 2.0, body.size().x, pitch);
            if index % 2 == 1 {
                painter.fill(row, PAPER.with_alpha(12));
            }
            let at = row.at(0.0, 0.5);
            painter.text(action, at + vec2(4.0, 0.0), BODY);
            let end = keys_at + keys(painter, names, at + vec2(keys_at, 0.0)) + 5.0;
            painter.text(note, at + vec2(math::max(note_at, end), 0.0), Pen { color: MUTED, ..BODY });
        }
    }

    fn footer_start(&self) -> Vec2 {
        Layout::content(self.layout.panel).at(0.0, 1.0) + vec2(10.0, -4.0)
    }

    fn footer(&self, painter: &mut Painter) {
        let legend = Legend::new(self.scheme, &self.pad);
        let all = [(legend.confirm, "SELECT"), (legend.back, "BACK")];
        let shown = match self.flow.page {
            _ if self.scheme == Scheme::Touch => return,
            Page::Title | Page::Results => &all[..1],
            Page::Pause => &all[..],
            Page::Settings if self.has_margin_notes() => &all[..],
            _ => return,
        };
        faded(painter, 0.8 * ease(0.2, Flow::SETTLED, self.flow.age), |painter| {
            hints(painter, shown, self.footer_start())
        });
    }

    /// The second screen in play.
    fn navigator(&self, painter: &mut Painter, chart: &Chart) {
        let (panel, key) = (self.layout.panel, self.layout.pause_key().unwrap_or_default());
        let side = math::min(panel.size().y, key.min.x);
        chart.draw(painter, Area::new(0.0, 0.0, side, side), &self.pins);
        let at = vec2(key.min.x + 10.0, 18.0);
        if !chart.giants.is_empty() {
            statistic(painter, "FELLED", &Label::new(self.pins.felled()), at, FIGURE);
            let standing = Label::new(chart.giants.len() - self.pins.felled());
            statistic(painter, "STANDING", &standing, at + vec2(0.0, 44.0), Pen { color: EMBER, ..FIGURE });
        }
        if let Some(best) = self.best {
            statistic(painter, "BEST", &Label::new(Time(best)), at + vec2(0.0, 88.0), HEADING);
        }
        painter.rounded(key.inset(7.0, 8.0), 5.0, PAPER.with_alpha(30));
        pause_sign(painter, key.centre() - vec2(0.0, 6.0), PAPER);
        painter.text("PAUSE", key.centre() + vec2(0.0, 9.0), CAPTION.centred());
    }
}

fn name(item: Item) -> &'static str {
    match item {
        Item::Start => "START",
        Item::Resume => "RESUME",
        Item::Restart => "RESTART",
        Item::Again => "RUN AGAIN",
        Item::Settings => "SETTINGS",
        Item::Controls => "CONTROLS",
        Item::Title => "TITLE",
        Item::Quit => "QUIT",
        Item::Back => "BACK",
        Item::Sound => "SOUND",
        Item::Look => "LOOK SPEED",
        Item::Invert => "INVERT LOOK",
        Item::Post => "POST EFFECTS",
        Item::Ghost => "GHOST",
        Item::Picture => "PICTURE",
    }
}
