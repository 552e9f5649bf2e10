//! Sound through the DSP, or through CSND on a console whose DSP firmware was never dumped.
//!
//! Both play a ring of blocks, which each frame tops up.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ctru_sys as sys;
use grapnel_game::{Cues, Synth};

use crate::linear::{Linear, write_back};

/// Samples in a block.
const BLOCK: usize = 256;
/// How many are ready to play: 70 ms at 22.05 kHz, which outlasts a late frame.
const AHEAD: usize = 6;
/// The blocks in CSND's loop.
const LOOP: usize = 16;
/// The first CSND channel that a program gets.
const CHANNEL: u32 = 8;

static LOOPING: AtomicBool = AtomicBool::new(false);

pub struct Speaker {
    synth: Synth,
    rate: u32,
    output: Output,
}

enum Output {
    /// The DSP's thread writes to the headers, so they are never borrowed.
    Dsp { samples: Linear<[i16; 2]>, headers: *mut [sys::ndspWaveBuf; AHEAD] },
    /// In mono. CSND does not say how far it has come, so that is worked out from the clock that drives it.
    Csnd { samples: Linear<i16>, start: u64, blocks_written: u64 },
}

impl Speaker {
    pub fn open(rate: u32) -> Option<Self> {
        let (stereo, mono) = (Linear::new(AHEAD * BLOCK)?, Linear::new(LOOP * BLOCK)?);
        // SAFETY: none of these takes a pointer, and channel 0 is set only once the DSP runs.
        let output = unsafe {
            if sys::ndspInit() >= 0 {
                sys::ndspChnSetFormat(0, sys::NDSP_FORMAT_STEREO_PCM16.into());
                sys::ndspChnSetRate(0, rate as f32);
                Output::Dsp { samples: stereo, headers: Box::into_raw(Box::default()) }
            } else if sys::csndInit() >= 0 {
                Output::Csnd { samples: mono, start: 0, blocks_written: 0 }
            } else {
                return None;
            }
        };
        Some(Self { synth: Synth::new(rate), rate, output })
    }

    pub fn fill(&mut self, cues: &Cues) {
        match &mut self.output {
            Output::Dsp { samples, headers } => {
                for (n, block) in samples.items().chunks_mut(BLOCK).enumerate() {
                    // SAFETY: there is a header for each block, and the DSP is done with both unless it says so.
                    unsafe {
                        let header = headers.cast::<sys::ndspWaveBuf>().add(n);
                        if matches!(
                            (&raw const (*header).status).read_volatile(),
                            sys::NDSP_WBUF_FREE | sys::NDSP_WBUF_DONE
                        ) {
                            self.synth.render(cues, block);
                            write_back(block);
                            (*header).__bindgen_anon_1.data_vaddr = block.as_ptr().cast();
                            (*header).nsamples = BLOCK as u32;
                            sys::ndspChnWaveBufAdd(0, header);
                        }
                    }
                }
            }
            Output::Csnd { samples, start, blocks_written } => {
                let samples = samples.items();
                if !LOOPING.swap(true, Relaxed) {
                    start_loop(samples, self.rate);
                    (*start, *blocks_written) = (ticks(), 0);
                }
                // CSND divides a quarter of the system clock by a whole number.
                let ticks_per_block = u64::from(sys::SYSCLOCK_ARM11 / 4 / self.rate) * 4 * BLOCK as u64;
                let playing = (ticks() - *start) / ticks_per_block;
                let end = playing + 1 + AHEAD as u64;
                for n in std::mem::replace(blocks_written, end).max(playing + 1)..end {
                    let (mut stereo, block) =
                        ([[0; 2]; BLOCK], &mut samples[n as usize % LOOP * BLOCK..][..BLOCK]);
                    self.synth.render(cues, &mut stereo);
                    block
                        .iter_mut()
                        .zip(stereo)
                        .for_each(|(mono, [left, right])| *mono = left.midpoint(right));
                    write_back(block);
                }
            }
        }
    }
}

fn ticks() -> u64 {
    // SAFETY: it takes nothing.
    unsafe { sys::svcGetSystemTick() }
}

fn start_loop(samples: &mut [i16], rate: u32) {
    samples.fill(0);
    write_back(samples);
    let flags = sys::SOUND_REPEAT | sys::SOUND_FORMAT_16BIT | sys::SOUND_LINEAR_INTERP;
    let (start, len) = (samples.as_mut_ptr().cast(), size_of_val(samples) as u32);
    // SAFETY: the samples are in linear memory, and `hush` comes before they are freed.
    _ = unsafe { sys::csndPlaySound(CHANNEL as _, flags.into(), rate, 1.0, 0.0, start, start, len) };
}

/// Stops CSND's loop, which would repeat while the game is away. The next [`Speaker::fill`] starts it again.
pub fn hush() {
    if LOOPING.swap(false, Relaxed) {
        // SAFETY: CSND is open, since it is looping.
        unsafe {
            sys::CSND_SetPlayStateR(CHANNEL, 0);
            _ = sys::csndExecCmds(true);
        }
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        hush();
        // SAFETY: each was opened, and the samples are freed after this.
        unsafe {
            match self.output {
                Output::Dsp { .. } => sys::ndspExit(),
                Output::Csnd { .. } => sys::csndExit(),
            }
        }
    }
}
