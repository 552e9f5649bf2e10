//! The names of the buttons, for whatever the player is holding.

use crate::input::{PadLabels, Scheme};

/// The buttons for each action.
pub(super) struct Legend<'a> {
    pub wires: &'a [&'a str],
    pub gas: &'a [&'a str],
    pub cut: &'a [&'a str],
    pub aimed: &'a [&'a str],
    pub dive: &'a [&'a str],
    pub moving: &'a [&'a str],
    pub camera: &'a [&'a str],
    pub pause: &'a [&'a str],
    pub confirm: &'a [&'a str],
    pub back: &'a [&'a str],
}

impl<'a> Legend<'a> {
    pub fn new(scheme: Scheme, pad: &'a PadLabels) -> Self {
        let [south, east, west, north] = pad.face.each_ref().map(core::slice::from_ref);
        match scheme {
            Scheme::Pad => Self {
                wires: &["L", "R"],
                gas: south,
                cut: west,
                aimed: north,
                dive: east,
                moving: core::slice::from_ref(&pad.stick),
                camera: pad.camera,
                pause: &["START"],
                confirm: if pad.east_confirms { east } else { south },
                back: if pad.east_confirms { south } else { east },
            },
            Scheme::Keyboard => Self {
                wires: &["Q", "E", "CLICKS"],
                gas: &["SPACE"],
                cut: &["F"],
                aimed: &["R"],
                dive: &["C"],
                moving: &["W", "A", "S", "D"],
                camera: &["MOUSE", "ARROWS"],
                pause: &["ESC"],
                confirm: &["ENTER"],
                back: &["ESC"],
            },
            Scheme::Touch => Self {
                wires: &["L", "R"],
                gas: &["GAS"],
                cut: &["CUT"],
                aimed: &["AIM"],
                dive: &["DIVE"],
                moving: &["STICK"],
                camera: &["DRAG"],
                pause: &["II"],
                confirm: &[],
                back: &[],
            },
        }
    }
}
