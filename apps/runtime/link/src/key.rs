//! The secret that a device and its desk share.

use alloc::{format, string::String};
use core::fmt;

/// 32 random bytes. Its file holds them as 64 hexadecimal digits.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(pub(crate) blake3::Hash);

/// A file does not hold a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not a link's key, which is 64 hexadecimal digits in a UTF-8 file")]
pub struct KeyError;

impl Key {
    /// What a package calls its key's file.
    pub const FILE: &str = "link.key";

    /// A new key from the system's generator.
    #[cfg(feature = "desk")]
    pub fn random() -> Self {
        Self(crate::desk::random().into())
    }

    /// Reads the key in the file at `path`, or makes that file with a new key, for its owner's eyes alone.
    #[cfg(feature = "desk")]
    pub fn read_or_make(path: &std::path::Path) -> std::io::Result<Self> {
        use std::io::{Error, ErrorKind, Write};

        if !path.exists() {
            let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
            std::fs::create_dir_all(folder)?;
            // A temporary file is private, and another program never sees it half written.
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(Self::random().to_file().as_bytes())?;
            match file.persist_noclobber(path) {
                Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => return Err(failure.error),
                _ => {}
            }
        }
        Self::parse(&std::fs::read(path)?).map_err(Error::other)
    }

    /// Reads a key's file.
    pub fn parse(file: &[u8]) -> Result<Self, KeyError> {
        let text = core::str::from_utf8(file).map_err(|_| KeyError)?;
        blake3::Hash::from_hex(text.trim_start_matches('\u{feff}').trim()).map(Self).map_err(|_| KeyError)
    }

    /// The contents of its file.
    pub fn to_file(&self) -> String {
        format!("{}\n", self.0.to_hex())
    }

    /// The keyed hash of `parts`, one after another. Two results are compared in constant time.
    pub(crate) fn hash(&self, parts: &[&[u8]]) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new_keyed(self.0.as_bytes());
        for part in parts {
            hasher.update(part);
        }
        hasher.finalize()
    }
}

/// It shows nothing of the key, so that no log or report can.
impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key")
    }
}
