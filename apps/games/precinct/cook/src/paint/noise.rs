//! The engine's noise, moved to lie about zero, since these pictures add it to a colour.

use glam::Vec2;
use grapnel_cook::paint;

/// A number from 0 to 1 for the cell of a grid that holds a point.
pub fn cell_value(point: Vec2, seed: u32) -> f32 {
    let cell = point.floor().as_ivec2();
    paint::cell_value(cell.x, cell.y, seed)
}

/// From −0.5 to 0.5, with so many cells across and up each unit.
pub fn noise(point: Vec2, cells: [u32; 2], seed: u32) -> f32 {
    paint::noise(point, cells, seed) - 0.5
}

/// Two coarse layers of [`noise`] and a fine one.
pub fn clouds(point: Vec2, cells: u32, seed: u32) -> f32 {
    paint::fractal_noise(point, cells, &[0.5, 0.3, 0.0, 0.2], seed) - 0.5
}
