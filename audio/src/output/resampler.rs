//! Plays encoded blocks at any speed, by drawing straight lines between their samples.

use super::bus::{Frame, Ramp};
use crate::adpcm::{self, BLOCK_FRAMES, Block};

/// Positions count in this many parts of a frame.
const ONE: u32 = 1 << 16;

/// The samples of one block, after the last sample of the block before.
pub(super) struct Window {
    channels: [[i16; BLOCK_FRAMES + 1]; 2],
    stereo: bool,
    /// How many frames the block has.
    len: usize,
}

impl Window {
    /// Moves on to the first `len` frames of `blocks`, which has one block for each channel.
    pub fn load(&mut self, blocks: &[Block], len: usize) {
        for ([previous, samples @ ..], block) in self.channels.iter_mut().zip(blocks) {
            if self.len > 0 {
                *previous = samples[self.len - 1];
            }
            adpcm::decode(block, samples);
        }
        self.stereo = blocks.len() == 2;
        self.len = len;
    }
}

pub(super) struct Resampler {
    window: Window,
    /// Where the next frame lies in the window. It may be past the end.
    position: u32,
}

impl Default for Resampler {
    fn default() -> Self {
        let window = Window { channels: [[0; BLOCK_FRAMES + 1]; 2], stereo: false, len: 0 };
        Self { window, position: 0 }
    }
}

impl Resampler {
    /// Adds frames to `mix`, each `speed` of the signal's frames after the one before, and returns how many. They fall
    /// short when `refill` has no more to load. `last` is set to the last frame that was added.
    pub fn add_to(
        &mut self,
        mix: &mut [Frame],
        speed: f32,
        mut ramp: Ramp,
        last: &mut Frame,
        mut refill: impl FnMut(&mut Window) -> bool,
    ) -> usize {
        let step = ((speed * ONE as f32 + 0.5) as u32).max(1);
        let mut done = 0;
        while done < mix.len() {
            let end = self.window.len as u32 * ONE;
            if self.position >= end {
                if !refill(&mut self.window) {
                    break;
                }
                self.position -= end;
                continue;
            }
            let count = ((end - self.position).div_ceil(step) as usize).min(mix.len() - done);
            let sums = &mut mix[done..done + count];
            *last = if self.window.stereo {
                self.add_span::<true>(sums, step, &mut ramp)
            } else {
                self.add_span::<false>(sums, step, &mut ramp)
            };
            done += count;
        }
        done
    }

    #[inline(always)]
    fn add_span<const STEREO: bool>(&mut self, sums: &mut [Frame], step: u32, ramp: &mut Ramp) -> Frame {
        let mut position = self.position;
        let mut last = [0.0; 2];
        for sum in sums {
            let index = (position / ONE) as usize % BLOCK_FRAMES;
            // Half of the fraction keeps the product within 32 bits.
            let fraction = (position % ONE / 2) as i32;
            let sample = |channel: &[i16; BLOCK_FRAMES + 1]| {
                let from = i32::from(channel[index]);
                (from + (((i32::from(channel[index + 1]) - from) * fraction) >> 15)) as f32
            };
            let left = sample(&self.window.channels[0]);
            let right = if STEREO { sample(&self.window.channels[1]) } else { left };
            last = ramp.add(sum, [left, right]);
            position += step;
        }
        self.position = position;
        last
    }
}
