use glam::{Vec2, Vec3, vec3};
use town_rules::Input;

use crate::arena::{Arena, NONE, assert_near, block};

const HIGH: Vec3 = vec3(0.0, 100.0, 0.0);

#[test]
fn it_is_5_2_back_and_62_degrees_at_rest_and_6_8_and_80_at_speed() {
    for (speed, back, degrees) in [(0.0, 5.2, 62.0), (50.0, 6.8, 80.0)] {
        let mut arena = Arena::new(vec![]);
        let sim = &arena.pin(HIGH, Vec3::NEG_Z * speed, NONE, 300).hold(NONE, 1).sim;
        assert_near((sim.player.position.z - sim.camera.eye.z) / sim.camera.forward().z, back, 0.02);
        assert_near(sim.camera.fov.to_degrees(), degrees, 0.05);
    }
}

#[test]
fn a_wall_pulls_it_in() {
    let mut arena = Arena::new(block(vec3(-9.0, 0.0, 3.0), vec3(9.0, 20.0, 4.0)));
    assert_near(arena.hold(NONE, 10).sim.camera.eye.z, 2.15, 0.1);
}

#[test]
fn it_turns_to_the_travel_after_0_55_seconds_without_input() {
    let (mut arena, eastward) = (Arena::new(vec![]), Vec3::X * 30.0);
    let yaw = arena.throw(HIGH, eastward).play(Input::new(NONE, Vec2::ZERO, Vec2::X * 0.1), 1).sim.camera.yaw;
    assert_near(yaw, -0.1, 0.001);
    assert_eq!(arena.pin(HIGH, eastward, NONE, 33).sim.camera.yaw, yaw);
    assert!(arena.hold(NONE, 1).sim.camera.yaw < yaw);
    assert!(arena.pin(HIGH, eastward, NONE, 150).sim.camera.forward().x > 0.98);
}
