//! Values that are kept between runs, and that several copies of a game may share.

mod file_pair;
#[cfg(test)]
mod tests;

use alloc::{boxed::Box, collections::BTreeMap, format, string::String, vec::Vec};

use serde::{Serialize, de::DeserializeOwned};

use self::file_pair::{FilePair, encode};

/// The longest name of a save. Its files' names then fit every device's file system.
const LONGEST_NAME: usize = 32;

/// Named files that outlast the game. An error is a sentence for the player that names the cause.
pub trait Storage {
    /// A whole file, or `None` if there is none of that name. Names are short, lower-case ASCII.
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String>;

    /// Creates or replaces a file. It need not be atomic: the game never writes over its only good copy.
    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String>;

    /// Keeps every other program that shares these files out of them until [`Self::unlock`].
    fn lock(&mut self) -> Result<(), String> {
        Ok(())
    }

    /// Lets them back in.
    fn unlock(&mut self) {}
}

/// Storage that lasts only as long as the game.
impl Storage for BTreeMap<String, Vec<u8>> {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(self.get(name).cloned())
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.insert(name.into(), bytes.into());
        Ok(())
    }
}

/// A game's saves. Each is a value under a name of up to 32 lower-case letters, digits and hyphens; `settings`,
/// `look` and `vibration` are the runtime's own. Trouble is shown to the player, and never stops the game.
///
/// There is no way to store a value without looking at the one that is there, since a second window or tab may
/// have changed it.
pub struct Saves {
    storage: Box<dyn Storage>,
    /// What the player has yet to be told.
    pub(crate) message: Option<String>,
}

impl Saves {
    /// The saves in `storage`.
    pub fn new(storage: Box<dyn Storage>) -> Self {
        Self { storage, message: None }
    }

    /// A file that the player has put beside the saves, such as a mod. Its name is short, lower-case ASCII.
    pub fn player_file(&mut self, name: &str) -> Option<Vec<u8>> {
        self.storage.read(name).unwrap_or_else(|cause| {
            self.message = Some(format!("{name} cannot be read: {cause}"));
            None
        })
    }

    /// Replaces `value` with what is saved under `name`, if anything is.
    pub fn load<T: Serialize + DeserializeOwned>(&mut self, name: &str, value: &mut T) {
        self.access(name, value, None::<fn(&mut T)>);
    }

    /// Loads `value`, applies `change` to it, and saves the result. If nothing is saved yet, or the save cannot be
    /// read, `change` runs on `value` as it was.
    ///
    /// ```
    /// # let mut saves = grapnel_runtime::Saves::new(Box::new(std::collections::BTreeMap::new()));
    /// let (mut record, score) = (0u32, 12);
    /// saves.update("record", &mut record, |record| *record = score.max(*record));
    /// ```
    pub fn update<T: Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
        value: &mut T,
        change: impl FnOnce(&mut T),
    ) {
        self.access(name, value, Some(change));
    }

    /// How many of this save's files have been found unusable and set aside. Each time, its value may have gone back to
    /// an older one.
    pub fn damage_count(&mut self, name: &str) -> usize {
        file_pair::count_copies(&mut *self.storage, name)
    }

    fn access<T: Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
        value: &mut T,
        mut change: Option<impl FnOnce(&mut T)>,
    ) {
        let outcome = check_name(name).and_then(|()| self.storage.lock()).and_then(|()| {
            let outcome = self.access_locked(name, value, &mut change);
            self.storage.unlock();
            outcome
        });
        if let Some(change) = change {
            change(value);
        }
        if let Err(cause) = outcome {
            self.message = Some(format!("Progress is not being saved: {cause}"));
        }
    }

    fn access_locked<T: Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
        value: &mut T,
        change: &mut Option<impl FnOnce(&mut T)>,
    ) -> Result<(), String> {
        let (mut files, stored) = FilePair::read(&mut *self.storage, name)?;
        self.message = files.warning.take().or(self.message.take());
        let is_stored = stored.is_some();
        if let Some(stored) = stored {
            *value = stored;
        }
        let before = encode(value)?;
        files.repair(&before)?;
        let Some(change) = change.take() else { return Ok(()) };
        change(value);
        let after = encode(value)?;
        if is_stored && after == before { Ok(()) } else { files.write(&after) }
    }
}

fn check_name(name: &str) -> Result<(), String> {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    if (1..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(is_plain) {
        return Ok(());
    }
    Err(format!(
        "a save's name is up to {LONGEST_NAME} lower-case letters, digits and hyphens, which \"{name}\" is not"
    ))
}
