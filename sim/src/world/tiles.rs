//! Square tiles over the plan of the world, each with a list of the quads above it from the highest down.
//!
//! Most worlds are wide and flat, so a query that goes straight to its tiles and stops at its own height does a
//! fraction of the tree's work. The lists are made when the world is opened and are no part of its bytes.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::ball::Ball;
use super::query::Probe;
use super::{Quad, span};
use crate::math::{max, min};

/// The tiles are the smallest that keep within so many tiles, and so many entries, for each quad.
const TILES_PER_QUAD: u64 = 2;
const ENTRIES_PER_QUAD: u64 = 13;
/// A longer list is slower than the tree.
pub(super) const CROWD: usize = 96;
/// A quad is listed in every tile within this many grid units, which is far more than any rounding.
pub(super) const MARGIN: i32 = 1;
/// A quad whose box covers more tiles is listed only in those that its outline covers.
const SPRAWL: i32 = 3;

pub(super) struct Tiles {
    /// The low corner of the first tile, as grid X and Z.
    pub corner: [i32; 2],
    /// How many there are along X and Z.
    pub count: [i32; 2],
    /// A tile's side is two to this power.
    pub shift: u32,
    /// The height of the highest quad.
    pub top: i32,
    /// Where each tile's list starts, row after row, and where the last one ends.
    starts: Vec<u32>,
    /// A quad's index in the bits of `mask`, under as many bits of its top as there is room for.
    entries: Vec<u32>,
    mask: u32,
}

/// The least and greatest X and Z of a quad, with the margin.
#[inline(always)]
fn footprint(quad: &Quad) -> [[i32; 2]; 2] {
    let ([left, right], [back, front]) = (span(quad, 0), span(quad, 2));
    [[left - MARGIN, right + MARGIN], [back - MARGIN, front + MARGIN]]
}

impl Tiles {
    pub fn new(quads: &[Quad]) -> Self {
        let (mut low, mut high, mut top, mut area, mut girth) = ([0; 2], [0; 2], i32::MIN, 0, 0);
        for quad in quads {
            let [x, z] = footprint(quad);
            (low, high) = ([low[0].min(x[0]), low[1].min(z[0])], [high[0].max(x[1]), high[1].max(z[1])]);
            top = top.max(span(quad, 1)[1]);
            let (width, depth) = ((x[1] - x[0]) as u64, (z[1] - z[0]) as u64);
            (area, girth) = (area + width * depth, girth + width + depth);
        }
        let count = |shift: u32| [0, 1].map(|axis| ((high[axis] - low[axis]) >> shift) + 1);
        let tiles = |shift: u32| count(shift).map(|count| count as u64).iter().product::<u64>();
        let quad_count = quads.len() as u64;
        // What the boxes cover on average, wherever the tiles' borders fall.
        let entries = |shift: u32| (area >> (2 * shift)) + (girth >> shift) + quad_count;
        let fits = |&shift: &u32| {
            tiles(shift) <= TILES_PER_QUAD * quad_count && entries(shift) <= ENTRIES_PER_QUAD * quad_count
        };
        let shift = (4..17).find(fits).unwrap_or(17);
        let mask = (quads.len() as u32).next_power_of_two() - 1;
        let mut all = Self {
            corner: low,
            count: count(shift),
            shift,
            top,
            starts: Vec::new(),
            entries: Vec::new(),
            mask,
        };
        (all.starts, all.entries) = all.lists(quads, tiles(shift) as usize);
        all
    }

    fn lists(&self, quads: &[Quad], tiles: usize) -> (Vec<u32>, Vec<u32>) {
        let mut starts = vec![0; tiles + 1];
        for quad in quads {
            self.cover(quad, |row| starts[row].iter_mut().for_each(|count| *count += 1));
        }
        let mut total = 0;
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        let mut entries = vec![0; total as usize];
        for (index, quad) in (0..).zip(quads) {
            let entry = ((span(quad, 1)[1] + 0x8000) as u32) << 16 & !self.mask | index;
            self.cover(quad, |row| {
                for start in &mut starts[row] {
                    *start -= 1;
                    entries[*start as usize] = entry;
                }
            });
        }
        for ends in starts.windows(2) {
            entries[ends[0] as usize..ends[1] as usize].sort_unstable_by(|a, b| b.cmp(a));
        }
        (starts, entries)
    }

    /// The column (axis 0) or row (axis 1) that holds a coordinate. It may be beyond the tiles.
    #[inline(always)]
    pub fn along(&self, axis: usize, coordinate: i32) -> i32 {
        coordinate.saturating_sub(self.corner[axis]) >> self.shift
    }

    /// Visits the tiles under a quad, a row at a time.
    #[inline(always)]
    fn cover(&self, quad: &Quad, mut visit: impl FnMut(RangeInclusive<usize>)) {
        let [x, z] = footprint(quad);
        let (columns, rows) = (x.map(|x| self.along(0, x)), z.map(|z| self.along(1, z)));
        let sprawls =
            columns[1] > columns[0] && (columns[1] - columns[0] + 1) * (rows[1] - rows[0] + 1) > SPRAWL;
        for row in rows[0]..rows[1] + 1 {
            let [first, last] = if sprawls {
                let border = |row: i32| self.corner[1] + (row << self.shift);
                let [left, right] =
                    width_between(quad, (border(row) - MARGIN) as f32, (border(row + 1) + MARGIN) as f32);
                [left as i32 - 2 * MARGIN, right as i32 + 2 * MARGIN]
                    .map(|at| self.along(0, at.clamp(x[0], x[1])))
            } else {
                columns
            };
            visit((row * self.count[0] + first) as usize..=(row * self.count[0] + last) as usize);
        }
    }

    /// A tile's entries, unless there are too many.
    #[inline(always)]
    pub fn list(&self, column: i32, row: i32) -> Option<&[u32]> {
        let tile = (row * self.count[0] + column) as usize;
        let list = &self.entries[self.starts[tile] as usize..self.starts[tile + 1] as usize];
        (list.len() <= CROWD).then_some(list)
    }

    /// The indices of the quads of a list that reach up to `floor`, and of some that just fail to.
    #[inline(always)]
    pub fn above(&self, list: &[u32], floor: f32) -> impl Iterator<Item = usize> {
        let top = |entry: u32| ((entry | self.mask) >> 16) as i32 - 0x8000;
        list.iter()
            .take_while(move |&&entry| top(entry) as f32 >= floor)
            .map(|entry| (entry & self.mask) as usize)
    }

    /// Shows a small ball the quads beside it, in the tree's order. False if the tree has to do it.
    pub fn surround(&self, quads: &[Quad], ball: &mut Ball, limit: &mut f32) -> bool {
        const MOST: usize = 12;
        let ends =
            |axis: usize| [self.along(axis, ball.low[2 * axis]), self.along(axis, ball.high[2 * axis])];
        let (columns, rows) = (ends(0), ends(1));
        let fits = |[first, last]: [i32; 2], count: i32| first >= 0 && last < count && last - first < 2;
        if !fits(columns, self.count[0]) || !fits(rows, self.count[1]) {
            return false;
        }
        let (mut found, mut count) = ([0; MOST], 0);
        for row in rows[0]..rows[1] + 1 {
            for column in columns[0]..columns[1] + 1 {
                let Some(list) = self.list(column, row) else { return false };
                for index in self.above(list, ball.low[1] as f32) {
                    if ball.is_beside(&quads[index]) && !found[..count].contains(&index) {
                        let Some(slot) = found.get_mut(count) else { return false };
                        (*slot, count) = (index, count + 1);
                    }
                }
            }
        }
        found[..count].sort_unstable();
        found[..count].iter().for_each(|&index| ball.test(&quads[index], limit));
        true
    }
}

/// The least and greatest X of the part of a quad that lies between two values of Z, which it must reach.
fn width_between(quad: &Quad, back: f32, front: f32) -> [f32; 2] {
    let (mut left, mut right) = (f32::from(i16::MAX), f32::from(i16::MIN));
    for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)] {
        let (from, to) =
            if quad[from][2] <= quad[to][2] { (quad[from], quad[to]) } else { (quad[to], quad[from]) };
        let (x, z, end_x, end_z) =
            (f32::from(from[0]), f32::from(from[2]), f32::from(to[0]), f32::from(to[2]));
        if z <= front && end_z >= back {
            let slope = (end_x - x) / max(end_z - z, 1.0);
            let (enters, leaves) = (x + slope * max(back - z, 0.0), end_x - slope * max(end_z - front, 0.0));
            (left, right) = (min(left, min(enters, leaves)), max(right, max(enters, leaves)));
        }
    }
    [left, right]
}
