//! The part of a page that takes input: a menu, or a field with two buttons.

use grapnel_runtime::menu::{Menu, Response, TextField, TextResponse};
use grapnel_runtime::prelude::*;

use crate::sheet::Places;
use crate::{Sheet, Theme};

/// The row that accepts a field.
pub const OK: &str = "OK";
/// The answer for a button that goes back, on a page with such a row or without.
pub const BACK: &str = "BACK";
/// For so many ticks a new page takes no taps, so that a double tap chooses once.
const DOUBLE_TAP_TICKS: u32 = 15;

pub struct Form {
    pub sheet: Sheet,
    pub field: Option<TextField>,
    menu: Menu,
    ticks: u32,
}

impl Form {
    pub fn new(field: Option<TextField>) -> Self {
        Self { sheet: Sheet::default(), field, menu: Menu::new(0), ticks: 0 }
    }

    pub fn show(&mut self, sheet: Sheet) {
        self.sheet = Sheet { selected: self.menu.selected().min(sheet.rows.len() - 1), ..sheet };
    }

    /// What the field holds.
    pub fn text(&self) -> &str {
        self.field.as_ref().map_or("", TextField::text)
    }

    /// Gives the name of the row that is chosen.
    pub fn tick(&mut self, host: &mut Host, input: &Input) -> Option<&'static str> {
        self.ticks = self.ticks.saturating_add(1);
        let places = Places::new(&host.layout(), self.sheet.rows.len(), self.field.is_some());
        // The buttons belong to the field, if there is one.
        let mut for_menu = if self.field.is_some() { Input::default() } else { *input };
        if let Some(field) = &mut self.field {
            match field.tick(host, input, places.field) {
                Some(TextResponse::Entered) => return Some(OK),
                Some(TextResponse::Cancelled) => return Some(BACK),
                None => input.fingers(places.grid.screen).for_each(|finger| for_menu.touch(*finger)),
            }
        }
        if for_menu.pressed(Button::Backspace) {
            return Some(BACK);
        }
        let is_early = |ticks_down: u32| self.ticks < ticks_down.saturating_add(DOUBLE_TAP_TICKS);
        if input.fingers(places.grid.screen).any(|finger| is_early(finger.ticks)) {
            for_menu = Input::default();
        }
        match self.menu.tick(&self.sheet.menu_rows(), &places.grid, &for_menu)? {
            Response::Chosen(row) => self.sheet.rows.get(row).copied(),
            Response::Back => Some(BACK),
            Response::Changed(..) => None,
        }
    }

    pub fn draw(&self, ui: &mut Ui, theme: &dyn Theme) {
        self.sheet.draw(ui, theme, &self.menu, self.field.as_ref());
    }
}
