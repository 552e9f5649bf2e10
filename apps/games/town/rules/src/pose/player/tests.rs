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
    let ankle = Proportions::PLAYER.at_rest(Bone::LeftFoot).y * PLAYER_HEIGHT;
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

#[test]
fn any_play_keeps_the_body_whole_and_moves_it_without_jumps() {
    let input = |tick: u32| {
        let bits = math::scramble(tick / 37);
        // One press in four may cut or dive, so that the other stances get their turn.
        let buttons = Buttons::from_bits_truncate(bits as u8 & if bits >> 30 == 0 { 0xff } else { 0x07 });
        let buttons = if tick % 1_000 > 600 { Buttons::empty() } else { buttons };
        let stick = if tick % 1_000 > 900 { [0; 2] } else { [(bits >> 8) as i8, (bits >> 16) as i8] };
        Input { buttons, stick, look: [20, 0] }
    };
    let (mut motions, mut before) = (0u8, None::<[Vec3; BONES]>);
    play(&street(0.0), 20_000, input, |sim, pose| {
        motions |= 1 << sim.player.motion as u8;
        let around = pose.joints.map(|joint| joint.position - sim.player.position);
        assert!(pose.joints.iter().all(|joint| (joint.rotation.length() - 1.0).abs() < 1e-3));
        assert!(around.iter().all(|point| point.length() < 1.7));
        assert!(pose.cloak.points.as_flattened().iter().all(|point| point.length() < 1.2));
        assert!(pose.ropes.iter().flat_map(|rope| rope.points).all(|point| point.length() < 500.0));
        let most = if pose.swing.is_some() { 0.9 } else { 0.5 };
        for (now, then) in around.iter().zip(before.replace(around).unwrap_or(around)) {
            assert!(now.distance(then) < most, "{} m at tick {}", now.distance(then), sim.ticks);
        }
    });
    assert_eq!(motions, 0xff, "some stance was never reached");
}
