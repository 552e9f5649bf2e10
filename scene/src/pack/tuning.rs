//! The values that a pack sets for run time.

use core::ops::{Add, AddAssign};

use glam::Vec3;
use grapnel_hal::{Color, Features, Filter, HazeCurve, Size};
use serde::{Deserialize, Serialize};

/// What something costs to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Load {
    /// Triangles given to the device.
    pub triangles: u32,
    /// Draw calls.
    pub draws: u32,
}

impl Load {
    /// Whether neither figure is over `limit`'s.
    pub fn fits(self, limit: Self) -> bool {
        self.triangles <= limit.triangles && self.draws <= limit.draws
    }

    /// What is left after `spent`, down to nothing.
    pub fn less(self, spent: Self) -> Self {
        Self {
            triangles: self.triangles.saturating_sub(spent.triangles),
            draws: self.draws.saturating_sub(spent.draws),
        }
    }
}

impl Add for Load {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            triangles: self.triangles.saturating_add(other.triangles),
            draws: self.draws.saturating_add(other.draws),
        }
    }
}

impl AddAssign for Load {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// How far each level of detail reaches, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Distances {
    /// Cells within this show the near level.
    pub near: f32,
    /// Cells within this show at least the middle level.
    pub middle: f32,
    /// Cells deeper than this are not drawn. It may be infinite.
    pub far: f32,
}

/// How a profile wants its frames drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// The main screen.
    pub screen: Size,
    /// The second screen, if the device has one.
    pub second_screen: Option<Size>,
    /// Whether edges are multisampled.
    pub multisample: bool,
    /// Whether the device shows dithered 16-bit colour. The scene leaves this to the backend.
    pub dithered: bool,
    /// The reach of the levels of detail.
    pub distances: Distances,
    /// How the air thickens.
    pub haze: HazeCurve,
    /// Which post passes run.
    pub post: Features,
    /// How the world's textures are read.
    pub filter: Filter,
    /// Added to their mip level.
    pub mip_bias: f32,
    /// The most that one frame may give the device.
    pub limit: Load,
    /// The part of `limit` that is kept for quads.
    pub interface: Load,
}

/// The light that the world was baked in. Vectors are linear light; colours are as they are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Daylight {
    /// Unit vector toward the sun.
    pub to_sun: Vec3,
    /// Light on a surface that faces the sun.
    pub sun: Vec3,
    /// Ambient light on a surface that faces up.
    pub above: Vec3,
    /// Ambient light on a surface that faces down.
    pub below: Vec3,
    /// The sky overhead.
    pub zenith: Color,
    /// The sky at the horizon, and the haze.
    pub haze: Color,
    /// The glow around the sun.
    pub glow: Color,
}
