//! Replays the captures that `grapnel conform --export` wrote, for `grapnel conform --frames` to judge.

use alloc::string::String;
use alloc::{format, vec::Vec};

use grapnel_hal::{Capture, Device};
use grapnel_runtime::Result;
use grapnel_runtime::anyhow::{Context, ensure};

use crate::files::Folder;
use crate::unattended::DONE;

/// The name of the folder of cases.
pub const CASES: &str = "cases";
const INDEX: &str = "index.txt";

/// Whether a folder holds cases that have not been drawn yet.
pub fn has_new_cases(cases: &impl Folder) -> bool {
    cases.has(INDEX) == Ok(true) && cases.has(DONE) == Ok(false)
}

/// Draws each `NAME.cap` that `index.txt` names, and writes `NAME.raw` or `NAME.err` to `frames`; then `done`.
/// Before each case, `may_go_on` gives the system its turn.
pub fn play<F: Folder>(
    device: &mut Device,
    cases: &F,
    frames: &F,
    mut may_go_on: impl FnMut() -> bool,
) -> Result<()> {
    let index = cases.read(INDEX).context(INDEX)?;
    for name in String::from_utf8_lossy(&index).split_whitespace() {
        ensure!(may_go_on(), "closed before {name} was drawn");
        let (file, bytes) = match frame(device, cases, name) {
            Ok(frame) => (format!("{name}.raw"), frame),
            Err(cause) => (format!("{name}.err"), format!("{cause:#}").into_bytes()),
        };
        frames.write(&file, &bytes).context(file)?;
    }
    frames.write(DONE, &[]).context(DONE)
}

/// What to show once the cases are drawn.
pub fn advice(backend: &str, profile: &str) -> String {
    format!(
        "All cases are drawn. Copy the cases folder back, then run\n\n\
         grapnel conform --backend {backend} --profile {profile} --frames FOLDER"
    )
}

fn frame(device: &mut Device, cases: &impl Folder, name: &str) -> Result<Vec<u8>> {
    let capture = Capture::decode(&cases.read(&format!("{name}.cap"))?)?;
    let picture = capture.draw(device)?;
    let size = [picture.size().width, picture.size().height].map(u32::to_le_bytes);
    Ok([size.as_flattened(), picture.bytes()].concat())
}
