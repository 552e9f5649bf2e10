use glam::{Mat3, Vec3, vec3};
use grapnel_sim::math::{chance, facing, nearest_on_segment, sin_cos};
use grapnel_sim::world::{Column, Stand, World, WorldError, encode};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The twelve triangles of a box.
fn block(low: Vec3, high: Vec3) -> Vec<[Vec3; 3]> {
    let corner = |bits: usize| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), high, low);
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
        .into_iter()
        .flat_map(|[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)])
        .collect()
}

#[track_caller]
fn assert_near(measured: f32, expected: f32, tolerance: f32) {
    assert!(
        (measured - expected).abs() <= tolerance,
        "measured {measured}, expected {expected} ± {tolerance}"
    );
}

/// A point of the half-metre lattice, which the grid holds exactly.
fn point(seed: u32, size: f32) -> Vec3 {
    Vec3::from(
        [0, 1, 2]
            .map(|axis| ((chance(seed.wrapping_mul(3).wrapping_add(axis)) - 0.5) * size * 2.0).round() * 0.5),
    )
}

fn clutter(count: u32) -> Vec<[Vec3; 3]> {
    let piece = |index: u32| match (point(index * 4, 60.0), index % 4) {
        (at, 0) => block(at, at + point(index * 4 + 1, 12.0).abs() + 0.5),
        (at, _) => vec![[1, 2, 3].map(|corner| at + point(index * 4 + corner, 14.0))],
    };
    let has_area = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a) != Vec3::ZERO;
    (0..count).flat_map(piece).filter(has_area).collect()
}

fn open(triangles: &[[Vec3; 3]]) -> World {
    World::open(encode(triangles, Stand::default(), &[]).unwrap()).unwrap()
}

/// Where a line meets a triangle, by solving for it directly.
fn meets(from: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let solved = Mat3::from_cols(b - a, c - a, -direction).inverse() * (from - a);
    (solved.x >= 0.0 && solved.y >= 0.0 && solved.x + solved.y <= 1.0).then_some(solved.z)
}

fn distance_to(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let edges =
        [(a, b), (b, c), (c, a)].map(|(from, to)| nearest_on_segment(point, from, to).distance(point));
    let face = meets(point, (b - a).cross(c - a).normalize(), [a, b, c]).map(f32::abs);
    edges.into_iter().chain(face).fold(f32::MAX, f32::min)
}

#[test]
fn queries_agree_with_trying_every_triangle() {
    let triangles = clutter(300);
    let (world, mut hits) = (open(&triangles), 0);
    for index in 0..1500 {
        let from = point(9000 + index, 70.0) + chance(index) * 0.4 + 0.01;
        let direction = (point(20_000 + index, 50.0) + chance(!index)).normalize();
        let all = triangles.iter().filter_map(|&corners| meets(from, direction, corners));
        let expected = all.filter(|along| (0.0..40.0).contains(along)).reduce(f32::min);
        let hit = world.ray(from, direction, 40.0);
        assert_near(hit.map_or(-1.0, |hit| hit.distance), expected.unwrap_or(-1.0), 0.01);
        assert!(hit.is_none_or(|hit| hit.normal.is_normalized() && hit.normal.dot(direction) <= 0.0));
        assert_eq!(world.is_clear(from, from + direction * 40.0), hit.is_none());
        hits += u32::from(hit.is_some());

        let expected = triangles.iter().map(|&corners| distance_to(from, corners)).fold(3.0, f32::min);
        assert_near(world.nearest(from, 3.0).map_or(3.0, |hit| hit.distance), expected, 0.002);
    }
    assert!(hits > 400, "only {hits} rays hit");
}

/// Blocks wall to wall on a floor, where many rays meet two triangles at once, with clutter above them.
fn crowded_streets() -> Vec<[Vec3; 3]> {
    let house = |index: u32| {
        let at = vec3((index % 20) as f32 * 6.0 - 60.0, 0.0, (index / 20) as f32 * 12.0 - 60.0);
        block(at, at + vec3(7.0, 4.0 + (index % 3) as f32, 6.0))
    };
    let floor = block(vec3(-70.0, -1.0, -70.0), vec3(70.0, 0.0, 70.0));
    let heap = vec![[vec3(9.0, 9.0, 9.0), vec3(10.0, 9.0, 9.0), vec3(9.0, 10.0, 10.0)]; 200];
    (0..200).flat_map(house).chain(floor).chain(heap).chain(clutter(300)).collect()
}

#[test]
fn a_world_with_tiles_answers_with_the_same_bits_as_one_without() {
    let triangles = crowded_streets();
    let (tiled, plain) = (open(&triangles).with_tiles(), open(&triangles));
    assert_eq!(tiled.triangles().count(), triangles.len());
    let mut hits = 0;
    for index in 0..30_000 {
        // Half keep to the lattice and its axes, and so run along faces and through edges.
        let loose = (index % 2) as f32;
        let from = point(40_000 + index, 160.0) * vec3(1.0, 0.125, 1.0) + chance(index) * loose;
        let toward = point(90_000 + index, 2.0) + point(!index / 3, 9.0) * 0.01 * loose;
        let (direction, reach) = (toward.normalize_or(Vec3::NEG_Y), 100.0 * chance(index + 7));
        assert_eq!(tiled.ray(from, direction, reach), plain.ray(from, direction, reach), "ray {index}");
        assert_eq!(tiled.is_clear(from, from + toward * 9.0), plain.is_clear(from, from + toward * 9.0));
        assert_eq!(tiled.nearest(from, reach / 50.0), plain.nearest(from, reach / 50.0), "ball {index}");

        let mut angles = [-1.2, -0.3, 0.0, 0.2, 1.0].map(|angle| angle + chance(index + 9) * 0.3 * loose);
        if index % 100 == 0 {
            angles.reverse();
        }
        let bearing = if index % 4 == 0 { Vec3::X } else { facing(index as f32) };
        let (column, mut found) = (Column { bearing, elevations: angles.map(sin_cos) }, [None; 5]);
        tiled.column(from, &column, reach, |ray, hit| found[ray] = Some(hit));
        let alone = std::array::from_fn(|ray| plain.ray(from, column.direction(ray), reach));
        assert_eq!(found, alone, "column {index}");
        hits += found.iter().flatten().count();
    }
    assert!(hits > 30_000, "only {hits} rays hit");
}

#[test]
fn no_ray_slips_through_an_edge_or_a_corner() {
    let (low, high) = (vec3(1000.0, 0.0, -1013.0), vec3(1007.0, 9.0, -1000.0));
    let (world, from) = (open(&block(low, high)), vec3(1002.1, 3.3, -1004.7));
    for [a, b, c] in block(low, high) {
        for (step, (start, end)) in
            (0..=50).flat_map(|step| [(a, b), (b, c), (c, a)].map(|edge| (step, edge)))
        {
            assert!(
                world.ray(from, (start.lerp(end, step as f32 / 50.0) - from).normalize(), 30.0).is_some()
            );
        }
    }
}

#[test]
fn awkward_inputs_encode() {
    let triangle = [Vec3::ZERO, Vec3::X, Vec3::Z];
    assert!(open(&[]).ray(Vec3::Y, Vec3::NEG_Y, 9.0).is_none());
    assert!(open(&[[Vec3::ONE; 3]]).nearest(Vec3::ONE, 9.0).is_none());
    assert!(open(&vec![triangle; 5000]).ray(vec3(0.2, 1.0, 0.2), Vec3::NEG_Y, 9.0).is_some());
    assert!(open(&[triangle]).ray(Vec3::NAN, Vec3::NAN, f32::INFINITY).is_none());
}

#[test]
fn unusable_inputs_are_named() {
    for bad in [f32::NAN, f32::INFINITY, 1e5] {
        let triangles = [[Vec3::ZERO, Vec3::X, Vec3::Z], [Vec3::ZERO, Vec3::X, Vec3::splat(bad)]];
        assert_eq!(encode(&triangles, Stand::default(), &[]), Err(WorldError::TriangleOutOfRange(1)));
        let spawn = Stand { position: Vec3::splat(bad), yaw: 0.0 };
        assert_eq!(encode(&[], spawn, &[]), Err(WorldError::SpawnOutOfRange));
    }
    let mut newer = sample();
    newer[4] += 1;
    assert_eq!(World::open(newer).err(), Some(WorldError::Version(2)));
}

fn sample() -> Vec<u8> {
    encode(&clutter(8), Stand::default(), &[]).unwrap()
}

#[test]
fn the_spawn_and_the_games_bytes_come_back() {
    let spawn = Stand { position: vec3(4.0, 0.0, -9.0), yaw: 1.0 };
    let world = World::open(encode(&clutter(8), spawn, b"own").unwrap()).unwrap();
    assert_eq!((world.spawn(), world.game_bytes()), (spawn, &b"own"[..]));
}

#[test]
fn every_cut_is_refused() {
    let bytes = sample();
    assert!(World::open(bytes.clone()).is_ok());
    assert!((0..bytes.len()).all(|length| World::open(Vec::from(&bytes[..length])).is_err()));
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_bytes_are_refused_or_answer_safely(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..5)) {
        let mut bytes = sample();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Ok(world) = World::open(bytes).map(World::with_tiles) {
            for from in (0..20).map(|seed| point(seed, 60.0)) {
                let hits = [world.ray(from, facing(from.x), 90.0), world.nearest(from, 9.0)];
                prop_assert!(hits.iter().flatten().all(|hit| hit.point.is_finite()));
            }
        }
    }
}
