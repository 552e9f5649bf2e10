//! Reads files for a cook, and remembers what it found.
//!
//! A search is remembered as well as a read, because a file that appears can change a pack as much as one that is edited.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use grapnel_hal::UnknownName;
use serde::{Deserialize, Serialize};

/// The largest file that is read.
pub(crate) const MOST_BYTES: u64 = 1 << 30;

/// The files that a cook has read or looked for. It starts empty, and is filled even by a cook that fails.
#[derive(Debug, Default)]
pub struct Inputs(Mutex<Record>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    reads: BTreeMap<PathBuf, Read>,
    searches: BTreeMap<Search, Vec<PathBuf>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Read {
    #[serde(skip)]
    stamp: Stamp,
    /// `None` if the file could not be read, or is only watched.
    hash: Option<[u8; 32]>,
}

/// A file's length and date, if it exists.
type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Search {
    Name { folder: PathBuf, name: String },
    Ending { folder: PathBuf, ending: String },
}

impl Search {
    fn run(&self) -> Vec<PathBuf> {
        match self {
            Self::Name { folder, name } => follow(folder, name).into_iter().collect(),
            Self::Ending { folder, ending } => list(folder, |name| name.ends_with(ending)),
        }
    }
}

impl Inputs {
    /// Each file that was read: those that no output may replace.
    pub fn files(&self) -> Vec<PathBuf> {
        self.record().reads.keys().cloned().collect()
    }

    /// Whether a file has been saved, removed or added since, such that a cook might now end differently.
    ///
    /// It opens no file, so a program that watches its sources can ask a few times a second.
    pub fn have_changed(&self) -> bool {
        let record = self.record();
        record.reads.iter().any(|(path, read)| stamp(path) != read.stamp)
            || record.searches.iter().any(|(search, found)| search.run() != *found)
    }

    /// Adds a file that is read by other means, or that would matter if it existed.
    pub fn watch(&self, path: &Path) {
        self.record().reads.entry(path.into()).or_insert_with(|| Read { stamp: stamp(path), hash: None });
    }

    pub(crate) fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads and searches again as `earlier` did. `None` if it finds anything different.
    pub(crate) fn repeat(earlier: &Record) -> Option<Self> {
        let again = Self::default();
        for path in earlier.reads.keys() {
            // A failure is in the record.
            let _ = again.read(path, MOST_BYTES);
        }
        for search in earlier.searches.keys() {
            again.search(search.clone());
        }
        let is_same = again.record().hash() == earlier.hash();
        is_same.then_some(again)
    }

    pub(crate) fn extend(&self, other: &Self) {
        let Record { reads, searches } = other.record().clone();
        let mut record = self.record();
        record.reads.extend(reads);
        record.searches.extend(searches);
    }

    /// Reads a plain file of at most `most` bytes.
    pub fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        // Taken first, so that a save during the read counts as a change.
        let stamp = stamp(path);
        let bytes = read_plain(path, most);
        let hash = bytes.as_ref().ok().map(|bytes| blake3::hash(bytes).into());
        self.record().reads.entry(path.into()).or_insert(Read { stamp, hash });
        bytes
    }

    /// Reads a file of UTF-8 text, without its byte order mark.
    pub fn read_text(&self, path: &Path, most: u64) -> Result<String, String> {
        let bytes = self.read(path, most).map_err(|error| error.to_string())?;
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let text = text.ok_or("it is not UTF-8 text; save it with that encoding")?;
        Ok(text.trim_start_matches('\u{feff}').into())
    }

    /// The path that `name` leads to from `folder`, whatever the case of its letters.
    pub(crate) fn find(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        self.search(Search::Name { folder: folder.into(), name: name.into() }).pop()
    }

    /// Where a path that a person typed leads from `folder`, whatever the case of its letters. The error has the
    /// nearest names.
    pub fn locate(&self, folder: &Path, path: &Path) -> Result<PathBuf, String> {
        let Some(name) = path.to_str() else { return Ok(folder.join(path)) };
        let name = name.replace('\\', "/");
        self.find(folder, &name).map_or_else(|| follow(folder, &name).map_err(Missing::describe), Ok)
    }

    /// The entries of `folder` whose names, in lower case, end so.
    pub(crate) fn list(&self, folder: &Path, ending: &str) -> Vec<PathBuf> {
        self.search(Search::Ending { folder: folder.into(), ending: ending.into() })
    }

    fn search(&self, search: Search) -> Vec<PathBuf> {
        self.record().searches.entry(search).or_insert_with_key(Search::run).clone()
    }
}

impl Record {
    fn hash(&self) -> blake3::Hash {
        let reads: Vec<_> = self.reads.iter().map(|(path, read)| (path, read.hash)).collect();
        blake3::hash(format!("{reads:?} {:?}", self.searches).as_bytes())
    }

    /// A hash of the files' contents alone, which is the same wherever their folder lies.
    pub fn contents_hash(&self) -> blake3::Hash {
        let hashes: Vec<_> = self.reads.values().filter_map(|read| read.hash).collect();
        blake3::hash(hashes.as_flattened())
    }
}

fn read_plain(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a plain file"));
    }
    if metadata.len() > most {
        return Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is over {most} bytes")));
    }
    fs::read(path)
}

/// The first part of a path that is not there.
struct Missing {
    folder: PathBuf,
    name: String,
}

impl Missing {
    fn describe(self) -> String {
        let entries = list(&self.folder, |name| !name.starts_with('.'));
        let names = entries.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy()));
        let error = UnknownName::new("file", &self.name, names);
        match self.folder.as_os_str().is_empty() {
            true => error.to_string(),
            false => format!("in {}, {error}", self.folder.display()),
        }
    }
}

fn follow(folder: &Path, name: &str) -> Result<PathBuf, Missing> {
    Path::new(name).components().try_fold(folder.to_path_buf(), |folder, part| {
        let exact = folder.join(part);
        if exact.exists() {
            return Ok(exact);
        }
        let name = part.as_os_str().to_string_lossy().into_owned();
        let sought = name.to_lowercase();
        list(&folder, |name| name == sought).pop().ok_or(Missing { folder, name })
    })
}

/// The entries of `folder` whose names, in lower case, are `wanted`. An empty path is the current folder.
fn list(folder: &Path, wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name());
    let mut paths: Vec<_> = names
        .filter(|name| wanted(&name.to_string_lossy().to_lowercase()))
        .map(|name| folder.join(name))
        .collect();
    paths.sort();
    paths
}
