//! Where a level starts.

use glam::{Vec3, vec3};
use grapnel_sim::math::facing;
use grapnel_sim::world::Stand;

use super::*;

type Triangles = Vec<[Vec3; 3]>;

/// A box with its faces outward.
fn block(low: [f32; 3], high: [f32; 3]) -> Triangles {
    let corner = |bits: usize| Vec3::from_array([0, 1, 2].map(|axis| [low, high][bits >> axis & 1][axis]));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)]).collect()
}

fn inside_out(triangles: Triangles) -> Triangles {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

fn floor() -> Triangles {
    block([-15.0, -1.0, -15.0], [15.0, 0.0, 15.0])
}

/// The spawn of a level with these empties, and what is said about it.
fn start(parts: &[Triangles], empties: &[(&str, [f32; 3])]) -> (Stand, String) {
    let triangles = parts.concat();
    let mut document = showing(json!({"attributes": {"POSITION": 0}}));
    add_accessor(&mut document, bytemuck::cast_slice(&triangles), 5126, triangles.len() * 3, "VEC3");
    for (name, position) in empties {
        let node = push(&mut document["nodes"], json!({"name": name, "translation": position}));
        push(&mut document["scenes"][0]["nodes"], json!(node));
    }
    let (world, notes) = read_document(&document).unwrap();
    (world.spawn, notes)
}

#[test]
fn a_numbered_spawn_is_taken_and_several_are_explained() {
    let (stand, notes) = start(&[floor()], &[("spawner", [1.0; 3]), ("Spawn.001", [8.0, 0.0, 5.0])]);
    assert_eq!((stand.position, &notes[..]), (vec3(8.0, 0.0, 5.0), ""));
    for (names, first) in
        [(["spawn.001", "spawn"], "\"spawn\""), (["spawn.010", "spawn.002"], "\"spawn.002\"")]
    {
        let (stand, notes) = start(&[floor()], &[(names[0], [1.0; 3]), (names[1], [2.0; 3])]);
        assert_eq!(stand.position, Vec3::splat(2.0));
        assert!(notes.contains("2 spawns") && notes.contains(first), "{notes}");
    }
}

#[test]
fn a_spawn_over_nothing_or_in_a_wall_is_named() {
    let level = [floor(), block([4.0, 0.0, -15.0], [6.0, 3.0, 15.0])];
    let said = |position| start(&level, &[("spawn", position)]).1;
    for position in [[0.0, 0.0, 30.0], [0.0, -9.0, 0.0]] {
        assert!(said(position).contains("nothing solid under it"), "{position:?}");
    }
    for position in [[5.0, 0.0, 0.0], [4.0, 0.0, 0.0]] {
        assert!(said(position).contains("inside a wall"), "{position:?}");
    }
    for position in [[0.0, -0.05, 0.0], [0.0, 20.0, 0.0], [3.5, 0.0, 0.0], [5.0, 3.0, 0.0]] {
        assert_eq!(said(position), "", "{position:?}");
    }
    let room = block([-5.0, 0.0, -5.0], [5.0, 3.0, 5.0]);
    assert_eq!(start(&[room], &[("spawn", [4.0, 0.0, 0.0])]).1, "");
}

#[test]
fn an_automatic_spawn_faces_open_space() {
    let (stand, _) = start(&[floor(), block([-15.0, 0.0, -2.0], [15.0, 3.0, -1.5])], &[]);
    assert!(stand.position.abs_diff_eq(Vec3::ZERO, 0.01) && facing(stand.yaw).z > -0.3, "{stand:?}");

    let (stand, _) = start(&[floor(), block([-3.0, 0.0, -3.0], [3.0, 6.0, 3.0])], &[]);
    let is_outside =
        |metres: u8| (stand.position + facing(stand.yaw) * f32::from(metres)).abs().max_element() > 3.0;
    assert!(stand.position.y.abs() < 0.01 && (0..6).all(is_outside), "{stand:?}");
}

#[test]
fn an_automatic_spawn_is_under_a_roof_but_not_under_the_ground() {
    let roof = block([-15.0, 4.0, -15.0], [15.0, 4.3, 15.0]);
    let room = inside_out(block([-15.0, 0.0, -15.0], [15.0, 4.0, 15.0]));
    let sheet = |height: f32| {
        floor()[6..8].iter().map(|corners| corners.map(|corner| corner.with_y(height))).collect()
    };
    for (index, level) in [
        vec![floor(), roof.clone()],
        vec![room.clone()],
        vec![room, roof],
        vec![floor(), sheet(4.0), block([12.0, 0.0, -15.0], [15.0, 4.0, 15.0])],
        vec![sheet(0.0), sheet(-5.0)],
    ]
    .iter()
    .enumerate()
    {
        let (stand, _) = start(level, &[]);
        assert!(stand.position.y.abs() < 0.01, "level {index}: {stand:?}");
    }
}
