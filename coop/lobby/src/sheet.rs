//! What a page says, and where its parts go.

use alloc::format;

use grapnel_runtime::Scheme;
use grapnel_runtime::menu::{Grid, Menu, Row, TextField};
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;

use crate::{Theme, Tone};

/// The most room that a page takes, unless fingers need more.
const LARGEST: Vec2 = vec2(440.0, 204.0);
const PADDING: f32 = 12.0;
const HEADING_HEIGHT: f32 = 30.0;
const MENU_WIDTH: f32 = 160.0;
const ROW_HEIGHT: f32 = 23.0;
const GAP: f32 = 6.0;

/// The words of one page. A test or a script can read them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    /// Its heading.
    pub title: &'static str,
    /// A lobby's code, beside the heading.
    pub code: String,
    /// What the player can choose.
    pub rows: Vec<&'static str>,
    /// The place of the row that is selected.
    pub selected: usize,
    /// A list beside the rows.
    pub entries: Vec<Entry>,
    /// A few sentences under the list.
    pub note: String,
    /// Whether they tell of a failure.
    pub is_failure: bool,
}

/// A player or a save, in a list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// What it is called.
    pub name: String,
    /// A word on how it stands.
    pub state: &'static str,
    /// The tone of that word.
    pub tone: Tone,
    /// A second line, or nothing.
    pub detail: String,
}

/// Where the parts of a page go.
pub(crate) struct Places {
    panel: Area,
    heading: Area,
    pub grid: Grid,
    pub field: Area,
    aside: Area,
}

impl Places {
    /// A page with a field has it at the top, clear of a phone's keyboard.
    pub fn new(layout: &Layout, rows: usize, has_field: bool) -> Self {
        let screen = layout.panel;
        let row_height = math::max(ROW_HEIGHT, layout.finger);
        let is_upright = screen.size().y > screen.size().x;
        let rows_height = row_height * rows as f32;
        let wanted_height = match is_upright {
            true => LARGEST.y + rows_height,
            false => math::max(LARGEST.y, HEADING_HEIGHT + 2.0 * PADDING + rows_height),
        };
        let size = (screen.size() - 2.0 * GAP).min(vec2(LARGEST.x, wanted_height));
        let corner = (screen.centre() - 0.5 * size).map(math::floor);
        let panel = Area { min: corner, max: corner + size };
        let mut body = panel.inset(PADDING, PADDING);
        let heading = Area::new(body.min.x, body.min.y, body.size().x, HEADING_HEIGHT - GAP);
        body.min.y += HEADING_HEIGHT;
        let field = Area::new(body.min.x, body.min.y, body.size().x, math::max(26.0, layout.finger));
        if has_field {
            body.min.y = field.max.y + 2.0 * GAP;
        }
        let mut aside = body;
        let grid = if is_upright {
            aside.max.y -= rows_height;
            Grid::new(layout, Area { min: aside.at(0.0, 1.0), ..body }, body.size().x, rows)
        } else {
            // Rows in two columns would leave the list no room, so they stay in one and are as tall as they can be.
            let finger = math::min(layout.finger, math::floor(body.size().y / rows as f32));
            let grid =
                Grid::new(&Layout { finger, ..*layout }, body, math::min(MENU_WIDTH, 0.42 * size.x), rows);
            aside.min.x = grid.area().max.x + PADDING;
            grid
        };
        Self { panel, heading, grid, field, aside }
    }
}

impl Sheet {
    pub(crate) fn new(title: &'static str, rows: &[&'static str], note: &str) -> Self {
        Self { title, rows: rows.into(), note: note.into(), ..Self::default() }
    }

    /// Puts a failure, if there is one, in place of the note.
    pub(crate) fn tell_of(&mut self, failure: Option<&str>) {
        if let Some(failure) = failure {
            self.note = failure.into();
            self.is_failure = true;
        }
    }

    pub(crate) fn menu_rows(&self) -> Vec<Row<'static>> {
        self.rows.iter().map(|name| Row::new(name)).collect()
    }

    pub(crate) fn draw(&self, ui: &mut Ui, theme: &dyn Theme, menu: &Menu, field: Option<&TextField>) {
        let places = Places::new(&ui.layout, self.rows.len(), field.is_some());
        theme.panel(ui, places.panel);
        let (heading, faint) = (places.heading, theme.pen(Tone::Faint));
        ui.text(self.title, heading.at(0.0, 0.35), theme.pen(Tone::Title));
        if !self.code.is_empty() {
            let end = heading.at(1.0, 0.35);
            let width = ui.text(&self.code, end, theme.pen(Tone::Code).right());
            ui.text("CODE", end - vec2(width + GAP, 0.0), faint.right());
        }
        ui.fill(
            Area::new(heading.min.x, heading.max.y - 1.0, heading.size().x, 1.0),
            faint.color.with_alpha(90),
        );
        theme.menu(ui, menu, &self.menu_rows(), &places.grid);
        if let Some(field) = field {
            theme.field(ui, field, places.field);
        }

        let mut room = places.aside;
        room.min.y += 3.0;
        for entry in &self.entries {
            room.min.y += entry.draw(ui, theme, room);
        }
        if !self.entries.is_empty() {
            room.min.y += GAP;
        }
        room.min.y +=
            ui.paragraph(&self.note, room, theme.pen(if self.is_failure { Tone::Bad } else { Tone::Faint }));
        if field.is_some() && ui.legend.scheme == Scheme::Pad {
            room.min.y += GAP;
            ui.paragraph(
                "Up and down change a letter. Right adds one, and left takes one away.",
                room,
                faint,
            );
        }
    }
}

impl Entry {
    /// Paints it at the top of `room`, and gives its height.
    fn draw(&self, ui: &mut Ui, theme: &dyn Theme, room: Area) -> f32 {
        let text = theme.pen(Tone::Text);
        let line = ui.line_height(text.style);
        let middle = vec2(0.0, 0.5 * line);
        let state_width = ui.text(self.state, room.at(1.0, 0.0) + middle, theme.pen(self.tone).right());
        let name = shortened(ui, &self.name, text.style, room.size().x - state_width - GAP);
        ui.text(&name, room.min + middle, text);
        if self.detail.is_empty() {
            return line + 3.0;
        }
        let faint = theme.pen(Tone::Faint);
        let detail = shortened(ui, &self.detail, faint.style, room.size().x);
        ui.text(&detail, room.min + 3.0 * middle, faint);
        2.0 * line + 4.0
    }
}

/// `text`, or as much of it as fits in `width` before three dots.
fn shortened(ui: &Ui, text: &str, style: Style, width: f32) -> String {
    let starts = text.char_indices().rev().map(|(end, _)| format!("{}...", text[..end].trim_end()));
    let mut choices = core::iter::once(text.into()).chain(starts);
    choices.find(|choice: &String| ui.measure(choice, style) <= width).unwrap_or_default()
}
