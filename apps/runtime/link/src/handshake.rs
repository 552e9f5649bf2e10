//! How a connection begins.
//!
//! 1. The device sends its *greeting*: [`MAGIC`], [`VERSION`] and a challenge that it has never sent before.
//! 2. The desk sends its *answer*: a random nonce, and the keyed hash of both.
//! 3. The device closes the connection unless the hash is right.
//!
//! Each direction then has a key of its own, derived from the same three things. So the device's first frame proves
//! that it has the key too, and nothing that was recorded from one connection is of use in another.

use grapnel_runtime::hal::Capture;

use crate::{Error, Key};

/// What a greeting starts with.
pub const MAGIC: [u8; 8] = *b"GRPNLINK";
/// It changes with any message, and so with the format of the lists in them.
pub const VERSION: u32 = 100 + Capture::VERSION;

/// The bytes in a challenge, a nonce or a hash.
const PART: usize = 32;
/// The bytes in a greeting.
pub const GREETING_LEN: usize = MAGIC.len() + size_of::<u32>() + PART;
/// The bytes in an answer.
pub const ANSWER_LEN: usize = 2 * PART;

/// The keys of one connection.
pub struct SessionKeys {
    /// For the frames that the desk sends.
    pub to_device: Key,
    /// For the frames that the device sends.
    pub to_desk: Key,
}

/// A device's greeting.
#[derive(Clone, Copy)]
pub struct Greeting([u8; GREETING_LEN]);

impl Greeting {
    /// The greeting for a device's connection with this `number`. The `seed` must differ in each run of a program.
    pub fn new(key: &Key, seed: &[u8; 16], number: u32) -> Self {
        let challenge = key.hash(&[b"challenge", seed, &number.to_le_bytes()]);
        let bytes = [&MAGIC[..], &VERSION.to_le_bytes(), challenge.as_bytes()].concat();
        Self(bytes.try_into().expect("the parts of a greeting"))
    }

    /// Reads the first bytes from a device. It is `None` until there are enough.
    pub fn read(bytes: &[u8]) -> Result<Option<Self>, Error> {
        if !bytes.iter().zip(&MAGIC).all(|(a, b)| a == b) {
            return Err(Error::NotALink);
        }
        let version = bytes.get(MAGIC.len()..).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
        match version {
            Some(version) if version != VERSION => Err(Error::Version(version)),
            _ if bytes.len() < GREETING_LEN => Ok(None),
            _ => bytes.try_into().map(|bytes| Some(Self(bytes))).map_err(|_| Error::Malformed),
        }
    }

    /// What is sent.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The desk's answer, given a random `nonce`.
    pub fn answer(&self, key: &Key, nonce: &[u8; PART]) -> ([u8; ANSWER_LEN], SessionKeys) {
        let mut answer = [0; ANSWER_LEN];
        answer[..PART].copy_from_slice(nonce);
        answer[PART..].copy_from_slice(self.derive(key, b"answer", nonce).as_bytes());
        (answer, self.session_keys(key, nonce))
    }

    /// Checks the first bytes from a desk. It is `None` until there are enough.
    pub fn check(&self, key: &Key, answer: &[u8]) -> Result<Option<SessionKeys>, Error> {
        if answer.len() < ANSWER_LEN {
            return Ok(None);
        }
        let (nonce, hash) = answer.split_at(PART);
        if self.derive(key, b"answer", nonce) != *hash {
            return Err(Error::Unauthentic);
        }
        Ok(Some(self.session_keys(key, nonce)))
    }

    fn session_keys(&self, key: &Key, nonce: &[u8]) -> SessionKeys {
        SessionKeys {
            to_device: Key(self.derive(key, b"to device", nonce)),
            to_desk: Key(self.derive(key, b"to desk", nonce)),
        }
    }

    fn derive(&self, key: &Key, purpose: &[u8], nonce: &[u8]) -> blake3::Hash {
        key.hash(&[purpose, &self.0, nonce])
    }
}
