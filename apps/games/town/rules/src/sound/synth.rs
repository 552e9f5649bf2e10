//! Turns [`Cues`] into samples.
//!
//! Every sound is one recipe: two partials that glide, and a band of noise, under one envelope. Loudness only
//! ever moves through a filter and phases never reset, so nothing clicks, however sounds overlap.

use core::array::from_fn;
use core::f32::consts::TAU;

use grapnel_sim::math::{self, lerp, min};

use super::{Cues, EFFECTS, Levels};

/// Frames mixed at a time. Envelopes and pitches are worked out once for each block.
const BLOCK: usize = 64;
/// Seconds for the volume to go from full to nothing.
const FADE: f32 = 0.03;
/// A voice 48 dB down is lost under the wind, and ends.
const INAUDIBLE: f32 = 0.004;
/// No sample reaches this.
const CEILING: f32 = 29_000.0;
/// The share of the ceiling at which the output starts to bend.
const KNEE: f32 = 0.5;
/// The rates that it accepts, in frames a second.
const RATES: core::ops::RangeInclusive<u32> = 8_000..=384_000;

#[derive(Clone, Copy)]
struct Recipe {
    /// The tone's loudness, its first and last pitch in Hz, and its overtone's ratio.
    tone: (f32, f32, f32, f32),
    /// The noise's loudness, and its band in Hz.
    noise: (f32, f32, f32),
    /// Seconds to rise and to fall by a factor of e.
    envelope: (f32, f32),
    /// −1 is left and 1 is right.
    pan: f32,
}

const NO_TONE: (f32, f32, f32, f32) = (0.0, 0.0, 0.0, 1.0);

const NO_NOISE: (f32, f32, f32) = (0.0, 0.0, 0.0);

const fn recipe(tone: (f32, f32, f32, f32), noise: (f32, f32, f32), envelope: (f32, f32)) -> Recipe {
    Recipe { tone, noise, envelope, pan: 0.0 }
}

const HOOK: Recipe = recipe((0.12, 1300.0, 380.0, 1.5), (0.75, 700.0, 3600.0), (0.003, 0.07));
const BITE: Recipe = recipe((0.22, 760.0, 700.0, 2.76), (0.6, 150.0, 1800.0), (0.003, 0.04));
const STEP: Recipe = recipe((0.12, 130.0, 70.0, 2.3), (0.4, 120.0, 900.0), (0.003, 0.025));

/// In the order of [`Effect`](super::Effect).
const RECIPES: [Recipe; EFFECTS] = [
    Recipe { pan: -0.5, ..HOOK },
    Recipe { pan: 0.5, ..HOOK },
    Recipe { pan: -0.4, ..BITE },
    Recipe { pan: 0.4, ..BITE },
    Recipe { pan: -0.15, ..STEP },
    Recipe { pan: 0.15, ..STEP },
    recipe((0.16, 260.0, 180.0, 3.1), (0.2, 500.0, 2000.0), (0.003, 0.025)),
    recipe((0.16, 150.0, 60.0, 2.0), (0.95, 250.0, 2600.0), (0.005, 0.1)),
    recipe((0.5, 105.0, 48.0, 1.7), (1.3, 60.0, 700.0), (0.003, 0.075)),
    recipe((0.04, 1900.0, 900.0, 1.33), (1.0, 1100.0, 3800.0), (0.03, 0.06)),
    recipe((0.22, 1480.0, 1400.0, 2.41), (0.8, 500.0, 4200.0), (0.003, 0.22)),
    recipe((0.34, 128.0, 62.0, 2.03), (0.6, 120.0, 420.0), (0.15, 0.45)),
    recipe((0.6, 62.0, 34.0, 1.6), (3.2, 25.0, 190.0), (0.008, 0.4)),
    recipe((0.2, 520.0, 1040.0, 1.5), (0.3, 1500.0, 4000.0), (0.02, 0.16)),
    recipe((0.4, 523.3, 523.3, 1.5), NO_NOISE, (0.01, 0.9)),
];

/// The lasting sounds, each with its loudness: wind in either ear, gas, the reel and a slide.
fn lasting(Levels { wind, gas, reel, scrape }: Levels) -> [(Recipe, f32); LASTING] {
    let air = recipe(NO_TONE, (1.1, 60.0 + 160.0 * wind, 260.0 + 1100.0 * wind * wind), (0.15, 0.0));
    let whine = 170.0 + 620.0 * reel;
    [
        (Recipe { pan: -0.8, ..air }, 0.04 + 0.5 * wind),
        (Recipe { pan: 0.8, ..air }, 0.04 + 0.5 * wind),
        (recipe(NO_TONE, (0.36, 900.0, 4000.0), (0.035, 0.0)), gas),
        (recipe((0.05, whine, whine, 2.98), NO_NOISE, (0.04, 0.0)), min(reel * 4.0, 1.0)),
        (recipe(NO_TONE, (0.5, 250.0, 1300.0), (0.04, 0.0)), scrape),
    ]
}

const LASTING: usize = 5;

/// A recipe at one rate: every figure is per sample.
#[derive(Clone, Copy, Default)]
struct Tuning {
    tone: f32,
    last_pitch: f32,
    overtone: f32,
    noise: f32,
    band: (f32, f32),
    rise: f32,
    /// The share of the goal that is lost, and of the way to the last pitch that is made.
    fall: f32,
    gains: [f32; 2],
}

impl Tuning {
    fn new(Recipe { tone, noise, envelope, pan }: &Recipe, period: f32) -> Self {
        // The first terms of 1 − e⁻ˣ, bent so that it stays under one.
        let share = |x: f32| min(x / (1.0 + 0.5 * x), 0.85);
        Self {
            tone: tone.0,
            last_pitch: tone.2 * period,
            overtone: tone.3,
            // White noise spreads over the whole rate, so a band of it needs more at a higher one.
            noise: noise.0 / math::sqrt(22_050.0 * period),
            band: (share(TAU * noise.1 * period), share(TAU * noise.2 * period)),
            rise: share(2.0 * period / envelope.0),
            fall: if envelope.1 > 0.0 { period / envelope.1 } else { 0.0 },
            gains: [min(1.0 - pan, 1.0), min(1.0 + pan, 1.0)],
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Voice {
    tuning: Tuning,
    /// The loudness follows `swell`, which follows `goal`: two lags round off the corner of an onset.
    level: f32,
    swell: f32,
    goal: f32,
    /// Turns per sample.
    pitch: f32,
    /// A whole turn is the range of the type.
    phases: [i32; 2],
    filters: [f32; 3],
    noise: u32,
}

impl Voice {
    /// Adds a block, over which the pitch is steady and the loudness moves in a straight line.
    #[inline]
    fn add_to(&mut self, mix: &mut [[f32; 2]], per_frame: f32) {
        const HALF_TURN: f32 = 2_147_483_648.0;
        if self.level == 0.0 && self.goal < INAUDIBLE {
            return;
        }
        let (tuning, frames, start) = (&self.tuning, mix.len() as f32, self.level);
        let (rise, fall) = (min(tuning.rise * frames, 1.0), min(tuning.fall * frames, 1.0));
        self.swell += (self.goal - self.swell) * rise;
        self.level += (self.swell - self.level) * rise;
        self.goal -= self.goal * fall;
        if self.level < INAUDIBLE && self.goal < INAUDIBLE {
            (self.level, self.swell, self.goal) = (0.0, 0.0, 0.0);
        }
        let steps = [self.pitch, self.pitch * tuning.overtone].map(|pitch| (pitch * 2.0 * HALF_TURN) as i32);
        self.pitch = lerp(self.pitch, tuning.last_pitch, fall);

        // Two parabolas: a sine with a little third harmonic. In 16 bits it is a quarter of a half turn squared tall.
        let wave = |phase: i32| ((phase >> 16) * (0x7fff - ((phase ^ phase >> 31) >> 16))) as f32;
        let (tone, noise) = (tuning.tone * (4.0 / (32_768.0 * 32_768.0)), tuning.noise * (1.0 / HALF_TURN));
        let (band, [left, right], slope) = (tuning.band, tuning.gains, (self.level - start) * per_frame);
        let ([mut soft, mut high, mut low], mut phases, mut seed) = (self.filters, self.phases, self.noise);
        if noise > 0.0 {
            add_ramped(mix, start * noise, slope * noise, [left, right], || {
                seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                soft += (seed as i32 as f32 - soft) * band.1;
                high += (soft - high) * band.1;
                low += (high - low) * band.0;
                high - low
            });
        }
        if tone > 0.0 {
            add_ramped(mix, start * tone, slope * tone, [left, right], || {
                phases = [phases[0].wrapping_add(steps[0]), phases[1].wrapping_add(steps[1])];
                wave(phases[0]) + 0.45 * wave(phases[1])
            });
        }
        (self.filters, self.phases, self.noise) = ([soft, high, low], phases, seed);
    }
}

/// Adds a signal to both sides, at a level that changes by `slope` each frame.
#[inline(always)]
fn add_ramped(
    mix: &mut [[f32; 2]],
    mut level: f32,
    slope: f32,
    gains: [f32; 2],
    mut next: impl FnMut() -> f32,
) {
    for frame in mix {
        level += slope;
        let sample = next() * level;
        frame[0] += sample * gains[0];
        frame[1] += sample * gains[1];
    }
}

/// Leaves quiet samples alone, and bends loud ones along a curve that nears one and never gets there.
#[inline]
fn limit(sample: f32) -> f32 {
    if sample * sample <= KNEE * KNEE {
        return sample;
    }
    let over = sample.abs() - KNEE;
    (KNEE + (1.0 - KNEE) * over / (1.0 - KNEE + over)).copysign(sample)
}

/// Renders stereo sound. It never allocates, and may live on a sound thread.
#[derive(Clone)]
pub struct Synth {
    /// Seconds per frame.
    period: f32,
    volume: f32,
    levels: Levels,
    /// The counts of the effects that have been begun.
    begun: [u8; EFFECTS],
    effects: [Voice; EFFECTS],
    lasting: [Voice; LASTING],
}

impl Synth {
    /// A silent synthesiser for `rate` frames a second, which is held to 8,000 to 384,000.
    pub fn new(rate: u32) -> Self {
        let period = 1.0 / rate.clamp(*RATES.start(), *RATES.end()) as f32;
        let voice = |index: usize| Voice { noise: math::scramble(index as u32), ..Voice::default() };
        Self {
            period,
            volume: 0.0,
            levels: Levels::default(),
            begun: [0; EFFECTS],
            effects: from_fn(|index| Voice { tuning: Tuning::new(&RECIPES[index], period), ..voice(index) }),
            lasting: from_fn(|index| voice(EFFECTS + index)),
        }
    }

    /// Fills `frames` (left, right) with what comes next.
    pub fn render(&mut self, cues: &Cues, frames: &mut [[i16; 2]]) {
        let wanted = if cues.volume > 0.0 { min(cues.volume, 1.0) } else { 0.0 };
        for (index, &(count, strength)) in cues.effects.iter().enumerate() {
            if core::mem::replace(&mut self.begun[index], count) != count {
                self.effects[index].goal = f32::from(strength) / 255.0;
                // A little chance in the pitch keeps a repeated sound from sounding like a recording.
                let detune = 0.94 + 0.12 * math::chance(self.effects[index].noise);
                self.effects[index].pitch = RECIPES[index].tone.1 * detune * self.period;
            }
        }
        for stretch in frames.chunks_mut(4 * BLOCK) {
            self.glide_to(cues.levels, stretch.len());
            for block in stretch.chunks_mut(BLOCK) {
                self.mix(block, wanted);
            }
        }
    }

    /// Retunes the lasting sounds for a block of `frames`.
    fn glide_to(&mut self, wanted: Levels, frames: usize) {
        let glide = min(frames as f32 * self.period / FADE, 1.0);
        self.levels = Levels {
            wind: lerp(self.levels.wind, wanted.wind, glide),
            reel: lerp(self.levels.reel, wanted.reel, glide),
            ..wanted
        };
        for (voice, (recipe, loudness)) in self.lasting.iter_mut().zip(lasting(self.levels)) {
            (voice.tuning, voice.goal) = (Tuning::new(&recipe, self.period), loudness);
            voice.pitch = voice.tuning.last_pitch;
        }
    }

    fn mix(&mut self, block: &mut [[i16; 2]], wanted: f32) {
        if wanted == 0.0 && self.volume == 0.0 {
            block.fill([0; 2]);
            for voice in &mut self.effects {
                (voice.level, voice.swell, voice.goal) = (0.0, 0.0, 0.0);
            }
            return;
        }
        let mut mix = [[0.0; 2]; BLOCK];
        let (mix, per_frame) = (&mut mix[..block.len()], 1.0 / block.len() as f32);
        for voice in self.lasting.iter_mut().chain(&mut self.effects) {
            voice.add_to(mix, per_frame);
        }
        let mut gain = self.volume * CEILING;
        self.volume = math::approach(self.volume, wanted, block.len() as f32 * self.period * (1.0 / FADE));
        let slope = (self.volume * CEILING - gain) * per_frame;
        for (frame, mixed) in block.iter_mut().zip(mix) {
            gain += slope;
            *frame = mixed.map(|sample| math::round_to_int(limit(sample) * gain) as i16);
        }
    }
}
