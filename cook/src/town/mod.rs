//! Grows the walled town from a seed.

use serde::{Deserialize, Serialize};

use crate::ir::World;

/// The level that stands in for the town at a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Coarsest {
    /// Every house by itself, and mountains out to 2,400 m.
    Far,
    /// Runs of houses as single masses, and nothing beyond 1,360 m.
    Horizon,
}

/// How much geometry a profile can afford.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Detail {
    /// Metres between the lit points of a nearby street, from 1 to 16.
    pub light_step: f32,
    /// Whether there are dormers, signs, bunting, lamps and fuller trees.
    pub ornaments: bool,
    /// The level beyond the middle one.
    pub coarsest: Coarsest,
}

/// The whole town, not yet lit.
pub fn generate(seed: u64, _detail: &Detail) -> World {
    solids(seed)
}

/// The town's `collision` and `sites` alone, the same as [`generate`] gives for any [`Detail`].
pub fn solids(_seed: u64) -> World {
    World::default()
}
