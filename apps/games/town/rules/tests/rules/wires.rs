use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use grapnel_sim::DT;
use town_rules::wire::{Phase, Side};
use town_rules::{Buttons, Event, Input};

use crate::arena::{Arena, NONE, assert_near, block, wall_ahead};

const HIGH: Vec3 = vec3(0.0, 200.0, 0.0);
const LEFT: Buttons = Buttons::LEFT_WIRE;

/// Still and high up, on the left wire.
fn hooked(triangles: Vec<[Vec3; 3]>) -> Arena {
    let mut arena = Arena::new(triangles);
    arena.pin(HIGH, Vec3::ZERO, NONE, 60).pin(HIGH, Vec3::ZERO, LEFT, 40);
    assert!(arena.sim.wires[0].is_attached());
    arena
}

#[test]
fn each_wire_searches_its_own_side_out_to_95_metres() {
    let mut arena = Arena::new(wall_ahead(92.0));
    let marks = arena.pin(HIGH, Vec3::ZERO, NONE, 60).sim.marks.sides.map(|mark| mark.unwrap().point);
    assert!(marks[0].x < 0.0 && marks[1].x > 0.0);
    assert_eq!(arena.hold(LEFT, 1).sim.wires[0].anchor.point, marks[0]);

    let mut arena = Arena::new(wall_ahead(96.0));
    arena.pin(HIGH, Vec3::ZERO, NONE, 60).pin(HIGH, Vec3::ZERO, LEFT, 60);
    assert_eq!(arena.events, [Event::Missed(Side::Left)]);
}

#[test]
fn a_press_finds_a_wall_that_has_only_just_come_into_view() {
    let mut arena = Arena::new(wall_ahead(30.0));
    arena.sim.camera.yaw = 3.1;
    arena.pin(HIGH, Vec3::ZERO, NONE, 30).sim.camera.yaw = 0.0;
    assert_eq!(arena.hold(Buttons::RIGHT_WIRE, 1).events, [Event::Fired(Side::Right)]);
}

#[test]
fn the_search_prefers_24_plus_0_55_times_speed_and_30_degrees() {
    for speed in [0.0, 20.0, 40.0] {
        // A wall beside the path offers every distance.
        let mut arena = Arena::new(block(vec3(-9.0, 0.0, -200.0), vec3(-6.0, 400.0, 50.0)));
        let span = arena.pin(HIGH, Vec3::NEG_Z * speed, NONE, 240).sim.marks.sides[0].unwrap().point - HIGH;
        assert_near(span.length() / (24.0 + 0.55 * speed), 1.0, 0.1);
        assert_near(span.normalize().y.asin().to_degrees(), 30.0, 4.0);
    }
}

#[test]
fn a_hook_flies_at_190() {
    let mut arena = Arena::new(wall_ahead(60.0));
    let hook = arena.pin(HIGH, Vec3::ZERO, LEFT, 3).sim.wires[0].hook;
    assert_near(arena.hold(LEFT, 1).sim.wires[0].hook.distance(hook) / DT, 190.0, 0.01);
}

#[test]
fn a_wire_pulls_at_17_or_47_with_gas() {
    let mut arena = hooked(wall_ahead(30.0));
    let toward = (arena.sim.wires[0].hook - HIGH).normalize();
    for (buttons, pull) in [(LEFT, 17.0), (LEFT | Buttons::GAS, 47.0)] {
        let measured = arena.throw(HIGH, Vec3::ZERO).acceleration(buttons) + Vec3::Y * 19.0;
        assert_near(measured.distance(toward * pull), 0.0, 0.05);
    }
}

#[test]
fn a_wire_only_shortens_and_stretches_5_percent_at_most() {
    let mut arena = hooked(wall_ahead(30.0));
    let hook = arena.sim.wires[0].hook;
    arena.throw(HIGH, (HIGH - hook).normalize() * 45.0);
    let (mut length, mut stretch) = (f32::MAX, 0.0_f32);
    for _ in 0..200 {
        let wire = arena.hold(LEFT, 1).sim.wires[0];
        assert!(wire.is_attached() && wire.length <= length);
        length = wire.length;
        stretch = stretch.max(hook.distance(arena.sim.player.position) / length - 1.0);
    }
    assert_near(stretch, 0.05, 0.001);
    assert!(length < hook.distance(HIGH) - 3.0);
}

#[test]
fn a_wire_wraps_on_a_corner_that_it_meets() {
    let pillar = block(vec3(15.0, 0.0, -22.0), vec3(19.0, 400.0, -18.0));
    let mut arena = hooked([wall_ahead(60.0), pillar].concat());
    assert_near(arena.sim.wires[0].hook.z, -60.0, 0.1);
    for step in 0..400 {
        arena.pin(HIGH.with_x(step as f32 * 0.1), Vec3::ZERO, LEFT, 1);
    }
    let wire = arena.sim.wires[0];
    assert!(wire.is_attached());
    assert_near(wire.hook.xz().distance(Vec2::new(15.0, -18.0)), 0.0, 0.5);
}

#[test]
fn the_aimed_pair_bites_under_the_centre_of_the_screen_and_dive_lets_go() {
    let mut arena = Arena::new(wall_ahead(50.0));
    arena.play(Input::new(NONE, Vec2::ZERO, Vec2::new(0.4, 0.5)), 1).pin(HIGH, Vec3::ZERO, NONE, 90);
    let camera = arena.sim.camera.clone();
    for wire in arena.pin(HIGH, Vec3::ZERO, Buttons::AIMED, 30).sim.wires {
        assert!(wire.is_attached());
        assert_near((wire.hook - camera.eye).reject_from(camera.forward()).length(), 0.0, 0.1);
    }
    let phases = arena.hold(Buttons::AIMED | Buttons::DIVE, 1).sim.wires.map(|wire| wire.phase);
    assert_eq!(phases, [Phase::Returning; 2]);
}
