//! The buttons and the stick.

use grapnel_hal::glam::Vec2;
use grapnel_runtime::{Button, Controls, Stick};
use psp::sys::{self, CtrlButtons, CtrlMode, SceCtrlData, SceCtrlLatch};

const BUTTONS: [(CtrlButtons, Button); 12] = [
    (CtrlButtons::CROSS, Button::South),
    (CtrlButtons::CIRCLE, Button::East),
    (CtrlButtons::SQUARE, Button::West),
    (CtrlButtons::TRIANGLE, Button::North),
    (CtrlButtons::LTRIGGER, Button::LeftShoulder),
    (CtrlButtons::RTRIGGER, Button::RightShoulder),
    (CtrlButtons::START, Button::Start),
    (CtrlButtons::SELECT, Button::Select),
    (CtrlButtons::UP, Button::PadUp),
    (CtrlButtons::DOWN, Button::PadDown),
    (CtrlButtons::LEFT, Button::PadLeft),
    (CtrlButtons::RIGHT, Button::PadRight),
];

pub fn start() {
    /// The shortest time between samples that the firmware takes, in microseconds.
    const CYCLE: i32 = 5555;
    // SAFETY: they take no pointers.
    unsafe {
        sys::sceCtrlSetSamplingCycle(CYCLE);
        sys::sceCtrlSetSamplingMode(CtrlMode::Analog);
    }
}

/// `held` has the buttons that were down at the last reading, and gets those of this one.
pub fn read(controls: &mut Controls, held: &mut CtrlButtons) {
    let (mut pad, mut latch) =
        (SceCtrlData { lx: 128, ly: 128, ..Default::default() }, SceCtrlLatch::default());
    // SAFETY: each call fills one value of the type that it is given.
    unsafe {
        sys::sceCtrlPeekBufferPositive(&mut pad, 1);
        sys::sceCtrlReadLatch(&mut latch);
    }
    let touched = (*held | pad.buttons).bits() | latch.ui_make;
    *held = pad.buttons;
    for &(bit, button) in BUTTONS.iter().filter(|(bit, _)| touched & bit.bits() != 0) {
        // The latch holds a press that came and went since the last frame.
        if latch.ui_make & bit.bits() != 0 {
            controls.set(button, true);
        }
        controls.set(button, pad.buttons.contains(bit));
    }
    controls.tilt(Stick::Left, Vec2::new(f32::from(pad.lx) - 127.5, 127.5 - f32::from(pad.ly)) / 127.5);
}
