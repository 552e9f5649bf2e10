//! Budgets, the cache, and packs from earlier releases.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use glam::Vec3;
use grapnel_cook::cache::Cache;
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
fn the_cache_cooks_once_mends_damage_and_forgets_the_oldest() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache { folder: folder.path().into() };
    let cooks = |key| {
        let mut cooked = false;
        let cook = || {
            cooked = true;
            Ok(hamlet::PACK.clone())
        };
        assert_eq!(cache.find(key, cook).unwrap().pack.bytes(), hamlet::PACK.bytes());
        cooked
    };
    assert_eq!([cooks("a"), cooks("a")], [true, false]);
    fs::write(folder.path().join("grapnel-cooked-a.pack"), "GRAPPACK").unwrap();
    assert_eq!([cooks("a"), cooks("a")], [true, false]);

    for name in ["grapnel-cooked-old.pack", "someone-elses.pack"] {
        let file = File::create(folder.path().join(name)).unwrap();
        file.set_len(500_000_000).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    }
    assert!(cooks("b"));
    let mut names: Vec<_> =
        fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["grapnel-cooked-a.pack", "grapnel-cooked-b.pack", "someone-elses.pack"]);
}

#[test]
fn a_cache_that_cannot_be_written_still_gives_the_pack() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let found = Cache { folder: file.path().join("under") }.find("a", || Ok(hamlet::PACK.clone())).unwrap();
    assert!(found.not_kept.is_some());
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
