//! Replays the captures in `cases`, and writes each one's frame beside it.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::string::ToString;

use grapnel_console::files::Folder as _;
use grapnel_console::player;
use grapnel_console::unattended::{self, STATS, json};
use grapnel_hal::Device;
use grapnel_psp::files::Folder;
use grapnel_psp::{Info, console, failure, fpu, system};
use grapnel_runtime::Result;
use grapnel_runtime::anyhow::Context;

grapnel_psp::entry!(Info::new("grapnel", "Grapnel conformance"), main);

fn main() -> ! {
    if let Err(error) = draw_cases() {
        failure::fail(error);
    }
    failure::show(format_args!("{}\n\nPress HOME to leave.", player::advice("ge", "psp")));
    system::halt()
}

fn draw_cases() -> Result<()> {
    let backend = console::open()?;
    let mut frames = Folder::Cases;
    if let Some(config) = unattended::read_config(&Folder::Program)? {
        // An emulator's runner collects files from the root.
        frames = Folder::Root;
        if config.flag("clip")? == Some(false) {
            backend.stop_clipping();
        }
    }
    let stats = json!({ "fcr31": fpu::report().registers() });
    frames.write(STATS, stats.to_string().as_bytes()).context(STATS)?;
    player::play(&mut Device::new(backend), &Folder::Cases, &frames, || true)
}
