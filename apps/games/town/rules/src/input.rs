//! What a player, a ghost or the autopilot does in one tick.

use glam::Vec2;
use grapnel_sim::math::{self, Norm};
use grapnel_sim::walker::Steering;
use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// The buttons that are down.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Buttons: u8 {
        /// Hold the left wire.
        const LEFT_WIRE = 1;
        /// Hold the right wire.
        const RIGHT_WIRE = 1 << 1;
        /// Jump, reel or thrust.
        const GAS = 1 << 2;
        /// Swing the blades.
        const CUT = 1 << 3;
        /// Hold both wires on the surface under the centre of the screen.
        const AIMED = 1 << 4;
        /// Let go and drop.
        const DIVE = 1 << 5;
    }
}

/// One tick of input, in whole numbers so that a stored run replays exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u8; Input::BYTES]", into = "[u8; Input::BYTES]")]
pub struct Input {
    /// The buttons that are down.
    pub buttons: Buttons,
    /// Right and forward of the camera, ±127 at full tilt.
    pub stick: [i8; 2],
    /// How far the view turns right and up, in units of [`Self::LOOK_UNIT`].
    pub look: [i16; 2],
}

impl Input {
    /// The size of its stored form.
    pub const BYTES: usize = 7;
    /// Radians in one unit of [`Self::look`].
    pub const LOOK_UNIT: f32 = 1.0 / 8192.0;

    /// Rounds a stick (right and forward, to length one) and a turn (right and up, in radians).
    pub fn new(buttons: Buttons, stick: Vec2, look: Vec2) -> Self {
        let round = |x: f32| math::floor(x.clamp(-32_767.0, 32_767.0) + 0.5);
        Self {
            buttons,
            stick: (stick.at_most(1.0) * 127.0).to_array().map(|x| round(x) as i8),
            look: (look / Self::LOOK_UNIT).to_array().map(|x| round(x) as i16),
        }
    }

    /// The stick, no longer than one.
    pub fn tilt(self) -> Vec2 {
        (Vec2::from(self.stick.map(f32::from)) * (1.0 / 127.0)).at_most(1.0)
    }

    /// The turn of the view in radians, right and up.
    pub fn turn(self) -> Vec2 {
        Vec2::from(self.look.map(f32::from)) * Self::LOOK_UNIT
    }
}

impl From<Input> for Steering {
    fn from(input: Input) -> Self {
        Self {
            stick: input.tilt(),
            turn: input.turn(),
            rise: input.buttons.contains(Buttons::GAS),
            sink: input.buttons.contains(Buttons::DIVE),
            hurry: input.buttons.intersects(Buttons::LEFT_WIRE | Buttons::RIGHT_WIRE),
        }
    }
}

impl From<Input> for [u8; Input::BYTES] {
    fn from(Input { buttons, stick, look }: Input) -> Self {
        let [right, up] = look.map(i16::to_le_bytes);
        [buttons.bits(), stick[0] as u8, stick[1] as u8, right[0], right[1], up[0], up[1]]
    }
}

impl From<[u8; Input::BYTES]> for Input {
    fn from(bytes: [u8; Input::BYTES]) -> Self {
        Self {
            buttons: Buttons::from_bits_truncate(bytes[0]),
            stick: [bytes[1] as i8, bytes[2] as i8],
            look: [i16::from_le_bytes([bytes[3], bytes[4]]), i16::from_le_bytes([bytes[5], bytes[6]])],
        }
    }
}
