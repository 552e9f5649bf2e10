//! Light for moving things, matched to the light that is baked into the level.

use glam::Vec3;
use grapnel_hal::{Beam, Light};
use grapnel_sim::math::Norm;

use crate::Daylight;

/// The shares of the sky and the sun that count. Buildings hide half the sky from a street, and models have
/// paler colours than a level, which the whole sun would burn out.
const OPENNESS: f32 = 0.5;
const EXPOSURE: f32 = 0.6;

/// A level's sun and sky, as the light that a device puts on a model.
///
/// The bake adds light linearly and then encodes it, but a device lights vertices in gamma space. These
/// terms follow the bake where a surface faces the sun or the sky, and where it faces neither.
#[derive(Clone, Copy, Debug)]
pub struct Lighting {
    /// The unit vector toward the sun.
    pub to_sun: Vec3,
    ambient: Vec3,
    sky: Vec3,
    sun: Vec3,
}

impl Lighting {
    /// The light of a level that was baked in `daylight`.
    pub fn new(daylight: &Daylight) -> Self {
        let encode = |linear: Vec3| linear.map(|channel| 0.5 * libm::powf(channel, 1.0 / 2.2));
        let level = daylight.below.lerp(daylight.above, 0.5) * OPENNESS;
        let ambient = encode((daylight.below * OPENNESS).lerp(level, 0.6));
        Self {
            to_sun: daylight.to_sun,
            ambient,
            // A little more than the bake's, which keeps a model in the shade from sinking into the ground.
            sky: (encode(daylight.above * 1.2) - ambient).max(Vec3::ZERO),
            sun: encode(level + daylight.sun * EXPOSURE) - encode(level),
        }
    }

    /// The light in the open, where a share `sunlit` of the sun arrives. The sky's beam leans along the unit
    /// vector `to_viewer`, which brings out a model's form.
    #[inline]
    pub fn at(&self, sunlit: f32, to_viewer: Vec3) -> Light {
        let sky = Beam { direction: (Vec3::Y + to_viewer * 0.8).unit(), color: self.sky };
        Light {
            ambient: self.ambient,
            beams: [Beam { direction: self.to_sun, color: self.sun * sunlit }, sky],
        }
    }
}
