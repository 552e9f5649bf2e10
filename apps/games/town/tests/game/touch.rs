//! The keys and the stick on a touch screen.

use glam::vec2;
use grapnel_hal::Screen::Main;

use grapnel_runtime::{Button, Page};

use crate::rig::Rig;

const LEFT_KEY: (f32, f32) = (388.0, 234.0);

fn playing() -> Rig {
    let mut rig = Rig::new("ipod");
    rig.tap(Main, 80.0, 174.0);
    rig.wait(30);
    rig
}

fn left_wire_after(rig: &mut Rig, frames: u32) -> bool {
    rig.wait(frames);
    rig.town().sim().wires[0].is_out()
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
    let sim = rig.town().sim();
    assert!(sim.player.velocity.z < -0.5 && (sim.camera.yaw + 0.16).abs() < 0.01, "{}", sim.camera.yaw);
}

#[test]
fn a_pause_keeps_a_latched_wire_and_a_held_stick() {
    let rig = &mut playing();
    rig.tap(Main, LEFT_KEY.0, LEFT_KEY.1);
    for y in [264.0, 200.0] {
        rig.game.controls().touch(1, Main, vec2(56.0, y));
    }
    assert!(left_wire_after(rig, 25));
    let age = rig.town().sim().wires[0].age;
    let unpaused = &mut playing();
    unpaused.tap(Main, LEFT_KEY.0, LEFT_KEY.1);
    for y in [264.0, 200.0] {
        unpaused.game.controls().touch(1, Main, vec2(56.0, y));
    }

    rig.tap(Main, 240.0, 22.0);
    rig.wait(40);
    assert_eq!(rig.game.page(), Page::Pause);
    rig.tap_row("RESUME");
    assert!(rig.town().sim().wires[0].age > age);
    unpaused.until(|unpaused| unpaused.town().sim().ticks == rig.town().sim().ticks);
    assert_eq!(rig.game.hash(), unpaused.game.hash(), "the pause left no trace");
}

#[test]
fn a_latch_outlasts_looking_away_and_not_a_restart() {
    let rig = &mut playing();
    rig.tap(Main, LEFT_KEY.0, LEFT_KEY.1);
    assert!(left_wire_after(rig, 25));
    rig.suspend();
    rig.tap_row("RESUME");
    assert!(left_wire_after(rig, 5));
    rig.suspend();
    rig.tap_row("RESTART");
    rig.tap_row("RESTART");
    assert!(!left_wire_after(rig, 25));
}

#[test]
fn a_thumb_that_slides_to_another_key_leaves_the_first() {
    let rig = &mut playing();
    rig.game.controls().touch(1, Main, LEFT_KEY.into());
    assert!(left_wire_after(rig, 10));
    rig.game.controls().touch(1, Main, vec2(442.0, 214.0));
    assert!(!left_wire_after(rig, 10) && rig.town().sim().wires[1].is_out());
}

#[test]
fn a_shoulder_that_the_shell_draws_latches_too() {
    let rig = &mut Rig::new("psp");
    rig.press(&[Button::South]);
    for out in [true, false] {
        rig.game.controls().latch(Button::LeftShoulder, true);
        rig.wait(3);
        rig.game.controls().latch(Button::LeftShoulder, false);
        assert_eq!(left_wire_after(rig, 25), out);
        assert_eq!(rig.game.controls().is_latched(Button::LeftShoulder), out);
    }
}
