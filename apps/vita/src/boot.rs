//! A screen that the CPU draws, with a colour and a message for each stage of starting up.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use grapnel_console::failure::{self, Page};
use grapnel_console::files::{Folder, StdFolder};
use grapnel_console::{Folders, text};
use grapnel_gxm::api::{Address, Pool};
use grapnel_gxm::{SCREEN, console};
use grapnel_hal::Color;
use grapnel_runtime::Info;

/// A failure keeps its stage's colour, which tells the cause even where the words cannot be read.
#[derive(Clone, Copy)]
pub enum Stage {
    Starting,
    Reading,
    Memory,
    Shaders,
    Playing,
    Finished,
}

impl Stage {
    fn color(self) -> Color {
        match self {
            Self::Starting => Color::rgb(32, 32, 32),
            Self::Reading => Color::rgb(16, 28, 64),
            Self::Memory => Color::rgb(64, 48, 12),
            Self::Shaders => Color::rgb(52, 20, 64),
            Self::Playing => Color::rgb(72, 16, 16),
            Self::Finished => Color::rgb(16, 56, 32),
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Starting => "Starting",
            Self::Reading => "Reading the pack",
            Self::Memory => "Taking memory for the GPU",
            Self::Shaders => "Compiling shaders, which is done only once",
            Self::Playing => "Playing",
            Self::Finished => "Finished",
        }
    }
}

/// Writing the log takes a little of the heap, which may be what has run out.
const SPARE_LEN: usize = 64 << 10;

static STAGE: Mutex<Stage> = Mutex::new(Stage::Starting);
/// Two screens of CDRAM, of which the first is not on show.
static BUFFERS: Mutex<Option<[Address; 2]>> = Mutex::new(None);
static GAME: OnceLock<(Info, Folders<StdFolder>)> = OnceLock::new();
static SPARE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static HAS_STOPPED: AtomicBool = AtomicBool::new(false);

pub fn start(info: Info, folders: Folders<StdFolder>) {
    let len = (SCREEN.area() as u32 * 4).next_multiple_of(Pool::Video.granule());
    let buffers = console::allocate(Pool::Video, len * 2).ok().map(|first| [first, first + len]);
    _ = BUFFERS.lock().map(|mut held| *held = buffers);
    _ = SPARE.lock().map(|mut spare| spare.reserve(SPARE_LEN));
    _ = GAME.set((info, folders));
    std::panic::set_hook(Box::new(|panic| fail(panic)));
    // A failed allocation is no panic, and would end the program without a word.
    std::alloc::set_alloc_error_hook(|layout| {
        fail(&format_args!("too little memory: the heap has no room for {} more bytes", layout.size()))
    });
    enter(Stage::Starting);
}

/// Begins a stage, and says so on the screen.
pub fn enter(stage: Stage) {
    note(stage);
    show(&stage.words());
}

/// Begins a stage, and leaves the screen as it is. The log names the stage, in case the system ends the program
/// before it can say more.
pub fn note(stage: Stage) {
    _ = STAGE.lock().map(|mut current| *current = stage);
    if let Some((info, folders)) = GAME.get() {
        _ = folders.data.write(&failure::log_name(info), format!("{}\n", stage.words()).as_bytes());
    }
}

/// Shows and logs why the game has stopped.
pub fn fail(cause: &dyn Display) -> ! {
    // Reporting can fail in its turn, and must not then be tried again.
    let is_first = !HAS_STOPPED.swap(true, Ordering::Relaxed);
    let Some((info, folders)) = GAME.get().filter(|_| is_first) else { halt(cause) };
    _ = SPARE.lock().map(|mut spare| *spare = Vec::new());
    let page = Page { info, folders, cause, way_out: "Press the PS button to leave." };
    failure::report(&page, SCREEN);
    halt(&page)
}

/// Ends a run that has gone well. The log is left alone, since it may hold warnings.
pub fn finish(message: &dyn Display) -> ! {
    HAS_STOPPED.store(true, Ordering::Relaxed);
    _ = STAGE.lock().map(|mut current| *current = Stage::Finished);
    halt(message)
}

/// Never returns once any thread has failed or finished, so that no frame covers its message and no sound plays on.
pub fn sleep_if_stopped() {
    if HAS_STOPPED.load(Ordering::Relaxed) {
        sleep_for_good();
    }
}

/// Shows a message until the player closes the game.
fn halt(message: &dyn Display) -> ! {
    // Frames that were already queued would replace it, so it is shown again once they are through.
    show(message);
    std::thread::sleep(Duration::from_millis(200));
    show(message);
    sleep_for_good()
}

fn sleep_for_good() -> ! {
    loop {
        std::thread::sleep(Duration::from_secs(1));
    }
}

/// Shows a message on the stage's colour.
pub fn show(message: &dyn Display) {
    let (Ok(stage), Ok(mut buffers)) = (STAGE.lock().map(|stage| *stage), BUFFERS.lock()) else { return };
    let Some([hidden, shown]) = *buffers else { return };
    // SAFETY: the buffer holds a screen and is never freed, and the lock keeps other threads out of it.
    let pixels: &mut [Color] = unsafe {
        std::slice::from_raw_parts_mut(std::ptr::with_exposed_provenance_mut(hidden as usize), SCREEN.area())
    };
    pixels.fill(stage.color());
    text::write(SCREEN.mip(1), format_args!("{message}"), |x, y| {
        for row in [y * 2, y * 2 + 1] {
            pixels[(row * SCREEN.width + x * 2) as usize..][..2].fill(text::INK);
        }
    });
    // SAFETY: as above.
    unsafe { console::display(hidden, SCREEN) };
    *buffers = Some([shown, hidden]);
}
