//! The sounds. The pup's own come from a model of a voice: a buzz and a breath, through two resonances of a mouth.

use std::f32::consts::{PI, TAU};

use grapnel_cook::Content;
use grapnel_cook::content::Samples;
use grapnel_sim::math::{chance, exp, fract, lerp, sin, smoothstep};

/// The value at `along`, from 0 to 1, of a curve through evenly spaced points.
fn curve(points: &[f32], along: f32) -> f32 {
    let place = along.clamp(0.0, 0.9999) * (points.len() - 1) as f32;
    let next = points.get(place as usize + 1).unwrap_or(&points[0]);
    lerp(points[place as usize], *next, smoothstep(0.0, 1.0, fract(place)))
}

/// A band-pass filter whose pitch may change as it runs.
#[derive(Default)]
struct Resonance {
    low: f32,
    band: f32,
}

impl Resonance {
    fn filter(&mut self, input: f32, turns: f32) -> f32 {
        // Two half steps keep it stable up to a third of the rate.
        let gain = 2.0 * sin(PI * turns.min(0.33) / 2.0);
        for _ in 0..2 {
            self.low += gain * self.band;
            self.band += gain * (input - self.low - 0.3 * self.band);
        }
        self.band
    }
}

/// One sound. Each curve runs over its whole length.
struct Voice {
    seconds: f32,
    /// Hertz.
    pitch: &'static [f32],
    level: &'static [f32],
    /// The lower resonance in hertz, which rises as the mouth opens. Without one, the sound is a pure tone.
    mouth: &'static [f32],
    /// The share of noise.
    breath: f32,
    /// How many times a second it trembles, and how deeply.
    rattle: (f32, f32),
}

const fn voice(
    seconds: f32,
    pitch: &'static [f32],
    level: &'static [f32],
    mouth: &'static [f32],
    breath: f32,
) -> Voice {
    Voice { seconds, pitch, level, mouth, breath, rattle: (0.0, 0.0) }
}

impl Voice {
    const fn rattling(self, hertz: f32, depth: f32) -> Self {
        Self { rattle: (hertz, depth), ..self }
    }

    fn render(&self, rate: u32) -> Samples {
        let step = 1.0 / rate as f32;
        let (mut phase, mut mouth) = (0.0, [Resonance::default(), Resonance::default()]);
        let sample = |index: u32| {
            let time = index as f32 * step;
            let along = time / self.seconds;
            let pitch = curve(self.pitch, along);
            let tremble = sin(TAU * self.rattle.0 * time) * self.rattle.1;
            phase = fract(phase + pitch * (1.0 + 0.06 * tremble) * step);
            let wave = if self.mouth.is_empty() {
                sin(TAU * phase)
            } else {
                let harmonics = (1..=24).map(|n| n as f32).take_while(|n| n * pitch * step < 0.45);
                let buzz: f32 = harmonics.map(|n| sin(TAU * phase * n) / n).sum();
                let source = lerp(buzz, 4.0 * chance(index) - 2.0, self.breath);
                let lower = curve(self.mouth, along) * step;
                mouth[0].filter(source, lower) + 0.6 * mouth[1].filter(source, 1.7 * lower + 500.0 * step)
            };
            let ends = (1.0 - exp(-time * 400.0)) * (1.0 - exp((time - self.seconds) * 200.0));
            wave * curve(self.level, along) * (1.0 + tremble) * ends
        };
        let samples: Vec<f32> = (0..(self.seconds * rate as f32) as u32).map(sample).collect();
        let peak = samples.iter().fold(1e-6, |peak: f32, sample| peak.max(sample.abs()));
        Samples {
            rate,
            channels: vec![samples.iter().map(|sample| (sample / peak * 26_000.0) as i16).collect()],
        }
    }
}

const SOUNDS: [(&str, Voice); 15] = [
    (
        "bark",
        voice(
            0.19,
            &[430.0, 640.0, 560.0, 370.0],
            &[0.5, 1.0, 0.7, 0.2, 0.0],
            &[650.0, 1250.0, 1000.0, 520.0],
            0.22,
        )
        .rattling(75.0, 0.25),
    ),
    (
        "yip",
        voice(0.13, &[780.0, 1180.0, 1080.0, 800.0], &[0.4, 1.0, 0.6, 0.0], &[900.0, 1500.0, 950.0], 0.08),
    ),
    (
        "whistle",
        voice(
            0.55,
            &[1400.0, 2100.0, 2300.0, 1500.0, 1500.0, 2000.0, 2600.0],
            &[0.2, 1.0, 0.9, 0.0, 0.8, 1.0, 0.0],
            &[],
            0.0,
        )
        .rattling(9.0, 0.08),
    ),
    ("squeak", voice(0.17, &[1250.0, 1850.0, 1750.0, 1350.0], &[0.4, 1.0, 0.8, 0.0], &[1900.0], 0.05)),
    (
        "growl",
        voice(
            0.8,
            &[150.0, 185.0, 165.0, 200.0, 150.0],
            &[0.0, 0.9, 0.7, 1.0, 0.0],
            &[430.0, 600.0, 450.0],
            0.25,
        )
        .rattling(29.0, 0.8),
    ),
    (
        "chomp",
        voice(0.13, &[170.0, 110.0], &[1.0, 0.25, 0.6, 0.1, 0.0], &[1900.0, 600.0], 0.8).rattling(90.0, 0.7),
    ),
    (
        "snore",
        voice(
            1.7,
            &[95.0, 120.0, 110.0, 420.0, 330.0],
            &[0.0, 0.7, 1.0, 0.0, 0.25, 0.12, 0.0],
            &[330.0, 450.0, 1300.0, 900.0],
            0.5,
        )
        .rattling(24.0, 0.6),
    ),
    (
        "whine",
        voice(
            0.7,
            &[950.0, 1300.0, 1100.0, 1000.0, 1400.0, 900.0],
            &[0.0, 1.0, 0.6, 0.1, 1.0, 0.6, 0.0],
            &[1100.0],
            0.03,
        )
        .rattling(8.0, 0.2),
    ),
    (
        "yawn",
        voice(
            1.0,
            &[480.0, 700.0, 980.0, 820.0, 400.0],
            &[0.0, 0.4, 1.0, 0.8, 0.3, 0.0],
            &[550.0, 1200.0, 1300.0, 480.0],
            0.2,
        ),
    ),
    ("lap", voice(0.09, &[380.0, 520.0, 1150.0], &[0.6, 1.0, 0.0], &[500.0, 1400.0], 0.3)),
    ("sniff", voice(0.36, &[200.0], &[0.0, 1.0, 0.0, 0.9, 0.0, 1.0, 0.0], &[1900.0, 2500.0], 1.0)),
    ("shake", voice(0.6, &[120.0], &[0.2, 1.0, 0.8, 0.0], &[900.0, 1300.0, 700.0], 0.9).rattling(13.0, 1.0)),
    ("bounce", voice(0.1, &[290.0, 170.0, 140.0], &[1.0, 0.35, 0.0], &[], 0.0)),
    ("love", voice(0.4, &[784.0], &[1.0, 0.4, 0.18, 0.07, 0.0], &[], 0.0)),
    (
        "bird",
        voice(
            0.42,
            &[3000.0, 3900.0, 2900.0, 4000.0, 3000.0, 4100.0, 3400.0],
            &[0.0, 1.0, 0.0, 1.0, 0.0, 0.8, 0.0],
            &[],
            0.0,
        ),
    ),
];

pub fn add(content: Content, rate: u32) -> Content {
    SOUNDS.iter().fold(content, |content, (name, voice)| content.sound(name, voice.render(rate)))
}
