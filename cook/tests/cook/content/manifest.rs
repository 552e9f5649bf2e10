use grapnel_audio::{Music, Sound};
use grapnel_hal::Device;
use grapnel_scene::Scene;
use grapnel_scene::pack::CollisionError;
use grapnel_soft::Soft;
use proptest::prelude::*;

use super::*;

const WHOLE: &str = r#"level = "art/Square.gltf"
[models]
tile = { file = "art/Square.gltf", scale = 0.5, texture_side = 64 }
[sprites]
heart = "Cœur rouge.png"
[fonts]
title = { file = "Inter.otf", size = 14, characters_from = "words.txt" }
[sounds]
ding = "loop.ogg"
[music]
theme = "loop.ogg"
[blobs]
words = "words.txt"
[values]
lives = 3
motto = "Onward"
"#;

fn cook_manifest(folder: &TempDir, text: impl AsRef<[u8]>) -> Result<Pack, String> {
    write(folder.path(), "content.toml", text);
    let own = format!("{}/", folder.path().display());
    cook(&Content::in_folder(folder.path()).manifest("content.toml")).map_err(|error| error.replace(&own, ""))
}

#[test]
fn every_kind_is_found_by_its_name() {
    let pack = cook_manifest(&sources(), WHOLE).unwrap();
    let scene = Scene::new(pack.clone(), &mut Device::new(Soft::new())).unwrap();
    assert!((scene.model("tile").unwrap().bounds().radius - 2f32.sqrt()).abs() < 0.1);
    assert!(scene.sprite("heart").is_ok() && pack.blob("font/title").is_some());
    assert_eq!(Sound::load(&pack, "ding").unwrap().format(), Music::load(&pack, "theme").unwrap().format());
    assert_eq!(pack.collision().unwrap().triangles().count(), 2);
    assert_eq!(&pack.game_blob("words").unwrap()[..], "\u{feff}Été\r\n".as_bytes());
    assert_eq!((pack.game_number("lives"), pack.game_text("motto")), (Ok(3.0), Ok("Onward")));
    assert_eq!(pack.game_number("life").unwrap_err().nearest, ["lives"]);
}

#[test]
fn a_pack_with_no_level_holds_only_what_was_asked_for() {
    let pack = cook_manifest(&sources(), "models.tile = 'art/Square.gltf'").unwrap();
    let blobs: Vec<&str> = pack.index().blobs.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(blobs, ["model/tile", "font"]);
    assert!(pack.index().textures.is_empty());
    assert_eq!(pack.collision().err(), Some(CollisionError::NoLevel));
    assert!(Scene::new(pack, &mut Device::new(Soft::new())).is_ok());
}

#[test]
fn a_manifest_as_people_save_it_gives_the_same_pack() {
    let folder = sources();
    let untidy = format!("\u{feff}{WHOLE}")
        .replace('\n', " \r\n")
        .replace("level =", "Level=")
        .replace("[models]", "[MODELS]")
        .replace("texture_side", "Texture-Side")
        .replace("\"art/Square.gltf\"", r"'ART\square.GLTF'")
        .replace("Cœur", "CŒUR");
    assert_eq!(
        cook_manifest(&folder, untidy).unwrap().bytes(),
        cook_manifest(&folder, WHOLE).unwrap().bytes()
    );
}

#[test]
fn a_mistake_names_its_line_and_the_nearest_names() {
    let folder = sources();
    let mistakes = [
        ("[models]", "[modles]", r#"2: there is no key called "modles"; the nearest are "models""#),
        ("scale", "scael", r#"3: there is no key called "scael"; the nearest are "scale""#),
        ("0.5", "'half'", "3: invalid type: string"),
        ("0.5", "0", r#"3: model "tile": its scale is not between"#),
        ("scale = 0.5", "clips = ['Walk']", r#"3: model "tile": there is no clip called "Walk""#),
        ("file = \"art/Square.gltf\", ", "", "3: it needs file ="),
        (
            "art/Square.gltf\"\n",
            "art/Sqare.gltf\"\n",
            r#"1: in art, there is no file called "Sqare.gltf"; the nearest are "Square.gltf""#,
        ),
        ("art/Square.gltf\"\n", "words.txt\"\n", "1: cannot cook words.txt: it is neither glTF"),
        ("Cœur rouge.png", r"art\face.png", "5: write a path with /"),
        ("Cœur rouge.png", "words.txt", r#"5: sprite "heart": words.txt: it is not a PNG"#),
        ("ding = \"loop.ogg\"", "ding = 'art'", r#"9: sound "ding": art: it is not a plain file"#),
        ("[sprites]", "level = 'art/Square.gltf'\n[sprites]", "4: the level goes at the top"),
        (
            "ding = \"loop.ogg\"",
            "level = 'Yard.GLB'",
            "9: the level goes at the top of the file, above [sounds]",
        ),
        ("file = \"art/Square.gltf\"", "file = Fox.glb", "a name or a text needs quotes"),
        ("ding = \"loop.ogg\"", "ding = loop.ogg", "a name or a text needs quotes"),
        ("[values]", "[Blobs]", "given twice"),
        ("lives = 3", "lives = [3]", "15: expected a number"),
        ("lives = 3", "lives =\u{a0}3", "no-break space"),
        ("lives = 3", "motto = 3", "16: duplicate key"),
        ("\"Onward\"", "“Onward”", "use straight quotes"),
    ];
    for (right, wrong, expected) in mistakes {
        let error = cook_manifest(&folder, WHOLE.replace(right, wrong)).unwrap_err();
        assert!(error.starts_with("content.toml:") && error.contains(expected), "{wrong}: {error}");
    }
    let utf16: Vec<u8> = WHOLE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(cook_manifest(&folder, utf16).unwrap_err().starts_with("content.toml: it is not UTF-8"));
}

#[test]
fn a_name_or_a_level_given_twice_is_an_error() {
    let twice = Content::new().number("lives", 1.0).text("lives", "many");
    assert_eq!(cook(&twice).unwrap_err(), r#"value "lives": another has the same name"#);
    let floor = grapnel_cook::shapes::cuboid([4.0, 1.0, 4.0]);
    assert_eq!(
        cook(&Content::new().level(floor.clone()).level(floor)).unwrap_err(),
        "a pack has only one level"
    );
}

proptest! {
    #![proptest_config(crate::importing::seeded(400))]

    #[test]
    fn a_mangled_manifest_is_read_or_refused_by_name(edits in prop::collection::vec((any::<prop::sample::Index>(), "[\\[\\]{}=,.\"'\\\\\n é0]{0,2}"), 1..4)) {
        let mut text: Vec<String> = WHOLE.chars().map(String::from).collect();
        for (place, new) in edits {
            *place.get_mut(&mut text) = new;
        }
        let folder = tempfile::tempdir().unwrap();
        if let Err(error) = cook_manifest(&folder, text.concat()) {
            prop_assert!(error.starts_with("content.toml:"), "{}", error);
        }
    }
}
