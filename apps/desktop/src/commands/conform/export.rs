//! The suite's captures as files, for a device to replay.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use grapnel_conformance::Suite;
use grapnel_hal::Capabilities;

use crate::files::{Files, Kind};

const INDEX_FILE: &str = "index.txt";
const INDEX: Kind = Kind {
    name: "an export's list of cases",
    extensions: &["txt"],
    matches: |start| {
        start.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'\r' | b'\n'))
    },
};
/// A frame has no signature, and an error may say anything, so these are known by their names alone.
const DEVICE_RESULT: Kind =
    Kind { name: "a device's result", extensions: &["raw", "err"], matches: |_| true };

/// Writes the capture of each case that a backend with `capabilities` supports, and returns how many that is.
pub fn export(suite: &Suite, capabilities: &Capabilities, path: &Path, files: &Files) -> Result<usize> {
    let mut folder = files.folder(path, INDEX_FILE, INDEX)?;
    let old_index = folder.read_index()?;
    // Any list of plain words looks like an index, but a real one names captures.
    let listed = String::from_utf8_lossy(old_index.as_deref().unwrap_or_default());
    let names_capture = |stem: &str| stem.contains('-') && path.join(format!("{stem}.cap")).is_file();
    ensure!(
        listed.is_empty() || listed.lines().any(names_capture),
        "cannot write {}: a file is there that lists none of the folder's captures; move it, or choose another folder",
        path.join(INDEX_FILE).display()
    );
    for stem in suite.cases.iter().map(|case| case.stem()) {
        folder.output(&format!("{stem}.cap"), Kind::CAPTURE)?;
        for extension in DEVICE_RESULT.extensions {
            folder.check_own(&format!("{stem}.{extension}"))?;
        }
    }
    if old_index.is_none() {
        // This lets an export that is interrupted be run again.
        folder.output(INDEX_FILE, INDEX)?.write(b"")?;
    }

    let mut index = String::new();
    for case in &suite.cases {
        let bytes = match case.record(capabilities) {
            Err(error) if error.is_unsupported() => continue,
            recorded => recorded.with_context(|| format!("cannot record {}", case.name))?.encode(),
        };
        let stem = case.stem();
        let name = format!("{stem}.cap");
        let old = path.join(&name);
        if !(old.is_file() && std::fs::read(old).is_ok_and(|old| old == bytes)) {
            // What a device made of an older capture must not be judged against this one.
            for extension in DEVICE_RESULT.extensions {
                folder.remove_stale(&format!("{stem}.{extension}"), DEVICE_RESULT)?;
            }
            folder.output(&name, Kind::CAPTURE)?.write(&bytes)?;
        }
        index += &(stem + "\n");
    }
    folder.output(INDEX_FILE, INDEX)?.write(index.as_bytes())?;
    Ok(index.lines().count())
}
