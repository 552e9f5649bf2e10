//! A screen that the CPU draws, with a colour and a message for each stage of starting up.

use std::fmt::Display;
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
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Starting,
    Reading,
    Memory,
    Shaders,
    Playing,
}

impl Stage {
    fn look(self) -> (Color, &'static str) {
        match self {
            Self::Starting => (Color::rgb(32, 32, 32), "Starting"),
            Self::Reading => (Color::rgb(16, 28, 64), "Reading the pack"),
            Self::Memory => (Color::rgb(64, 48, 12), "Taking memory for the GPU"),
            Self::Shaders => (Color::rgb(52, 20, 64), "Compiling shaders, which is done only once"),
            Self::Playing => (Color::rgb(72, 16, 16), "Playing"),
        }
    }
}

static STAGE: Mutex<Stage> = Mutex::new(Stage::Starting);
static PIXELS: OnceLock<Address> = OnceLock::new();
static GAME: OnceLock<(Info, Folders<StdFolder>)> = OnceLock::new();

pub fn start(info: Info, folders: Folders<StdFolder>) {
    let len = (SCREEN.area() as u32 * 4).next_multiple_of(Pool::Video.granule());
    _ = console::allocate(Pool::Video, len).map(|pixels| PIXELS.set(pixels));
    _ = GAME.set((info, folders));
    std::panic::set_hook(Box::new(|panic| fail(panic)));
    enter(Stage::Starting);
}

/// The log names the stage, in case the system ends the program before it can say more.
pub fn enter(stage: Stage) {
    _ = STAGE.lock().map(|mut current| *current = stage);
    let words = stage.look().1;
    if let Some((info, folders)) = GAME.get() {
        _ = folders.data.write(&failure::log_name(info), format!("{words}\n").as_bytes());
    }
    if stage != Stage::Playing {
        show(&words);
    }
}

pub fn fail(cause: &dyn Display) -> ! {
    let Some((info, folders)) = GAME.get() else { halt(cause) };
    let page = Page { info, folders, cause, way_out: "Press the PS button to leave." };
    failure::report(&page, SCREEN);
    halt(&page)
}

/// Shows a message until the player closes the game.
pub fn halt(message: &dyn Display) -> ! {
    // Frames that were already queued would replace it, so it is shown again once they are through.
    show(message);
    std::thread::sleep(Duration::from_millis(200));
    show(message);
    loop {
        std::thread::sleep(Duration::from_secs(1));
    }
}

pub fn show(message: &dyn Display) {
    let (Some(&address), Ok(stage)) = (PIXELS.get(), STAGE.lock()) else { return };
    // SAFETY: the block holds a screen and is never freed, and the lock keeps other threads out of it.
    let pixels: &mut [Color] = unsafe {
        std::slice::from_raw_parts_mut(std::ptr::with_exposed_provenance_mut(address as usize), SCREEN.area())
    };
    pixels.fill(stage.look().0);
    text::write(SCREEN.mip(1), format_args!("{message}"), |x, y| {
        for row in [y * 2, y * 2 + 1] {
            pixels[(row * SCREEN.width + x * 2) as usize..][..2].fill(text::INK);
        }
    });
    // SAFETY: as above.
    unsafe { console::display(address) };
}
