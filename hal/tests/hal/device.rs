//! Validation, handles and the grouping of a list.

use grapnel_hal::glam::Vec3;
use grapnel_hal::*;

use crate::{SIZE, every_command, triangle};

fn core_device() -> Device<Recorder> {
    Device::new(Recorder::like(&Capabilities::core("test")))
}

macro_rules! command {
    ($list:ident[$index:literal] as $kind:ident) => {
        match &mut $list.commands[$index] {
            Command::$kind(inner) => inner,
            other => panic!("unexpected {other:?}"),
        }
    };
}

#[test]
fn each_error_names_the_command_its_index_and_the_rule() {
    type Damage = fn(&mut CommandList);
    let cases: &[(Damage, &str)] = &[
        (|l| _ = l.commands.remove(0), "command 0 (view): out of order"),
        (|l| _ = l.commands.remove(1), "command 1 (cells): out of order"),
        (|l| l.commands.swap(4, 5), "command 5 (geometry): out of order"),
        (|l| l.post(Post::default()), "command 7 (post): out of order"),
        (|l| l.target(Target::new(SIZE, Color::BLACK)), "command 7 (target): the Main screen is already"),
        (|l| command!(l[0] as Target).size.width = 0, "command 0 (target): the size is out of range"),
        (|l| command!(l[0] as Target).size.width = 321, "the width is 321, over the backend's limit of 320"),
        (|l| command!(l[0] as Target).multisample = true, "the backend lacks MULTISAMPLE"),
        (|l| command!(l[1] as View).viewport.x = u32::MAX, "command 1 (view): the viewport"),
        (|l| command!(l[1] as View).depth.near = 0.0, "near is out of range"),
        (|l| command!(l[1] as View).depth.slice = [0.6, 0.5], "the depth slice is out of range"),
        (|l| command!(l[2] as Draw).material.mip_bias = f32::NAN, "command 2 (cells): mip_bias"),
        (|l| l.ranges[0].first = 3, "command 2 (cells): 6 indices are needed and there are 3"),
        (|l| l.ranges[0].count = 2, "a range must be whole triangles"),
        (|l| l.bones.truncate(2), "command 3 (skinned): 3 bones are needed and there are 2"),
        (|l| l.bones[1].translation.x = f32::INFINITY, "command 3 (skinned): a bone is out of range"),
        (|l| l.indices[2] = 3, "command 4 (geometry): 4 vertices are needed and there are 3"),
        (|l| l.vertices[0].position.y = f32::NAN, "command 4 (geometry): a vertex is out of range"),
        (|l| command!(l[5] as Post).bloom = 1.0, "command 5 (post): the backend lacks BLOOM"),
        (|l| command!(l[6] as Quads).scissor.height = 241, "command 6 (quads): the scissor"),
    ];
    let mut device = core_device();
    let valid = every_command(&mut device);
    let calls = device.backend().capture.steps.len();
    for (damage, words) in cases {
        let mut list = valid.clone();
        damage(&mut list);
        let error = device.submit(&list).unwrap_err();
        assert!(error.to_string().contains(words), "{error} should say {words}");
        assert_eq!(error.is_unsupported(), words.contains("the backend"), "{error}");
    }
    assert_eq!(device.backend().capture.steps.len(), calls, "an invalid list reached the backend");
}

#[test]
fn every_prefix_of_a_valid_list_is_valid() {
    let mut device = core_device();
    let mut list = every_command(&mut device);
    loop {
        device.submit(&list).unwrap();
        if list.commands.pop().is_none() {
            break;
        }
    }
    assert_eq!(device.backend().capture.lists().count(), 8);
}

#[test]
fn a_handle_stays_dead_when_its_slot_is_reused() {
    let mut device = core_device();
    let mut list = every_command(&mut device);
    let old = *list.commands[2].mesh_mut().unwrap();
    device.destroy_mesh(old).unwrap();
    let new = device.create_mesh(triangle(VertexLayout::Static16)).unwrap();
    assert_eq!(old.slot(), new.slot());
    assert!(matches!(
        device.submit(&list),
        Err(Error::Command { index: 2, rule: Rule::DeadHandle("mesh"), .. })
    ));
    assert!(device.destroy_mesh(old).is_err());
    assert!(device.mesh(new).is_some());
}

#[test]
fn a_new_backend_gets_the_live_resources() {
    let mut device = core_device();
    let list = every_command(&mut device);
    device.replace_backend(Recorder::default()).unwrap();
    device.submit(&list).unwrap();
    assert_eq!(device.backend().capture, device.capture(&list).unwrap());
}

#[test]
fn passes_group_draws_under_their_views() {
    let mut list = every_command(&mut core_device());
    list.target(Target { screen: Screen::Second, ..Target::new(SIZE, Color::BLACK) });
    list.commands.extend_from_within(1..3);
    list.commands.extend_from_within(1..2);
    list.post(Post { bloom: 1.0, ..Post::default() });
    let shape = |pass: Pass| {
        let draws: Vec<_> = pass.views().map(|(_, draws)| draws.count()).collect();
        (draws, pass.post.is_some(), pass.quads().map(|quads| quads.geometry.indices.count).collect())
    };
    let expected = [(vec![3], false, vec![12]), (vec![1, 0], true, vec![])];
    assert_eq!(list.passes().map(shape).collect::<Vec<_>>(), expected);
}

#[test]
fn projections_put_the_frustum_corners_on_the_clip_box() {
    let view =
        View::perspective(SIZE, View::look_at(Vec3::X, Vec3::X * 2.0), 1.2, DepthRange::new(2.0, 10.0));
    let half = view.lens.half_extent;
    let top_right = |depth: f32| Vec3::new(1.0 + depth, half.y * depth, half.x * depth);
    let pixels = View::overlay(SIZE).clip_from_world();
    for (clip, expected) in [
        (view.clip_from_world().project_point3(top_right(2.0)), Vec3::new(1.0, 1.0, 0.0)),
        (view.clip_from_world().project_point3(top_right(10.0)), Vec3::ONE),
        (pixels.project_point3(Vec3::ZERO), Vec3::new(-1.0, 1.0, 0.5)),
        (pixels.project_point3(Vec3::new(320.0, 240.0, 1.0)), Vec3::new(1.0, -1.0, 1.0)),
    ] {
        assert!(clip.abs_diff_eq(expected, 1e-5), "{clip} should be {expected}");
    }
}

#[test]
fn shared_bytes_are_writable_only_when_nothing_else_holds_them() {
    let mut bytes = Bytes::zeroed(20);
    let part = bytes.slice(4..8);
    assert!(bytes.get_mut().is_none());
    drop(part);
    bytes.get_mut().unwrap()[5] = 9;
    assert_eq!(*bytes.slice(4..8).slice(1..3), [9, 0]);
    assert!(bytes.get(4..21).is_none());
}
