//! What a town is grown from.

use std::fmt;
use std::ops::RangeInclusive;

/// A seed and a size. A plain seed converts to one, with the usual number of houses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    seed: u64,
    houses: u32,
}

/// A number of houses outside [`Recipe::HOUSES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a town has from {least} to {most} houses, not {0}", least = Recipe::HOUSES.start(), most = Recipe::HOUSES.end())]
pub struct HousesError(pub u32);

impl Recipe {
    /// The houses of the town that the profiles' limits are set for.
    pub const USUAL_HOUSES: u32 = 5400;
    /// How many houses a town may have.
    pub const HOUSES: RangeInclusive<u32> = Self::USUAL_HOUSES..=10 * Self::USUAL_HOUSES;

    /// The town of `seed` with close to this many houses.
    pub fn new(seed: u64, houses: u32) -> Result<Self, HousesError> {
        if Self::HOUSES.contains(&houses) { Ok(Self { seed, houses }) } else { Err(HousesError(houses)) }
    }

    /// The number that it grows from.
    pub fn seed(self) -> u64 {
        self.seed
    }

    /// How many houses it has.
    pub fn houses(self) -> u32 {
        self.houses
    }

    /// A limit that is set for the usual town, in proportion to this one's houses.
    pub fn scaled(self, limit: u32) -> u32 {
        let scaled = u64::from(limit) * u64::from(self.houses) / u64::from(Self::USUAL_HOUSES);
        scaled.try_into().unwrap_or(u32::MAX)
    }
}

impl From<u64> for Recipe {
    fn from(seed: u64) -> Self {
        Self { seed, houses: Self::USUAL_HOUSES }
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.houses {
            Self::USUAL_HOUSES => write!(out, "town {}", self.seed),
            houses => write!(out, "town {} of {houses} houses", self.seed),
        }
    }
}
