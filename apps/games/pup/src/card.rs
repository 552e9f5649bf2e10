//! The card on which the player names the pup and chooses its coat.

use grapnel_runtime::math::{max, min};
use grapnel_runtime::menu::{Stepper, TextField, TextKind, TextResponse};
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;

use crate::hud::{self, BROWN, CREAM, PEACH};
use crate::record::{COATS, Record};

const LONGEST_NAME: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Name,
    Coat,
    Done,
}

const ROWS: [Row; 3] = [Row::Name, Row::Coat, Row::Done];

/// The card while it is open.
pub struct Card {
    field: TextField,
    selected: Row,
    stepper: Stepper,
    is_spelling: bool,
    /// Ticks since it opened. The finger that opened it is older, and does nothing here.
    age: u32,
}

/// The card keeps to the top or the left, where a phone's keyboard does not cover it and it does not cover the pup.
fn frame(layout: &Layout) -> (Area, f32) {
    let screen = layout.panel.size();
    let pitch = max(layout.finger, 30.0);
    let width =
        if screen.x < screen.y || layout.is_dual() { screen.x - 16.0 } else { min(0.36 * screen.x, 260.0) };
    (Area::new(8.0, if screen.x < screen.y { 54.0 } else { 8.0 }, width, 3.0 * pitch + 32.0), pitch)
}

fn row(layout: &Layout, row: Row) -> Area {
    let (card, pitch) = frame(layout);
    Area::new(
        card.min.x + 8.0,
        card.min.y + 8.0 + (pitch + 8.0) * f32::from(row as u8),
        card.size().x - 16.0,
        pitch,
    )
}

impl Card {
    pub fn new(record: &Record) -> Self {
        let mut field = TextField::new("Name", TextKind::Name, LONGEST_NAME);
        field.set_text(&record.name);
        Self { field, selected: Row::Coat, stepper: Stepper::default(), is_spelling: false, age: 0 }
    }

    /// Says whether it stays open.
    pub fn tick(&mut self, host: &mut Host, input: &Input, record: &mut Record) -> bool {
        let layout = host.layout();
        self.age = self.age.saturating_add(1);
        let tap = input
            .fingers(layout.panel_screen)
            .find(|finger| finger.lifted && finger.ticks < self.age)
            .map(|finger| finger.at);
        let tapped = tap.and_then(|at| ROWS.into_iter().find(|&own| row(&layout, own).contains(at)));
        if self.is_spelling {
            let response = self.field.tick(host, input, row(&layout, Row::Name));
            if response.is_none() && (tap.is_none() || tapped == Some(Row::Name)) {
                return true;
            }
            let name = self.field.text().trim();
            if response != Some(TextResponse::Cancelled) && !name.is_empty() {
                record.change(host.saves(), |record| record.name = name.into());
            }
            self.field.set_text(&record.name);
            self.is_spelling = false;
            // A direction that is still held from spelling is no step.
            self.stepper = Stepper::default();
            if tap.is_none() {
                return true;
            }
        }
        let [right, up] = self.stepper.step(input).map(i32::from);
        self.selected = tapped.unwrap_or(ROWS[(self.selected as i32 - up).rem_euclid(3) as usize]);
        let coats = row(&layout, Row::Coat);
        let coat = match tap.filter(|_| tapped == Some(Row::Coat)) {
            Some(at) => ((at.x - coats.min.x) / coats.size().x * COATS.len() as f32) as i32,
            None => i32::from(record.coat) + right,
        };
        let coat = coat.rem_euclid(COATS.len() as i32) as u8;
        if coat != record.coat {
            record.change(host.saves(), |record| record.coat = coat);
        }
        self.is_spelling = self.selected == Row::Name && (tapped.is_some() || input.confirmed());
        let is_done = tapped == Some(Row::Done) || input.confirmed() && !self.is_spelling;

        let is_outside =
            |finger: &grapnel_runtime::Finger| finger.ticks == 0 && !frame(&layout).0.contains(finger.at);
        let is_left = input.fingers(layout.panel_screen).any(is_outside);
        !(is_done || is_left || input.cancelled() || input.pressed(crate::controls::CARD))
    }

    pub fn paint(&self, ui: &mut Ui, record: &Record) {
        let layout = ui.layout;
        hud::plate(ui, frame(&layout).0, 14.0);
        if ui.legend.scheme != grapnel_runtime::Scheme::Touch {
            ui.rounded(row(&layout, self.selected).inset(-3.0, -3.0), 10.0, theme::AMBER);
        }
        let name = row(&layout, Row::Name);
        if self.is_spelling {
            self.field.draw(ui, name, true);
        } else {
            ui.rounded(name, 8.0, PEACH);
            ui.text(
                "NAME",
                name.at(0.0, 0.5) + vec2(8.0, 0.0),
                Pen::new(Style::Caption, BROWN.with_alpha(150)),
            );
            ui.text(
                &record.name,
                name.at(1.0, 0.5) - vec2(8.0, 0.0),
                Pen::new(Style::Heading, BROWN).right(),
            );
        }
        let coats = row(&layout, Row::Coat);
        ui.rounded(coats, 8.0, PEACH);
        let radius = 0.38 * min(coats.size().y, coats.size().x / COATS.len() as f32);
        for (index, coat) in COATS.iter().enumerate() {
            let centre = coats.at((index as f32 + 0.5) / COATS.len() as f32, 0.5);
            let [main, light, dark] = coat.dyes;
            if index == usize::from(record.coat) {
                ui.disc(centre, radius * 1.3, BROWN);
                ui.disc(centre, radius * 1.15, CREAM);
            }
            ui.disc(centre, radius, main);
            ui.disc(centre + vec2(0.0, 0.42) * radius, 0.5 * radius, light);
            for side in [-0.72, 0.72] {
                ui.disc(centre + vec2(side, -0.3) * radius, 0.4 * radius, dark);
            }
        }
        let done = row(&layout, Row::Done);
        ui.rounded(done, 8.0, BROWN);
        let words = Label::new(format_args!("{} it is", record.coat().name));
        ui.text(&words, done.centre(), Pen::new(Style::Heading, CREAM).centred());
    }
}
