//! Folders on a console that has the standard library.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;
use std::fs;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

use super::{Error, File, Folder};

/// A folder's path. The folder is made when a file is first written to it.
#[derive(Clone, Debug)]
pub struct StdFolder(pub String);

impl StdFolder {
    /// A folder inside this one.
    pub fn child(&self, name: &str) -> Self {
        Self(self.path(name))
    }

    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.0)
    }
}

impl fmt::Display for StdFolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Folder for StdFolder {
    type File = fs::File;

    fn open(&self, name: &str) -> Result<fs::File, Error> {
        Ok(fs::File::open(self.path(name))?)
    }

    fn create(&self, name: &str) -> Result<fs::File, Error> {
        // If this fails and the folder is needed, creating the file says so.
        _ = fs::create_dir_all(&self.0);
        Ok(fs::File::create(self.path(name))?)
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        Ok(fs::remove_file(self.path(name))?)
    }

    fn rename(&self, name: &str, new_name: &str) -> Result<(), Error> {
        Ok(fs::rename(self.path(name), self.path(new_name))?)
    }
}

impl File for fs::File {
    fn size(&mut self) -> Result<usize, Error> {
        self.metadata()?.len().try_into().map_err(|_| Error::TooLarge)
    }

    fn read_at(&mut self, offset: usize, bytes: &mut [u8]) -> Result<(), Error> {
        self.seek(SeekFrom::Start(offset as u64))?;
        Ok(self.read_exact(bytes)?)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        Ok(self.write_all(bytes)?)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::Missing,
            ErrorKind::UnexpectedEof | ErrorKind::StorageFull => Self::Short,
            _ => Self::Other(error.to_string()),
        }
    }
}
