//! Haptics: the motor of a phone, or of the pad in hand.

use crate::Host;

/// One pulse of a motor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vibration {
    /// From 0 to 1. A phone's motor has one strength, so it runs for this share of the time instead.
    pub strength: f32,
    /// How long it lasts. Windows and macOS round it up to a multiple of 50.
    pub milliseconds: u16,
}

impl Vibration {
    /// A soft tap.
    pub const TAP: Self = Self { strength: 0.3, milliseconds: 40 };
}

/// Haptics.
impl Host<'_> {
    /// Vibrates what the player is holding, in place of any pulse that is under way. The game must have set
    /// [`Info::vibrates`](crate::Info::vibrates). Nothing happens on a device with no motor, with the setting off, or
    /// under the autopilot.
    pub fn vibrate(&mut self, vibration: Vibration) {
        if self.is_played() && self.state.preferences.vibration == Some(true) && vibration.strength > 0.0 {
            self.state.vibration = Some(Vibration { strength: vibration.strength.min(1.0), ..vibration });
        }
    }
}
