//! Budgets and packs from earlier releases.

use glam::Vec3;
use grapnel_hal::{Bytes, Color, Device};
use grapnel_scene::{Camera, Pack, Scene};
use grapnel_soft::Soft;

use crate::{frame, hamlet, picture};

#[test]
fn a_pack_over_its_budget_fails_with_the_figure_and_the_limit() {
    let (mut profile, len) = (hamlet::profile(), hamlet::PACK.bytes().len());
    profile.limits.pack_bytes = len as u32 - 1;
    let error = hamlet::cooked(&profile, hamlet::whole_world()).err().unwrap().to_string();
    assert!(error.contains(&format!("is {len}, over the limit of {}", len - 1)), "{error}");
}

#[test]
fn a_faulty_world_is_named_and_an_empty_one_cooks() {
    let mut world = hamlet::plain_world();
    world.patches[3].vertices[0].position.x = f32::NAN;
    let error = hamlet::cooked(&hamlet::profile(), world.clone()).err().unwrap().to_string();
    assert!(error.contains("patch 3 has a vertex"), "{error}");
    world.patches.clear();
    assert!(hamlet::cooked(&hamlet::profile(), world).unwrap().pack.tree().nodes.is_empty());
}

/// A red triangle, as release 0.1.0 cooked it.
#[test]
fn a_pack_from_the_first_release_opens_and_draws() {
    let pack = Pack::open(Bytes::copy_of(include_bytes!("format-1.pack"))).unwrap();
    let mut device = Device::new(Soft::new());
    let mut scene = Scene::new(pack, &mut device).unwrap();
    let camera = Camera::look_at(Vec3::new(1.0, 1.0, 6.0), Vec3::new(1.0, 1.0, 0.0), 1.0);
    let Color { r, g, b, .. } = picture(&mut device, &frame(&mut scene, camera))[(240, 136)];
    assert!(r > 100 && g < 20 && b < 20, "{r} {g} {b}");
}
