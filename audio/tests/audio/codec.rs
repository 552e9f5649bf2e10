//! What encoding loses.

use grapnel_audio::adpcm::{BLOCK_FRAMES, BLOCK_LEN, decode, encode};
use grapnel_audio::{Sound, SoundError};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::player::sine_samples;

fn round_trip(samples: &[i16]) -> Vec<i16> {
    let blocks = encode(samples);
    assert_eq!(blocks.len(), samples.len().div_ceil(BLOCK_FRAMES));
    let mut decoded = vec![[0; BLOCK_FRAMES]; blocks.len()];
    for (block, samples) in blocks.iter().zip(&mut decoded) {
        decode(block, samples);
    }
    decoded.concat()[..samples.len()].to_vec()
}

/// Signal over noise, in decibels.
fn quality(samples: &[i16]) -> f64 {
    let errors = samples.iter().zip(round_trip(samples)).map(|(&a, b)| (f64::from(a) - f64::from(b)).powi(2));
    let signal: f64 = samples.iter().map(|&sample| f64::from(sample).powi(2)).sum();
    10.0 * (signal / errors.sum::<f64>()).log10()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_samples_come_back_within_a_quarter_of_their_peak(samples in vec(any::<i16>(), 1..300), shift in 0..16) {
        let samples: Vec<i16> = samples.iter().map(|sample| sample >> shift).collect();
        let peak = samples.iter().map(|&sample| i32::from(sample).abs()).max().unwrap();
        for (&sample, decoded) in samples.iter().zip(round_trip(&samples)) {
            prop_assert!((i32::from(sample) - i32::from(decoded)).abs() <= peak / 4);
        }
    }

    #[test]
    fn a_note_keeps_its_noise_far_below_it(hertz in 30.0..3500.0, height in 300.0..32_767.0) {
        let least = if hertz < 1000.0 { 35.0 } else { 27.0 };
        let quality = quality(&sine_samples(11_025, hertz, 2000, height));
        prop_assert!(quality > least, "{quality} dB");
    }

    #[test]
    fn any_bytes_decode_the_same_whatever_came_before(bytes in vec(any::<u8>(), BLOCK_LEN), before: i16) {
        let block = bytes.try_into().unwrap();
        let mut decoded = [[0; BLOCK_FRAMES], [before; BLOCK_FRAMES]];
        decode(&block, &mut decoded[0]);
        decode(&block, &mut decoded[1]);
        prop_assert_eq!(decoded[0], decoded[1]);
    }
}

#[test]
fn silence_stays_silent() {
    let mut samples = sine_samples(11_025, 440.0, 100, 30_000.0);
    samples.resize(300, 0);
    assert_eq!(round_trip(&samples)[112..], [0; 188]);
}

#[test]
fn a_sound_that_cannot_be_played_is_refused() {
    assert_eq!(Sound::encode(100, &[[0]]), Err(SoundError::Rate(100)));
    assert_eq!(Sound::encode(8000, &[[0]; 3]), Err(SoundError::Channels(3)));
    assert_eq!(Sound::encode(8000, &[[0; 0]]), Err(SoundError::Empty));
}
