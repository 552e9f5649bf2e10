//! Where the run starts, where giants and depots stand, and the ways that the autopilot and townsfolk take.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3, Vec3Swizzles};
use town_rules::sites::{Build, GiantSite, Lane, Sites, Stand};

use super::girth::{self, CORE_BANDS, Girth};
use super::mesh::{lift, polar};
use super::plan::{self, CANAL, FIELDS_EDGE, Plan, TERRACE_HEIGHT, Use, WALL_HEIGHT};
use super::random::Random;
use super::shapes::part;
use super::wall::Side;

/// The tour as bearing in degrees, radius and height.
const TOUR: [(f32, f32, f32); 40] = [
    // Down the north avenue, across the square, out along the west avenue and onto the canal.
    (270.0, 265.0, 9.0),
    (270.0, 215.0, 8.0),
    (270.0, 70.0, 8.0),
    (262.0, 36.0, 8.0),
    (188.0, 36.0, 8.0),
    (180.0, 70.0, 8.0),
    (180.0, 283.0, 8.0),
    (177.0, 301.0, 9.0),
    (170.0, 304.0, 8.0),
    (161.0, 304.0, 8.0),
    (152.0, 304.0, 14.0),
    // Over the roofs.
    (143.0, 308.0, 26.0),
    (135.0, 345.0, 26.0),
    (131.0, 400.0, 25.0),
    (131.0, 460.0, 25.0),
    (135.0, 520.0, 25.0),
    // Along the wall's face, then over it.
    (141.0, 565.0, 26.0),
    (148.0, 578.0, 30.0),
    (155.0, 579.0, 40.0),
    (161.0, 580.0, 52.0),
    (166.0, 594.0, 59.0),
    (169.5, 630.0, 54.0),
    // Among the trees.
    (170.5, 680.0, 30.0),
    (171.0, 735.0, 16.0),
    (171.5, 810.0, 15.0),
    (172.5, 885.0, 15.0),
    (175.0, 925.0, 15.0),
    (178.0, 920.0, 15.0),
    (180.0, 875.0, 15.0),
    // Back through the west gate, and over the roofs to the north bridge.
    (180.0, 640.0, 12.0),
    (180.0, 560.0, 12.0),
    (180.0, 490.0, 25.0),
    (184.0, 440.0, 26.0),
    (196.0, 405.0, 25.0),
    (215.0, 385.0, 25.0),
    (235.0, 380.0, 25.0),
    (252.0, 375.0, 25.0),
    (264.0, 365.0, 26.0),
    (269.7, 330.0, 25.0),
    (270.0, 298.0, 16.0),
];
/// The places in the tour where it comes to the wall, and where it is back inside.
const AT_WALL: usize = 16;
const BACK_INSIDE: usize = 31;
/// What lies beyond this radius in the usual town moves out with the wall.
const WALLWARD: f32 = 550.0;
/// Giants between this radius and that one spread out along their avenues.
const SPREADING: f32 = 440.0;
const LONGEST_LEG: f32 = 75.0;

/// Giants outside the blocks, as bearing and radius: the square, avenues, under the wall, fields, grove.
const GIANTS: [(f32, f32); 21] = [
    (20.0, 20.0),
    (125.0, 21.0),
    (0.0, 130.0),
    (0.0, 245.0),
    (0.0, 445.0),
    (0.0, 535.0),
    (90.0, 135.0),
    (90.0, 250.0),
    (90.0, 400.0),
    (90.0, 530.0),
    (180.0, 360.0),
    (270.0, 410.0),
    (270.0, 530.0),
    (45.0, 581.0),
    (135.0, 581.0),
    (225.0, 581.0),
    (3.0, 660.0),
    (93.0, 665.0),
    (177.5, 730.0),
    (175.5, 850.0),
    (184.0, 900.0),
];

/// Depots on open ground, as bearing and radius.
const DEPOTS: [(f32, f32); 10] = [
    (315.0, 19.0),
    (35.0, 290.0),
    (100.0, 318.0),
    (190.0, 290.0),
    (282.0, 290.0),
    (4.0, 580.0),
    (94.0, 580.0),
    (184.0, 580.0),
    (274.0, 580.0),
    (181.3, 800.0),
];

fn at(bearing: f32, radius: f32, height: f32) -> Vec3 {
    lift(polar(radius, bearing * PI / 180.0), height)
}

/// A place of the usual town, as bearing and radius, in a town of this girth. Those near a gate stay as near it.
fn moved(girth: Girth, bearing: f32, radius: f32) -> (f32, f32) {
    let (gate, growth) = (libm::roundf(bearing / 90.0) * 90.0, girth.out(0.0));
    match radius {
        ..WALLWARD => (bearing, radius),
        _ if (bearing - gate).abs() == 45.0 => (bearing, radius + growth),
        _ => (gate + (bearing - gate) * (radius / (radius + growth)), radius + growth),
    }
}

pub fn choose(plan: &Plan, random: &mut Random) -> Sites {
    let girth = plan.girth;
    let place = |bearing, radius, height| {
        let (bearing, radius) = moved(girth, bearing, radius);
        at(bearing, radius, height)
    };
    let foot = |&(bearing, radius): &(f32, f32)| match radius {
        SPREADING..WALLWARD => {
            at(bearing, radius + girth.out(0.0) * (radius - SPREADING + 40.0) / 200.0, 0.0)
        }
        _ => place(bearing, radius, 0.0),
    };
    let mut feet: Vec<_> = GIANTS.iter().map(foot).collect();
    let mut depots: Vec<_> = DEPOTS.iter().map(foot).collect();
    let stations = (6..girth.sides()).step_by(16).map(|index| Side { girth, index });
    depots.extend(stations.map(|side| side.frame().point(0.0, WALL_HEIGHT, -3.0)));
    let mut roosts = vec![place(178.0, 860.0, 96.0), at(160.0, 304.0, 30.0), place(180.0, 610.0, 92.0)];
    for block in plan.blocks.iter().filter(|block| block.purpose != Use::Houses) {
        let (frame, middle) = (block.frame(), block.radii().start.midpoint(block.radii().end));
        let mut add_giant = |foot| feet.extend((block.band < CORE_BANDS).then_some(foot));
        match block.purpose {
            Use::Cathedral => add_giant(lift(block.at(middle + 16.0, 0.0, 4.0), TERRACE_HEIGHT)),
            Use::Market => add_giant(lift(block.at(middle - 4.0, 1.0, 10.0), TERRACE_HEIGHT)),
            Use::WatchTower => {
                add_giant(frame.point(20.0, TERRACE_HEIGHT, 0.0));
                depots.push(frame.point(-19.0, TERRACE_HEIGHT, -6.0));
            }
            _ => {}
        }
        if block.purpose != Use::Market {
            roosts.push(lift(frame.origin, if block.purpose == Use::Cathedral { 84.0 } else { 72.0 }));
        }
    }
    let giant = |(index, position)| GiantSite {
        stand: Stand { position, yaw: random.about(PI) },
        build: [Build::Lanky, Build::Stout, Build::Brawny][index % 3],
        height: random.between([13.0, 10.0, 12.0][index % 3], [16.0, 12.5, 15.0][index % 3]),
    };
    Sites {
        spawn: Stand { position: at(270.0, 289.0, 0.0), yaw: PI },
        giants: feet.into_iter().enumerate().map(giant).collect(),
        depots,
        route: route(girth),
        lanes: lanes(plan),
        roosts,
        radius: girth.out(FIELDS_EDGE) - 20.0,
    }
}

/// The tour. In a larger town it follows a spoke out, the wall round to the grove, and the west avenue back.
fn tour(girth: Girth) -> Vec<Vec3> {
    let mut stops = TOUR.map(|(bearing, radius, height)| (moved(girth, bearing, radius), height)).to_vec();
    if girth.bands > CORE_BANDS {
        let (bearing, radius, height) = TOUR[BACK_INSIDE - 1];
        stops.insert(BACK_INSIDE, ((bearing, radius), height));
        let ((spoke, radius, height), (goal, _)) = (TOUR[AT_WALL - 1], stops[AT_WALL].0);
        let (wall, radius) = (girth.out(572.0), girth.out(radius));
        let steps = ((goal - spoke).to_radians() * wall / LONGEST_LEG) as usize + 1;
        let round = (1..steps).map(|step| ((spoke + (goal - spoke) * part(step, steps), wall), height + 3.0));
        stops.splice(AT_WALL..AT_WALL, [((spoke, radius), height)].into_iter().chain(round));
    }
    stops.into_iter().map(|((bearing, radius), height)| at(bearing, radius, height)).collect()
}

fn route(girth: Girth) -> Vec<Vec3> {
    let points = tour(girth);
    let leg = |index: usize| {
        let (from, to) = (points[index], points[(index + 1) % points.len()]);
        let pieces = (from.distance(to) / LONGEST_LEG) as usize + 1;
        (0..pieces).map(move |piece| from.lerp(to, part(piece, pieces)))
    };
    (0..points.len()).flat_map(leg).collect()
}

/// The avenues on either side of the canal, the lesser spokes, and each eighth of every ring.
fn lanes(plan: &Plan) -> Vec<Lane> {
    let mut lanes = Vec::new();
    for (avenue, radii) in
        (0..4).flat_map(|avenue| [(avenue, [16.0, 286.0]), (avenue, [322.0, plan.girth.out(640.0)])])
    {
        let points = radii.map(|radius| lift(polar(radius, avenue as f32 * FRAC_PI_2), 0.0));
        lanes.push(Lane { points: points.to_vec(), width: 10.0 });
    }
    for street in plan.streets.iter().filter(|street| street.width == plan::spoke_width(1)) {
        let radii = girth::band(street.band);
        let points = [radii.start, radii.end].map(|radius| lift(street.at(radius, 0.0), 0.0));
        lanes.push(Lane { points: points.to_vec(), width: street.width - 4.0 });
    }
    let rings = plan.girth.rings();
    for ring in &rings[1..rings.len() - 1] {
        let (radius, width) = match (ring.radii.end == CANAL.start, ring.radii.start == CANAL.end) {
            (true, _) => (ring.radii.start + 3.0, 3.0),
            (_, true) => (ring.radii.end - 3.0, 3.0),
            _ => (ring.radii.start.midpoint(ring.radii.end), 5.5),
        };
        let steps = (ring.sides / 12).max(8);
        for eighth in 0..8 {
            let points = (0..=steps).map(|step| at(45.0 * (eighth as f32 + part(step, steps)), radius, 0.0));
            lanes.push(Lane { points: points.collect(), width });
        }
    }
    lanes
}

/// Circles of the plan that keep `room` metres free around every giant and nearly as much around every depot.
pub fn clearings(sites: &Sites, room: f32) -> Vec<(Vec2, f32)> {
    let giants = sites.giants.iter().map(|giant| (giant.stand.position.xz(), room));
    giants.chain(sites.depots.iter().map(|depot| (depot.xz(), room * 0.8))).collect()
}

/// Circles of the plan in which a giant tree would be in the way of a giant, a depot or the tour.
pub fn glades(sites: &Sites) -> Vec<(Vec2, f32)> {
    let mut clearings = clearings(sites, 26.0);
    for leg in sites.route.windows(2) {
        let points = (0..8).map(|step| leg[0].lerp(leg[1], part(step, 8)));
        // Limbs and leaves reach further than trunks.
        clearings.extend(points.map(|point| (point.xz(), if point.y > 17.0 { 44.0 } else { 15.0 })));
    }
    clearings
}
