//! What stands alone, with no list: the loading page, the emblem and messages.

use glam::{Vec2, vec2};
use grapnel_hal::Size;
use grapnel_scene::painter::{Area, Painter, Pen, Style};
use grapnel_sim::math::{self, floor};

use super::parts::*;

/// The loading page, with `progress` from 0 to 1 and a line or a few under it.
pub(crate) fn loading(painter: &mut Painter, progress: Option<f32>, words: &str) {
    let (screen, width) = (painter.area(), painter.measure("GRAPNEL", Style::Display));
    let at = (screen.at(0.5, 0.42) - vec2(width * 0.5, 0.0)).map(floor);
    if let Some(progress) = progress {
        painter.line(
            [at + vec2(0.0, WIRE_DROP), at + vec2(width + 4.0, WIRE_DROP)],
            1.0,
            MUTED.with_alpha(60),
        );
        logo(painter, at, progress.clamp(0.0, 1.0));
    } else {
        painter.text("GRAPNEL", at, Pen { color: MUTED.with_alpha(90), ..DISPLAY });
    }
    let area = Area::new(screen.centre().x - 170.0, at.y + 44.0, 340.0, 0.0);
    painter.paragraph(
        words,
        area,
        Pen { color: if progress.is_some() { MUTED } else { PAPER }, ..BODY }.centred(),
    );
}

/// A message at the bottom of the screen, `age` seconds old, that goes at `life`.
pub(crate) fn notice(painter: &mut Painter, words: &str, age: f32, life: f32) {
    let (screen, shown) = (painter.area(), ease(0.0, 0.25, age) * math::ramp(life, life - 0.4, age));
    let width =
        math::min(painter.measure(words, Style::Body) + 1.0, math::max(screen.size().x - 270.0, 180.0));
    let height = painter.paragraph_height(words, width, Style::Body);
    let text = Area::new(
        floor(screen.centre().x - width * 0.5),
        screen.max.y - height - 6.0 - 8.0 * shown,
        width,
        height,
    );
    faded(painter, shown, |painter| {
        painter.rounded(text.inset(-9.0, -4.0), 5.0, PAPER);
        painter.paragraph(words, text, Pen { color: INK, ..BODY }.centred());
    });
}

/// The size of screen whose type makes the logo fill one of `size`.
pub(crate) fn emblem_screen(size: Size) -> Size {
    Size::new(size.width * 5 / 3, size.height * 3)
}

/// The logo over the dimmed world, or on a small square of `size` pixels, a grapnel.
pub(crate) fn emblem(painter: &mut Painter, size: Size) {
    let screen = painter.area();
    painter.fill(screen, INK.with_alpha(140));
    if size.width != size.height || size.width >= 200 {
        let width = painter.measure("GRAPNEL", Style::Display);
        return logo(painter, screen.centre() - vec2(width * 0.5 + 2.0, 8.0), 1.0);
    }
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
