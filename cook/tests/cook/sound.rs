//! Sound files, cooked and then played.

use std::f64::consts::TAU;
use std::io::Cursor;

use grapnel_audio::{Format, Sound};
use grapnel_cook::sound::cook;
use hound::{SampleFormat, WavSpec, WavWriter};
use proptest::prelude::*;

/// 8,800 frames at 44.1 kHz, from `oggenc`: a sine of 441 Hz and height 10,000 on the left, and silence on the right.
const OGG: &[u8] = include_bytes!("loop.ogg");

fn wav(spec: WavSpec, frames: usize, sample: impl Fn(f64, u16) -> f64) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    for (frame, channel) in
        (0..frames).flat_map(|frame| (0..spec.channels).map(move |channel| (frame, channel)))
    {
        let sample = sample(frame as f64 / f64::from(spec.sample_rate), channel);
        let full_scale = 2f64.powi(i32::from(spec.bits_per_sample) - 1) - 1.0;
        match spec.sample_format {
            SampleFormat::Float => writer.write_sample(sample as f32).unwrap(),
            SampleFormat::Int => writer.write_sample((sample * full_scale).round() as i32).unwrap(),
        }
    }
    writer.finalize().unwrap();
    file.into_inner()
}

const MONO: WavSpec =
    WavSpec { channels: 1, sample_rate: 44_100, bits_per_sample: 16, sample_format: SampleFormat::Int };

/// One second of `sound` at its own rate, as left and right.
fn play(sound: &Sound, looping: bool) -> [Vec<f64>; 2] {
    let (mut mixer, mut output) = grapnel_audio::channel(sound.format().rate);
    mixer.play(sound).looping(looping);
    mixer.pump();
    let mut frames = vec![[0; 2]; sound.format().rate as usize];
    output.render(&mut frames);
    [0, 1].map(|side| frames.iter().map(|frame| f64::from(frame[side]) / 32_768.0).collect())
}

/// The height of the sine of `hertz` in one second of samples, and the largest sample that is left without it.
fn fit(second: &[f64], hertz: f64) -> (f64, f64) {
    let angle = |i: usize| i as f64 * hertz * TAU / second.len() as f64;
    let weight = |wave: fn(f64) -> f64| {
        second.iter().enumerate().map(|(i, sample)| sample * wave(angle(i))).sum::<f64>() * 2.0
            / second.len() as f64
    };
    let (sine, cosine) = (weight(f64::sin), weight(f64::cos));
    let rest =
        second.iter().enumerate().map(|(i, sample)| sample - sine * angle(i).sin() - cosine * angle(i).cos());
    (sine.hypot(cosine), rest.skip(2).fold(0.0, |most, sample| sample.abs().max(most)))
}

#[test]
fn every_kind_of_wav_gives_the_same_sound() {
    let kinds = [(8, 8000), (16, 44_100), (24, 48_000), (32, 96_000)]
        .map(|(bits, rate)| (SampleFormat::Int, bits, rate));
    for (sample_format, bits_per_sample, sample_rate) in
        kinds.into_iter().chain([(SampleFormat::Float, 32, 22_050)])
    {
        let spec = WavSpec { channels: 2, sample_rate, bits_per_sample, sample_format };
        let file = wav(spec, sample_rate as usize, |time, _| 0.5 * (time * 500.0 * TAU).sin());
        let sound = cook(&file, 11_025).unwrap();
        let rate = sample_rate.min(11_025);
        assert_eq!(sound.format(), Format { rate, channels: 1, frames: rate });
        let (height, rest) = fit(&play(&sound, false)[1], 500.0);
        assert!((height - 0.5).abs() < 0.01 && rest < 0.015, "{spec:?}: {height}, {rest}");
    }
}

#[test]
fn what_the_rate_can_hold_is_kept_and_the_rest_does_not_alias() {
    let heard = |hertz: f64| {
        let file = wav(MONO, 44_100, |time, _| 0.5 * (time * hertz * TAU).sin());
        fit(&play(&cook(&file, 11_025).unwrap(), false)[0], hertz.min(11_025.0 - hertz)).0
    };
    assert!(heard(4000.0) > 0.49);
    assert!(heard(5800.0) < 0.0005 && heard(9000.0) < 0.0005);
}

#[test]
fn a_loop_keeps_its_seam_hidden() {
    // Its length is not a whole number of frames at the new rate, and it starts at its peak.
    let file = wav(MONO, 4410, |time, _| 0.5 * (time * 500.0 * TAU).cos());
    let sound = cook(&file, 11_025).unwrap();
    let hertz = 50.0 * 11_025.0 / f64::from(sound.format().frames);
    let (height, rest) = fit(&play(&sound, true)[0], hertz);
    assert!((height - 0.5).abs() < 0.01 && rest < 0.01, "{height}, {rest}");
}

#[test]
fn a_sharp_start_stays_at_the_start_and_leaves_no_trace_at_the_end() {
    let file = wav(MONO, 8000, |time, _| if time < 0.05 { (time * 900.0 * TAU).sin().signum() } else { 0.0 });
    let [left, _] = play(&cook(&file, 11_025).unwrap(), false);
    assert!(left[..5].iter().any(|&sample| sample > 0.7));
    assert!(left[700..].iter().all(|&sample| sample == 0.0));
}

#[test]
fn an_ogg_file_keeps_its_length_and_its_sides() {
    let sound = cook(OGG, 22_050).unwrap();
    assert_eq!(sound.format(), Format { rate: 22_050, channels: 2, frames: 4400 });
    let [left, right] = play(&sound, true).map(|side| fit(&side, 441.0));
    assert!((left.0 - 0.305).abs() < 0.01 && left.1 < 0.03 && right.0 < 0.003, "{left:?}, {right:?}");
}

#[test]
fn a_wav_with_notes_or_from_a_pipe_reads_like_a_plain_one() {
    let plain = wav(MONO, 500, |time, _| time);
    let noted = [&plain[..12], b"bext\x03\0\0\0abc\0", &plain[12..], b"LIST\x01\0\0\0x"].concat();
    let piped = [&plain[..40], &[0xff; 4], &plain[44..]].concat();
    for file in [noted, piped] {
        assert_eq!(cook(&file, 22_050).unwrap(), cook(&plain, 22_050).unwrap());
    }
}

#[test]
fn a_file_that_cannot_be_cooked_says_why() {
    let plain = wav(MONO, 500, |time, _| time);
    let cases = [
        (b"ID3\x04 an MP3".to_vec(), "not a WAV or Ogg"),
        (plain[..300].to_vec(), "cut short"),
        (OGG[..OGG.len() - 100].to_vec(), "damaged Ogg"),
        ([&plain[..20], &[0x11], &plain[21..]].concat(), "16-bit PCM"),
        (wav(MONO, 0, |_, _| 0.0), "no samples"),
        (wav(WavSpec { channels: 6, ..MONO }, 9, |_, _| 0.0), "6 channels"),
        (wav(WavSpec { sample_rate: 1, ..MONO }, 9, |_, _| 0.0), "1 Hz"),
    ];
    for (file, cause) in cases {
        let message = cook(&file, 22_050).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_wav_is_refused_or_gives_no_more_than_it_holds(frames in 1..40usize, at in 0..46usize, byte: u8) {
        let mut file = wav(MONO, frames, |time, _| time * 1000.0);
        file[at] = byte;
        if let Ok(sound) = cook(&file, 11_025) {
            prop_assert!(sound.format().frames as usize <= 2 * frames);
        }
    }
}
