//! One value in two files, written in turn, so that a write which is cut short leaves the other.
//!
//! A file is [`MAGIC`], the version, a count of writes, the value in postcard's format, and a CRC-32 of all
//! that. Numbers are little-endian `u32`s.

use alloc::{format, string::String, vec::Vec};

use serde::{Serialize, de::DeserializeOwned};

use super::Storage;

const MAGIC: &[u8; 8] = b"GRPNLSAV";
const VERSION: u32 = 1;

/// Why a file cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flaw {
    Damaged,
    Newer,
}

/// The two files of one save, as they were just read. Nothing is written without one, and none outlives the lock.
pub(super) struct FilePair<'a> {
    storage: &'a mut dyn Storage,
    name: &'a str,
    /// The count in the newest good file.
    writes: u32,
    /// The file to write next.
    next: usize,
    /// The files that cannot be used. Each has been copied aside.
    flawed: [bool; 2],
    /// What the player should be told of them.
    pub warning: Option<String>,
}

impl<'a> FilePair<'a> {
    /// Reads both files, and gives the newer good value.
    pub fn read<T: DeserializeOwned>(
        storage: &'a mut dyn Storage,
        name: &'a str,
    ) -> Result<(Self, Option<T>), String> {
        let mut pair = Self { storage, name, writes: 0, next: 0, flawed: [false; 2], warning: None };
        let mut newest = None;
        for slot in 0..2 {
            let file = pair.file(slot);
            let Some(bytes) = pair.storage.read(&file)? else { continue };
            match decode(&bytes) {
                Ok((writes, value)) if newest.is_none() || writes > pair.writes => {
                    newest = Some(value);
                    pair.writes = writes;
                    pair.next = 1 - slot;
                }
                Ok(_) => {}
                Err(flaw) => {
                    let copy = keep_aside(pair.storage, &file, &bytes)?;
                    pair.flawed[slot] = true;
                    pair.warning = Some(match flaw {
                        Flaw::Damaged => format!("A damaged save was set aside as {copy}."),
                        Flaw::Newer => format!("A save from a newer version was set aside as {copy}."),
                    });
                }
            }
        }
        Ok((pair, newest))
    }

    /// Writes `value`, already encoded, over each file that could not be used.
    pub fn repair(&mut self, value: &[u8]) -> Result<(), String> {
        for slot in 0..2 {
            if self.flawed[slot] {
                self.next = slot;
                self.write(value)?;
            }
        }
        Ok(())
    }

    /// Writes `value`, already encoded, over the older file.
    pub fn write(&mut self, value: &[u8]) -> Result<(), String> {
        let writes = self.writes.saturating_add(1);
        let mut bytes = [MAGIC.as_slice(), &VERSION.to_le_bytes(), &writes.to_le_bytes(), value].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let file = self.file(self.next);
        self.storage.write(&file, &bytes)?;
        self.writes = writes;
        self.next = 1 - self.next;
        Ok(())
    }

    fn file(&self, slot: usize) -> String {
        file_name(self.name, slot)
    }
}

fn file_name(name: &str, slot: usize) -> String {
    format!("{name}-{}.sav", ["a", "b"][slot])
}

/// The names that copies of an unusable file are given, in turn.
fn copy_names(file: &str) -> impl Iterator<Item = String> {
    (1..=99).map(move |number| format!("{file}.{number}"))
}

/// How many of a save's files have been copied aside.
pub(super) fn count_copies(storage: &mut dyn Storage, name: &str) -> usize {
    let mut count =
        |file: String| copy_names(&file).take_while(|copy| matches!(storage.read(copy), Ok(Some(_)))).count();
    count(file_name(name, 0)) + count(file_name(name, 1))
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>, String> {
    postcard::to_allocvec(value).map_err(|error| format!("it cannot be encoded: {error}"))
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<(u32, T), Flaw> {
    let (version, rest) =
        bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or(Flaw::Damaged)?;
    if u32::from_le_bytes(*version) > VERSION {
        return Err(Flaw::Newer);
    }
    let (writes, rest) = rest.split_first_chunk().ok_or(Flaw::Damaged)?;
    let (value, checksum) = rest.split_last_chunk().ok_or(Flaw::Damaged)?;
    let intact = crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum);
    let value = intact.then(|| postcard::from_bytes(value).ok()).flatten().ok_or(Flaw::Damaged)?;
    Ok((u32::from_le_bytes(*writes), value))
}

/// Copies `bytes` to the first name that holds nothing else, and gives that name.
fn keep_aside(storage: &mut dyn Storage, file: &str, bytes: &[u8]) -> Result<String, String> {
    for copy in copy_names(file) {
        match storage.read(&copy)? {
            None => return storage.write(&copy, bytes).map(|()| copy),
            Some(there) if there == bytes => return Ok(copy),
            Some(_) => {}
        }
    }
    Err(format!("99 copies of {file} have been set aside already"))
}
