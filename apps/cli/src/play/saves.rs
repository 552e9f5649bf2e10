//! Saves in the platform's usual folder.

use std::io::ErrorKind;
use std::path::PathBuf;

use grapnel_game::Storage;

use crate::files;

/// `grapnel` in the user's data folder.
pub struct SaveFolder;

impl SaveFolder {
    fn path(name: &str) -> Result<PathBuf, String> {
        Ok(dirs::data_dir().ok_or("this user has no home folder")?.join("grapnel").join(name))
    }
}

impl Storage for SaveFolder {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        let path = Self::path(name)?;
        match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| format!("cannot read {}: {error}", path.display())),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        files::write(&Self::path(name)?, bytes).map_err(|error| format!("{error:#}"))
    }
}
