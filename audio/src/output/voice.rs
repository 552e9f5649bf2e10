//! One playing sound or tone, as the sound thread sees it.

use super::bus::{Frame, Gain, Tail};
use super::oscillator::Oscillator;
use super::resampler::{Resampler, Window};
use crate::adpcm::BLOCK_FRAMES;
use crate::snapshot::{Playback, Signal, VoiceState};

/// A voice that is first seen within this many seconds of its start is played from the start. After a longer stall the
/// sound thread joins each voice where the game has got to.
const LATENESS: f32 = 0.2;
/// A voice that falls this many seconds behind the game skips ahead.
const LAG: f32 = 0.4;

#[derive(Default)]
pub(super) struct VoicePlayer {
    serial: u32,
    playing: bool,
    /// Seconds for which it has played.
    age: f32,
    gain: Gain,
    /// The last frame that it added.
    last: Frame,
    tail: Tail,
    next_block: usize,
    resampler: Resampler,
    oscillator: Oscillator,
}

impl VoicePlayer {
    pub fn add_to(&mut self, mix: &mut [Frame], state: &VoiceState, period: f32) {
        let playback = &state.playback;
        if self.serial != state.serial {
            self.serial = state.serial;
            self.start(state, playback.age <= LATENESS);
        } else if self.playing && !playback.looping && playback.age > self.age + LAG {
            self.start(state, false);
        }
        // Most voices are idle most of the time.
        if !self.playing && self.last == [0.0; 2] && self.tail.is_over() {
            return;
        }
        let done = match &state.signal {
            Some(signal) if self.playing => self.add_signal(mix, signal, playback, period),
            _ => 0,
        };
        let (played, rest) = mix.split_at_mut(done);
        self.tail.add_to(played, period);
        if !rest.is_empty() {
            self.tail.take_over(&mut self.last);
            self.tail.add_to(rest, period);
        }
    }

    fn start(&mut self, state: &VoiceState, from_beginning: bool) {
        self.tail.take_over(&mut self.last);
        self.playing = false;
        let Some(signal) = &state.signal else { return };
        let playback = &state.playback;
        let position = if from_beginning { 0.0 } else { playback.position };
        self.playing = position < signal.seconds();
        self.age = playback.age;
        // A sound's own attack is kept. One that is joined in the middle fades in.
        self.gain = if from_beginning && !playback.held { Gain(playback.gains) } else { Gain::default() };
        match signal {
            Signal::Sound(sound) => {
                self.next_block = (position * sound.format.rate as f32) as usize / BLOCK_FRAMES;
                self.resampler = Resampler::default();
            }
            Signal::Tone(_) => self.oscillator = Oscillator::new(position, self.serial),
        }
    }

    /// Returns how many frames it added to.
    fn add_signal(&mut self, mix: &mut [Frame], signal: &Signal, playback: &Playback, period: f32) -> usize {
        self.age = if playback.looping { playback.age } else { self.age + mix.len() as f32 * period };
        if playback.held && self.gain.is_silent() {
            self.age = playback.age;
            return 0;
        }
        let ramp =
            self.gain.ramp_to(if playback.held { [0.0; 2] } else { playback.gains }, mix.len(), period);
        let done = match signal {
            Signal::Sound(sound) => {
                let format = sound.format;
                let refill = |window: &mut Window| {
                    if self.next_block >= format.blocks() {
                        if !playback.looping {
                            return false;
                        }
                        self.next_block = 0;
                    }
                    let blocks = format.blocks_at(&sound.encoded, self.next_block);
                    window.load(blocks, format.frames_in(self.next_block));
                    self.next_block += 1;
                    true
                };
                let speed = format.rate as f32 * playback.pitch * period;
                self.resampler.add_to(mix, speed, ramp, &mut self.last, refill)
            }
            Signal::Tone(tone) => self.oscillator.add_to(mix, tone, playback, period, ramp, &mut self.last),
        };
        self.playing = done == mix.len();
        done
    }
}
