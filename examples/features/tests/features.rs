//! Every example runs, on a desktop's profile and on a handheld's.

use std::collections::HashSet;
use std::process::Command;

const EXAMPLES: [&str; 9] = [
    env!("CARGO_BIN_EXE_animation"),
    env!("CARGO_BIN_EXE_cube"),
    env!("CARGO_BIN_EXE_doors"),
    env!("CARGO_BIN_EXE_effects"),
    env!("CARGO_BIN_EXE_looks"),
    env!("CARGO_BIN_EXE_menu"),
    env!("CARGO_BIN_EXE_sound"),
    env!("CARGO_BIN_EXE_split_screen"),
    env!("CARGO_BIN_EXE_text"),
];

#[test]
fn each_draws_a_picture_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shot.png");
    let mut pictures = HashSet::new();
    for example in EXAMPLES {
        for (profile, backend) in [("desktop", "soft"), ("psp", "ge")] {
            let arguments = ["shot", "--tick", "60", "--profile", profile, "--backend", backend, "--out"];
            let output = Command::new(example).args(arguments).arg(&path).output().unwrap();
            assert!(output.status.success(), "{example}: {}", String::from_utf8_lossy(&output.stderr));
            let picture = image::open(&path).unwrap().into_rgb8();
            let colors: HashSet<_> = picture.pixels().collect();
            assert!(colors.len() >= 4, "{example} is blank on {profile}");
            assert!(pictures.insert(picture.into_raw()));
        }
    }
}

#[test]
fn the_cube_takes_at_most_25_lines() {
    assert!(include_str!("../src/bin/cube.rs").lines().count() <= 25);
}

#[test]
fn a_character_with_no_glyph_is_named_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_text"));
    let output =
        command.args(["shot", "--frames", "3", "--out"]).arg(folder.path().join("a.gif")).output().unwrap();
    assert_eq!(String::from_utf8(output.stderr).unwrap().matches("no font has '巨' (U+5DE8)").count(), 1);
}
