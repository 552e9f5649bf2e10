//! The 3DS, as the shared frame loop sees it.

use core::fmt;

use grapnel_citro3d::SCREEN;
use grapnel_console::{Activity, Folders, Platform, Shortage, text};
use grapnel_hal::{Bytes, Color};
use grapnel_runtime::audio::Output;
use grapnel_runtime::{PadLabels, Result, Runner};
use grapnel_scene::pack::{Header, Tier};

use crate::sound::{self, CsndLoop, Dsp};
use crate::{System, TICKS_PER_SECOND};

pub struct N3ds<S: System> {
    speaker: Option<Speaker<S>>,
    pub system: S,
    folders: Folders<S::Folder>,
}

enum Speaker<S: System> {
    Dsp(S::Dsp, Output),
    Csnd(CsndLoop<S::Csnd>, Output),
}

impl<S: System> N3ds<S> {
    pub fn new(system: S, folders: Folders<S::Folder>) -> Self {
        Self { speaker: None, system, folders }
    }

    pub fn stop_sound(&mut self) {
        self.speaker = None;
    }
}

impl<S: System> Platform for N3ds<S> {
    type Folder = S::Folder;
    type Backend = S::Backend;

    const PAD: Option<PadLabels> = Some(PadLabels::A_EAST);
    const CAN_QUIT: bool = true;

    fn folders(&self) -> Folders<S::Folder> {
        self.folders.clone()
    }

    fn show(&mut self, message: fmt::Arguments) {
        let bgr = |color: Color| [color.b, color.g, color.r];
        self.system.paint_screens(|upper, lower| {
            upper.fill(bgr(text::PAPER));
            // It would go on showing keys that no longer answer.
            lower.fill(bgr(text::PAPER));
            text::write(SCREEN, message, |x, y| {
                upper[((x + 1) * SCREEN.height - 1 - y) as usize] = bgr(text::INK)
            });
        });
    }

    /// The whole pack goes in linear memory, where the GPU can draw from it.
    fn pack_memory(&mut self, header: &Header) -> Result<Bytes, Shortage> {
        let needed = header.len_through(Tier::Near);
        self.system.allocate_linear(needed).map_err(|free| Shortage { needed, free })
    }

    fn open_backend(&mut self) -> Result<S::Backend> {
        self.system.open_backend()
    }

    fn start_sound(&mut self, output: Output) -> Result<(), &'static str> {
        let rate = output.rate();
        self.speaker = Some(if let Some(dsp) = self.system.open_dsp(rate) {
            Speaker::Dsp(dsp, output)
        } else if let Some(csnd) = self.system.open_csnd(rate) {
            Speaker::Csnd(CsndLoop::new(csnd, rate), output)
        } else {
            return Err("There is no sound without the DSP firmware, 3ds/dspfirm.cdc.");
        });
        Ok(())
    }

    fn fill_sound(&mut self) {
        match &mut self.speaker {
            Some(Speaker::Dsp(dsp, output)) => sound::fill_dsp(dsp, |frames| output.render(frames)),
            Some(Speaker::Csnd(csnd, output)) => {
                csnd.fill(|| self.system.ticks(), |frames| output.render(frames))
            }
            None => {}
        }
    }

    fn microseconds(&mut self) -> u64 {
        (u128::from(self.system.ticks()) * 1_000_000 / u128::from(TICKS_PER_SECOND)) as u64
    }

    fn activity(&mut self) -> Activity {
        if !self.system.may_go_on() {
            Activity::Closing
        } else if self.system.take_was_away() {
            // The DSP was unloaded meanwhile. Its blocks are stale, and it may never say that they are done.
            if let Some(Speaker::Dsp(dsp, _)) = &mut self.speaker {
                dsp.clear();
            }
            Activity::Resumed
        } else {
            Activity::Running
        }
    }

    fn read_input(&mut self, runner: &mut Runner) {
        let reading = self.system.scan_input();
        reading.report(runner.controls());
        runner.set_stereo(reading.slider);
    }
}
