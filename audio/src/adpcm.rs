//! The codec of cooked sound: adaptive differential PCM, at five bits a sample.
//!
//! A [`Block`] holds 64 samples of one channel and decodes without its neighbours, so playing can start anywhere.
//! It begins with the two samples that come before it. Four runs of 16 samples follow. A run has one byte that picks a
//! predictor and a step, and then four bits for each sample: its distance from the prediction, in steps.

use alloc::vec::Vec;

/// How many samples a block holds.
pub const BLOCK_FRAMES: usize = 64;
/// The size of a block in bytes.
pub const BLOCK_LEN: usize = HISTORY_LEN + BLOCK_FRAMES / RUN_FRAMES * RUN_LEN;

/// The encoded form of [`BLOCK_FRAMES`] samples. Any bytes are a valid block.
pub type Block = [u8; BLOCK_LEN];

const HISTORY_LEN: usize = 4;
const RUN_FRAMES: usize = 16;
const RUN_LEN: usize = 1 + RUN_FRAMES / 2;

/// The weights of the last sample and the one before it, in 64ths. Each is a resonance, from the lowest to the
/// highest, since at a handheld's rate much of a sound lies near the top of the band. The first predicts silence.
const PREDICTORS: [[i32; 2]; 8] =
    [[0, 0], [60, 0], [126, -63], [116, -58], [96, -56], [60, -54], [4, -52], [-64, -48]];

/// Each step is about 1.3 times the one before. The last spans the whole range of a sample.
const STEPS: [i32; 32] = [
    1, 2, 3, 4, 5, 7, 9, 12, 15, 20, 26, 33, 43, 56, 72, 94, 122, 158, 205, 266, 345, 448, 581, 754, 978,
    1269, 1647, 2137, 2773, 3598, 4681, 8192,
];

/// The last sample and the one before it.
#[derive(Clone, Copy)]
struct History([i32; 2]);

impl History {
    #[inline]
    fn predict(self, weights: [i32; 2]) -> i32 {
        (self.0[0] * weights[0] + self.0[1] * weights[1] + 32) >> 6
    }

    #[inline]
    fn push(&mut self, sample: i32) -> i16 {
        let sample = sample.clamp(i16::MIN.into(), i16::MAX.into());
        self.0 = [sample, self.0[0]];
        sample as i16
    }
}

/// Decodes one block.
pub fn decode(block: &Block, samples: &mut [i16; BLOCK_FRAMES]) {
    let stored = |at: usize| i32::from(i16::from_le_bytes([block[at], block[at + 1]]));
    let mut history = History([stored(0), stored(2)]);
    let runs = block[HISTORY_LEN..].as_chunks::<RUN_LEN>().0;
    for (run, samples) in runs.iter().zip(samples.as_chunks_mut::<RUN_FRAMES>().0) {
        let weights = PREDICTORS[usize::from(run[0] >> 5)];
        let step = STEPS[usize::from(run[0] & 31)];
        for (&byte, pair) in run[1..].iter().zip(samples.as_chunks_mut::<2>().0) {
            pair[0] = history.push(history.predict(weights) + i32::from((byte << 4) as i8 >> 4) * step);
            pair[1] = history.push(history.predict(weights) + i32::from(byte as i8 >> 4) * step);
        }
    }
}

/// Encodes one channel. The last block is filled out with copies of the last sample.
pub fn encode(samples: &[i16]) -> Vec<Block> {
    let sample = |at: usize| i32::from(samples[at.min(samples.len() - 1)]);
    let encode_block = |start: usize| {
        let mut block = [0; BLOCK_LEN];
        let mut history = History([sample(start.saturating_sub(1)), sample(start.saturating_sub(2))]);
        block[..2].copy_from_slice(&(history.0[0] as i16).to_le_bytes());
        block[2..4].copy_from_slice(&(history.0[1] as i16).to_le_bytes());
        for (number, bytes) in block[HISTORY_LEN..].as_chunks_mut::<RUN_LEN>().0.iter_mut().enumerate() {
            let wanted = core::array::from_fn(|i| sample(start + number * RUN_FRAMES + i));
            let run = best_run(history, &wanted);
            *bytes = run.bytes;
            history = run.history;
        }
        block
    };
    (0..samples.len()).step_by(BLOCK_FRAMES).map(encode_block).collect()
}

struct Run {
    bytes: [u8; RUN_LEN],
    /// What the decoder holds after the run.
    history: History,
    /// The sum of the squares of the samples' errors.
    error: i64,
}

/// Tries each predictor with the steps around the least one that reaches its worst miss.
fn best_run(history: History, wanted: &[i32; RUN_FRAMES]) -> Run {
    let mut best = Run { bytes: [0; RUN_LEN], history, error: i64::MAX };
    for (predictor, weights) in PREDICTORS.into_iter().enumerate() {
        let mut exact = history;
        let mut worst = 0;
        for &sample in wanted {
            worst = worst.max((sample - exact.predict(weights)).abs());
            exact.push(sample);
        }
        let enough = STEPS.partition_point(|step| step * 7 < worst);
        for step in enough.saturating_sub(1)..STEPS.len().min(enough + 2) {
            if let Some(run) = encode_run(history, wanted, predictor, step, best.error) {
                best = run;
            }
        }
    }
    best
}

/// Gives up once the error reaches `limit`.
fn encode_run(
    history: History,
    wanted: &[i32; RUN_FRAMES],
    predictor: usize,
    step: usize,
    limit: i64,
) -> Option<Run> {
    let mut run = Run { bytes: [0; RUN_LEN], history, error: 0 };
    run.bytes[0] = (predictor << 5 | step) as u8;
    let step = STEPS[step];
    for (i, &sample) in wanted.iter().enumerate() {
        let prediction = run.history.predict(PREDICTORS[predictor]);
        let code = (sample - prediction + step / 2).div_euclid(step).clamp(-8, 7);
        let decoded = run.history.push(prediction + code * step);
        run.bytes[1 + i / 2] |= (code as u8 & 15) << (i % 2 * 4);
        run.error += i64::from(sample - i32::from(decoded)).pow(2);
        if run.error >= limit {
            return None;
        }
    }
    Some(run)
}
