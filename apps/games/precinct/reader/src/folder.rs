//! A campaign's folder. Names are looked up in a list of its files, so none can lead outside it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use grapnel_hal::UnknownName;
use walkdir::WalkDir;

use crate::{Location, Mistake, fold};

/// The file at which a campaign starts.
pub(crate) const FIRST_FILE: &str = "campaign.txt";
const MOST_ENTRIES: usize = 10_000;
const MOST_TEXT_BYTES: u64 = 1 << 20;

/// The files of one campaign.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    /// Each file and folder, under its folded path from the root. Several may differ only in case.
    entries: BTreeMap<String, Vec<PathBuf>>,
    found: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Folder {
    /// Lists a folder, or the one that holds this `campaign.txt`. Hidden files are left out.
    pub fn open(path: &Path) -> Result<Self, Mistake> {
        let location = Location { file: path.display().to_string().into(), number: 0 };
        let is_first_file =
            path.is_file() && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(FIRST_FILE));
        let root = if is_first_file { path.with_file_name(".") } else { path.into() };
        if !root.is_dir() {
            return Err(location
                .mistake(format!("there is no such folder; a campaign is a folder with a {FIRST_FILE}")));
        }
        let walk = WalkDir::new(&root).min_depth(1).sort_by_file_name().into_iter();
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for (count, entry) in
            walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')).enumerate()
        {
            if count == MOST_ENTRIES {
                return Err(location.mistake(format!("a campaign's folder has at most {MOST_ENTRIES} files")));
            }
            let path = entry.map_err(|error| location.mistake(error))?.into_path();
            let inner = path.strip_prefix(&root).unwrap_or(&path);
            entries.entry(key(&inner.to_string_lossy())).or_default().push(path);
        }
        Ok(Self { root, entries, found: Arc::default() })
    }

    /// Where it is.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What to watch for changes: every folder, each file that has been [found](Self::find), and whatever lies beside
    /// a `.gltf` file, which names files of its own.
    pub fn paths(&self) -> Vec<PathBuf> {
        let found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let is_gltf = |path: &&PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gltf"));
        let homes: BTreeSet<&Path> = found.iter().filter(is_gltf).filter_map(|path| path.parent()).collect();
        let matters = |path: &&PathBuf| {
            found.contains(*path) || path.is_dir() || path.ancestors().any(|folder| homes.contains(folder))
        };
        self.entries.values().flatten().chain([&self.root]).filter(matters).cloned().collect()
    }

    /// A text that changes whenever one of [those files](Self::paths) does.
    pub fn stamp(&self) -> String {
        let stamp = |path: &Path| {
            let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
            Some(format!("{} {} {:?}\n", path.display(), metadata.len(), metadata.modified().ok()))
        };
        self.paths().iter().filter_map(|path| stamp(path)).collect()
    }

    /// The file or folder that an author means by a path from the root, in any letter case and with either slash.
    pub fn find(&self, name: &str) -> Result<PathBuf, String> {
        let outside = || format!("\"{name}\" is outside the campaign's folder; copy it in");
        if name.starts_with(['/', '\\'])
            || name.contains(':')
            || name.split(['/', '\\']).any(|part| part == "..")
        {
            return Err(outside());
        }
        let path = match self.entries.get(&key(name)).map(Vec::as_slice) {
            None => return Err(UnknownName::new("file", name, self.entries.keys()).to_string()),
            Some([only]) => only,
            Some(several) => several.iter().find(|path| **path == self.root.join(name)).ok_or_else(|| {
                format!("several files are called \"{name}\", but for their letter case or accents")
            })?,
        };
        self.found.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone());
        // It may be a link.
        let [root, target] = [&self.root, path]
            .map(|path| fs::canonicalize(path).map_err(|error| format!("\"{name}\": {error}")));
        if target?.starts_with(root?) { Ok(path.clone()) } else { Err(outside()) }
    }

    /// The text files that `include` means by a name, in the order of their names.
    pub(crate) fn texts(&self, name: &str) -> Result<Vec<PathBuf>, String> {
        let path = self.find(name)?;
        if !path.is_dir() {
            return Ok(vec![path]);
        }
        let prefix = key(name) + "/";
        let inside = self.entries.keys().filter(|own| own.starts_with(&prefix) && own.ends_with(".txt"));
        inside.map(|own| self.find(own)).collect()
    }
}

fn key(path: &str) -> String {
    let parts: Vec<String> =
        path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).map(fold).collect();
    parts.join("/")
}

pub(crate) fn read_text(path: &Path) -> Result<String, String> {
    let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
    if !metadata.is_file() || metadata.len() > MOST_TEXT_BYTES {
        return Err("a campaign's text is in plain files of at most 1 MiB".into());
    }
    let text = String::from_utf8(fs::read(path).map_err(|error| error.to_string())?);
    text.ok()
        .filter(|text| !text.contains('\0'))
        .ok_or_else(|| "it is not UTF-8 text; save it with that encoding".into())
}
