//! The repeating materials. Each has the same mean grey and takes its colour from the vertices.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2, vec3};
use rayon::prelude::*;

use super::canvas::{Canvas, Stone, mottle};
use crate::generator::paint::{self, ATLAS_WIDTH, ROOFSCAPE, ROOFSCAPE_HOUSES, Strip, rgb};
use crate::generator::random::{hash, noise, whole};

/// The mean of every material.
pub const GREY: f32 = 0.7;

/// The colour at a pixel, counted from the first row that meshes use.
type Brush = fn(Vec2) -> Vec3;

pub fn paint() -> Vec<(Strip, Canvas)> {
    let brushes: [(Strip, Brush); 10] = [
        (paint::PANTILES, pantiles),
        (paint::SLATES, slates),
        (paint::PLANKS, planks),
        (paint::ASHLAR, ashlar),
        (paint::COBBLES, cobbles),
        (paint::GRASS, grass),
        (paint::FURROWS, furrows),
        (paint::WATER, water),
        (paint::FOLIAGE, foliage),
        (paint::BARK, bark),
    ];
    let strip = |(strip, brush): (Strip, Brush)| {
        // The margins mirror the rows beside them, as a mesh does when it turns back.
        let used = strip.used_rows() as f32;
        let folded = |y: f32| used - (used - (y - strip.margin as f32).abs()).abs();
        let canvas = Canvas::new(ATLAS_WIDTH, strip.rows, |point| brush(vec2(point.x, folded(point.y))));
        (strip, canvas.levelled(GREY))
    };
    let roofscape = Canvas::new(ATLAS_WIDTH, ROOFSCAPE.rows, roofscape);
    brushes.into_par_iter().map(strip).chain([(ROOFSCAPE, roofscape)]).collect()
}

/// One tile's own tone, with lichen and rain streaks across them all.
fn weathered(point: Vec2, chance: f32, contrast: f32) -> Vec3 {
    let odd = if chance < 0.05 { 0.8 } else { 1.0 + (chance - 0.5) * contrast };
    let lichen = (mottle(point, Vec2::splat(64.0), 21) - 0.2).max(0.0);
    let streaks = 1.0 + 0.07 * mottle(point, vec2(16.0, 128.0), 23);
    Vec3::ONE.lerp(vec3(0.74, 0.98, 0.86), lichen)
        * vec3(1.0, 0.975 + 0.05 * (chance * 13.0 % 1.0), 1.0)
        * odd
        * streaks
}

/// The capping along a roof's ridge.
fn ridge(point: Vec2) -> Vec3 {
    let tile = Stone::at(point, vec2(16.0, 8.0), 0.0, 5);
    tile.dressed(Vec3::splat(0.98 - 0.035 * point.y), 0.15)
}

fn pantiles(point: Vec2) -> Vec3 {
    const SIZE: Vec2 = vec2(1024.0 / 112.0, 12.0);
    if point.y < 7.0 {
        return ridge(point);
    }
    let across = point.x / SIZE.x;
    let roll = libm::sinf(across % 1.0 * PI);
    let down = (point.y - 1.8 * roll + hash(across as i32, 0, 2)) / SIZE.y;
    let overlap = 0.62 + 0.38 * (down % 1.0 * 4.0).min(1.0) + 0.1 * (down % 1.0);
    weathered(point, hash(across as i32, down as i32, 1), 0.2) * (0.68 + 0.36 * roll) * overlap
}

/// Flat tiles with rounded tails.
fn slates(point: Vec2) -> Vec3 {
    const SIZE: Vec2 = vec2(1024.0 / 128.0, 6.0);
    if point.y < 6.0 {
        return ridge(point);
    }
    let tile = Stone::at(point, SIZE, 0.12, 31);
    let aside = (tile.from.x - tile.to.x) / SIZE.x;
    let edge = (tile.to.y - 2.0 * aside * aside * aside * aside).min(tile.from.x.min(tile.to.x) + 0.5);
    weathered(point, tile.chance, 0.24) * (0.55 + 0.35 * edge.clamp(0.0, 1.4) / 1.4 + 0.022 * tile.from.y)
}

/// What the slope of a run shows in place of its houses' own roofs.
fn roofscape(point: Vec2) -> Vec3 {
    let along = point.x * ROOFSCAPE_HOUSES as f32 / ATLAS_WIDTH as f32;
    let (house, aside) = (along as i32, along % 1.0 * 2.0 - 1.0);
    let down = ((point.y - ROOFSCAPE.margin as f32) / ROOFSCAPE.used_rows() as f32).clamp(0.0, 1.0);
    let tints: &[u32] = if hash(house, 0, 1) < 0.16 { &paint::SLATE_TINTS } else { &paint::CLAYS };
    let roof = rgb(tints[(hash(house, 0, 2) * tints.len() as f32) as usize]) * GREY * (0.97 - 0.14 * down);
    if hash(house, 0, 3) < 0.45 {
        return roof * if aside > 0.88 { 0.65 } else { 1.0 };
    }
    let below_verge = down - 0.3 - 0.75 * aside.abs();
    match below_verge {
        ..0.0 => roof * if aside < 0.0 { 1.15 } else { 0.72 },
        ..0.1 => rgb(0x50382c),
        _ if aside.abs() < 0.13 && (0.68..0.9).contains(&down) => rgb(0x484c54),
        _ => rgb(0xbcac94),
    }
}

fn planks(point: Vec2) -> Vec3 {
    let grain = 1.0 + 0.14 * mottle(point, vec2(64.0, 3.0), 41);
    Stone::at(point, vec2(128.0, 6.0), 0.8, 42).dressed(Vec3::splat(grain), 0.2)
}

pub fn ashlar(point: Vec2) -> Vec3 {
    let chipped = point + 0.6 * mottle(point, Vec2::splat(8.0), 51);
    let wear = 0.06 * mottle(point, Vec2::splat(64.0), 52) + 0.06 * mottle(point, Vec2::splat(8.0), 54);
    Stone::at(chipped, vec2(29.0, 14.0), 0.6, 53).dressed(Vec3::splat(1.0 + wear), 0.19)
}

fn cobbles(point: Vec2) -> Vec3 {
    let wander = 1.6 * noise(point.x / 32.0, point.y / 24.0, 32, 61) * libm::sinf(point.y / 112.0 * PI);
    let stone = Stone::at(point + vec2(0.0, wander), vec2(10.0, 7.0), 0.6, 62);
    let corner = (Vec2::splat(3.0) - stone.from.min(stone.to)).max(Vec2::ZERO).length();
    let dome = ((3.0 - corner) / 1.8).clamp(0.0, 1.0);
    let hue = (stone.chance * 29.0 % 1.0 - 0.5) * 0.06;
    let face = vec3(1.0 + hue, 1.0, 1.0 - hue) * (0.88 + 0.24 * stone.chance);
    vec3(0.62, 0.6, 0.54).lerp(face, dome) * (1.0 + 0.07 * mottle(point, Vec2::splat(64.0), 63))
}

fn grass(point: Vec2) -> Vec3 {
    let (tuft, blade) = (mottle(point, Vec2::splat(16.0), 71), hash(point.x as i32, point.y as i32, 73));
    let flower = if blade > 0.994 { vec3(0.3, 0.2, 0.3) } else { Vec3::ZERO };
    vec3(1.0 + 0.2 * tuft, 1.0 + 0.14 * tuft, 1.0 + 0.08 * tuft) * (0.89 + 0.22 * blade) + flower
}

fn furrows(point: Vec2) -> Vec3 {
    let row = libm::cosf(point.y / 3.0 * PI + mottle(point, vec2(64.0, 16.0), 81) * 0.6);
    Vec3::splat(1.0 + 0.11 * row + 0.09 * mottle(point, Vec2::splat(8.0), 82))
}

fn water(point: Vec2) -> Vec3 {
    let ripple = mottle(point, vec2(16.0, 6.0), 91);
    Vec3::splat(1.0 + 0.1 * ripple) + vec3(1.1, 0.7, 0.5) * (ripple - 0.35).max(0.0)
}

/// Overlapping sprays of leaves, light on top of dark.
fn foliage(point: Vec2) -> Vec3 {
    const CELL: f32 = 4.0;
    let mut top = (0.0, Vec3::splat(0.5));
    for (dx, dy) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))) {
        let (column, row) = (whole(point.x / CELL) + dx, whole(point.y / CELL) + dy);
        let chance = |salt| hash(column.rem_euclid(256), row, salt);
        let middle = (vec2(column as f32, row as f32) + vec2(chance(1), chance(2))) * CELL;
        let height = chance(3) * 0.6 + 0.4 + 0.45 * mottle(middle, Vec2::splat(16.0), 95);
        if point.distance(middle) < 2.9 && height > top.0 {
            top = (height, vec3(0.42 + 0.8 * height, 0.52 + 0.62 * height, 0.6 + 0.4 * height));
        }
    }
    top.1
}

/// Ridges that run along U, up the trunk.
fn bark(point: Vec2) -> Vec3 {
    let fissure = mottle(point, vec2(64.0, 7.0), 101).abs();
    let moss = (mottle(point, vec2(64.0, 32.0), 103) - 0.25).max(0.0);
    Vec3::ONE.lerp(vec3(0.7, 1.1, 0.8), moss)
        * (0.6 + (fissure * 2.2).min(0.5) + 0.08 * mottle(point, vec2(8.0, 4.0), 105))
}
