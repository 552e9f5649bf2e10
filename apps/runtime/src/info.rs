//! What a game says of itself.

use crate::{Action, Buttons};

/// A game's name, its controls and the pages that it has.
///
/// ```
/// use grapnel_runtime::{Action, Button, Info};
///
/// const JUMP: Action = Action::new("Jump", &[Button::South, Button::Space]);
/// const INFO: Info = Info { actions: &[JUMP], moves: true, has_title_page: true, ..Info::new("fox", "Fox") };
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Info {
    /// Names the game's saves and packages: up to 32 lower-case letters, digits, hyphens and underscores.
    pub id: &'static str,
    /// What players see it called.
    pub title: &'static str,
    /// What its buttons do. The first six get keys on a touch screen.
    pub actions: &'static [Action],
    /// Whether it reads [`Input::movement`](crate::Input::movement), for which a touch screen gets a stick.
    pub moves: bool,
    /// Whether it reads [`Input::look`](crate::Input::look), for which the mouse is captured.
    pub looks: bool,
    /// Whether, on a pad with one stick, the four face buttons turn the camera and the direction pad does their actions.
    /// One thumb then moves while the other aims.
    pub face_buttons_aim: bool,
    /// Whether it opens on a title page with the autopilot playing behind it, rather than in play.
    pub has_title_page: bool,
    /// Whether it suits a phone that is held upright. Its site then never asks for the phone to be turned, and a screen
    /// that is taller than it is wide may be as few as 320 units across, which makes type larger.
    pub upright: bool,
    /// Whether it calls [`Host::vibrate`](crate::Host::vibrate), for which the settings get a switch.
    pub vibrates: bool,
    /// Up to eight settings of its own. Saves know them by place, so a new one goes last.
    pub switches: &'static [Switch],
    /// The words of the runtime's pages that depend on the game.
    pub words: Words,
}

impl Info {
    pub(crate) const MOST_SWITCHES: usize = u8::BITS as usize;

    /// A game with no controls and no title page.
    ///
    /// # Panics
    ///
    /// If `id` is not as [`Self::id`] says. In a constant that is an error at compile time.
    pub const fn new(id: &'static str, title: &'static str) -> Self {
        assert!(
            is_valid_id(id),
            "a game's id is 1 to 32 lower-case letters, digits, hyphens and underscores"
        );
        let words = Words::PLAIN;
        Self {
            id,
            title,
            actions: &[],
            moves: false,
            looks: false,
            face_buttons_aim: false,
            has_title_page: false,
            upright: false,
            vibrates: false,
            switches: &[],
            words,
        }
    }

    pub(crate) fn logo(&self) -> &'static str {
        self.words.logo.unwrap_or(self.title)
    }

    pub(crate) fn switches(&self) -> &'static [Switch] {
        &self.switches[..self.switches.len().min(Self::MOST_SWITCHES)]
    }

    pub(crate) fn latching_buttons(&self) -> Buttons {
        let latching = self.actions.iter().filter(|action| action.latches);
        latching.fold(Buttons::NONE, |all, &action| all | action.into())
    }
}

const fn is_valid_id(id: &str) -> bool {
    let mut rest = id.as_bytes();
    while let [b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_', others @ ..] = rest {
        rest = others;
    }
    rest.is_empty() && matches!(id.len(), 1..=32)
}

/// A setting of the game's own, which is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch {
    /// Its row on the settings page.
    pub name: &'static str,
    /// A short sentence that says what it does.
    pub note: &'static str,
    /// Whether it starts on.
    pub default: bool,
}

/// The words of the runtime's pages that depend on the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words {
    /// The title as the logo spells it, if that differs. The pages centre the logo by its width.
    pub logo: Option<&'static str>,
    /// The heading of the title's list on a second screen.
    pub heading: &'static str,
    /// The line on the loading page.
    pub loading: &'static str,
    /// The row of the results that starts again.
    pub again: &'static str,
    /// The note on the sound setting.
    pub sound: &'static str,
    /// What the player is warned of before leaving play.
    pub loss: &'static str,
}

impl Words {
    /// Words that suit any game.
    pub const PLAIN: Self = Self {
        logo: None,
        heading: "MENU",
        loading: "Loading",
        again: "PLAY AGAIN",
        sound: "How loud the game is.",
        loss: "What is not saved will be lost.",
    };
}
