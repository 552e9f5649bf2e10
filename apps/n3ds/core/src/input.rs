//! The buttons, both sticks, the touch screen and the 3D slider.

use grapnel_hal::Screen;
use grapnel_hal::glam::Vec2;
use grapnel_runtime::{Button, Controls, Stick};

const A: u32 = 1 << 0;
const B: u32 = 1 << 1;
const SELECT: u32 = 1 << 2;
pub(crate) const START: u32 = 1 << 3;
const RIGHT: u32 = 1 << 4;
const LEFT: u32 = 1 << 5;
const UP: u32 = 1 << 6;
const DOWN: u32 = 1 << 7;
const R: u32 = 1 << 8;
const L: u32 = 1 << 9;
const X: u32 = 1 << 10;
const Y: u32 = 1 << 11;
const ZL: u32 = 1 << 14;
const ZR: u32 = 1 << 15;
const TOUCH: u32 = 1 << 20;

const BUTTONS: [(u32, Button); 12] = [
    (B, Button::South),
    (A, Button::East),
    (Y, Button::West),
    (X, Button::North),
    (L | ZL, Button::LeftShoulder),
    (R | ZR, Button::RightShoulder),
    (START, Button::Start),
    (SELECT, Button::Select),
    (UP, Button::PadUp),
    (DOWN, Button::PadDown),
    (LEFT, Button::PadLeft),
    (RIGHT, Button::PadRight),
];
/// About what either stick reads at its rim.
const FULL_TILT: f32 = 150.0;

/// The controls at one moment, as libctru gives them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// The `KEY_` bits that are held.
    pub keys: u32,
    /// Right and up.
    pub circle_pad: (i16, i16),
    /// The same, and zero on a console that has none.
    pub c_stick: (i16, i16),
    /// The pixel of the lower screen that is touched, if `keys` says that one is.
    pub touch: (u16, u16),
    /// From 0 to 1.
    pub slider: f32,
}

impl Reading {
    pub(crate) fn report(&self, controls: &mut Controls) {
        for (keys, button) in BUTTONS {
            controls.set(button, self.keys & keys != 0);
        }
        for (stick, (x, y)) in [(Stick::Left, self.circle_pad), (Stick::Right, self.c_stick)] {
            controls.tilt(stick, Vec2::new(x.into(), y.into()) / FULL_TILT);
        }
        if self.keys & TOUCH != 0 {
            let (x, y) = self.touch;
            controls.touch(0, Screen::Second, Vec2::new(x.into(), y.into()));
        } else {
            controls.lift(0);
        }
    }
}
