//! The game on a Nintendo 3DS.

mod card;
mod console;
mod linear;
mod pad;
mod sound;

use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;
use std::{fmt, ptr};

use ctru::prelude::{Apt, Gfx, Hid, KeyPad};
use ctru::services::gfx::{Screen, Swap};
use ctru::services::romfs::RomFS;
use grapnel_citro3d::SCREEN;
use grapnel_console::{player, text};
use grapnel_game::{Game, Setup};
use grapnel_hal::Device;
use grapnel_scene::Pack;

use self::sound::Speaker;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const PACK: &str = "romfs:/world.pack";

/// Whether the HOME Menu or sleep has come since the last frame.
static WAS_AWAY: AtomicBool = AtomicBool::new(false);

fn main() {
    std::panic::set_hook(Box::new(|panic| card::log(panic)));
    // This one logs, then shows the panic in the system's error dialog.
    ctru::set_panic_hook(true);
    let (apt, gfx) = (Apt::new().expect("the applet service"), Rc::new(Gfx::new().expect("the screens")));
    let mut hid = Hid::new().expect("the buttons");
    // SAFETY: it takes no pointers, and does nothing on an Old 3DS.
    unsafe { ctru_sys::osSetSpeedupEnable(true) };

    let ending = if card::has_new_cases() {
        let judge = "grapnel conform --backend citro3d --frames FOLDER";
        conform(&apt, &gfx).map(|()| Some(format!("All cases are drawn. Judge them with\n\n{judge}")))
    } else {
        play(&apt, &gfx, &mut hid).map(|()| None)
    };
    let words = ending.unwrap_or_else(|error| {
        card::log(&error);
        Some(format!("Grapnel has stopped.\n\n{error}"))
    });
    while let Some(words) =
        words.as_ref().filter(|_| apt.main_loop() && !hid.keys_down().contains(KeyPad::START))
    {
        show(&gfx, format_args!("{words}\n\nPress START to leave."));
        hid.scan_input();
    }
}

fn conform(apt: &Apt, gfx: &Rc<Gfx>) -> Outcome {
    Ok(player::play(&mut Device::new(console::open(gfx)?), &mut card::Cases(apt))?)
}

fn play(apt: &Apt, gfx: &Rc<Gfx>, hid: &mut Hid) -> Outcome {
    let pack = load(gfx).map_err(|cause| format!("{PACK}: {cause}"))?;
    let mut device = Device::new(console::open(gfx)?);
    let setup = Setup { storage: Box::new(card::Saves), can_quit: true, ..Setup::default() };
    let mut game = Game::new(pack, &mut device, setup)?;
    let mut speaker = Speaker::open(game.sound_rate());
    if speaker.is_none() {
        game.notify("There is no sound without the DSP firmware, 3ds/dspfirm.cdc.");
    }
    // SAFETY: the cookie is never freed, and the callback takes nothing.
    unsafe { ctru_sys::aptHook(Box::into_raw(Box::default()), Some(on_applet_event), ptr::null_mut()) };

    let start = Instant::now();
    while apt.main_loop() && !game.wants_quit() {
        if WAS_AWAY.swap(false, Relaxed) {
            game.suspend();
            game.redraw_all();
        }
        pad::read(hid, game.controls());
        game.set_stereo(ctru::os::current_3d_slider_state());
        game.update(start.elapsed());
        speaker.iter_mut().for_each(|speaker| speaker.fill(&game.sound()));
        let list = game.draw(&mut device)?;
        // This lowers the frame while the GPU draws the last one, then waits for that and for the display.
        device.submit(list)?;
    }
    game.suspend();
    Ok(())
}

extern "C" fn on_applet_event(event: ctru_sys::APT_HookType, _: *mut std::ffi::c_void) {
    if matches!(event, ctru_sys::APTHOOK_ONSUSPEND | ctru_sys::APTHOOK_ONSLEEP) {
        WAS_AWAY.store(true, Relaxed);
        sound::hush();
    }
}

/// Reads the whole pack into linear memory, where the GPU can draw from it.
fn load(gfx: &Gfx) -> Outcome<Pack> {
    let _romfs = RomFS::new()?;
    let mut file = File::open(PACK)?;
    let len = usize::try_from(file.metadata()?.len())?;
    let mut bytes = linear::allocate(len).map_err(|free| {
        format!(
            "it needs {} KiB of memory and {} KiB are free. Cook it for the n3ds profile.",
            len >> 10,
            free >> 10
        )
    })?;
    for (megabytes, chunk) in bytes.get_mut().unwrap_or_default().chunks_mut(1 << 20).enumerate() {
        show(gfx, format_args!("Grapnel\n\nLoading {}%", megabytes * 100 / len.div_ceil(1 << 20)));
        file.read_exact(chunk)?;
    }
    Ok(Pack::open(bytes)?)
}

/// Puts words on the upper screen, without the GPU.
fn show(gfx: &Gfx, words: fmt::Arguments) {
    let mut screen = gfx.top_screen.borrow_mut();
    // SAFETY: `Gfx::new` gives the screen three bytes a pixel, and nothing else draws while there is no `Console`.
    let pixels: &mut [[u8; 3]] =
        unsafe { std::slice::from_raw_parts_mut(screen.raw_framebuffer().ptr.cast(), SCREEN.area()) };
    pixels.fill([0; 3]);
    let ink = [text::INK.b, text::INK.g, text::INK.r];
    text::write(SCREEN, words, |x, y| pixels[((x + 1) * SCREEN.height - 1 - y) as usize] = ink);
    linear::write_back(pixels);
    screen.swap_buffers();
    gfx.wait_for_vblank();
}
