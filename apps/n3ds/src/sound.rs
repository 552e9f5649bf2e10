//! The two kinds of sound hardware.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ctru_sys as sys;
use grapnel_n3ds_core::sound::{self, AHEAD, BLOCK, LOOP, StereoBlock};

use crate::linear::{Linear, write_back};

/// The first CSND channel that a program gets.
const CHANNEL: u32 = 8;

static LOOPING: AtomicBool = AtomicBool::new(false);

pub struct Dsp {
    frames: Linear<[i16; 2]>,
    /// The DSP's thread writes to them, so they are never borrowed.
    headers: *mut [sys::ndspWaveBuf; AHEAD],
}

impl Dsp {
    pub fn open(rate: u32) -> Option<Self> {
        let frames = Linear::new(AHEAD * BLOCK)?;
        // SAFETY: none of these takes a pointer, and channel 0 is set only once the DSP runs.
        unsafe {
            if sys::ndspInit() < 0 {
                return None;
            }
            sys::ndspChnSetFormat(0, sys::NDSP_FORMAT_STEREO_PCM16.into());
            sys::ndspChnSetRate(0, rate as f32);
        }
        Some(Self { frames, headers: Box::into_raw(Box::default()) })
    }
}

impl sound::Dsp for Dsp {
    fn is_free(&self, block: usize) -> bool {
        // SAFETY: the headers are never freed, and the index is checked.
        let status = unsafe { (&raw const (*self.headers)[block].status).read_volatile() };
        matches!(status, sys::NDSP_WBUF_FREE | sys::NDSP_WBUF_DONE)
    }

    fn queue(&mut self, block: usize, frames: &StereoBlock) {
        assert!(self.is_free(block));
        let copy = &mut self.frames.items()[block * BLOCK..][..BLOCK];
        copy.copy_from_slice(frames);
        write_back(copy);
        // SAFETY: the DSP is done with the header, and is closed before the frames are freed.
        unsafe {
            let header = &raw mut (*self.headers)[block];
            (*header).__bindgen_anon_1.data_vaddr = copy.as_ptr().cast();
            (*header).nsamples = BLOCK as u32;
            sys::ndspChnWaveBufAdd(0, header);
        }
    }

    fn clear(&mut self) {
        // SAFETY: the DSP is open, and the headers that this marks as done are never freed.
        unsafe { sys::ndspChnWaveBufClear(0) };
    }
}

impl Drop for Dsp {
    fn drop(&mut self) {
        // SAFETY: it was opened.
        unsafe { sys::ndspExit() };
    }
}

pub struct Csnd {
    samples: Linear<i16>,
    rate: u32,
}

impl Csnd {
    pub fn open(rate: u32) -> Option<Self> {
        let samples = Linear::new(LOOP * BLOCK)?;
        // SAFETY: it takes nothing.
        if unsafe { sys::csndInit() } < 0 {
            return None;
        }
        let csnd = Self { samples, rate };
        // Without the channel there would be no sound, and `hush` would wait for an answer that may never come.
        // SAFETY: only `csndInit` writes it.
        (unsafe { sys::csndChannels } & 1 << CHANNEL != 0).then_some(csnd)
    }
}

impl sound::Csnd for Csnd {
    fn start(&mut self) -> bool {
        if LOOPING.swap(true, Relaxed) {
            return false;
        }
        let samples = self.samples.items();
        samples.fill(0);
        write_back(samples);
        let flags = sys::SOUND_REPEAT | sys::SOUND_FORMAT_16BIT | sys::SOUND_LINEAR_INTERP;
        let len = size_of_val(samples) as u32;
        let start = samples.as_mut_ptr().cast();
        // SAFETY: the samples are in linear memory, and `hush` comes before they are freed.
        _ = unsafe { sys::csndPlaySound(CHANNEL as _, flags.into(), self.rate, 1.0, 0.0, start, start, len) };
        true
    }

    fn write(&mut self, block: usize, samples: &[i16; BLOCK]) {
        let copy = &mut self.samples.items()[block * BLOCK..][..BLOCK];
        copy.copy_from_slice(samples);
        write_back(copy);
    }
}

/// Stops CSND's loop, which would repeat while the game is away. The next frame starts it again.
pub fn hush() {
    if LOOPING.swap(false, Relaxed) {
        // SAFETY: CSND is open, since it is looping.
        unsafe {
            sys::CSND_SetPlayStateR(CHANNEL, 0);
            _ = sys::csndExecCmds(true);
        }
    }
}

impl Drop for Csnd {
    fn drop(&mut self) {
        hush();
        // SAFETY: it was opened, and the samples are freed after this.
        unsafe { sys::csndExit() };
    }
}
