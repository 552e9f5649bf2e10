//! The system's services.

use std::ptr;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ctru::prelude::{Apt, Gfx, Hid};
use ctru::services::gfx::{Screen, Swap};
use ctru::services::romfs::RomFS;
use grapnel_citro3d::Citro3d;
use grapnel_console::files::StdFolder;
use grapnel_hal::{Bytes, Pipelined};
use grapnel_n3ds_core::input::Reading;
use grapnel_n3ds_core::{System, TICKS_PER_SECOND};
use grapnel_runtime::Result;

use crate::console::{self, Console};
use crate::{linear, sound};

const _: () = assert!(TICKS_PER_SECOND == ctru_sys::SYSCLOCK_ARM11 as u64);

/// Whether the HOME Menu or sleep has come since the last frame.
static WAS_AWAY: AtomicBool = AtomicBool::new(false);

pub struct Ctru {
    /// Keeps `romfs:` mounted. Without it, the pack is reported as missing.
    _romfs: Option<RomFS>,
    hid: Hid,
    gfx: Rc<Gfx>,
    apt: Apt,
}

impl Ctru {
    pub fn open() -> Self {
        let apt = Apt::new().expect("the applet service");
        let gfx = Rc::new(Gfx::new().expect("the screens"));
        // SAFETY: the first does nothing on an Old 3DS. The hook's cookie is never freed, and its callback takes nothing.
        unsafe {
            ctru_sys::osSetSpeedupEnable(true);
            ctru_sys::aptHook(Box::into_raw(Box::default()), Some(on_applet_event), ptr::null_mut());
        }
        Self { _romfs: RomFS::new().ok(), hid: Hid::new().expect("the buttons"), gfx, apt }
    }
}

extern "C" fn on_applet_event(event: ctru_sys::APT_HookType, _: *mut std::ffi::c_void) {
    if matches!(event, ctru_sys::APTHOOK_ONSUSPEND | ctru_sys::APTHOOK_ONSLEEP) {
        WAS_AWAY.store(true, Relaxed);
        sound::hush();
    }
}

impl System for Ctru {
    type Folder = StdFolder;
    type Backend = Pipelined<Citro3d<Console>>;
    type Dsp = sound::Dsp;
    type Csnd = sound::Csnd;

    fn folder(path: String) -> StdFolder {
        StdFolder(path)
    }

    fn may_go_on(&mut self) -> bool {
        self.apt.main_loop()
    }

    fn take_was_away(&mut self) -> bool {
        WAS_AWAY.swap(false, Relaxed)
    }

    fn ticks(&self) -> u64 {
        // SAFETY: it takes nothing.
        unsafe { ctru_sys::svcGetSystemTick() }
    }

    fn scan_input(&mut self) -> Reading {
        self.hid.scan_input();
        let mut c_stick = ctru_sys::circlePosition::default();
        // SAFETY: it fills one position, with zeros where there is no C-Stick.
        unsafe { ctru_sys::irrstCstickRead(&mut c_stick) };
        Reading {
            keys: self.hid.keys_held().bits(),
            circle_pad: self.hid.circlepad_position(),
            c_stick: (c_stick.dx, c_stick.dy),
            touch: self.hid.touch_position(),
            slider: ctru::os::current_3d_slider_state(),
        }
    }

    fn paint_screens(&mut self, paint: impl FnOnce(&mut [[u8; 3]], &mut [[u8; 3]])) {
        assert_eq!(Rc::strong_count(&self.gfx), 1, "the GPU is in use");
        let mut top = self.gfx.top_screen.borrow_mut();
        let mut bottom = self.gfx.bottom_screen.borrow_mut();
        let [upper, lower] = [top.raw_framebuffer(), bottom.raw_framebuffer()].map(|buffer| {
            // SAFETY: `Gfx::new` gives each screen three bytes a pixel, and nothing else draws while there is no `Console`.
            unsafe { std::slice::from_raw_parts_mut(buffer.ptr.cast(), buffer.width * buffer.height) }
        });
        paint(upper, lower);
        linear::write_back(upper);
        linear::write_back(lower);
        top.swap_buffers();
        bottom.swap_buffers();
        self.gfx.wait_for_vblank();
    }

    fn allocate_linear(&mut self, len: usize) -> Result<Bytes, usize> {
        linear::allocate(len)
    }

    fn open_backend(&mut self) -> Result<Self::Backend> {
        Ok(console::open(&self.gfx)?)
    }

    fn open_dsp(&mut self, rate: u32) -> Option<sound::Dsp> {
        sound::Dsp::open(rate)
    }

    fn open_csnd(&mut self, rate: u32) -> Option<sound::Csnd> {
        sound::Csnd::open(rate)
    }
}
