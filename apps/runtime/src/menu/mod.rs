//! A list of rows to choose from, by pad, keys, mouse or finger. Every page of the runtime is one, and a game can
//! have more.
//!
//! ```
//! use grapnel_runtime::menu::{Grid, Menu, Response, Row};
//! use grapnel_runtime::prelude::*;
//!
//! fn choose(menu: &mut Menu, host: &Host, input: &Input) -> Option<usize> {
//!     let rows = [Row::new("DESERT"), Row::new("HARBOUR")];
//!     let grid = Grid::new(&host.layout(), Area::new(20.0, 40.0, 300.0, 160.0), 140.0, rows.len());
//!     // `menu.draw(ui, &rows, &grid)` paints it.
//!     match menu.tick(&rows, &grid, input)? {
//!         Response::Chosen(row) => Some(row),
//!         _ => None,
//!     }
//! }
//! ```

mod draw;
mod grid;
mod stepper;
mod text_field;

use glam::Vec2;
use grapnel_sim::{DT, math};

use self::grid::Cell;
pub use self::grid::Grid;
pub use self::stepper::Stepper;
pub(crate) use self::text_field::TextFocus;
pub use self::text_field::{FocusedText, TextField, TextKind, TextResponse};
use crate::Input;

/// The notches of a slider.
pub const SLIDER_STEPS: u8 = crate::Settings::STEPS;

/// One row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row<'a> {
    /// What it is called.
    pub name: &'a str,
    /// What it shows beside its name.
    pub value: RowValue<'a>,
}

impl<'a> Row<'a> {
    /// A row that is simply chosen.
    pub const fn new(name: &'a str) -> Self {
        Self { name, value: RowValue::None }
    }
}

/// What a row shows beside its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowValue<'a> {
    /// Nothing.
    None,
    /// A level from 0 to [`SLIDER_STEPS`].
    Slider(u8),
    /// On or off.
    Switch(bool),
    /// One of several things, between two arrows.
    Choice(&'a str),
}

/// What the player has done with a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    /// Chose this row, which has no value.
    Chosen(usize),
    /// Moved this row's slider or choice by so many steps, or flipped its switch.
    Changed(usize, i8),
    /// Asked to go back.
    Back,
}

/// Which row is selected, and the state of the menu's animation. It stops changing while the player does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Menu {
    selected: usize,
    /// The row where the highlight is drawn, on its way to `selected`.
    cursor: f32,
    /// Seconds since it opened, up to [`Self::SETTLED`].
    age: f32,
    stepper: Stepper,
}

impl Menu {
    /// Seconds after which a menu has finished arriving.
    pub(crate) const SETTLED: f32 = 0.5;

    /// A menu that opens with this row selected.
    pub fn new(selected: usize) -> Self {
        Self { selected, cursor: selected as f32, age: 0.0, stepper: Stepper::default() }
    }

    /// The row that is selected.
    pub fn selected(&self) -> usize {
        self.selected
    }

    /// Takes in one tick of input.
    pub fn tick(&mut self, rows: &[Row], grid: &Grid, input: &Input) -> Option<Response> {
        self.selected = self.selected.min(rows.len().checked_sub(1)?);
        self.animate();
        if input.cancelled() {
            return Some(Response::Back);
        }
        let [across, up] = self.stepper.step(input);
        self.selected = (self.selected + rows.len()).wrapping_add_signed((-up).into()) % rows.len();
        if let Some(response) = self.follow_pointers(rows, grid, input) {
            return Some(response);
        }
        let row = self.selected;
        match rows[row].value {
            RowValue::None if across != 0 => {
                self.selected = grid.beside(row, across).filter(|&next| next < rows.len()).unwrap_or(row);
                None
            }
            _ if across != 0 => Some(Response::Changed(row, across)),
            _ if !input.confirmed() => None,
            RowValue::None => Some(Response::Chosen(row)),
            RowValue::Slider(_) => None,
            RowValue::Switch(_) | RowValue::Choice(_) => Some(Response::Changed(row, 1)),
        }
    }

    pub(crate) fn age(&self) -> f32 {
        self.age
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.age >= Self::SETTLED
    }

    pub(crate) fn settle(&mut self) {
        self.age = Self::SETTLED;
    }

    /// Whether a direction is held, so that more steps may follow.
    pub(crate) fn is_stepping(&self) -> bool {
        self.stepper.is_held()
    }

    pub(crate) fn animate(&mut self) {
        self.age = math::min(self.age + DT, Self::SETTLED);
        let gap = self.selected as f32 - self.cursor;
        self.cursor = math::approach(self.cursor, self.selected as f32, (3.0 + 22.0 * gap.abs()) * DT);
    }

    /// Lets the mouse and fingers select rows, drag sliders and tap.
    fn follow_pointers(&mut self, rows: &[Row], grid: &Grid, input: &Input) -> Option<Response> {
        let row_at = |at: Vec2| (0..rows.len()).find(|&row| grid.cell(row).contains(at));
        let hovering = input.pointer.filter(|pointer| pointer.moved && pointer.screen == grid.screen);
        if let Some(row) = hovering.and_then(|pointer| row_at(pointer.at)) {
            self.selected = row;
        }
        input.fingers(grid.screen).find_map(|finger| {
            let row = row_at(finger.start)?;
            self.selected = row;
            let cell = Cell(grid.cell(row));
            let is_tap = finger.lifted && row_at(finger.at) == Some(row);
            match rows[row].value {
                RowValue::Slider(level) => {
                    let steps =
                        cell.level_under(finger.start, finger.at)? as i8 - level.min(SLIDER_STEPS) as i8;
                    (steps != 0).then_some(Response::Changed(row, steps))
                }
                _ if !is_tap => None,
                RowValue::None => Some(Response::Chosen(row)),
                RowValue::Switch(_) => Some(Response::Changed(row, 1)),
                RowValue::Choice(_) => Some(Response::Changed(row, cell.step_under(finger.start))),
            }
        })
    }
}
