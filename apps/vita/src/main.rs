//! The game on a PS Vita. If the data folder holds `cases/index.txt`, it replays those captures instead.

mod boot;
mod compiler;
mod files;
mod input;
mod sound;

use std::error::Error;
use std::time::Instant;

use grapnel_game::{Game, Setup};
use grapnel_gxm::Gxm;
use grapnel_gxm::console::Console;
use grapnel_hal::{Device, Pipelined};
use grapnel_scene::Pack;
use vitasdk_sys::*;

use self::boot::Stage;
use self::files::{DATA, Folder};

const PACK: &str = "app0:world.pack";

/// newlib takes its whole heap at start-up: room for the pack, the game and the shader compiler.
#[used]
#[unsafe(export_name = "_newlib_heap_size_user")]
static HEAP_LEN: u32 = 128 << 20;

/// The shader compiler recurses deeply.
#[used]
#[unsafe(export_name = "sceUserMainThreadStackSize")]
static STACK_LEN: u32 = 2 << 20;

fn main() {
    boot::start();
    if let Err(cause) = run() {
        boot::fail(&cause);
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    // SAFETY: they take no pointers. These are the fastest clocks that a game may ask for.
    unsafe {
        scePowerSetArmClockFrequency(444);
        scePowerSetBusClockFrequency(222);
        scePowerSetGpuClockFrequency(222);
        scePowerSetGpuXbarClockFrequency(166);
    }
    let mut cases = Folder(format!("{DATA}/cases"));
    if cases.has("index.txt") && !cases.has("done") {
        grapnel_console::player::play(&mut open_device()?, &mut cases)?;
        boot::halt(
            "All cases are drawn. Copy the cases folder back, then run\n\ngrapnel conform --backend gxm --profile vita --frames FOLDER",
        );
    }

    boot::enter(Stage::Reading);
    let bytes = files::read(PACK).map_err(|error| format!("{PACK}: {error}"))?;
    boot::enter(Stage::Checking);
    let pack = Pack::open(bytes).map_err(|error| format!("{PACK}: {error}"))?;
    let mut device = open_device()?;
    boot::enter(Stage::Memory);
    let mut game =
        Game::new(pack, &mut device, Setup { storage: Box::new(Folder(DATA.into())), ..Setup::default() })?;
    let (cues, mut input) = (sound::start(game.sound_rate()), input::Input::start());

    boot::enter(Stage::Playing);
    let start = Instant::now();
    loop {
        if has_resumed() {
            game.suspend();
        }
        input.read(game.controls());
        game.update(start.elapsed());
        *cues.lock().expect("a panic stops the program") = game.sound();
        let list = game.draw(&mut device)?;
        device.submit(list)?;
    }
}

fn open_device() -> grapnel_hal::Result<Device<Pipelined<Gxm<Console>>>> {
    boot::enter(Stage::Memory);
    // SAFETY: the console goes straight to the backend, and `compiled` checks that a stored program is whole.
    Ok(Device::new(Gxm::new(unsafe { Console::new(Box::new(compiler::compiled)) }?)?))
}

/// Whether the game has come back from the home screen or from sleep since this was last asked.
fn has_resumed() -> bool {
    let mut event = SceAppMgrSystemEvent { systemEvent: 0, reserved: [0; 60] };
    // SAFETY: it fills one event, and returns at once if there is none.
    let status = unsafe { sceAppMgrReceiveSystemEvent(&mut event) };
    status >= 0 && event.systemEvent == SCE_APPMGR_SYSTEMEVENT_ON_RESUME as i32
}
