//! The viewer's comb, and the buttons for it.

use glam::vec2;
use grapnel_scene::painter::Painter;

use super::Pages;
use super::legend::Legend;
use super::parts::*;
use crate::Presentation;
use crate::comb::Comb;

pub(crate) fn comb(painter: &mut Painter, pages: &Pages, comb: &Comb) {
    let screen = pages.layout.main;
    let (legend, height) = (Legend::new(pages.scheme, &pages.pad), screen.size().y);
    if let Some(touches) = comb.held {
        let color = if touches { AMBER } else { PAPER.with_alpha(170) };
        return painter.ring(screen.centre() + comb.at * height, Comb::WIDTH * height / 2.0, 1.5, color);
    }
    // A touch screen has its stick in the corner.
    let foot = if pages.layout.presentation == Presentation::Touch { 0.56 } else { 1.0 };
    for (row, action) in ["HOLD TO COMB", "HOLD TO PLACE THE COMB"].into_iter().enumerate() {
        let at = screen.at(0.0, foot) + vec2(14.0, 19.0 * row as f32 - 37.0);
        plated_hint(painter, (&legend.wires[row..=row], action), at);
    }
}
