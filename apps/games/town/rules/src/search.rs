//! Finds where each wire would bite.
//!
//! Each side has a fan of 42 rays. A few are cast every tick and their hits kept as points of the world, so
//! the cost is even, a press needs no search of its own, and the hook goes to the mark that was shown.

use glam::Vec3;
use grapnel_sim::math::{self, Level, Norm, max};
use grapnel_sim::world::Column;

use crate::solids::Solids;
use crate::wire::{Anchor, REACH, Side};

/// The columns of rays in one search.
pub const COLUMNS: usize = 7;
/// The rays in each column.
pub const ROWS: usize = 6;

/// Degrees from the heading toward the wire's side.
const AZIMUTHS: [f32; COLUMNS] = [1.0, 32.0, 15.0, 58.0, 7.0, 43.0, 23.0];
/// Degrees above the horizon, and the width of the band that each ray wanders over from pass to pass.
const ELEVATIONS: [(f32, f32); ROWS] =
    [(-16.0, 12.0), (-4.0, 9.0), (5.0, 8.0), (13.0, 10.0), (23.0, 14.0), (37.0, 25.0)];
const RAYS: usize = COLUMNS * ROWS;

/// Nearer anchors are no use, in metres.
const NEAREST: f32 = 6.0;
/// The sine of the preferred elevation, 30°.
const BEST_RISE: f32 = 0.5;
/// A rival must be this much better to move the mark, which keeps it from flickering.
const LOYALTY: f32 = 0.06;
const GIANT_BONUS: f32 = 0.25;

/// Where hooks would bite if fired now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Marks {
    /// The left wire's, then the right's.
    pub sides: [Option<Anchor>; 2],
    /// The aimed pair's: the surface under the centre of the screen, if it is in reach.
    pub aimed: Option<Anchor>,
}

/// Where a search starts and what it prefers.
#[derive(Clone, Copy)]
pub(crate) struct Outlook {
    pub from: Vec3,
    /// Level and of unit length.
    pub heading: Vec3,
    pub speed: f32,
}

impl Outlook {
    /// How poor an anchor is for this side; `None` if it is no use at all.
    fn cost(&self, side: Side, anchor: &Anchor) -> Option<f32> {
        let span = anchor.point - self.from;
        let (ahead, aside) = (span.dot(self.heading), span.dot(self.heading.to_right()) * side.sign());
        let distance = span.norm();
        if ahead < 1.0 || aside < -0.5 || !(NEAREST..=REACH).contains(&distance) {
            return None;
        }
        let (best, inverse) = (24.0 + 0.55 * self.speed, 1.0 / distance);
        let (rise, wide) = (span.y * inverse, max(aside * inverse - 0.3, 0.0));
        // What lies below pulls the player into the ground, so it is a last resort.
        let height = 2.0 * (rise - BEST_RISE).abs() + 2.0 * max(-rise, 0.0);
        let bonus = if anchor.giant.is_some() { GIANT_BONUS } else { 0.0 };
        Some((distance - best).abs() / best + height + 1.6 * wide - bonus)
    }
}

/// The column that a wire casts after `count` others, about a level `heading` of unit length.
pub fn column(side: Side, heading: Vec3, count: u32) -> Column<ROWS> {
    let column = count as usize % COLUMNS;
    // Irrational steps spread the passes evenly, so thin things are found sooner or later.
    let pass = ((count + 1) / COLUMNS as u32 % 1024) as f32;
    let wander = math::fract(pass * 0.569_84 + column as f32 * 0.618_034);
    let azimuth = AZIMUTHS[column] + 8.0 * math::fract(pass * 0.754_878);
    let (sin, cos) = math::sin_cos(azimuth.to_radians());
    Column {
        bearing: heading * cos + heading.to_right() * (sin * side.sign()),
        elevations: ELEVATIONS.map(|(lowest, band)| math::sin_cos((lowest + band * wander).to_radians())),
    }
}

/// One side's rays.
#[derive(Clone, Debug)]
pub(crate) struct Fan {
    found: [Option<Anchor>; RAYS],
    /// Columns cast so far.
    columns: u32,
}

impl Fan {
    pub const EMPTY: Self = Self { found: [None; RAYS], columns: 0 };

    /// Casts the next column of rays.
    pub fn cast(&mut self, side: Side, outlook: Outlook, solids: &Solids) {
        let first = self.columns as usize % COLUMNS * ROWS;
        let (column, from) = (column(side, outlook.heading, self.columns), outlook.from);
        self.columns = (self.columns + 1) % (COLUMNS as u32 * 1024);
        let found = &mut self.found[first..first + ROWS];
        found.iter_mut().for_each(|slot| *slot = None);
        solids.column(from, &column, REACH, |row, surface| found[row] = Some(surface.into()));
    }

    /// The best anchor in sight: `mark`, unless one of the fan's is clearly better.
    pub fn choose(
        &mut self,
        side: Side,
        mark: Option<Anchor>,
        outlook: Outlook,
        solids: &Solids,
    ) -> Option<Anchor> {
        let cost = |anchor: &Option<Anchor>| {
            let anchor = anchor.as_ref()?;
            let stands = anchor.giant.is_none_or(|index| solids.giants[index].is_standing());
            outlook.cost(side, anchor).filter(|_| stands)
        };
        let mut mark = mark;
        for _ in 0..3 {
            let mut least = cost(&mark).map(|cost| (cost - LOYALTY, RAYS));
            for (index, anchor) in self.found.iter().enumerate() {
                if let Some(cost) = cost(anchor).filter(|&cost| least.is_none_or(|least| cost < least.0)) {
                    least = Some((cost, index));
                }
            }
            let best = self.found.get_mut(least?.1).unwrap_or(&mut mark);
            if best.is_some_and(|anchor| solids.world.is_clear(outlook.from, anchor.point)) {
                return *best;
            }
            *best = None;
        }
        None
    }
}
