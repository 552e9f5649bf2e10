//! The session's file: one for each server, which only its owner can read.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::string::{String, ToString};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tempfile::NamedTempFile;

use super::Address;

/// It is not among a game's saves, which players copy and send to each other.
fn folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("grapnel-sessions"))
}

fn file_name(address: &Address) -> String {
    utf8_percent_encode(&address.site, NON_ALPHANUMERIC).to_string()
}

pub fn read(address: &Address) -> Option<String> {
    fs::read_to_string(folder()?.join(file_name(address))).ok()
}

pub fn write(address: &Address, session: Option<&str>) -> io::Result<()> {
    let folder = folder().ok_or_else(|| io::Error::other("this user has no home folder"))?;
    let path = folder.join(file_name(address));
    let Some(session) = session else {
        return fs::remove_file(path)
            .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) });
    };
    fs::create_dir_all(&folder)?;
    // On Unix it is made with mode 600. On Windows the folder is the user's alone.
    let mut file = NamedTempFile::new_in(&folder)?;
    file.write_all(session.as_bytes())?;
    file.persist(path)?;
    Ok(())
}
