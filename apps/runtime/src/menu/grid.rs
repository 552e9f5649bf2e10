//! Where a menu's rows lie, for the code that draws them and the code that takes taps alike.

use glam::{Vec2, vec2};
use grapnel_hal::Screen;
use grapnel_scene::painter::Area;
use grapnel_sim::math::{floor, max, min};

use super::SLIDER_STEPS;
use crate::ui::Layout;

/// The height of a row, in units, where nothing makes it larger or smaller.
const ROW_HEIGHT: f32 = 23.0;
/// The narrowest row that holds a name.
const LEAST_WIDTH: f32 = 90.0;
/// The narrowest row that has its value beside its name rather than under it.
const WIDE: f32 = 236.0;

/// A menu's rows, down one column and on into the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The screen that it is on.
    pub screen: Screen,
    first: Area,
    rows_in_column: usize,
    columns: usize,
}

impl Grid {
    /// Lays `count` rows of `width` out from the top left of `room`, on the screen that menus are on. Where that
    /// takes touches, each row is tall enough for a finger, and they go in columns if they must.
    pub fn new(layout: &Layout, room: Area, width: f32, count: usize) -> Self {
        let count = count.max(1);
        let most_rows = if layout.finger > 0.0 { (room.size().y / layout.finger) as usize } else { count };
        let most_columns = (room.size().x / LEAST_WIDTH) as usize;
        let columns = count.div_ceil(most_rows.max(1)).min(most_columns.max(1));
        let rows_in_column = count.div_ceil(columns);
        let size = vec2(
            min(width, floor(room.size().x / columns as f32)),
            min(max(ROW_HEIGHT, layout.finger), floor(room.size().y / rows_in_column as f32)),
        );
        let first = Area { min: room.min, max: room.min + size.max(Vec2::ZERO) };
        Self { screen: layout.panel_screen, first, rows_in_column, columns }
    }

    /// The place of one row.
    pub fn cell(&self, row: usize) -> Area {
        let place = vec2((row / self.rows_in_column) as f32, (row % self.rows_in_column) as f32);
        self.first.moved(place * self.first.size())
    }

    /// The place of all of them.
    pub fn area(&self) -> Area {
        Area { min: self.first.min, max: self.cell(self.rows_in_column * self.columns - 1).max }
    }

    pub(crate) fn is_one_column(&self) -> bool {
        self.columns == 1
    }

    /// The row level with this one, so many columns to the right.
    pub(super) fn beside(&self, row: usize, columns: i8) -> Option<usize> {
        row.checked_add_signed(isize::from(columns) * self.rows_in_column as isize)
    }
}

/// The parts of a row that has a value.
#[derive(Clone, Copy)]
pub(super) struct Cell(pub Area);

impl Cell {
    /// Whether the value lies under the name.
    pub fn is_stacked(self) -> bool {
        self.0.size().x < WIDE && self.0.size().y >= 30.0
    }

    /// A slider's track. A switch ends where it does.
    pub fn track(self) -> Area {
        if self.is_stacked() {
            let width = min(90.0, floor((self.0.size().x - 20.0) / 10.0) * 10.0);
            return Area::new(self.0.min.x + 10.0, floor(self.0.centre().y) + 5.0, width, 8.0);
        }
        Area::new(self.0.max.x - 104.0, floor(self.0.centre().y) - 4.0, 90.0, 8.0)
    }

    /// The centres of a choice's two arrows. They stay put, so that a finger can tap one again and again.
    pub fn arrows(self) -> [Vec2; 2] {
        if self.is_stacked() {
            let y = floor(self.0.centre().y) - 8.0;
            return [vec2(self.0.min.x + 12.0, y), vec2(self.0.max.x - 12.0, y)];
        }
        let end = self.track().at(1.0, 0.5) - vec2(5.0, 0.0);
        [end - vec2(112.0, 0.0), end]
    }

    /// The level that a finger which landed at `start` has dragged a slider to, if it landed on the slider.
    pub fn level_under(self, start: Vec2, at: Vec2) -> Option<u8> {
        let track = self.track();
        let share = (at.x - track.min.x) / track.size().x;
        let level = ((share * f32::from(SLIDER_STEPS) + 0.9) as u8).min(SLIDER_STEPS);
        (start.x > track.min.x - 16.0).then_some(level)
    }

    /// The way that a tap steps a choice: back around the left arrow, and otherwise forward.
    pub fn step_under(self, tap: Vec2) -> i8 {
        let [left, right] = self.arrows();
        if (left.x - 28.0..left.x.midpoint(right.x)).contains(&tap.x) { -1 } else { 1 }
    }
}
