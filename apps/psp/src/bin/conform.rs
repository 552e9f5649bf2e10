//! Replays the captures in `cases`, and writes each one's frame beside it.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::{format, string::String, string::ToString};

use grapnel_console::player::{self, Folder};
use grapnel_hal::{Bytes, Device};
use grapnel_psp::failure::{self, fail};
use grapnel_psp::{config, console, files, fpu, system};

/// Holds where the frames go.
struct Cases(&'static str);

impl Folder for Cases {
    fn read(&mut self, name: &str) -> Result<Bytes, String> {
        files::read(&format!("cases/{name}")).map_err(|error| error.to_string())
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        files::write(&format!("{}/{name}", self.0), bytes).map_err(|error| error.to_string())
    }
}

#[unsafe(no_mangle)]
fn grapnel_main() -> ! {
    let backend = console::open().unwrap_or_else(|error| fail(error));
    if config::read(|config| config.flag("clip")).flatten() == Some(false) {
        backend.stop_clipping();
    }
    // An emulator's runner collects files from the root.
    let mut cases = Cases(if config::exists() { "ms0:" } else { "cases" });
    let stats = format!(r#"{{"fcr31": {}}}"#, fpu::report());
    cases
        .write("stats.json", stats.as_bytes())
        .unwrap_or_else(|cause| fail(format_args!("stats.json: {cause}")));
    player::play(&mut Device::new(backend), &mut cases).unwrap_or_else(|cause| fail(cause));
    failure::show(format_args!(
        "All cases are drawn. Press HOME to leave, then run\n\ngrapnel conform --backend ge --profile psp --frames FOLDER"
    ));
    system::halt()
}
