//! Textures that repeat over a surface. Most are grey, and take the colour of what they are put on.

use glam::{Vec2, Vec3, vec2, vec3};
use grapnel_sim::math::{fract, sin, smoothstep};
use image::RgbaImage;

use super::canvas::Canvas;
use super::noise::{cell_value, clouds, noise};

const SIDE: usize = 64;
const TEXEL: f32 = 1.0 / SIDE as f32;

pub struct Pattern {
    pub name: &'static str,
    /// The metres after which it repeats.
    pub metres: f32,
    /// The colour at each point of the unit square. Where it is negative there is a hole.
    paint: fn(Vec2) -> Vec3,
}

impl Pattern {
    pub fn image(&self) -> RgbaImage {
        let paint = |point| {
            let color = (self.paint)(point);
            color.abs().extend(f32::from(color.x >= 0.0))
        };
        Canvas::from_fn(SIDE, paint).image()
    }
}

const fn pattern(name: &'static str, metres: f32, paint: fn(Vec2) -> Vec3) -> Pattern {
    Pattern { name, metres, paint }
}

pub const PATTERNS: &[Pattern] = &[
    pattern("plaster", 2.0, plaster),
    pattern("wallpaper", 0.8, wallpaper),
    pattern("panelling", 1.1, panelling),
    pattern("brick", 1.0, |at| masonry(at, [4.0, 12.0], 0.34, 0.5)),
    pattern("stone", 2.0, |at| masonry(at, [3.0, 6.0], 0.22, 0.48)),
    pattern("tile", 0.9, tile),
    pattern("checker", 1.2, checker),
    pattern("planks", 1.6, planks),
    pattern("parquet", 1.2, parquet),
    pattern("concrete", 2.4, concrete),
    pattern("cobbles", 1.5, cobbles),
    pattern("wood", 1.0, |at| Vec3::splat(0.82 + grain(at, 3))),
    pattern("metal", 1.0, |at| Vec3::splat(0.84 + 0.22 * clouds(at, 4, 9) + 0.06 * speckle(at))),
    pattern("plates", 1.2, plates),
    pattern("cloth", 0.5, |at| Vec3::splat(0.84 + 0.16 * speckle(at) + 0.16 * clouds(at, 2, 4))),
    pattern("water", 2.0, water),
    pattern("mesh", 0.5, mesh),
];

fn speckle(at: Vec2) -> f32 {
    cell_value(at * SIDE as f32, 77) - 0.5
}

/// Wood whose fibres run across.
fn grain(at: Vec2, seed: u32) -> f32 {
    0.2 * noise(at, [2, 16], seed) + 0.16 * noise(at, [4, 64], seed + 1)
}

/// Which of so many blocks across and up holds a point, and the texels from the block's lower left and upper right.
/// Every other row is shifted by `shift` of a block.
fn block(at: Vec2, counts: [f32; 2], shift: f32) -> (Vec2, Vec2, Vec2) {
    let counts = Vec2::from(counts);
    let place = at * counts + vec2((at.y * counts.y).floor() * shift, 0.0);
    let texels = SIDE as f32 / counts;
    (place.floor().rem_euclid(counts), place.fract() * texels, (1.0 - place.fract()) * texels)
}

fn plaster(at: Vec2) -> Vec3 {
    let damp = smoothstep(0.05, 0.4, noise(at, [9, 1], 2) + clouds(at, 2, 12));
    Vec3::splat(0.9 + 0.12 * clouds(at, 3, 1) + 0.04 * speckle(at)) - damp * vec3(0.06, 0.07, 0.09)
}

fn wallpaper(at: Vec2) -> Vec3 {
    let (_, low, high) = block(at, [2.0, 4.0], 0.0);
    let from_middle = ((low - high) / 2.0).abs();
    let stripe =
        0.1 * f32::from(from_middle.x > 11.0) + 0.08 * f32::from((9.0..10.0).contains(&from_middle.x));
    let diamond = 0.17 * f32::from((2.5..5.0).contains(&(from_middle.x + 0.7 * from_middle.y)));
    Vec3::splat(0.76 + stripe + 0.14 * clouds(at, 2, 5)) + diamond * vec3(1.2, 1.0, 0.5)
}

fn panelling(at: Vec2) -> Vec3 {
    let (_, low, high) = block(at, [2.0, 1.0], 0.0);
    let (low, high) = (low - vec2(4.0, 14.0), high - vec2(4.0, 7.0));
    let relief = match low.min(high).min_element() {
        ..0.0 => 0.0,
        ..2.0 if high.y < 2.0 || low.x < 2.0 => -0.36,
        ..2.0 => 0.14,
        ..4.0 => -0.14,
        _ => -0.03,
    };
    Vec3::splat(0.82 + relief + 0.8 * grain(vec2(at.y, at.x), 6))
}

fn masonry(at: Vec2, counts: [f32; 2], variety: f32, mortar: f32) -> Vec3 {
    let (cell, low, high) = block(at, counts, 0.5);
    let wear = 0.26 * clouds(at, 4, 3) + 0.1 * speckle(at);
    if low.min_element() < 1.0 {
        return Vec3::splat(mortar + wear);
    }
    let relief = 0.08 * f32::from(high.y < 1.0) - 0.06 * f32::from(low.y < 2.0);
    let warmth = (cell_value(cell, 8) - 0.5) * vec3(0.05, 0.0, -0.05);
    Vec3::splat(0.8 + variety * (cell_value(cell, 2) - 0.5) + relief + wear) + warmth
}

fn tile(at: Vec2) -> Vec3 {
    let (cell, low, high) = block(at, [4.0, 8.0], 0.5);
    let grime = 0.16 * clouds(at, 2, 21);
    let glaze = 0.88 + 0.1 * (cell_value(cell, 4) - 0.5) + 0.08 * f32::from(high.y < 1.0);
    Vec3::splat(grime + if low.min_element() < 1.0 { 0.56 } else { glaze })
}

fn checker(at: Vec2) -> Vec3 {
    let (cell, low, _) = block(at, [2.0, 2.0], 0.0);
    let vein = smoothstep(0.035, 0.0, clouds(at, 3, 30).abs());
    let stone = if cell.x == cell.y { 0.9 - 0.08 * vein } else { 0.36 + 0.05 * vein };
    Vec3::splat(if low.min_element() < 1.0 { 0.34 } else { stone + 0.12 * clouds(at, 4, 7) })
}

fn planks(at: Vec2) -> Vec3 {
    let (cell, low, _) = block(at, [1.0, 8.0], 0.375);
    let board = 0.78 + 0.2 * (cell_value(cell, 5) - 0.5) + grain(at, 10);
    Vec3::splat(if low.min_element() < 1.0 { 0.46 } else { board })
}

fn parquet(at: Vec2) -> Vec3 {
    let (square, ..) = block(at, [2.0, 2.0], 0.0);
    let at = if square.x == square.y { at } else { vec2(at.y, at.x) };
    let (cell, low, _) = block(at, [2.0, 8.0], 0.0);
    let board = 0.8 + 0.24 * (cell_value(cell + square * 9.0, 5) - 0.5) + 0.7 * grain(at, 14);
    Vec3::splat(if low.min_element() < 1.0 { 0.54 } else { board })
}

fn concrete(at: Vec2) -> Vec3 {
    let (_, low, _) = block(at, [2.0, 2.0], 0.0);
    let joint = 0.16 * f32::from(low.min_element() < 1.0);
    Vec3::splat(0.8 + 0.34 * clouds(at, 3, 40) + 0.1 * speckle(at) - joint)
}

fn cobbles(at: Vec2) -> Vec3 {
    let (cell, low, high) = block(at, [6.0, 8.0], 0.5);
    let from_middle = (low - high) / (low + high);
    let edge = smoothstep(0.45, 1.05, from_middle.powf(2.0).length());
    let wet = 0.22 * smoothstep(0.5, 0.1, from_middle.distance(vec2(-0.2, 0.3)));
    Vec3::splat(0.68 + 0.3 * (cell_value(cell, 6) - 0.5) + wet + 0.08 * speckle(at)) * (1.0 - 0.55 * edge)
}

fn plates(at: Vec2) -> Vec3 {
    let (_, low, high) = block(at, [1.0, 2.0], 0.5);
    let near_edge = low.min(high);
    let is_rivet = |along: f32, across: f32| (along % 8.0 - 4.0).hypot(across - 4.0) < 1.3;
    let rivet = 0.24 * f32::from(is_rivet(low.x, near_edge.y) || is_rivet(low.y, near_edge.x));
    let rust = smoothstep(0.05, 0.4, noise(at, [12, 2], 3) * 0.6 + clouds(at, 3, 50));
    let steel = if low.min_element() < 1.0 { 0.42 } else { 0.76 + rivet + 0.16 * clouds(at, 4, 2) };
    Vec3::splat(steel) - rust * vec3(0.0, 0.16, 0.28)
}

fn water(at: Vec2) -> Vec3 {
    let crest = smoothstep(0.09, 0.0, (noise(at, [4, 8], 60) + 0.4 * noise(at, [8, 16], 61)).abs());
    Vec3::splat(0.58 + 0.36 * crest + 0.06 * sin(at.y * std::f32::consts::TAU * 3.0))
}

fn mesh(at: Vec2) -> Vec3 {
    let is_wire = [at.x + at.y, at.x - at.y + 1.0].iter().any(|along| fract(along * 4.0) < 12.0 * TEXEL);
    Vec3::splat(if is_wire { 0.85 } else { -0.85 })
}
