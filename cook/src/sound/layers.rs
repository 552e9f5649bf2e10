//! Makes sounds in code, from layers of filtered noise and ringing tones.
//!
//! ```
//! use grapnel_cook::{Content, sound::layers::*};
//!
//! let knock = [noise(100.0, 900.0, 0.025, 2.2), tone(170.0, 80.0, 0.04, 0.9)];
//! let content = Content::new().sound("knock", render(0.2, &knock, 22_050));
//! ```

use std::f32::consts::TAU;

use grapnel_sim::math::{self, exp};

use crate::content::Samples;

/// The share of its level under which a layer is over.
const SILENT: f32 = 1e-6;
/// Seconds in which the end of a loop fades into its start.
const SEAM: f32 = 0.1;

/// One part of a sound. Times are in seconds and pitches in hertz.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    start: f32,
    /// The times in which it rises, and falls to about a third.
    attack: f32,
    decay: f32,
    level: f32,
    source: Source,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Noise(f32, f32),
    Tone(f32, f32),
}

/// Noise between two pitches, which falls to about a third in `decay`. With an infinite one it stays.
pub const fn noise(low: f32, high: f32, decay: f32, level: f32) -> Layer {
    Layer { start: 0.0, attack: 0.0005, decay, level, source: Source::Noise(low, high) }
}

/// A sine that slides from one pitch to another as it dies away.
pub const fn tone(from: f32, to: f32, decay: f32, level: f32) -> Layer {
    Layer { source: Source::Tone(from, to), ..noise(0.0, 0.0, decay, level) }
}

impl Layer {
    /// Starting so long after the sound does.
    pub const fn after(self, start: f32) -> Self {
        Self { start, ..self }
    }

    /// Taking so long to rise.
    pub const fn swelling(self, attack: f32) -> Self {
        Self { attack, ..self }
    }

    fn add_to(self, samples: &mut [f32], rate: f32, seed: u32) {
        let follow = |hertz: f32| 1.0 - exp(-TAU * hertz / rate);
        let (mut fast, mut faster, mut slow, mut phase) = (0.0, 0.0, 0.0, 0.0);
        for (index, sample) in samples.iter_mut().skip((self.start * rate) as usize).enumerate() {
            let time = index as f32 / rate;
            let fall = exp(-(time - self.attack).max(0.0) / self.decay);
            if fall < SILENT {
                return;
            }
            let wave = match self.source {
                Source::Noise(low, high) => {
                    faster += (2.0 * math::chance(seed + index as u32) - 1.0 - faster) * follow(high);
                    fast += (faster - fast) * follow(high);
                    slow += (fast - slow) * follow(low);
                    // A narrower band has less power.
                    (fast - slow) / follow(high).sqrt()
                }
                Source::Tone(from, to) => {
                    phase = math::fract(phase + math::lerp(to, from, fall) / rate);
                    math::sin(TAU * phase)
                }
            };
            *sample += wave * self.level * fall * (time / self.attack).min(1.0);
        }
    }
}

fn mix(seconds: f32, layers: &[Layer], rate: u32) -> Vec<f32> {
    let mut samples = vec![0.0; (seconds * rate as f32) as usize];
    for (index, layer) in layers.iter().enumerate() {
        layer.add_to(&mut samples, rate as f32, (index as u32) << 20);
    }
    samples
}

/// Rounds off the loud parts, as a microphone does that is too close.
fn saturate(sample: f32) -> f32 {
    30_000.0 * sample / (1.0 + sample * sample).sqrt()
}

/// A sound of this length, which fades out at its end.
pub fn render(seconds: f32, layers: &[Layer], rate: u32) -> Samples {
    let samples = mix(seconds, layers, rate);
    let length = samples.len() as f32;
    let finish = |(index, &sample): (usize, &f32)| (saturate(sample) * math::ramp(length, 0.7 * length, index as f32)) as i16;
    Samples { rate, channels: vec![samples.iter().enumerate().map(finish).collect()] }
}

/// A sound of this length, whose end runs smoothly into its start.
pub fn render_loop(seconds: f32, layers: &[Layer], rate: u32) -> Samples {
    let samples = mix(seconds + SEAM, layers, rate);
    let (body, beyond) = samples.split_at((seconds * rate as f32) as usize);
    let finish = |(index, &sample): (usize, &f32)| {
        let joined = beyond.get(index).map(|&late| math::lerp(late, sample, index as f32 / beyond.len() as f32));
        saturate(joined.unwrap_or(sample)) as i16
    };
    Samples { rate, channels: vec![body.iter().enumerate().map(finish).collect()] }
}
