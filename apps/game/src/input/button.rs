//! The buttons that a shell reports, and what each does.

use town_rules::Buttons as Actions;

/// A button of a pad, by its place; a key, by its place on a US keyboard; or a button of a mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for what it is")]
pub enum Button {
    South,
    East,
    West,
    North,
    LeftShoulder,
    RightShoulder,
    Start,
    PadUp,
    PadDown,
    PadLeft,
    PadRight,
    W,
    A,
    S,
    D,
    Q,
    E,
    R,
    F,
    C,
    Space,
    Enter,
    Escape,
    ArrowUp,
    ArrowDown,
    ArrowLeft,
    ArrowRight,
    MouseLeft,
    MouseRight,
}

impl Button {
    /// The key with this W3C `code`, such as `KeyW`, if the game uses it.
    pub fn from_code(code: &str) -> Option<Self> {
        Some(match code {
            "KeyW" => Self::W,
            "KeyA" => Self::A,
            "KeyS" => Self::S,
            "KeyD" => Self::D,
            "KeyQ" => Self::Q,
            "KeyE" => Self::E,
            "KeyR" => Self::R,
            "KeyF" => Self::F,
            "KeyC" => Self::C,
            "Space" => Self::Space,
            "Enter" | "NumpadEnter" => Self::Enter,
            "Escape" => Self::Escape,
            "ArrowUp" => Self::ArrowUp,
            "ArrowDown" => Self::ArrowDown,
            "ArrowLeft" => Self::ArrowLeft,
            "ArrowRight" => Self::ArrowRight,
            _ => return None,
        })
    }

    pub(super) fn scheme(self) -> Scheme {
        if self as u8 <= Self::PadRight as u8 { Scheme::Pad } else { Scheme::Keyboard }
    }
}

/// Some buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ButtonSet(u32);

impl ButtonSet {
    pub fn set(&mut self, button: Button, present: bool) {
        self.0 = self.0 & !(1 << button as u32) | u32::from(present) << button as u32;
    }

    pub fn any(self, buttons: &[Button]) -> bool {
        buttons.iter().any(|&button| self.0 & 1 << button as u32 != 0)
    }

    /// What these buttons do in play.
    pub fn actions(self) -> Actions {
        use Button::*;
        let bindings: [(&[Button], Actions); 6] = [
            (&[LeftShoulder, Q, MouseLeft], Actions::LEFT_WIRE),
            (&[RightShoulder, E, MouseRight], Actions::RIGHT_WIRE),
            (&[South, Space], Actions::GAS),
            (&[West, F], Actions::CUT),
            (&[North, R], Actions::AIMED),
            (&[East, C], Actions::DIVE),
        ];
        bindings.into_iter().filter(|(buttons, _)| self.any(buttons)).map(|(_, action)| action).collect()
    }

    /// The direction, right and up, of four buttons given as up, down, left and right.
    pub fn direction(self, buttons: [Button; 4]) -> glam::Vec2 {
        let [up, down, left, right] = buttons.map(|button| f32::from(self.any(&[button])));
        glam::vec2(right - left, up - down)
    }
}

pub(crate) const WASD: [Button; 4] = [Button::W, Button::S, Button::A, Button::D];
pub(crate) const ARROWS: [Button; 4] =
    [Button::ArrowUp, Button::ArrowDown, Button::ArrowLeft, Button::ArrowRight];
pub(crate) const DIRECTION_PAD: [Button; 4] =
    [Button::PadUp, Button::PadDown, Button::PadLeft, Button::PadRight];

/// What the player is holding, which decides the buttons that the interface names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// A pad.
    #[default]
    Pad,
    /// A keyboard and mouse.
    Keyboard,
    /// Nothing but the screen.
    Touch,
}

/// What is printed on a pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PadLabels {
    /// The south, east, west and north buttons.
    pub face: [&'static str; 4],
    /// What moves the player.
    pub stick: &'static str,
    /// What turns the camera.
    pub camera: &'static [&'static str],
    /// Whether east confirms and south goes back, rather than the other way round.
    pub east_confirms: bool,
}

impl PadLabels {
    /// Cross, circle, square and triangle.
    pub const SHAPES: Self = Self {
        face: ["×", "○", "□", "△"],
        stick: "LEFT STICK",
        camera: &["RIGHT STICK", "D-PAD"],
        east_confirms: false,
    };
    /// Letters, with A at the bottom.
    pub const A_SOUTH: Self = Self { face: ["A", "B", "X", "Y"], ..Self::SHAPES };
    /// Letters, with A on the right.
    pub const A_EAST: Self = Self {
        face: ["B", "A", "Y", "X"],
        stick: "CIRCLE PAD",
        camera: &["+PAD", "C-STICK"],
        east_confirms: true,
    };

    /// The buttons that confirm and go back.
    pub(crate) fn answers(self) -> [Button; 2] {
        if self.east_confirms { [Button::East, Button::South] } else { [Button::South, Button::East] }
    }
}
