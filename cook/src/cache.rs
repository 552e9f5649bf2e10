//! Keeps cooked packs between runs.
//!
//! A file is named by the cooker's sources, the profile and the list of content. It starts with a record of every file
//! that the cook read or looked for, and its pack is used only while all of those are as they were.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use grapnel_hal::Bytes;
use grapnel_scene::Pack;
use grapnel_scene::pack::{Header, Tier};

use crate::inputs::Record;
use crate::{COOKER, Content, CookError, Cooked, Inputs, Profile, Progress, Watcher};

/// Beyond this, the packs that were used longest ago are deleted.
const MOST_BYTES: u64 = 400_000_000;
/// A lock or half-written file as old as this was left by a cook that was killed.
const ABANDONED: Duration = Duration::from_secs(24 * 3600);
/// Starts the name of every file that the cache owns; it touches no other.
const PREFIX: &str = "grapnel-cooked-";

/// Tells this build of the running program from every other. Without its file's date, no later run is trusted.
static BUILD: LazyLock<String> = LazyLock::new(|| {
    let program = std::env::current_exe().unwrap_or_default();
    let date = program.metadata().and_then(|metadata| metadata.modified());
    format!("{program:?} {:?}", date.unwrap_or_else(|_| SystemTime::now()))
});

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
    /// What its sources had that was left out or changed, each with its file.
    pub notes: Vec<String>,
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
    let file = File::open(path)?;
    let len = file.metadata()?.len();
    read_pack_from(file, len)
}

fn read_pack_from(mut file: File, len: u64) -> io::Result<Pack> {
    let mut start = Vec::new();
    Read::by_ref(&mut file).take(Header::LEN as u64).read_to_end(&mut start)?;
    let promised = Header::read(&start).map_err(io::Error::other)?.len_through(Tier::Near);
    let mut bytes = Bytes::zeroed(len.clamp(Header::LEN as u64, promised as u64 + 1) as usize);
    start.chain(file).read_exact(bytes.get_mut().unwrap_or_default())?;
    Pack::open(bytes).map_err(io::Error::other)
}

/// A pack, and the most bytes that a patch may bring it to.
struct Entry {
    found: Found,
    size_limit: u32,
}

/// The pack that is kept at `path`, unless it is missing, damaged or cooked from files that have since changed.
fn kept(path: &Path, inputs: &Inputs) -> Option<Entry> {
    let mut file = File::open(path).ok()?;
    let mut len = [0; 4];
    file.read_exact(&mut len).ok()?;
    let mut start = Vec::new();
    Read::by_ref(&mut file).take(u32::from_le_bytes(len).into()).read_to_end(&mut start).ok()?;
    let (record, notes, size_limit): (Record, Vec<String>, u32) = postcard::from_bytes(&start).ok()?;
    let again = Inputs::repeat(&record)?;
    let rest = file.metadata().ok()?.len().saturating_sub(file.stream_position().ok()?);
    let pack = read_pack_from(file, rest).ok()?;
    inputs.extend(&again);
    // In a read-only cache the date stays, and nothing is deleted either.
    let _ = File::options().append(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
    Some(Entry { found: Found { pack, notes, not_kept: None }, size_limit })
}

impl Cache {
    /// The pack of `content`, which is cooked only if the cache has none that is up to date. A pack that is found
    /// costs a hash of each source: nothing is decoded, and `watcher` is not called.
    ///
    /// The files that it depends on are added to `inputs`, even after an error.
    pub fn get(
        &self,
        content: &Content,
        profile: &Profile,
        inputs: &Inputs,
        watcher: Watcher,
    ) -> Result<Found, CookError> {
        Ok(self.entry(content, profile, inputs, watcher)?.found)
    }

    fn entry(
        &self,
        content: &Content,
        profile: &Profile,
        inputs: &Inputs,
        watcher: Watcher,
    ) -> Result<Entry, CookError> {
        let build = if content.depends_on_build() { BUILD.as_str() } else { "" };
        let key = format!("{COOKER} {} {} {build}", profile.hash(), content.key());
        let key = blake3::hash(key.as_bytes()).to_hex();
        let [path, lock_path] =
            ["cooked", "lock"].map(|kind| self.folder.join(format!("{PREFIX}{key:.32}.{kind}")));
        if let Some(found) = kept(&path, inputs) {
            return Ok(found);
        }
        // The lock only saves two programs from cooking the same pack at once.
        let lock = fs::create_dir_all(&self.folder).and_then(|()| File::create(&lock_path));
        let _ = lock.as_ref().map(File::lock);
        let found =
            kept(&path, inputs).map_or_else(|| self.cook(&path, content, profile, inputs, watcher), Ok);
        let _ = fs::remove_file(lock_path);
        found
    }

    fn cook(
        &self,
        path: &Path,
        content: &Content,
        profile: &Profile,
        inputs: &Inputs,
        watcher: Watcher,
    ) -> Result<Entry, CookError> {
        // The caller's inputs may hold what an earlier cook found.
        let own = Inputs::default();
        let made = self.make(content, profile, &own, watcher);
        inputs.extend(&own);
        let mut entry = made?;
        entry.found.not_kept = self.keep(path, &own.record(), &entry).err();
        Ok(entry)
    }

    /// Patches the pack of the rest of the content where it can, and otherwise cooks all of it.
    fn make(
        &self,
        content: &Content,
        profile: &Profile,
        inputs: &Inputs,
        watcher: Watcher,
    ) -> Result<Entry, CookError> {
        if let Some((base, mut patch)) = content.split_patch(profile, inputs)? {
            let Entry { found: Found { pack, mut notes, .. }, size_limit } =
                self.entry(&base, profile, inputs, watcher)?;
            notes.append(&mut patch.notes);
            if let Some(pack) = patch.apply(&pack, profile, size_limit) {
                return Ok(Entry { found: Found { pack, notes, not_kept: None }, size_limit });
            }
        }
        watcher(Progress::START);
        let sources = content.read(profile, inputs)?;
        let size_limit = sources.size_limit();
        let Cooked { pack, notes, .. } = sources.cook(watcher)?;
        Ok(Entry { found: Found { pack, notes, not_kept: None }, size_limit })
    }

    fn keep(&self, path: &Path, record: &Record, entry: &Entry) -> io::Result<()> {
        let Entry { found: Found { pack, notes, .. }, size_limit } = entry;
        let start = postcard::to_allocvec(&(record, notes, size_limit)).map_err(io::Error::other)?;
        let mut file = tempfile::Builder::new().prefix(PREFIX).tempfile_in(&self.folder)?;
        file.write_all(&(start.len() as u32).to_le_bytes())?;
        file.write_all(&start)?;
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
