//! The Vita, as the shared frame loop sees it.

use std::time::Instant;
use std::{fmt, mem};

use grapnel_console::files::{Folder, StdFolder};
use grapnel_console::unattended::CONFIG;
use grapnel_console::{Activity, Folders, Platform, Shortage};
use grapnel_gxm::Gxm;
use grapnel_gxm::console::Console;
use grapnel_hal::{Bytes, Pipelined};
use grapnel_runtime::audio::Output;
use grapnel_runtime::{PadLabels, Result, Runner};
use grapnel_scene::pack::Header;
use vitasdk_sys::*;

use crate::boot::{self, Stage};
use crate::input::Input;
use crate::{compiler, sound};

/// No pack that fits the console's heap is larger.
const LARGEST_PACK: usize = 96 << 20;

pub struct Vita {
    folders: Folders<StdFolder>,
    input: Input,
    start: Instant,
    is_unattended: bool,
}

impl Vita {
    pub fn new(id: &str) -> Self {
        // SAFETY: they take no pointers. These are the fastest clocks that a game may ask for.
        unsafe {
            scePowerSetArmClockFrequency(444);
            scePowerSetBusClockFrequency(222);
            scePowerSetGpuClockFrequency(222);
            scePowerSetGpuXbarClockFrequency(166);
        }
        let data = StdFolder(format!("ux0:data/{id}"));
        let is_unattended = data.has(CONFIG) == Ok(true);
        let folders = Folders { program: StdFolder("app0:".into()), reports: data.clone(), data };
        Self { folders, input: Input::start(), start: Instant::now(), is_unattended }
    }
}

impl Platform for Vita {
    type Folder = StdFolder;
    type Backend = Pipelined<Gxm<Console>>;

    const PAD: Option<PadLabels> = Some(PadLabels::SHAPES);

    fn folders(&self) -> Folders<StdFolder> {
        self.folders.clone()
    }

    fn show(&mut self, message: fmt::Arguments) {
        boot::show(&message);
    }

    fn pack_memory(&mut self, header: &Header) -> Result<Bytes, Shortage> {
        grapnel_console::heap_memory(header, LARGEST_PACK)
    }

    fn open_backend(&mut self) -> Result<Self::Backend> {
        boot::enter(Stage::Memory);
        let folders = self.folders();
        // SAFETY: the console goes straight to the backend, and `compiled` checks that a stored program is whole.
        let console = unsafe { Console::new(Box::new(move |source| compiler::compiled(source, &folders))) }?;
        Ok(Gxm::new(console)?)
    }

    fn start_sound(&mut self, output: Output) -> Result<(), &'static str> {
        // Sound is the last thing to start.
        boot::note(Stage::Playing);
        sound::start(output)
    }

    fn microseconds(&mut self) -> u64 {
        self.start.elapsed().as_micros() as u64
    }

    fn activity(&mut self) -> Activity {
        boot::sleep_if_stopped();
        if self.is_unattended {
            stay_awake();
        }
        if has_resumed() { Activity::Resumed } else { Activity::Running }
    }

    fn read_input(&mut self, runner: &mut Runner) {
        let (picture, _) = runner.screens();
        self.input.read(runner.controls(), grapnel_gxm::display_size(picture));
    }
}

/// Restarts the timers that dim the screen and put the console to sleep when no button is pressed.
pub fn stay_awake() {
    // SAFETY: it takes no pointers.
    unsafe { sceKernelPowerTick(SCE_KERNEL_POWER_TICK_DEFAULT) };
}

/// Takes the system's waiting events, and says whether one is the return from sleep or from the LiveArea.
fn has_resumed() -> bool {
    let mut has_resumed = false;
    // SAFETY: zero is valid for both structures, and each call fills one.
    unsafe {
        let (mut state, mut event): (SceAppMgrAppState, SceAppMgrSystemEvent) = mem::zeroed();
        // The events are counted first: asked for one when there is none, Vita3K reports a resumption.
        _sceAppMgrGetAppState(&mut state, size_of_val(&state) as u32, PSP2_SDK_VERSION);
        for _ in 0..state.systemEventNum {
            has_resumed |= sceAppMgrReceiveSystemEvent(&mut event) >= 0
                && event.systemEvent == SCE_APPMGR_SYSTEMEVENT_ON_RESUME as i32;
        }
    }
    has_resumed
}
