//! Files that users of release 0.1.0 have.

use grapnel_hal::{Bytes, Device};
use grapnel_runtime::{Program, Runner, Setup};
use grapnel_scene::Pack;
use grapnel_soft::Soft;
use town_cook::TownProfile;

fn profile(text: &str) -> Result<TownProfile, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("psp.toml");
    std::fs::write(&path, text).unwrap();
    TownProfile::named(path.to_str().unwrap()).map_err(|error| error.cause)
}

#[test]
fn a_whole_profile_file_reads_as_it_did() {
    let mut expected = TownProfile::named("psp").unwrap();
    // The key is newer than the file.
    expected.device.game.sticks = None;
    assert_eq!(profile(include_str!("psp-0.1.0.toml")), Ok(expected));
}

#[test]
fn a_profile_file_changes_the_towns_values_and_the_devices() {
    let changed =
        profile("extends = 'desktop'\ntown.ornaments = false\n[models]\nplayer = 900\nlayout = 'batched24'")
            .unwrap();
    let mut expected = TownProfile::named("vita").unwrap().values;
    (expected.town.ornaments, expected.models.player) = (false, 900);
    assert_eq!(changed.values, expected);
    assert_eq!(changed.device.models, TownProfile::named("psp").unwrap().device.models);

    let cause = |line| profile(&format!("extends = 'psp'\n{line}")).unwrap_err();
    assert_eq!(cause("models.player = 5"), "models.player: 5 is not from 500 to 60000");
    assert!(cause("town.ornamnets = true").starts_with("town: unknown field `ornamnets`"));
    assert!(cause("models.playr = 900").starts_with("models: unknown field `playr`"));
}

#[test]
fn the_collision_world_that_names_saves_keeps_its_bytes() {
    let hash = blake3::hash(&town_cook::collision(1).unwrap());
    assert_eq!(hash.to_string(), "02c47757e43de9490d12dae3f0fe67b4942af2eea2186b6e7ec4569e5cfee7e6");
}

#[test]
fn a_pack_opens_in_the_game() {
    let pack = Pack::open(Bytes::copy_of(include_bytes!("../../../../../../cook/tests/cook/format-1.pack")))
        .unwrap();
    let mut device = Device::new(Soft::new());
    let mut game = Runner::new(Program::of::<town::Town>(), pack, &mut device, Setup::default()).unwrap();
    let list = game.draw(&mut device).unwrap();
    assert!(device.submit(list).unwrap().triangles > 100);
}
