//! What a game lets the player do, and the buttons for it.

use super::{Button, Buttons};

/// Something that the player does with a button. A game lists its actions in its [`Info`](crate::Info), which
/// puts each on the controls page and gives it a key on a touch screen.
///
/// ```
/// use grapnel_runtime::{Action, Button, Input};
///
/// const JUMP: Action = Action::new("Jump", &[Button::South, Button::Space]);
/// let mut input = Input::default();
/// input.press(JUMP);
/// assert!(input.pressed(JUMP) && input.held(Button::South));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action {
    /// What the controls page calls it. Neighbours with the same name share a row.
    pub name: &'static str,
    /// A few more words for the controls page.
    pub note: &'static str,
    /// The word on its key on a touch screen.
    pub touch_label: &'static str,
    /// Which of the six touch keys it gets, from 0, the largest. `None` is its place in the game's list.
    pub touch_key: Option<u8>,
    /// Whether a short tap on a touch screen holds it until the next tap.
    pub latches: bool,
    /// Whether a finger on its touch key also turns the camera.
    pub aims: bool,
    buttons: &'static [Button],
    set: Buttons,
}

impl Action {
    /// An action on any of these buttons. Give it a pad's button and a key, so that it works on every device.
    pub const fn new(name: &'static str, buttons: &'static [Button]) -> Self {
        let set = Buttons::of(buttons);
        Self { name, note: "", touch_label: name, touch_key: None, latches: false, aims: false, buttons, set }
    }

    /// With a note for the controls page.
    pub const fn note(self, note: &'static str) -> Self {
        Self { note, ..self }
    }

    /// On this one of the six touch keys, under this label.
    pub const fn touch_key(self, key: u8, label: &'static str) -> Self {
        Self { touch_key: Some(key), touch_label: label, ..self }
    }

    /// Held by a short tap on a touch screen, until the next tap or [`Host::unlatch`](crate::Host::unlatch).
    pub const fn latching(self) -> Self {
        Self { latches: true, ..self }
    }

    /// With a touch key that keeps its finger and lets it drag the view, as a trigger should.
    pub const fn aiming(self) -> Self {
        Self { aims: true, ..self }
    }

    /// The buttons that do it.
    pub const fn buttons(&self) -> &'static [Button] {
        self.buttons
    }

    /// The button that its touch key presses.
    pub(crate) fn pad_button(&self) -> Option<Button> {
        self.buttons.iter().copied().find(|button| button.is_on_a_pad())
    }
}

impl From<Action> for Buttons {
    #[inline]
    fn from(action: Action) -> Self {
        action.set
    }
}
