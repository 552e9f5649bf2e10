//! Sound through the DSP, or through CSND on a console whose DSP firmware was never dumped.
//!
//! Both play a ring of blocks, which each frame tops up.

use core::mem;

use crate::TICKS_PER_SECOND;

/// Frames in a block.
pub const BLOCK: usize = 256;
/// How many blocks are ready to play: 70 ms at 22.05 kHz, which outlasts a late frame.
pub const AHEAD: usize = 6;
/// The blocks in CSND's loop.
pub const LOOP: usize = 16;

/// Left and right.
pub type StereoBlock = [[i16; 2]; BLOCK];

/// A queue of [`AHEAD`] blocks.
pub trait Dsp {
    /// Whether a block is neither playing nor waiting to.
    fn is_free(&self, block: usize) -> bool;

    /// Fills a free block, and plays it after the others.
    fn queue(&mut self, block: usize, frames: &StereoBlock);

    /// Frees every block, played or not.
    fn clear(&mut self);
}

/// A loop of [`LOOP`] blocks in mono.
pub trait Csnd {
    /// Starts the loop from its first block, silent, unless it is playing. Says whether it did.
    fn start(&mut self) -> bool;

    /// Fills a block.
    fn write(&mut self, block: usize, samples: &[i16; BLOCK]);
}

pub(crate) fn fill_dsp(dsp: &mut impl Dsp, mut render: impl FnMut(&mut StereoBlock)) {
    let mut frames = [[0; 2]; BLOCK];
    for block in 0..AHEAD {
        if dsp.is_free(block) {
            render(&mut frames);
            dsp.queue(block, &frames);
        }
    }
}

/// CSND does not say how far it has come, so that is worked out from the clock that drives it.
pub(crate) struct CsndLoop<C> {
    csnd: C,
    ticks_per_block: u64,
    start: u64,
    blocks_written: u64,
}

impl<C: Csnd> CsndLoop<C> {
    pub fn new(csnd: C, rate: u32) -> Self {
        // CSND divides a quarter of the system clock by a whole number.
        let ticks_per_block = TICKS_PER_SECOND / 4 / u64::from(rate) * 4 * BLOCK as u64;
        Self { csnd, ticks_per_block, start: 0, blocks_written: 0 }
    }

    pub fn fill(&mut self, ticks: impl Fn() -> u64, mut render: impl FnMut(&mut StereoBlock)) {
        if self.csnd.start() {
            self.start = ticks();
            self.blocks_written = 0;
        }
        let next = (ticks() - self.start) / self.ticks_per_block + 1;
        let end = next + AHEAD as u64;
        let mut frames = [[0; 2]; BLOCK];
        for block in mem::replace(&mut self.blocks_written, end).max(next)..end {
            render(&mut frames);
            self.csnd.write(block as usize % LOOP, &frames.map(|[left, right]| left.midpoint(right)));
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    #[derive(Default)]
    struct Recorder {
        is_playing: bool,
        written: Vec<usize>,
    }

    impl Csnd for Recorder {
        fn start(&mut self) -> bool {
            !mem::replace(&mut self.is_playing, true)
        }

        fn write(&mut self, block: usize, samples: &[i16; BLOCK]) {
            assert_eq!(samples, &[20_000; BLOCK]);
            self.written.push(block);
        }
    }

    /// The blocks that are written while the one with this number plays.
    fn fill_during(csnd: &mut CsndLoop<Recorder>, block: u64) -> Vec<usize> {
        let now = 1000 + block * csnd.ticks_per_block;
        csnd.fill(|| now, |frames| frames.fill([30_000, 10_000]));
        mem::take(&mut csnd.csnd.written)
    }

    #[test]
    fn the_loop_is_written_just_ahead_of_the_block_that_plays() {
        let csnd = &mut CsndLoop::new(Recorder::default(), 22_050);
        assert_eq!(fill_during(csnd, 0), [1, 2, 3, 4, 5, 6]);
        assert!(fill_during(csnd, 0).is_empty());
        assert_eq!(fill_during(csnd, 2), [7, 8]);
        assert_eq!(fill_during(csnd, 29), [14, 15, 0, 1, 2, 3], "what a long frame missed is left out");
        csnd.csnd.is_playing = false;
        assert_eq!(fill_during(csnd, 100), [1, 2, 3, 4, 5, 6], "it starts again after the HOME Menu");
    }
}
