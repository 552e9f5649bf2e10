//! What is painted over the yard: the name tag, the keys, the glove and the one hint.

use grapnel_runtime::Scheme;
use grapnel_runtime::hal::Rect;
use grapnel_runtime::math::{max, ramp};
use grapnel_runtime::prelude::*;
use pup_rules::{Grip, Hand, Sign, Target};

use crate::keys::{self, Key};
use crate::record::Record;
use crate::{Play, controls};

pub const CREAM: Color = Color::hex(0xfff8ec);
pub const BROWN: Color = Color::hex(0x5a3530);
pub const PEACH: Color = Color::hex(0xf6dfc6);
const PINK: Color = Color::hex(0xff6f94);
const AMBER: Color = Color::hex(0xffb52e);
const SHADOW: Color = Color::rgba(30, 70, 50, 50);

/// The sheet of signs.
#[derive(Clone, Copy)]
pub struct Signs(pub Sprite);

impl Signs {
    pub fn paint(&self, ui: &mut Ui, sign: Sign, centre: Vec2, radius: f32) {
        let side = self.0.size.width / 4;
        let texels = Rect::new(sign as u32 % 4 * side, sign as u32 / 4 * side, side, side);
        ui.sprite_part(&self.0, texels, Area::around(centre, Vec2::splat(radius)), Color::WHITE);
    }
}

/// A cream plate with a shadow.
pub fn plate(ui: &mut Ui, area: Area, radius: f32) {
    ui.rounded(area.moved(vec2(0.0, 2.0)), radius, SHADOW);
    ui.rounded(area, radius, CREAM);
}

/// The tag and the keys. Shapes and signs are each painted together, so that they take two draws.
pub fn panel(ui: &mut Ui, signs: Signs, play: &Play, record: &Record) {
    let (layout, legend, pup) = (ui.layout, ui.legend, &play.sim.pup);
    let tag = keys::tag(&layout);
    plate(ui, tag, 12.0);
    let room = tag.size().x - 12.0;
    let style = if ui.measure(&record.name, Style::Heading) < room { Style::Heading } else { Style::Body };
    let name = ui.truncated(&record.name, room, style);
    ui.text(name, tag.at(0.5, 0.0) + vec2(0.0, 13.0), Pen::new(style, BROWN).centred());
    let half = tag.size().x / 2.0 - 5.0;
    let meters = [(0.0, pup.joy, PINK, Sign::Heart), (half, pup.energy, AMBER, Sign::Bolt)];
    for (x, level, color, _) in meters {
        let track = Area::new(tag.min.x + x + 21.0, tag.min.y + 26.0, half - 19.0, 6.0);
        ui.rounded(track, 3.0, PEACH);
        ui.rounded(Area { max: track.at(level, 1.0).max(track.min + 6.0), ..track }, 3.0, color);
    }

    let has_pad = legend.scheme == Scheme::Pad && layout.finger == 0.0;
    let mut round_keys = keys::round_keys(&play.sim, &play.lens, &layout);
    for round in &mut round_keys {
        let pressed = play.gestures.pressed_key.filter(|(key, _)| *key == round.key);
        round.radius *= 1.0 - 0.18 * pressed.map_or(0.0, |(_, ticks)| ramp(12.0, 0.0, ticks as f32));
        if has_pad && matches!(round.key, Key::Thing(_)) {
            round.opacity = 0.0;
        }
        ui.faded(round.opacity, |ui| {
            ui.disc(round.centre + vec2(0.0, 2.0), round.radius, SHADOW);
            ui.disc(round.centre, round.radius, CREAM);
        });
        let (action, side) = match round.key {
            Key::Whistle => (controls::WHISTLE, 1.0),
            Key::Play => (controls::PLAY, -1.0),
            _ => continue,
        };
        if legend.scheme != Scheme::Touch && !layout.is_dual() {
            let names = legend.keys(&[action]);
            theme::keys(ui, &names, round.centre + vec2(side * (round.radius + 8.0) - 6.5, 9.0));
        }
    }
    if legend.scheme != Scheme::Touch && !layout.is_dual() {
        theme::keys(ui, &legend.keys(&[controls::CARD]), tag.at(1.0, 0.0) + vec2(-9.0, 4.0));
    }

    for (x, _, _, sign) in meters {
        signs.paint(ui, sign, tag.min + vec2(x + 13.0, 29.0), 7.0);
    }
    for round in round_keys {
        let sign = match round.key {
            Key::Whistle => Sign::Note,
            Key::Thing(Target::Ball) => Sign::Ball,
            Key::Thing(Target::Rope) => Sign::Rope,
            Key::Thing(Target::Bowl) => Sign::Bowl,
            Key::Thing(_) => Sign::Bed,
            Key::Play | Key::Card => Sign::Paw,
        };
        ui.faded(round.opacity, |ui| signs.paint(ui, sign, round.centre, 0.72 * round.radius));
    }
}

/// The glove, which slides around the pup's face rather than hide it.
pub fn glove(ui: &mut Ui, signs: Signs, play: &Play, face: Vec3) {
    let (glove, lens) = (play.gestures.glove, &play.lens);
    let Some(idle_ticks) = glove.idle_ticks else { return };
    let grip = play.sim.hand.grip;
    let height = match grip {
        Grip::Ball | Grip::Rope => Hand::HEIGHT,
        Grip::Treat => crate::stage::TREAT_HEIGHT,
        Grip::Stroke => 0.3,
        _ if glove.target(&play.sim) == Target::Pup => 0.3,
        _ => 0.03,
    };
    let radius = max(0.15 * lens.scale_at(play.sim.pup.at), 14.0);
    let mut centre = lens.project(glove.at.with_y(height)) + vec2(0.32, 0.85) * radius;
    let (face, clearance) = (lens.project(face), 0.21 * lens.scale_at(face) + 0.9 * radius);
    if (centre - face).norm() < clearance {
        centre = face + (centre - face).unit_or(Vec2::Y) * clearance;
    }
    let screen = ui.area().inset(radius, radius);
    let opacity = ramp(150.0, 110.0, idle_ticks as f32);
    let radius = radius * if grip == Grip::None { 1.0 } else { 0.9 };
    ui.faded(opacity, |ui| signs.paint(ui, Sign::Glove, centre.max(screen.min).min(screen.max), radius));
}

/// The line under the title's logo.
pub fn tagline(ui: &mut Ui, at: Vec2, name: &str) {
    let words = Label::new(format_args!("{name} is waiting for you"));
    let width = ui.measure(&words, Style::Body);
    plate(ui, Area::new(at.x - 4.0, at.y - 7.0, width + 16.0, 20.0), 10.0);
    ui.text(&words, at + vec2(4.0, 3.0), Pen::new(Style::Body, BROWN));
}

pub fn hint(ui: &mut Ui) {
    let mut legend = ui.legend;
    let (keys, words) = if ui.layout.is_dual() {
        // The yard is on the screen that takes no touches.
        legend.scheme = if legend.scheme == Scheme::Touch { Scheme::Pad } else { legend.scheme };
        (legend.keys(&[controls::TOUCH]), "tap with the glove")
    } else if legend.scheme == Scheme::Pad && ui.layout.finger == 0.0 {
        (legend.keys(&[controls::TOUCH]), "tap anywhere")
    } else {
        (Default::default(), "tap anywhere")
    };
    let key_width = 17.0 * keys.len() as f32;
    let half = vec2((ui.measure(words, Style::Heading) + key_width) / 2.0 + 14.0, 12.0);
    let centre = ui.area().at(0.5, 1.0) - vec2(0.0, 34.0 + 2.0 * math::sin(3.0 * ui.seconds));
    plate(ui, Area::around(centre, half), 12.0);
    theme::keys(ui, &keys, centre - vec2(half.x - 10.0, 0.0));
    ui.text(words, centre + vec2(key_width / 2.0, 0.0), Pen::new(Style::Heading, BROWN).centred());
}
