//! Replays the captures that `index.txt` names, and writes each one's frame beside it.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::{format, string::String, string::ToString};

use grapnel_ge::Ge;
use grapnel_hal::{Capture, Device, Image};
use grapnel_psp::config::Config;
use grapnel_psp::console::Console;
use grapnel_psp::failure::{self, fail};
use grapnel_psp::files::{self, File};
use grapnel_psp::system;

#[unsafe(no_mangle)]
fn grapnel_main() -> ! {
    let index = files::read_text("cases/index.txt")
        .unwrap_or_else(|error| fail(format_args!("cases/index.txt: {error}")));
    let mut backend = Ge::new(Console::default()).unwrap_or_else(|error| fail(error));
    if Config::read().get("clip") == Some("0") {
        backend = backend.without_clipping();
    }
    let mut device = Device::new(backend);
    // An emulator's runner collects files from the root.
    let folder = if Config::exists() { "ms0:" } else { "cases" };
    for name in index.split_whitespace() {
        let written = match draw(&mut device, name) {
            Ok(frame) => write_frame(&format!("{folder}/{name}.raw"), &frame),
            Err(cause) => files::write(&format!("{folder}/{name}.err"), cause.as_bytes()),
        };
        written.unwrap_or_else(|error| fail(format_args!("{name}: {error}")));
    }
    _ = files::write(&format!("{folder}/done"), &[]);
    failure::show(format_args!(
        "All cases are drawn. Press HOME to leave, then run\n\ngrapnel conform --backend ge --frames FOLDER"
    ));
    system::halt()
}

fn draw(device: &mut Device, name: &str) -> Result<Image, String> {
    let bytes = files::read(&format!("cases/{name}.cap")).map_err(|error| error.to_string())?;
    let capture = Capture::decode(&bytes).map_err(|error| error.to_string())?;
    drop(bytes);
    capture.draw(device).map_err(|error| error.to_string())
}

fn write_frame(name: &str, frame: &Image) -> Result<(), files::Error> {
    let file = File::create(name)?;
    file.write([frame.size().width, frame.size().height].map(u32::to_le_bytes).as_flattened())?;
    file.write(frame.bytes())
}
