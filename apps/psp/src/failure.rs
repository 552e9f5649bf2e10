//! Says what went wrong, on the screen and in a log, with no heap and no GE.

use core::fmt;
use core::panic::PanicInfo;

use grapnel_console::failure::{Page, report};
use grapnel_console::text;
use grapnel_ge::{SCREEN, STRIDE, VIDEO_START};
use psp::sys::{self, DisplayMode};

use crate::files::FOLDERS;
use crate::{console, system};

/// Turns the screen on, blank. The backend draws its first frame in the other buffer.
pub(crate) fn show_screen() {
    console::with_video(VIDEO_START, (STRIDE * SCREEN.height * 2) as usize, |video| {
        video.as_chunks_mut().0.fill(text::PAPER.swapped().to_rgb565().to_le_bytes());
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

/// Shows `cause`, writes it to the log beside the program, and waits for the HOME button.
pub fn fail(cause: impl fmt::Display) -> ! {
    let info = &crate::GRAPNEL_ENTRY.info;
    let page = Page { info, folders: &FOLDERS, cause: &cause, way_out: "Press HOME to leave." };
    show(format_args!("{page}"));
    report(&page, SCREEN);
    system::halt()
}

/// The `psp` crate has a handler that spins in silence, and a program may declare only one. This one takes
/// its symbol at link time instead.
#[rustc_std_internal_symbol]
fn rust_begin_unwind(panic: &PanicInfo) -> ! {
    fail(panic)
}

// Unlike a build script's argument, this one reaches the link of every program that depends on this crate.
#[link(kind = "link-arg", name = "--allow-multiple-definition", modifiers = "+verbatim")]
unsafe extern "C" {}
