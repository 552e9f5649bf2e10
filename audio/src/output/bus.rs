//! The stages between a signal and the speaker. None lets its level jump, which would be heard as a click.

use grapnel_sim::math::{self, max, min};

/// Left and right, on the scale of 16-bit samples.
pub(super) type Frame = [f32; 2];

/// The height of the loudest sample.
pub(super) const FULL_SCALE: f32 = i16::MAX as f32;

/// A left and a right gain that follow their goals at a limited speed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Gain(pub [f32; 2]);

impl Gain {
    /// Seconds to go from silence to a gain of one. It is a little over a tick, so a change made each tick is smooth.
    const SECONDS: f32 = 0.02;

    pub fn is_silent(self) -> bool {
        self.0 == [0.0; 2]
    }

    /// Moves toward `goal` over `frames`, and returns the way there.
    pub fn ramp_to(&mut self, goal: [f32; 2], frames: usize, period: f32) -> Ramp {
        let start = self.0;
        let reach = frames as f32 * period * (1.0 / Self::SECONDS);
        for (gain, goal) in self.0.iter_mut().zip(goal) {
            *gain = if (goal - *gain).abs() <= reach { goal } else { math::approach(*gain, goal, reach) };
        }
        let per_frame = 1.0 / frames as f32;
        Ramp { gain: start, slope: [(self.0[0] - start[0]) * per_frame, (self.0[1] - start[1]) * per_frame] }
    }
}

/// A pair of gains that change by the same amount each frame.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    gain: [f32; 2],
    slope: [f32; 2],
}

impl Ramp {
    #[inline(always)]
    fn apply(&mut self, frame: Frame) -> Frame {
        self.gain = [self.gain[0] + self.slope[0], self.gain[1] + self.slope[1]];
        [frame[0] * self.gain[0], frame[1] * self.gain[1]]
    }

    /// Adds the next frame to `sum`, and returns what was added.
    #[inline(always)]
    pub fn add(&mut self, sum: &mut Frame, frame: Frame) -> Frame {
        let scaled = self.apply(frame);
        *sum = [sum[0] + scaled[0], sum[1] + scaled[1]];
        scaled
    }
}

/// Lets the last frame of a signal that was cut off die away.
#[derive(Default)]
pub(super) struct Tail(Frame);

impl Tail {
    /// Seconds to fall by a factor of e.
    const SECONDS: f32 = 0.002;

    pub fn is_over(&self) -> bool {
        self.0 == [0.0; 2]
    }

    /// Takes over `last`, and leaves it zero.
    pub fn take_over(&mut self, last: &mut Frame) {
        self.0 = [self.0[0] + last[0], self.0[1] + last[1]];
        *last = [0.0; 2];
    }

    pub fn add_to(&mut self, mix: &mut [Frame], period: f32) {
        let keep = 1.0 - period * (1.0 / Self::SECONDS);
        for sum in mix {
            if max(self.0[0].abs(), self.0[1].abs()) < 0.5 {
                self.0 = [0.0; 2];
                return;
            }
            self.0 = [self.0[0] * keep, self.0[1] * keep];
            *sum = [sum[0] + self.0[0], sum[1] + self.0[1]];
        }
    }
}

/// The sample for a level that the limiter has passed. It rounds toward zero, so that a fade ends in silence.
#[inline(always)]
fn sample(level: f32) -> i16 {
    i16::try_from(math::round_to_int(level * 64.0) / 64).unwrap_or_else(|_| {
        core::hint::cold_path();
        level as i16
    })
}

/// Turns the whole mix down just enough that it does not clip. A mix that fits passes unchanged.
pub(super) struct Limiter {
    gain: f32,
}

impl Default for Limiter {
    fn default() -> Self {
        Self { gain: 1.0 }
    }
}

impl Limiter {
    /// The gain recovers by this share of itself in a second.
    const RECOVERY: f32 = 2.0;

    pub fn write(&mut self, mix: &[Frame], mut volume: Ramp, period: f32, frames: &mut [[i16; 2]]) {
        let recovery = 1.0 + period * Self::RECOVERY;
        let mut gain = self.gain;
        for (frame, &sum) in frames.iter_mut().zip(mix) {
            let [mut left, mut right] = volume.apply(sum);
            // Squares need no magnitude, which is slow on a small CPU.
            if gain < 1.0 || left * left + right * right > FULL_SCALE * FULL_SCALE {
                core::hint::cold_path();
                let peak = max(left.abs(), right.abs());
                gain = min(gain * recovery, 1.0);
                if peak * gain > FULL_SCALE + 1.0 {
                    gain = FULL_SCALE / peak;
                }
                left *= gain;
                right *= gain;
            }
            *frame = [sample(left), sample(right)];
        }
        self.gain = gain;
    }
}
