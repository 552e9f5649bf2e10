//! Replays the captures that `grapnel conform --export` wrote, for `grapnel conform --frames` to judge.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use grapnel_hal::{Bytes, Capture, Device};

/// The folder of cases. An error is its cause, in words.
pub trait Folder {
    /// Reads a whole file.
    fn read(&mut self, name: &str) -> Result<Bytes, String>;
    /// Writes a whole file.
    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String>;
}

/// Draws each `NAME.cap` that `index.txt` names, and writes `NAME.raw` or `NAME.err`; then `done`.
pub fn play(device: &mut Device, folder: &mut impl Folder) -> Result<(), String> {
    let index = folder.read("index.txt").map_err(|cause| format!("index.txt: {cause}"))?;
    for name in String::from_utf8_lossy(&index).split_whitespace() {
        let (file, bytes) = match frame(device, folder, name) {
            Ok(frame) => (format!("{name}.raw"), frame),
            Err(cause) => (format!("{name}.err"), cause.into_bytes()),
        };
        folder.write(&file, &bytes).map_err(|cause| format!("{file}: {cause}"))?;
    }
    folder.write("done", &[])
}

fn frame(device: &mut Device, folder: &mut impl Folder, name: &str) -> Result<Vec<u8>, String> {
    let capture =
        Capture::decode(&folder.read(&format!("{name}.cap"))?).map_err(|error| error.to_string())?;
    let picture = capture.draw(device).map_err(|error| error.to_string())?;
    let size = [picture.size().width, picture.size().height].map(u32::to_le_bytes);
    Ok([size.as_flattened(), picture.bytes()].concat())
}
