//! What a map's entities do to a body that meets them.

use super::*;

/// It closes off a corridor 4 m ahead.
pub const DOORWAY: Corners = [[-1.0, 0.0, -4.2], [1.0, 2.5, -4.0]];

pub fn corridor() -> Builder {
    Builder::floor(1.0, 30.0)
        .solid([[-2.0, 0.0, -30.0], [-1.0, 9.0, 30.0]])
        .solid([[1.0, 0.0, -30.0], [2.0, 9.0, 30.0]])
}

fn gets_through(play: &mut Play) -> bool {
    play.run(&FORWARD, 150);
    play.body.position.z < -5.0
}

#[test]
fn doors_open_for_whoever_comes_near_and_close_again() {
    for (class, keys) in [("func_door", &[("angle", "-1")][..]), ("func_door_rotating", &[])] {
        let mut play = corridor().entity(class, DOORWAY, keys).play();
        let is_shut = |play: &Play| play.level.solids().ray(Vec3::Y, Vec3::new(0.0, 1.0, -8.0)).is_some();
        assert!(is_shut(&play));
        assert!(gets_through(&mut play) && !is_shut(&play), "{class}");
        play.run(&STILL, 360);
        assert!(is_shut(&play), "{class}");
    }
}

#[test]
fn a_named_door_waits_for_its_button() {
    let locked = |button: Corners| {
        let door = corridor().entity("func_door", DOORWAY, &[("angle", "-1"), ("targetname", "gate")]);
        door.entity("func_button", button, &[("target", "gate"), ("angle", "0")]).play()
    };
    assert!(gets_through(&mut locked([[0.45, 1.0, -2.0], [0.6, 1.3, -1.5]])));
    assert!(!gets_through(&mut locked([[0.45, 1.0, 9.0], [0.6, 1.3, 9.5]])));
}

#[test]
fn a_breakable_takes_its_health_and_is_back_after_a_reset() {
    let mut play = corridor().entity("func_breakable", DOORWAY, &[("health", "50")]).play();
    play.level.damage(0, 49.0);
    assert!(!gets_through(&mut play));
    play.level.damage(0, 1.0);
    assert!(gets_through(&mut play) && play.level.transform(0).is_none());
    play.level.reset();
    assert!(play.level.transform(0).is_some());
}

#[test]
fn a_lift_carries_its_rider_up() {
    let mut play =
        corridor().entity("func_plat", [[-1.0, 3.0, -3.0], [1.0, 3.2, -1.0]], &[("height", "120")]).play();
    play.run(&FORWARD, 14);
    assert_near(play.run(&STILL, 90) * UNIT, 3.2, 0.02);
}

#[test]
fn triggers_teleport_push_and_hurt() {
    let around_start = [[-1.0, 0.0, -1.0], [1.0, 1.0, 1.0]];
    let teleporter = corridor().entity("trigger_teleport", DOORWAY, &[("target", "far")]);
    let mut play = teleporter.destination("far", [0.0, 0.0, 25.0]).play();
    play.run(&FORWARD, 60);
    assert!(play.body.position.z > 15.0);

    let mut play = corridor().entity("trigger_push", DOORWAY, &[("angle", "-1"), ("speed", "500")]).play();
    assert!(play.run(&FORWARD, 90) > 150.0);

    let mut play = corridor().play();
    assert_eq!(play.level.harm(&play.body), 0.0);
    let pit =
        corridor().entity("trigger_hurt", around_start.map(|[x, y, z]| [x, y, z - 9.0]), &[("dmg", "20")]);
    play = pit.play();
    play.body.position.z = -9.0;
    assert_eq!(play.level.harm(&play.body), 20.0);
}

#[test]
fn a_ring_of_relays_does_not_hang() {
    let relay = |builder: Builder, name, target| {
        builder.entity("trigger_relay", DOORWAY, &[("targetname", name), ("target", target)])
    };
    let ring = relay(relay(corridor(), "a", "b"), "b", "a");
    assert!(gets_through(&mut ring.entity("trigger_multiple", DOORWAY, &[("target", "a")]).play()));
}

#[test]
fn entities_that_do_nothing_are_counted_in_a_warning() {
    let mut warnings = Vec::new();
    let level = corridor().entity("monster_dog", DOORWAY, &[]).entity("monster_dog", DOORWAY, &[]);
    level.entity("item_key", DOORWAY, &[]).entity("light", DOORWAY, &[]).prepare(&mut warnings);
    assert_eq!(warnings, ["3 of the map's entities do nothing in this game: 1 item_key, 2 monster_dog"]);
}
