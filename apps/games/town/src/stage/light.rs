//! Light for moving things, matched to the light that is baked into the world.

use glam::Vec3;
use grapnel_hal::{Beam, Light};
use grapnel_scene::Daylight;
use grapnel_sim::math::Norm;
use town_rules::World;

/// Shadows are looked for this many metres toward the sun.
const SHADOW_REACH: f32 = 130.0;

/// The shares of the sky and the sun that count. Houses hide half the sky from the street, and bodies have
/// paler colours than the atlas, which the whole sun would burn out.
const OPENNESS: f32 = 0.5;
const EXPOSURE: f32 = 0.6;

/// The bake adds light linearly and then encodes it, but a device lights vertices in gamma space. These
/// terms follow the bake where a surface faces the sun or the sky, and where it faces neither.
#[derive(Clone, Copy, Debug)]
pub struct Lighting {
    pub to_sun: Vec3,
    ambient: Vec3,
    sky: Vec3,
    sun: Vec3,
}

impl Lighting {
    pub fn new(daylight: &Daylight) -> Self {
        let encode = |linear: Vec3| linear.map(|channel| 0.5 * libm::powf(channel, 1.0 / 2.2));
        let level = daylight.below.lerp(daylight.above, 0.5) * OPENNESS;
        let ambient = encode((daylight.below * OPENNESS).lerp(level, 0.6));
        Self {
            to_sun: daylight.to_sun,
            ambient,
            // A little more than the bake's, which keeps a figure in the shade from sinking into the street.
            sky: (encode(daylight.above * 1.2) - ambient).max(Vec3::ZERO),
            sun: encode(level + daylight.sun * EXPOSURE) - encode(level),
        }
    }

    /// The light where `sunlit` of the sun arrives. The sky's share leans to the viewer, to model the form.
    pub fn at(&self, sunlit: f32, to_viewer: Vec3) -> Light {
        let sky = Beam { direction: (Vec3::Y + to_viewer * 0.8).unit(), color: self.sky };
        Light {
            ambient: self.ambient,
            beams: [Beam { direction: self.to_sun, color: self.sun * sunlit }, sky],
        }
    }

    /// One if the sun reaches a point, else zero.
    pub fn sunlit(&self, world: &World, point: Vec3) -> f32 {
        f32::from(world.is_clear(point, point + self.to_sun * SHADOW_REACH))
    }
}
