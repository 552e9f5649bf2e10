//! Threads, the clock, the HOME button and suspension.

use core::cell::RefCell;
use core::ffi::{CStr, c_void};
use core::ptr;
use core::sync::atomic::{AtomicBool, Ordering};

use psp::sys::{self, PowerInfo, SceUid, ThreadAttributes};

use crate::fpu;

/// A lower number runs first.
pub const MAIN_PRIORITY: i32 = 32;

static RESUMED: AtomicBool = AtomicBool::new(false);

/// A value that threads take turns with. There is one core, so holding off interrupts is a lock.
pub struct Shared<T>(RefCell<T>);

// SAFETY: `with` is the only access, and no other thread runs during it.
unsafe impl<T: Send> Sync for Shared<T> {}

impl<T> Shared<T> {
    /// Shares `value`.
    pub const fn new(value: T) -> Self {
        Self(RefCell::new(value))
    }

    /// Runs `brief`, which must not wait for anything.
    pub fn with<R>(&self, brief: impl FnOnce(&mut T) -> R) -> R {
        // SAFETY: the state that the first call returns goes back to the second.
        unsafe {
            let interrupts = sys::sceKernelCpuSuspendIntr();
            let result = brief(&mut self.0.borrow_mut());
            sys::sceKernelCpuResumeIntr(interrupts);
            result
        }
    }
}

/// A running thread.
#[derive(Clone, Copy)]
pub struct Thread(SceUid);

/// What a new thread is told.
struct Start {
    work: fn() -> !,
    slot: fpu::Slot,
}

impl Thread {
    /// Starts `work` on a thread of its own, with the FPU's traps off.
    pub fn spawn(name: &CStr, priority: i32, work: fn() -> !) -> Self {
        Self::with_stack(name, priority, 32 << 10, work)
    }

    /// As [`Self::spawn`], with a stack of `stack_len` bytes.
    #[expect(clippy::disallowed_methods, reason = "this is the one place that makes a thread")]
    pub(crate) fn with_stack(name: &CStr, priority: i32, stack_len: i32, work: fn() -> !) -> Self {
        extern "C" fn enter(_: usize, start: *mut c_void) -> i32 {
            fpu::clear();
            // SAFETY: `with_stack` passed a copy of this very type.
            let Start { work, slot } = unsafe { start.cast::<Start>().read_unaligned() };
            slot.record();
            work()
        }
        // The `psp` crate's `fminf` and `fmaxf` use the vector unit.
        let attributes = ThreadAttributes::USER | ThreadAttributes::VFPU;
        // SAFETY: the name is terminated, and the options may be null.
        let id = unsafe {
            sys::sceKernelCreateThread(
                name.as_ptr().cast(),
                enter,
                priority,
                stack_len,
                attributes,
                ptr::null_mut(),
            )
        };
        assert!(id.0 >= 0, "the system has no memory for a thread");
        let mut start = Start { work, slot: fpu::Slot::reserve() };
        // SAFETY: the kernel copies the argument before this returns.
        unsafe { sys::sceKernelStartThread(id, size_of::<Start>(), (&raw mut start).cast()) };
        Self(id)
    }

    /// Ends the thread's next [`sleep`], or the one that it is in.
    pub fn wake(self) {
        // SAFETY: it takes no pointers.
        unsafe { sys::sceKernelWakeupThread(self.0) };
    }
}

/// Waits for [`Thread::wake`].
pub fn sleep() {
    // SAFETY: it takes no arguments.
    unsafe { sys::sceKernelSleepThread() };
}

/// Lets threads of lower priority run for a millisecond.
pub fn yield_briefly() {
    delay(1000);
}

/// Lets other threads run for this many microseconds.
pub fn delay(microseconds: u32) {
    // SAFETY: it takes no pointers.
    unsafe { sys::sceKernelDelayThread(microseconds) };
}

/// Stops this thread. The HOME button still works.
pub fn halt() -> ! {
    loop {
        sleep();
    }
}

/// Microseconds since the console started, wrapping after 71 minutes.
pub fn microseconds() -> u32 {
    // SAFETY: it takes no arguments.
    unsafe { sys::sceKernelGetSystemTimeLow() }
}

/// Whether the console has woken from suspension since this was last asked.
pub fn take_resumed() -> bool {
    RESUMED.swap(false, Ordering::Relaxed)
}

pub(crate) fn init() {
    // SAFETY: it takes no pointers. These are the fastest clocks that Sony allows.
    unsafe { sys::scePowerSetClockFrequency(333, 333, 166) };
    Thread::spawn(c"callbacks", 17, serve_callbacks);
}

/// A callback runs on the thread that created it, while that thread waits. Nothing promises that it gets the
/// thread's FCR31, so each clears that again.
fn serve_callbacks() -> ! {
    extern "C" fn home(_: i32, _: i32, _: *mut c_void) -> i32 {
        fpu::clear();
        // SAFETY: it takes no arguments.
        unsafe { sys::sceKernelExitGame() };
        0
    }
    extern "C" fn power(_: i32, events: i32, _: *mut c_void) -> i32 {
        fpu::clear();
        RESUMED.fetch_or(events as u32 & PowerInfo::RESUME_COMPLETE.bits() != 0, Ordering::Relaxed);
        0
    }
    // SAFETY: the names are terminated, and the callbacks ignore their pointer.
    unsafe {
        sys::sceKernelRegisterExitCallback(sys::sceKernelCreateCallback(
            c"home".as_ptr().cast(),
            home,
            ptr::null_mut(),
        ));
        sys::scePowerRegisterCallback(
            0,
            sys::sceKernelCreateCallback(c"power".as_ptr().cast(), power, ptr::null_mut()),
        );
        loop {
            sys::sceKernelSleepThreadCB();
        }
    }
}
