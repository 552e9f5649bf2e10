//! Passwords, hashed with Argon2id.

use argon2::password_hash::phc::{Output, Salt};
use argon2::{ARGON2ID_IDENT, Algorithm, Argon2, Block, Params, PasswordHash, Version};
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
pub struct Hasher(Workers<Memory>);

/// What a thread hashes in. If each hash took its own, glibc would keep many of them and reuse few.
type Memory = Vec<Block>;

impl Hasher {
    pub fn start() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self(Workers::start(vec![Memory::new(); (cores / 2).clamp(1, 4)]))
    }

    /// Gives a PHC string. That names its own costs, so they may change: now they are 19 MiB and two passes.
    pub async fn hash(&self, password: Password) -> Result<String, Refusal> {
        let hash = self.0.run(move |memory| {
            let mut hash = PasswordHash {
                algorithm: ARGON2ID_IDENT,
                version: Some(Version::V0x13.into()),
                params: Params::DEFAULT.try_into().ok()?,
                salt: Some(Salt::generate()),
                hash: None,
            };
            hash.hash = Some(derive(&password, &hash, memory)?);
            Some(hash.to_string())
        });
        hash.await.flatten().ok_or(Refusal::Busy)
    }

    pub async fn matches(&self, password: Password, hash: String) -> Result<bool, Refusal> {
        let matches = self.0.run(move |memory| {
            let hash = PasswordHash::new(&hash).ok()?;
            // An `Output` is compared in constant time.
            Some(derive(&password, &hash, memory)? == hash.hash?)
        });
        Ok(matches.await.ok_or(Refusal::Busy)? == Some(true))
    }
}

/// Hashes with the costs and the salt of `like`.
fn derive(password: &Password, like: &PasswordHash, memory: &mut Memory) -> Option<Output> {
    let params = Params::try_from(like).ok()?;
    memory.resize(params.block_count(), Block::default());
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
        .hash_password_into_with_memory(password.0.as_bytes(), like.salt.as_ref()?, &mut output, memory)
        .ok()?;
    Output::new(&output).ok()
}

#[cfg(test)]
mod tests {
    use argon2::{PasswordHasher, PasswordVerifier};

    use super::*;

    #[tokio::test]
    async fn hashes_agree_with_the_librarys_own() {
        let (hasher, password) = (Hasher::start(), |text| Password::parse(text).unwrap());
        let cheaper = Argon2::from(Params::new(64, 1, 1, None).unwrap());
        let theirs = cheaper.hash_password(b"password").unwrap().to_string();
        assert_eq!(hasher.matches(password("password"), theirs.clone()).await, Ok(true));
        assert_eq!(hasher.matches(password("Password"), theirs).await, Ok(false));
        assert_eq!(hasher.matches(password("password"), "damaged".into()).await, Ok(false));

        let ours = hasher.hash(password("password")).await.unwrap();
        assert_eq!(Argon2::default().verify_password(b"password", ours.as_str()), Ok(()));
    }
}
