//! The buttons, both sticks and the touch screen.

use ctru::prelude::{Hid, KeyPad};
use grapnel_game::{Button, Controls, Stick};
use grapnel_hal::Screen;
use grapnel_hal::glam::Vec2;

const BUTTONS: [(KeyPad, Button); 11] = [
    (KeyPad::B, Button::South),
    (KeyPad::A, Button::East),
    (KeyPad::Y, Button::West),
    (KeyPad::X, Button::North),
    (KeyPad::L.union(KeyPad::ZL), Button::LeftShoulder),
    (KeyPad::R.union(KeyPad::ZR), Button::RightShoulder),
    (KeyPad::START, Button::Start),
    (KeyPad::DPAD_UP, Button::PadUp),
    (KeyPad::DPAD_DOWN, Button::PadDown),
    (KeyPad::DPAD_LEFT, Button::PadLeft),
    (KeyPad::DPAD_RIGHT, Button::PadRight),
];
/// About what either stick reads at its rim.
const FULL_TILT: f32 = 150.0;

pub fn read(hid: &mut Hid, controls: &mut Controls) {
    hid.scan_input();
    let held = hid.keys_held();
    BUTTONS.into_iter().for_each(|(keys, button)| controls.set(button, held.intersects(keys)));

    let mut c_stick = ctru_sys::circlePosition::default();
    // SAFETY: it fills one position, with zeros where there is no C-Stick.
    unsafe { ctru_sys::irrstCstickRead(&mut c_stick) };
    for (stick, (x, y)) in [(Stick::Left, hid.circlepad_position()), (Stick::Right, (c_stick.dx, c_stick.dy))]
    {
        controls.tilt(stick, Vec2::new(x.into(), y.into()) / FULL_TILT);
    }

    if held.contains(KeyPad::TOUCH) {
        let (x, y) = hid.touch_position();
        controls.touch(0, Screen::Second, Vec2::new(x.into(), y.into()));
    } else {
        controls.lift(0);
    }
}
