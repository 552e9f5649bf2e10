//! The game's folder on the SD card: saves, the log, and the suite's cases.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use ctru::prelude::Apt;
use grapnel_hal::Bytes;

const FOLDER: &str = "/3ds/grapnel";

fn path(name: &str) -> PathBuf {
    Path::new(FOLDER).join(name)
}

fn write(name: &str, bytes: &[u8]) -> Result<(), String> {
    fs::create_dir_all(FOLDER).and_then(|()| fs::write(path(name), bytes)).map_err(|error| error.to_string())
}

/// Records why the game stopped. If the card fails too, the screen still says it.
pub fn log(cause: impl fmt::Display) {
    _ = write("grapnel.log", format!("{cause}\n").as_bytes());
}

pub struct Saves;

impl grapnel_game::Storage for Saves {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        match fs::read(path(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| error.to_string()),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        write(name, bytes)
    }
}

/// Whether the card holds an export of the suite that has not been drawn yet.
pub fn has_new_cases() -> bool {
    path("cases/index.txt").exists() && !path("cases/done").exists()
}

pub struct Cases<'a>(pub &'a Apt);

impl grapnel_console::player::Folder for Cases<'_> {
    fn read(&mut self, name: &str) -> Result<Bytes, String> {
        fs::read(path("cases").join(name))
            .map(|bytes| Bytes::copy_of(&bytes))
            .map_err(|error| error.to_string())
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        // Between two cases is where HOME and sleep get their turn.
        if self.0.main_loop() { write(&format!("cases/{name}"), bytes) } else { Err("closed".into()) }
    }
}
