//! Finds and reads the files that a source names.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{Options, Result};

/// The most that a source and all that it names may hold.
const MOST_BYTES: u64 = 1 << 30;

pub struct Files<'a> {
    pub source: &'a Path,
    pub folder: &'a Path,
    pub options: &'a Options,
    /// Each file that has been read.
    pub paths: Vec<PathBuf>,
    hasher: blake3::Hasher,
}

impl<'a> Files<'a> {
    pub fn beside(source: &'a Path, options: &'a Options) -> Self {
        let folder = source.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        Self { source, folder, options, paths: Vec::new(), hasher: blake3::Hasher::new() }
    }

    /// Of all that has been read.
    pub fn hash(&self) -> blake3::Hash {
        self.hasher.finalize()
    }

    pub fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a plain file"));
        }
        if metadata.len().saturating_add(self.hasher.count()) > MOST_BYTES {
            return Err(io::Error::new(ErrorKind::FileTooLarge, "a source may hold at most 1 GiB in all"));
        }
        let bytes = fs::read(path)?;
        self.hasher.update(&bytes);
        self.paths.push(path.into());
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
        let outside = || format!("{name:?} lies outside the model's folder; --allow-outside lets it be read");
        let depth = Path::new(&name).components().try_fold(0usize, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            _ => None,
        });
        if depth.is_none() && !self.options.allow_outside {
            return Err(outside());
        }
        let path = find(self.folder, &name).or_else(|| depth.and(find(self.folder, uri)));
        let path = path.ok_or_else(|| format!("{name:?} is not in {}", self.folder.display()))?;
        // A link may lead out too.
        let inside = matches!([&path, self.folder].map(fs::canonicalize), [Ok(file), Ok(folder)] if file.starts_with(&folder));
        if inside || self.options.allow_outside { self.read_needed(&path) } else { Err(outside()) }
    }
}

/// The path that `name` leads to from `folder`, whatever the case of its letters.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    Path::new(name).components().try_fold(folder.to_path_buf(), |folder, part| {
        let sought = part.as_os_str().to_string_lossy().to_lowercase();
        Some(folder.join(part))
            .filter(|path| path.exists())
            .or_else(|| list(&folder, |name| name == sought).pop())
    })
}

/// The entries of `folder` whose names, in lower case, are `wanted`.
pub fn list(folder: &Path, wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .filter(|entry| wanted(&entry.file_name().to_string_lossy().to_lowercase()))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// Folders, for a message.
pub fn listed(folders: &[PathBuf]) -> String {
    folders.iter().map(|folder| folder.display().to_string()).collect::<Vec<_>>().join(", ")
}
