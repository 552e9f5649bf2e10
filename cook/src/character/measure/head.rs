//! Finds the head.

use glam::{FloatExt, Vec3, vec2};

use super::{Outline, rows};
use crate::character::Cause;
use crate::character::cutout::Cutout;
use crate::character::grid::{Grid, Mask};
use crate::character::numbers::{cheapest, luma, median_color};

/// The top of the head over a chest at `middle`. A raised hand may be higher.
pub fn top(mask: &Mask, middle: f32) -> f32 {
    let reach = mask.height as f32 / 14.0;
    mask.members().find(|cell| (cell.x as f32 - middle).abs() < reach).map_or(0.0, |cell| cell.y as f32)
}

/// How many things as thick as a head stand well apart at the top. A raised arm is thinner, and a rucksack nearer.
pub fn count(depths: &Grid<f32>, top: f32, sole: f32) -> usize {
    let height = sole - top;
    let cores = depths.map(|cell, depth| depth > 0.04 * height && (cell.y as f32) < top + 0.14 * height);
    let mut places: Vec<i32> = cores.components().iter().map(|cells| cells[0].x).collect();
    places.sort();
    1 + places.windows(2).filter(|pair| (pair[1] - pair[0]) as f32 > 0.15 * height).count()
}

/// The height of the chin, from the neck or else from where the shoulders begin.
pub fn chin(central: &Outline, depths: &Grid<f32>, top: f32, sole: f32) -> Result<f32, Cause> {
    let height = sole - top;
    let level = |share: f32| top + share * height;
    let width = |y: f32| central.at(y).width();
    let widest = |from: f32, to: f32| rows(from, to).map(width).fold(1.0, f32::max);

    let chest = 2.0
        * rows(level(0.3), level(0.5))
            .map(|y| depths.at(vec2(central.at(y).middle(), y)))
            .fold(0.0, f32::max);

    // A neck is narrower than the roundish thing above it, and shoulders follow soon after.
    let is_neck = |y: f32| {
        let (head, length) = (widest(top, y), y - top);
        let fullness = rows(top, y).map(width).sum::<f32>() / (head * length);
        let is_round =
            if y < level(0.24) { length < 2.3 * head } else { length < 1.35 * head && fullness > 0.66 };
        is_round
            && length > 0.7 * head
            && width(y) < 0.9 * head
            && width(y) < 0.9 * widest(y, y + 0.12 * height)
            && widest(y, y + 0.09 * height) > 0.75 * chest
            && rows(y, y + 0.035 * height).all(|below| width(below) >= width(y))
    };
    if let Some(neck) = rows(level(0.1), level(0.55)).find(|&y| is_neck(y)) {
        // The jaw hangs in front of the neck, down to about where that widens.
        let widens = rows(neck, neck + 0.025 * height).find(|&y| width(y) > 1.2 * width(neck));
        return Ok(widens.unwrap_or(neck + 0.025 * height));
    }
    let step = 0.025 * height;
    let growth = |y: f32| (width(y + step) / width(y - step).max(1.0)).min(2.0);
    let slope =
        cheapest(rows(level(0.13), level(0.3)), |&y| (y - level(0.18)).abs() / height * 3.0 - growth(y));
    match slope {
        Some(y) if widest(y, y + 0.15 * height) > 1.3 * widest(top, top.lerp(y, 0.6)) && growth(y) > 1.15 => {
            Ok(top.lerp(y, 0.82))
        }
        _ => Err(Cause::NotStanding("it has no head and shoulders")),
    }
}

/// The colour of the cheeks and nose. The darker half of them may be eyes, glasses or a beard.
pub fn skin(cutout: &Cutout, central: &Outline, top: f32, chin: f32) -> Vec3 {
    let mut colors = Vec::new();
    for y in rows(top.lerp(chin, 0.45), top.lerp(chin, 0.8)) {
        let span = central.at(y);
        colors.extend(
            (-8..=8).map(|step| cutout.colors.at(vec2(span.middle() + span.width() * step as f32 / 36.0, y))),
        );
    }
    colors.sort_by(|a, b| luma(*a).total_cmp(&luma(*b)));
    median_color(&colors[colors.len() / 3..])
}
