use std::collections::BTreeMap;

use glam::{Vec3, vec3};
use town_rules::life::{Life, Traveller};
use town_rules::sites::{Lane, Sites};

fn life() -> Life {
    let bend = (0..=40).map(|step| vec3((step as f32 * 0.04).sin(), 0.0, (step as f32 * 0.04).cos()) * 150.0);
    let lanes = [bend.collect(), vec![], vec![Vec3::ONE; 2]].map(|points| Lane { points, width: 10.0 });
    Life::new(&Sites { lanes: lanes.into(), roosts: vec![Vec3::Y * 40.0], ..Sites::default() })
}

/// Everyone in range, by kind and identity.
fn census(life: &Life, tick: u32, eye: Vec3, range: f32) -> BTreeMap<(u8, u32), Traveller> {
    let mut all = BTreeMap::new();
    let mut add =
        |kind, traveller: Traveller| assert!(all.insert((kind, traveller.identity), traveller).is_none());
    life.folk(tick, eye, Vec3::ZERO, range, |traveller| add(0, traveller));
    life.carts(tick, eye, Vec3::ZERO, range, |traveller| add(1, traveller));
    life.birds(tick, eye, range, |traveller| add(2, traveller));
    all
}

#[test]
fn everyone_moves_smoothly_the_way_they_face_and_keeps_to_the_lane() {
    let life = life();
    let mut before = census(&life, 0, Vec3::ZERO, 999.0);
    assert!((0..3).all(|kind| before.keys().any(|key| key.0 == kind)));
    for tick in (3..30_000).step_by(3) {
        let now = census(&life, tick, Vec3::ZERO, 999.0);
        assert!(now.keys().eq(before.keys()), "someone came or went at tick {tick}");
        for ((key, now), before) in now.iter().zip(before.values()) {
            let step = now.position - before.position;
            assert!(step.length() < 0.7 && now.heading.dot(before.heading) > 0.99, "{before:?} to {now:?}");
            assert!(
                step.dot(now.heading) > 0.0 && (key.0 == 2 || (now.position.length() - 150.0).abs() < 5.0)
            );
        }
        before = now;
    }
}

#[test]
fn a_range_selects_exactly_those_within_it() {
    let (life, eye) = (life(), vec3(90.0, 20.0, 90.0));
    let mut expected = census(&life, 777, eye, 999.0);
    expected.retain(|_, traveller| traveller.position.distance(eye) < 70.0);
    assert!(!expected.is_empty());
    assert_eq!(census(&life, 777, eye, 70.0), expected);
}
