use alloc::vec::Vec;

use super::*;
use crate::sites::Sites;
use crate::{Buttons, Input, world};

/// A street between two high walls, on ground that rises by `slope` toward +X.
fn street(slope: f32) -> World {
    let ground = (vec3(-300.0, -300.0 * slope, -300.0), Vec3::Z * 600.0, vec3(600.0, 600.0 * slope, 0.0));
    let walls = [-20.0, 20.0].map(|x| (vec3(x, -10.0, -300.0), Vec3::Z * 600.0, Vec3::Y * 70.0));
    let quads = walls.into_iter().chain([ground]);
    let triangles: Vec<_> =
        quads.flat_map(|(a, u, v)| [[a, a + u, a + u + v], [a, a + u + v, a + v]]).collect();
    let mut sites = Sites { radius: 250.0, ..Sites::default() };
    sites.spawn.position.y = 0.3;
    World::open(world::encode(&triangles, &sites).unwrap()).unwrap()
}

fn play(world: &World, ticks: u32, input: impl Fn(u32) -> Input, mut check: impl FnMut(&Sim, &PlayerPose)) {
    let mut sim = Sim::new(world);
    let mut pose = PlayerPose::new(world, &sim);
    for tick in 0..ticks {
        sim.tick(world, input(tick));
        pose.tick(world, &sim);
        check(&sim, &pose);
    }
}

#[test]
fn both_feet_stand_on_a_slope() {
    let ankle = Skeleton::PLAYER.at_rest(Bone::LeftFoot).y * PLAYER_HEIGHT;
    for slope in [0.0, 0.25, -0.5] {
        play(
            &street(slope),
            120,
            |_| Input::default(),
            |sim, pose| {
                for [.., foot] in Bone::LEGS.into_iter().filter(|_| sim.ticks > 90) {
                    let at = pose.joints[foot as usize].position;
                    assert!((at.y - slope * at.x - ankle).abs() < 0.02, "{foot:?} at {at} on {slope}");
                }
            },
        );
    }
}

#[test]
fn an_arm_swings_to_its_anchor() {
    let mut held = 0;
    play(
        &street(0.0),
        40,
        |_| Input { buttons: Buttons::LEFT_WIRE, ..Input::default() },
        |sim, pose| {
            if sim.wires[0].is_attached() && sim.wires[0].age > 12 {
                let [shoulder, hand] =
                    [Bone::LeftArm, Bone::LeftHand].map(|bone| pose.joints[bone as usize].position);
                assert!((hand - shoulder).unit().dot((sim.wires[0].hook - shoulder).unit()) > 0.9);
                held += 1;
            }
        },
    );
    assert!(held > 5);
}
