//! Says why a game has stopped, on the screen and in a log. It takes no heap, since that may be what ran out.

use core::fmt::{self, Display, Write};

use arrayvec::ArrayString;
use grapnel_hal::Size;
use grapnel_runtime::Info;

use crate::files::{Error, File, Folder};
use crate::unattended::{CONFIG, DONE, FRAME};
use crate::{Folders, text};

/// How many pixels of the page are written to a file at once.
const SPAN: usize = 1024;

/// The name of a game's log.
pub fn log_name(info: &Info) -> ArrayString<40> {
    let mut name = ArrayString::new();
    // An id has at most 32 letters.
    _ = write!(name, "{}.log", info.id);
    name
}

/// What the player sees after a failure.
pub struct Page<'a, F> {
    /// The game that has stopped.
    pub info: &'a Info,
    /// Where its files are.
    pub folders: &'a Folders<F>,
    /// What went wrong.
    pub cause: &'a dyn Display,
    /// A sentence that says how to leave.
    pub way_out: &'a str,
}

impl<F: Folder> Display for Page<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { info, folders, cause, way_out } = self;
        write!(f, "{} has stopped.\n\n{cause:#}\n\n", info.title)?;
        write!(f, "This is also in {}, in {}. {way_out}", log_name(info), folders.data)
    }
}

/// Writes the cause to the log. An unattended run also gets the log, the page as its frame on a screen of `size`,
/// and `done`. If the card fails too, the screen is all that is left, so errors are ignored.
pub fn report<F: Folder>(page: &Page<F>, size: Size) {
    let Folders { data, reports, .. } = page.folders;
    write_log(page, data);
    if data.has(CONFIG) == Ok(true) {
        write_log(page, reports);
        _ = reports.create(FRAME).and_then(|file| write_picture(file, page, size));
        _ = reports.write(DONE, b"failed");
    }
}

pub(crate) fn write_log<F: Folder>(page: &Page<F>, folder: &F) {
    if let Ok(file) = folder.create(&log_name(page.info)) {
        _ = writeln!(Text(file), "{:#}", page.cause);
    }
}

fn write_picture(mut file: impl File, page: &dyn Display, size: Size) -> Result<(), Error> {
    for start in (0..size.area()).step_by(SPAN) {
        let mut pixels = [text::PAPER.to_array(); SPAN];
        let pixels = &mut pixels[..SPAN.min(size.area() - start)];
        text::write(size, format_args!("{page}"), |x, y| {
            if let Some(pixel) = pixels.get_mut(((y * size.width + x) as usize).wrapping_sub(start)) {
                *pixel = text::INK.to_array();
            }
        });
        file.write(pixels.as_flattened())?;
    }
    Ok(())
}

struct Text<F>(F);

impl<F: File> Write for Text<F> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes()).map_err(|_| fmt::Error)
    }
}
