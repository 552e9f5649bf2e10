//! Notices shoes that were taken for the floor.

use glam::{IVec2, ivec2};

use crate::character::grid::{Mask, bounds};

/// Whether something that is as pale as the floor, and has edges that the floor beside it has not, lies just under the
/// figure. A shadow there is not pale.
pub fn are_left_out(figure: &Mask, edged: &Mask, is_pale: impl Fn(IVec2) -> bool) -> bool {
    let Some((low, high)) = bounds(figure.members()) else { return false };
    let rows = |percent: i32| (high.y - low.y) * percent / 100;
    let leg_ends = figure.members().filter(|cell| cell.y >= high.y - rows(3));
    let Some((left, right)) = bounds(leg_ends) else { return false };
    // The figure's own outline makes edges in the first few rows.
    let band = high.y + 4..(high.y + rows(7)).min(figure.height);
    let share = |columns: &dyn Fn(i32) -> bool, holds: &dyn Fn(IVec2) -> bool| {
        let row = |y| (0..figure.width).filter(|&x| columns(x)).map(move |x| ivec2(x, y));
        let cells = || band.clone().flat_map(row);
        cells().filter(|&cell| holds(cell)).count() as f32 / cells().count().max(1) as f32
    };
    let is_under = |x| (1..=rows(3)).any(|up| figure[ivec2(x, high.y - up)]);
    let is_beside = |x| x < left.x - rows(6) || x > right.x + rows(6);
    let has_edge = |cell| edged[cell];
    share(&is_under, &is_pale) > 0.6
        && share(&is_under, &has_edge) > 0.15 + 2.0 * share(&is_beside, &has_edge)
}
