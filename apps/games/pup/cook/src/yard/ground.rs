//! The lawn, its tufts and the shade on it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use grapnel_cook::ir;
use grapnel_cook::paint::rgb;
use grapnel_hal::Vertex;
use grapnel_sim::math::{chance, sin, sin_cos, smoothstep};
use image::{Rgba, RgbaImage, imageops};
use pup_rules::yard;

use super::{DAYLIGHT, sheet, vertex};
use crate::Detail;

/// Metres in which the grass's picture repeats.
const TILE: f32 = 1.4;
/// The far left corner of the square that has shadows, and its side.
const SHADED_FROM: Vec2 = vec2(-5.0, -4.5);
const SHADED_SIDE: f32 = 10.0;

/// The lawn's colour, which drifts between a sunny and a cool green.
fn green(at: Vec2) -> Vec3 {
    let drift = sin(at.x * 1.3 + 1.7 * sin(at.y * 0.9)) * sin(at.y * 1.5 + 1.3 * sin(at.x * 0.8 + 2.0));
    let sunny = smoothstep(4.5, 0.5, at.length()) * 0.65 + 0.22 * drift + 0.15;
    rgb(0x6cb555).lerp(rgb(0xa9d563), sunny).lerp(rgb(0xa8dca8), smoothstep(-6.0, -30.0, at.y))
}

pub fn lawn() -> Vec<[Vertex; 3]> {
    const XS: [f32; 15] =
        [-30.0, -12.0, -6.0, -4.0, -2.8, -1.8, -0.9, 0.0, 0.9, 1.8, 2.8, 4.0, 6.0, 12.0, 30.0];
    const ZS: [f32; 15] =
        [-30.0, -12.0, -6.0, -4.0, -3.0, -2.1, -1.2, -0.3, 0.6, 1.5, 2.4, 3.3, 4.2, 5.2, 6.5];
    sheet(15, 15, |column, row| {
        let at = vec2(XS[column as usize], ZS[row as usize]);
        // The picture is a little darker than white, to leave room for its bright blades.
        vertex(vec3(at.x, 0.0, at.y), (at + 30.0) / TILE, green(at) / 0.9)
    })
}

/// Short strokes of lighter and darker green, which repeat.
pub fn grass(side: u32) -> RgbaImage {
    let mut tones = vec![0.0f32; (side * side) as usize];
    let size = side as f32;
    for stroke in 0..520 {
        let random = |salt: u32| chance(stroke * 8 + salt);
        let root = vec2(random(0), random(1)) * size;
        let way = vec2((random(2) - 0.5) * 0.025, -0.03 - 0.03 * random(3)) * size;
        let tone = if stroke % 2 == 0 { 1.0 } else { -1.0 } * (0.4 + 0.6 * random(4));
        let reach = (0.07 * size) as i32;
        for (x, y) in (-reach..=reach).flat_map(|x| (-reach..=2).map(move |y| (x, y))) {
            let offset = vec2(x as f32, y as f32);
            let along = (offset.dot(way) / way.length_squared()).clamp(0.0, 1.0);
            let cover =
                (0.007 * size * (1.0 - 0.8 * along) - offset.distance(way * along) + 0.5).clamp(0.0, 1.0);
            let texel = (root + offset).as_ivec2().rem_euclid(glam::IVec2::splat(side as i32));
            let own = &mut tones[(texel.y * side as i32 + texel.x) as usize];
            *own += (tone - *own) * cover;
        }
    }
    RgbaImage::from_fn(side, side, |x, y| {
        let tone = (tones[(y * side + x) as usize] * 4.0).round() / 4.0;
        let [r, g, b] = [24.0, 15.0, 14.0].map(|swing| (230.0 + swing * tone) as u8);
        Rgba([r, g, b, 255])
    })
}

/// Blades that stand up from the lawn, in threes.
pub fn tufts(detail: Detail) -> Vec<[Vertex; 3]> {
    let mut triangles = Vec::new();
    for tuft in 0..detail.pick([130, 260, 800]) {
        let random = |salt: u32| chance(9000 + tuft * 8 + salt);
        let root = vec3(random(0) * 8.0 - 4.0, 0.0, random(1) * 7.4 - 3.2);
        if root.distance(yard::BED) < yard::BED_RADIUS + 0.1 || root.distance(yard::BOWL) < yard::BOWL_RADIUS
        {
            continue;
        }
        let is_mown = yard::inside(root) == root;
        let height = (0.05 + 0.04 * random(2)) * if is_mown { 1.0 } else { 1.7 };
        let color = green(root.xz());
        for blade in [-1.0f32, 0.0, 1.0] {
            let foot = root + Vec3::X * (0.018 * blade);
            let tip = foot
                + vec3(
                    (0.45 * blade + 0.4 * random(3) - 0.2) * height,
                    height * (1.0 - 0.25 * blade.abs()),
                    0.0,
                );
            let base = |side: f32| {
                vertex(foot + Vec3::X * (0.013 * side), Vec2::ZERO, color * vec3(0.78, 0.87, 0.85))
            };
            triangles.push([base(-1.0), base(1.0), vertex(tip, Vec2::ZERO, color * vec3(1.05, 1.06, 1.0))]);
        }
    }
    triangles
}

/// What the shade is drawn on.
pub fn shaded_area() -> Vec<[Vertex; 3]> {
    sheet(9, 9, |column, row| {
        let uv = vec2(column as f32, row as f32) / 8.0;
        let at = SHADED_FROM + uv * SHADED_SIDE;
        vertex(vec3(at.x, 0.006, at.y), uv, Vec3::ONE)
    })
}

/// The shadows of `casters` and of boughs overhead, as the opacity of a cool colour.
pub fn shade(casters: &[[ir::Vertex; 3]], side: u32) -> RgbaImage {
    let texels = side as f32 / SHADED_SIDE;
    let fall =
        |point: Vec3| ((point - DAYLIGHT.to_sun * (point.y / DAYLIGHT.to_sun.y)).xz() - SHADED_FROM) * texels;
    let mut mask = image::GrayImage::new(side, side);
    let mut fill = |[a, b, c]: [Vec2; 3]| {
        let [low, high] =
            [a.min(b).min(c), a.max(b).max(c) + 1.0].map(|end| end.as_uvec2().min(glam::UVec2::splat(side)));
        for (x, y) in (low.x..high.x).flat_map(|x| (low.y..high.y).map(move |y| (x, y))) {
            let point = vec2(x as f32, y as f32) + 0.5;
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from) > 0.0);
            if sides == [sides[0]; 3] {
                mask[(x, y)].0 = [255];
            }
        }
    };
    casters.iter().for_each(|corners| fill(corners.map(|corner| fall(corner.position))));
    let mut disc = |centre: Vec3, radius: f32| {
        let rim =
            |step: u32| fall(centre) + Vec2::from(sin_cos(TAU * step as f32 / 16.0)) * (radius * texels);
        (0..16).for_each(|step| fill([fall(centre), rim(step), rim(step + 1)]));
    };
    disc(yard::BED + vec3(0.07, 0.0, -0.02), yard::BED_RADIUS + 0.06);
    disc(yard::BOWL + vec3(0.04, 0.0, 0.0), yard::BOWL_RADIUS + 0.03);
    for leaf in 0..150 {
        let way = Vec2::from(sin_cos(TAU * chance(leaf * 4))) * (1.7 * chance(leaf * 4 + 1).sqrt());
        disc(vec3(way.x - 1.7, 0.0, way.y * 0.8 + 3.1), 0.07 + 0.11 * chance(leaf * 4 + 2));
    }
    let mask = imageops::blur(&mask, 0.03 * texels);
    RgbaImage::from_fn(side, side, |x, y| {
        let edge = x.min(y).min(side - 1 - x).min(side - 1 - y) as f32 / texels;
        let depth = f32::from(mask[(x, y)].0[0]) / 255.0 * smoothstep(0.0, 0.6, edge);
        Rgba([24, 84, 92, (depth * 24.0).round() as u8 * 3])
    })
}
