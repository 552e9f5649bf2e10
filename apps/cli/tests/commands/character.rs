//! `grapnel character`.

#[path = "../../../../cook/tests/cook/character/drawing.rs"]
#[allow(dead_code, reason = "the cooker's tests use the rest")]
mod drawing;

use self::drawing::{Person, wall};
use crate::{expect, grapnel};

#[test]
fn a_photo_becomes_a_figure_that_plays_on_a_psp() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    Person::USUAL.on(wall()).save(folder.join("ada.png")).unwrap();
    wall().save(folder.join("wall.preview.png")).unwrap();
    let runs = [
        ("character ada.png --out ada.glb", 0, "ada.preview.png: its preview"),
        ("cook ada.glb --profile psp --out ada.pack", 0, "ada.glb for psp"),
        ("character ada.png --prop --out doll.glb", 0, "doll.glb: "),
        ("character ada.png --clips doll.glb --out no.glb", 2, "clips of doll.glb: it has no clips"),
        ("character ada.pack --out no.glb", 2, "cannot read ada.pack: it is not a JPEG, PNG or WebP"),
        ("character wall.preview.png --out wall.glb", 2, "which this command reads"),
        ("character wall.preview.png --out no.glb", 2, "there is no figure"),
    ];
    expect(folder, &runs);
    assert!(!folder.join("no.glb").exists() && image::open(folder.join("no.preview.png")).is_ok());

    let (status, text) = grapnel(folder, "character ada.png --clips ada.glb --out again.glb --json");
    let result: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert!(status == 0 && result["overlap"].as_f64().unwrap() > 0.9 && result["clips"][1]["name"] == "Walk");
}
