//! Fixed ticks from frames of any length.

use core::time::Duration;

use grapnel_sim::TICK_RATE;

/// One tick, in the units of [`Clock::owed`].
const TICK: u32 = 1_000_000;
/// A longer frame, in microseconds, slows the game rather than letting ticks pile up.
const LONGEST_FRAME: u32 = 200_000;
/// A frame longer than this, in microseconds, has missed a 60 Hz refresh.
const LATE_FRAME: u32 = 21_000;

pub(crate) struct Clock {
    last: Option<u64>,
    /// Microseconds that the last frame took.
    frame: u32,
    /// Time that no tick has covered, in millionths of a tick.
    owed: u32,
}

impl Clock {
    /// Starts half way between ticks, where the jitter of a 60 Hz screen never gives a frame two or none.
    pub const START: Self = Self { last: None, frame: 0, owed: TICK / 2 };

    /// Begins a frame at `now`, and gives the seconds since the last.
    pub fn begin_frame(&mut self, now: Duration) -> f32 {
        let now = now.as_micros() as u64;
        self.frame =
            now.saturating_sub(self.last.replace(now).unwrap_or(now)).min(LONGEST_FRAME.into()) as u32;
        self.frame as f32 * 1e-6
    }

    pub fn was_late(&self) -> bool {
        self.frame > LATE_FRAME
    }

    /// How many ticks this frame must run.
    pub fn take_ticks(&mut self) -> u32 {
        let owed = self.owed + self.frame * TICK_RATE;
        self.owed = owed % TICK;
        owed / TICK
    }

    /// How far the frame lies from the tick before the last to the last.
    pub fn between_ticks(&self) -> f32 {
        self.owed as f32 / TICK as f32
    }
}
