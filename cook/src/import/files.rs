//! Finds and reads the files that a source names.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{Options, Purpose, Result};
use crate::inputs::{Inputs, MOST_BYTES};

pub struct Files<'a> {
    pub source: &'a Path,
    pub folder: &'a Path,
    pub options: &'a Options,
    pub purpose: Purpose,
    pub inputs: &'a Inputs,
    /// How many more bytes the source and all that it names may hold.
    allowance: u64,
}

impl<'a> Files<'a> {
    pub fn beside(source: &'a Path, options: &'a Options, purpose: Purpose, inputs: &'a Inputs) -> Self {
        let folder = source.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        Self { source, folder, options, purpose, inputs, allowance: MOST_BYTES }
    }

    /// How the user spells an option: on the command line for the viewer, and as a key for a game.
    pub fn option(&self, key: &str) -> String {
        match self.purpose {
            Purpose::Viewing => format!("--{}", key.replace('_', "-")),
            Purpose::Game { .. } => format!("the option `{key}`"),
        }
    }

    pub fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.inputs.read(path, self.allowance).map_err(|error| match error.kind() {
            ErrorKind::FileTooLarge => io::Error::new(error.kind(), "a source may hold at most 1 GiB in all"),
            _ => error,
        })?;
        self.allowance = self.allowance.saturating_sub(bytes.len() as u64);
        Ok(bytes)
    }

    /// Reads a file that the source needs, naming it in any error.
    pub fn read_needed(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.read(path).map_err(|error| format!("{}: {error}", path.display()))
    }

    /// Where a map's own game would keep its files, after those that the user names.
    pub fn game_folders(&self) -> Vec<PathBuf> {
        self.options.search.iter().cloned().chain([self.folder.into(), self.folder.join("..")]).collect()
    }

    /// The bytes of a data URI, or of the file that a relative one names.
    pub fn read_uri(&mut self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, text) = data.split_once(";base64,").ok_or("a data URI is not in base64")?;
            let decoded = STANDARD_NO_PAD.decode(text.trim_end_matches('='));
            return decoded.map_err(|error| format!("a data URI is damaged: {error}"));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        // One letter before a colon is a Windows drive.
        let has_scheme =
            name.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'));
        if has_scheme || name.starts_with("//") {
            return Err(format!(
                "{uri:?} is not a file's name, and nothing is fetched; put the file beside the model"
            ));
        }
        let option = self.option("allow_outside");
        let outside = || format!("{name:?} lies outside the model's folder; {option} lets it be read");
        let depth = Path::new(&name).components().try_fold(0usize, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            _ => None,
        });
        if depth.is_none() && !self.options.allow_outside {
            return Err(outside());
        }
        let path =
            self.inputs.find(self.folder, &name).or_else(|| depth.and(self.inputs.find(self.folder, uri)));
        let path = path.ok_or_else(|| format!("{name:?} is not in {}", self.folder.display()))?;
        // A link may lead out too.
        let inside = matches!([&path, self.folder].map(fs::canonicalize), [Ok(file), Ok(folder)] if file.starts_with(&folder));
        if inside || self.options.allow_outside { self.read_needed(&path) } else { Err(outside()) }
    }
}

/// Folders, for a message.
pub fn listed(folders: &[PathBuf]) -> String {
    folders.iter().map(|folder| folder.display().to_string()).collect::<Vec<_>>().join(", ")
}
