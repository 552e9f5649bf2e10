//! Where an output's name leads, and how bytes get there.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf, is_separator};

use anyhow::{Context, Result, ensure};
use file_id::get_file_id;

/// As many symbolic links as Linux follows in one path.
const MOST_LINKS: u32 = 40;

/// What is behind an output's name.
#[derive(PartialEq)]
pub enum Target {
    /// A plain file, which need not exist. Its path is absolute, and has no links in it.
    File(PathBuf),
    /// A pipe or a device.
    Stream(PathBuf),
    /// This program's standard output, which cannot always be opened again by name.
    Stdout,
}

impl Target {
    /// Finds where `name` leads, and refuses a folder.
    pub fn of(name: &Path) -> Result<Self> {
        const FOLDER: &str = "it names a folder; add a file's name";
        let spelling = name.to_string_lossy();
        let last = spelling.rsplit(is_separator).next().unwrap_or_default();
        ensure!(!matches!(last, "" | "." | ".."), FOLDER);
        if matches!([name, Path::new("/dev/stdout")].map(get_file_id), [Ok(own), Ok(stdout)] if own == stdout)
        {
            return Ok(Self::Stdout);
        }
        // A link to a pipe may lead to no path at all, so the system follows it where it can.
        let is_special = |path: &Path| path.exists() && !path.is_file();
        let path = if is_special(name) { name.into() } else { resolve(name, &mut 0)? };
        ensure!(!path.is_dir(), FOLDER);
        Ok(if is_special(&path) { Self::Stream(path) } else { Self::File(path) })
    }

    /// Its path, if it is a plain file.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Stream(_) | Self::Stdout => None,
        }
    }

    /// Replaces a plain file in one step, making any missing folders. Anything else is written through.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::File(path) => replace(path, bytes)?,
            Self::Stream(path) => File::options().write(true).open(path)?.write_all(bytes)?,
            Self::Stdout => {
                let mut stdout = std::io::stdout().lock();
                stdout.write_all(bytes)?;
                stdout.flush()?;
            }
        }
        Ok(())
    }
}

/// Fails now where replacing the plain file at `path` would fail later.
pub fn check_writable(path: &Path) -> Result<()> {
    let read_only = path.metadata().is_ok_and(|metadata| metadata.permissions().readonly());
    ensure!(!read_only, "it is read-only");
    let folder = path.ancestors().skip(1).find(|folder| folder.exists()).context("it is in no folder")?;
    ensure!(folder.is_dir(), "{} is a file, not a folder", folder.display());
    tempfile::tempfile_in(folder)
        .map_err(|error| anyhow::anyhow!("no file can be made in {}: {}", folder.display(), error.kind()))?;
    Ok(())
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().context("it is in no folder")?;
    fs::create_dir_all(folder)?;
    // `make_in` keeps the usual permissions, where a plain temporary file is private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        // A memory card's file system has no permissions to keep.
        let _ = file.as_file().set_permissions(old.permissions());
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// As [`fs::canonicalize`], for a path whose last parts, or whose link's target, may not exist yet.
fn resolve(path: &Path, links: &mut u32) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            resolved.pop();
            continue;
        }
        resolved.push(part);
        if let Ok(link) = resolved.read_link() {
            *links += 1;
            ensure!(*links <= MOST_LINKS, "its symbolic links go round in a loop");
            resolved.pop();
            resolved = resolve(&resolved.join(link), links)?;
        }
    }
    Ok(resolved)
}
