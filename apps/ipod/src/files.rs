//! The pack in the app's bundle, and the saves in its Documents folder.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::PathBuf;

use grapnel_game::Storage;
use grapnel_hal::Bytes;
use grapnel_scene::Pack;

use crate::Outcome;

pub fn read_pack(path: &str) -> Outcome<Pack> {
    let mut file = File::open(path)?;
    let mut bytes = Bytes::zeroed(file.metadata()?.len().try_into()?);
    file.read_exact(bytes.get_mut().unwrap_or_default())?;
    Ok(Pack::open(bytes)?)
}

pub struct Saves(pub PathBuf);

impl Storage for Saves {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        match fs::read(self.0.join(name)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(format!("cannot read {name}: {error}")),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        fs::write(self.0.join(name), bytes).map_err(|error| format!("cannot write {name}: {error}"))
    }
}
