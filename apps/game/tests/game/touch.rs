//! The keys and the stick on a touch screen.

use glam::vec2;
use grapnel_hal::Screen::Main;

use crate::rig::Rig;

const LEFT_KEY: (f32, f32) = (388.0, 234.0);

fn playing() -> Rig {
    let mut rig = Rig::new("ipod");
    rig.tap(Main, 80.0, 174.0);
    rig.wait(20);
    rig
}

fn left_wire_after(rig: &mut Rig, frames: u32) -> bool {
    rig.wait(frames);
    rig.game.sim().wires[0].is_out()
}

#[test]
fn a_tap_latches_a_wire_and_the_next_lets_go() {
    let rig = &mut playing();
    for out in [true, false, true] {
        rig.tap(Main, LEFT_KEY.0, LEFT_KEY.1);
        assert_eq!(left_wire_after(rig, 25), out);
    }
}

#[test]
fn a_long_touch_holds_a_wire_until_it_lifts() {
    let rig = &mut playing();
    rig.game.controls().touch(1, Main, LEFT_KEY.into());
    assert!(left_wire_after(rig, 25));
    rig.game.controls().lift(1);
    assert!(!left_wire_after(rig, 2));
}

#[test]
fn three_fingers_move_turn_and_fire_at_once() {
    let rig = &mut playing();
    for (id, from, to) in [
        (1, (56.0, 264.0), (56.0, 200.0)),
        (2, (240.0, 120.0), (260.0, 120.0)),
        (3, LEFT_KEY, (300.0, 100.0)),
    ] {
        [from, to].into_iter().for_each(|(x, y)| rig.game.controls().touch(id, Main, vec2(x, y)));
    }
    assert!(left_wire_after(rig, 3));
    let sim = rig.game.sim();
    assert!(sim.player.velocity.z < -0.5 && (sim.camera.yaw + 0.16).abs() < 0.01, "{}", sim.camera.yaw);
}
