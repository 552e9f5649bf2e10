//! File operations whose errors name the file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    toml::from_str(&read_text(path)?).with_context(|| format!("cannot read {}", path.display()))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))
}

/// Writes a file, and makes the folders that lead to it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    create_parent(path)?;
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Leaves a file alone if it already holds `text`, so that cargo sees nothing to build again.
pub fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) { Ok(()) } else { write(path, text) }
}

/// Copies a file with its permissions, and makes the folders that lead to the copy.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    create_parent(to)?;
    fs::copy(from, to).with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))?;
    Ok(())
}

fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), create_folder)
}

/// The absolute path, without links, of something that exists.
pub fn canonical(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).with_context(|| format!("cannot find {}", path.display()))
}

/// The path of every file under `folder`, from that folder, in order, with `/` between its parts.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            names.push(portable(entry.path().strip_prefix(folder)?));
        }
    }
    Ok(names)
}

/// A relative path with `/` between its parts.
pub fn portable(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// A path as text, for a manifest.
pub fn text(path: &Path) -> Result<&str> {
    path.to_str()
        .with_context(|| format!("cargo cannot use the path {}, which is not Unicode", path.display()))
}

/// The folder for what Grapnel installs.
pub fn cache() -> Result<PathBuf> {
    Ok(folder_in_home("XDG_CACHE_HOME", ".cache")?.join("grapnel"))
}

/// The folder for what cargo fetches and installs.
pub fn cargo_home() -> Result<PathBuf> {
    folder_in_home("CARGO_HOME", ".cargo")
}

fn folder_in_home(variable: &str, default: &str) -> Result<PathBuf> {
    let in_home = || Some(std::env::home_dir()?.join(default));
    from_environment(variable)
        .or_else(in_home)
        .with_context(|| format!("there is no home folder: set {variable}"))
}

/// The absolute path that an environment variable gives, unless it is unset or empty.
pub fn from_environment(variable: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(variable)?).ok()
}

/// Whether `folder` is cargo's own copy of a git repository.
pub fn is_cargo_checkout(folder: &Path) -> bool {
    folder.join(".cargo-ok").exists()
}
