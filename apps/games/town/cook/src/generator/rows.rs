//! Divides the blocks into rows of houses, and the rows into the runs of the horizon level.

use glam::{Vec2, Vec3};

use super::girth;
use super::house::House;
use super::mesh::{Corner, Mesh, lift};
use super::paint::{Facade, ROOFSCAPE, ROOFSCAPE_HOUSES};
use super::plan::{Block, Use};
use super::random::Random;
use super::shapes::{centre, upright};

/// From a house's front to its back.
pub const HOUSE_DEPTH: f32 = 9.5;
const HORIZON_CELL: f32 = 128.0;
/// How far a straight run may stray from its curved street.
const RUN_SAG: f32 = 1.5;

/// Houses wall to wall, from left to right as seen from their street.
pub struct Row {
    pub houses: Vec<House>,
    runs: Vec<Run>,
}

/// Neighbouring houses as one roofed mass.
struct Run {
    anchor: Vec2,
    outline: [Vec2; 4],
    /// The first and last house, whose looks it takes.
    ends: [usize; 2],
    storeys: usize,
    /// Whether its left and right ends face a street.
    open: [bool; 2],
}

/// Front and back of side `side` of a block (inner, outer, then along each street), `along` from its left.
fn party_line(block: &Block, side: usize, along: f32) -> [Vec2; 2] {
    let (inner, outer) = (block.radii().start, block.radii().end);
    let between = |t: f32| inner + HOUSE_DEPTH + t * (outer - inner - 2.0 * HOUSE_DEPTH);
    [0.0, HOUSE_DEPTH].map(|back| match side {
        0 => block.at(inner + back, along, 0.0),
        1 => block.at(outer - back, 1.0 - along, 0.0),
        2 => block.at(between(1.0 - along), 0.0, back),
        _ => block.at(between(along), 1.0, back),
    })
}

fn frontage(block: &Block, side: usize) -> f32 {
    let front = |along| party_line(block, side, along)[0];
    2.0 * front(0.0).distance(front(0.5))
}

/// The four rows of every block of houses, whose widths are chosen so that there are close to `houses`.
pub fn lay_out(blocks: &[Block], houses: u32) -> Vec<Row> {
    let built = || blocks.iter().filter(|block| block.purpose == Use::Houses);
    let total: f32 = built().flat_map(|block| (0..4).map(|side| frontage(block, side))).sum();
    let mut rows = Vec::new();
    // Each row takes over what the last one lost to rounding.
    let mut owed = 0.0;
    for block in built() {
        let mut random = block.random.clone();
        let quarter = Quarter {
            storeys: 3.75 - 0.15 * girth::humility(block.band) + random.about(0.4),
            timber: random.between(0.35, 0.9),
            slate: if random.chance(0.2) { 0.55 } else { 0.1 },
        };
        for side in 0..4 {
            owed += frontage(block, side) * houses as f32 / total;
            let count = ((owed + 0.5) as usize).max(2);
            owed -= count as f32;
            rows.push(Row::new(block, side, count, &quarter, &mut random));
        }
    }
    rows
}

/// What the houses of one block tend to be like.
pub struct Quarter {
    pub storeys: f32,
    /// The odds of a timber frame.
    pub timber: f32,
    /// The odds of a slate roof.
    pub slate: f32,
}

impl Row {
    fn new(block: &Block, side: usize, count: usize, quarter: &Quarter, random: &mut Random) -> Self {
        let lines: Vec<_> = (0..=count)
            .map(|index| {
                let shift = if index % count == 0 { 0.0 } else { random.about(0.12) };
                party_line(block, side, (index as f32 + shift) / count as f32)
            })
            .collect();
        let mut houses: Vec<House> = Vec::new();
        for pair in lines.windows(2) {
            let mut house = House::new([pair[0][0], pair[1][0], pair[1][1], pair[0][1]], quarter, random);
            if let Some(left) = houses.last_mut() {
                if left.facade == house.facade {
                    house.facade = Facade(house.facade.0 ^ 1);
                }
                (left.neighbours[1], house.neighbours[0]) = (Some(house.eaves()), Some(left.eaves()));
            }
            houses.push(house);
        }
        let on_ring = side < 2;
        if !on_ring {
            // These ends are let into the backs of the ring rows, which are at least two storeys high.
            for (end, house) in [0, count - 1].into_iter().enumerate() {
                let House { outline, neighbours, .. } = &mut houses[house];
                outline[3 - end] += (outline[3 - end] - outline[2 + end]).normalize() * 0.4;
                neighbours[end] = Some(6.0);
            }
        }
        let mut row = Self { houses, runs: Vec::new() };
        let longest = if on_ring { (8.0 * RUN_SAG * block.radii().start).sqrt() } else { f32::MAX };
        row.gather_runs(longest, on_ring, ((quarter.storeys + 0.5) as usize).clamp(2, 4));
        row
    }

    /// Cuts the row where it crosses into another horizon cell. A lone house past the line stays with
    /// its run, and has its anchor pulled into the run's cell.
    fn gather_runs(&mut self, longest: f32, on_ring: bool, storeys: usize) {
        let count = self.houses.len();
        let cells: Vec<_> = self.houses.iter().map(|house| (house.anchor / HORIZON_CELL).floor()).collect();
        let mut first = 0;
        while first < count {
            let cell = cells[(first + 1).min(count - 1)];
            let left = self.houses[first].outline;
            let belongs = |index: usize| {
                index + 1 == count
                    || cells[index] == cell && left[0].distance(self.houses[index].outline[1]) < longest
            };
            let last = (first + 2..count).find(|&index| !belongs(index)).unwrap_or(count) - 1;
            let right = self.houses[last].outline;
            let mut outline = [left[0], right[1], right[2], left[3]];
            // Where the street bulges past the chord, the run moves out to meet the paving.
            let out = (outline[1] - outline[0]).perp().normalize();
            let fronts = self.houses[first..=last].iter().map(|house| house.outline[1] - outline[0]);
            let bulge = fronts.fold(0.0, |most, front| front.dot(out).max(most));
            outline[..2].iter_mut().for_each(|corner| *corner += out * bulge);
            let inside =
                |point: Vec2| point.clamp(cell * HORIZON_CELL + 0.5, (cell + 1.0) * HORIZON_CELL - 0.5);
            self.houses[first..=last].iter_mut().for_each(|house| house.anchor = inside(house.anchor));
            let open = [on_ring && first == 0, on_ring && last + 1 == count];
            self.runs.push(Run {
                anchor: inside(centre(&outline)),
                outline,
                ends: [first, last],
                storeys,
                open,
            });
            first = last + 1;
        }
    }

    /// Ten triangles for each run, and two more for an end that faces a street.
    pub fn draw_runs(&self, mesh: &mut Mesh) {
        for run in &self.runs {
            let [first, last] = run.ends.map(|index| &self.houses[index]);
            let (storeys, fronts) = (run.storeys as f32, (run.ends[1] - run.ends[0] + 1) as f32);
            let eaves = storeys * 3.3;
            let [a, b, c, d] = run.outline;
            let wall = |mesh: &mut Mesh, left, right, fronts: f32, tints: [Vec3; 2]| {
                let quad = upright(left, right, 0.0..eaves);
                mesh.grid(1, 1, |column, row| {
                    let uv = first.facade.uv(column as f32 * fronts, row as f32 * storeys);
                    Corner(quad[[[0, 1], [3, 2]][row][column]], uv, tints[column])
                });
            };
            mesh.object(run.anchor, |mesh| {
                wall(mesh, a, b, fronts, [first.tint, last.tint]);
                wall(mesh, c, d, fronts, [last.tint, first.tint]);
                let ridge = [(d, a), (b, c)].map(|(from, to)| lift(from.midpoint(to), eaves + 4.6));
                let ends = [(d, a, first), (b, c, last)];
                for (index, (left, right, house)) in ends.into_iter().enumerate() {
                    if run.open[index] {
                        wall(mesh, left, right, 1.0, [house.tint; 2]);
                    }
                    house.gable(mesh, [lift(left, eaves), lift(right, eaves), ridge[index]]);
                    let feet = [lift(right, eaves), lift(ends[1 - index].0, eaves)];
                    let start = (run.anchor.x + run.anchor.y).abs() as u32 % ROOFSCAPE_HOUSES;
                    mesh.grid(1, 1, |column, row| {
                        let u = (start as f32 + fronts * column as f32) / ROOFSCAPE_HOUSES as f32;
                        let point = [feet[column], ridge[(index + column) % 2]][row];
                        Corner(point, Vec2::new(u, ROOFSCAPE.v(row as f32)), Vec3::splat(0.87))
                    });
                }
            });
        }
    }
}
