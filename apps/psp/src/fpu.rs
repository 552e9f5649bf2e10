//! FCR31, the floating-point unit's control register, of which each thread has its own.
//!
//! The firmware starts every thread with traps on for overflow, division by zero and invalid operations. Rust
//! expects an infinity or a NaN from those, so with traps on, ordinary code stops the console.

use core::arch::asm;

use crate::system::Shared;

/// The bits that choose behaviour: flush-to-zero, the five traps and the rounding mode. The rest record results.
const CONTROL_BITS: u32 = 0x0100_0f83;
const MOST_THREADS: usize = 16;

static THREADS: Shared<Report> = Shared::new(Report { registers: [None; MOST_THREADS], len: 0 });

/// The control bits of each thread's FCR31, in the order that the threads were made.
#[derive(Clone, Copy)]
pub struct Report {
    registers: [Option<u32>; MOST_THREADS],
    len: usize,
}

/// What every thread read from its FCR31 just before it began its work.
pub fn report() -> Report {
    THREADS.with(|report| *report)
}

impl Report {
    /// One for each thread, and `None` if that has yet to run.
    pub fn registers(&self) -> &[Option<u32>] {
        &self.registers[..self.len]
    }
}

/// A thread's place in the [`Report`].
#[derive(Clone, Copy)]
pub(crate) struct Slot(usize);

impl Slot {
    pub fn reserve() -> Self {
        let index = THREADS.with(|report| {
            let index = report.len;
            report.len = MOST_THREADS.min(index + 1);
            index
        });
        assert!(index < MOST_THREADS, "a program may have at most {MOST_THREADS} threads");
        Self(index)
    }

    /// Reads the calling thread's register into the report.
    pub fn record(self) {
        let bits: u32;
        // SAFETY: it only reads the register. The result is ready one instruction later.
        unsafe { asm!("cfc1 {}, $31", "nop", out(reg) bits, options(nomem, nostack)) };
        THREADS.with(|report| report.registers[self.0] = Some(bits & CONTROL_BITS));
    }
}

/// Gives the calling thread the arithmetic of every other target: no traps, rounding to nearest, and denormals.
/// Call it first wherever the firmware enters the program.
#[inline(always)]
pub(crate) fn clear() {
    // SAFETY: this is the floating-point environment that Rust assumes.
    unsafe { asm!("ctc1 $zero, $31", "nop", options(nostack)) };
}
