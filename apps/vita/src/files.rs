//! Files on the card.

use std::fs::{self, File};
use std::io::{self, Read};

use grapnel_hal::Bytes;

/// Saves, the log, the shader cache and conformance cases.
pub const DATA: &str = "ux0:data/grapnel";

/// No pack that fits the console's heap is larger.
const LARGEST: u64 = 96 << 20;

pub fn read(path: &str) -> io::Result<Bytes> {
    let mut file = File::open(path)?;
    let len = file.metadata()?.len();
    if len > LARGEST {
        return Err(io::Error::other(format!("{len} bytes do not fit in memory; the limit is {LARGEST}")));
    }
    let mut bytes = Bytes::zeroed(len as usize);
    file.read_exact(bytes.get_mut().unwrap_or_default())?;
    Ok(bytes)
}

/// A folder's path.
pub struct Folder(pub String);

impl Folder {
    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.0)
    }

    pub fn has(&self, name: &str) -> bool {
        fs::metadata(self.path(name)).is_ok()
    }

    pub fn store(&self, name: &str, bytes: &[u8]) -> Result<(), String> {
        _ = fs::create_dir(&self.0);
        fs::write(self.path(name), bytes).map_err(|error| error.to_string())
    }
}

impl grapnel_game::Storage for Folder {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        match fs::read(self.path(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| error.to_string()),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.store(name, bytes)
    }
}

impl grapnel_console::player::Folder for Folder {
    fn read(&mut self, name: &str) -> Result<Bytes, String> {
        read(&self.path(name)).map_err(|error| error.to_string())
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.store(name, bytes)
    }
}
