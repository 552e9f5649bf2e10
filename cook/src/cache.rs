//! Keeps cooked packs between runs.
//!
//! A pack's file is named by the cooker's sources, the profile and the source, so a stale one is never found.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use grapnel_hal::Bytes;
use grapnel_scene::Pack;
use grapnel_scene::pack::{Header, Tier};

use crate::CookError;

/// Beyond this, the packs that were used longest ago are deleted.
const MOST_BYTES: u64 = 400_000_000;
/// A lock or half-written file as old as this was left by a cook that was killed.
const ABANDONED: Duration = Duration::from_secs(24 * 3600);
/// Starts the name of every file that the cache owns; it touches no other.
const PREFIX: &str = "grapnel-cooked-";

/// A folder of cooked packs.
#[derive(Clone, Debug)]
pub struct Cache {
    /// Where they are.
    pub folder: PathBuf,
}

/// A pack from a [`Cache`].
pub struct Found {
    /// Its pack.
    pub pack: Pack,
    /// Why it could not be kept, if it was just cooked.
    pub not_kept: Option<io::Error>,
}

impl Default for Cache {
    /// The folder that `GRAPNEL_CACHE` names, or else one in the user's cache folder.
    fn default() -> Self {
        let chosen = std::env::var_os("GRAPNEL_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Self {
            folder: chosen
                .unwrap_or_else(|| dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("grapnel")),
        }
    }
}

/// Reads and checks a pack file. It stops at the end that the header gives, whatever follows.
pub fn read_pack(path: &Path) -> io::Result<Pack> {
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    Read::by_ref(&mut file).take(Header::LEN as u64).read_to_end(&mut start)?;
    let promised = Header::read(&start).map_err(io::Error::other)?.len_through(Tier::Near);
    let len = file.metadata()?.len().clamp(Header::LEN as u64, promised as u64 + 1);
    let mut bytes = Bytes::zeroed(len as usize);
    start.chain(file).read_exact(bytes.get_mut().unwrap_or_default())?;
    Pack::open(bytes).map_err(io::Error::other)
}

impl Cache {
    /// The pack that is kept under `key`, or else the one that `cook` makes.
    pub fn find(
        &self,
        key: &str,
        cook: impl FnOnce() -> Result<Pack, CookError>,
    ) -> Result<Found, CookError> {
        let [path, lock_path] =
            ["pack", "lock"].map(|kind| self.folder.join(format!("{PREFIX}{key}.{kind}")));
        let kept = || {
            let pack = read_pack(&path).ok()?;
            // In a read-only cache the date stays, and nothing is deleted either.
            let _ = File::options()
                .append(true)
                .open(&path)
                .and_then(|file| file.set_modified(SystemTime::now()));
            Some(Found { pack, not_kept: None })
        };
        if let Some(found) = kept() {
            return Ok(found);
        }
        // The lock only saves two programs from cooking the same pack at once.
        let lock = fs::create_dir_all(&self.folder).and_then(|()| File::create(&lock_path));
        let _ = lock.as_ref().map(File::lock);
        let found = kept()
            .map_or_else(|| cook().map(|pack| Found { not_kept: self.keep(&path, &pack).err(), pack }), Ok);
        let _ = fs::remove_file(lock_path);
        found
    }

    fn keep(&self, path: &Path, pack: &Pack) -> io::Result<()> {
        let mut file = tempfile::Builder::new().prefix(PREFIX).tempfile_in(&self.folder)?;
        file.write_all(pack.bytes())?;
        file.persist(path)?;

        let ours = fs::read_dir(&self.folder)?
            .flatten()
            .filter(|file| file.file_name().to_string_lossy().starts_with(PREFIX));
        let described = |file: fs::DirEntry| {
            let metadata = file.metadata().ok()?;
            Some((metadata.modified().ok()?.elapsed().unwrap_or_default(), metadata.len(), file.path()))
        };
        let mut files: Vec<_> = ours.filter_map(described).collect();
        files.sort();
        let mut total = 0;
        for (age, len, other) in files {
            total += len;
            let is_pack = other.extension() == path.extension();
            if other != path && (if is_pack { total > MOST_BYTES } else { age > ABANDONED }) {
                // Another program may have been first.
                let _ = fs::remove_file(other);
            }
        }
        Ok(())
    }
}
