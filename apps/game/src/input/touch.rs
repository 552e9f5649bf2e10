//! A stick and keys on the screen.

use glam::{Vec2, vec2};
use grapnel_hal::Screen;
use grapnel_scene::painter::Area;
use grapnel_sim::math::Norm;
use town_rules::{Buttons as Actions, Sim};

use super::Controls;
use crate::ui::Layout;

/// How far the stick's knob travels, in units.
pub(crate) const STICK_REACH: f32 = 32.0;
/// A touch on a wire's key that is over within this many seconds leaves the wire out.
const TAP_SECONDS: f32 = 0.25;
/// A key also takes touches this many units outside its edge.
const KEY_MARGIN: f32 = 8.0;
const LATCHING: Actions = Actions::LEFT_WIRE.union(Actions::RIGHT_WIRE).union(Actions::AIMED);

/// A round key.
pub(crate) struct Key {
    pub action: Actions,
    pub label: &'static str,
    pub radius: f32,
    /// From the bottom right of the screen.
    offset: Vec2,
}

impl Key {
    pub fn centre(&self, screen: Area) -> Vec2 {
        screen.max - self.offset
    }
}

/// In an arc about gas, where a thumb rests.
pub(crate) const KEYS: [Key; 6] = [
    Key { action: Actions::GAS, label: "GAS", radius: 28.0, offset: vec2(44.0, 44.0) },
    Key { action: Actions::CUT, label: "CUT", radius: 21.0, offset: vec2(104.0, 34.0) },
    Key { action: Actions::LEFT_WIRE, label: "L", radius: 22.0, offset: vec2(92.0, 86.0) },
    Key { action: Actions::RIGHT_WIRE, label: "R", radius: 22.0, offset: vec2(38.0, 106.0) },
    Key { action: Actions::AIMED, label: "AIM", radius: 17.0, offset: vec2(80.0, 136.0) },
    Key { action: Actions::DIVE, label: "DIVE", radius: 17.0, offset: vec2(140.0, 68.0) },
];

/// Where the stick is shown while no finger holds it.
pub(crate) fn stick_home(screen: Area) -> Vec2 {
    screen.at(0.0, 1.0) + vec2(56.0, -56.0)
}

/// What the fingers on the main screen are doing in play.
#[derive(Clone, Debug, Default)]
pub(crate) struct TouchPad {
    /// Under a finger or latched.
    pub held: Actions,
    pub pressed: Actions,
    /// Right and up, to length one.
    pub tilt: Vec2,
    /// Where the finger on the stick came down.
    pub stick: Option<Vec2>,
    /// Units dragged right and down in this frame.
    pub drag: Vec2,
    latched: Actions,
    /// Keys whose finger came down to let go of a latch.
    spent: Actions,
}

impl TouchPad {
    /// Reads one frame. Each finger keeps the part that it came down on.
    pub fn read(&mut self, controls: &Controls, layout: &Layout) {
        *self = Self { latched: self.latched, spent: self.spent, ..Self::default() };
        let screen = layout.main;
        for finger in controls.fingers(Screen::Main) {
            let start = finger.start / layout.scale;
            let gap = |key: &Key| (start - key.centre(screen)).norm() - key.radius;
            let nearest = KEYS.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
            if let Some(&Key { action, .. }) = nearest.filter(|key| gap(key) < KEY_MARGIN) {
                if finger.landed {
                    self.spent.set(action, self.latched.contains(action));
                    self.latched -= if action == Actions::DIVE { LATCHING } else { action };
                    self.pressed |= action - self.spent;
                }
                if !finger.lifted {
                    self.held |= action - self.spent;
                } else if finger.seconds < TAP_SECONDS {
                    self.latched |= (action & LATCHING) - self.spent;
                }
            } else if start.x < screen.at(0.36, 0.0).x && start.y > screen.max.y - 150.0 {
                if !finger.lifted {
                    let reach = (finger.at - finger.start) / (layout.scale * STICK_REACH);
                    (self.stick, self.tilt) = (Some(start), reach.at_most(1.0) * vec2(1.0, -1.0));
                }
            } else {
                self.drag += finger.travel / layout.scale;
            }
        }
        self.held |= self.latched;
    }

    /// Frees the latch of a wire that missed or slipped, so that the next tap fires.
    pub fn follow(&mut self, sim: &Sim) {
        let [left, right] = sim.wires.map(|wire| wire.is_out());
        for (action, out) in
            [(Actions::LEFT_WIRE, left), (Actions::RIGHT_WIRE, right), (Actions::AIMED, left || right)]
        {
            if !out {
                self.latched -= action;
            }
        }
    }
}
