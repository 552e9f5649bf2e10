//! A screen that the CPU draws, with a colour, a message and a log line for each stage of starting up.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::Write;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use grapnel_console::text;
use grapnel_gxm::api::{Address, Pool};
use grapnel_gxm::{SCREEN, console};
use grapnel_hal::Color;

use crate::files::DATA;

/// A failure keeps its stage's colour, which tells the cause even where the words cannot be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Starting,
    Reading,
    Checking,
    Memory,
    Shaders,
    Playing,
}

impl Stage {
    fn look(self) -> (Color, &'static str) {
        match self {
            Self::Starting => (Color::rgb(32, 32, 32), "Starting"),
            Self::Reading => (Color::rgb(16, 28, 64), "Reading the pack"),
            Self::Checking => (Color::rgb(12, 56, 56), "Checking the pack"),
            Self::Memory => (Color::rgb(64, 48, 12), "Taking memory for the GPU"),
            Self::Shaders => (Color::rgb(52, 20, 64), "Compiling shaders, which is done only once"),
            Self::Playing => (Color::rgb(72, 16, 16), "Playing"),
        }
    }
}

static STAGE: Mutex<Stage> = Mutex::new(Stage::Starting);
static PIXELS: OnceLock<Address> = OnceLock::new();
static LOG: OnceLock<File> = OnceLock::new();

pub fn start() {
    let len = (SCREEN.area() as u32 * 4).next_multiple_of(Pool::Video.granule());
    _ = console::allocate(Pool::Video, len).map(|pixels| PIXELS.set(pixels));
    _ = fs::create_dir_all(DATA);
    _ = File::create(format!("{DATA}/grapnel.log")).map(|file| LOG.set(file));
    std::panic::set_hook(Box::new(|panic| fail(panic)));
    enter(Stage::Starting);
}

pub fn enter(stage: Stage) {
    _ = STAGE.lock().map(|mut current| *current = stage);
    log(&stage.look().1);
    if stage != Stage::Playing {
        show(&stage.look().1);
    }
}

pub fn fail(cause: &dyn Display) -> ! {
    log(cause);
    halt(format_args!("Grapnel has stopped.\n\n{cause}\n\nThis is also in {DATA}/grapnel.log."))
}

/// Shows a message until the player closes the game.
pub fn halt(message: impl Display) -> ! {
    // Frames that were already queued would replace it, so it is shown again once they are through.
    show(&message);
    std::thread::sleep(Duration::from_millis(200));
    show(&message);
    loop {
        std::thread::sleep(Duration::from_secs(1));
    }
}

fn log(line: &dyn Display) {
    if let Some(mut file) = LOG.get() {
        _ = writeln!(file, "{line}");
    }
}

fn show(message: &dyn Display) {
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
