//! Both halves of a mixer on one thread, test signals, and measurements.

use std::f64::consts::TAU;

use grapnel_audio::{Mixer, Output, Sound};

pub const RATE: u32 = 24_000;
pub const TICK_FRAMES: usize = RATE as usize / 60;

pub type Frames = Vec<[i16; 2]>;

pub struct Player {
    pub mixer: Mixer,
    pub output: Output,
}

impl Player {
    pub fn new() -> Self {
        let (mixer, output) = grapnel_audio::channel(RATE);
        Self { mixer, output }
    }

    /// Runs the game and the speaker in step.
    pub fn listen(&mut self, ticks: usize) -> Frames {
        let mut frames = vec![[0; 2]; ticks * TICK_FRAMES];
        for tick in frames.chunks_mut(TICK_FRAMES) {
            self.stall(1);
            self.output.render(tick);
        }
        frames
    }

    /// Runs the game alone.
    pub fn stall(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.mixer.tick();
            self.mixer.pump();
        }
    }
}

pub fn sine_samples(rate: u32, hertz: f64, frames: usize, height: f64) -> Vec<i16> {
    (0..frames).map(|i| ((i as f64 * hertz * TAU / f64::from(rate)).sin() * height).round() as i16).collect()
}

/// A sine of height 10,000.
pub fn sine(rate: u32, hertz: f64, frames: usize) -> Sound {
    Sound::encode(rate, &[sine_samples(rate, hertz, frames, 10_000.0)]).unwrap()
}

pub fn peaks(frames: &[[i16; 2]]) -> [i32; 2] {
    [0, 1].map(|side| frames.iter().map(|frame| i32::from(frame[side]).abs()).max().unwrap())
}

/// The frequency on the left, from the first rising zero crossing to the last.
pub fn frequency(frames: &[[i16; 2]]) -> f64 {
    let rises = frames.windows(2).enumerate().filter(|(_, pair)| pair[0][0] < 0 && pair[1][0] >= 0);
    let times: Vec<f64> = rises
        .map(|(i, pair)| i as f64 + f64::from(pair[0][0]) / (f64::from(pair[0][0]) - f64::from(pair[1][0])))
        .collect();
    (times.len() - 1) as f64 * f64::from(RATE) / (times[times.len() - 1] - times[0])
}

/// The height of the part of the left channel that has this frequency.
pub fn height_at(frames: &[[i16; 2]], hertz: f64) -> f64 {
    let sum = |wave: fn(f64) -> f64| -> f64 {
        let turn = hertz * TAU / f64::from(RATE);
        frames.iter().enumerate().map(|(i, frame)| f64::from(frame[0]) * wave(i as f64 * turn)).sum()
    };
    2.0 * sum(f64::sin).hypot(sum(f64::cos)) / frames.len() as f64
}

/// The largest change from one sample to the next. A click is a change beyond the signal's own.
pub fn steepest(frames: &[[i16; 2]]) -> i32 {
    let change = |pair: &[[i16; 2]], side: usize| (i32::from(pair[1][side]) - i32::from(pair[0][side])).abs();
    frames.windows(2).map(|pair| change(pair, 0).max(change(pair, 1))).max().unwrap()
}

/// The steepest change in a sine of height 10,000, with a tenth more for the codec.
pub fn slope_of(hertz: f64) -> i32 {
    (11_000.0 * TAU * hertz / f64::from(RATE)) as i32
}

#[track_caller]
pub fn assert_near(value: impl Into<f64>, wanted: f64, share: f64) {
    let value = value.into();
    assert!((value - wanted).abs() <= wanted * share, "{value} is not within {share} of {wanted}");
}
