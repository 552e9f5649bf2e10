//! Paints a menu.

use glam::{Vec2, vec2};
use grapnel_hal::Color;
use grapnel_scene::painter::{Area, Painter, Pen, Style};
use grapnel_sim::math;

use super::grid::Cell;
use super::{Grid, Menu, Row, RowValue, SLIDER_STEPS};
use crate::ui::theme::*;

/// A row for a finger is taller than looks right for its bar.
const TALLEST_BAR: f32 = 36.0;

impl Menu {
    /// Paints the rows, with the selected one on a bar.
    pub fn draw(&self, painter: &mut Painter, rows: &[Row], grid: &Grid) {
        // The highlight slides within one column, and jumps among several.
        let cursor = if grid.is_one_column() { self.cursor } else { self.selected as f32 };
        let below = grid.cell(cursor as usize);
        let margin = math::max(1.0, math::floor((below.size().y - TALLEST_BAR) * 0.5));
        let highlight =
            below.moved(vec2(0.0, (cursor - cursor as usize as f32) * below.size().y)).inset(0.0, margin);
        bar(painter, Area { max: highlight.at(ease(0.0, 0.2, self.age), 1.0), ..highlight }, AMBER);
        for (index, row) in rows.iter().enumerate() {
            let arrived = ease(0.0, 0.25, self.age - 0.03 * index.min(8) as f32);
            let color = if (cursor - index as f32).abs() < 0.5 { INK } else { PAPER };
            faded(painter, arrived, |painter| draw_row(painter, row, Cell(grid.cell(index)), color, arrived));
        }
    }
}

fn draw_row(painter: &mut Painter, row: &Row, cell: Cell, color: Color, arrived: f32) {
    let is_stacked = row.value != RowValue::None && cell.is_stacked();
    let is_between_arrows = is_stacked && matches!(row.value, RowValue::Choice(_));
    let room = cell.0.size().x - if is_between_arrows { 40.0 } else { 14.0 };
    let style =
        if painter.measure(row.name, Style::Heading) <= room { Style::Heading } else { Style::Caption };
    let pen = Pen::new(style, color);
    if is_between_arrows {
        let [left, right] = cell.arrows();
        painter.text(row.name, left.midpoint(right), pen.centred());
    } else {
        let offset = vec2(10.0 * arrived, if is_stacked { -8.0 } else { 0.0 });
        painter.text(row.name, cell.0.at(0.0, 0.5) + offset, pen);
    }
    match row.value {
        RowValue::None => {}
        RowValue::Slider(level) => draw_slider(painter, cell.track(), level, color),
        RowValue::Switch(on) => draw_switch(painter, cell, on, color),
        RowValue::Choice(words) => {
            let [left, right] = cell.arrows();
            let at = vec2(left.x.midpoint(right.x), cell.track().centre().y);
            painter.text(words, at, Pen { color, ..CAPTION }.centred());
            arrow(painter, left, Vec2::NEG_X, 4.0, color);
            arrow(painter, right, Vec2::X, 4.0, color);
        }
    }
}

fn draw_slider(painter: &mut Painter, track: Area, level: u8, color: Color) {
    let pitch = track.size().x / f32::from(SLIDER_STEPS);
    for step in 0..SLIDER_STEPS {
        let notch = Area::new(track.min.x + pitch * f32::from(step), track.min.y - 1.0, pitch - 2.0, 10.0);
        bar(painter, notch, color.with_alpha(if step < level { 255 } else { 56 }));
    }
}

fn draw_switch(painter: &mut Painter, cell: Cell, on: bool, color: Color) {
    let track = cell.track();
    let left = if cell.is_stacked() { track.min.x } else { track.max.x - 26.0 };
    let body = Area::new(left, track.min.y - 2.0, 24.0, 12.0);
    painter.rounded(body, 6.0, color.with_alpha(if on { 255 } else { 56 }));
    let knob = match (on, color == INK) {
        (false, _) => color,
        (true, true) => AMBER,
        (true, false) => INK,
    };
    painter.disc(body.at(if on { 0.75 } else { 0.25 }, 0.5), 4.0, knob);
    let word = if on { "ON" } else { "OFF" };
    let pen = Pen { color, ..CAPTION };
    if cell.is_stacked() {
        painter.text(word, body.at(1.0, 0.5) + vec2(6.0, 0.0), pen);
    } else {
        painter.text(word, body.at(0.0, 0.5) - vec2(6.0, 0.0), pen.right());
    }
}
