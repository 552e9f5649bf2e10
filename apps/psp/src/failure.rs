//! Says what went wrong, on the screen and in a log, with no heap and no GE.

use core::fmt::{self, Write};
use core::panic::PanicInfo;

use grapnel_console::text;
use grapnel_ge::{SCREEN, STRIDE, VIDEO_START};
use grapnel_hal::Color;
use psp::sys::{self, DisplayMode};

use crate::files::{self, File};
use crate::{config, console, system};

const PAPER: Color = Color::rgb(24, 22, 28);

/// Turns the screen on, blank. The backend draws its first frame in the other buffer.
pub(crate) fn show_screen() {
    console::with_video(VIDEO_START, (STRIDE * SCREEN.height * 2) as usize, |video| {
        video.as_chunks_mut().0.fill(PAPER.swapped().to_rgb565().to_le_bytes());
    });
    // SAFETY: it takes no pointers.
    unsafe { sys::sceDisplaySetMode(DisplayMode::Lcd, SCREEN.width as usize, SCREEN.height as usize) };
    console::display(VIDEO_START);
}

/// Replaces the picture with a message.
pub fn show(message: fmt::Arguments) {
    console::wait_for_ge();
    show_screen();
    let ink = text::INK.swapped().to_rgb565().to_le_bytes();
    text::write(SCREEN, message, |x, y| {
        console::with_video(VIDEO_START + (y * STRIDE + x) * 2, 2, |pixel| pixel.copy_from_slice(&ink))
    });
}

/// Shows `cause`, writes it to `grapnel.log` beside the program, and waits for the HOME button.
pub fn fail(cause: impl fmt::Display) -> ! {
    show(format_args!(
        "Grapnel has stopped.\n\n{cause}\n\nThis is also in grapnel.log. Press HOME to leave."
    ));
    let log = |name| File::create(name).map(|file| writeln!(Log(file), "{cause}"));
    _ = log("grapnel.log");
    if config::exists() {
        _ = log("ms0:/grapnel.log");
        _ = write_screen();
        _ = files::write("ms0:/done", b"failed");
    }
    system::halt()
}

/// Saves the message's picture where an unattended run leaves its last frame.
fn write_screen() -> Result<(), files::Error> {
    let file = File::create("ms0:/frame.raw")?;
    (0..SCREEN.height).try_for_each(|y| {
        let mut row = [[0; 4]; SCREEN.width as usize];
        console::with_video(VIDEO_START + y * STRIDE * 2, row.len() * 2, |video| {
            for (pixel, &texel) in row.iter_mut().zip(video.as_chunks().0) {
                *pixel = Color::from_rgb565(u16::from_le_bytes(texel)).swapped().to_array();
            }
        });
        file.write(row.as_flattened())
    })
}

/// The `psp` crate has a handler that spins in silence, and a program may declare only one. This one takes
/// its symbol at link time instead.
#[rustc_std_internal_symbol]
fn rust_begin_unwind(panic: &PanicInfo) -> ! {
    fail(panic)
}

struct Log(File);

impl Write for Log {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes()).map_err(|_| fmt::Error)
    }
}
