//! Sounds and tones.

use glam::Vec3;
use grapnel_audio::{Sound, Tone, VOICES, Wave};
use proptest::prelude::*;

use crate::player::*;

#[test]
fn a_sound_has_its_pitch_and_length_at_any_rate() {
    for (rate, pitch) in [(11_025, 1.0), (48_000, 1.0), (22_050, 2.0), (24_000, 0.5), (8000, 1.37)] {
        let mut player = Player::new();
        let id = player.mixer.play(&sine(rate, 440.0, rate as usize / 2)).pitch(pitch).id();
        let ticks = (30.0 / pitch) as usize;
        let mut heard = player.listen(ticks - 1);
        assert_near(frequency(&heard), 440.0 * f64::from(pitch), 0.0005);
        assert_near(peaks(&heard)[1], 10_000.0, 0.03);
        assert!(player.mixer.is_playing(id));
        heard.extend(player.listen(4));
        assert!(!player.mixer.is_playing(id));
        let length = heard.iter().rposition(|frame| frame[0].abs() > 3000).unwrap();
        assert_near(length as f64, f64::from(RATE) / 2.0 / f64::from(pitch), 0.005);
        assert_eq!(peaks(&player.listen(1)), [0; 2]);
    }
}

#[test]
fn stereo_keeps_its_sides() {
    let mut player = Player::new();
    player.mixer.play(&Sound::encode(RATE, &[vec![0; 900], sine_samples(RATE, 300.0, 900, 8000.0)]).unwrap());
    let [left, right] = peaks(&player.listen(2));
    assert_eq!(left, 0);
    assert_near(right, 8000.0, 0.02);
}

#[test]
fn a_loop_has_no_seam() {
    // None of these lengths is a whole number of blocks, and one is under a block.
    for (frames, turns, pitch) in [(1000, 10, 1.0), (50, 1, 1.0), (333, 3, 1.7), (129, 1, 0.6)] {
        let hertz = f64::from(turns) * 12_000.0 / frames as f64;
        let mut player = Player::new();
        let id = player.mixer.play(&sine(12_000, hertz, frames)).looping(true).pitch(pitch).id();
        let heard = player.listen(120);
        let hertz = hertz * f64::from(pitch);
        assert_near(frequency(&heard), hertz, 0.0002);
        assert!(steepest(&heard) <= slope_of(hertz), "{frames} frames: {}", steepest(&heard));
        player.mixer.voice(id).looping(false);
        player.listen(10);
        assert_eq!(peaks(&player.listen(1)), [0; 2]);
    }
}

#[test]
fn no_change_clicks() {
    // A steady level shows every jump.
    let level =
        Sound::encode(RATE, &[[sine_samples(RATE, 6.0, 1000, 10_000.0), vec![10_000; 60_000]].concat()]);
    let level = level.unwrap();
    type Change = fn(&mut grapnel_audio::Mixer, grapnel_audio::VoiceId);
    let changes: [Change; 8] = [
        |mixer, id| mixer.voice(id).stop(),
        |mixer, id| _ = mixer.voice(id).volume(3.0),
        |mixer, id| _ = mixer.voice(id).pan(1.0),
        |mixer, id| _ = mixer.voice(id).at(Vec3::X * 100.0),
        |mixer, _| mixer.set_paused(true),
        |mixer, _| mixer.set_master_volume(0.0),
        |mixer, _| (0..VOICES).for_each(|_| _ = mixer.play(Tone { volume: 0.0, ..Tone::COIN })),
        |_, _| (),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut player = Player::new();
        let id = player.mixer.play(&level).id();
        let mut heard = player.listen(10);
        change(&mut player.mixer, id);
        heard.extend(player.listen(10));
        assert_eq!(heard[heard.len() - 1][0].abs_diff(10_000) > 5000, number < 7, "change {number}");
        player.mixer.set_paused(false);
        heard.extend(player.listen(180));
        assert_eq!(heard[heard.len() - 1], [0; 2]);
        assert!(steepest(&heard) < 700, "change {number}: {}", steepest(&heard));
    }
}

#[test]
fn a_placed_voice_follows_the_listener() {
    let hear = |position: Vec3, forward: Vec3| {
        let mut player = Player::new();
        player.mixer.set_listener(Vec3::splat(10.0), forward);
        player.mixer.play(&sine(RATE, 300.0, 2000)).at(position + 10.0);
        peaks(&player.listen(2)).map(|peak| (peak + 250) / 500 * 5)
    };
    assert_eq!(hear(Vec3::ZERO, Vec3::NEG_Z), [100, 100]);
    assert_eq!(hear(Vec3::X * 3.0, Vec3::NEG_Z), [20, 100]);
    assert_eq!(hear(Vec3::X * 3.0, Vec3::Z), [100, 20]);
    assert_eq!(hear(Vec3::X * 8.0, Vec3::X), [50, 50]);
    assert_eq!(hear(Vec3::Z * 16.0, Vec3::NEG_Y), [25, 25]);
    assert_eq!(hear(Vec3::Z * 61.0, Vec3::Z), [0, 0]);
}

#[test]
fn many_loud_voices_are_turned_down_and_not_clipped() {
    let mut player = Player::new();
    let sound = sine(RATE, 200.0, 1200);
    for _ in 0..VOICES {
        player.mixer.play(&sound).looping(true);
    }
    player.listen(1);
    let heard = player.listen(30);
    assert_near(height_at(&heard, 200.0), 32_767.0, 0.02);
    assert!(height_at(&heard, 600.0) < 200.0, "clipping makes a third harmonic");

    player.mixer.stop_voices();
    player.listen(90);
    player.mixer.play(&sound);
    assert_near(peaks(&player.listen(2))[0], 10_000.0, 0.02);
}

#[test]
fn a_full_mixer_gives_up_its_quietest_voice_and_never_a_loop() {
    let mut player = Player::new();
    let mixer = &mut player.mixer;
    let hum = mixer.play(Tone::CLICK).looping(true).volume(0.01).id();
    let quiet = mixer.play(Tone::COIN).volume(0.1).id();
    let loud: Vec<_> = (1..VOICES).map(|_| mixer.play(Tone::COIN).id()).collect();
    assert!(mixer.is_playing(hum) && !mixer.is_playing(quiet));
    mixer.voice(quiet).stop();
    for &id in &loud {
        assert!(mixer.is_playing(id));
        mixer.voice(id).looping(true);
    }
    let refused = mixer.play(Tone::COIN).id();
    assert!(!mixer.is_playing(refused));
}

#[test]
fn a_pause_holds_what_was_playing_and_lets_a_menu_be_heard() {
    let mut player = Player::new();
    let id = player.mixer.play(&sine(RATE, 300.0, RATE as usize / 2)).id();
    player.listen(10);
    player.mixer.set_paused(true);
    player.listen(3);
    assert_eq!(peaks(&player.listen(100)), [0; 2]);
    player.mixer.play(Tone::CLICK);
    assert_near(frequency(&player.listen(2)), 880.0, 0.01);
    player.listen(5);
    player.mixer.set_paused(false);
    assert_near(frequency(&player.listen(15)), 300.0, 0.01);
    assert!(player.mixer.is_playing(id));
}

#[test]
fn tones_have_their_pitch_sweep_and_jump() {
    for wave in [Wave::Sine, Wave::Triangle, Wave::Square, Wave::Saw] {
        let mut player = Player::new();
        player.mixer.play(Tone::new(wave, 300.0, 0.1)).looping(true).pitch(1.5);
        let heard = player.listen(60);
        assert_near(frequency(&heard), 450.0, 0.001);
        assert_near(peaks(&heard[20_000..])[0], 0.3 * 32_767.0, 0.05);
    }
    let mut player = Player::new();
    player.mixer.play(Tone { sweep: 1.0, hold: 2.0, ..Tone::new(Wave::Sine, 300.0, 0.0) });
    assert_near(frequency(&player.listen(61)[23_600..24_400]), 600.0, 0.003);

    let mut player = Player::new();
    player.mixer.play(Tone::COIN);
    let heard = player.listen(30);
    assert_near(frequency(&heard[..1600]), 988.0, 0.003);
    assert_near(frequency(&heard[2000..5000]), 1318.8, 0.003);
    assert_eq!(peaks(&heard[9100..]), [0; 2]);
}

#[test]
fn a_high_square_wave_has_no_loud_stray_notes() {
    let mut player = Player::new();
    player.mixer.play(Tone::new(Wave::Square, 3300.0, 0.1)).looping(true);
    let heard = player.listen(60);
    // The seventh harmonic, at 23,100 Hz, would fold down to 900 Hz at a seventh of the height.
    assert!(height_at(&heard, 900.0) < height_at(&heard, 3300.0) / 200.0);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn absurd_values_do_not_spoil_later_sound(values in proptest::array::uniform12(proptest::num::f32::ANY)) {
        let [frequency, sweep, jump, attack, hold, release, volume, pitch, x, y, near, far] = values;
        let mut player = Player::new();
        let sound = sine(RATE, 300.0, 900);
        player.mixer.set_listener(Vec3::new(0.0, near, 0.0), Vec3::new(y, x, far));
        player.mixer.set_master_volume(x);
        let tone = Tone { wave: Wave::Saw, frequency, sweep, jump, attack, hold, release, volume };
        player.mixer.play(tone).pitch(pitch).pan(x);
        player.mixer.play(&sound).volume(volume).pitch(pitch).at(Vec3::new(x, y, 0.0)).range(near, far).looping(true);
        player.listen(3);
        player.mixer.stop_voices();
        player.mixer.set_master_volume(1.0);
        player.listen(100);
        player.mixer.play(&sound);
        assert_near(peaks(&player.listen(2))[0], 10_000.0, 0.02);
    }
}
