//! The buttons that a shell reports.

use core::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use glam::{Vec2, vec2};

/// Each button has a variant, the name that [`Button::from_code`] takes, and a label for the interface.
macro_rules! buttons {
    ($($variant:ident $code:literal $label:literal,)*) => {
        /// A button of a pad, by its place; a button of a mouse; or a key, by its place on a US keyboard.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "each is named for what it is")]
        pub enum Button {
            $($variant,)*
        }

        impl Button {
            /// The name of each, as [`Self::from_code`] takes it.
            pub const CODES: &[&str] = &[$($code),*];

            /// The key with this W3C `code`, such as `KeyW`, or the button of a pad or a mouse with this name.
            pub fn from_code(code: &str) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    "NumpadEnter" => Some(Self::Enter),
                    _ => None,
                }
            }

            /// What the interface calls it. A pad's face buttons go by their [`PadLabels`] instead.
            pub(crate) const fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)*
                }
            }
        }

        const _: () = assert!([$($code),*].len() <= u128::BITS as usize);
    };
}

buttons! {
    South "South" "", East "East" "", West "West" "", North "North" "",
    LeftShoulder "LeftShoulder" "L", RightShoulder "RightShoulder" "R",
    LeftTrigger "LeftTrigger" "L2", RightTrigger "RightTrigger" "R2",
    LeftStick "LeftStick" "L3", RightStick "RightStick" "R3", Start "Start" "START", Select "Select" "SELECT",
    PadUp "PadUp" "UP", PadDown "PadDown" "DOWN", PadLeft "PadLeft" "LEFT", PadRight "PadRight" "RIGHT",

    MouseLeft "MouseLeft" "CLICK", MouseRight "MouseRight" "RIGHT CLICK", MouseMiddle "MouseMiddle" "MIDDLE CLICK",

    A "KeyA" "A", B "KeyB" "B", C "KeyC" "C", D "KeyD" "D", E "KeyE" "E", F "KeyF" "F", G "KeyG" "G",
    H "KeyH" "H", I "KeyI" "I", J "KeyJ" "J", K "KeyK" "K", L "KeyL" "L", M "KeyM" "M", N "KeyN" "N",
    O "KeyO" "O", P "KeyP" "P", Q "KeyQ" "Q", R "KeyR" "R", S "KeyS" "S", T "KeyT" "T", U "KeyU" "U",
    V "KeyV" "V", W "KeyW" "W", X "KeyX" "X", Y "KeyY" "Y", Z "KeyZ" "Z",
    Digit0 "Digit0" "0", Digit1 "Digit1" "1", Digit2 "Digit2" "2", Digit3 "Digit3" "3", Digit4 "Digit4" "4",
    Digit5 "Digit5" "5", Digit6 "Digit6" "6", Digit7 "Digit7" "7", Digit8 "Digit8" "8", Digit9 "Digit9" "9",
    F1 "F1" "F1", F2 "F2" "F2", F3 "F3" "F3", F4 "F4" "F4", F5 "F5" "F5", F6 "F6" "F6",
    F7 "F7" "F7", F8 "F8" "F8", F9 "F9" "F9", F10 "F10" "F10", F11 "F11" "F11", F12 "F12" "F12",
    Space "Space" "SPACE", Enter "Enter" "ENTER", Escape "Escape" "ESC", Tab "Tab" "TAB",
    Backspace "Backspace" "BACKSPACE",
    ArrowUp "ArrowUp" "UP", ArrowDown "ArrowDown" "DOWN", ArrowLeft "ArrowLeft" "LEFT", ArrowRight "ArrowRight" "RIGHT",
    ShiftLeft "ShiftLeft" "SHIFT", ShiftRight "ShiftRight" "RIGHT SHIFT",
    ControlLeft "ControlLeft" "CTRL", ControlRight "ControlRight" "RIGHT CTRL",
    AltLeft "AltLeft" "ALT", AltRight "AltRight" "RIGHT ALT", MetaLeft "MetaLeft" "META", MetaRight "MetaRight" "RIGHT META",
    Backquote "Backquote" "`", Minus "Minus" "-", Equal "Equal" "=", BracketLeft "BracketLeft" "[",
    BracketRight "BracketRight" "]", Backslash "Backslash" "\\", IntlBackslash "IntlBackslash" "<",
    Semicolon "Semicolon" ";", Quote "Quote" "'", Comma "Comma" ",", Period "Period" ".", Slash "Slash" "/",
    Insert "Insert" "INSERT", Delete "Delete" "DELETE", Home "Home" "HOME", End "End" "END",
    PageUp "PageUp" "PAGE UP", PageDown "PageDown" "PAGE DOWN", CapsLock "CapsLock" "CAPS LOCK",
    PrintScreen "PrintScreen" "PRINT", ScrollLock "ScrollLock" "SCROLL LOCK", Pause "Pause" "PAUSE",
    ContextMenu "ContextMenu" "MENU", NumLock "NumLock" "NUM LOCK",
    Numpad0 "Numpad0" "NUM 0", Numpad1 "Numpad1" "NUM 1", Numpad2 "Numpad2" "NUM 2", Numpad3 "Numpad3" "NUM 3",
    Numpad4 "Numpad4" "NUM 4", Numpad5 "Numpad5" "NUM 5", Numpad6 "Numpad6" "NUM 6", Numpad7 "Numpad7" "NUM 7",
    Numpad8 "Numpad8" "NUM 8", Numpad9 "Numpad9" "NUM 9", NumpadAdd "NumpadAdd" "NUM +",
    NumpadSubtract "NumpadSubtract" "NUM -", NumpadMultiply "NumpadMultiply" "NUM *",
    NumpadDivide "NumpadDivide" "NUM /", NumpadDecimal "NumpadDecimal" "NUM .",
}

impl Button {
    /// How many of the first variants belong to a pad.
    pub(crate) const ON_A_PAD: usize = Self::PadRight as usize + 1;

    /// Whether it belongs to a pad.
    pub const fn is_on_a_pad(self) -> bool {
        (self as usize) < Self::ON_A_PAD
    }

    /// Whether it belongs to a mouse.
    pub const fn is_on_a_mouse(self) -> bool {
        matches!(self, Self::MouseLeft | Self::MouseRight | Self::MouseMiddle)
    }
}

/// Any number of buttons. A [`Button`], an array of them and an [`Action`](crate::Action) each convert to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(u128);

impl Buttons {
    /// No button.
    pub const NONE: Self = Self(0);

    /// These buttons.
    pub const fn of(mut buttons: &[Button]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = buttons {
            bits |= 1 << *first as u32;
            buttons = rest;
        }
        Self(bits)
    }

    /// Whether any of `others` is among them.
    #[inline]
    pub fn has_any(self, others: impl Into<Self>) -> bool {
        self & others.into() != Self::NONE
    }

    pub(crate) fn set(&mut self, buttons: impl Into<Self>, present: bool) {
        let buttons = buttons.into();
        *self = if present { *self | buttons } else { *self - buttons };
    }

    /// The direction, right and up, of four buttons given as up, down, left and right.
    #[inline]
    pub(crate) fn direction(self, buttons: [Button; 4]) -> Vec2 {
        let [up, down, left, right] = buttons.map(|button| f32::from(self.has_any(button)));
        vec2(right - left, up - down)
    }
}

impl Button {
    /// The direction for a face button, the face button for a direction, and otherwise itself.
    pub(crate) fn across_the_pad(self) -> Self {
        let pairs = FACE_BUTTONS.into_iter().zip(DIRECTION_PAD);
        let mut both_ways = pairs.flat_map(|(face, direction)| [(face, direction), (direction, face)]);
        both_ways.find(|(from, _)| *from == self).map_or(self, |(_, to)| to)
    }
}

impl Buttons {
    /// With the face buttons and the direction pad exchanged.
    pub(crate) fn across_the_pad(self) -> Self {
        let mut exchanged = self;
        for button in FACE_BUTTONS.into_iter().chain(DIRECTION_PAD) {
            exchanged.set(button.across_the_pad(), self.has_any(button));
        }
        exchanged
    }
}

impl From<Button> for Buttons {
    #[inline]
    fn from(button: Button) -> Self {
        Self(1 << button as u32)
    }
}

impl<const N: usize> From<[Button; N]> for Buttons {
    #[inline]
    fn from(buttons: [Button; N]) -> Self {
        Self::of(&buttons)
    }
}

impl BitOr for Buttons {
    type Output = Self;
    fn bitor(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }
}

impl BitAnd for Buttons {
    type Output = Self;
    fn bitand(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }
}

impl Sub for Buttons {
    type Output = Self;
    fn sub(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}

impl BitOrAssign for Buttons {
    fn bitor_assign(&mut self, others: Self) {
        *self = *self | others;
    }
}

impl SubAssign for Buttons {
    fn sub_assign(&mut self, others: Self) {
        *self = *self - others;
    }
}

const FACE_BUTTONS: [Button; 4] = [Button::North, Button::South, Button::West, Button::East];
pub(crate) const WASD: [Button; 4] = [Button::W, Button::S, Button::A, Button::D];
pub(crate) const ARROWS: [Button; 4] =
    [Button::ArrowUp, Button::ArrowDown, Button::ArrowLeft, Button::ArrowRight];
pub(crate) const DIRECTION_PAD: [Button; 4] =
    [Button::PadUp, Button::PadDown, Button::PadLeft, Button::PadRight];

/// What the player is holding, which decides the buttons that the interface names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scheme {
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
    /// The same on a pad that has only one stick.
    pub const SHAPES_ONE_STICK: Self = Self { stick: "STICK", camera: &["D-PAD"], ..Self::SHAPES };
    /// Letters, with A at the bottom.
    pub const A_SOUTH: Self = Self { face: ["A", "B", "X", "Y"], ..Self::SHAPES };
    /// Letters, with A on the right.
    pub const A_EAST: Self = Self {
        face: ["B", "A", "Y", "X"],
        stick: "CIRCLE PAD",
        camera: &["+PAD", "C-STICK"],
        east_confirms: true,
    };

    pub(crate) fn has_one_stick(&self) -> bool {
        self.camera == Self::SHAPES_ONE_STICK.camera
    }

    /// The button that confirms.
    pub(crate) fn confirm(&self) -> Button {
        if self.east_confirms { Button::East } else { Button::South }
    }

    /// The button that goes back.
    pub(crate) fn back(&self) -> Button {
        if self.east_confirms { Button::South } else { Button::East }
    }

    pub(crate) fn label(&self, button: Button) -> &'static str {
        self.face.get(button as usize).copied().unwrap_or(button.label())
    }
}
