//! Averages and rounds colours.

use glam::{UVec3, Vec3};
use grapnel_hal::Color;
use image::RgbaImage;

/// The mean colour of an image, from at most about 4,096 of its pixels.
pub(super) fn mean(image: &RgbaImage) -> Color {
    let stride = (image.pixels().len() / 4096) | 1;
    let pixels = image.as_chunks::<4>().0.iter().step_by(stride);
    let count = pixels.len().max(1) as u32;
    let sum: UVec3 = pixels.map(|&[r, g, b, _]| UVec3::new(r.into(), g.into(), b.into())).sum();
    let [r, g, b] = (sum / count).to_array().map(|channel| channel as u8);
    Color::rgb(r, g, b)
}

/// The 5-6-5 colour that best keeps the hue of `color`.
///
/// Rounded one by one, the channels of a grey step at different brightnesses, which shows as green and pink patches.
/// Here the differences between them are rounded, so all three step together.
pub(super) fn round_to_565(color: Color) -> Color {
    let Vec3 { x: r, y: g, z: b } = color.to_vec3();
    let difference = ((r - b) * 31.0).round();
    let blue = (((r + b) * 31.0 - difference) / 2.0).round();
    let blue = blue.clamp((-difference).max(0.0), 31.0 - difference.max(0.0));
    let ends = Color::from_rgb565(((blue + difference) as u16) << 11 | blue as u16);
    let moved = f32::from(ends.r) + f32::from(ends.b) - f32::from(color.r) - f32::from(color.b);
    let green = (g * 255.0 + moved / 2.0) as u8;
    Color::from_rgb565(Color { g: green, ..ends }.to_rgb565())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_grey_stays_grey() {
        for level in 0..=253 {
            let Color { r, g, b, .. } = round_to_565(Color::rgb(level, level + 1, level + 2));
            assert!(r == b && r.abs_diff(g) <= 2, "{level}: {r} {g} {b}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_rounded_colour_is_close_and_survives_packing([r, g, b] in any::<[u8; 3]>()) {
            let rounded = round_to_565(Color::rgb(r, g, b));
            prop_assert!([rounded.r.abs_diff(r), rounded.g.abs_diff(g), rounded.b.abs_diff(b)].iter().all(|&off| off <= 8));
            prop_assert_eq!(Color::from_rgb565(rounded.swapped().to_rgb565()).swapped(), rounded);
        }
    }
}
