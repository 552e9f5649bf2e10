//! The streets and blocks: rings around a square, cut by eight spokes and by lanes between them.

use std::f32::consts::{FRAC_PI_4, PI, TAU};
use std::ops::Range;

use glam::Vec2;

use super::girth::{self, CORE_BANDS, Girth};
use super::mesh::{Frame, polar};
use super::random::Random;
use super::shapes::part;

pub const SQUARE_RADIUS: f32 = 42.0;
pub const CANAL: Range<f32> = 296.0..312.0;
pub const WATER_LEVEL: f32 = -2.5;
/// From the wall's inner face to its outer one, at the middle of a side. [`Girth::out`] moves it, and all beyond.
pub const WALL: Range<f32> = 594.0..604.0;
pub const WALL_HEIGHT: f32 = 50.0;
/// Where the paving gives way to the fields, under the wall.
pub const TOWN_EDGE: f32 = 600.0;
pub const FIELDS_EDGE: f32 = 1150.0;
pub const AVENUE_WIDTH: f32 = 20.0;
/// The paved platform of a landmark or market stands this far above the street.
pub const TERRACE_HEIGHT: f32 = 0.25;

const BLOCKS_PER_OCTANT: [usize; CORE_BANDS] = [1, 1, 2, 3, 4, 4, 5, 6];
/// Metres along a block beyond the core, with its street.
const BLOCK_LENGTH: f32 = 72.0;

/// What a block is given over to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Houses,
    TownHall,
    Cathedral,
    Keep,
    MarketHall,
    WatchTower,
    /// An open place with stalls and trees.
    Market,
}

/// The band and the bearing in degrees of each block without houses.
const RESERVED: [(usize, f32, Use); 14] = [
    (0, 202.0, Use::TownHall),
    (0, 67.0, Use::MarketHall),
    (1, 292.0, Use::Cathedral),
    (3, 127.0, Use::Keep),
    (3, 22.0, Use::WatchTower),
    (2, 236.0, Use::WatchTower),
    (4, 321.0, Use::WatchTower),
    (5, 73.0, Use::WatchTower),
    (5, 163.0, Use::WatchTower),
    (6, 247.0, Use::WatchTower),
    (1, 247.0, Use::Market),
    (4, 6.0, Use::Market),
    (4, 186.0, Use::Market),
    (6, 112.0, Use::Market),
];

/// The use of block `index` of a band beyond the core, which has `count` blocks in an octant.
fn outer_use(band: usize, index: usize, count: usize, random: &mut Random) -> Use {
    // A tower has a depot, so there is gas at even steps along every spoke. Nothing else that is tall stands by one.
    match index % count {
        0 if (band + index / count).is_multiple_of(4) => Use::WatchTower,
        place if place == 0 || place == count - 1 || !random.chance(0.05) => Use::Houses,
        _ => random.pick(&[
            Use::Market,
            Use::Market,
            Use::WatchTower,
            Use::MarketHall,
            Use::TownHall,
            Use::Keep,
        ]),
    }
}

/// A paved ring. It is a polygon with the same corners at every level.
#[derive(Clone, Debug)]
pub struct Ring {
    pub radii: Range<f32>,
    pub sides: usize,
}

impl Ring {
    /// Corner `index`, at any radius. A side is centred on each axis.
    pub fn corner(&self, radius: f32, index: usize) -> Vec2 {
        polar(radius, (part(index % self.sides, self.sides) - 0.5 / self.sides as f32) * TAU)
    }

    /// How far out the polygon through corners at `radius` lies, toward `point`.
    pub fn reach(&self, radius: f32, point: Vec2) -> f32 {
        let side = TAU / self.sides as f32;
        let bearing = libm::atan2f(point.y, point.x);
        radius * libm::cosf(side / 2.0) / libm::cosf(bearing - libm::roundf(bearing / side) * side)
    }
}

/// A straight street across one band.
#[derive(Clone, Copy, Debug)]
pub struct Street {
    pub band: usize,
    pub width: f32,
    start: Vec2,
    direction: Vec2,
}

impl Street {
    /// The point at `radius` that lies `aside` metres from the centre line, toward greater angles.
    pub fn at(&self, radius: f32, aside: f32) -> Vec2 {
        let origin = self.start + self.direction.perp() * aside;
        let along = origin.dot(self.direction);
        origin + self.direction * ((along * along + radius * radius - origin.length_squared()).sqrt() - along)
    }

    /// The rings at its inner and outer ends, as indices into [`Girth::rings`].
    pub fn ends(&self) -> [usize; 2] {
        let inner = self.band + usize::from(self.band >= 4);
        [inner, inner + 1]
    }
}

/// The land between two rings and two streets.
#[derive(Clone, Debug)]
pub struct Block {
    pub band: usize,
    /// The streets at its lesser and its greater angle.
    pub streets: [Street; 2],
    pub purpose: Use,
    pub random: Random,
}

impl Block {
    pub fn radii(&self) -> Range<f32> {
        girth::band(self.band)
    }

    /// The point at `radius`, a fraction `along` the arc that stops `inset` metres short of each street.
    pub fn at(&self, radius: f32, along: f32, inset: f32) -> Vec2 {
        let [first, second] = self.streets;
        let from = first.at(radius, first.width / 2.0 + inset);
        let to = second.at(radius, -second.width / 2.0 - inset);
        polar(1.0, libm::atan2f(from.perp_dot(to), from.dot(to)) * along).rotate(from)
    }

    /// The length of its arc at `radius`.
    pub fn length(&self, radius: f32) -> f32 {
        2.0 * self.at(radius, 0.0, 0.0).distance(self.at(radius, 0.5, 0.0))
    }

    /// Its middle, facing the square.
    pub fn frame(&self) -> Frame {
        let middle = self.at(self.radii().start.midpoint(self.radii().end), 0.5, 0.0);
        Frame::facing(middle, -middle)
    }
}

/// Every street between rings, and every block.
pub struct Plan {
    pub girth: Girth,
    pub streets: Vec<Street>,
    pub blocks: Vec<Block>,
}

/// The width of spoke `index`; the even ones are the avenues.
pub fn spoke_width(index: usize) -> f32 {
    if index.is_multiple_of(2) { AVENUE_WIDTH } else { 11.0 }
}

impl Plan {
    pub fn new(girth: Girth, random: &mut Random) -> Self {
        let mut plan = Self { girth, streets: Vec::new(), blocks: Vec::new() };
        for band in 0..girth.bands {
            let radii = girth::band(band);
            let fitting = (girth::middle(band) * FRAC_PI_4 / BLOCK_LENGTH + 0.5) as usize;
            let count = BLOCKS_PER_OCTANT.get(band).copied().unwrap_or(fitting);
            let (mut streets, mut bearings) = (Vec::new(), Vec::new());
            for index in 0..8 * count {
                let (shift, skew, width) = match index % count {
                    0 => (0.0, 0.0, spoke_width(index / count)),
                    _ => (random.about(0.12), random.about(4.0) / radii.end, random.between(6.5, 8.5)),
                };
                let bearing = (index as f32 + shift) / count as f32 * FRAC_PI_4;
                let start = polar(radii.start, bearing - skew);
                let direction = (polar(radii.end, bearing + skew) - start).normalize();
                streets.push(Street { band, width, start, direction });
                bearings.push(bearing * 180.0 / PI);
            }
            bearings.push(360.0);
            for (index, between) in bearings.windows(2).enumerate() {
                let reserved =
                    RESERVED.iter().find(|r| r.0 == band && (between[0]..between[1]).contains(&r.1));
                plan.blocks.push(Block {
                    band,
                    streets: [streets[index], streets[(index + 1) % streets.len()]],
                    purpose: match band {
                        ..CORE_BANDS => reserved.map_or(Use::Houses, |r| r.2),
                        _ => outer_use(band, index, count, random),
                    },
                    random: random.fork(),
                });
            }
            plan.streets.extend(streets);
        }
        plan
    }
}
