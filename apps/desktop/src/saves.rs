//! Saves in the platform's usual folder.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use grapnel_runtime::Storage;

use crate::files;

/// How long another game may keep the saves locked. It needs a few milliseconds, unless it has been stopped.
const PATIENCE: Duration = Duration::from_secs(3);

/// A folder of saves, which any number of running games may share.
pub struct SaveFolder {
    /// `None` for a user with no home folder.
    folder: Option<PathBuf>,
    lock: Option<File>,
}

impl SaveFolder {
    /// The folder named after a game's id, in the user's data folder.
    pub fn of_game(id: &str) -> Self {
        Self { folder: dirs::data_dir().map(|data| data.join(id)), lock: None }
    }

    /// Any folder, which is made when it is first used.
    pub fn at(folder: PathBuf) -> Self {
        Self { folder: Some(folder), lock: None }
    }

    fn folder(&self) -> Result<&Path, &'static str> {
        self.folder.as_deref().ok_or("this user has no home folder")
    }
}

impl Storage for SaveFolder {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        let path = self.folder()?.join(name);
        match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| format!("cannot read {}: {error}", path.display())),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        files::write(&self.folder()?.join(name), bytes).map_err(|error| format!("{error:#}"))
    }

    fn lock(&mut self) -> Result<(), String> {
        let folder = self.folder()?;
        // Windows cannot lock a file that is open only for appending.
        let open =
            |()| File::options().create(true).write(true).truncate(false).open(folder.join("saves.lock"));
        let opened = std::fs::create_dir_all(folder).and_then(open);
        // Saves in a folder that cannot be written can still be read, and a write will say what is wrong.
        let Ok(file) = opened else { return Ok(()) };
        let deadline = Instant::now() + PATIENCE;
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            if Instant::now() > deadline {
                return Err(format!("another program keeps {} locked", folder.display()));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        self.lock = Some(file);
        Ok(())
    }

    fn unlock(&mut self) {
        self.lock = None;
    }
}

#[cfg(test)]
mod tests {
    use grapnel_runtime::Saves;

    use super::*;

    #[test]
    fn games_that_save_at_the_same_moment_lose_no_change() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Saves::new(Box::new(SaveFolder::at(folder.path().join("game"))));
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let mut saves = open();
                    for _ in 0..10 {
                        saves.update("count", &mut 0, |count| *count += 1);
                    }
                });
            }
        });
        let mut count = 0;
        open().load("count", &mut count);
        assert_eq!(count, 40);
    }
}
