//! How large a level's players are.

use glam::Vec3;
use grapnel_sim::solids::Cylinder;
use serde::{Deserialize, Serialize};

/// The size of the player that a level was made for. Heights are in map units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerSize {
    /// Metres in a map unit. Speeds, steps and jumps are all counted in those.
    pub unit: f32,
    /// Its height when it stands.
    pub height: f32,
    /// The height of its eye when it stands.
    pub eye: f32,
}

impl PlayerSize {
    /// For a GoldSrc map.
    pub const GOLDSRC: Self = Self { unit: 1.0 / 32.0, height: 72.0, eye: 64.0 };
    /// For a Quake map.
    pub const QUAKE: Self = Self { unit: 1.0 / 32.0, height: 56.0, eye: 46.0 };
    /// For a level in true metres, where a player is 1.8 m tall.
    pub const METRIC: Self = Self { unit: 1.0 / 40.0, ..Self::GOLDSRC };

    /// Half a player's width, in map units.
    pub const RADIUS: f32 = 16.0;
    /// The tallest step that a player walks up, in map units.
    pub const STEP: f32 = 18.0;

    /// The shape that is swept through the level.
    pub fn cylinder(&self, is_crouched: bool) -> Cylinder {
        let height = if is_crouched { self.height * 0.5 } else { self.height };
        Cylinder { radius: Self::RADIUS * self.unit, height: height * self.unit }
    }

    /// The low and the high corner of the box around a player whose feet are at `feet`.
    pub fn bounds(&self, feet: Vec3, is_crouched: bool) -> [Vec3; 2] {
        let Cylinder { radius, height } = self.cylinder(is_crouched);
        [feet - Vec3::new(radius, 0.0, radius), feet + Vec3::new(radius, height, radius)]
    }
}
