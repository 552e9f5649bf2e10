//! The real machine under the GE backend.

use core::cell::Cell;
use core::ptr;
use core::sync::atomic::{AtomicU32, Ordering};

use grapnel_ge::{Address, Ge, Machine, STRIDE, VIDEO_LEN, VIDEO_START};
use grapnel_hal::{Error, Pipelined, Result};
use psp::sys::{self, DisplayPixelFormat, DisplaySetBufSync};

use crate::system::microseconds;

static OTHER_WORK: AtomicU32 = AtomicU32::new(0);
/// The microseconds of [`Console::idle`] that were spent waiting for the display.
#[cfg(feature = "link")]
pub(crate) static DISPLAY_WAIT: AtomicU32 = AtomicU32::new(0);

/// Runs another thread's share of a frame, so that its time is not taken for [`Console::idle`].
pub fn count_as_work(work: impl FnOnce()) {
    let start = microseconds();
    work();
    OTHER_WORK.fetch_add(microseconds().wrapping_sub(start), Ordering::Relaxed);
}

/// Opens the GE backend on this console.
pub fn open() -> Result<Pipelined<Ge<Console>>> {
    Ge::new(Console { idle: 0, blind: Cell::new(false), refused: None })
}

/// The GE and the display.
///
/// It runs whatever address it is given, so only the backend may drive it. [`open`] is the one way to make one, and
/// the backend lends it only immutably.
pub struct Console {
    /// Microseconds spent waiting for the GE and for the display.
    pub idle: u32,
    /// Keeps lists from the GE, for runs that only measure the CPU.
    pub blind: Cell<bool>,
    refused: Option<i32>,
}

/// Runs `copy` on video memory, through the mirror that bypasses the data cache.
pub(crate) fn with_video(address: Address, len: usize, copy: impl FnOnce(&mut [u8])) {
    let video = VIDEO_START..VIDEO_START + VIDEO_LEN;
    assert!(video.contains(&address) && len <= (video.end - address) as usize);
    // SAFETY: the range lies in video memory, which no Rust value occupies.
    copy(unsafe {
        core::slice::from_raw_parts_mut(ptr::with_exposed_provenance_mut(address as usize | 0x4000_0000), len)
    });
}

/// Displays a 5-6-5 frame buffer from the next vertical blank, and waits for that.
pub(crate) fn display(frame: Address) {
    let pixels = ptr::with_exposed_provenance(frame as usize);
    // SAFETY: the display only reads the buffer, which lies in video memory.
    unsafe {
        sys::sceDisplaySetFrameBuf(
            pixels,
            STRIDE as usize,
            DisplayPixelFormat::Psm5650,
            DisplaySetBufSync::NextFrame,
        );
        sys::sceDisplayWaitVblankStart();
    }
}

/// Waits until the GE has no list left.
pub(crate) fn wait_for_ge() {
    // SAFETY: it takes no pointers.
    unsafe { sys::sceGeDrawSync(0) };
}

impl Console {
    fn idly(&mut self, wait: impl FnOnce()) {
        let unworked = || microseconds().wrapping_sub(OTHER_WORK.load(Ordering::Relaxed));
        let start = unworked();
        wait();
        self.idle = self.idle.wrapping_add(unworked().wrapping_sub(start));
    }
}

impl Machine for Console {
    const MODELLED: bool = false;

    fn map(&mut self, start: *const u8, _: usize) -> Result<Address> {
        Ok(start.expose_provenance() as Address)
    }

    fn unmap(&mut self, _: Address) {}

    fn write_back(&mut self, _: Address, bytes: &[u8]) {
        /// Beyond this it is quicker to go through the cache than through the range.
        const CACHE_LEN: usize = 16 << 10;
        // SAFETY: the range is that of the slice, and writing back changes no value.
        unsafe {
            match bytes.len() {
                0 => {}
                len @ ..CACHE_LEN => sys::sceKernelDcacheWritebackRange(bytes.as_ptr().cast(), len as u32),
                _ => sys::sceKernelDcacheWritebackAll(),
            }
        }
    }

    fn write_video(&mut self, address: Address, bytes: &[u8]) {
        with_video(address, bytes.len(), |video| video.copy_from_slice(bytes));
    }

    fn read_video(&mut self, address: Address, bytes: &mut [u8]) {
        with_video(address, bytes.len(), |video| bytes.copy_from_slice(video));
    }

    fn run(&mut self, list: Address) {
        const NO_CALLBACK: i32 = -1;
        if self.blind.get() {
            return;
        }
        let words = ptr::with_exposed_provenance(list as usize);
        // SAFETY: only the backend can call this, and it keeps the list and all that it names in place until `wait`.
        let id = unsafe { sys::sceGeListEnQueue(words, ptr::null_mut(), NO_CALLBACK, ptr::null_mut()) };
        self.refused = (id < 0).then_some(id);
    }

    fn wait(&mut self) -> Result<()> {
        self.idly(wait_for_ge);
        self.refused
            .take()
            .map_or(Ok(()), |code| Err(Error::Device(alloc::format!("the GE refused a list: {code:#010x}"))))
    }

    fn show(&mut self, frame: Address) {
        #[cfg(feature = "link")]
        let before = self.idle;
        self.idly(|| display(frame));
        #[cfg(feature = "link")]
        DISPLAY_WAIT.fetch_add(self.idle.wrapping_sub(before), Ordering::Relaxed);
    }
}
