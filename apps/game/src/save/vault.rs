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

/// Where one value is kept.
pub(super) struct Vault {
    name: String,
    /// The count in the newest good file.
    writes: u32,
    /// The file to write next, or `None` if writing could destroy something.
    next: Option<usize>,
}

impl Vault {
    /// Reads the newest good value. A file that cannot be used is first copied aside, then replaced, and
    /// `message` says so.
    pub fn open<T: Serialize + DeserializeOwned + Default>(
        storage: &mut dyn Storage,
        name: String,
        message: &mut Option<String>,
    ) -> (Self, T) {
        let mut vault = Self { name, writes: 0, next: Some(0) };
        let (mut newest, mut flawed) = (None, Vec::new());
        let mut trouble = None;
        for slot in 0..2 {
            let file = vault.file(slot);
            let outcome = storage.read(&file).and_then(|bytes| {
                let Some(bytes) = bytes else { return Ok(()) };
                match decode(&bytes) {
                    Ok((writes, value)) if newest.is_none() || writes > vault.writes => {
                        (newest, vault.writes, vault.next) = (Some(value), writes, Some(1 - slot));
                    }
                    Ok(_) => {}
                    Err(flaw) => {
                        let copy = keep_aside(storage, &file, &bytes)?;
                        *message = Some(match flaw {
                            Flaw::Damaged => format!("A damaged save was set aside as {copy}."),
                            Flaw::Newer => format!("A save from a newer version was set aside as {copy}."),
                        });
                        flawed.push(slot);
                    }
                }
                Ok(())
            });
            trouble = trouble.or(outcome.err());
        }
        let value = newest.unwrap_or_default();
        let repaired = match trouble {
            Some(cause) => Err(cause),
            None => flawed.into_iter().try_for_each(|slot| {
                vault.next = Some(slot);
                vault.store(storage, &value)
            }),
        };
        if let Err(cause) = repaired {
            (vault.next, *message) = (None, Some(format!("Progress will not be saved: {cause}")));
        }
        (vault, value)
    }

    /// Writes over the older file.
    pub fn store(&mut self, storage: &mut dyn Storage, value: &impl Serialize) -> Result<(), String> {
        let slot = self.next.ok_or("the saves could not be opened when the game started")?;
        let writes = self.writes.saturating_add(1);
        let header = [MAGIC.as_slice(), &VERSION.to_le_bytes(), &writes.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(value, header).expect("plain data serialises");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        storage.write(&self.file(slot), &bytes)?;
        (self.writes, self.next) = (writes, Some(1 - slot));
        Ok(())
    }

    fn file(&self, slot: usize) -> String {
        format!("{}-{}.sav", self.name, ["a", "b"][slot])
    }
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
    for number in 1..=99 {
        let copy = format!("{file}.{number}");
        match storage.read(&copy)? {
            None => return storage.write(&copy, bytes).map(|()| copy),
            Some(there) if there == bytes => return Ok(copy),
            Some(_) => {}
        }
    }
    Err(format!("99 copies of {file} have been set aside already"))
}
