use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use grapnel_cook::Inputs;
use grapnel_cook::cache::Cache;
use grapnel_cook::shapes::{checker, cuboid};
use grapnel_scene::pack::Tier;

use super::*;
use crate::importing::maps::{map, miptex};

struct Rig {
    cache: Cache,
    /// Of the last call.
    inputs: Inputs,
    notes: Vec<String>,
    _folder: TempDir,
}

impl Rig {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            cache: Cache { folder: folder.path().into() },
            inputs: Inputs::default(),
            notes: Vec::new(),
            _folder: folder,
        }
    }

    /// Whether the content had to be cooked.
    fn cooks_for(&mut self, profile: &Profile, content: &Content) -> bool {
        let cooked = AtomicBool::new(false);
        self.inputs = Inputs::default();
        let found =
            self.cache.get(content, profile, &self.inputs, &|_| cooked.store(true, Ordering::Relaxed));
        self.notes = found.unwrap().notes;
        assert!(!self.inputs.have_changed());
        cooked.into_inner()
    }

    fn cooks(&mut self, content: &Content) -> bool {
        self.cooks_for(&psp(), content)
    }

    fn names(&self) -> Vec<String> {
        let files = fs::read_dir(&self.cache.folder).unwrap();
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
    }
}

#[test]
fn a_change_to_any_file_that_was_read_is_seen_and_cooked() {
    let (mut rig, folder) = (Rig::new(), sources());
    write(folder.path(), "content.toml", "models.tile = 'art/Square.gltf'");
    let content = Content::in_folder(folder.path()).manifest("content.toml");
    assert_eq!([rig.cooks(&content), rig.cooks(&content)], [true, false]);
    let files = ["art/Square.gltf", "art/square.bin", "content.toml"].map(|name| folder.path().join(name));
    assert_eq!(rig.inputs.files(), files);

    write(folder.path(), "words.txt", "unused");
    assert!(!rig.inputs.have_changed());
    for file in files {
        fs::write(&file, [fs::read(&file).unwrap(), b" ".to_vec()].concat()).unwrap();
        assert!(rig.inputs.have_changed());
        assert_eq!([rig.cooks(&content), rig.cooks(&content)], [true, false], "{file:?}");
    }
    assert_eq!(rig.names().len(), 1);
}

#[test]
fn a_file_that_was_sought_counts_when_it_appears() {
    let (mut rig, folder) = (Rig::new(), tempfile::tempdir().unwrap());
    write(folder.path(), "maps/room.bsp", map(29, &[miptex("floor", Some(1))]));
    let content = Content::in_folder(folder.path()).level("maps/room.bsp");
    let error = rig.cache.get(&content, &psp(), &rig.inputs, &|_| ()).err().unwrap().to_string();
    assert!(error.contains("palette.lmp") && error.contains("the option `search`"), "{error}");
    assert!(!rig.inputs.have_changed());

    for name in ["gfx/palette.lmp", "maps/ROOM.lit", "maps/palette.lmp"] {
        write(folder.path(), name, [7; 768]);
        assert!(rig.inputs.have_changed(), "{name}");
        assert_eq!([rig.cooks(&content), rig.cooks(&content)], [true, false], "{name}");
    }
    assert!(rig.notes.concat().contains("ROOM.lit is not this map's"), "{:?}", rig.notes);
}

#[test]
fn all_that_is_made_in_code_and_the_profile_are_in_the_key() {
    let cube = || cuboid([1.0; 3]);
    let contents = [
        cube(),
        cube().color(0x123456),
        cube().at([1e-7, 0.0, 0.0]),
        cube().texture(checker(0, 1)),
        cube().texture(checker(0, 2)),
    ]
    .map(|cube| Content::new().model("cube", cube));
    let blob = |byte| Content::new().blob("bytes", vec![0, byte]);
    let mut rig = Rig::new();
    for content in contents.iter().chain(&[blob(1), blob(2)]) {
        assert_eq!([rig.cooks(content), rig.cooks(content)], [true, false]);
    }
    let mut other = psp();
    other.textures.side /= 2;
    assert!(rig.cooks_for(&other, &contents[0]));
}

#[test]
fn generated_content_is_made_only_for_a_new_key() {
    let mut rig = Rig::new();
    assert!(rig.cooks(&Content::new().generated("a", |_| Content::new().number("n", 1.0))));
    assert!(!rig.cooks(&Content::new().generated("a", |_| panic!("it is in the cache"))));
    assert!(rig.cooks(&Content::new().generated("b", |_| Content::new())));
}

#[test]
fn the_cache_mends_damage_and_forgets_the_oldest() {
    let (mut rig, content) = (Rig::new(), Content::new());
    rig.cooks(&content);
    let path = rig.cache.folder.join(&rig.names()[0]);
    let whole = fs::read(&path).unwrap();
    for damaged in
        [&[][..], &[255; 9], &whole[..whole.len() - 1], &[&whole[..whole.len() - 1], &[1]].concat()]
    {
        fs::write(&path, damaged).unwrap();
        assert_eq!([rig.cooks(&content), rig.cooks(&content)], [true, false]);
    }

    for name in ["grapnel-cooked-old.cooked", "someone-elses.cooked"] {
        let file = File::create(rig.cache.folder.join(name)).unwrap();
        file.set_len(500_000_000).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    }
    assert!(rig.cooks(&Content::new().number("n", 1.0)));
    let names = rig.names();
    assert!(names.len() == 3 && path.exists() && names.contains(&"someone-elses.cooked".into()), "{names:?}");
}

#[test]
fn a_cache_that_cannot_be_written_still_gives_the_pack() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let cache = Cache { folder: file.path().join("under") };
    assert!(cache.get(&Content::new(), &psp(), &Inputs::default(), &|_| ()).unwrap().not_kept.is_some());
}

#[test]
fn an_edit_to_a_patch_cooks_nothing_else_and_keeps_every_rule_of_a_whole_cook() {
    let (mut rig, folder) = (Rig::new(), tempfile::tempdir().unwrap());
    let script = folder.path().join("rules.lua");
    let inner = Content::new().number("map", 1.0);
    let base = Content::new().level(cuboid([9.0, 1.0, 9.0])).number("lives", 3.0).pack("inner", inner);
    let patch = Content::new().blob("rules", script.as_path()).warning("it is a mod");
    let patched = base.clone().patch(patch).option("bots", Some(2));
    for (text, cooks) in [("first", true), ("the second", false)] {
        fs::write(&script, text).unwrap();
        assert_eq!(rig.cooks(&patched), cooks);
        assert!(rig.inputs.files().contains(&script) && rig.notes.contains(&"it is a mod".into()));
    }

    let get = |content: &Content| {
        rig.cache.get(content, &psp(), &Inputs::default(), &|_| ()).map(|found| found.pack)
    };
    let (pack, whole) = (get(&patched).unwrap(), patched.cook(&psp(), &|_| ()).unwrap().pack);
    assert_eq!(&pack.game_blob("rules").unwrap()[..], b"the second");
    assert_eq!((pack.game_text("--bots"), pack.game_number("lives")), (Ok("2"), Ok(3.0)));
    let streamed = |pack: &Pack| pack.bytes().len() - pack.header().len_through(Tier::Coarse);
    assert!(streamed(&pack) > 0 && streamed(&pack) == streamed(&whole));
    for (name, _) in &whole.index().blobs {
        assert_eq!(pack.blob_checksum(name), whole.blob_checksum(name), "{name}");
    }

    let twice = get(&base.clone().patch(Content::new().number("lives", 4.0)));
    assert!(twice.unwrap_err().to_string().contains("another has the same name"));
    let large = get(&base.size_limit(1 << 20).patch(Content::new().blob("large", vec![0; 1 << 20])));
    assert!(large.unwrap_err().to_string().contains("limits.pack_bytes"));
}
