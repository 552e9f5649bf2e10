//! Pad buttons that are drawn on a touch screen. A thumb cannot hold several, so a tap may latch one.

use super::{Button, Buttons};

/// A touch that is over within this many ticks is a tap.
const TAP_TICKS: u32 = 15;

#[derive(Clone, Debug, Default)]
pub(super) struct DrawnButtons {
    /// The buttons that a tap latches now.
    pub latching: Buttons,
    pub latched: Buttons,
    /// Went down since the last tick.
    pub pressed: Buttons,
    touched: Buttons,
    /// Touched in order to let go of a latch.
    unlatching: Buttons,
    touched_at: [u32; Button::ON_A_PAD],
}

impl DrawnButtons {
    /// Notes that a finger is on a button, or has left it, at a tick.
    pub fn set(&mut self, button: Button, touched: bool, tick: u32) {
        let Some(touched_at) = self.touched_at.get_mut(button as usize) else { return };
        if self.touched.has_any(button) == touched {
            return;
        }
        self.touched.set(button, touched);
        let latches = self.latching.has_any(button);
        if touched {
            *touched_at = tick;
            let unlatches = latches && self.latched.has_any(button);
            self.unlatching.set(button, unlatches);
            if unlatches {
                self.latched.set(button, false);
            } else {
                self.pressed.set(button, true);
            }
        } else if latches && !self.unlatching.has_any(button) && tick.wrapping_sub(*touched_at) < TAP_TICKS {
            self.latched.set(button, true);
        }
    }

    /// Notes that a finger has slid off a button, which is no tap however short.
    pub fn leave(&mut self, button: Button) {
        self.touched.set(button, false);
    }

    pub fn held(&self) -> Buttons {
        (self.touched - self.unlatching) | self.latched
    }

    /// Takes every finger off. Latches stay.
    pub fn release(&mut self) {
        self.touched = Buttons::NONE;
        self.pressed = Buttons::NONE;
    }
}
