//! Movement against what GoldSrc's constants give: `sv_gravity` 800, `sv_maxspeed` 320, `sv_accelerate` 10,
//! `sv_friction` 4, `sv_stopspeed` 100, a jump of 45 units, a step of 18, and 30 units a second of push in the air.

use grapnel_fps::Immersion;
use grapnel_sim::DT;
use grapnel_sim::math::Level as _;

use super::*;

fn open_ground() -> Play {
    Builder::floor(12.0, 40.0).play()
}

fn ledge(units: f32) -> Play {
    Builder::floor(3.0, 30.0).solid([[-3.0, 0.0, -30.0], [3.0, units * UNIT, -2.0]]).play()
}

#[test]
fn a_jump_rises_45_units_and_lasts_as_gravity_says() {
    let mut play = open_ground();
    let jump = Intent { jump: true, ..STILL };
    let ground = play.body.position.y / UNIT;
    assert_near(play.run(&jump, 38) - ground, 45.0, 0.1);
    assert!(!play.body.is_on_ground);
    // The flight takes 2 √(2 × 45 / 800) = 0.67 s, which is 40 ticks.
    play.run(&jump, 3);
    assert!(play.body.is_on_ground);
    assert_near(play.run(&jump, 30), ground, 0.1);
}

#[test]
fn the_top_speed_is_320_in_any_direction_and_a_third_of_that_crouched() {
    let slanting = Intent { movement: Vec2::ONE.normalize(), ..STILL };
    for (intent, expected) in
        [(FORWARD, 320.0), (slanting, 320.0), (Intent { crouch: true, ..FORWARD }, 320.0 * 0.333)]
    {
        let mut play = open_ground();
        play.run(&intent, 60);
        assert_near(play.speed(), expected, 0.01);
    }
}

#[test]
fn the_first_tick_gains_ten_times_the_top_speed_a_second() {
    let mut play = open_ground();
    play.tick(&FORWARD);
    assert_near(play.speed(), 10.0 * 320.0 * DT, 0.01);
}

#[test]
fn it_stops_as_friction_says() {
    let mut play = open_ground();
    play.run(&FORWARD, 60);
    let start = play.body.position;
    play.run(&STILL, 60);
    // Speed decays at 4 a second down to 100, and from there falls by 400 a second. Friction acts before each move,
    // which takes off the first tick's travel, less half of one at the speed where the two meet.
    let continuous = (320.0 - 100.0) / 4.0 + 100.0 * 100.0 / (2.0 * 400.0);
    assert_near(start.distance(play.body.position) / UNIT, continuous - (320.0 - 0.5 * 100.0) * DT, 0.2);
    assert_eq!(play.speed(), 0.0);
}

#[test]
fn strafing_in_the_air_adds_30_squared_to_the_square_of_the_speed_in_each_tick() {
    let mut play = open_ground();
    play.run(&FORWARD, 60);
    play.tick(&Intent { jump: true, ..FORWARD });
    for _ in 0..30 {
        play.tick(&Intent { movement: Vec2::X, yaw: play.body.velocity.yaw(), ..STILL });
    }
    assert_near(play.speed(), f32::sqrt(320.0 * 320.0 + 30.0 * 30.0 * 30.0), 0.1);
}

#[test]
fn holding_forward_in_the_air_gains_nothing() {
    let mut play = open_ground();
    play.run(&FORWARD, 60);
    play.run(&Intent { jump: true, ..FORWARD }, 30);
    assert_near(play.speed(), 320.0, 0.01);
}

#[test]
fn it_walks_up_18_units_jumps_45_and_with_a_crouch_63() {
    let reaches = |units: f32, jump: bool, crouch: bool| {
        let mut play = ledge(units);
        play.run(&FORWARD, 40);
        play.run(&Intent { jump, ..FORWARD }, 8);
        play.run(&Intent { crouch, ..FORWARD }, 60);
        play.body.position.z < -2.0
    };
    for (limit, jump, crouch) in [(18.0, false, false), (45.0, true, false), (63.0, true, true)] {
        assert!(reaches(limit - 0.7, jump, crouch), "{limit}");
        assert!(!reaches(limit + 0.7, jump, crouch), "{limit}");
    }
}

#[test]
fn it_climbs_a_gentle_slope_and_not_a_steep_one() {
    for (rise, climbs) in [(7.0, true), (11.0, false)] {
        let mut builder = Builder::floor(3.0, 3.0);
        builder.0.collision.push([[-20.0, 0.0, -2.0], [20.0, 0.0, -2.0], [0.0, rise, -10.0]].map(Vec3::from));
        assert_eq!(builder.play().run(&FORWARD, 60) > 80.0, climbs);
    }
}

#[test]
fn it_stays_crouched_under_a_low_roof() {
    let mut play = Builder::floor(3.0, 30.0).solid([[-3.0, 1.0, -30.0], [3.0, 2.0, -1.0]]).play();
    play.run(&Intent { crouch: true, ..FORWARD }, 60);
    play.run(&STILL, 10);
    assert!(play.body.is_crouched && play.body.position.z < -2.0);
}

#[test]
fn a_fall_hurts_from_580_units_a_second_and_kills_from_1024() {
    let damage = |speed: f32| {
        let mut play = open_ground();
        play.body = Body::new(Vec3::Y * (speed * speed / (2.0 * 800.0) * UNIT), play.level.size());
        (0..120).map(|_| play.tick(&STILL).0).sum::<f32>()
    };
    assert_eq!(damage(570.0), 0.0);
    assert_near(damage(802.0), 50.0, 3.0);
    assert!(damage(1040.0) >= 100.0);
}

#[test]
fn it_climbs_a_ladder_at_200_and_steps_off_at_the_top() {
    let wall = Builder::floor(3.0, 9.0).solid([[-3.0, 0.0, -9.0], [3.0, 5.0, -1.0]]);
    let mut play = wall.entity("func_ladder", [[-0.5, 0.0, -1.0], [0.5, 5.1, -0.9]], &[]).play();
    play.run(&FORWARD, 30);
    assert!(play.body.is_on_ladder);
    assert_near(play.body.velocity.y / UNIT, 200.0, 1.0);
    play.run(&FORWARD, 80);
    assert!(play.body.is_on_ground && play.body.position.y > 4.99, "{:?}", play.body);
}

#[test]
fn it_swims_at_four_fifths_of_its_speed_and_rises_on_jump() {
    let mut play =
        Builder::floor(3.0, 30.0).entity("func_water", [[-3.0, 0.0, -30.0], [3.0, 6.0, 30.0]], &[]).play();
    play.run(&FORWARD, 60);
    assert_eq!(play.body.immersion, Immersion::Eyes);
    assert_near(play.speed(), 256.0, 1.0);
    assert!(play.run(&Intent { jump: true, ..STILL }, 150) * UNIT > 5.0);
}
