//! Where the run starts, where giants and depots stand, and the ways that the autopilot and townsfolk take.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_sim::sites::{Build, GiantSite, Lane, Sites, Stand};

use super::mesh::{lift, polar};
use super::plan::{self, BANDS, CANAL, FIELDS_EDGE, Plan, TERRACE_HEIGHT, Use, WALL_HEIGHT};
use super::random::Random;
use super::shapes::part;
use super::wall;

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

pub fn choose(plan: &Plan, random: &mut Random) -> Sites {
    let mut feet: Vec<_> = GIANTS.iter().map(|&(bearing, radius)| at(bearing, radius, 0.0)).collect();
    let mut depots: Vec<_> = DEPOTS.iter().map(|&(bearing, radius)| at(bearing, radius, 0.0)).collect();
    depots.extend([6, 22, 38, 54].map(|side| wall::side_frame(side).point(0.0, WALL_HEIGHT, -3.0)));
    let mut roosts = vec![at(178.0, 860.0, 96.0), at(160.0, 304.0, 30.0), at(180.0, 610.0, 92.0)];
    for block in plan.blocks.iter().filter(|block| block.purpose != Use::Houses) {
        let (frame, middle) = (block.frame(), block.radii().start.midpoint(block.radii().end));
        match block.purpose {
            Use::Cathedral => feet.push(lift(block.at(middle + 16.0, 0.0, 4.0), TERRACE_HEIGHT)),
            Use::Market => feet.push(lift(block.at(middle - 4.0, 1.0, 10.0), TERRACE_HEIGHT)),
            Use::WatchTower => {
                feet.push(frame.point(20.0, TERRACE_HEIGHT, 0.0));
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
        route: route(),
        lanes: lanes(plan),
        roosts,
        radius: FIELDS_EDGE - 20.0,
    }
}

fn route() -> Vec<Vec3> {
    let points = TOUR.map(|(bearing, radius, height)| at(bearing, radius, height));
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
    for (avenue, radii) in (0..4).flat_map(|avenue| [(avenue, [16.0, 286.0]), (avenue, [322.0, 640.0])]) {
        let points = radii.map(|radius| lift(polar(radius, avenue as f32 * FRAC_PI_2), 0.0));
        lanes.push(Lane { points: points.to_vec(), width: 10.0 });
    }
    for street in plan.streets.iter().filter(|street| street.width == plan::spoke_width(1)) {
        let radii = &BANDS[street.band];
        let points = [radii.start, radii.end].map(|radius| lift(street.at(radius, 0.0), 0.0));
        lanes.push(Lane { points: points.to_vec(), width: street.width - 4.0 });
    }
    for ring in &plan::rings()[1..9] {
        let (radius, width) = match (ring.radii.end == CANAL.start, ring.radii.start == CANAL.end) {
            (true, _) => (ring.radii.start + 3.0, 3.0),
            (_, true) => (ring.radii.end - 3.0, 3.0),
            _ => (ring.radii.start.midpoint(ring.radii.end), 5.5),
        };
        for eighth in 0..8 {
            let points = (0..=8).map(|step| at(45.0 * (eighth as f32 + part(step, 8)), radius, 0.0));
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
