//! Works out a room's floor from its solid triangles.

mod flood;
mod waypoints;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};
use precinct_rules::floor::{CELL, CLEARANCE_STEP, Cell, Floor, RADIUS};

/// The steps to a cell's four neighbours.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
/// The cells that the greatest clearance spans.
const CLEARANCE_CELLS: i32 = (255.0 * CLEARANCE_STEP / CELL) as i32 + 1;
/// Metres within which floor counts as serving something that the room's lines place.
const SERVED: f32 = 1.3;

/// What a floor is made from.
pub(crate) struct Site<'a> {
    pub solid: &'a [[Vec3; 3]],
    /// Where players come in, each near the floor's height.
    pub entrances: Vec<Vec3>,
    /// Where people always stand.
    pub people: Vec<Vec2>,
    /// What players need to get to. Of several separate floors, the one that serves most of these is the room's.
    pub sights: Vec<Vec2>,
}

pub(crate) fn build(site: &Site) -> Result<Floor, String> {
    let mut floor = flood::flood(site)?;
    measure_clearance(&mut floor);
    keep_one_part(&mut floor, &site.sights)?;
    waypoints::add(&mut floor)?;
    Ok(floor)
}

/// Every column and row from one corner to another.
pub(crate) fn span(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |row| (low.x..=high.x).map(move |column| ivec2(column, row)))
}

/// The cells where a body fits.
pub(crate) fn roomy_cells(floor: &Floor) -> impl Iterator<Item = IVec2> {
    span(IVec2::ZERO, floor.size - 1).filter(|&cell| floor.cell(cell).has_room())
}

/// The feet of a body that stands on a cell.
pub(crate) fn feet(floor: &Floor, cell: IVec2) -> Vec3 {
    let point = floor.middle(cell);
    Vec3::new(point.x, floor.height(point), point.y)
}

/// Each place to stand within `distance` of a point.
pub(crate) fn places_within(floor: &Floor, point: Vec2, distance: f32) -> impl Iterator<Item = Vec3> {
    let cells = span(floor.locate(point - distance), floor.locate(point + distance));
    let places = cells.filter(|&cell| floor.cell(cell).has_room()).map(|cell| feet(floor, cell));
    places.filter(move |feet| feet.xz().distance_squared(point) <= distance * distance)
}

/// The point itself if a body fits there, and otherwise the nearest place where one does.
pub(crate) fn nearest(floor: &Floor, point: Vec2) -> Vec3 {
    if floor.clearance(point) >= RADIUS {
        return Vec3::new(point.x, floor.height(point), point.y);
    }
    let by_distance =
        |a: &Vec3, b: &Vec3| a.xz().distance_squared(point).total_cmp(&b.xz().distance_squared(point));
    let anywhere = || roomy_cells(floor).map(|cell| feet(floor, cell)).min_by(by_distance);
    places_within(floor, point, 1.0)
        .min_by(by_distance)
        .or_else(anywhere)
        .expect("a floor has room somewhere")
}

/// The cells that can be reached from `first` by steps onto those that `claim` accepts. It accepts each only once.
pub(crate) fn spread(first: IVec2, mut claim: impl FnMut(IVec2) -> bool) -> Vec<IVec2> {
    let mut cells = Vec::from_iter(claim(first).then_some(first));
    let mut next = 0;
    while let Some(&cell) = cells.get(next) {
        cells.extend(SIDES.map(|side| cell + side).into_iter().filter(|&neighbour| claim(neighbour)));
        next += 1;
    }
    cells
}

/// Open cells come with the greatest clearance, and lose it to each closed cell at their edge.
fn measure_clearance(floor: &mut Floor) {
    let is_open = |cell| floor.cell(cell).clearance > 0;
    let is_edge = |&cell: &IVec2| !is_open(cell) && SIDES.iter().any(|&side| is_open(cell + side));
    let edges: Vec<IVec2> = span(IVec2::ZERO, floor.size - 1).filter(is_edge).collect();
    let offsets = span(IVec2::splat(-CLEARANCE_CELLS), IVec2::splat(CLEARANCE_CELLS));
    let stamp: Vec<_> =
        offsets.map(|offset| (offset, (offset.as_vec2().length() * CELL / CLEARANCE_STEP) as u8)).collect();
    for edge in edges {
        for &(offset, clearance) in &stamp {
            if let Some(index) = floor.index(edge + offset) {
                let cell = &mut floor.cells[index];
                cell.clearance = cell.clearance.min(clearance);
            }
        }
    }
}

/// Closes all floor that a body cannot walk to from the room's main part.
fn keep_one_part(floor: &mut Floor, sights: &[Vec2]) -> Result<(), String> {
    let mut part_of = vec![usize::MAX; floor.cells.len()];
    let mut parts = Vec::new();
    for first in roomy_cells(floor) {
        let part = spread(first, |cell| {
            let index = floor
                .index(cell)
                .filter(|&index| floor.cells[index].has_room() && part_of[index] == usize::MAX);
            index.map(|index| part_of[index] = parts.len()).is_some()
        });
        parts.extend((!part.is_empty()).then_some(part));
    }
    let serves = |part: usize, sight: Vec2| {
        let mut places = places_within(floor, sight, SERVED);
        places.any(|feet| floor.index(floor.locate(feet.xz())).is_some_and(|index| part_of[index] == part))
    };
    let merit =
        |&part: &usize| (sights.iter().filter(|&&sight| serves(part, sight)).count(), parts[part].len());
    let main = (0..parts.len()).max_by_key(merit).ok_or("nobody fits on this room's floor")?;
    for (cell, &part) in floor.cells.iter_mut().zip(&part_of) {
        if part != main && part != usize::MAX {
            *cell = Cell { clearance: (RADIUS / 2.0 / CLEARANCE_STEP) as u8, ..*cell };
        }
    }
    Ok(())
}
