//! How far the town reaches. A larger one has more bands of blocks, and its wall and country lie further out.

use std::ops::Range;

use super::Recipe;
use super::plan::{CANAL, Ring, SQUARE_RADIUS, TOWN_EDGE};

/// The radii of the bands of blocks that every town has.
const CORE: [Range<f32>; 8] = [
    SQUARE_RADIUS..96.0,
    106.0..158.0,
    167.0..220.0,
    230.0..284.0,
    324.0..377.0,
    386.0..440.0,
    451.0..505.0,
    514.0..570.0,
];
pub const CORE_BANDS: usize = CORE.len();
/// Metres that each further band adds to the radius, with the street inside it.
const PITCH: f32 = 63.0;
const RING_WIDTH: f32 = 9.0;

/// The radii of a band of blocks.
pub fn band(index: usize) -> Range<f32> {
    CORE.get(index).cloned().unwrap_or_else(|| {
        let end = CORE[CORE_BANDS - 1].end + PITCH * (index + 1 - CORE_BANDS) as f32;
        end - PITCH + RING_WIDTH..end
    })
}

/// The radius halfway across a band.
pub fn middle(index: usize) -> f32 {
    band(index).start.midpoint(band(index).end)
}

/// How humble a band is, from 0 by the square to 7. Beyond the core, rich and poor districts alternate.
pub fn humility(band: usize) -> f32 {
    band.checked_sub(CORE_BANDS - 1).map_or(band, |beyond| 3 + (beyond % 8).abs_diff(4)) as f32
}

/// How many bands a town has.
#[derive(Clone, Copy, Debug)]
pub struct Girth {
    pub bands: usize,
}

impl Girth {
    /// The girth at which that many houses come closest to their usual width.
    pub fn new(houses: u32) -> Self {
        let room = |bands| (0..bands).map(middle).sum::<f32>();
        let wanted = room(CORE_BANDS) * houses as f32 / Recipe::USUAL_HOUSES as f32;
        let mut bands = CORE_BANDS;
        while room(bands).midpoint(room(bands + 1)) < wanted {
            bands += 1;
        }
        Self { bands }
    }

    /// Where a radius of the usual town's wall or country lies in this one.
    pub fn out(self, radius: f32) -> f32 {
        radius + PITCH * (self.bands - CORE_BANDS) as f32
    }

    /// The wall's sides, which keep close to one length.
    pub fn sides(self) -> usize {
        8 * (8.0 * self.out(TOWN_EDGE) / TOWN_EDGE + 0.5) as usize
    }

    /// The way under the wall.
    pub fn last_ring(self) -> Ring {
        Ring { radii: band(self.bands - 1).end - 0.3..self.out(TOWN_EDGE), sides: 2 * self.sides() }
    }

    /// The square, the ring streets, the two quays and the way under the wall, from the middle out. Each
    /// reaches a little under the houses.
    pub fn rings(self) -> Vec<Ring> {
        let street = |inside: usize, sides| Ring {
            radii: band(inside).end - 0.3..band(inside + 1).start + 0.4,
            sides,
        };
        let core = [
            Ring { radii: 0.0..SQUARE_RADIUS + 0.5, sides: 32 },
            street(0, 40),
            street(1, 56),
            street(2, 64),
            Ring { radii: CORE[3].end - 0.3..CANAL.start, sides: 80 },
            Ring { radii: CANAL.end..CORE[4].start + 0.4, sides: 80 },
            street(4, 80),
            street(5, 88),
            street(6, 96),
        ];
        let beyond = (CORE_BANDS - 1..self.bands - 1)
            .map(|inside| street(inside, 8 * (band(inside).end / 42.0) as usize));
        core.into_iter().chain(beyond).chain([self.last_ring()]).collect()
    }
}
