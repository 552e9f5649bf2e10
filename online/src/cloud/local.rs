//! One slot on this device: the game's own save, and beside it a record of how it stands with the account.
//!
//! The two are separate saves. Each step writes them in an order that loses nothing if the game stops in between.

use alloc::format;
use alloc::vec::Vec;
use core::marker::PhantomData;

use grapnel_runtime::Saves;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, ErrorKind};

/// How many saves are kept aside for one slot. One more pushes out the oldest.
const MOST_ASIDE: usize = 16;

/// A revision on the server, and the hash of its bytes.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub revision: u64,
    pub hash: u64,
}

/// What this device and one account have exchanged.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct History {
    owner: u64,
    /// The save's [`Saves::damage_count`] at the time.
    damage_count: usize,
    /// What both last held.
    pub agreed: Option<Agreement>,
    /// What has been sent since, which the server may have stored although its answer was lost.
    sent: Option<Agreement>,
}

impl History {
    /// Whether the server's save is one that this device's has come from.
    pub fn knows(&self, theirs: Agreement) -> bool {
        self.agreed.is_some_and(|agreed| agreed.hash == theirs.hash) || self.sent == Some(theirs)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    history: History,
    /// Newest first.
    aside: Vec<Vec<u8>>,
}

/// Is saved as a plain `T`, and tells a save that was found from the default.
#[derive(Default)]
struct Found<T> {
    value: T,
    was_found: bool,
}

impl<T: Serialize> Found<T> {
    fn bytes(&self) -> Option<Vec<u8>> {
        self.was_found.then(|| postcard::to_allocvec(&self.value).ok())?
    }
}

impl<T: Serialize> Serialize for Found<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Found<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { value: T::deserialize(deserializer)?, was_found: true })
    }
}

/// Bytes that are left over belong to a later version, and would be lost if the rest were saved without them.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(Error::new(ErrorKind::Refused, "The account's save is from another version of the game.")),
    }
}

fn unwritten() -> Error {
    Error::new(ErrorKind::Refused, "The save could not be written on this device.")
}

pub struct LocalSlot<'a, T> {
    saves: &'a mut Saves,
    name: &'a str,
    owner: u64,
    value: PhantomData<T>,
}

impl<'a, T: Serialize + DeserializeOwned + Default> LocalSlot<'a, T> {
    pub fn new(saves: &'a mut Saves, name: &'a str, owner: u64) -> Self {
        Self { saves, name, owner, value: PhantomData }
    }

    pub fn read(&mut self) -> Option<Vec<u8>> {
        let mut found = Found::<T>::default();
        self.saves.load(self.name, &mut found);
        found.bytes()
    }

    /// Writes `new`, unless another copy of the game has saved since `old` was read.
    pub fn replace(&mut self, old: Option<&[u8]>, new: &[u8]) -> Result<(), Error> {
        let value: T = decode(new)?;
        let written = postcard::to_allocvec(&value).ok();
        self.saves.update(self.name, &mut Found::<T>::default(), |found| {
            if found.bytes().as_deref() == old {
                found.value = value;
            }
        });
        if self.read() == written { Ok(()) } else { Err(unwritten()) }
    }

    /// Sets the present save aside, and writes `new`.
    pub fn swap_in(&mut self, new: &[u8]) -> Result<(), Error> {
        let old = self.read();
        if let Some(old) = &old {
            self.set_aside(old)?;
        }
        self.replace(old.as_deref(), new)?;
        self.change_record(|record| record.aside.retain(|bytes| bytes != new));
        Ok(())
    }

    pub fn set_aside(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.change_record(|record| {
            record.aside.retain(|known| known != bytes);
            record.aside.truncate(MOST_ASIDE - 1);
            record.aside.insert(0, bytes.into());
        });
        if self.aside().first().is_some_and(|first| first == bytes) { Ok(()) } else { Err(unwritten()) }
    }

    pub fn aside(&mut self) -> Vec<Vec<u8>> {
        self.record().aside
    }

    /// Nothing counts that was exchanged with another account, or before the save was damaged. What is left of a damaged
    /// save would otherwise pass for a change, and replace the account's good copy.
    pub fn history(&mut self) -> History {
        let (history, empty) = (self.record().history, self.empty_history());
        if (history.owner, history.damage_count) == (empty.owner, empty.damage_count) {
            history
        } else {
            empty
        }
    }

    pub fn agree(&mut self, agreed: Agreement) {
        let history = History { agreed: Some(agreed), ..self.empty_history() };
        self.change_record(|record| record.history = history);
    }

    pub fn note_sending(&mut self, sent: Agreement) {
        let history = History { sent: Some(sent), ..self.history() };
        self.change_record(|record| record.history = history);
    }

    fn empty_history(&mut self) -> History {
        History {
            owner: self.owner,
            damage_count: self.saves.damage_count(self.name),
            agreed: None,
            sent: None,
        }
    }

    fn record(&mut self) -> Record {
        let mut record = Record::default();
        self.saves.load(&format!("{}-sync", self.name), &mut record);
        record
    }

    fn change_record(&mut self, change: impl FnOnce(&mut Record)) {
        self.saves.update(&format!("{}-sync", self.name), &mut Record::default(), change);
    }
}
