//! The game on an iPod touch. `app/main.m` owns the view, the display link and the touches, and calls the
//! functions here, all on the main thread and with its GL context current. `app/grapnel.h` declares them.

mod files;
mod sound;

use std::cell::RefCell;
use std::error::Error;
use std::ffi::{CStr, CString, c_char, c_void};
use std::num::NonZeroU32;
use std::time::Duration;

use grapnel_game::{Game, Setup};
use grapnel_gles2::{Gles2, glow};
use grapnel_hal::{Device, Placement, Screen, Size, glam::Vec2};

use self::sound::Speaker;

unsafe extern "C" {
    fn grapnel_find_gl(name: *const c_char) -> *const c_void;
    /// Shows a message until the player leaves.
    fn grapnel_alert(words: *const c_char);
}

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Shell {
    game: Game,
    device: Device<Gles2>,
    /// Without one the game is silent.
    speaker: Option<Speaker>,
}

thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "the lint misses `const` on pthread keys")]
    static SHELL: RefCell<Option<Shell>> = const { RefCell::new(None) };
}

/// Runs `job` on the game, if there is one. An error ends it.
fn with(job: impl FnOnce(&mut Shell) -> Outcome) {
    if let Some(Err(error)) = SHELL.with_borrow_mut(|shell| shell.as_mut().map(job)) {
        SHELL.set(None);
        alert(&*error);
    }
}

fn alert(error: &dyn Error) {
    let words = CString::new(error.to_string()).unwrap_or_default();
    // SAFETY: the words are a C string, and are copied.
    unsafe { grapnel_alert(words.as_ptr()) };
}

/// Opens the pack, and the saves in a folder.
///
/// # Safety
///
/// Both are UTF-8 C strings, and an ES 2.0 context is current during this call and every later one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn grapnel_start(pack: *const c_char, saves: *const c_char) {
    // SAFETY: the caller's promise.
    let [pack, saves] = [pack, saves].map(|path| unsafe { CStr::from_ptr(path) }.to_string_lossy());
    let start = || -> Outcome<Shell> {
        let pack = files::read_pack(&pack).map_err(|cause| format!("world.pack: {cause}"))?;
        // SAFETY: the caller's promise, and `dlsym` gives the named function or null.
        let mut device = Device::new(unsafe { Gles2::load(|name| grapnel_find_gl(name.as_ptr())) }?);
        let storage = Box::new(files::Saves(saves.as_ref().into()));
        let game = Game::new(pack, &mut device, Setup { storage, ..Setup::default() })?;
        Ok(Shell { game, device, speaker: None })
    };
    match start() {
        Ok(shell) => SHELL.set(Some(shell)),
        Err(error) => alert(&*error),
    }
}

/// Draws the frame for a time in seconds into a framebuffer of this size.
#[unsafe(no_mangle)]
pub extern "C" fn grapnel_frame(seconds: f64, framebuffer: u32, width: u32, height: u32) {
    with(|Shell { game, device, speaker }| {
        game.update(Duration::try_from_secs_f64(seconds)?);
        speaker.iter().for_each(|speaker| speaker.hear(game.sound()));
        let list = game.draw(device)?;
        device.submit(list)?;
        let (framebuffer, size) = (NonZeroU32::new(framebuffer), Size::new(width, height));
        Ok(device.backend_mut().present(
            framebuffer.map(glow::NativeFramebuffer),
            size,
            &[Placement::main(size)],
        )?)
    });
}

/// Reports a finger, in the points of a view of this size.
#[unsafe(no_mangle)]
pub extern "C" fn grapnel_touch(id: usize, x: f32, y: f32, width: u32, height: u32, lifted: bool) {
    with(|Shell { game, .. }| {
        let picture = game.screens().0;
        let shown = Placement::main(Size::new(width, height)).fitted(picture);
        let at =
            Vec2::new(x - shown.x as f32, y - shown.y as f32) * picture.to_vec2() / shown.size().to_vec2();
        game.controls().touch(id as u64, Screen::Main, at);
        if lifted {
            game.controls().lift(id as u64);
        }
        Ok(())
    });
}

/// Starts the sound, or stops it, pauses and keeps the settings. A call or an alarm ends an audio queue, so
/// each return to the front makes a new one.
#[unsafe(no_mangle)]
pub extern "C" fn grapnel_set_active(active: bool) {
    with(|Shell { game, speaker, .. }| {
        *speaker = active.then(|| Speaker::open(game.sound_rate())).flatten();
        if !active {
            game.suspend();
        }
        Ok(())
    });
}
