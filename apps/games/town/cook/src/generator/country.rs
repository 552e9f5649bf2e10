//! Outside the wall: strip fields, roads, farmsteads, the grove and the hills that close the view.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

use super::Coarsest;
use super::girth::Girth;
use super::house::House;
use super::mesh::{Corner, Frame, Mesh, Role, lift, polar};
use super::paint::{self, COBBLES, FOLIAGE, FURROWS, GRASS, LAWN, PANTILES, Paint, STONE, TIMBER, rgb};
use super::plan::{FIELDS_EDGE, TOWN_EDGE};
use super::random::{Random, hash, noise};
use super::rows::Quarter;
use super::shapes::{Seam, part};
use super::trees::{GiantTree, Tree};

const RADII: [f32; 9] = [TOWN_EDGE, 650.0, 715.0, 785.0, 855.0, 925.0, 1000.0, 1075.0, FIELDS_EDGE + 4.0];
const ROAD_WIDTH: f32 = 9.0;
pub const GIANT_TREES: usize = 64;
/// The grove lies astride the west road, inside this ellipse.
const GROVE_RADIUS: f32 = 885.0;
const GROVE_REACH: Vec2 = vec2(205.0, 260.0);

const DIRT: Paint = COBBLES.tinted(0xdcc098);
const CROPS: [Paint; 8] = [
    FURROWS.tinted(0xf0cc6c),
    FURROWS.tinted(0xe0b858),
    GRASS.tinted(0xd4c470),
    FURROWS.tinted(0xa07c58),
    FURROWS.tinted(0x88ac50),
    GRASS.tinted(0x80a450),
    GRASS.tinted(0xa4b85c),
    LAWN,
];

pub struct Country {
    girth: Girth,
    salt: u32,
    pub giant_trees: Vec<GiantTree>,
    trees: Vec<Tree>,
    farms: Vec<(Frame, House)>,
}

impl Country {
    /// Nothing is planted within the given distance of a point of `keep_clear`.
    pub fn new(girth: Girth, random: &mut Random, keep_clear: &[(Vec2, f32)]) -> Self {
        let salt = random.bits() as u32;
        let mut country = Self { girth, salt, giant_trees: Vec::new(), trees: Vec::new(), farms: Vec::new() };
        let (grove, sectors) = (country.grove(), country.sectors());
        let is_free = |point: Vec2| {
            point.abs().min_element() > 17.0 && keep_clear.iter().all(|&(at, room)| at.distance(point) > room)
        };
        while country.giant_trees.len() < GIANT_TREES {
            // The candidate with the most room gives even spacing without rows; the last few stand alone.
            let stray = country.giant_trees.len() >= GIANT_TREES - 8;
            let candidate = |_| match stray {
                true => polar(random.between(girth.out(700.0), girth.out(900.0)), random.between(0.0, TAU)),
                false => grove + GROVE_REACH * polar(random.between(0.0, 1.0).sqrt(), random.about(PI)),
            };
            let room = |&point: &Vec2| {
                country.giant_trees.iter().fold(f32::MAX, |least, tree| least.min(tree.foot.distance(point)))
            };
            let best =
                (0..40).map(candidate).filter(|&p| is_free(p)).max_by(|a, b| room(a).total_cmp(&room(b)));
            country.giant_trees.extend(best.map(|foot| GiantTree::new(foot, random)));
        }
        for _ in 0..180 {
            let foot = grove + GROVE_REACH * polar(random.between(0.0, 1.0).sqrt(), random.about(PI));
            if foot.y.abs() > 9.0 {
                country.trees.push(Tree::bush(foot, random));
            }
        }
        let farmhouse = Quarter { storeys: 1.8, timber: 0.85, slate: 0.1 };
        for (sector, ring) in
            (0..sectors).flat_map(|sector| (1..RADII.len() - 1).map(move |ring| (sector, ring)))
        {
            let (corner, next) = (country.corner(sector, ring), country.corner(sector, ring + 1));
            let shaded = country.giant_trees.iter().any(|tree| tree.foot.distance(corner) < 40.0);
            let by_road = country.is_by_road(sector);
            if country.across_grove(corner) < 1.1 || shaded {
                continue;
            }
            if !by_road && ring < 7 && is_free(corner) && (sector * 5 + ring * 17) % 37 == 0 {
                let frame = Frame::facing(corner, polar(1.0, random.about(PI)));
                country.farms.push((frame, House::new(frame.rect(9.0, 10.0), &farmhouse, random)));
                let trees = [(-9.0, 6.0), (-8.0, -9.0), (20.0, -14.0)].map(|(x, z)| frame.point(x, 0.0, z));
                country.trees.extend(trees.map(|foot| Tree::new(foot, random)));
            } else if by_road || random.chance(0.08) {
                let aside = if country.is_road(sector) { -3.5 } else { 3.5 } * corner.perp().normalize();
                let hedge = (0..2).map(|index| corner.lerp(next, part(index, 2)) + aside);
                country.trees.extend(hedge.map(|foot| Tree::new(lift(foot, 0.0), random)));
            }
        }
        country
    }

    /// The fields of one ring.
    fn sectors(&self) -> usize {
        2 * self.girth.sides()
    }

    fn grove(&self) -> Vec2 {
        vec2(-self.girth.out(GROVE_RADIUS), 0.0)
    }

    /// Under 1 inside the grove.
    fn across_grove(&self, point: Vec2) -> f32 {
        ((point - self.grove()) / GROVE_REACH).length()
    }

    fn is_road(&self, sector: usize) -> bool {
        sector.is_multiple_of(self.sectors() / 4)
    }

    /// Whether a sector starts at the edge of a road.
    fn is_by_road(&self, sector: usize) -> bool {
        self.is_road(sector) || self.is_road(sector + self.sectors() - 1)
    }

    /// Where field boundaries meet. The first ring is the paving's outer edge.
    fn corner(&self, sector: usize, ring: usize) -> Vec2 {
        let sectors = self.sectors();
        let (sector, radius) = (sector % sectors, self.girth.out(RADII[ring]));
        let plain = self.girth.last_ring().corner(radius, sector);
        let chance = |salt| hash(sector as i32, ring as i32, self.salt ^ salt) - 0.5;
        if ring == 0 || (ring == RADII.len() - 1 && !self.is_by_road(sector)) {
            return plain;
        }
        for (road, aside) in [(sector, -0.5), (sector + sectors - 1, 0.5)] {
            if self.is_road(road) {
                let along = polar(1.0, TAU * part(road, sectors));
                return along * radius + along.perp() * aside * ROAD_WIDTH;
            }
        }
        let drift = noise(sector as f32 / 4.0, ring as f32, sectors as i32 / 4, self.salt) * 16.0;
        plain + plain.normalize() * (drift + chance(1) * 8.0) + plain.perp().normalize() * chance(2) * 12.0
    }

    pub fn draw(&self, mesh: &mut Mesh) {
        self.giant_trees.iter().for_each(|tree| tree.draw(mesh));
        self.trees.iter().for_each(|tree| tree.draw(mesh));
        self.farms.iter().for_each(|(frame, house)| farm(mesh, *frame, house));
        mesh.with(Role::Trim, |mesh| {
            for sector in 0..self.sectors() {
                (0..RADII.len() - 1).for_each(|ring| self.field(mesh, sector, ring));
            }
            self.hills(mesh);
        });
    }

    fn field(&self, mesh: &mut Mesh, sector: usize, ring: usize) {
        let corners = [(1, 0), (1, 1), (0, 1), (0, 0)].map(|(i, j)| self.corner(sector + i, ring + j));
        let middle = corners[0].midpoint(corners[2]);
        let wooded = self.across_grove(middle) < 1.2;
        // Neighbouring strips often share a crop.
        let holding = (sector as f32 / 1.7 + ring as f32 * 0.4) as i32;
        let crop = CROPS[(hash(holding, ring as i32, self.salt) * CROPS.len() as f32) as usize];
        let is_meadow = !self.is_road(sector) && (wooded || ring == 0);
        let paint = if self.is_road(sector) {
            DIRT
        } else if is_meadow {
            LAWN
        } else {
            crop
        };
        // Pieces along and across: fine only where trees or the wall throw shadows.
        let shaded = self.across_grove(middle) < 1.6 || ring < 2;
        let cuts = match (wooded, shaded) {
            (true, _) => mesh.by_level([[9, 7], [7, 5], [3, 2], [1, 1]]),
            (_, true) => mesh.by_level([[3, 4], [3, 4], [2, 1], [1, 1]]),
            _ => mesh.by_level([[2, 4], [2, 4], [1, 1], [1, 1]]),
        };
        let cuts = if self.is_road(sector) && mesh.is_near() { [cuts[0], 2] } else { cuts };
        // The two fields at a seam are seldom cut alike, so every level laps it.
        let seams = [Seam::Uneven; 4];
        mesh.object(middle, |mesh| {
            mesh.ground_in(corners.map(|corner| lift(corner, 0.0)), cuts, seams, paint, |point, _| {
                let patch = noise(point.x / 31.0, point.z / 31.0, 1 << 20, self.salt) * 0.5 + 0.5;
                let litter = (1.15 - self.across_grove(vec2(point.x, point.z))).clamp(0.0, 0.3) / 0.3 * patch;
                match is_meadow {
                    true => Vec3::new(0.98 + 0.2 * patch + 0.2 * litter, 1.08 - 0.06 * litter, 1.0),
                    false => Vec3::splat(0.94 + 0.1 * patch),
                }
            });
        });
    }

    /// Wooded hills, and mountains behind them where the profile sees that far. They are the same at
    /// every level, and rise from under the land before them.
    fn hills(&self, mesh: &mut Mesh) {
        let near = [(FIELDS_EDGE - 8.0, 0.0), (1205.0, 26.0), (1270.0, 66.0), (1350.0, 96.0)];
        let far = [(1330.0, 0.0), (1520.0, 140.0), (1680.0, 120.0), (1900.0, 250.0)];
        // Each with its pieces for a side of the wall.
        let (ranges, sides) = ([(near, 2), (far, 3)], self.girth.sides());
        let count = if mesh.detail.coarsest == Coarsest::Far { 2 } else { 1 };
        for (section, width) in ranges.into_iter().take(count) {
            let (section, sectors) =
                (section.map(|(radius, height)| (self.girth.out(radius), height)), sides * width);
            let corner = |sector: usize, row: usize| {
                let (turn, (radius, height)) = (part(sector % sectors, sectors), section[row]);
                let wave = |usual: i32, rows: f32| {
                    let count = usual * sides as i32 / 64;
                    noise(turn * count as f32, row as f32 * rows + sectors as f32, count, self.salt)
                };
                let height =
                    height * (0.8 + 0.45 * wave(14, 0.3) + 0.22 * wave(40, 0.7) + 0.1 * wave(96, 1.0)) - 0.5;
                let woods = (0.55 + 0.9 * wave(48, 1.0)).clamp(0.0, 1.0) * row.min(1) as f32;
                let tint = if width == 2 { LAWN.tint.lerp(rgb(0x4c7844), woods) } else { rgb(0x405878) };
                let uv = vec2(0.0, FOLIAGE.v(row as f32));
                Corner(lift(polar(radius, turn * TAU), height), uv, tint)
            };
            for first in (0..sectors).step_by(width) {
                mesh.object(polar(section[1].0, TAU * part(first + 1, sectors)), |mesh| {
                    mesh.grid(width, section.len() - 1, |column, row| {
                        let Corner(point, uv, tint) = corner(first + column, row);
                        Corner(
                            point,
                            uv.with_x(((first / width % 8) as f32 + part(column, width)) / 8.0),
                            tint,
                        )
                    });
                });
            }
        }
    }
}

/// A house, a barn and haystacks.
fn farm(mesh: &mut Mesh, frame: Frame, house: &House) {
    house.draw(mesh);
    mesh.object(frame.origin, |mesh| {
        let barn = frame.moved(17.0, 3.0).turned().rect(10.0, 17.0);
        let boards = TIMBER.scaled(4.0).shaded(1.35);
        if mesh.is_near() {
            mesh.prism(&barn, 0.0..1.5, STONE);
        }
        mesh.prism(&barn, if mesh.is_near() { 1.5 } else { 0.0 }..5.0, boards);
        mesh.ridge_roof(barn, 5.0..10.5, PANTILES.tinted(0xd8b870), Some(boards));
        if !mesh.is_distant() {
            for (x, z) in [(8.0, 15.0), (14.0, 17.0)] {
                let stack = [(2.0, 0.0), (2.2, 1.6), (1.3, 3.2), (0.0, 4.2)];
                mesh.lathe(frame.point(x, 0.0, z), 6, &stack, paint::CLOTH, rgb(0xd0b060));
            }
        }
    });
}
