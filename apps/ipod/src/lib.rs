//! Runs any Grapnel game on an iPod touch. `GAME package ipod` writes a `staticlib` crate whose whole source is:
//!
//! ```ignore
//! grapnel_ipod::main!(coins::Coins);
//! ```
//!
//! That crate needs Rust 1.96 with `rust-src` and `RUSTC_BOOTSTRAP=1`, this crate's `.cargo/config.toml`, which names
//! the target and builds `std` for it, and this crate's `[profile.release]`.
//!
//! The library is linked with `app/main.m`, which owns the view, the display link and the touches. That calls the
//! functions here, all on the main thread and with its GL context current. `app/grapnel.h` declares them.

#[cfg(feature = "link")]
mod link;
mod platform;
mod sound;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::num::NonZeroU32;

use grapnel_console::failure::{self, Page};
use grapnel_console::files::StdFolder;
use grapnel_console::{Folders, Platform, Running, Session};
use grapnel_gles2::glow;
use grapnel_hal::{Placement, Screen, Size, glam::Vec2};
pub use grapnel_runtime::Program;
use grapnel_runtime::{Error, Info, Result};

use self::platform::Ipod;

const SCREEN: Size = Size::new(480, 320);

/// Makes the app's library of an [`App`](grapnel_runtime::App), given its type.
#[macro_export]
macro_rules! main {
    ($app:ty) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn grapnel_start(
            bundle: *const ::core::ffi::c_char,
            documents: *const ::core::ffi::c_char,
        ) {
            // SAFETY: `main.m` keeps the promises that this asks for.
            unsafe { $crate::start($crate::Program::of::<$app>(), bundle, documents) }
        }
    };
}

unsafe extern "C" {
    /// Shows a message until the player leaves.
    fn grapnel_alert(words: *const c_char);
}

struct Shell {
    game: Running<Ipod>,
    info: Info,
    ipod: Ipod,
}

thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "the lint misses `const` on pthread keys")]
    static SHELL: RefCell<Option<Shell>> = const { RefCell::new(None) };
}

/// Runs `job` on the game, if there is one. An error ends it.
fn with(job: impl FnOnce(&mut Shell) -> Result<()>) {
    let Some(Err(error)) = SHELL.with_borrow_mut(|shell| shell.as_mut().map(job)) else { return };
    if let Some(Shell { info, ipod, .. }) = SHELL.take() {
        fail(&info, &ipod, &error);
    }
}

/// The same on the player's session, unless the link has put that aside.
fn with_session(job: impl FnOnce(&mut Session<Ipod>, &Ipod) -> Result<()>) {
    with(|Shell { game, ipod, .. }| game.session().map_or(Ok(()), |session| job(session, ipod)));
}

fn fail(info: &Info, ipod: &Ipod, cause: &Error) {
    let page = Page { info, folders: &ipod.folders(), cause, way_out: "Press the Home button to leave." };
    failure::report(&page, SCREEN);
    alert(&page.to_string());
}

fn alert(words: &str) {
    let words = CString::new(words).unwrap_or_default();
    // SAFETY: the words are a C string, and are copied.
    unsafe { grapnel_alert(words.as_ptr()) };
}

/// Starts a game, with its pack in one folder and its saves in another.
///
/// # Safety
///
/// Both are UTF-8 C strings, and an ES 2.0 context is current during this call and every later one.
#[doc(hidden)]
pub unsafe fn start(program: Program, bundle: *const c_char, documents: *const c_char) {
    // SAFETY: the caller's promise.
    let [bundle, data] =
        [bundle, documents].map(|path| StdFolder(unsafe { CStr::from_ptr(path) }.to_string_lossy().into()));
    // SAFETY: the caller's promise.
    let mut ipod = unsafe { Ipod::new(Folders { program: bundle, reports: data.clone(), data }) };
    match Running::start(program, &mut ipod) {
        Ok(game) => SHELL.set(Some(Shell { game, info: program.info, ipod })),
        Err(error) => fail(&program.info, &ipod, &error),
    }
}

/// Draws the frame for a time in seconds into a framebuffer of this size.
#[unsafe(no_mangle)]
extern "C" fn grapnel_frame(seconds: f64, framebuffer: u32, width: u32, height: u32) {
    let mut ending = None;
    with(|Shell { game, ipod, .. }| {
        ipod.begin_frame(seconds);
        ending = game.frame(ipod)?;
        let Some(device) = game.device() else { return Ok(()) };
        let framebuffer = NonZeroU32::new(framebuffer).map(glow::NativeFramebuffer);
        let size = Size::new(width, height);
        Ok(device.backend_mut().present(framebuffer, size, &[Placement::main(size)])?)
    });
    if ending.is_some() {
        SHELL.set(None);
        alert("The run is over.");
    }
}

/// Reports a finger, in the points of a view of this size.
#[unsafe(no_mangle)]
extern "C" fn grapnel_touch(id: usize, x: f32, y: f32, width: u32, height: u32, lifted: bool) {
    with_session(|Session { runner, .. }, _| {
        let picture = runner.screens().0;
        let shown = Placement::main(Size::new(width, height)).fitted(picture);
        let at =
            Vec2::new(x - shown.x as f32, y - shown.y as f32) * picture.to_vec2() / shown.size().to_vec2();
        runner.controls().touch(id as u64, Screen::Main, at);
        if lifted {
            runner.controls().lift(id as u64);
        }
        Ok(())
    });
}

/// Saves a picture and a capture in Documents. The fingers that asked for it are forgotten.
#[unsafe(no_mangle)]
extern "C" fn grapnel_screenshot() {
    with_session(|session, ipod| {
        session.runner.controls().release_all();
        session.save_screenshot(ipod);
        Ok(())
    });
}

/// Starts the sound, or stops it, pauses and keeps the settings.
#[unsafe(no_mangle)]
extern "C" fn grapnel_set_active(active: bool) {
    with(|Shell { game, ipod, .. }| {
        ipod.set_audible(active);
        game.session()
            .filter(|_| !active)
            .map_or(Ok(()), |session| session.runner.suspend(&mut session.device))
    });
}
