//! All of the 3DS shell that calls no system library, so that any machine can compile and test it. `grapnel-n3ds`
//! implements [`System`] with libctru, and calls [`run`].

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod input;
mod platform;
pub mod sound;
#[cfg(test)]
mod tests;

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::Display;

use grapnel_citro3d::SCREEN;
use grapnel_console::failure::{self, Page};
use grapnel_console::files::Folder;
use grapnel_console::{Ending, Folders, Platform, player};
use grapnel_hal::{Backend, Bytes, Device};
use grapnel_runtime::{Info, Program, Result};

use self::platform::N3ds;

/// The ticks of the system's clock in a second.
pub const TICKS_PER_SECOND: u64 = 268_111_856;

const WAY_OUT: &str = "Press START to leave.";

/// What the shell asks of the system.
pub trait System {
    /// A folder on the SD card or in the program's RomFS.
    type Folder: Folder;
    /// What draws.
    type Backend: Backend + 'static;
    /// The DSP.
    type Dsp: sound::Dsp;
    /// The older sound hardware.
    type Csnd: sound::Csnd;

    /// The folder at a path.
    fn folder(path: String) -> Self::Folder;

    /// Gives the HOME Menu and sleep their turn, and says whether the program may go on.
    fn may_go_on(&mut self) -> bool;

    /// Whether the HOME Menu or sleep has come since this was last asked.
    fn take_was_away(&mut self) -> bool;

    /// The system's clock.
    fn ticks(&self) -> u64;

    /// Reads every control.
    fn scan_input(&mut self) -> input::Reading;

    /// Lets `paint` fill the upper and the lower screen, and shows them. Each is in columns from the bottom left, of
    /// blue, green and red.
    fn paint_screens(&mut self, paint: impl FnOnce(&mut [[u8; 3]], &mut [[u8; 3]]));

    /// `len` bytes that the GPU can read, or else how many are free.
    fn allocate_linear(&mut self, len: usize) -> Result<Bytes, usize>;

    /// Opens the GPU.
    fn open_backend(&mut self) -> Result<Self::Backend>;

    /// Opens the DSP, if the card has its firmware.
    fn open_dsp(&mut self, rate: u32) -> Option<Self::Dsp>;

    /// Opens CSND.
    fn open_csnd(&mut self, rate: u32) -> Option<Self::Csnd>;
}

/// Runs a game, or draws the conformance cases if its folder has new ones. It returns when the program should end.
pub fn run<S: System>(program: Program, system: S) {
    let mut n3ds = N3ds::new(system, folders::<S>(&program.info));
    let outcome = play_or_draw_cases(program, &mut n3ds);
    n3ds.stop_sound();
    let words = match outcome {
        Ok(None) => return,
        Ok(Some(words)) => format!("{words}\n\n{WAY_OUT}"),
        Err(cause) => report::<S>(&program.info, &cause),
    };
    // START may be down already, if it led here.
    let mut was_down = true;
    while n3ds.system.may_go_on() {
        let is_down = n3ds.system.scan_input().keys & input::START != 0;
        if is_down && !was_down {
            break;
        }
        was_down = is_down;
        n3ds.show(format_args!("{words}"));
    }
}

/// Logs why a game has stopped, and returns the page that says so.
pub fn report<S: System>(info: &Info, cause: &dyn Display) -> String {
    let page = Page { info, folders: &folders::<S>(info), cause, way_out: WAY_OUT };
    failure::report(&page, SCREEN);
    page.to_string()
}

fn folders<S: System>(info: &Info) -> Folders<S::Folder> {
    let data = S::folder(data_path(info));
    Folders { program: S::folder("romfs:".into()), reports: data.clone(), data }
}

fn data_path(info: &Info) -> String {
    format!("/3ds/{}", info.id)
}

/// Returns anything that the player should be told afterwards.
fn play_or_draw_cases<S: System>(program: Program, n3ds: &mut N3ds<S>) -> Result<Option<String>> {
    let cases = S::folder(format!("{}/{}", data_path(&program.info), player::CASES));
    if player::has_new_cases(&cases) {
        let mut device = Device::new(n3ds.open_backend()?);
        player::play(&mut device, &cases, &cases, || n3ds.system.may_go_on())?;
        return Ok(Some(player::advice("citro3d", "n3ds")));
    }
    Ok(match grapnel_console::play(program, n3ds)? {
        Ending::Quit => None,
        Ending::Reported => Some("The run is over.".into()),
    })
}
