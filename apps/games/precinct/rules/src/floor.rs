//! Where bodies can go in a room: a grid that knows how far each cell is from anything solid.
//!
//! Points are X and Z. The checker examines the same cells that players walk on.

use alloc::vec::Vec;

use glam::{IVec2, Vec2, ivec2};
use grapnel_sim::math::{self, Norm};
use serde::{Deserialize, Serialize};

/// The side of a cell in metres.
pub const CELL: f32 = 0.125;
/// Half the width of every body.
pub const RADIUS: f32 = 0.3;
/// Metres in a step of [`Cell::clearance`].
pub const CLEARANCE_STEP: f32 = 0.004;
/// How far a body may sink into its surroundings, since the grid only approximates them.
const SLACK: f32 = 0.04;
/// How many waypoints ahead a walker looks for a short cut.
const LOOK_AHEAD: usize = 3;

/// One square of a [`Floor`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// In centimetres.
    pub height: i16,
    /// How far its middle is from anything solid, in steps of [`CLEARANCE_STEP`].
    pub clearance: u8,
    /// A waypoint that can be walked to in a straight line from here, or from the nearest cell where a body fits.
    pub waypoint: u8,
    /// Whether something here is tall enough to stop sight and shots.
    pub is_tall: bool,
}

impl Cell {
    /// Whether a body fits at its middle.
    pub fn has_room(self) -> bool {
        f32::from(self.clearance) * CLEARANCE_STEP >= RADIUS
    }
}

/// The floor of one room. A body can walk from each cell where it fits to every other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Floor {
    /// The middle of the first cell.
    pub origin: Vec2,
    /// Cells along X and Z.
    pub size: IVec2,
    /// Row by row.
    pub cells: Vec<Cell>,
    /// The points by which walkers find their way.
    pub waypoints: Vec<Vec2>,
    /// For each waypoint, a row with the next one on the way to each other.
    pub next: Vec<u8>,
}

impl Floor {
    /// The place in [`Self::cells`] of a column and a row.
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    /// The column and the row that hold a point.
    pub fn locate(&self, point: Vec2) -> IVec2 {
        ((point - self.origin) * (1.0 / CELL) + 0.5).map(math::floor).as_ivec2()
    }

    /// The middle of the cell at a column and a row.
    pub fn middle(&self, cell: IVec2) -> Vec2 {
        self.origin + cell.as_vec2() * CELL
    }

    /// The cell at a column and a row. Beyond the grid all is solid.
    pub fn cell(&self, cell: IVec2) -> Cell {
        self.index(cell).map_or_else(Cell::default, |index| self.cells[index])
    }

    /// The floor's height at a point.
    pub fn height(&self, point: Vec2) -> f32 {
        f32::from(self.cell(self.locate(point)).height) * 0.01
    }

    /// How far a point is from anything solid, up to about a metre.
    pub fn clearance(&self, point: Vec2) -> f32 {
        self.sample(point).0
    }

    /// The clearance at a point, and the direction in which it grows.
    pub fn sample(&self, point: Vec2) -> (f32, Vec2) {
        let scaled = (point - self.origin) * (1.0 / CELL);
        let corner = scaled.map(math::floor);
        let share = scaled - corner;
        let at = |x, z| f32::from(self.cell(corner.as_ivec2() + ivec2(x, z)).clearance);
        let (a, b, c, d) = (at(0, 0), at(1, 0), at(0, 1), at(1, 1));
        let (north, south) = (math::lerp(a, b, share.x), math::lerp(c, d, share.x));
        let slope = Vec2::new(math::lerp(b - a, d - c, share.y), south - north);
        (math::lerp(north, south, share.y) * CLEARANCE_STEP, slope)
    }

    /// Where a body ends that takes a short step, sliding along whatever it meets.
    pub fn slide(&self, from: Vec2, step: Vec2) -> Vec2 {
        let mut point = from + step;
        for _ in 0..3 {
            let (clearance, slope) = self.sample(point);
            if clearance >= RADIUS - 0.001 {
                return point;
            }
            point += slope.unit() * (RADIUS - clearance);
        }
        if self.clearance(point) >= RADIUS - SLACK { point } else { from }
    }

    /// Whether a body can go from one point to another in a straight line.
    pub fn can_walk(&self, from: Vec2, to: Vec2) -> bool {
        let (length, direction) = ((to - from).norm(), (to - from).unit());
        let mut gone = math::min(CELL / 2.0, length);
        loop {
            let spare = self.clearance(from + direction * gone) - (RADIUS - SLACK);
            if spare < 0.0 || gone >= length {
                return spare >= 0.0;
            }
            gone = math::min(gone + math::max(spare, CELL / 2.0), length);
        }
    }

    /// Whether nothing tall stands between two points.
    pub fn can_see(&self, from: Vec2, to: Vec2) -> bool {
        let (length, direction) = ((to - from).norm(), (to - from).unit());
        let mut gone = 0.0;
        while gone < length {
            let cell = self.cell(self.locate(from + direction * gone));
            if cell.is_tall {
                return false;
            }
            gone += math::max(f32::from(cell.clearance) * CLEARANCE_STEP - CELL, CELL / 2.0);
        }
        true
    }

    /// The point to walk straight to next, on the way from one point to another.
    pub fn way(&self, from: Vec2, to: Vec2) -> Vec2 {
        if self.can_walk(from, to) {
            return to;
        }
        let [mut here, goal] = [from, to].map(|point| usize::from(self.cell(self.locate(point)).waypoint));
        for _ in 0..LOOK_AHEAD {
            let has_arrived = self.waypoints[here].distance_squared(from) < CELL * CELL * 2.0;
            if here == goal {
                return if has_arrived { to } else { self.waypoints[here] };
            }
            let next = usize::from(self.next[here * self.waypoints.len() + goal]);
            if !has_arrived && !self.can_walk(from, self.waypoints[next]) {
                break;
            }
            here = next;
        }
        self.waypoints[here]
    }
}
