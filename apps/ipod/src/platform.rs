//! The iPod touch, as the shared frame loop sees it.

use std::ffi::{c_char, c_void};
use std::fmt;

use grapnel_console::files::StdFolder;
use grapnel_console::{Activity, Folders, Platform, Shortage};
use grapnel_gles2::Gles2;
use grapnel_hal::Bytes;
use grapnel_runtime::audio::Output;
use grapnel_runtime::{PadLabels, Result, Runner};
use grapnel_scene::pack::Header;

use crate::sound::Speaker;

/// Half of the device's memory. The system ends an app that takes much more.
const LARGEST_PACK: usize = 128 << 20;

unsafe extern "C" {
    fn grapnel_find_gl(name: *const c_char) -> *const c_void;
    /// In seconds. `Instant` would call `clock_gettime`, which iOS 6 lacks.
    pub safe fn CACurrentMediaTime() -> f64;
}

pub struct Ipod {
    folders: Folders<StdFolder>,
    speaker: Option<Speaker>,
    /// The display's time for this frame, in microseconds.
    frame_time: u64,
    /// When the frame first asked for the time.
    frame_start: Option<f64>,
}

impl Ipod {
    /// # Safety
    ///
    /// An ES 2.0 context is current whenever this or its backend is used.
    pub unsafe fn new(folders: Folders<StdFolder>) -> Self {
        Self { folders, speaker: None, frame_time: 0, frame_start: None }
    }

    /// The game's clock follows the display's, which is steadier than the moments at which frames start.
    pub fn begin_frame(&mut self, seconds: f64) {
        self.frame_time = (seconds * 1e6) as u64;
        self.frame_start = None;
    }

    pub fn set_audible(&mut self, is_audible: bool) {
        if let Some(speaker) = &mut self.speaker {
            if is_audible { speaker.start() } else { speaker.stop() }
        }
    }
}

impl Platform for Ipod {
    type Folder = StdFolder;
    type Backend = Gles2;

    const PAD: Option<PadLabels> = None;

    fn folders(&self) -> Folders<StdFolder> {
        self.folders.clone()
    }

    /// The system shows nothing new until starting up is over.
    fn show(&mut self, _: fmt::Arguments) {}

    fn pack_memory(&mut self, header: &Header) -> Result<Bytes, Shortage> {
        grapnel_console::heap_memory(header, LARGEST_PACK)
    }

    fn open_backend(&mut self) -> Result<Gles2> {
        // SAFETY: `new` was promised a context, and `dlsym` gives the named function or null.
        Ok(unsafe { Gles2::load(|name| grapnel_find_gl(name.as_ptr())) }?)
    }

    fn start_sound(&mut self, output: Output) -> Result<(), &'static str> {
        self.speaker = Some(Speaker::new(output));
        Ok(())
    }

    fn microseconds(&mut self) -> u64 {
        let now = CACurrentMediaTime();
        self.frame_time + ((now - *self.frame_start.get_or_insert(now)) * 1e6) as u64
    }

    fn activity(&mut self) -> Activity {
        Activity::Running
    }

    /// Touches are reported as they come.
    fn read_input(&mut self, _: &mut Runner) {}

    #[cfg(feature = "link")]
    fn open_link(&mut self, _: &grapnel_runtime::Info) -> Result<grapnel_console::link::Connector> {
        crate::link::open()
    }
}
