//! A picture and a capture of a frame, in little more memory than the picture takes.

use alloc::{format, string::String, vec::Vec};

use grapnel_hal::{Color, Device};
use grapnel_runtime::anyhow::{Context, bail, ensure};
use grapnel_runtime::{Result, Runner};

use crate::files::{Buffered, Error, Folder};
use crate::png;

const LAST_NUMBER: u32 = 9999;

/// Returns the names of the PNG and the capture. After an error neither is left.
pub(crate) fn save(runner: &mut Runner, device: &mut Device, folder: &impl Folder) -> Result<[String; 2]> {
    // A failed allocation would end the game. Two pictures' worth also covers the copy of the list.
    let needed = 2 * runner.screens().0.area() * size_of::<Color>();
    ensure!(can_allocate(needed), "there is too little memory");

    let names = free_names(runner.info().id, folder)?;
    let written = write(runner, device, folder, &names);
    if written.is_err() {
        for name in &names {
            _ = folder.remove(name);
        }
    }
    written.map(|()| names)
}

/// Whether the heap has `len` bytes in one piece.
pub(crate) fn can_allocate(len: usize) -> bool {
    let mut block = Vec::<u8>::new();
    let outcome = block.try_reserve_exact(len);
    // The compiler may otherwise leave out an allocation that nothing uses, and take it to succeed.
    core::hint::black_box(&block);
    outcome.is_ok()
}

fn free_names(id: &str, folder: &impl Folder) -> Result<[String; 2]> {
    for number in 1..=LAST_NUMBER {
        let names = ["png", "capture"].map(|kind| format!("{id}-{number:03}.{kind}"));
        if !folder.has(&names[0])? && !folder.has(&names[1])? {
            return Ok(names);
        }
    }
    bail!("there are {LAST_NUMBER} already")
}

fn write(runner: &mut Runner, device: &mut Device, folder: &impl Folder, names: &[String; 2]) -> Result<()> {
    let [png_name, capture_name] = names;
    let list = runner.draw_all(device)?;
    device.submit(list)?;
    let capture = device.capture(list)?;
    write_file(folder, capture_name, |file| capture.write(|bytes| file.write(bytes)))?;
    let screens = capture.screens();
    drop(capture);
    let picture = device.picture(screens)?;
    write_file(folder, png_name, |file| png::write(&picture, |bytes| file.write(bytes)))
}

fn write_file<F: Folder>(
    folder: &F,
    name: &str,
    fill: impl FnOnce(&mut Buffered<F::File>) -> Result<(), Error>,
) -> Result<()> {
    let written = folder.create(name).and_then(|file| {
        let mut file = Buffered::new(file);
        fill(&mut file)?;
        file.flush()
    });
    written.with_context(|| String::from(name))
}
