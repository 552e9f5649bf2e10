//! Files, as every console has them.

#[cfg(feature = "std")]
mod standard;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};

use grapnel_hal::Bytes;

#[cfg(feature = "std")]
pub use self::standard::StdFolder;

/// The most bytes that [`Folder::read`] takes.
const LARGEST: usize = 64 << 20;

/// Why a file could not be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// It is not there.
    Missing,
    /// It ended early, or the card is full.
    Short,
    /// It is too large to read whole.
    TooLarge,
    /// The firmware's error code.
    Code(i32),
    /// The system's own words.
    Other(String),
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("the file is missing"),
            Self::Short => f.write_str("the file is cut short, or the card is full"),
            Self::TooLarge => write!(f, "the file is over {} MiB", LARGEST >> 20),
            Self::Code(code) => write!(f, "the card reports error {code:#010x}"),
            Self::Other(words) => f.write_str(words),
        }
    }
}

impl core::error::Error for Error {}

/// An open file.
pub trait File {
    /// Its length in bytes.
    fn size(&mut self) -> Result<usize, Error>;

    /// Fills `bytes` from `offset`.
    fn read_at(&mut self, offset: usize, bytes: &mut [u8]) -> Result<(), Error>;

    /// Appends `bytes`.
    fn write(&mut self, bytes: &[u8]) -> Result<(), Error>;
}

/// A folder. It displays as a player would look for it, in words that can follow "in".
pub trait Folder: Clone + Display + 'static {
    /// One of its files.
    type File: File;

    /// Opens a file to read.
    fn open(&self, name: &str) -> Result<Self::File, Error>;

    /// Opens a file to write, emptied.
    fn create(&self, name: &str) -> Result<Self::File, Error>;

    /// Deletes a file.
    fn remove(&self, name: &str) -> Result<(), Error>;

    /// Gives a file a name that no other has. Only the link needs it, to replace a program.
    fn rename(&self, _name: &str, _new_name: &str) -> Result<(), Error> {
        Err(Error::Other("files cannot be renamed here".into()))
    }

    /// Whether a file is there.
    fn has(&self, name: &str) -> Result<bool, Error> {
        match self.open(name) {
            Ok(_) => Ok(true),
            Err(Error::Missing) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Reads a whole file.
    fn read(&self, name: &str) -> Result<Bytes, Error> {
        let mut file = self.open(name)?;
        let size = file.size()?;
        if size > LARGEST {
            return Err(Error::TooLarge);
        }
        let mut bytes = Bytes::zeroed(size);
        file.read_at(0, bytes.get_mut().unwrap_or_default())?;
        Ok(bytes)
    }

    /// Writes a whole file.
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.create(name)?.write(bytes)
    }
}

/// Saves, as files in a folder.
pub(crate) struct Saves<F>(pub F);

impl<F: Folder> grapnel_runtime::Storage for Saves<F> {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        match self.0.read(name) {
            Ok(bytes) => Ok(Some(bytes.to_vec())),
            Err(Error::Missing) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.0.write(name, bytes).map_err(|error| error.to_string())
    }
}

/// Gathers small writes into large ones, since a card is slow to start each.
pub(crate) struct Buffered<F> {
    file: F,
    pending: Vec<u8>,
}

impl<F: File> Buffered<F> {
    const LEN: usize = 32 << 10;

    pub fn new(file: F) -> Self {
        Self { file, pending: Vec::with_capacity(Self::LEN) }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if self.pending.len() + bytes.len() > Self::LEN {
            self.flush()?;
        }
        if bytes.len() > Self::LEN {
            return self.file.write(bytes);
        }
        self.pending.extend_from_slice(bytes);
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Error> {
        self.file.write(&self.pending)?;
        self.pending.clear();
        Ok(())
    }
}
