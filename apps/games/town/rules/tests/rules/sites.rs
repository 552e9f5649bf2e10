use glam::{Vec2, Vec3, vec3};
use grapnel_sim::math::chance;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use town_rules::life::Life;
use town_rules::sites::{Build, GiantSite, Lane, Sites, Stand};
use town_rules::world::{WorldError, encode};
use town_rules::{Autopilot, Buttons, Input, Sim, World};

use crate::arena::block;

fn point(seed: u32, size: f32) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| (chance(seed * 3 + axis) - 0.5) * size))
}

#[test]
fn unusable_sites_are_named() {
    for bad in [f32::NAN, f32::INFINITY, 1e5] {
        let sites = Sites { depots: vec![Vec3::splat(bad)], ..Sites::default() };
        assert_eq!(encode(&[], &sites), Err(WorldError::BadSites("a point is out of range")));
    }
    let other = grapnel_sim::world::encode(&[], Stand::default(), &[]).unwrap();
    assert_eq!(World::open(other).err(), Some(WorldError::NoSites));
}

fn sample() -> Vec<u8> {
    let points = |seed: u32| (0..3).map(|index| point(seed + index, 60.0)).collect();
    let stand = Stand { position: vec3(4.0, 0.0, -9.0), yaw: 1.0 };
    let sites = Sites {
        spawn: Stand::default(),
        giants: vec![GiantSite { stand, build: Build::Stout, height: 12.0 }],
        depots: points(10),
        route: points(20),
        lanes: vec![Lane { points: points(30), width: 8.0 }],
        roosts: points(40),
        radius: 50.0,
    };
    let blocks = (0..3).flat_map(|seed| block(point(seed, 60.0), point(seed, 60.0) + 5.0));
    encode(&blocks.collect::<Vec<_>>(), &sites).unwrap()
}

#[test]
fn every_cut_is_refused() {
    let bytes = sample();
    assert!(World::open(bytes.clone()).is_ok());
    assert!((0..bytes.len()).all(|length| World::open(Vec::from(&bytes[..length])).is_err()));
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_bytes_are_refused_or_play_safely(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..5)) {
        let mut bytes = sample();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Ok(world) = World::open(bytes) {
            let (mut sim, mut autopilot) = (Sim::new(&world), Autopilot::new(&world));
            for _ in 0..20 {
                let flown = autopilot.steer(&world, &sim);
                sim.tick(&world, flown);
                sim.tick(&world, Input::new(Buttons::all() - Buttons::DIVE, Vec2::Y, Vec2::X));
            }
            Life::new(world.sites()).folk(99, Vec3::ZERO, Vec3::ZERO, 100.0, |_| ());
            prop_assert!(sim.player.position.is_finite() && sim.camera.eye.is_finite());
        }
    }
}
