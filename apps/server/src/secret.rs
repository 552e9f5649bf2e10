//! Random values, and the secrets that stand for a session or a place in a lobby.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system gives random numbers");
    bytes
}

/// A number that is not negative, and too large to come twice.
pub fn random_id() -> i64 {
    i64::from_le_bytes(random()) & i64::MAX
}

pub fn new() -> String {
    BASE64_URL_SAFE_NO_PAD.encode(random::<32>())
}

/// What the database keeps in a secret's place. With 256 random bits to guess, a fast hash is enough.
pub fn hash(secret: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(secret))
}
