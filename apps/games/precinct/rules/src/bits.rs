//! A set of small numbers.

use alloc::{vec, vec::Vec};

use serde::{Deserialize, Serialize};

/// A row of bits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bits(Vec<u8>);

impl Bits {
    /// `count` bits, all clear.
    pub fn new(count: usize) -> Self {
        Self(vec![0; count.div_ceil(8)])
    }

    /// Whether a bit is set. One beyond the end is not.
    pub fn get(&self, index: usize) -> bool {
        self.0.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 == 1)
    }

    /// Changes a bit.
    ///
    /// # Panics
    ///
    /// If it is beyond the end.
    pub fn set(&mut self, index: usize, value: bool) {
        let byte = &mut self.0[index / 8];
        *byte = *byte & !(1 << (index % 8)) | u8::from(value) << (index % 8);
    }

    /// A hash that is the same on every target.
    pub fn digest(&self) -> u64 {
        digest(&self.0)
    }

    pub(crate) fn has_length(&self, count: usize) -> bool {
        self.0.len() == count.div_ceil(8)
    }
}

/// The 64-bit FNV-1a hash.
pub(crate) fn digest(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
