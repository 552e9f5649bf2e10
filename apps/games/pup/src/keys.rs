//! Where the round keys and the name tag lie.

use grapnel_runtime::math::{max, min, ramp};
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;
use pup_rules::{Command, Sim, Target, yard};

use crate::camera::Lens;

/// Something to press.
#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Whistle,
    Play,
    /// The name tag, which opens the card.
    Card,
    /// It stands for a thing that is out of the picture.
    Thing(Target),
}

impl Key {
    pub fn command(self) -> Option<Command> {
        match self {
            Self::Whistle => Some(Command::Whistle),
            Self::Play => Some(Command::Play),
            Self::Card => None,
            Self::Thing(target) => Some(Command::Tap(target)),
        }
    }
}

/// A round key on the panel.
pub struct RoundKey {
    pub key: Key,
    pub centre: Vec2,
    pub radius: f32,
    pub opacity: f32,
}

/// The name tag, which leaves room for the pause key beside it.
pub fn tag(layout: &Layout) -> Area {
    let width = if layout.is_dual() {
        layout.panel.max.x - 16.0
    } else {
        min(116.0, layout.panel.max.x / 2.0 - 34.0)
    };
    Area::new(8.0, 8.0, width, 40.0)
}

pub fn round_keys(sim: &Sim, lens: &Lens, layout: &Layout) -> [RoundKey; 6] {
    let screen = layout.panel;
    let corner = |key, column: f32| {
        let radius = if layout.finger > 0.0 { 24.0 } else { 17.0 };
        let centre = match layout.is_dual() {
            true => vec2(46.0 + 76.0 * column, 188.0),
            false => screen.inset(radius + 12.0, radius + 14.0).at(column, 1.0),
        };
        RoundKey { key, centre, radius: if layout.is_dual() { 30.0 } else { radius }, opacity: 1.0 }
    };
    let thing = |row: f32, target, point: Vec3| {
        let key = Key::Thing(target);
        if layout.is_dual() {
            return RoundKey { key, centre: vec2(46.0 + 76.0 * row, 104.0), radius: 30.0, opacity: 1.0 };
        }
        let place = lens.project(point);
        let beyond = (screen.min - place).max(place - screen.max).max_element();
        let x = if place.x < screen.centre().x { 21.0 } else { screen.max.x - 21.0 };
        let pitch = min(42.0, (screen.max.y - 120.0) / 4.0);
        let top = max(70.0, 0.24 * screen.max.y);
        RoundKey { key, centre: vec2(x, top + pitch * row), radius: 14.0, opacity: ramp(-8.0, 8.0, beyond) }
    };
    [
        corner(Key::Whistle, 0.0),
        corner(Key::Play, 1.0),
        thing(0.0, Target::Bed, yard::BED),
        thing(1.0, Target::Bowl, yard::BOWL),
        thing(2.0, Target::Ball, sim.ball.at.with_y(0.1)),
        thing(3.0, Target::Rope, sim.rope),
    ]
}

/// The key under a place on the panel.
pub fn at(place: Vec2, sim: &Sim, lens: &Lens, layout: &Layout) -> Option<Key> {
    let is_hit =
        |key: &RoundKey| key.opacity > 0.3 && (key.centre - place).norm() < max(key.radius + 6.0, 22.0);
    let round = round_keys(sim, lens, layout).into_iter().find(is_hit).map(|round| round.key);
    round.or(tag(layout).contains(place).then_some(Key::Card))
}
