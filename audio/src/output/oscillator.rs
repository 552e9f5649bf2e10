//! Makes the samples of a [`Tone`].

use grapnel_sim::math::{self, max, min};

use super::bus::{FULL_SCALE, Frame, Ramp};
use crate::snapshot::Playback;
use crate::{Tone, Wave};

/// The envelope and the sweep are worked out once for this many frames.
const SPAN: usize = 32;
/// The highest frequency, in turns a frame. Half a turn is the most that samples can show.
const HIGHEST: f32 = 0.45;

#[derive(Default)]
pub(super) struct Oscillator {
    /// How far into the tone it is.
    pub seconds: f32,
    /// From zero to one.
    phase: f32,
    seed: u32,
    /// Noise moves in straight lines from one random value to the next.
    noise: [f32; 2],
}

impl Oscillator {
    pub fn new(seconds: f32, seed: u32) -> Self {
        Self { seconds, seed: math::scramble(seed), ..Self::default() }
    }

    /// Adds frames to `mix` and returns how many, which falls short when the tone ends. `last` is set to the last.
    pub fn add_to(
        &mut self,
        mix: &mut [Frame],
        tone: &Tone,
        playback: &Playback,
        period: f32,
        mut ramp: Ramp,
        last: &mut Frame,
    ) -> usize {
        let tone_period = period * playback.pitch;
        let end = if playback.looping { max(tone.release_start(), self.seconds) } else { tone.seconds() };
        let mut done = 0;
        for sums in mix.chunks_mut(SPAN) {
            if self.seconds >= tone.seconds() {
                break;
            }
            let start = self.seconds;
            self.seconds = min(start + sums.len() as f32 * tone_period, end);
            let turns = min(tone.frequency_at(0.5 * (start + self.seconds)) * tone_period, HIGHEST);
            let mut level = tone.level_at(start) * FULL_SCALE;
            let slope = (tone.level_at(self.seconds) * FULL_SCALE - level) / sums.len() as f32;
            for sum in sums {
                level += slope;
                let sample = self.next(tone.wave, turns) * level;
                *last = ramp.add(sum, [sample; 2]);
                done += 1;
            }
        }
        done
    }

    /// The next sample of a wave of `turns` a frame, between −1 and 1.
    #[inline(always)]
    fn next(&mut self, wave: Wave, turns: f32) -> f32 {
        // Noise needs two values for each turn of a wave.
        self.phase += if wave == Wave::Noise { 2.0 * turns } else { turns };
        if self.phase >= 1.0 {
            self.phase -= 1.0;
            self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            self.noise = [self.noise[1], self.seed as i32 as f32 * (1.0 / 2_147_483_648.0)];
        }
        let phase = self.phase;
        let saw = 2.0 * phase - 1.0;
        match wave {
            Wave::Sine => {
                // Two parabolas, bent to within 0.1 % of a sine.
                let rough = 4.0 * saw * (saw.abs() - 1.0);
                rough * (0.775 + 0.225 * rough.abs())
            }
            Wave::Triangle => 1.0 - 2.0 * saw.abs(),
            Wave::Square if phase < 0.5 => 1.0 - rounding(phase, turns) - rounding(0.5 - phase, turns),
            Wave::Square => rounding(phase - 0.5, turns) + rounding(1.0 - phase, turns) - 1.0,
            Wave::Saw => saw + rounding(phase, turns) - rounding(1.0 - phase, turns),
            Wave::Noise => math::lerp(self.noise[0], self.noise[1], phase),
        }
    }
}

/// How much to round off a wave at `distance` turns from a jump (polyBLEP). A bare jump aliases into stray notes.
#[inline(always)]
fn rounding(distance: f32, turns: f32) -> f32 {
    if distance < turns {
        let nearness = 1.0 - distance / turns;
        nearness * nearness
    } else {
        0.0
    }
}
