//! Finds the cells that can be reached on foot from a room's entrances.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use grapnel_sim::solids::Cylinder;
use grapnel_sim::world::{self, Stand};
use grapnel_sim::{Solids, World};
use precinct_rules::floor::{CELL, Cell, Floor};

use super::{SIDES, Site, span};

/// Metres from its first entrance beyond which a room has no floor.
const FARTHEST: f32 = 48.0;
/// The tallest step, in metres.
const STEP: f32 = 0.31;
/// What must be free over a cell, from a step's height up. It is wide enough to meet a wall between two cells.
const HEADROOM: Cylinder = Cylinder { radius: 0.55 * CELL, height: 1.35 };
/// What stops sight over a cell, from this height up.
const EYE_LEVEL: (f32, Cylinder) = (1.3, Cylinder { radius: 0.55 * CELL, height: 0.2 });
const PERSON_RADIUS: f32 = 0.22;
/// Metres around an entrance within which floor is looked for, since it may be placed on the wall itself.
const SEARCH: f32 = 0.6;

/// A floor whose open cells have the greatest clearance, and whose others have none.
pub(super) fn flood(site: &Site) -> Result<Floor, String> {
    let first = site.entrances.first().ok_or("this room has no door, and no marker for @go")?.xz();
    let world = world::encode(site.solid, Stand::default(), &[])
        .and_then(World::open)
        .map_err(|error| error.to_string())?;
    let [low, high] = world.bounds().map(Vec3::xz);
    let [low, high] =
        [low, high].map(|corner| (corner.clamp(first - FARTHEST, first + FARTHEST) / CELL).round());
    let size = (high - low).as_ivec2().max(IVec2::ZERO) + 3;
    let cells = vec![Cell::default(); size.element_product() as usize];
    let mut flood =
        Flood { floor: Floor { origin: (low - 1.0) * CELL, size, cells, ..Floor::default() }, world, site };

    let mut queue = VecDeque::new();
    for entrance in &site.entrances {
        let around = [-SEARCH, SEARCH].map(|offset| flood.floor.locate(entrance.xz() + offset));
        let around: Vec<IVec2> = span(around[0], around[1]).collect();
        // A place that is given as X and Z has no height, and its floor may be up or down some stairs.
        for slack in [STEP, 1.2, 4.0] {
            queue.extend(around.iter().filter(|&&cell| flood.open(cell, entrance.y, slack)));
            if around.iter().any(|&cell| flood.floor.cell(cell).clearance > 0) {
                break;
            }
        }
        while let Some(cell) = queue.pop_front() {
            let height = f32::from(flood.floor.cell(cell).height) * 0.01;
            queue.extend(
                SIDES.map(|side| cell + side).into_iter().filter(|&next| flood.open(next, height, STEP)),
            );
        }
    }
    flood.close_ledges();
    cropped(&flood.floor)
        .ok_or_else(|| format!("there is no floor at {:.1} {:.1}, where players come in", first.x, first.y))
}

struct Flood<'a> {
    floor: Floor,
    world: World,
    site: &'a Site<'a>,
}

impl Flood<'_> {
    /// Opens a cell that has floor within `slack` of `height` and room over that. Gives whether it is newly open.
    fn open(&mut self, at: IVec2, height: f32, slack: f32) -> bool {
        let is_border = at.cmple(IVec2::ZERO).any() || at.cmpge(self.floor.size - 1).any();
        let Some(index) = self.floor.index(at).filter(|&index| self.floor.cells[index].clearance == 0) else {
            return false;
        };
        let point = self.floor.middle(at);
        let over = |height: f32| Vec3::new(point.x, height, point.y);
        let solids = Solids::new(&self.world);
        // A ray down the seam between two triangles could miss both.
        let from = over(height + slack.min(1.2)) + Vec3::new(0.0013, 0.0, 0.0007);
        let ground =
            solids.ray(from, from.with_y(height - slack)).map(|hit| hit.position.y).filter(|&ground| {
                !is_border
                    && solids.has_room(HEADROOM, over(ground + STEP))
                    && !self.site.people.iter().any(|person| person.distance(point) < PERSON_RADIUS)
            });
        self.floor.cells[index] = match ground {
            Some(ground) => {
                Cell { height: (ground * 100.0).round() as i16, clearance: u8::MAX, ..Cell::default() }
            }
            None => {
                Cell { is_tall: !solids.has_room(EYE_LEVEL.1, over(height + EYE_LEVEL.0)), ..Cell::default() }
            }
        };
        ground.is_some()
    }

    /// Parts open cells that lie side by side with more than a step between them, as at the side of a stair.
    fn close_ledges(&mut self) {
        let floor = &self.floor;
        let is_ledge = |&at: &IVec2| {
            let neighbours = SIDES.map(|side| floor.cell(at + side));
            let drop = |other: &Cell| (f32::from(floor.cell(at).height) - f32::from(other.height)) * 0.01;
            neighbours.iter().any(|other| other.clearance > 0 && drop(other) > STEP + 0.02)
        };
        let ledges: Vec<usize> =
            span(IVec2::ZERO, floor.size - 1).filter(is_ledge).filter_map(|at| floor.index(at)).collect();
        for index in ledges {
            self.floor.cells[index].clearance = 0;
        }
    }
}

/// The open cells, with a border of one closed cell.
fn cropped(floor: &Floor) -> Option<Floor> {
    let open = span(IVec2::ZERO, floor.size - 1).filter(|&cell| floor.cell(cell).clearance > 0);
    let (low, high) = open.map(|cell| (cell - 1, cell + 1)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let origin: Vec2 = floor.middle(low);
    Some(Floor {
        origin,
        size: high - low + 1,
        cells: span(low, high).map(|cell| floor.cell(cell)).collect(),
        ..Floor::default()
    })
}
