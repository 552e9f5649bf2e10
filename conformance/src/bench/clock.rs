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
    let model = info.lines().filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == "model name");
    let (system, architecture) = (std::env::consts::OS, std::env::consts::ARCH);
    format!("{}, {system}", model.map_or(architecture, |(_, name)| name.trim()))
}

/// A fixed piece of work, whose time changes only with the speed of the processor.
///
/// Like a frame, it mixes arithmetic, branches and loads. It uses no other code, so no change elsewhere moves it. A
/// change here needs a new format of baseline.
pub struct Calibration {
    points: Vec<[f32; 4]>,
    big: Vec<u32>,
}

impl Calibration {
    pub fn new() -> Self {
        let mut state = 1u32;
        let mut random = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 8) as f32 / 8_388_608.0 - 1.0
        };
        let points = (0..512).map(|_| [random(), random(), random(), random().abs() * 0.1]).collect();
        Self { points, big: (0..1 << 16).map(|_| (random().abs() * 65535.0) as u32).collect() }
    }

    /// Microseconds of CPU time.
    pub fn run(&self) -> [f64; 4] {
        let time = |work: &dyn Fn() -> u32| {
            // The first run fills the caches, so that what the frame left in them does not count.
            black_box(work());
            timed(|| black_box(work())).1.cpu * 1e3
        };
        [time(&|| self.cull()), time(&|| self.chain()), time(&|| self.loads()), time(&|| self.wide())]
    }

    #[inline(never)]
    fn cull(&self) -> u32 {
        let mut counts = [0u32; 64];
        for turn in 0..12 {
            let [x, y, z] = black_box([0.6, 0.1 * turn as f32 - 0.6, 0.5]);
            for &[px, py, pz, radius] in black_box(&self.points) {
                let depth = px * x + py * y + pz * z + 2.0;
                let across = (px * z - pz * x) / depth;
                if across.abs() < 0.25 + radius {
                    counts[(depth * 16.0) as usize % 64] += 1;
                }
            }
        }
        black_box(counts)[0]
    }

    #[inline(never)]
    fn chain(&self) -> u32 {
        (0..8000).fold(black_box(1u32), |s, _| (s ^ s >> 7).wrapping_mul(1_664_525))
    }

    #[inline(never)]
    fn loads(&self) -> u32 {
        let big = black_box(&self.big);
        big[..16384].iter().fold(0u32, |sum, &at| sum.rotate_left(1) ^ big[at as usize])
    }

    #[inline(never)]
    fn wide(&self) -> u32 {
        let mut s = black_box([1u64, 2, 3, 4, 5, 6]);
        for _ in 0..8000 {
            for k in 0..6 {
                s[k] = (s[k] ^ s[(k + 3) % 6]).rotate_left(7).wrapping_add(k as u64 + 1);
            }
        }
        s.iter().fold(0, |a, b| a ^ *b as u32)
    }
}
