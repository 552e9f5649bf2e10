//! An output that is a folder of files, such as a report.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Files, Kind, Output, cannot_write};

/// A folder with one file, its index, that shows which command filled it.
///
/// Without that index no file in the folder is the command's own, so none is replaced or removed.
pub struct Folder<'a> {
    files: &'a Files,
    path: PathBuf,
    index: &'static str,
    had_index: bool,
    outputs: BTreeMap<String, Output>,
}

impl Files {
    /// Claims the file `index` in the folder at `path`, which need not exist.
    pub fn folder(&self, path: &Path, index: &'static str, kind: Kind) -> Result<Folder<'_>> {
        let index_path = path.join(index);
        let outputs = BTreeMap::from([(index.into(), self.output(&index_path, kind)?)]);
        Ok(Folder { files: self, path: path.into(), index, had_index: index_path.is_file(), outputs })
    }
}

impl Folder<'_> {
    /// Where it is, as the user spelt that.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the index holds now, if there is one.
    pub fn read_index(&self) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(self.index);
        let bytes = self.had_index.then(|| std::fs::read(&path)).transpose();
        bytes.with_context(|| format!("cannot read {}", path.display()))
    }

    /// Claims a file in the folder, or finds the claim that was made before.
    pub fn output(&mut self, name: &str, kind: Kind) -> Result<&Output> {
        if !self.outputs.contains_key(name) {
            let output = self.files.output(&self.path.join(name), kind)?;
            self.check_own(name)?;
            self.outputs.insert(name.into(), output);
        }
        Ok(&self.outputs[name])
    }

    /// Refuses a file that is there, unless the command filled this folder.
    pub fn check_own(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        ensure!(
            self.had_index || !path.is_file(),
            "{}: a file is there, and no {} shows that this command made it; move it, or choose another folder",
            cannot_write(&path),
            self.index
        );
        Ok(())
    }

    /// Removes a file that an earlier run left, if it is still of `kind` and this run has no use for it.
    pub fn remove_stale(&self, name: &str, kind: Kind) -> Result<()> {
        let path = self.path.join(name);
        let is_own = self.had_index && path.file_name() == Some(name.as_ref()) && path.is_file();
        let is_used = self.outputs.contains_key(name) || self.files.is_input(&path);
        if is_own && !is_used && kind.check_contents(&path).is_ok() {
            std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }
}
