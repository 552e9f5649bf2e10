//! The sounds and the music that every campaign has. One of its own with the same name takes the place of each.

use grapnel_cook::Content;
use grapnel_cook::sound::layers::{Layer, noise, render, render_loop, tone};
use grapnel_sim::math::chance;
use precinct_reader::Source;
use precinct_rules::campaign::{BUILT_IN_MUSIC, BUILT_IN_SOUNDS};

/// The sounds that the game plays by itself, and that no script names.
const GAME_SOUNDS: [&str; 12] =
    ["step", "cursor", "choose", "back", "refuse", "note", "heal", "swing", "hit", "hurt", "growl", "fall"];
/// The length of each piece of music.
const LOOP_SECONDS: f32 = 12.0;
/// The decay of a layer that stays.
const STEADY: f32 = f32::INFINITY;

pub(crate) fn content(source: &Source, rate: u32) -> Content {
    let mut content = Content::new();
    for name in BUILT_IN_SOUNDS.into_iter().chain(GAME_SOUNDS) {
        if source.sounds.iter().all(|(own, _)| own != name) {
            let (seconds, layers) = sound(name);
            content = content.sound(name, render(seconds, &layers, rate));
        }
    }
    for name in BUILT_IN_MUSIC.into_iter().filter(|name| source.music.iter().all(|(own, _)| own != name)) {
        content = content.music(name, render_loop(LOOP_SECONDS, &music(name), rate));
    }
    content = source.sounds.iter().fold(content, |content, (name, file)| content.sound(name, file.as_path()));
    source.music.iter().fold(content, |content, (name, file)| content.music(name, file.as_path()))
}

/// A small metal part that falls into place.
fn latch(start: f32, pitch: f32) -> Vec<Layer> {
    let layers = [noise(pitch, 4500.0, 0.007, 1.3), tone(pitch * 1.3, pitch * 1.3, 0.025, 0.2), noise(120.0, 500.0, 0.025, 0.9)];
    layers.map(|layer| layer.after(start)).into()
}

/// A struck bar, whose overtones are not in tune with it.
fn chime(start: f32, pitch: f32, decay: f32, level: f32) -> Vec<Layer> {
    let partial = |(times, share): (f32, f32)| tone(pitch * times, pitch * times, decay * share.sqrt(), level * share);
    [(1.0, 1.0), (2.0, 0.3), (2.76, 0.2)].map(|own| partial(own).after(start).swelling(0.003)).into()
}

/// A bowed note: two strings a little apart, with their octaves.
fn bowed(start: f32, pitch: f32, attack: f32, level: f32) -> Vec<Layer> {
    let strings = [(1.0, 1.0), (1.007, 0.8), (2.0, 0.45), (3.01, 0.2)];
    strings.map(|(times, share)| tone(pitch * times, pitch * times, 0.9, level * share).after(start).swelling(attack)).into()
}

/// `count` of something at uneven times within so many seconds. `make` gets each one's start and a number up to one.
fn scattered(count: u32, seconds: f32, make: impl Fn(f32, f32) -> Vec<Layer>) -> Vec<Layer> {
    (0..count).flat_map(|index| make((index as f32 + 0.8 * chance(index)) / count as f32 * seconds, chance(index + 999))).collect()
}

/// Its seconds and its layers.
fn sound(name: &str) -> (f32, Vec<Layer>) {
    let thud = |start, level| vec![noise(40.0, 260.0, 0.07, 2.2 * level).after(start), tone(110.0, 50.0, 0.08, level).after(start)];
    match name {
        "door" => {
            let creak = scattered(14, 0.3, |start, luck| vec![tone(420.0 + 500.0 * start + 30.0 * luck, 400.0, 0.014, 0.12).after(0.1 + start)]);
            (1.0, [latch(0.0, 700.0), creak, thud(0.52, 0.7), latch(0.54, 520.0)].concat())
        }
        "locked" => (0.45, [latch(0.0, 600.0), latch(0.11, 480.0), latch(0.24, 600.0)].concat()),
        "unlock" => (0.7, [vec![noise(1800.0, 4500.0, 0.05, 0.4).swelling(0.1)], latch(0.25, 1300.0), latch(0.4, 650.0)].concat()),
        "pickup" => (0.9, [chime(0.0, 587.3, 0.2, 0.22), chime(0.09, 880.0, 0.3, 0.22)].concat()),
        "paper" => (0.6, scattered(7, 0.4, |start, luck| vec![noise(1200.0, 4500.0, 0.03, 0.25 + 0.4 * luck).after(start).swelling(0.02)])),
        "switch" => (0.2, [latch(0.0, 1500.0), latch(0.05, 800.0)].concat()),
        "clank" => (1.3, [latch(0.0, 400.0), chime(0.0, 173.0, 0.35, 0.5), chime(0.0, 431.0, 0.2, 0.25)].concat()),
        "steam" => (2.2, vec![noise(1500.0, 5000.0, 0.6, 0.8).swelling(0.08), noise(200.0, 900.0, 0.3, 0.4)]),
        "phone" => {
            let strikes = (0..24).filter(|strike| !(10..14).contains(strike));
            (1.7, strikes.flat_map(|strike| chime(0.045 * strike as f32, [1180.0, 1420.0][strike % 2], 0.1, 0.12)).collect())
        }
        "thunder" => {
            let rolls = scattered(7, 1.8, |start, luck| vec![noise(25.0, 140.0 + 160.0 * luck, 0.5, 1.7 - 0.7 * start).after(start).swelling(0.08)]);
            (4.0, [vec![noise(300.0, 2500.0, 0.09, 0.9).swelling(0.01)], rolls].concat())
        }
        "glass" => {
            let shards = scattered(12, 0.5, |start, luck| vec![tone(2200.0 + 2600.0 * luck, 2200.0 + 2600.0 * luck, 0.05, 0.2).after(start)]);
            (0.9, [vec![noise(1500.0, 5000.0, 0.05, 2.0)], shards].concat())
        }
        "shot" => (1.1, [vec![noise(700.0, 5000.0, 0.02, 4.0), noise(90.0, 900.0, 0.22, 1.0).swelling(0.03)], thud(0.0, 1.8)].concat()),
        "sting" => (2.6, [110.0, 155.6, 233.1, 329.6].into_iter().flat_map(|pitch| bowed(0.0, pitch, 0.03, 0.13)).chain(thud(0.0, 0.8)).collect()),
        "step" => (0.25, vec![noise(70.0, 420.0, 0.02, 1.2), noise(900.0, 2600.0, 0.008, 0.5), noise(200.0, 900.0, 0.06, 0.12).after(0.04)]),
        "cursor" => (0.07, chime(0.0, 990.0, 0.015, 0.2)),
        "choose" => (0.25, [chime(0.0, 660.0, 0.03, 0.2), chime(0.045, 990.0, 0.06, 0.2)].concat()),
        "back" => (0.25, [chime(0.0, 660.0, 0.03, 0.2), chime(0.045, 440.0, 0.06, 0.2)].concat()),
        "refuse" => (0.35, [chime(0.0, 147.0, 0.05, 0.4), chime(0.11, 139.0, 0.07, 0.4)].concat()),
        "note" => (0.5, scattered(5, 0.35, |start, luck| vec![noise(2000.0, 4000.0, 0.015, 0.2 + 0.2 * luck).after(start).swelling(0.03)])),
        "heal" => (1.1, [chime(0.0, 392.0, 0.3, 0.16), chime(0.1, 493.9, 0.3, 0.16), chime(0.2, 587.3, 0.35, 0.16)].concat()),
        "swing" => (0.25, vec![noise(350.0, 1500.0, 0.04, 0.9).swelling(0.07)]),
        "hit" => (0.3, [vec![noise(300.0, 1800.0, 0.015, 1.6)], thud(0.0, 0.9)].concat()),
        "hurt" => (0.5, [vec![tone(260.0, 150.0, 0.09, 0.4).swelling(0.02), noise(500.0, 1400.0, 0.08, 0.5)], thud(0.0, 1.3)].concat()),
        "growl" => (0.9, scattered(26, 0.6, |start, luck| vec![noise(180.0, 520.0 + 200.0 * luck, 0.012, 1.9 - 2.4 * (start - 0.25).abs()).after(start)])),
        "fall" => (1.0, [thud(0.35, 0.7), thud(0.52, 1.2)].concat()),
        _ => unreachable!("each built-in sound is described"),
    }
}

/// A steady tone has a whole number of cycles in a loop, and all else has died away by its end.
fn music(name: &str) -> Vec<Layer> {
    let steady = |pitch, level| tone(pitch, pitch, STEADY, level);
    let room = |level| noise(40.0, 220.0, STEADY, level);
    match name {
        "rain" => {
            let drops = scattered(150, 11.8, |start, luck| vec![noise(900.0 + 2000.0 * luck, 4500.0, 0.005, 0.1 + 0.25 * luck).after(start)]);
            let gusts = scattered(3, 7.0, |start, _| vec![noise(200.0, 700.0, 1.0, 0.12).after(start).swelling(1.6)]);
            [vec![noise(700.0, 4000.0, STEADY, 0.1), room(0.16)], drops, gusts].concat()
        }
        "hum" => {
            let clock = (0..12).map(|second| noise([1500.0, 1000.0][second % 2], 3500.0, 0.004, 0.16).after(second as f32 + 0.4));
            [steady(100.0, 0.03), steady(200.0, 0.012), steady(300.25, 0.006), room(0.09)].into_iter().chain(clock).collect()
        }
        "drip" => {
            let echoes = |start: f32, luck: f32| {
                let drop = |echo: u8| tone(700.0 + 500.0 * luck, 1500.0 + 700.0 * luck, 0.035, 0.13 * 0.4f32.powi(echo.into()));
                (0..3).map(|echo| drop(echo).after(start + 0.21 * f32::from(echo))).collect()
            };
            [vec![room(0.16), steady(55.0, 0.03)], scattered(9, 11.0, echoes)].concat()
        }
        "boiler" => {
            let strokes = (0..8).flat_map(|beat| {
                let start = 1.5 * beat as f32 + 0.15;
                [noise(50.0, 240.0, 0.18, 0.45).after(start).swelling(0.1), noise(1500.0, 4000.0, 0.12, 0.05).after(start + 0.6).swelling(0.15)]
            });
            [room(0.22), steady(73.5, 0.05), steady(74.0, 0.04)].into_iter().chain(strokes).chain(chime(7.3, 310.0, 0.3, 0.04)).collect()
        }
        "dread" => {
            let notes = [(0.3, 146.8), (3.0, 155.6), (5.6, 110.0), (6.0, 207.7)];
            let strings = notes.into_iter().flat_map(|(start, pitch)| bowed(start, pitch, 1.8, 0.05));
            let pulse = (0..8).flat_map(|beat| [0.2, 0.48].map(|late| tone(80.0, 48.0, 0.07, 0.2).after(1.5 * beat as f32 + late).swelling(0.01)));
            [room(0.1), steady(73.5, 0.035), steady(73.75, 0.03)].into_iter().chain(strings).chain(pulse).collect()
        }
        _ => unreachable!("each built-in piece is described"),
    }
}
