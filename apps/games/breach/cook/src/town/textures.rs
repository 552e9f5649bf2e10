//! Paints the town's surfaces. Every picture tiles.

use glam::{Vec2, Vec3, vec2};
use grapnel_cook::paint::{cell_value, fractal_noise, noise, picture, rgb};
use grapnel_cook::shapes::Picture;
use grapnel_sim::math::{self, fract, ramp, smoothstep};
use image::RgbaImage;

pub struct Textures {
    pub sand: Picture,
    pub paving: Picture,
    /// It is pale, to be tinted.
    pub plaster: Picture,
    pub stone: Picture,
    pub planks: Picture,
    pub crate_side: Picture,
    pub shutters: Picture,
    pub stripes: Picture,
    pub tiles: Picture,
    pub frond: Picture,
}

impl Textures {
    /// The largest have `side` texels a side.
    pub fn paint(side: u32) -> Self {
        Self {
            sand: picture(side, sand).into(),
            paving: picture(side, |at| blocks(at, [5, 6], 0xc9b590, 0xa08a66, 7)).into(),
            plaster: picture(side, plaster).into(),
            stone: picture(side, stone).into(),
            planks: picture(side / 2, |at| planks(at, 6.0, 0xd8c0a0)).into(),
            crate_side: picture(side / 2, crate_side).into(),
            shutters: picture(side / 2, shutters).into(),
            stripes: picture(side / 4, stripes).into(),
            tiles: picture(side / 4, tiles).into(),
            frond: frond(side / 2).into(),
        }
    }
}

pub fn clouds(at: Vec2, cells: u32, seed: u32) -> f32 {
    fractal_noise(at, cells, &[0.47, 0.27, 0.16, 0.1], seed)
}

fn grain(at: Vec2, seed: u32) -> f32 {
    0.9 + 0.12 * noise(at, [64; 2], seed) + 0.08 * noise(at, [128; 2], seed + 1)
}

fn sand(at: Vec2) -> Vec3 {
    let ripples = math::sin(std::f32::consts::TAU * (9.0 * at.y + 2.0 * at.x) + 14.0 * clouds(at, 3, 5));
    let ground = rgb(0xcdaa74).lerp(rgb(0xe6cb98), smoothstep(0.25, 0.75, clouds(at, 4, 1)));
    let pebble = |at: Vec2| {
        smoothstep(0.86, 0.93, noise(at, [56; 2], 9)) * smoothstep(0.45, 0.6, noise(at, [5; 2], 3))
    };
    ground * grain(at, 2) * (1.0 + 0.02 * ripples) * (1.0 + 0.1 * pebble(at) - 0.25 * pebble(at - 0.006))
}

/// Courses of worn blocks, lit from above.
fn blocks(at: Vec2, [across, down]: [i32; 2], face: u32, joint: u32, seed: u32) -> Vec3 {
    let wobble = vec2(noise(at, [16; 2], seed), noise(at, [16; 2], seed + 1)) - 0.5;
    let place = at + wobble * 0.011;
    let row = ((place.y * down as f32).floor() as i32).rem_euclid(down);
    let along = place.x * across as f32 + 0.5 * (row % 2) as f32 + 0.3 * cell_value(0, row, seed);
    let inside = vec2(fract(along), fract(place.y * down as f32));
    let size = vec2(across as f32, down as f32).recip();
    let edge = (inside.min(1.0 - inside) * size).min_element();
    let column = (along.floor() as i32).rem_euclid(across);
    let own = rgb(face).lerp(rgb(0xc79c6c), 0.5 * cell_value(column, row, seed + 2))
        * (0.88 + 0.18 * cell_value(column, row, seed));
    let relief = 1.0 + 0.1 * ramp(0.025, 0.008, inside.y * size.y)
        - 0.16 * ramp(0.028, 0.006, (1.0 - inside.y) * size.y);
    (rgb(joint) * 0.85).lerp(own * relief, smoothstep(0.002, 0.008, edge))
        * grain(at, seed)
        * (0.86 + 0.28 * clouds(at, 8, seed))
}

fn stone(at: Vec2) -> Vec3 {
    blocks(at, [3, 6], 0xd9c193, 0x9a8058, 11)
}

fn plaster(at: Vec2) -> Vec3 {
    let streaks = noise(at, [24, 2], 4) * noise(at, [4, 3], 6);
    let coat =
        rgb(0xf4ecdc) * (0.88 + 0.18 * clouds(at, 4, 20) - 0.08 * streaks) * (0.5 + 0.5 * grain(at, 21));
    // Where it has come away, bricks show in the shadow of its edge.
    let bare =
        |at: Vec2| smoothstep(0.7, 0.715, 0.8 * noise(at, [3, 4], 33) + 0.3 * clouds(at, 8, 34) - 0.12);
    let bricks = blocks(at, [10, 22], 0xdcc09a, 0xb8a080, 14) * (0.8 + 0.2 * bare(at - vec2(0.0, 0.012)));
    coat.lerp(bricks, 0.7 * bare(at))
}

/// Upright boards.
fn planks(at: Vec2, count: f32, color: u32) -> Vec3 {
    let board = (at.x * count) as i32;
    let inside = fract(at.x * count);
    let own = cell_value(board, 0, 3);
    let fibres = noise(at + vec2(0.0, own), [64, 3], 8) * 0.6 + noise(at + vec2(0.0, own), [24, 2], 9) * 0.4;
    rgb(color)
        * (0.68 + 0.2 * own + 0.36 * fibres)
        * (0.45 + 0.55 * smoothstep(0.0, 0.09, inside.min(1.0 - inside)))
}

fn crate_side(at: Vec2) -> Vec3 {
    let from_edge = at.min(1.0 - at);
    let from_brace = (at.x + at.y - 1.0).abs() * 0.7 - 0.06;
    let from_frame = from_edge.min_element() - 0.12;
    let batten = |along: Vec2| rgb(0xc9a068) * (0.76 + 0.34 * noise(along, [48, 3], 5));
    let nail = ramp(0.022, 0.012, (from_edge - 0.06).length());
    let color = if from_frame < 0.0 {
        batten(if from_edge.y < 0.12 { vec2(at.y, at.x) } else { at })
            * (0.75 + 0.25 * ramp(0.0, 0.02, from_edge.min_element()))
    } else if from_brace < 0.0 {
        batten(vec2(at.x + at.y, at.x - at.y) * 0.7) * (0.6 + 0.36 * ramp(0.0, 0.03, from_frame))
    } else {
        planks(vec2(at.y, at.x), 7.0, 0xb0854f) * (0.55 + 0.45 * ramp(0.0, 0.05, from_frame.min(from_brace)))
    };
    color * (1.0 - 0.6 * nail)
}

/// Two slatted leaves. They are pale, to be tinted.
fn shutters(at: Vec2) -> Vec3 {
    let leaf = vec2(fract(2.0 * at.x), at.y);
    let from_edge = leaf.min(1.0 - leaf) * vec2(0.5, 1.0);
    let is_frame = from_edge.min_element() < 0.075 || (at.y - 0.5).abs() < 0.03;
    let shade = if is_frame {
        0.35 + 0.6 * ramp(0.005, 0.025, from_edge.min_element())
    } else {
        0.25 + 0.7 * smoothstep(0.1, 0.7, fract(at.y * 12.0))
    };
    Vec3::splat(shade * (0.8 + 0.3 * clouds(at, 4, 40)))
}

fn stripes(at: Vec2) -> Vec3 {
    let color = if fract(at.x * 2.0) < 0.5 { 0xb8402e } else { 0xf0e2c4 };
    rgb(color) * (0.88 + 0.2 * clouds(at, 2, 50))
}

/// A glazed border with a star in each tile.
fn tiles(at: Vec2) -> Vec3 {
    let from_middle = (at - 0.5).abs();
    let star = from_middle.max_element().min(from_middle.element_sum() * 0.707);
    let color = match star {
        _ if from_middle.y > 0.42 => 0xe8dcc0,
        ..0.09 => 0xd89a30,
        ..0.2 => 0xeee6d0,
        ..0.27 => 0x1c4a80,
        _ => 0x2f8f9c,
    };
    rgb(color) * (0.88 + 0.2 * clouds(at, 2, 60))
}

/// A palm leaf that runs from the top of the picture to its tip at the bottom.
fn frond(side: u32) -> RgbaImage {
    let mut image = picture(side, |at| {
        let out = (at.x - 0.5).abs() * 2.0;
        rgb(0x9aa648).lerp(rgb(0x4c7a2c), ramp(0.0, 0.15, out)).lerp(rgb(0x86a63c), out)
            * (0.8 + 0.35 * noise(at, [2, 24], 70))
    });
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        let out = ((x as f32 + 0.5) / side as f32 - 0.5).abs() * 2.0;
        let along = y as f32 / side as f32;
        let width = math::sqrt(ramp(0.02, 0.3, along) * ramp(1.0, 0.55, along));
        let is_leaflet = out < width && fract((along - 0.14 * out) * 13.0) < 1.0 - 0.7 * out / width;
        pixel[3] = if is_leaflet || (out < 0.06 && along < 0.95) { 255 } else { 0 };
    }
    image
}
