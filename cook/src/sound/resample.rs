//! Lowers the rate of a recording, without aliasing and without spoiling a loop.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler, SincInterpolationParameters, SincInterpolationType, WindowFunction,
};

/// The filter spans this many frames of the result.
const FILTER_FRAMES: usize = 64;

/// Takes `samples`, of which there is at least one, from the rate `from` down to the rate `to`.
pub fn resample(samples: Vec<f32>, from: u32, to: u32) -> Vec<f32> {
    if from == to {
        return samples;
    }
    // The ratio is bent by under one frame in the whole length, so that a loop is a whole number of frames.
    let len = ((samples.len() as f64 * f64::from(to) / f64::from(from)).round() as usize).max(1);
    let ratio = len as f64 / samples.len() as f64;
    let filter_len = ((FILTER_FRAMES as f64 / ratio) as usize).next_multiple_of(8);

    // The filter reaches past both ends. Beyond a loop's end lies its start, and beyond any other's lies silence.
    let is_loop = is_loop(&samples);
    let padded = (-(filter_len as isize)..(samples.len() + filter_len) as isize).map(|at| {
        let within = at.rem_euclid(samples.len() as isize);
        if is_loop || within == at { f64::from(samples[within as usize]) } else { 0.0 }
    });
    // Doubles keep the differences between processors' vector units far below a sample's last bit.
    let padded: Vec<f64> = padded.collect();

    let filter = SincInterpolationParameters {
        // The library's own choice suits a filter's length at the old rate, which lets some aliasing through.
        f_cutoff: Some(rubato::calculate_cutoff(FILTER_FRAMES, WindowFunction::BlackmanHarris)),
        interpolation: SincInterpolationType::Linear,
        ..SincInterpolationParameters::new(filter_len, WindowFunction::BlackmanHarris)
    };
    let mut resampler =
        Async::new_sinc(ratio, 1.0, &filter, 4096, 1, FixedAsync::Input).expect("the ratio is positive");
    let input = InterleavedSlice::new(&padded, 1, padded.len()).expect("the length is its own");
    let output = resampler.process_all(&input, padded.len(), None).expect("the input has one channel");
    let start = (filter_len as f64 * ratio).round() as usize;
    output.take_data()[start..start + len].iter().map(|&sample| sample as f32).collect()
}

/// Whether the end is about as loud as the start, and joins it with no larger a step than those around it.
fn is_loop(samples: &[f32]) -> bool {
    let count = samples.len().min(256);
    let (head, tail) = (&samples[..count], &samples[samples.len() - count..]);
    let peak = |part: &[f32]| part.iter().fold(0.0f32, |peak, sample| peak.max(sample.abs()));
    let steps = head.windows(2).chain(tail.windows(2)).map(|pair| (pair[1] - pair[0]).abs());
    let joins = (head[0] - tail[count - 1]).abs() <= 2.0 * steps.fold(0.0, f32::max);
    joins && peak(head).min(peak(tail)) * 8.0 >= peak(head).max(peak(tail))
}
