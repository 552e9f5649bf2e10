use std::fs;
use std::path::Path;

use grapnel_runtime::prelude::*;

use super::*;
use crate::pack_source::ContentSource;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Idle;

impl App for Idle {
    const INFO: Info = Info::new("idle", "Idle");

    fn new(_: &mut Host) -> Result<Self> {
        Ok(Self)
    }

    fn tick(&mut self, _: &mut Host, _: &Input) {}

    fn draw(&mut self, _: &mut Host, _: &mut CommandList, _: f32) -> Result<()> {
        Ok(())
    }
}

fn save_by_rename(path: &Path, text: &str) {
    let draft = path.with_extension("draft");
    fs::write(&draft, text).unwrap();
    fs::rename(draft, path).unwrap();
}

#[test]
fn each_edit_gives_a_new_pack_or_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let [manifest, notes, profile] =
        ["content.toml", "notes.txt", "mine.toml"].map(|name| folder.path().join(name));
    fs::write(&manifest, "[blobs]\nnotes = 'notes.txt'").unwrap();
    fs::write(&notes, "one").unwrap();
    fs::write(&profile, "extends = 'psp'").unwrap();
    let mut source =
        ContentSource::new(&crate::game!(Idle), Default::default(), profile.to_str().unwrap(), Vec::new());
    source.use_manifest_if_present(manifest.clone());
    let (first, reloader) = Reloader::start(source.into()).unwrap();
    let next = || reloader.outcomes.recv_timeout(PATIENCE).unwrap();
    let cause = || format!("{:#}", next().err().unwrap());
    let text = |pack: Pack| pack.game_blob("notes").unwrap().to_vec();
    assert_eq!(text(first), b"one");

    save_by_rename(&notes, "second");
    assert_eq!(text(next().unwrap()), b"second");
    save_by_rename(&manifest, "[blobs]\nnotes = 'later.t");
    assert!(cause().contains("content.toml:2"));
    save_by_rename(&manifest, "[blobs]\nnotes = 'later.txt'");
    assert!(cause().contains("later.txt"));
    save_by_rename(&folder.path().join("later.txt"), "third");
    assert_eq!(text(next().unwrap()), b"third");

    let backup = folder.path().join("backup");
    fs::rename(&manifest, &backup).unwrap();
    assert!(cause().contains("content.toml"));
    fs::rename(&backup, &manifest).unwrap();
    assert_eq!(text(next().unwrap()), b"third");

    save_by_rename(&profile, "extends = 'pps'");
    assert!(cause().contains("mine.toml"));
    save_by_rename(&profile, "extends = 'psp'\ngame.sound_rate = 44100");
    assert_eq!(grapnel_runtime::sound_rate(&next().unwrap()), 44_100);
}
