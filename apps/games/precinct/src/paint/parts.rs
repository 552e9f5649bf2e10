//! The colours and the bevelled pieces that every view is made of.

use grapnel_runtime::hal::Rect;
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::painter::Painter;
use grapnel_runtime::ui::theme;

pub const BLACK: Color = Color::rgb(3, 4, 8);
pub const TEXT: Color = Color::rgb(232, 228, 212);
pub const DIM: Color = Color::rgb(134, 146, 166);
pub const BRASS: Color = Color::rgb(240, 196, 96);
pub const GREEN: Color = Color::rgb(96, 232, 128);
pub const RED: Color = Color::rgb(236, 64, 52);
/// The lit and the shaded side of a frame.
const STEEL: [Color; 2] = [Color::rgb(148, 160, 182), Color::rgb(52, 60, 82)];
const GILT: [Color; 2] = [Color::rgb(255, 222, 140), Color::rgb(150, 100, 32)];
/// The top and the foot of a panel's face, of a key's, and of a selected one's.
const NAVY: [Color; 2] = [Color::rgba(22, 34, 76, 240), Color::rgba(6, 9, 26, 240)];
const SLATE: [Color; 2] = [Color::rgb(58, 68, 94), Color::rgb(28, 34, 52)];
const WINE: [Color; 2] = [Color::rgb(150, 36, 36), Color::rgb(70, 12, 20)];

pub const BODY: Pen = Pen::new(Style::Body, TEXT).shadowed();
pub const CAPTION: Pen = Pen::new(Style::Caption, DIM);
pub const HEADING: Pen = Pen::new(Style::Heading, TEXT).shadowed();

pub const fn colored(pen: Pen, color: Color) -> Pen {
    Pen { color, ..pen }
}

pub fn gradient(painter: &mut Painter, area: Area, [top, foot]: [Color; 2]) {
    let area = painter.aligned(area);
    painter.quad([area.min, area.at(1.0, 0.0), area.max, area.at(0.0, 1.0)], [top, top, foot, foot]);
}

/// A border inside `area`, in one colour along the top and the left and another along the rest.
pub fn bevel(painter: &mut Painter, area: Area, width: f32, [light, dark]: [Color; 2]) {
    let (Area { min, max }, inner) = (area, area.inset(width, width));
    painter.fill(Area { min, max: vec2(max.x, inner.min.y) }, light);
    painter.fill(Area { min: vec2(min.x, inner.min.y), max: vec2(inner.min.x, max.y) }, light);
    painter.fill(Area { min: vec2(inner.max.x, inner.min.y), max }, dark);
    painter.fill(Area { min: vec2(inner.min.x, inner.max.y), max: vec2(inner.max.x, max.y) }, dark);
}

/// A framed window.
pub fn panel(painter: &mut Painter, area: Area) {
    gradient(painter, area.inset(2.0, 2.0), NAVY);
    bevel(painter, area, 2.0, STEEL);
    bevel(painter, area.inset(2.0, 2.0), 1.0, [BLACK; 2]);
}

/// A sunken place for a picture or a figure.
pub fn well(painter: &mut Painter, area: Area) {
    painter.fill(area, BLACK.with_alpha(200));
    bevel(painter, area, 1.0, [BLACK, STEEL[1]]);
}

/// The same, light enough for a dark item to show on it.
pub fn tray(painter: &mut Painter, area: Area) {
    gradient(painter, area, [Color::rgb(30, 44, 88), Color::rgb(66, 88, 140)]);
    bevel(painter, area, 1.0, [BLACK, STEEL[1]]);
}

/// The frame around what the cursor is on.
pub fn highlight(painter: &mut Painter, area: Area) {
    bevel(painter, area, 2.0, GILT);
}

/// The bar behind the row that the cursor is on.
pub fn bar(painter: &mut Painter, area: Area) {
    gradient(painter, area, WINE);
}

/// A raised key with nothing on it.
pub fn blank_key(painter: &mut Painter, area: Area, is_selected: bool) {
    let face = area.inset(1.0, 1.0);
    painter.fill(area, BLACK);
    gradient(painter, face, if is_selected { WINE } else { SLATE });
    bevel(painter, face, 2.0, if is_selected { GILT } else { STEEL });
}

pub fn key(painter: &mut Painter, area: Area, words: &str, is_selected: bool) {
    blank_key(painter, area, is_selected);
    let fits = painter.measure(words, Style::Heading) < area.size().x - 7.0;
    let pen = if fits { HEADING } else { colored(CAPTION, TEXT) };
    painter.text(words, area.centre(), pen.centred());
}

/// A key that a button also presses, which is named on it.
pub fn key_with_button(painter: &mut Painter, area: Area, buttons: &[&str], words: &str) {
    blank_key(painter, area, false);
    let width = theme::plated_hint_width(painter, (buttons, words)) - 8.0;
    theme::hints(painter, &[(buttons, words)], area.centre() - vec2(width * 0.5, 0.0));
}

/// A triangle that points along the unit vector `toward`.
pub fn pointer(painter: &mut Painter, centre: Vec2, toward: Vec2, radius: f32, color: Color) {
    let corners = [vec2(0.8, 0.0), vec2(-0.7, 0.9), vec2(-0.7, -0.9)];
    painter.polygon(corners.map(|corner| centre + toward.rotate(corner) * radius), color);
}

/// A square sprite, as large as fits in the middle of `area`.
pub fn picture(painter: &mut Painter, sprite: &Sprite, area: Area) {
    let half = Vec2::splat(area.size().min_element() * 0.5);
    painter.sprite_part(sprite, Rect::from(sprite.size), Area::around(area.centre(), half), Color::WHITE);
}

/// The whole words among the first `bytes` of a text. They lie where they will when all of it shows.
pub fn typed(text: &str, bytes: usize) -> &str {
    if bytes >= text.len() {
        return text;
    }
    let start = &text[..text.floor_char_boundary(bytes)];
    // A script that has no spaces breaks its lines anywhere.
    if text.contains(' ') { start.rsplit_once(' ').map_or("", |(words, _)| words) } else { start }
}

/// A heart's trace, which is as quick and as red as the health is low. Gives the word for that health, and its colour.
pub fn pulse(painter: &mut Painter, area: Area, health: u8, seconds: f32) -> (&'static str, Color) {
    const BEAT: [f32; 12] = [0.0, 0.0, 0.0, 0.0, 0.2, 0.0, -0.3, 1.0, -0.7, 0.0, 0.3, 0.0];
    let (word, color, rate) = match health {
        67.. => ("FINE", GREEN, 0.7),
        34.. => ("CAUTION", BRASS, 1.0),
        _ => ("DANGER", RED, 1.5),
    };
    well(painter, area);
    let steps = 2 * BEAT.len();
    let height = if health == 0 { 0.0 } else { 0.4 };
    let point = |step: usize| {
        area.inset(3.0, 0.0).at(step as f32 / steps as f32, 0.55 - height * BEAT[step % BEAT.len()])
    };
    for step in 0..steps {
        let age = math::fract(seconds * rate - step as f32 / steps as f32);
        let ink = color.with_alpha((255.0 - 215.0 * math::ramp(0.0, 0.7, age)) as u8);
        let (from, to) = (point(step), point(step + 1));
        let across = (to - from).unit().perp() * 0.7;
        painter.quad([from - across, to - across, to + across, from + across], [ink; 4]);
    }
    (word, color)
}
