//! Finds textures in the WAD files that lie within a map's reach.

use std::collections::HashMap;
use std::path::PathBuf;

use super::lumps::Fields;
use crate::import::Result;
use crate::import::files::{self, Files};

struct Wad {
    bytes: Vec<u8>,
    /// Where each texture starts, by its name in lower case.
    textures: HashMap<String, usize>,
}

impl Wad {
    /// `None` unless it is a whole WAD2 or WAD3.
    fn read(bytes: Vec<u8>) -> Option<Self> {
        let mut header = Fields(bytes.get(..12)?);
        let texture_kind = match &header.bytes() {
            b"WAD2" => b'D',
            b"WAD3" => b'C',
            _ => return None,
        };
        let len = header.index(true).checked_mul(32)?;
        let mut textures = HashMap::new();
        for entry in bytes.get(header.index(true)..)?.get(..len)?.chunks(32) {
            let mut entry = Fields(entry);
            let start = entry.index(true);
            entry.skip(8);
            let [kind, ..] = entry.bytes::<4>();
            if kind == texture_kind {
                textures.entry(entry.name::<16>().to_lowercase()).or_insert(start);
            }
        }
        Some(Self { bytes, textures })
    }
}

/// A texture in a WAD.
pub struct Found<'a> {
    /// From its header on.
    pub bytes: &'a [u8],
    /// Whether it has a palette of its own, as in a WAD3.
    pub has_palette: bool,
    pub path: &'a std::path::Path,
}

/// The WADs in reach. Each is read when a texture is first sought in it.
pub struct Wads {
    /// The file names in the map's `wad` key.
    listed: Vec<String>,
    /// Those that are yet to be read, last first, with whether each is listed. `None` before the first search.
    unread: Option<Vec<(PathBuf, bool)>>,
    read: Vec<(PathBuf, Wad)>,
    /// The listed ones that are not in reach.
    absent: Vec<String>,
    has_supplied: bool,
}

impl Wads {
    pub fn new(key: &str) -> Self {
        let names = key.split(';').filter_map(|path| path.trim().rsplit(['/', '\\']).next());
        let listed = names.filter(|name| !name.is_empty()).map(String::from).collect();
        Self { listed, unread: None, read: Vec::new(), absent: Vec::new(), has_supplied: false }
    }

    pub fn find(&mut self, name: &str, files: &mut Files) -> Result<Option<Found<'_>>> {
        let unread = self.unread.get_or_insert_with(|| {
            let folders = files.game_folders();
            let mut paths = Vec::new();
            for name in &self.listed {
                match folders.iter().find_map(|folder| files.inputs.find(folder, name)) {
                    Some(path) => paths.push((path, true)),
                    None => self.absent.push(name.clone()),
                }
            }
            // Some compilers leave the list out, so any WAD in reach is tried after those that are named.
            let unlisted = folders.iter().flat_map(|folder| files.inputs.list(folder, ".wad"));
            paths.extend(unlisted.map(|path| (path, false)));
            paths.reverse();
            paths
        });
        while !self.read.iter().any(|(_, wad)| wad.textures.contains_key(name)) {
            let Some((path, is_listed)) = unread.pop() else { return Ok(None) };
            if self.read.iter().any(|(own, _)| *own == path) {
                continue;
            }
            match Wad::read(files.read_needed(&path)?) {
                Some(wad) => self.read.push((path, wad)),
                None if is_listed => return Err(format!("{} is not a whole WAD3 or WAD2", path.display())),
                None => {}
            }
        }
        self.has_supplied = true;
        Ok(self.read.iter().find_map(|(path, wad)| {
            let bytes = wad.bytes.get(*wad.textures.get(name)?..).unwrap_or_default();
            Some(Found { bytes, has_palette: wad.bytes.starts_with(b"WAD3"), path })
        }))
    }

    /// Whether any of the map's WADs has turned up. If none has, the user has left them behind.
    pub fn are_in_reach(&self) -> bool {
        self.has_supplied || self.absent.len() < self.listed.len()
    }

    /// Whether the map names any.
    pub fn are_listed(&self) -> bool {
        !self.listed.is_empty()
    }

    /// Says what was sought for a missing texture, and where.
    pub fn search_made(&self, files: &Files) -> String {
        let sought = if self.absent.is_empty() { "any WAD".into() } else { self.absent.join(", ") };
        let folders = files::listed(&files.game_folders());
        format!("looked for {sought} in {folders}; {} adds a folder", files.option("search"))
    }
}
