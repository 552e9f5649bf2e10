//! Turns frames of raw input into ticks of the rules' input.

use glam::{Vec2, vec2};
use grapnel_sim::DT;
use grapnel_sim::math::Norm;
use town_rules::{Buttons as Actions, Input};

use super::touch::TouchPad;
use super::{ARROWS, Controls, DIRECTION_PAD, Stick, WASD};
use crate::Settings;

/// Radians a second across and up, at full tilt.
const TURN_RATE: Vec2 = vec2(2.7, 1.7);
/// Radians for one count of a mouse.
const MOUSE_TURN: f32 = 0.0022;
/// Radians for one unit that a finger drags.
const DRAG_TURN: f32 = 0.008;

/// What the player has asked for since the last tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct Helm {
    held: Actions,
    /// Presses that no tick has had yet.
    owed: Actions,
    /// What the last tick had.
    sent: Actions,
    stick: Vec2,
    /// From sticks and keys, up to one long.
    turning: Vec2,
    /// From the mouse and fingers, in radians.
    turned: Vec2,
}

impl Helm {
    /// Takes in one frame.
    pub fn gather(&mut self, controls: &Controls, touch: &TouchPad) {
        let Controls { held, pressed, sticks, motion, .. } = *controls;
        self.held = held.actions() | touch.held;
        self.owed |= pressed.actions() | touch.pressed;
        self.stick = sticks[Stick::Left as usize] + held.direction(WASD) + touch.tilt;
        // Squaring leaves fine aim near the centre.
        let look = sticks[Stick::Right as usize];
        self.turning =
            (look * look.norm() + held.direction(ARROWS) + held.direction(DIRECTION_PAD)).at_most(1.0);
        self.turned += (motion * MOUSE_TURN + touch.drag * DRAG_TURN) * vec2(1.0, -1.0);
    }

    /// The input for the first of the `ticks` that this frame still has to run.
    pub fn steer(&mut self, settings: &Settings, ticks: u32) -> Input {
        // A button that was let go and pressed again between ticks is up for one, so that the press counts.
        let again = self.owed & self.sent;
        self.sent = (self.held | self.owed) - again;
        self.owed = again;
        let share = self.turned / ticks as f32;
        self.turned -= share;
        let look = (self.turning * TURN_RATE * DT + share) * settings.look_gain();
        Input::new(self.sent, self.stick, look)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Button;

    fn frame(
        helm: &mut Helm,
        controls: &mut Controls,
        presses: &[bool],
        ticks: u32,
    ) -> alloc::vec::Vec<bool> {
        presses.iter().for_each(|&down| controls.set(Button::Space, down));
        helm.gather(controls, &TouchPad::default());
        controls.end_frame(DT);
        (0..ticks).map(|_| helm.steer(&Settings::default(), 1).buttons == Actions::GAS).collect()
    }

    #[test]
    fn a_press_between_ticks_arrives_once() {
        let (helm, controls) = (&mut Helm::default(), &mut Controls::default());
        frame(helm, controls, &[true, false], 0);
        assert_eq!(frame(helm, controls, &[], 2), [true, false]);
    }

    #[test]
    fn a_second_press_of_a_held_button_arrives() {
        let (helm, controls) = (&mut Helm::default(), &mut Controls::default());
        assert_eq!(frame(helm, controls, &[true], 1), [true]);
        assert_eq!(frame(helm, controls, &[false, true], 3), [false, true, true]);
    }
}
