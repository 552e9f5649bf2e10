//! Passwords, hashed with Argon2id.

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use grapnel_protocol::{FEWEST_PASSWORD_CHARACTERS, MOST_PASSWORD_CHARACTERS};
use unicode_normalization::UnicodeNormalization;

use crate::refusal::Refusal;
use crate::workers::Workers;

/// A password that is fit to keep, in one form however a keyboard composed its accents.
pub struct Password(String);

impl Password {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let normal: String = text.nfc().take(MOST_PASSWORD_CHARACTERS + 1).collect();
        let fits = (FEWEST_PASSWORD_CHARACTERS..=MOST_PASSWORD_CHARACTERS).contains(&normal.chars().count());
        fits.then_some(Self(normal)).ok_or(Refusal::BadPassword)
    }
}

/// Hashes on at most half the cores, so that a rush to sign in takes bounded memory and does not stall games.
pub struct Hasher(Workers<Argon2<'static>>);

impl Hasher {
    pub fn start() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // The defaults are Argon2id with 19 MiB and two passes. Each hash names its own, so they may change.
        Self(Workers::start(vec![Argon2::default(); (cores / 2).clamp(1, 4)]))
    }

    pub async fn hash(&self, password: Password) -> Result<String, Refusal> {
        let hash = self.0.run(move |argon2| argon2.hash_password(password.0.as_bytes())).await;
        Ok(hash.and_then(Result::ok).ok_or(Refusal::Busy)?.to_string())
    }

    pub async fn matches(&self, password: Password, hash: String) -> Result<bool, Refusal> {
        let result =
            self.0.run(move |argon2| argon2.verify_password(password.0.as_bytes(), hash.as_str())).await;
        Ok(result.ok_or(Refusal::Busy)?.is_ok())
    }
}
