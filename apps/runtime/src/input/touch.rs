//! Where the stick and the keys lie on a touch screen.

use glam::{Vec2, vec2};
use grapnel_scene::painter::Area;
use grapnel_sim::math::{Norm, max, min};

use super::Button;
use crate::Info;
use crate::screens::FINGER_POINTS;
use crate::ui::Layout;

/// How far the stick's knob travels, in units.
pub(crate) const STICK_REACH: f32 = 32.0;
/// A key also takes touches this many units outside its edge.
const KEY_MARGIN: f32 = 8.0;
/// Each key's offset from the bottom right, and its radius. They lie in an arc about the first, where a thumb rests.
const PLACES: [(Vec2, f32); 6] = [
    (vec2(44.0, 44.0), 28.0),
    (vec2(104.0, 34.0), 21.0),
    (vec2(92.0, 86.0), 22.0),
    (vec2(38.0, 106.0), 22.0),
    (vec2(80.0, 136.0), 17.0),
    (vec2(140.0, 68.0), 17.0),
];

/// A round key, which presses a pad's button.
pub(crate) struct Key {
    pub button: Button,
    pub label: &'static str,
    pub centre: Vec2,
    pub radius: f32,
}

/// The keys for a game's actions.
pub(crate) fn keys(info: &Info, layout: &Layout) -> impl Iterator<Item = Key> + use<> {
    let screen = layout.main;
    // Keys grow where a unit is less than a point, for as long as they leave the stick its half of the screen.
    let growth = max(min(layout.finger / FINGER_POINTS, screen.size().x / 340.0), 1.0);
    info.actions.iter().enumerate().filter_map(move |(index, action)| {
        let &(offset, radius) = PLACES.get(action.touch_key.map_or(index, usize::from))?;
        Some(Key {
            button: action.pad_button()?,
            label: action.touch_label,
            centre: screen.max - offset * growth,
            radius: radius * growth,
        })
    })
}

/// The button of the key under a point.
pub(crate) fn key_at(info: &Info, layout: &Layout, point: Vec2) -> Option<Button> {
    let gaps = keys(info, layout).map(|key| ((point - key.centre).norm() - key.radius, key.button));
    gaps.filter(|(gap, _)| *gap < KEY_MARGIN).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, button)| button)
}

/// Where the stick is shown while no finger holds it.
pub(crate) fn stick_home(screen: Area) -> Vec2 {
    screen.at(0.0, 1.0) + vec2(56.0, -56.0)
}

/// Whether a finger that lands at `point` takes the stick.
pub(crate) fn is_on_stick(info: &Info, screen: Area, point: Vec2) -> bool {
    info.moves && point.x < screen.at(0.36, 0.0).x && point.y > screen.max.y - 150.0
}

/// The stick under a finger.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TouchStick {
    /// Where the finger landed.
    pub base: Vec2,
    /// Right and up, no longer than one.
    pub tilt: Vec2,
}

impl TouchStick {
    pub fn new(base: Vec2, finger: Vec2) -> Self {
        Self { base, tilt: ((finger - base) / STICK_REACH).at_most(1.0) * vec2(1.0, -1.0) }
    }
}
