//! Frames of a user's own worlds as cases.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use grapnel_conformance::Case;
use grapnel_cook::Profile;

use crate::import::{Format, ImportArgs};
use crate::unattended::FrameArgs;
use crate::{Invocation, PackSource};

/// The start, and two later places on the way that the autopilot takes.
const TICKS: [u32; 3] = [0, 200, 600];

/// A pack is judged as it is, and any other file is cooked for each profile.
pub fn cases(
    worlds: &[PathBuf],
    profiles: &[Profile],
    import: &ImportArgs,
    invocation: &Invocation,
) -> Result<Vec<Case>> {
    let files = &invocation.files;
    let mut cases: Vec<Case> = Vec::new();
    for file in worlds {
        let cook = |profile: &Profile| Ok(import.cook(file, profile, files)?.pack);
        let packs = match Format::of(file)? {
            Format::Pack => vec![PackSource::file(file).load(files)?],
            _ => profiles.iter().map(cook).collect::<Result<_>>()?,
        };
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_whitespace, "-");
        for (pack, tick) in packs.iter().flat_map(|pack| TICKS.map(|tick| (pack.clone(), tick))) {
            let name = format!("{stem}/{}-{tick}", pack.text("profile").unwrap_or_default());
            let repeated = cases.iter().any(|case| case.name == name);
            ensure!(!repeated, "{}: another file has the same name and profile", file.display());
            let about = format!("{}, as `shot --tick {tick}` shows it.", file.display());
            let frame = FrameArgs { tick, ..FrameArgs::default() };
            let launcher = invocation.launcher();
            cases.push(Case::captured(name, about, move |capabilities| {
                super::capture(&launcher, pack.clone(), &frame, capabilities)
            }));
        }
    }
    Ok(cases)
}
