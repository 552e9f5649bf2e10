//! Turns a stick and direction buttons into the steps of a cursor.

use glam::Vec2;

use crate::Input;

/// Ticks for which a direction is held before it repeats, and between repeats.
const REPEAT_DELAY: u32 = 23;
const REPEAT_INTERVAL: u32 = 7;

/// Steps once for each push of a direction, and repeats while it is held. A [`Menu`](super::Menu) has one, and a game
/// can move a cursor of its own with another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stepper {
    /// The direction that is held, right and up; `None` until the first tick.
    direction: Option<[i8; 2]>,
    /// Ticks until it repeats; `None` for one that was already held when the menu opened.
    repeats_in: Option<u32>,
}

impl Stepper {
    /// The step to take in this tick, right and up.
    pub fn step(&mut self, input: &Input) -> [i8; 2] {
        let pressed = snap(input.pressed_direction());
        let held = snap(input.held_direction());
        let has_turned = self.direction.replace(held).is_some_and(|was| was != held);
        if pressed != [0, 0] || has_turned {
            self.repeats_in = (held != [0, 0]).then_some(REPEAT_DELAY);
            return if pressed == [0, 0] { held } else { pressed };
        }
        match &mut self.repeats_in {
            Some(ticks @ ..=1) => {
                *ticks = REPEAT_INTERVAL;
                held
            }
            Some(ticks) => {
                *ticks -= 1;
                [0, 0]
            }
            None => [0, 0],
        }
    }

    pub(super) fn is_held(&self) -> bool {
        self.direction.is_some_and(|direction| direction != [0, 0])
    }
}

/// The nearest of the four directions, or none for a small push.
fn snap(push: Vec2) -> [i8; 2] {
    match push.abs() {
        size if size.y > 0.5 && size.y >= size.x => [0, push.y.signum() as i8],
        size if size.x > 0.5 => [push.x.signum() as i8, 0],
        _ => [0, 0],
    }
}
