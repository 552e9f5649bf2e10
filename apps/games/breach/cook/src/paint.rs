//! Noise and colour for pictures that code paints.

use glam::{Vec2, Vec3};
use grapnel_cook::sculpt::field::channels;
use grapnel_sim::math::{self, lerp, smoothstep};
use image::{Rgba, RgbaImage};

/// A colour that is written `0xRRGGBB`, from 0 to 1.
pub fn rgb(color: u32) -> Vec3 {
    channels(color)
}

pub fn bytes(color: Vec3) -> [u8; 4] {
    color.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8)
}

/// A square picture. `paint` is given places from 0 to 1, from the top left.
pub fn picture(side: u32, paint: impl Fn(Vec2) -> Vec3) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        Rgba(bytes(paint((Vec2::new(x as f32, y as f32) + 0.5) / side as f32)))
    })
}

/// A number from 0 to 1 for each cell of a grid.
pub fn cell_value(x: i32, y: i32, seed: u32) -> f32 {
    math::chance(math::scramble(x as u32 ^ seed.wrapping_mul(0x9e37)).wrapping_add(y as u32))
}

/// Smooth noise from 0 to 1, with so many cells across and down the picture. It tiles.
pub fn noise(at: Vec2, [across, down]: [i32; 2], seed: u32) -> f32 {
    let place = at * Vec2::new(across as f32, down as f32);
    let cell = place.floor().as_ivec2();
    let share = (place - place.floor()).map(|own| smoothstep(0.0, 1.0, own));
    let value =
        |x: i32, y: i32| cell_value((cell.x + x).rem_euclid(across), (cell.y + y).rem_euclid(down), seed);
    lerp(lerp(value(0, 0), value(1, 0), share.x), lerp(value(0, 1), value(1, 1), share.x), share.y)
}

/// Four layers of [`noise`], each twice as fine as the last.
pub fn clouds(at: Vec2, cells: i32, seed: u32) -> f32 {
    let layer = |(depth, weight): (u32, f32)| weight * noise(at, [cells << depth; 2], seed + depth);
    (0..).zip([0.47, 0.27, 0.16, 0.1]).map(layer).sum()
}
