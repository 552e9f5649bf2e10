//! The backend's machine, over citro3d.

use std::rc::Rc;

use citro3d_sys as c3d;
use ctru::prelude::Gfx;
use ctru_sys as sys;
use grapnel_citro3d::*;
use grapnel_hal::{Bytes, Error, Pipelined, Result, Screen};

use crate::linear;

/// For `Screen::ALL`: the display, the eye, and how many of the target's columns it shows.
const OUTPUTS: [(sys::gfxScreen_t, sys::gfx3dSide_t, u16); 3] = [
    (sys::GFX_TOP, sys::GFX_LEFT, 400),
    (sys::GFX_TOP, sys::GFX_RIGHT, 400),
    (sys::GFX_BOTTOM, sys::GFX_LEFT, 320),
];
const TO_DISPLAY: u32 = c3d::GX_TRANSFER_IN_FORMAT(sys::GX_TRANSFER_FMT_RGBA8)
    | c3d::GX_TRANSFER_OUT_FORMAT(sys::GX_TRANSFER_FMT_RGB8);
/// `GX_CMDLIST_FLUSH`, which the bindings lack. Without it, ending a frame writes back all of linear memory.
const FLUSH_ONLY_THE_WORDS: u8 = 1 << 1;

/// Opens the citro3d backend on this console.
pub fn open(gfx: &Rc<Gfx>) -> Result<Pipelined<Citro3d<Console>>> {
    Citro3d::new(Console::new(gfx)?)
}

/// citro3d, with a target for each screen.
///
/// It runs whatever words it is given, so only the backend may drive it. [`open`] is the one way to make one, and
/// the backend lends it only immutably.
pub struct Console {
    targets: Vec<*mut c3d::C3D_RenderTarget>,
    /// The upper screen's count of refreshes when the last frame began.
    last_refresh: u32,
    /// Keeps the screens on.
    _gfx: Rc<Gfx>,
}

impl Console {
    fn new(gfx: &Rc<Gfx>) -> Result<Self> {
        // SAFETY: the screens are on. It fails if citro3d is running already.
        if !unsafe { c3d::C3D_Init(COMMAND_BUFFER_LEN) } {
            return Err(Error::Unavailable("there is too little memory for citro3d".into()));
        }
        let mut console = Self { targets: Vec::new(), last_refresh: 0, _gfx: Rc::clone(gfx) };
        let depth = c3d::C3D_DEPTHTYPE { __i: sys::GPU_RB_DEPTH24_STENCIL8.into() };
        for (display, eye, columns) in OUTPUTS {
            // SAFETY: citro3d is running, and the target is checked before it is used.
            unsafe {
                let target = c3d::C3D_RenderTargetCreate(
                    BUFFER.width as _,
                    BUFFER.height as _,
                    sys::GPU_RB_RGBA8,
                    depth,
                );
                if target.is_null() {
                    return Err(Error::Unavailable(
                        "there is too little video memory for the screens".into(),
                    ));
                }
                (*target).frameBuf.height = columns;
                c3d::C3D_RenderTargetSetOutput(target, display, eye, TO_DISPLAY);
                console.targets.push(target);
            }
        }
        // SAFETY: the screens are on. A frame with no right eye is still shown flat.
        unsafe { sys::gfxSet3D(true) };
        Ok(console)
    }

    /// A screen's buffers, at the size that they were made.
    fn frame_buffer(&self, screen: Screen) -> c3d::C3D_FrameBuf {
        // SAFETY: the targets last until `drop`.
        c3d::C3D_FrameBuf {
            height: BUFFER.height as u16,
            ..unsafe { (*self.targets[screen as usize]).frameBuf }
        }
    }

    /// Waits for the screens to refresh, unless they have shown the last frame already. Always waiting would halve
    /// the rate of a game whose frames are a little late.
    fn wait_for_screens(&mut self) {
        // SAFETY: citro3d is running, and none of these takes a pointer.
        unsafe {
            let mut screens = [sys::GFX_TOP, sys::GFX_BOTTOM].into_iter();
            if screens.any(|screen| sys::gspIsPresentPending(screen.into()))
                || c3d::C3D_FrameCounter(0) == self.last_refresh
            {
                c3d::C3D_FrameSync();
            }
            self.last_refresh = c3d::C3D_FrameCounter(0);
        }
    }

    /// # Safety
    /// Both must be `len` bytes of linear or video memory.
    unsafe fn copy(&mut self, from: *const u8, to: *mut u8, len: usize) {
        let raw = c3d::GX_TRANSFER_RAW_COPY(true);
        // SAFETY: the caller's.
        unsafe { c3d::C3D_SyncTextureCopy(from.cast_mut().cast(), 0, to.cast(), 0, len as u32, raw) };
        // That call also returns at once for the signal of an earlier frame's transfer.
        _ = self.wait();
    }
}

fn physical<T>(pointer: *const T) -> Address {
    // SAFETY: it only does arithmetic.
    unsafe { sys::osConvertVirtToPhys(pointer.cast()) }
}

impl Machine for Console {
    const MODELLED: bool = false;

    fn allocate(&mut self, len: usize) -> Result<Bytes, usize> {
        linear::allocate(len)
    }

    fn address(&self, bytes: &[u8]) -> Option<Address> {
        Some(physical(bytes.as_ptr())).filter(|&address| address >= MAIN_START)
    }

    fn write_back(&mut self, bytes: &[u8]) {
        linear::write_back(bytes);
    }

    fn copy_to_video(&mut self, bytes: &[u8]) -> Option<Address> {
        // SAFETY: the new block is as long as `bytes`, which the backend gives in linear memory.
        unsafe {
            let block = std::ptr::NonNull::new(sys::vramAlloc(bytes.len()))?.as_ptr();
            self.copy(bytes.as_ptr(), block.cast(), bytes.len());
            Some(physical(block))
        }
    }

    fn free_video(&mut self, address: Address) {
        // SAFETY: it looks the block up by its address.
        unsafe { sys::vramFree((address - sys::OS_VRAM_PADDR + sys::OS_VRAM_VADDR) as *mut _) };
    }

    fn buffers(&self, screen: Screen) -> Buffers {
        let buffers = self.frame_buffer(screen);
        Buffers { color: physical(buffers.colorBuf), depth: physical(buffers.depthBuf) }
    }

    fn run(&mut self, clears: [Option<u32>; 3], words: &[u32]) {
        assert!(words.len() <= MAX_WORDS);
        self.wait_for_screens();
        // SAFETY: the words fit the command buffer, which `C3D_FrameBegin` empties.
        unsafe {
            c3d::C3D_FrameBegin(0);
            for (screen, color) in Screen::ALL.into_iter().zip(clears) {
                if let Some(color) = color {
                    c3d::C3D_FrameBufClear(
                        &mut self.frame_buffer(screen),
                        c3d::C3D_CLEAR_ALL,
                        color,
                        FAR_DEPTH,
                    );
                    c3d::C3D_FrameDrawOn(self.targets[screen as usize]);
                }
            }
            sys::GPUCMD_AddRawCommands(words.as_ptr(), words.len() as u32);
            c3d::C3D_FrameEnd(FLUSH_ONLY_THE_WORDS);
        }
    }

    fn wait(&mut self) -> Result<()> {
        // SAFETY: citro3d is running. It waits only as a frame begins, and an empty one queues nothing.
        unsafe {
            c3d::C3D_FrameBegin(0);
            c3d::C3D_FrameEnd(FLUSH_ONLY_THE_WORDS);
        }
        Ok(())
    }

    fn read_colors(&mut self, screen: Screen, copy: &mut [u8]) {
        let copy = &mut copy[..BUFFER_LEN];
        // No line may be left in the cache, to hide the copy or to fall on it later.
        linear::write_back(copy);
        // SAFETY: both are `BUFFER_LEN` bytes, and the backend gives `copy` in linear memory.
        unsafe {
            self.copy(self.frame_buffer(screen).colorBuf.cast(), copy.as_mut_ptr(), copy.len());
            _ = sys::GSPGPU_InvalidateDataCache(copy.as_ptr().cast(), copy.len() as u32);
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        // SAFETY: it waits for the GPU, then frees the targets.
        unsafe { c3d::C3D_Fini() };
    }
}
