//! The game on a PSP.

#![no_std]
#![no_main]

extern crate alloc;

mod pad;
mod saves;
mod sound;
mod unattended;
mod world;

use alloc::boxed::Box;
use core::time::Duration;

use grapnel_game::{Error, Game, Setup};
use grapnel_ge::Ge;
use grapnel_hal::{Device, Pipelined};
use grapnel_psp::console::{self, Console};
use grapnel_psp::failure::fail;
use grapnel_psp::{config, system};

use self::unattended::Script;

type Psp = Device<Pipelined<Ge<Console>>>;

#[unsafe(no_mangle)]
fn grapnel_main() -> ! {
    let Err(error) = play();
    fail(error)
}

fn play() -> Result<core::convert::Infallible, Error> {
    let mut script = config::read(Script::new);
    let pack = world::load().unwrap_or_else(|cause| fail(format_args!("{}: {cause}", world::FILE)));
    let mut device = Device::new(console::open()?);
    let mode = script.as_ref().map(Script::mode).unwrap_or_default();
    let mut game =
        Game::new(pack, &mut device, Setup { mode, storage: Box::new(saves::Saves), ..Setup::default() })?;
    world::stream(game.scene());
    if let Some(script) = &mut script {
        script.prepare(&mut game, &mut device)?;
    }
    sound::start(game.sound_rate());
    pad::start();

    let (mut clock, mut last) = (Duration::ZERO, system::microseconds());
    loop {
        if system::take_resumed() {
            game.suspend();
            game.scene().retry_failed();
        }
        let now = system::microseconds();
        clock += Duration::from_micros(now.wrapping_sub(core::mem::replace(&mut last, now)).into());
        pad::read(game.controls());
        game.update(clock);
        sound::hear(game.sound());
        let updated = system::microseconds();
        let list = game.draw(&mut device)?;
        let drawn = system::microseconds();
        // This lowers the frame while the GE draws the last one, then waits for that and for the display.
        let stats = device.submit(list)?;
        if let Some(script) = &mut script {
            script.after_frame(&mut game, &mut device, stats, [now, updated, drawn])?;
        }
    }
}
