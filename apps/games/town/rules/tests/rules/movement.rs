use glam::{Vec2, Vec3, vec3};
use grapnel_sim::DT;
use town_rules::player::Motion;
use town_rules::sites::Sites;
use town_rules::{Buttons, Event, Input};

use crate::arena::{Arena, NONE, assert_near, block, wall_ahead};

const HIGH: Vec3 = vec3(0.0, 100.0, 0.0);
const GRAVITY: Vec3 = vec3(0.0, -19.0, 0.0);

fn forward(buttons: Buttons) -> Input {
    Input::new(buttons, Vec2::Y, Vec2::ZERO)
}

#[test]
fn gravity_is_19_and_drag_is_quadratic() {
    let mut arena = Arena::new(vec![]);
    assert_near(arena.throw(HIGH, Vec3::ZERO).acceleration(NONE).y, -19.0, 0.01);
    for speed in [20.0, 50.0] {
        assert_near(arena.throw(HIGH, Vec3::X * speed).acceleration(NONE).x / (speed * speed), -0.0085, 1e-5);
    }
    assert!(arena.throw(HIGH, Vec3::ZERO).acceleration(Buttons::DIVE).y < -38.0);
}

#[test]
fn the_player_is_a_half_metre_sphere_that_runs_at_10() {
    let mut arena = Arena::new(wall_ahead(40.0));
    let start = arena.play(forward(NONE), 60).sim.player.position;
    assert_near(arena.play(forward(NONE), 60).sim.player.position.distance(start), 10.0, 0.01);
    assert_eq!(arena.sim.player.motion, Motion::Run);
    assert!(arena.events.iter().filter(|event| matches!(event, Event::Step(_))).count() >= 7);
    let stopped = arena.play(forward(NONE), 240).sim.player.position;
    assert_near(stopped.distance(vec3(0.0, 0.5, -39.5)), 0.0, 0.005);
}

#[test]
fn the_player_stands_on_a_roof_and_climbs_a_kerb() {
    let roof = vec![[vec3(-50.0, 0.0, 0.0), vec3(50.0, 0.0, 0.0), vec3(0.0, 50.0, -50.0)]];
    let mut arena = Arena::new(roof);
    let rest = arena.throw(vec3(0.0, 21.0, -20.0), Vec3::ZERO).hold(NONE, 60).sim.player.position;
    assert_near(arena.hold(NONE, 120).sim.player.position.distance(rest), 0.0, 0.01);
    assert!(rest.y > 19.0 && arena.sim.player.motion == Motion::Stand);

    let mut arena = Arena::new(block(vec3(-9.0, 0.0, -50.0), vec3(9.0, 0.25, -5.0)));
    assert_near(arena.play(forward(NONE), 180).sim.player.feet().y, 0.25, 0.01);
}

#[test]
fn gas_jumps_bursts_by_9_and_thrusts_at_30() {
    let mut arena = Arena::new(vec![]);
    arena.hold(NONE, 5).hold(Buttons::GAS, 1).hold(NONE, 25);
    assert!(arena.events.contains(&Event::Jumped) && arena.sim.player.position.y > 2.5);

    let with_burst = arena.throw(HIGH, Vec3::ZERO).acceleration(Buttons::GAS);
    let without = arena.throw(HIGH, Vec3::ZERO).acceleration(Buttons::GAS);
    assert_near((with_burst - without).length() * DT, 9.0, 0.02);
    assert_near((without - GRAVITY).length(), 30.0, 0.01);
}

#[test]
fn gas_returns_at_2_5_after_1_2_seconds_and_at_10_on_the_ground() {
    let mut arena = Arena::new(vec![]);
    assert_eq!(arena.sim.player.gas, 100.0);
    let spent = arena.pin(HIGH, Vec3::ZERO, Buttons::GAS, 700).sim.player.gas;
    assert!(spent < 60.0);
    assert_eq!(arena.pin(HIGH, Vec3::ZERO, NONE, 72).sim.player.gas, spent);
    assert_near(arena.pin(HIGH, Vec3::ZERO, NONE, 60).sim.player.gas - spent, 2.5, 0.01);
    let landed = arena.throw(Vec3::Y * 0.5, Vec3::ZERO).hold(NONE, 2).sim.player.gas;
    assert_near(arena.hold(NONE, 60).sim.player.gas - landed, 10.0, 0.01);
}

#[test]
fn an_empty_tank_gives_nothing_and_a_depot_fills_it() {
    let mut arena = Arena::with(vec![], Sites { depots: vec![Vec3::X * 50.0], ..Sites::default() });
    arena.sim.player.gas = 2.0;
    assert_near(arena.pin(HIGH, Vec3::ZERO, Buttons::GAS, 20).acceleration(Buttons::GAS).y, -19.0, 0.01);
    assert!(arena.hold(NONE, 1).hold(Buttons::GAS, 1).events.contains(&Event::Empty));
    assert_eq!(arena.throw(vec3(47.0, 5.0, 0.0), Vec3::ZERO).hold(NONE, 1).sim.player.gas, 100.0);
    assert!(arena.events.contains(&Event::Refilled));
}

/// The velocity just after meeting a wall at `angle` degrees, and the speed just before.
fn rebound(speed: f32, angle: f32) -> (Vec3, f32) {
    let velocity = vec3(angle.to_radians().cos(), 0.0, -angle.to_radians().sin()) * speed;
    let mut arena = Arena::new(wall_ahead(10.0));
    let unhindered = arena.throw(HIGH, velocity).hold(NONE, 1).sim.player.speed();
    (arena.throw(HIGH.with_z(-9.5), velocity).hold(NONE, 1).sim.player.velocity, unhindered)
}

#[test]
fn above_12_a_hit_turns_the_velocity_and_keeps_100_to_40_percent() {
    let kept = |speed, angle| {
        let (after, before) = rebound(speed, angle);
        assert_near(after.z, 0.0, 0.001);
        after.length() / before
    };
    assert_near(kept(30.0, 2.0), 1.0, 0.005);
    assert_near(kept(30.0, 45.0), 0.7, 0.005);
    assert_near(kept(30.0, 90.0), 0.4, 0.005);
    assert_near(kept(12.2, 90.0), 0.4, 0.005);
    assert!(kept(11.8, 90.0) < 0.05);
}

#[test]
fn nothing_passes_through_a_thin_wall_or_a_wedge() {
    let sheet =
        |near: f32, far: f32| [vec3(near, -99.0, 50.0), vec3(near, 300.0, 50.0), vec3(far, 100.0, -60.0)];
    let mut arena = Arena::new(vec![sheet(-4.0, 0.0), sheet(4.0, 0.0)]);
    for sideways in [0.0, 3.0, -20.0, 75.0] {
        arena.throw(HIGH, vec3(sideways, 0.0, -75.0));
        for _ in 0..60 {
            let before = arena.sim.player.position;
            let after = arena.play(forward(Buttons::GAS), 1).sim.player.position;
            assert!(arena.world.is_clear(before, after) && arena.world.nearest(after, 0.39).is_none());
        }
    }
}

#[test]
fn the_edge_of_the_world_holds_and_a_hole_leads_back_to_the_start() {
    let mut arena = Arena::with(vec![], Sites { radius: 30.0, ..Sites::default() });
    assert_near(arena.play(forward(Buttons::GAS), 300).sim.player.position.with_y(0.0).length(), 30.0, 0.01);

    let mut arena = Arena::floorless(block(vec3(-2.0, -1.0, -2.0), vec3(2.0, 0.0, 2.0)), Sites::default());
    arena.play(forward(NONE), 40).hold(NONE, 200);
    assert!(arena.events.contains(&Event::Respawned) && arena.sim.player.feet().length() < 0.01);
}

#[test]
fn a_restart_and_a_second_sim_replay_to_the_same_bits() {
    let mut arena = Arena::new(wall_ahead(60.0));
    let swing = forward(Buttons::GAS | Buttons::LEFT_WIRE);
    let hash = arena.play(swing, 200).sim.hash();
    arena.sim.restart(&arena.world);
    assert_eq!(arena.play(swing, 200).sim.hash(), hash);
    let nudged = Input { look: [1, 0], ..swing };
    assert_ne!(Arena::new(wall_ahead(60.0)).play(nudged, 1).play(swing, 199).sim.hash(), hash);
}
