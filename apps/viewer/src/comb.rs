//! How fur is stroked in an orbit.

use grapnel_runtime::prelude::*;

use crate::controls::{LEFT_HURRY, RIGHT_HURRY};

/// The comb. Places are in heights of the screen, from its middle, right and down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comb {
    pub at: Vec2,
    pub is_held: bool,
    pub touches: bool,
}

impl Comb {
    pub const WIDTH: f32 = 0.13;
    /// Heights of the screen for a radian that the camera would have turned.
    const GAIN: f32 = 0.4;

    /// Moves the comb in place of the camera while it is held, and says whether it is.
    pub fn tick(&mut self, host: &mut Host, input: &Input) -> bool {
        self.touches = input.held(LEFT_HURRY);
        self.is_held = self.touches || input.held(RIGHT_HURRY);
        if self.is_held {
            let screen = host.screen().to_vec2();
            let edge = screen / (2.0 * screen.y);
            let from = self.at;
            self.at = (from + input.look * vec2(Self::GAIN, -Self::GAIN)).clamp(-edge, edge);
            if self.touches && self.at != from {
                host.comb([from, self.at], Self::WIDTH);
            }
        }
        self.is_held
    }
}
