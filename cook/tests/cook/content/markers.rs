use std::f32::consts::FRAC_PI_2;

use glam::{Vec3, vec3};
use grapnel_cook::content::LevelOptions;
use grapnel_hal::Device;
use grapnel_scene::Scene;
use grapnel_soft::Soft;
use serde_json::json;

use super::*;
use crate::importing::maps::{map_with, miptex};

#[test]
fn empties_arrive_in_world_metres_with_their_properties() {
    let folder = tempfile::tempdir().unwrap();
    let (mut document, _) = square();
    let quarter_turn = [0.0, 0.5f32.sqrt(), 0.0, 0.5f32.sqrt()];
    document["scenes"][0]["nodes"] = json!([0, 1, 3]);
    document["nodes"] = json!([
        {"name": "Floor", "mesh": 0},
        {"name": "Group", "translation": [10, 0, 0], "rotation": quarter_turn, "children": [2]},
        {"name": "Coin.001", "translation": [0, 1, -2], "extras": {"worth": 5, "spins": true, "tint": [1, 0.5, 0]}},
        {"name": "Way out", "scale": [0, 0, 0], "extras": {"class": "door", "to": "cellar"}},
    ]);
    write(folder.path(), "level.gltf", document.to_string());
    let options = LevelOptions { scale: Some(2.0), ..LevelOptions::default() };
    let markers = cook(&Content::in_folder(folder.path()).level_with("level.gltf", options))
        .unwrap()
        .markers()
        .unwrap();

    assert_eq!(markers.len(), 3);
    let coin = markers.find("coin").unwrap();
    assert!(coin.position.abs_diff_eq(vec3(16.0, 2.0, 0.0), 1e-4), "{coin:?}");
    assert!((coin.yaw() - FRAC_PI_2).abs() < 1e-4 && coin.scale.abs_diff_eq(Vec3::splat(2.0), 1e-4));
    assert_eq!((coin.number("worth"), coin.vector("tint")), (Some(5.0), Some(vec3(1.0, 0.5, 0.0))));
    assert!(coin.flag("spins") && !coin.flag("floats"));
    let door = markers.find("door").unwrap();
    assert_eq!((door.name.as_str(), door.text("to")), ("Way out", Some("cellar")));
    assert!(door.transform().is_finite());
    assert_eq!(markers.named("coins").err().unwrap().nearest[0], "Coin");
}

/// Each brush entity is a copy of the floor, which is 2 m square.
const ENTITIES: &str = r#"
    {"classname" "light" "origin" "32 64 96" "angles" "30 180 0" "light" "200"}
    {"classname" "func_door" "targetname" "gate" "model" "*1" "origin" "0 0 64" "angle" "90"}
    {"classname" "trigger_once" "target" "gate" "model" "*1"}
    {"classname" "func_wall" "model" "*1" "origin" "0 0 128"}"#;

fn cook_map(whole: bool) -> Pack {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "room.bsp", map_with(30, &[miptex("floor", Some(1))], ENTITIES));
    let options = LevelOptions { whole, ..LevelOptions::default() };
    cook(&Content::in_folder(folder.path()).level_with("room.bsp", options)).unwrap()
}

fn level_triangles(pack: &Pack) -> u32 {
    let meshes = pack.index().meshes.iter();
    let cells = meshes.filter(|mesh| matches!(mesh.role, grapnel_scene::pack::Role::Cells { .. }));
    cells.map(|mesh| mesh.triangle_count).sum()
}

#[test]
fn entities_arrive_facing_their_angles() {
    let markers = cook_map(false).markers().unwrap();
    let light = markers.find("light").unwrap();
    assert_eq!((light.position, light.number("light")), (vec3(1.0, 3.0, -2.0), Some(200.0)));
    assert!((light.rotation * Vec3::NEG_Z).abs_diff_eq(vec3(-(0.75f32.sqrt()), -0.5, 0.0), 1e-5));
    assert_eq!(markers.find("info_player_start").unwrap().yaw(), 0.0);
}

#[test]
fn a_door_is_a_model_with_a_shape_and_a_trigger_only_a_shape() {
    let pack = cook_map(false);
    let markers = pack.markers().unwrap();
    let scene = Scene::new(pack.clone(), &mut Device::new(Soft::new())).unwrap();

    let door = markers.find("gate").unwrap();
    let brush = door.brush.as_ref().unwrap();
    assert_eq!((door.position, door.yaw(), brush.is_solid), (vec3(0.0, 2.0, 0.0), 0.0, true));
    let model = scene.model(door.model().unwrap()).unwrap();
    assert!(model.bounds().center.abs_diff_eq(vec3(1.0, 0.0, -1.0), 0.01));
    let hit = pack.brush_collision(&brush.name).unwrap().ray(vec3(1.0, 3.0, -0.5), Vec3::NEG_Y, 9.0);
    assert_eq!(hit.unwrap().distance, 3.0);

    let trigger = markers.find("trigger_once").unwrap();
    let brush = trigger.brush.as_ref().unwrap();
    assert_eq!((trigger.position, trigger.model(), brush.is_solid), (vec3(1.0, 0.0, -1.0), None, false));
    assert_eq!(brush.bounds, [vec3(-1.0, 0.0, -1.0), vec3(1.0, 0.0, 1.0)]);

    assert_eq!(markers.find("func_wall").unwrap().brush, None);
    assert_eq!((level_triangles(&pack), pack.collision().unwrap().triangles().count()), (8, 4));
}

#[test]
fn a_whole_map_keeps_its_door_in_the_level() {
    let pack = cook_map(true);
    assert_eq!(level_triangles(&pack), 12);
    assert!(pack.markers().unwrap().iter().all(|marker| marker.model().is_none()));
}
