//! The character mover, in small levels made for the purpose.

use glam::{Affine3, Vec2, Vec3, vec3};
use grapnel_sim::math::{self, Level};
use grapnel_sim::solids::Cylinder;
use grapnel_sim::world::{self, Stand};
use grapnel_sim::{
    Crossing, DT, FollowCamera, Mover, MoverSettings, MovingSolid, Solids, Trigger, Volume, World,
};
use proptest::collection::vec;
use proptest::prelude::*;

type Triangles = Vec<[Vec3; 3]>;

fn level(parts: &[Triangles]) -> World {
    World::open(world::encode(&parts.concat(), Stand::default(), &[]).unwrap()).unwrap()
}

fn cuboid(low: [f32; 3], high: [f32; 3]) -> Triangles {
    World::cuboid(low.into(), high.into()).unwrap().triangles().collect()
}

fn floor() -> Triangles {
    cuboid([-30.0, -1.0, -30.0], [30.0, 0.0, 30.0])
}

/// A surface through these points of X and Y, cut into strips of a metre along Z.
fn profile(points: &[(f32, f32)]) -> Triangles {
    let quad = |pair: &[(f32, f32)], z: f32| {
        let corner = |end: usize, z: f32| vec3(pair[end].0, pair[end].1, z);
        [
            [corner(0, z), corner(1, z), corner(1, z + 1.0)],
            [corner(0, z), corner(1, z + 1.0), corner(0, z + 1.0)],
        ]
    };
    points.windows(2).flat_map(|pair| (-20..20).flat_map(|z| quad(pair, z as f32))).collect()
}

/// Has settled on what is under `position`.
fn standing<'a>(solids: impl Into<Solids<'a>> + Copy, position: Vec3) -> Mover {
    let mut mover = Mover::new(position, MoverSettings::PERSON);
    run(&mut mover, solids, Vec3::ZERO, 30);
    assert!(mover.is_grounded());
    mover
}

/// Gives how many of the ticks ended in the air.
fn run<'a>(mover: &mut Mover, solids: impl Into<Solids<'a>> + Copy, wish: Vec3, ticks: usize) -> usize {
    let airborne = (0..ticks).filter(|_| {
        mover.step(solids, wish, false);
        !mover.is_grounded()
    });
    airborne.count()
}

#[track_caller]
fn assert_near(value: f32, wanted: f32, within: f32) {
    assert!((value - wanted).abs() <= within, "{value} is not within {within} of {wanted}");
}

#[test]
fn its_speed_acceleration_and_jump_are_those_of_its_settings() {
    let level = level(&[floor()]);
    for (speed, acceleration, jump_height, gravity) in [(5.0, 45.0, 1.4, 24.0), (2.0, 4.0, 0.3, 9.8)] {
        let mut mover = standing(&level, Vec3::ZERO);
        mover.settings = MoverSettings { speed, acceleration, jump_height, gravity, ..mover.settings };
        run(&mut mover, &level, Vec3::X * 7.0, 6);
        assert_near(mover.speed(), acceleration * 0.1, 1e-3);
        run(&mut mover, &level, Vec3::X, 30);
        assert_near(mover.moved().x, speed * DT, 1e-4);
        assert_near(math::facing(mover.yaw).x, 1.0, 1e-5);

        assert!(mover.step(&level, Vec3::ZERO, true).jumped);
        let mut top = 0.0f32;
        let landing = (0..200).find_map(|_| {
            top = top.max(mover.position.y);
            mover.step(&level, Vec3::ZERO, true).landed
        });
        assert_near(top, jump_height, 0.005);
        assert_near(landing.unwrap(), (2.0 * gravity * jump_height).sqrt(), 0.5);
    }
}

#[test]
fn it_takes_stairs_both_ways_at_full_speed_and_is_drawn_gliding() {
    let steps =
        (0..8).flat_map(|i| [(i as f32 * 0.5, i as f32 * 0.25), (i as f32 * 0.5, (i + 1) as f32 * 0.25)]);
    let points: Vec<_> = [(-20.0, 0.0)].into_iter().chain(steps).chain([(20.0, 2.0)]).collect();
    let level = level(&[profile(&points)]);
    let mut mover = standing(&level, Vec3::X * -3.0);
    for (wish, height) in [(vec3(0.8, 0.0, 0.6), 2.0), (vec3(-0.8, 0.0, -0.6), 0.0)] {
        run(&mut mover, &level, wish, 20);
        for _ in 0..120 {
            let drawn = mover.visual_position().y;
            assert_eq!(run(&mut mover, &level, wish, 1), 0);
            assert!(mover.moved().level().abs_diff_eq(wish * 5.0 * DT, 1e-4), "{mover:?}");
            assert_near(mover.visual_position().y, drawn, 0.08);
        }
        assert_near(mover.position.y, height, 0.005);
    }
}

#[test]
fn a_step_is_climbed_up_to_its_height_at_any_pace_and_under_a_lintel() {
    for (rise, lintel, pace, climbs) in [
        (0.5625, 9.0, 1.0, true),
        (0.5625, 9.0, 0.02, true),
        (0.625, 9.0, 1.0, false),
        (0.125, 1.875, 1.0, true),
        (0.25, 1.875, 1.0, false),
    ] {
        let wall =
            [cuboid([0.5, 0.0, -9.0], [29.0, rise, 9.0]), cuboid([0.5, lintel, -9.0], [1.0, 12.0, 9.0])];
        let level = level(&[floor(), wall.concat()]);
        let mut mover = standing(&level, Vec3::ZERO);
        run(&mut mover, &level, Vec3::X * pace, 200);
        assert_near(mover.position.y, if climbs { rise } else { 0.0 }, 0.005);
    }
}

#[test]
fn it_stands_on_a_slope_up_to_its_limit_and_cannot_climb_a_steeper_one() {
    let slope = |degrees: f32| {
        level(&[profile(&[(-20.0, 0.0), (0.0, 0.0), (10.0, 10.0 * degrees.to_radians().tan())])])
    };
    let ramp = slope(45.0);
    let mut mover = standing(&ramp, Vec3::X * -1.0);
    assert_eq!(run(&mut mover, &ramp, vec3(0.8, 0.0, 0.6), 90) + run(&mut mover, &ramp, Vec3::ZERO, 30), 0);
    let resting = mover.position;
    assert_near(resting.x, 5.0, 0.1);
    assert_near(resting.z, 4.5, 0.1);
    run(&mut mover, &ramp, Vec3::ZERO, 100);
    assert!(mover.position.abs_diff_eq(resting, 1e-3));
    assert_near(mover.visual_position().y, resting.x, 0.01);
    assert_eq!(run(&mut mover, &ramp, Vec3::NEG_X, 90), 0);

    let cliff = slope(55.0);
    let mut mover = standing(&cliff, Vec3::X * -1.0);
    assert_eq!(run(&mut mover, &cliff, vec3(0.8, 0.0, 0.6), 60), 0);
    assert!(mover.position.y < 0.01 && mover.position.z > 2.5);
    for _ in 0..600 {
        mover.step(&cliff, Vec3::X, true);
        assert!(mover.position.y < 1.5);
    }
}

#[test]
fn it_slides_along_a_wall_of_many_triangles_and_rests_in_a_corner() {
    let turn = Affine3::from_rotation_y(0.3);
    let wall = profile(&[(1.0, 0.0), (1.0, 1.0), (1.0, 3.0)]);
    let wall = wall.iter().map(|triangle| triangle.map(|corner| turn.transform_point3(corner))).collect();
    let level = level(&[floor(), wall, cuboid([-20.0, 0.0, 15.0], [20.0, 3.0, 16.0])]);
    let mut mover = standing(&level, Vec3::ZERO);
    let wish = turn.transform_vector3(vec3(0.6, 0.0, 0.8));
    run(&mut mover, &level, wish, 60);
    for _ in 0..120 {
        mover.step(&level, wish, false);
        assert_near(mover.moved().length(), 4.0 * DT, 0.005);
    }
    run(&mut mover, &level, wish, 120);
    let corner = mover.position;
    for _ in 0..60 {
        assert!(mover.step(&level, wish, false).bumped.is_some() || mover.moved().length() < 0.003);
        assert!(mover.position.abs_diff_eq(corner, 0.003));
    }
    run(&mut mover, &level, -wish, 20);
    assert!(mover.position.distance(corner) > 1.0);
}

#[test]
fn it_can_jump_out_of_a_groove_and_just_after_an_edge() {
    let groove = level(&[profile(&[(-1.0, 3.0), (0.0, 0.0), (1.0, 3.0)])]);
    let mut mover = Mover::new(vec3(0.3, 4.0, 0.0), MoverSettings::PERSON);
    run(&mut mover, &groove, Vec3::ZERO, 90);
    assert_eq!(run(&mut mover, &groove, Vec3::Z, 60), 0);
    assert!(mover.position.z > 4.0 && mover.step(&groove, Vec3::ZERO, true).jumped);

    let level = level(&[floor()]);
    for (late, jumps) in [(3, true), (9, false)] {
        let mut mover = standing(&level, Vec3::X * 29.0);
        while run(&mut mover, &level, Vec3::X, 1) == 0 {}
        run(&mut mover, &level, Vec3::X, late);
        assert_eq!(mover.step(&level, Vec3::X, true).jumped, jumps);
        assert!(!mover.step(&level, Vec3::X, true).jumped);
    }
}

#[test]
fn a_small_mover_fits_where_a_person_does_not() {
    let arch =
        [[0.0, 0.0, 0.25], [0.0, 0.0, -9.25]].map(|[x, y, z]| cuboid([x + 2.0, y, z], [3.0, 3.0, z + 9.0]));
    let level = level(&[floor(), arch.concat(), cuboid([2.0, 0.5, -1.0], [3.0, 3.0, 1.0])]);
    for (radius, height, passes) in [(0.2, 0.45, true), (0.3, 0.45, false), (0.2, 0.55, false)] {
        let mut mover = Mover::new(Vec3::ZERO, MoverSettings { radius, height, ..MoverSettings::PERSON });
        run(&mut mover, &level, Vec3::X, 90);
        assert_eq!(mover.position.x > 3.0, passes, "{radius} by {height}");
    }
}

#[test]
fn a_platform_carries_and_turns_it_and_a_jump_lands_on_the_same_spot() {
    let level = level(&[floor()]);
    let mut platform = [MovingSolid::new(World::cuboid(vec3(-2.0, 0.0, -2.0), vec3(2.0, 1.0, 2.0)).unwrap())];
    let mut mover = standing(Solids::new(&level).with_moving(&platform), vec3(1.0, 1.0, 0.0));
    for tick in 1..=300 {
        let time = tick as f32 * DT;
        let turn = time.min(1.0);
        let place = vec3(3.0 * time, 4.0 * (1.0 - (2.0 * time.min(3.0)).cos()), 0.0);
        let transform = Affine3::from_translation(place) * Affine3::from_rotation_y(turn);
        platform[0].set_transform(transform);
        mover.step(Solids::new(&level).with_moving(&platform), Vec3::ZERO, tick == 200);
        if !(200..250).contains(&tick) {
            assert_eq!(mover.standing_on(), Some(0), "{tick}");
            let spot = transform.transform_point3(vec3(1.0, 1.0, 0.0));
            assert!(mover.position.abs_diff_eq(spot, 0.01), "{tick}: {} for {spot}", mover.position);
            assert_near(mover.yaw, turn, 1e-3);
        }
    }
    platform[0].enabled = false;
    run(&mut mover, Solids::new(&level).with_moving(&platform), Vec3::ZERO, 60);
    assert_near(mover.position.y, 0.0, 0.005);
}

#[test]
fn a_door_pushes_it_and_crushes_it_but_not_through_a_wall() {
    let level = level(&[floor(), profile(&[(3.0, 0.0), (3.0, 5.0)])]);
    let mut door = [MovingSolid::new(World::cuboid(vec3(-1.25, 0.0, -2.0), vec3(-1.0, 3.0, 2.0)).unwrap())];
    let mut mover = standing(&level, Vec3::ZERO);
    for tick in 0..120 {
        let face = tick as f32 * 0.05 - 1.0;
        door[0].set_transform(Affine3::from_translation(Vec3::X * (face + 1.0)));
        let events = mover.step(Solids::new(&level).with_moving(&door), Vec3::ZERO, false);
        assert!(mover.position.x < 2.6 && mover.position.y.abs() < 0.01);
        if face < 2.18 {
            assert_near(mover.position.x, (face + 0.4).max(0.0), 0.01);
            assert_eq!(events.crushed_by, None);
        } else if (2.22..2.5).contains(&face) {
            assert_eq!(events.crushed_by, Some(0));
        }
    }
}

#[test]
fn a_trigger_reports_each_crossing_once_at_any_speed() {
    let level = level(&[floor()]);
    for speed in [2.0, 200.0] {
        let mut mover = standing(&level, Vec3::X * -5.0);
        mover.settings = MoverSettings { speed, acceleration: 1e6, ..mover.settings };
        let mut triggers = [
            Trigger::sphere(vec3(0.0, 1.9, 0.0), 0.25),
            Trigger::cuboid(vec3(0.0, 0.0, 0.5), vec3(0.01, 0.1, 0.2)),
            Trigger::sphere(vec3(0.0, 1.9, 0.6), 0.25),
            Trigger::cuboid(vec3(0.0, 2.0, 0.0), Vec3::splat(0.25)),
        ];
        let mut seen: [Vec<Crossing>; 4] = Default::default();
        while mover.position.x < 9.0 {
            mover.step(&level, Vec3::X, false);
            for (trigger, seen) in triggers.iter_mut().zip(&mut seen) {
                seen.extend(trigger.update(&mover));
            }
        }
        let both = vec![Crossing::Entered, Crossing::Left];
        assert_eq!(seen, [both.clone(), both, vec![], vec![]]);
    }
}

fn point(reach: f32) -> impl Strategy<Value = Vec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(Vec3::from)
}

/// Slivers and slabs at every angle, within a few metres of the origin.
fn clutter() -> impl Strategy<Value = Triangles> {
    let triangle = (point(4.0), point(2.5), point(2.5)).prop_map(|(a, b, c)| [a, a + b, a + c]);
    vec(triangle, 1..25)
}

/// A closed room around `clutter`, moved by `offset`.
fn room(clutter: Triangles, offset: Vec3) -> World {
    let parts = [cuboid([-4.0, -3.0, -4.0], [4.0, 12.0, 4.0]), clutter].concat();
    level(&[parts.iter().map(|triangle| triangle.map(|corner| corner + offset)).collect()])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn it_never_passes_through_enters_or_hangs_on_anything(
        clutter in clutter(),
        offset in prop_oneof![Just(Vec3::ZERO), point(15_000.0)],
        (radius, height) in (0.1..0.8f32, 0.3..2.5f32),
        speed in prop_oneof![1.0..12.0f32, Just(300.0)],
        moves in vec((0.0..6.3f32, any::<bool>()), 12),
    ) {
        let level = room(clutter, offset);
        let solids = Solids::new(&level);
        let settings = MoverSettings { radius, height, speed, acceleration: 9.0 * speed, step_height: height / 3.0, ..MoverSettings::PERSON };
        let slightly_smaller = Cylinder { radius: radius - 0.005, height: height - 0.01 };
        let mut mover = Mover::new(offset + Vec3::Y * 7.0, settings);
        let mut camera = FollowCamera::behind(&mover);
        for (yaw, jump) in moves {
            for _ in 0..25 {
                let before = mover.position;
                mover.step(solids, math::facing(yaw), jump);
                prop_assert!(solids.has_room(slightly_smaller, mover.position + Vec3::Y * 0.005), "{mover:?}");
                prop_assert!((mover.position - offset).level().abs().max_element() < 4.0 && mover.position.y > offset.y - 3.01);
                // A move that is short beside the body cannot go round anything, so its line is clear.
                let middle = Vec3::Y * (0.5 * height);
                prop_assert!(mover.moved().length() > 0.1 || level.is_clear(before + middle, mover.position + middle));
                camera.follow(solids, &mover, Vec2::new(0.03, yaw.sin() * 0.05));
                prop_assert!(level.nearest(camera.eye(), camera.radius - 0.01).is_none());
                prop_assert!(level.is_clear(camera.focus(), camera.eye()));
            }
        }
        run(&mut mover, solids, Vec3::ZERO, 300);
        prop_assert!(mover.is_grounded(), "{mover:?}");
    }

    #[test]
    fn a_swept_sphere_stops_where_it_first_touches(clutter in clutter(), from in point(6.0), to in point(9.0), radius in 0.05..1.5f32) {
        let level = level(&[clutter]);
        if level.nearest(from, radius + 0.01).is_some() {
            return Ok(());
        }
        let impact = Solids::new(&level).sweep_sphere(radius, from, to);
        let end = impact.map_or(to, |impact| impact.position);
        prop_assert!((0..=100).all(|i| level.nearest(from.lerp(end, i as f32 / 100.0), radius - 1e-3).is_none()));
        if let Some(impact) = impact {
            prop_assert!(level.nearest(end, radius + 0.02).is_some() && impact.normal.dot(to - from) < 0.0);
        }
    }

    #[test]
    fn a_moving_solid_is_met_as_the_same_shape_in_the_level_would_be(
        clutter in clutter(), (axis, angle) in (point(1.0), 0.0..6.0f32), shift in point(2.0), stretch in 0.5..2.0f32,
        from in point(12.0), to in point(2.0),
    ) {
        let rotation = math::rotation(axis.normalize_or(Vec3::Y), angle);
        let transform = Affine3::from_scale_rotation_translation(vec3(stretch, 1.0, 1.0), rotation, shift);
        let shape = level(&[clutter]);
        let placed = level(&[shape.triangles().map(|triangle| triangle.map(|corner| transform.transform_point3(corner))).collect()]);
        let empty = level(&[]);
        let mut moving = [MovingSolid::new(shape)];
        moving[0].set_transform(transform);
        let person = MoverSettings::PERSON.cylinder();
        let [fixed, moved] = [Solids::new(&placed), Solids::new(&empty).with_moving(&moving)].map(|solids| {
            [solids.ray(from, to), solids.sweep_sphere(0.3, from, to), solids.sweep_cylinder(person, from, to)]
        });
        for (fixed, moved) in fixed.into_iter().zip(moved) {
            prop_assert_eq!(fixed.is_some(), moved.is_some());
            if let Some((fixed, moved)) = fixed.zip(moved) {
                prop_assert!(fixed.position.distance(moved.position) < 0.02 && fixed.normal.dot(moved.normal) > 0.99);
                prop_assert_eq!((fixed.solid, moved.solid), (None, Some(0)));
            }
        }
    }

    #[test]
    fn a_cube_at_a_transform_holds_what_the_cube_held(yaw in 0.0..6.3f32, size in point(3.0), shift in point(9.0), inner in point(2.0)) {
        let transform = Affine3::from_scale_rotation_translation(size.abs() + 0.1, math::rotation(Vec3::Y, yaw), shift);
        let inside = Volume::cube_at(transform).contains(transform.transform_point3(inner));
        prop_assert_eq!(inside, inner.abs().max_element() <= 1.0);
    }
}
