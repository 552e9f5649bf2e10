//! The town's own values for each profile.

use grapnel_cook::Profile;
use grapnel_cook::profile::{GameValues, ProfileError, within};
use serde::Deserialize;

use crate::bodies::Density;
use crate::generator::Detail;

/// A device, and how much of the town it can afford.
#[derive(Clone, Debug, PartialEq)]
pub struct TownProfile {
    /// The engine's profile.
    pub device: Profile,
    /// The town's values for it.
    pub values: Values,
}

/// The town's values for one profile.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Values {
    /// How much geometry the town has.
    pub town: Detail,
    /// How many triangles each body has.
    pub models: Density,
}

impl TownProfile {
    /// A built-in profile, or else the one in the file of this name.
    pub fn named(name: &str) -> Result<Self, ProfileError> {
        Profile::with_game(name).map(|(device, values)| Self { device, values })
    }
}

impl GameValues for Values {
    const TABLES: &str = include_str!("../profiles.toml");

    fn check(&self) -> Result<(), String> {
        within("town.light_step", self.town.light_step, 1.0..=16.0)?;
        within("models.player", self.models.player, 500..=60_000)?;
        within("models.giant_near", self.models.giant_near, 500..=60_000)?;
        within("models.giant_far", self.models.giant_far, 500..=60_000)
    }
}
