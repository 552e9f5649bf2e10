//! The post passes, set for a late afternoon.

use glam::{Vec2, Vec3};
use grapnel_hal::{Features, Grade, Post, Shafts};

use crate::{Camera, Daylight};

const BLOOM: f32 = 0.25;
const SHAFT_REACH: f32 = 1.0;
const SHAFT_STRENGTH: f32 = 2.4;
const FULL_SPEED_BLUR: f32 = 0.035;
const GRADE: Grade = Grade {
    contrast: 1.07,
    saturation: 1.1,
    shadows: Vec3::new(-0.008, 0.004, 0.026),
    highlights: Vec3::new(0.026, 0.008, -0.026),
    vignette: 0.16,
};

/// The `passes` for a camera whose lens has this `half_extent`. `speed_blur` runs from 0 to 1.
pub(crate) fn settings(
    passes: Features,
    daylight: &Daylight,
    camera: &Camera,
    half_extent: Vec2,
    speed_blur: f32,
) -> Post {
    let amount = |pass, amount| if passes.contains(pass) { amount } else { 0.0 };
    Post {
        bloom: amount(Features::BLOOM, BLOOM),
        shafts: shafts(daylight, camera, half_extent).filter(|_| passes.contains(Features::SHAFTS)),
        grade: passes.contains(Features::GRADE).then_some(GRADE),
        speed_blur: amount(Features::SPEED_BLUR, speed_blur.clamp(0.0, 1.0) * FULL_SPEED_BLUR),
        ..Post::default()
    }
}

fn shafts(daylight: &Daylight, camera: &Camera, half_extent: Vec2) -> Option<Shafts> {
    let toward = camera.view_from_world.transform_vector3(daylight.to_sun);
    // They fade as the sun leaves the picture, so that they never switch on.
    let strength = ((-toward.z - 0.3) / 0.45).clamp(0.0, 1.0);
    (strength > 0.0).then(|| {
        let on_screen = Vec2::new(toward.x, -toward.y) / (half_extent * -toward.z);
        let glow = daylight.glow.to_vec3();
        Shafts {
            sun: (on_screen * 0.5 + 0.5).clamp(Vec2::splat(-8.0), Vec2::splat(8.0)),
            reach: SHAFT_REACH,
            color: glow * glow * (strength * SHAFT_STRENGTH),
        }
    })
}
