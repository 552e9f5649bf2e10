//! The game's name and its sign.

use grapnel_runtime::prelude::theme::*;
use grapnel_runtime::prelude::*;
use grapnel_scene::painter::Painter;

pub(crate) const NAME: &str = "GRAPNEL";

/// The game's name, hanging from a hook on its wire. `drawn` runs from 0 to 1 as the wire flies out.
pub(super) fn logo(painter: &mut Painter, at: Vec2, drawn: f32) {
    const HOOK: [(f32, f32); 8] = [
        (3.0, 0.0),
        (-3.0, 5.6),
        (-11.0, 7.6),
        (-6.0, 2.8),
        (-3.0, 0.0),
        (-6.0, -2.8),
        (-11.0, -7.6),
        (-3.0, -5.6),
    ];
    let width = painter.text(NAME, at, DISPLAY);
    let root = at + vec2(0.0, LOGO_RULE);
    let tip = root + vec2(14.0 + (width - 10.0) * drawn, 0.0);
    painter.line([root, tip - vec2(3.0, 0.0)], 2.0, AMBER);
    painter.polygon(HOOK.map(|(x, y)| tip + vec2(x, y)), AMBER);
}

/// A grapnel that fills a square screen.
pub(super) fn icon(painter: &mut Painter) {
    let screen = painter.area();
    // Thrown toward the top right, in hundredths of the side.
    let (unit, lean) = (screen.max.x * 0.01, vec2(0.8, 0.6));
    let at = |(x, y): (f32, f32)| screen.centre() + lean.rotate(Vec2::new(x, y)) * unit;
    painter.line([(0.0, 41.0), (-1.5, 52.0), (-7.0, 70.0)].map(at), 2.5 * unit, PAPER);
    painter.ring(at((0.0, 33.0)), 7.5 * unit, 5.0 * unit, AMBER);
    painter.line([(0.0, 24.0), (0.0, -26.0)].map(at), 8.0 * unit, AMBER);
    painter.arc(at((0.0, -2.0)), 28.0 * unit, [-0.125, 0.33], 8.0 * unit, AMBER);
    painter.polygon([(0.0, -46.0), (9.0, -31.0), (-9.0, -31.0)].map(at), AMBER);
    for x in [-28.0, 28.0] {
        painter.polygon([(x - 9.0, -6.0), (x + 9.0, -6.0), (x * 0.94, 16.0)].map(at), AMBER);
    }
}
