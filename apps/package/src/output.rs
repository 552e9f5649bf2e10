//! The folder that a package goes in, which is replaced in one step and keeps what others put there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result, bail, ensure};

use crate::files;

/// The file that shows that packaging made a folder, and lists what it wrote there.
const RECORD: &str = ".grapnel-package";

/// The CRC-32 of each file of a package, by its path.
type Checksums = BTreeMap<String, u32>;
/// The files of each game's package, by the game's id.
type Record = BTreeMap<String, Checksums>;

/// A folder that is missing, is empty, or was made by packaging.
pub struct Output {
    path: PathBuf,
    shown: PathBuf,
    id: String,
}

impl Output {
    /// Checks that the package of the game `id` can go in the folder at `path`.
    pub fn claim(path: &Path, id: &str) -> Result<Self> {
        let here = files::canonical(&env::current_dir()?)?;
        let shown = path.strip_prefix(&here).unwrap_or(path).into();
        // A link stays, and the folder that it leads to is replaced.
        let real = if path.symlink_metadata().is_ok() {
            files::canonical(path)?
        } else {
            std::path::absolute(path)?
        };
        let output = Self { path: real, shown, id: id.into() };
        let check = || {
            ensure!(
                !here.starts_with(&output.path),
                "it would replace the current folder; choose one inside it"
            );
            if let Some(own) = output.read_record()?.get(id) {
                output.check_unchanged(own)?;
            }
            output.temporary_folder().map(drop)
        };
        check().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(output)
    }

    /// Where it is, as short as the current folder allows.
    pub fn shown(&self) -> &Path {
        &self.shown
    }

    /// Puts the files of `staged` in place of the game's last package, and of any other whose files they would replace.
    pub fn replace_with(&self, staged: &Path) -> Result<()> {
        self.replace(staged).with_context(|| format!("cannot write {}", self.shown.display()))
    }

    fn replace(&self, staged: &Path) -> Result<()> {
        let temporary = self.temporary_folder()?;
        let next = temporary.path().join("next");
        let mut written = Checksums::new();
        for name in files::list(staged)? {
            files::copy(&staged.join(&name), &next.join(&name))?;
            let checksum = checksum(&next.join(&name))?;
            written.insert(name, checksum);
        }

        let mut record = self.read_record()?;
        let is_replaced = |id: &String, old: &mut Checksums| {
            *id == self.id || old.keys().any(|it| written.contains_key(it))
        };
        let replaced: Checksums = record.extract_if(.., is_replaced).flat_map(|(_, old)| old).collect();
        self.check_unchanged(&replaced)?;
        record.insert(self.id.clone(), written);
        files::write(&next.join(RECORD), serde_json::to_vec_pretty(&record)?)?;

        if !self.path.exists() {
            return Ok(fs::rename(&next, &self.path)?);
        }
        self.carry_over(&replaced, &next)?;
        if exchange(&next, &self.path).is_ok() {
            return Ok(());
        }
        // Not every system can exchange two folders. Until the new one is in place, the old one must not be removed.
        let temporary = temporary.keep();
        let old = temporary.join("old");
        let moved = fs::rename(&self.path, &old).and_then(|()| fs::rename(&next, &self.path));
        if moved.is_err() && old.exists() {
            fs::rename(&old, &self.path)
                .with_context(|| format!("what was there is now in {}", old.display()))?;
        }
        fs::remove_dir_all(temporary)?;
        Ok(moved?)
    }

    /// Gives `next` everything in this folder but the files of `replaced`.
    fn carry_over(&self, replaced: &Checksums, next: &Path) -> Result<()> {
        fs::set_permissions(next, self.path.metadata()?.permissions())?;
        for entry in walkdir::WalkDir::new(&self.path).min_depth(1) {
            let entry = entry?;
            let relative = entry.path().strip_prefix(&self.path)?;
            let name = files::portable(relative);
            let copy = next.join(relative);
            if entry.file_type().is_dir() {
                if !replaced.keys().any(|file| Path::new(file).starts_with(relative)) {
                    files::create_folder(&copy)?;
                }
            } else if name != RECORD && !replaced.contains_key(&name) {
                ensure!(
                    !copy.exists(),
                    "{name} is there, and no package made it; move it, or choose another folder"
                );
                files::create_folder(copy.parent().unwrap_or(next))?;
                // A link also keeps what an emulator writes from now on, but a Memory Stick cannot have one.
                if fs::hard_link(entry.path(), &copy).is_err() {
                    files::copy(entry.path(), &copy)?;
                }
            }
        }
        Ok(())
    }

    fn read_record(&self) -> Result<Record> {
        let path = self.path.join(RECORD);
        if path.exists() {
            return serde_json::from_slice(&files::read(&path)?)
                .with_context(|| format!("{RECORD} is damaged"));
        }
        if self.path.exists() {
            ensure!(self.path.is_dir(), "it is not a folder");
            ensure!(
                fs::read_dir(&self.path)?.next().is_none(),
                "it has files, and no {RECORD} shows that a package made it; move it, or choose another folder"
            );
        }
        Ok(Record::new())
    }

    fn check_unchanged(&self, written: &Checksums) -> Result<()> {
        for (name, &expected) in written {
            let path = self.path.join(name);
            if path.exists() && checksum(&path)? != expected {
                bail!("{name} has been changed since it was packaged; move it, or choose another folder");
            }
        }
        Ok(())
    }

    /// A folder beside this one, from which a rename can reach it.
    fn temporary_folder(&self) -> Result<tempfile::TempDir> {
        let parent = self.path.parent().context("it has no parent folder")?;
        files::create_folder(parent)?;
        Ok(tempfile::Builder::new().prefix(".package").tempdir_in(parent)?)
    }
}

fn checksum(path: &Path) -> Result<u32> {
    Ok(crc32fast::hash(&files::read(path)?))
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Place(tempfile::TempDir);

    impl Place {
        fn new() -> Self {
            Self(tempfile::tempdir().unwrap())
        }

        fn out(&self) -> PathBuf {
            self.0.path().join("out")
        }

        fn package(&self, id: &str, names: &[&str], text: &str) -> Result<(), String> {
            let staged = tempfile::tempdir().unwrap();
            for name in names {
                files::write(&staged.path().join(name), text).unwrap();
            }
            let done = Output::claim(&self.out(), id).and_then(|output| output.replace_with(staged.path()));
            done.map_err(|error| format!("{error:#}"))
        }

        fn put(&self, name: &str, text: &str) {
            files::write(&self.out().join(name), text).unwrap();
        }

        /// Each file as `NAME=TEXT`. Nothing may have been left beside the folder.
        fn contents(&self) -> Vec<String> {
            assert_eq!(fs::read_dir(self.0.path()).unwrap().count(), 1);
            let names = files::list(&self.out()).unwrap().into_iter().filter(|name| name != RECORD);
            names
                .map(|name| format!("{name}={}", files::read_text(&self.out().join(&name)).unwrap()))
                .collect()
        }
    }

    #[test]
    fn a_new_package_drops_the_old_one_and_keeps_saves() {
        let place = Place::new();
        place.package("fox", &["Fox/EBOOT.PBP", "Old/stale"], "1").unwrap();
        place.put("Fox/best.sav", "mine");
        fs::create_dir(place.out().join("shots")).unwrap();
        for text in ["2", "3"] {
            place.package("fox", &["Fox/EBOOT.PBP"], text).unwrap();
        }
        assert_eq!(place.contents(), ["Fox/EBOOT.PBP=3", "Fox/best.sav=mine"]);
        assert!(place.out().join("shots").is_dir() && !place.out().join("Old").exists());
    }

    #[test]
    fn another_game_stays_unless_it_is_in_the_way() {
        let place = Place::new();
        place.package("fox", &["Fox/EBOOT.PBP"], "fox").unwrap();
        place.package("hen", &["index.html", "hen.js"], "hen").unwrap();
        place.package("owl", &["index.html"], "owl").unwrap();
        assert_eq!(place.contents(), ["Fox/EBOOT.PBP=fox", "index.html=owl"]);
    }

    #[test]
    fn a_folder_of_the_users_is_refused() {
        let place = Place::new();
        place.put("notes", "mine");
        assert!(place.package("fox", &["a"], "1").unwrap_err().contains("it has files"));
        assert_eq!(place.contents(), ["notes=mine"]);
    }

    #[test]
    fn a_file_that_the_user_added_or_edited_is_never_replaced() {
        let place = Place::new();
        place.package("fox", &["a"], "1").unwrap();
        place.put("b", "mine");
        assert!(place.package("fox", &["a", "b"], "2").unwrap_err().contains("b is there"));
        place.put("a", "edited");
        assert!(place.package("fox", &["c"], "2").unwrap_err().contains("a has been changed"));
        assert!(place.package("hen", &["a"], "2").unwrap_err().contains("a has been changed"));
        assert_eq!(place.contents(), ["a=edited", "b=mine"]);
    }

    #[cfg(unix)]
    #[test]
    fn links_stay_links() {
        let place = Place::new();
        let elsewhere = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(elsewhere.path(), place.out()).unwrap();
        place.package("fox", &["a"], "1").unwrap();
        std::os::unix::fs::symlink("a", place.out().join("b")).unwrap();
        place.package("fox", &["a"], "2").unwrap();
        assert!(place.out().is_symlink() && place.out().join("b").is_symlink());
        assert_eq!(files::read_text(&elsewhere.path().join("b")).unwrap(), "2");
    }
}
