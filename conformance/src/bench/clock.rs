//! The clocks, and what can be learnt of the machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

#[cfg(unix)]
mod cpu {
    use std::time::Duration;

    use rustix::time::{ClockId, clock_gettime};

    pub fn thread() -> Duration {
        clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
    }

    pub fn other_threads() -> Duration {
        let process: Duration = clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default();
        process.saturating_sub(thread())
    }
}

/// Windows counts a thread's time in steps of 16 ms, so the clock on the wall stands in.
#[cfg(not(unix))]
mod cpu {
    use std::sync::LazyLock;
    use std::time::{Duration, Instant};

    pub fn thread() -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    pub fn other_threads() -> Duration {
        Duration::ZERO
    }
}

/// How long something took, in milliseconds.
#[derive(Clone, Copy)]
pub struct Elapsed {
    pub wall: f64,
    /// On the calling thread.
    pub cpu: f64,
}

/// Times `work`.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Elapsed) {
    // Reading this clock is when Linux notices that a thread's turn is over, and the switch is not part of `work`.
    cpu::thread();
    let cpu = cpu::thread();
    let wall = Instant::now();
    let result = work();
    let wall = milliseconds(wall.elapsed());
    (result, Elapsed { wall, cpu: milliseconds(cpu::thread().saturating_sub(cpu)) })
}

/// Milliseconds for which this program's other threads have worked. The system adds a thread's time when it stops.
pub fn other_threads_ms() -> f64 {
    milliseconds(cpu::other_threads())
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// Whether other programs take this thread's turns at a core.
pub fn is_busy() -> bool {
    /// Several of a scheduler's turns.
    const TRIAL: Duration = Duration::from_millis(10);
    let start = cpu::thread();
    let ((), elapsed) = timed(|| while cpu::thread().saturating_sub(start) < TRIAL {});
    elapsed.wall > elapsed.cpu * 1.1
}

/// The kind of processor, as exactly as the system names it. Times from two kinds cannot be compared.
pub fn processor_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model =
        info.lines().filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == "model name");
    let (system, architecture) = (std::env::consts::OS, std::env::consts::ARCH);
    format!("{}, {system}", model.map_or(architecture, |(_, name)| name.trim()))
}

/// Microseconds of CPU time for a fixed piece of work, which change only with the speed of the processor.
///
/// It has no loads and no hard branches, so what a frame leaves in the caches does not move it. A change here needs a
/// new format of baseline.
#[inline(never)]
pub fn calibration_us() -> f64 {
    let work = || {
        let mut lanes = black_box([1u64, 2, 3, 4, 5, 6]);
        for _ in 0..8000 {
            for lane in 0..6 {
                lanes[lane] = (lanes[lane] ^ lanes[(lane + 3) % 6]).rotate_left(7).wrapping_add(1);
            }
        }
        black_box(lanes)
    };
    timed(work).1.cpu * 1e3
}
