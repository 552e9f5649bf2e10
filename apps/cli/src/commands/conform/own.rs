//! Frames of a user's own worlds as cases.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use grapnel_conformance::Case;
use town_cook::TownProfile;

use crate::files::Files;
use crate::import::{Format, ImportArgs};
use crate::session::FrameArgs;
use crate::world::read_pack;

/// The start, and two later places on the way that the viewer takes by itself.
const TICKS: [u32; 3] = [0, 200, 600];

/// A pack is judged as it is, and any other file is cooked for each profile.
pub fn cases(
    worlds: &[PathBuf],
    profiles: &[TownProfile],
    import: &ImportArgs,
    files: &Files,
) -> Result<Vec<Case>> {
    let mut cases: Vec<Case> = Vec::new();
    for file in worlds {
        let cook = |profile: &TownProfile| Ok(import.cook(file, &profile.device, files)?.pack);
        let packs = match Format::of(file)? {
            Format::Pack => vec![read_pack(file, files)?],
            Format::Gltf | Format::Manifest | Format::Map => {
                profiles.iter().map(cook).collect::<Result<_>>()?
            }
        };
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_whitespace, "-");
        for (pack, tick) in packs.iter().flat_map(|pack| TICKS.map(|tick| (pack.clone(), tick))) {
            let name = format!("{stem}/{}-{tick}", pack.text("profile").unwrap_or_default());
            let repeated = cases.iter().any(|case| case.name == name);
            ensure!(!repeated, "{}: another file has the same name and profile", file.display());
            let about = format!("{}, as `shot --tick {tick}` shows it.", file.display());
            let frame = FrameArgs { tick, ..FrameArgs::default() };
            cases.push(Case::captured(name, about, move |capabilities| {
                super::town::capture(pack.clone(), &frame, capabilities)
            }));
        }
    }
    Ok(cases)
}
