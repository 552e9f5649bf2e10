//! The sounds, from filtered noise and ringing tones.

use grapnel_cook::Content;
use grapnel_cook::sound::layers::{Layer, noise, render, tone};

/// A crack, a thump, and an echo from the walls. A greater `weight` is deeper and longer.
fn shot(weight: f32) -> Vec<Layer> {
    vec![
        noise(900.0, 6000.0, 0.012 * weight, 4.0),
        noise(120.0, 1500.0 / weight, 0.04 * weight, 4.5),
        tone(190.0 / weight, 55.0, 0.035 * weight, 1.6),
        noise(80.0, 700.0, 0.13 * weight, 0.7).after(0.05).swelling(0.02),
    ]
}

/// Metal on metal.
fn clack(start: f32, pitch: f32) -> [Layer; 3] {
    [noise(pitch, 5000.0, 0.008, 1.8), tone(pitch, pitch, 0.02, 0.3), noise(150.0, 600.0, 0.02, 0.8)]
        .map(|layer| layer.after(start))
}

/// Notes that follow one another, each with its octave.
fn tune(pitches: &[f32]) -> Vec<Layer> {
    let note = |(index, &pitch): (usize, &f32)| {
        [(0.5, 0.2), (1.0, 0.3), (2.0, 0.1), (3.0, 0.05)].map(|(times, level)| {
            tone(pitch * times, pitch * times, 0.22, level).after(0.13 * index as f32).swelling(0.006)
        })
    };
    pitches.iter().enumerate().flat_map(note).collect()
}

pub fn add(content: Content, rate: u32) -> Content {
    let swish = vec![noise(600.0, 2200.0, 0.04, 1.0).swelling(0.09)];
    let sounds = [
        ("knife", 0.25, swish.clone()),
        ("pistol", 0.35, shot(0.9)),
        ("smg", 0.25, shot(0.7)),
        ("rifle", 0.42, shot(1.25)),
        ("scoped", 0.9, shot(2.2)),
        ("grenade", 0.25, [&swish[..], &clack(0.0, 2400.0)].concat()),
        (
            "reload",
            1.8,
            [clack(0.25, 1300.0), clack(1.15, 900.0), clack(1.55, 1700.0), clack(1.68, 1100.0)].concat(),
        ),
        ("draw", 0.25, [clack(0.0, 1500.0), clack(0.11, 1000.0)].concat()),
        ("click", 0.08, clack(0.0, 2000.0).to_vec()),
        (
            "step",
            0.13,
            vec![noise(60.0, 350.0, 0.022, 1.3), noise(900.0, 3000.0, 0.025, 0.3).after(0.02).swelling(0.01)],
        ),
        ("hit", 0.14, vec![noise(100.0, 900.0, 0.025, 2.2), tone(170.0, 80.0, 0.04, 0.9)]),
        (
            "headshot",
            0.35,
            vec![
                noise(1500.0, 5000.0, 0.01, 1.5),
                tone(2100.0, 2050.0, 0.08, 0.5),
                tone(3150.0, 3100.0, 0.05, 0.3),
            ],
        ),
        (
            "blast",
            1.5,
            vec![noise(400.0, 4000.0, 0.05, 4.0), noise(25.0, 260.0, 0.36, 4.5), tone(95.0, 30.0, 0.25, 2.0)],
        ),
        (
            "door",
            0.7,
            [
                &clack(0.0, 500.0)[..],
                &[noise(70.0, 260.0, 0.15, 0.6).swelling(0.25), tone(310.0, 240.0, 0.1, 0.07).swelling(0.3)],
            ]
            .concat(),
        ),
        (
            "break",
            0.45,
            [0.0, 0.06, 0.15, 0.22]
                .map(|start| noise(200.0, 1800.0, 0.035, 2.6 - 8.0 * start).after(start))
                .to_vec(),
        ),
        ("go", 0.7, tune(&[392.0, 587.3])),
        ("won", 1.2, tune(&[392.0, 493.9, 587.3, 784.0])),
        ("lost", 1.1, tune(&[392.0, 311.1, 261.6])),
    ];
    sounds
        .into_iter()
        .fold(content, |content, (name, seconds, layers)| content.sound(name, render(seconds, &layers, rate)))
}
