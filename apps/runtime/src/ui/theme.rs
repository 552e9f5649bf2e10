//! The colours and small pieces that every page is made of.

use core::fmt;

use glam::{Vec2, vec2};
use grapnel_hal::Color;
use grapnel_scene::painter::{Area, Painter, Pen, Style};
use grapnel_sim::{TICK_RATE, math};

/// Backgrounds, and text on a bright bar.
pub const INK: Color = Color::rgb(13, 17, 25);
/// Text.
pub const PAPER: Color = Color::rgb(250, 246, 237);
/// Text that matters less.
pub const MUTED: Color = Color::rgb(170, 178, 190);
/// What is selected.
pub const AMBER: Color = Color::rgb(255, 184, 66);
/// What is good or plentiful.
pub const SKY: Color = Color::rgb(140, 222, 245);
/// What is dangerous or running out.
pub const EMBER: Color = Color::rgb(255, 98, 76);

/// A small muted label.
pub const CAPTION: Pen = Pen::new(Style::Caption, MUTED);
/// A sentence.
pub const BODY: Pen = Pen::new(Style::Body, PAPER);
/// A row of a menu, or a small heading.
pub const HEADING: Pen = Pen::new(Style::Heading, PAPER);
/// A page's heading, or a number that matters.
pub const FIGURE: Pen = Pen::new(Style::Figure, PAPER);
/// The largest type.
pub const DISPLAY: Pen = Pen::new(Style::Display, PAPER);

/// How far the display face leans, which bars follow.
const SLANT: f32 = 0.17;
/// Units from the middle of a logo down to the rule under it.
pub const LOGO_RULE: f32 = 27.0;
/// Anything fainter rounds to nothing.
pub(super) const LEAST_OPACITY: f32 = 0.004;
const KEY_HEIGHT: f32 = 13.0;

/// Ticks as minutes, seconds and hundredths.
pub struct Time(pub u32);

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seconds, hundredths) = (self.0 / TICK_RATE, self.0 % TICK_RATE * 100 / TICK_RATE);
        write!(f, "{}:{:02}.{hundredths:02}", seconds / 60, seconds % 60)
    }
}

/// From 0 at `from` to 1 at `to`, quickly at first.
pub fn ease(from: f32, to: f32, x: f32) -> f32 {
    let left = 1.0 - math::ramp(from, to, x);
    1.0 - left * left * left
}

/// Runs `paint` with its opacity multiplied by `share`, unless nothing would show.
pub fn faded<'a>(painter: &mut Painter<'a>, share: f32, paint: impl FnOnce(&mut Painter<'a>)) {
    let outer = painter.opacity;
    if outer * share > LEAST_OPACITY {
        painter.opacity *= share;
        paint(painter);
        painter.opacity = outer;
    }
}

/// Shade that is `alpha` deep along the side of `area` that `inward` leaves, and gone at the other. It eases
/// at both ends, since the eye finds the edges of a plain ramp.
pub fn shade(painter: &mut Painter, area: Area, inward: Vec2, alpha: f32) {
    const DEPTHS: [f32; 8] = [1.0, 0.97, 0.88, 0.7, 0.44, 0.2, 0.05, 0.0];
    let (step, across) = (area.size() * inward / (DEPTHS.len() - 1) as f32, area.size() * (1.0 - inward));
    for (index, pair) in DEPTHS.windows(2).enumerate() {
        let [near, far] = [pair[0], pair[1]].map(|depth| INK.with_alpha((alpha * depth) as u8));
        let start = area.min + step * index as f32;
        let end = area.min + step * (index + 1) as f32;
        painter.quad([start, end, end + across, start + across], [near, far, far, near]);
    }
}

/// A leaning bar.
pub fn bar(painter: &mut Painter, area: Area, color: Color) {
    let (Area { min, max }, lean) = (painter.aligned(area), vec2(area.size().y * SLANT * 0.5, 0.0));
    if max.x > min.x {
        painter
            .polygon([min + lean, vec2(max.x, min.y) + lean, max - lean, vec2(min.x, max.y) - lean], color);
    }
}

/// A square on its corner.
pub fn diamond(painter: &mut Painter, centre: Vec2, radius: f32, color: Color) {
    painter
        .polygon([Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X].map(|corner| centre + corner * radius), color);
}

/// A notched arrowhead that points along the unit vector `toward`.
pub fn arrow(painter: &mut Painter, centre: Vec2, toward: Vec2, radius: f32, color: Color) {
    let corners = [vec2(1.0, 0.0), vec2(-0.8, 0.75), vec2(-0.4, 0.0), vec2(-0.8, -0.75)];
    painter.polygon(corners.map(|corner| centre + toward.rotate(corner) * radius), color);
}

/// Two upright bars.
pub fn pause_sign(painter: &mut Painter, centre: Vec2, color: Color) {
    for x in [-4.0, 1.0] {
        painter.fill(Area::new(centre.x + x, centre.y - 5.0, 3.0, 10.0), color);
    }
}

fn key_width(painter: &Painter, name: &str) -> f32 {
    if name.chars().count() == 1 { KEY_HEIGHT } else { painter.measure(name, Style::Caption) + 8.0 }
}

/// A button's name on a key that starts at `at`. Gives its width.
pub fn key(painter: &mut Painter, name: &str, at: Vec2) -> f32 {
    let (width, symbol) = (key_width(painter, name), !name.is_ascii());
    let area = painter.aligned(Area::new(at.x, at.y - KEY_HEIGHT * 0.5, width, KEY_HEIGHT));
    painter.rounded(area, if symbol { KEY_HEIGHT * 0.5 } else { 3.0 }, PAPER);
    let point = |x, y| area.centre() + vec2(x, y);
    match name {
        "×" => {
            for x in [-2.5, 2.5] {
                painter.line([point(x, -2.5), point(-x, 2.5)], 1.2, INK);
            }
        }
        "○" => painter.ring(point(0.0, 0.0), 3.2, 1.2, INK),
        "□" => {
            painter.fill(Area::around(area.centre(), Vec2::splat(3.5)), INK);
            painter.fill(Area::around(area.centre(), Vec2::splat(2.5)), PAPER);
        }
        "△" => {
            let corners = [(0.0, 2.0), (-3.2, 2.0), (0.0, -3.4), (3.2, 2.0), (0.0, 2.0)];
            painter.line(corners.map(|(x, y)| point(x, y)), 1.1, INK);
        }
        _ => _ = painter.text(name, area.centre(), Pen::new(Style::Caption, INK).centred()),
    }
    width
}

/// Keys side by side from `at`. Gives their width with a gap after it.
pub fn keys(painter: &mut Painter, names: &[&str], at: Vec2) -> f32 {
    names.iter().fold(0.0, |x, name| x + key(painter, name, at + vec2(x, 0.0)) + 3.0)
}

/// Keys and what they do, in a line from `at`.
pub fn hints(painter: &mut Painter, hints: &[(&[&str], &str)], mut at: Vec2) {
    for (names, action) in hints {
        at.x += keys(painter, names, at) + 2.0;
        at.x += painter.text(action, at, Pen { color: PAPER, ..CAPTION }) + 12.0;
    }
}

/// The width of a [`plated_hint`].
pub fn plated_hint_width(painter: &Painter, (names, action): (&[&str], &str)) -> f32 {
    let keys: f32 = names.iter().map(|name| key_width(painter, name) + 3.0).sum();
    keys + painter.measure(action, Style::Caption) + 10.0
}

/// One of [`hints`] on a dark plate, to be read over the world.
pub fn plated_hint(painter: &mut Painter, (names, action): (&[&str], &str), at: Vec2) {
    let width = plated_hint_width(painter, (names, action));
    let plate = Area::new(at.x - 2.0, at.y - KEY_HEIGHT * 0.5 - 2.0, width, KEY_HEIGHT + 4.0);
    painter.rounded(plate, 4.0, INK.with_alpha(165));
    hints(painter, &[(names, action)], at);
}

/// A caption with a value under it.
pub fn statistic(painter: &mut Painter, caption: &str, value: &str, at: Vec2, pen: Pen) {
    painter.text(caption, at, Pen { align: pen.align, shadow: pen.shadow, ..CAPTION });
    painter.text(value, at + vec2(0.0, 9.0 + pen.style.height() * 0.5), pen);
}
