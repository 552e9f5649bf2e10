//! Runs any Grapnel game on a PS Vita. `GAME package vita` writes a crate whose whole `main.rs` is:
//!
//! ```ignore
//! grapnel_vita::main!(coins::Coins);
//! ```
//!
//! That crate needs VitaSDK, this crate's `[profile.release]`, and `--target armv7-sony-vita-newlibeabihf
//! -Zbuild-std=std,panic_abort`. Its ELF must not be stripped before `vita-elf-create` reads it, since that finds the
//! size of the stack by the symbol `sceUserMainThreadStackSize`. The pack goes in the VPK as `world.pack`.
//!
//! If the game's data folder holds `cases/index.txt`, the program replays those captures instead of playing.

#![feature(alloc_error_hook)]

mod boot;
mod compiler;
mod input;
mod platform;
mod sound;

use grapnel_console::{Platform, player};
use grapnel_hal::Device;
pub use grapnel_runtime::Program;
use grapnel_runtime::Result;

use self::platform::Vita;

/// newlib takes its whole heap at start-up: room for the pack, the game and the shader compiler.
#[doc(hidden)]
pub const HEAP_LEN: u32 = 128 << 20;
/// The shader compiler recurses deeply.
#[doc(hidden)]
pub const STACK_LEN: u32 = 2 << 20;

/// Makes a program of an [`App`](grapnel_runtime::App), given its type.
#[macro_export]
macro_rules! main {
    ($app:ty) => {
        // No code names these, so they are the program's own: a linker may leave out a library's.
        #[used]
        #[unsafe(export_name = "_newlib_heap_size_user")]
        static HEAP_LEN: u32 = $crate::HEAP_LEN;

        #[used]
        #[unsafe(export_name = "sceUserMainThreadStackSize")]
        static STACK_LEN: u32 = $crate::STACK_LEN;

        fn main() {
            $crate::run($crate::Program::of::<$app>())
        }
    };
}

/// Runs a game until the player closes it. Use [`main!`], which also asks for the memory that this needs.
#[doc(hidden)]
pub fn run(program: Program) -> ! {
    let mut vita = Vita::new(program.info.id);
    boot::start(program.info, vita.folders());
    match play_or_draw_cases(program, &mut vita) {
        Ok(words) => boot::finish(&words),
        Err(cause) => boot::fail(&cause),
    }
}

/// Returns what to tell the player afterwards.
fn play_or_draw_cases(program: Program, vita: &mut Vita) -> Result<String> {
    let cases = vita.folders().data.child(player::CASES);
    if player::has_new_cases(&cases) {
        let mut device = Device::new(vita.open_backend()?);
        boot::note(boot::Stage::Playing);
        player::play(&mut device, &cases, &cases, || {
            platform::stay_awake();
            true
        })?;
        return Ok(player::advice("gxm", "vita"));
    }
    boot::enter(boot::Stage::Reading);
    grapnel_console::play(program, vita)?;
    Ok("The run is over.".into())
}
