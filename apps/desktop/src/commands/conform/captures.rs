//! A user's own captures as cases.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use grapnel_conformance::{Case, Tolerance};
use grapnel_hal::{Capture, CommandList, Device, Error, Recorder};

use crate::files::{Files, Kind};

fn has_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    Kind::CAPTURE.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn starts_as_capture(path: &Path) -> bool {
    let mut start = [0; Capture::MAGIC.len()];
    let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == Capture::MAGIC
}

/// The captures among `paths` and in those that are folders, each once; and the other files.
pub fn partition(paths: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    // Opening a pipe would wait for a writer.
    let is_capture = |path: &Path| path.is_file() && (has_extension(path) || starts_as_capture(path));
    let (mut captures, mut others) = (Vec::new(), Vec::new());
    for path in paths {
        if path.is_dir() {
            let entries =
                path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let mut inside: Vec<PathBuf> =
                entries.with_context(|| format!("cannot read {}", path.display()))?;
            inside.retain(|path| is_capture(path));
            ensure!(!inside.is_empty(), "{}: the folder holds no capture", path.display());
            inside.sort();
            captures.extend(inside);
        } else if is_capture(path) {
            captures.push(path.clone());
        } else {
            others.push(path.clone());
        }
    }
    let mut seen = std::collections::HashSet::new();
    captures.retain(|path| seen.insert(path.clone()));
    Ok((captures, others))
}

/// A case for each capture. One that no backend could draw is an error here, so that no backend is blamed for it.
pub fn cases(paths: &[PathBuf], files: &Files) -> Result<Vec<Case>> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut namesakes = HashMap::<_, usize>::new();
    for path in paths {
        *namesakes.entry(stem(path)).or_default() += 1;
    }
    let mut cases = Vec::new();
    for path in paths {
        let capture = files.read_capture(path)?;
        capture.play(&mut Device::new(Recorder::default())).with_context(|| path.display().to_string())?;
        ensure!(capture.screens().next().is_some(), "{}: the capture draws nothing", path.display());

        let name = if namesakes[&stem(path)] == 1 { stem(path) } else { path.display().to_string() };
        let name = format!("capture/{}", name.replace(char::is_whitespace, "-"));
        let mut case = case(name, path.clone());
        let canvases = capture.lists().flat_map(CommandList::passes).filter_map(|pass| pass.canvas);
        if let Some(scale) = canvases.map(|canvas| canvas.scale).max().filter(|&scale| scale > 1) {
            case.judge_by(Tolerance::on_canvas(scale), "The limits are counted in the pixels of its canvas.");
        }
        cases.push(case);
    }
    Ok(cases)
}

/// The file is read again for each backend, so that a large folder need not fit in memory.
fn case(name: String, path: PathBuf) -> Case {
    Case::captured(name, format!("The capture {}.", path.display()), move |capabilities| {
        let capture =
            Files::default().read_capture(&path).map_err(|error| Error::Device(format!("{error:#}")))?;
        capture.play(&mut Device::new(Recorder::like(capabilities)))?;
        Ok(capture)
    })
}
