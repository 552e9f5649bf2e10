//! The PSP, as the shared frame loop sees it.

use core::{fmt, mem};

use grapnel_console::unattended::{Figures, json};
use grapnel_console::{Activity, Folders, Platform, Shortage};
use grapnel_ge::Ge;
use grapnel_hal::{Bytes, Device, Pipelined};
use grapnel_runtime::audio::Output;
use grapnel_runtime::{PadLabels, Result, Runner, Streaming};
use grapnel_scene::Pack;
use grapnel_scene::pack::Header;

use crate::console::{self, Console};
use crate::files::{FOLDERS, Folder};
use crate::{failure, fpu, heap, pad, sound, stream, system};

pub struct Psp {
    /// The system's clock when it was last read. That one wraps.
    last_reading: u32,
    microseconds: u64,
    held: psp::sys::CtrlButtons,
    streamer: stream::Streamer,
}

impl Psp {
    pub fn new() -> Self {
        pad::start();
        Self {
            last_reading: system::microseconds(),
            microseconds: 0,
            held: psp::sys::CtrlButtons::empty(),
            streamer: stream::Streamer::new(),
        }
    }
}

impl Platform for Psp {
    type Folder = Folder;
    type Backend = Pipelined<Ge<Console>>;

    const PAD: Option<PadLabels> = Some(PadLabels::SHAPES_ONE_STICK);

    fn folders(&self) -> Folders<Folder> {
        FOLDERS
    }

    fn show(&mut self, message: fmt::Arguments) {
        failure::show(message);
    }

    fn pack_memory(&mut self, header: &Header) -> Result<Bytes, Shortage> {
        // A read for the last pack may still hold that one's pool.
        #[cfg(feature = "link")]
        self.streamer.finish();
        stream::front_memory(header)
    }

    fn streaming(&mut self, pack: &Pack) -> Option<Streaming> {
        Some(self.streamer.start(pack))
    }

    fn open_backend(&mut self) -> Result<Self::Backend> {
        Ok(console::open()?)
    }

    fn start_sound(&mut self, output: Output) -> Result<(), &'static str> {
        sound::start(output)
    }

    fn microseconds(&mut self) -> u64 {
        let reading = system::microseconds();
        self.microseconds += u64::from(reading.wrapping_sub(mem::replace(&mut self.last_reading, reading)));
        self.microseconds
    }

    fn activity(&mut self) -> Activity {
        if system::take_resumed() { Activity::Resumed } else { Activity::Running }
    }

    fn read_input(&mut self, runner: &mut Runner) {
        pad::read(runner.controls(), &mut self.held);
    }

    fn yield_briefly(&mut self) {
        system::yield_briefly();
    }

    fn idle_microseconds(device: &Device<Self::Backend>) -> Option<u32> {
        Some(device.backend().machine().idle)
    }

    fn set_blind(device: &mut Device<Self::Backend>, is_blind: bool) {
        device.backend().machine().blind.set(is_blind);
    }

    fn figures(device: &Device<Self::Backend>) -> Figures {
        let mut figures = Figures::new();
        figures.insert("memory_peak".into(), json!(heap::peak()));
        figures.insert("video_memory".into(), json!(device.backend().video_memory_used()));
        figures.insert("fcr31".into(), json!(fpu::report().registers()));
        figures
    }

    #[cfg(feature = "link")]
    fn open_link(&mut self, _: &grapnel_runtime::Info) -> Result<grapnel_console::link::Connector> {
        Ok(crate::link::open())
    }

    #[cfg(feature = "link")]
    fn stream_from(&mut self, pushed_pack: Option<&'static str>) {
        self.streamer.finish();
        self.streamer.file = pushed_pack.unwrap_or(grapnel_console::PACK);
    }
}
