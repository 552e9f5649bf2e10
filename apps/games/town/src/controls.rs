//! The town's actions, and how they reach the rules.

use grapnel_runtime::Button::*;
use grapnel_runtime::{Action, Input};
use town_rules::Buttons;

const WIRES: &str = "Hold to swing, left or right";

/// Holds the left wire.
pub const LEFT_WIRE: Action =
    Action::new("Wires", &[LeftShoulder, LeftTrigger, Q, MouseLeft]).note(WIRES).touch_key(2, "L").latching();
/// Holds the right wire.
pub const RIGHT_WIRE: Action = Action::new("Wires", &[RightShoulder, RightTrigger, E, MouseRight])
    .note(WIRES)
    .touch_key(3, "R")
    .latching();
/// Jumps, reels in or thrusts.
pub const GAS: Action =
    Action::new("Gas", &[South, Space]).note("Jump, reel in or thrust").touch_key(0, "GAS");
/// Swings the blades.
pub const CUT: Action =
    Action::new("Cut", &[West, F]).note("At speed, close to the nape").touch_key(1, "CUT");
/// Holds both wires on what is straight ahead.
pub const AIMED: Action =
    Action::new("Aimed pair", &[North, R]).note("Both wires, straight ahead").touch_key(4, "AIM").latching();
/// Lets go and drops.
pub const DIVE: Action = Action::new("Dive", &[East, C]).note("Let go and drop").touch_key(5, "DIVE");

pub(crate) const ALL: [Action; 6] = [LEFT_WIRE, RIGHT_WIRE, GAS, CUT, AIMED, DIVE];
const IN_THE_RULES: [Buttons; 6] =
    [Buttons::LEFT_WIRE, Buttons::RIGHT_WIRE, Buttons::GAS, Buttons::CUT, Buttons::AIMED, Buttons::DIVE];

/// Works the controls as the rules' own input says.
pub(crate) fn imitate(wanted: town_rules::Input, input: &mut Input) {
    for (action, button) in ALL.into_iter().zip(IN_THE_RULES) {
        if wanted.buttons.contains(button) {
            input.hold(action);
        }
    }
    input.movement = wanted.tilt();
    input.look = wanted.turn();
}

/// The rules see only which buttons are down in each tick, since that is all that a ghost stores.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sent {
    down: Buttons,
    /// Presses that the rules have not had yet.
    owed: Buttons,
}

impl Sent {
    /// The rules' input for this tick.
    pub fn next(&mut self, input: &Input) -> town_rules::Input {
        let mut held = self.owed;
        let mut pressed = Buttons::empty();
        for (action, button) in ALL.into_iter().zip(IN_THE_RULES) {
            if input.held(action) {
                held |= button;
                pressed.set(button, input.pressed(action));
            }
        }
        // A button that was let go and pressed again between ticks is up for one, so that the press counts.
        self.owed = pressed & self.down;
        self.down = held - self.owed;
        town_rules::Input::new(self.down, input.movement, input.look)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_press_of_a_held_button_arrives() {
        let (mut pressed, mut held) = (Input::default(), Input::default());
        pressed.press(GAS);
        held.hold(GAS);
        let mut sent = Sent::default();
        let seen =
            [pressed, pressed, Input::default(), held].map(|input| sent.next(&input).buttons == Buttons::GAS);
        assert_eq!(seen, [true, false, true, true]);
    }
}
