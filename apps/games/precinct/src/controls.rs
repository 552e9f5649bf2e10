//! The buttons, and the settings that change what they do.

use grapnel_runtime::Switch;
use grapnel_runtime::prelude::*;

pub const USE: Action = Action::new("Use", &[Button::South, Button::E, Button::Enter, Button::Space])
    .note("While aiming, attacks")
    .touch_key(0, "USE");
pub const RUN: Action =
    Action::new("Run", &[Button::West, Button::ShiftLeft, Button::ShiftRight]).latching().touch_key(1, "RUN");
pub const AIM: Action =
    Action::new("Aim", &[Button::RightShoulder, Button::RightTrigger, Button::Q, Button::MouseRight])
        .note("Turns to the nearest enemy")
        .latching()
        .touch_key(2, "AIM");
pub const ITEMS: Action = Action::new("Items", &[Button::North, Button::Tab, Button::I])
    .note("Also your notes and saves")
    .touch_key(3, "ITEMS");
pub const TURN_ROUND: Action = Action::new("Turn round", &[Button::East, Button::C]).touch_key(4, "TURN");
/// Esc pauses, so a keyboard needs another key for this.
pub const BACK: Action = Action::new("Back", &[Button::Q, Button::Backspace]).note("Leaves a list or a page");
pub const ACTIONS: &[Action] = &[USE, RUN, AIM, ITEMS, TURN_ROUND, BACK];

/// The places of the switches among the settings.
pub const TANK_CONTROLS: usize = 0;
pub const ALWAYS_RUN: usize = 1;
pub const OLD_PICTURE: usize = 2;
pub const SWITCHES: &[Switch] = &[
    Switch { name: "TANK CONTROLS", note: "Up walks forward, and left and right turn.", default: false },
    Switch { name: "ALWAYS RUN", note: "Hold the run button to walk.", default: false },
    Switch {
        name: "OLD PICTURE",
        note: "On a large screen, draws a plain picture in 240 lines.",
        default: true,
    },
];

pub fn confirmed(input: &Input) -> bool {
    input.confirmed() || input.pressed(Button::E)
}

pub fn cancelled(input: &Input) -> bool {
    input.cancelled() || input.pressed(BACK) || input.pressed(Button::MouseRight)
}
