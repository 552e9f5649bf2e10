use glam::{Vec3, vec3};
use town_rules::sites::{Build, GiantSite, Sites, Stand};
use town_rules::{Autopilot, Buttons, Event, Run};

use crate::arena::{Arena, NONE, assert_near};

/// One giant 30 m ahead, with its back turned.
fn facing_a_giant() -> Arena {
    let stand = Stand { position: Vec3::NEG_Z * 30.0, yaw: 0.0 };
    let giants = vec![GiantSite { stand, build: Build::Brawny, height: 14.0 }];
    Arena::with(vec![], Sites { giants, ..Sites::default() })
}

#[test]
fn a_cut_needs_9_metres_a_second_within_4_metres() {
    for (gap, speed, cuts) in [(3.9, 9.2, true), (4.1, 30.0, false), (2.0, 8.8, false)] {
        let mut arena = facing_a_giant();
        let place = arena.sim.giants[0].nape() + Vec3::Z * gap;
        arena.pin(place, Vec3::X * speed, NONE, 1).pin(place, Vec3::X * speed, Buttons::CUT, 5);
        assert_eq!(arena.events.contains(&Event::Cut(0)), cuts, "at {gap} m and {speed} m/s");
    }
}

#[test]
fn the_last_cut_stops_the_clock_and_the_giant_falls() {
    let mut arena = facing_a_giant();
    let place = arena.hold(NONE, 59).sim.giants[0].nape() + Vec3::Y * 3.5;
    arena.throw(place, Vec3::X * 20.0).hold(Buttons::CUT, 200);
    assert_eq!(arena.sim.run, Run { ticks: 60, giants_cut: 1, finished: true });
    assert!(arena.events.contains(&Event::Finished) && arena.events.contains(&Event::Toppled(0)));
    assert!(arena.sim.nearest_giant().is_none());
}

#[test]
fn a_giant_blocks_and_turns_to_watch() {
    let mut arena = facing_a_giant();
    arena.throw(vec3(0.0, 9.0, -24.0), Vec3::NEG_Z * 11.0);
    for _ in 0..40 {
        let sim = &arena.hold(NONE, 1).sim;
        assert!(sim.giants[0].nearest(sim.player.position, 0.48).is_none());
    }
    assert!(arena.events.iter().any(|event| matches!(event, Event::Struck(_))));
    let giant = &arena.pin(vec3(20.0, 5.0, -30.0), Vec3::ZERO, NONE, 900).sim.giants[0];
    assert_near(giant.yaw.to_degrees(), -90.0, 1.0);
    assert!(giant.gaze.y < -0.2);
}

#[test]
fn a_wire_bites_a_giant_turns_with_it_and_drops_when_it_falls() {
    let (mut arena, place) = (facing_a_giant(), vec3(1.0, 10.0, 0.0));
    let first = arena.pin(place, Vec3::ZERO, NONE, 1).pin(place, Vec3::ZERO, Buttons::AIMED, 15).sim.wires[0];
    assert_eq!((first.is_attached(), first.anchor.giant), (true, Some(0)));
    let hook = arena.pin(place, Vec3::ZERO, Buttons::AIMED, 90).sim.wires[0].hook;
    assert!(hook.distance(first.hook) > 0.3);
    assert_near(arena.sim.giants[0].nearest(hook, 1.0).unwrap().distance, 0.08, 0.02);
    arena.sim.giants[0].felled = Some(0);
    assert!(!arena.hold(Buttons::AIMED, 1).sim.wires[0].is_out());
}

#[test]
fn the_autopilot_fells_a_giant_with_no_route() {
    let mut arena = facing_a_giant();
    let mut autopilot = Autopilot::new(&arena.world);
    for _ in 0..900 {
        let input = autopilot.steer(&arena.world, &arena.sim);
        arena.play(input, 1);
    }
    assert!(arena.sim.run.finished);
}
