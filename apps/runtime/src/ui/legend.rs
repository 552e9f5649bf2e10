//! The names of the buttons, for whatever the player is holding.

use arrayvec::ArrayVec;

use crate::{Action, Button, PadLabels, Scheme};

/// The names of a few buttons, to be shown side by side.
pub type Keys = ArrayVec<&'static str, 6>;

/// Names the buttons that the player has in hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Legend {
    /// What the player last used.
    pub scheme: Scheme,
    pub(crate) pad: PadLabels,
    /// Whether the mouse turns the camera in play. Otherwise it stands in for a finger.
    pub(crate) mouse_looks: bool,
    pub(crate) face_buttons_aim: bool,
}

impl Legend {
    fn is_pad_exchanged(&self) -> bool {
        self.face_buttons_aim && self.pad.has_one_stick()
    }

    /// The main button of each action.
    pub fn keys(&self, actions: &[Action]) -> Keys {
        let name = |action: &Action| match self.scheme {
            Scheme::Pad if self.is_pad_exchanged() => {
                action.pad_button().map(|button| self.pad.label(button.across_the_pad()))
            }
            Scheme::Pad => action.pad_button().map(|button| self.pad.label(button)),
            Scheme::Touch => action.pad_button().map(|_| action.touch_label),
            Scheme::Keyboard => {
                action.buttons().iter().find(|button| !button.is_on_a_pad()).map(|button| button.label())
            }
        };
        actions.iter().filter_map(name).take(Keys::new().capacity()).collect()
    }

    /// The same, followed by the mouse's buttons where they are another way to do it.
    pub fn all_keys(&self, actions: &[Action]) -> Keys {
        let mut keys = self.keys(actions);
        if self.scheme == Scheme::Keyboard && self.mouse_looks {
            let buttons = actions.iter().flat_map(Action::buttons).filter(|button| button.is_on_a_mouse());
            let mut clicks = buttons.map(|button| button.label()).filter(|label| !keys.contains(label));
            if let Some(first) = clicks.next() {
                let label = if clicks.next().is_some() { "CLICKS" } else { first };
                _ = keys.try_push(label);
            }
        }
        keys
    }

    /// What moves the player.
    pub fn moving(&self) -> Keys {
        self.choose(&[self.pad.stick], &["W", "A", "S", "D"], &["STICK"])
    }

    /// What turns the camera.
    pub fn looking(&self) -> Keys {
        self.choose(
            if self.is_pad_exchanged() { &self.pad.face } else { self.pad.camera },
            if self.mouse_looks { &["MOUSE", "ARROWS"] } else { &["ARROWS"] },
            &["DRAG"],
        )
    }

    pub(crate) fn pause(&self) -> Keys {
        self.choose(&[Button::Start.label()], &[Button::Escape.label()], &["II"])
    }

    /// What chooses in a menu.
    pub fn confirm(&self) -> Keys {
        self.choose(&[self.pad.label(self.pad.confirm())], &[Button::Enter.label()], &[])
    }

    /// What goes back in a menu. On a keyboard it pauses during play.
    pub fn back(&self) -> Keys {
        self.choose(&[self.pad.label(self.pad.back())], &[Button::Escape.label()], &[])
    }

    fn choose(&self, pad: &[&'static str], keyboard: &[&'static str], touch: &[&'static str]) -> Keys {
        let names = match self.scheme {
            Scheme::Pad => pad,
            Scheme::Keyboard => keyboard,
            Scheme::Touch => touch,
        };
        names.iter().copied().take(Keys::new().capacity()).collect()
    }
}
