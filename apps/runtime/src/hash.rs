//! A hash of a game's state.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

/// Hashes any plain values, such as a tuple of numbers, vectors and slices, the same way on every target.
///
/// ```
/// use grapnel_runtime::prelude::*;
///
/// let (position, score) = (vec3(1.0, 0.0, 2.5), 7);
/// assert_ne!(hash(&(position, score)), hash(&(position, score + 1)));
/// ```
///
/// # Panics
///
/// If `state` refuses to be serialised, as a sequence of unknown length does.
pub fn hash(state: &impl Serialize) -> u64 {
    postcard::serialize_with_flavor(state, Fnv1a(0xcbf2_9ce4_8422_2325))
        .expect("a game's state is plain data")
}

struct Fnv1a(u64);

impl Flavor for Fnv1a {
    type Output = u64;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0)
    }
}
