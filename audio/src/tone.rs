//! Sounds that are described by a few numbers.

use core::f32::consts::LN_2;

use grapnel_sim::math;

use crate::within;

/// The shape of a [`Tone`]'s wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wave {
    /// Pure, like a whistle.
    Sine,
    /// Soft, like a flute.
    Triangle,
    /// Hollow, like an old console.
    Square,
    /// Bright, like a buzzer.
    Saw,
    /// A rumble at a low frequency and a hiss at a high one.
    Noise,
}

/// A synthesised sound: one wave that rises, holds and dies away, while its pitch sweeps.
///
/// ```
/// use grapnel_audio::{Tone, Wave};
///
/// let beep = Tone::new(Wave::Square, 440.0, 0.2);
/// let falling = Tone { sweep: -3.0, ..beep };
/// ```
///
/// A tone that [loops](crate::Voice::looping) stays as it is at the end of its hold, until it is stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// The shape of the wave.
    pub wave: Wave,
    /// The frequency at the start, in Hz.
    pub frequency: f32,
    /// How fast the pitch rises, in octaves a second. A negative value makes it fall.
    pub sweep: f32,
    /// The pitch jumps by this many semitones at the end of the hold, which makes two notes.
    pub jump: f32,
    /// Seconds from silence to full loudness.
    pub attack: f32,
    /// Seconds at full loudness.
    pub hold: f32,
    /// Seconds from full loudness to silence.
    pub release: f32,
    /// The height of the wave, from zero to one.
    pub volume: f32,
}

impl Tone {
    /// Two bright notes, for picking something up.
    pub const COIN: Self =
        Self { jump: 5.0, hold: 0.07, release: 0.3, volume: 0.2, ..Self::new(Wave::Square, 988.0, 0.0) };
    /// A quick rise.
    pub const JUMP: Self = Self { sweep: 6.0, volume: 0.2, ..Self::new(Wave::Square, 220.0, 0.2) };
    /// A quick fall from a high pitch.
    pub const LASER: Self = Self { sweep: -12.0, ..Self::new(Wave::Saw, 1800.0, 0.2) };
    /// A short thud.
    pub const HIT: Self = Self { sweep: -14.0, volume: 0.6, ..Self::new(Wave::Noise, 1600.0, 0.15) };
    /// A long rumble.
    pub const EXPLOSION: Self = Self { sweep: -3.5, volume: 0.8, ..Self::new(Wave::Noise, 700.0, 1.0) };
    /// A soft tick, for a menu.
    pub const CLICK: Self = Self::new(Wave::Triangle, 880.0, 0.05);

    /// A note of `frequency` Hz that starts at once and has died away after `seconds`.
    pub const fn new(wave: Wave, frequency: f32, seconds: f32) -> Self {
        let (hold, release) = (0.25 * seconds, 0.75 * seconds);
        Self { wave, frequency, sweep: 0.0, jump: 0.0, attack: 0.0, hold, release, volume: 0.3 }
    }

    /// Its length in seconds.
    pub fn seconds(&self) -> f32 {
        self.release_start() + self.release
    }

    /// The same tone with every value in a range that can be rendered. Its edges take long enough not to click.
    pub(crate) fn sanitized(self) -> Self {
        Self {
            wave: self.wave,
            frequency: within(self.frequency, 1.0, 100_000.0),
            sweep: within(self.sweep, -1000.0, 1000.0),
            jump: within(self.jump, -120.0, 120.0),
            attack: within(self.attack, 0.002, 600.0),
            hold: within(self.hold, 0.0, 600.0),
            release: within(self.release, 0.005, 600.0),
            volume: within(self.volume, 0.0, 1.0),
        }
    }

    pub(crate) fn release_start(&self) -> f32 {
        self.attack + self.hold
    }

    pub(crate) fn level_at(&self, seconds: f32) -> f32 {
        let left = math::ramp(self.seconds(), self.release_start(), seconds);
        self.volume * math::min(seconds / self.attack, 1.0) * left * left
    }

    pub(crate) fn frequency_at(&self, seconds: f32) -> f32 {
        let jump = if seconds > self.release_start() { self.jump / 12.0 } else { 0.0 };
        self.frequency * math::exp(LN_2 * within(self.sweep * seconds + jump, -16.0, 16.0))
    }
}
