//! A pack or a program on its way to the shell.

use alloc::vec;

use grapnel_runtime::Result;
use grapnel_runtime::anyhow::{Context, ensure};

use super::Shell;
use crate::message::MOST_COPIED_BYTES;

/// The most bytes in a pack or a program.
const MOST_BYTES: u32 = 1 << 30;

pub struct Transfer {
    /// How many bytes are still to come.
    left: usize,
    hasher: blake3::Hasher,
}

impl Transfer {
    pub fn new(len: u32) -> Result<Self> {
        ensure!(len <= MOST_BYTES, "a file may have at most {} MiB", MOST_BYTES >> 20);
        Ok(Self { left: len as usize, hasher: blake3::Hasher::new() })
    }

    pub fn append(&mut self, bytes: &[u8], shell: &mut dyn Shell) -> Result<()> {
        self.left =
            self.left.checked_sub(bytes.len()).context("the file is longer than it was said to be")?;
        self.hasher.update(bytes);
        shell.continue_upload(bytes)
    }

    /// Appends a part of the pack that is in use.
    pub fn copy(&mut self, offset: u32, len: u32, shell: &mut dyn Shell) -> Result<()> {
        ensure!(len <= MOST_COPIED_BYTES, "a request may copy at most {MOST_COPIED_BYTES} bytes");
        let mut bytes = vec![0; len as usize];
        // What cannot be read spoils the hash, and the desk then sends the whole file.
        _ = shell.read_pack(offset as usize, &mut bytes);
        self.append(&bytes, shell)
    }

    /// Whether all of the file has come, and has this hash.
    pub fn matches(&self, hash: [u8; 32]) -> bool {
        self.left == 0 && self.hasher.finalize() == hash
    }
}
