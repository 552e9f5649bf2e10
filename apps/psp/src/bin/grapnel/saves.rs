//! Saves, as files beside the program.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use grapnel_psp::files;

pub struct Saves;

impl grapnel_game::Storage for Saves {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        match files::read(name) {
            Ok(bytes) => Ok(Some(bytes.to_vec())),
            Err(files::Error::Missing) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        files::write(name, bytes).map_err(|error| error.to_string())
    }
}
