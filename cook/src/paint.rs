//! Colours and noise, for pictures and vertices that code paints.
//!
//! ```
//! use grapnel_cook::paint::{fractal_noise, picture, rgb};
//!
//! let sand = picture(64, |at| rgb(0xcdaa74) * (0.9 + 0.2 * fractal_noise(at, 4, &[0.6, 0.3, 0.1], 1)));
//! let floor = grapnel_cook::shapes::cuboid([9.0, 1.0, 9.0]).texture(sand).tiled(2.0);
//! ```

use glam::{IVec2, UVec2, Vec2, Vec3};
use grapnel_hal::Color;
use grapnel_sim::math::{self, lerp, smoothstep};
use image::{Rgba, RgbaImage};

/// Red, green and blue from 0 to 1, of a colour that is written `0xRRGGBB`.
pub const fn rgb(color: u32) -> Vec3 {
    let Color { r, g, b, .. } = Color::hex(color);
    Vec3::new(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0)
}

/// The nearest opaque pixel to red, green and blue from 0 to 1.
pub fn bytes(color: Vec3) -> [u8; 4] {
    Color::from_vec4(color.extend(1.0)).to_array()
}

/// An opaque square picture. `color` is given the middle of each pixel, from 0 to 1 across and down.
pub fn picture(side: u32, color: impl Fn(Vec2) -> Vec3) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        Rgba(bytes(color((UVec2::new(x, y).as_vec2() + 0.5) / side as f32)))
    })
}

/// A random number from 0 to 1 for each cell of a grid.
pub fn cell_value(x: i32, y: i32, seed: u32) -> f32 {
    math::chance(math::scramble(x as u32 ^ seed.wrapping_mul(0x9e37)).wrapping_add(y as u32))
}

/// Smooth value noise from 0 to 1, with so many cells in each unit of X and of Y. It repeats with every unit, so a
/// [`picture`] of it tiles.
pub fn noise(at: Vec2, cells: [u32; 2], seed: u32) -> f32 {
    let cells = UVec2::from(cells).as_ivec2().max(IVec2::ONE);
    let place = at * cells.as_vec2();
    let share = (place - place.floor()).map(|own| smoothstep(0.0, 1.0, own));
    let low = place.floor().as_ivec2().rem_euclid(cells);
    let high = (low + 1) % cells;
    let row = |y| lerp(cell_value(low.x, y, seed), cell_value(high.x, y, seed), share.x);
    lerp(row(low.y), row(high.y), share.y)
}

/// A sum of layers of [`noise`], one for each weight. The first has `cells` each way, and each other twice as many as
/// the last.
pub fn fractal_noise(at: Vec2, cells: u32, weights: &[f32], seed: u32) -> f32 {
    let layer =
        |(depth, weight): (u32, &f32)| weight * noise(at, [cells << depth; 2], seed.wrapping_add(depth));
    (0..).zip(weights).map(layer).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_smooth_across_the_edges_of_its_tile() {
        let along = |x: f32| noise(Vec2::new(x, 0.3), [5, 3], 7);
        let values: Vec<f32> = (-200..400).map(|step| along(step as f32 / 200.0)).collect();
        assert!(values.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.04));
        assert!(values.iter().zip(&values[200..]).all(|(own, next)| (own - next).abs() < 1e-4));
        assert!(values.iter().any(|value| (value - values[0]).abs() > 0.1));
    }

    #[test]
    fn a_colour_comes_back_as_its_bytes() {
        assert_eq!(bytes(rgb(0x12807f)), [0x12, 0x80, 0x7f, 255]);
    }
}
