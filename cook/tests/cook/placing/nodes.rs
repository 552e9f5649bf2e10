//! Which nodes of a glTF file a model takes, and which become bones.

use base64::Engine;
use glam::{Vec3, vec3};
use grapnel_cook::{Content, Profile, model};
use grapnel_hal::Device;
use grapnel_scene::{Model, Scene};
use serde_json::json;

/// A tank of three triangles that no clip moves: a hull, its turret with an empty muzzle, and a crate beside it.
fn tank(options: model::Options) -> Result<Model, String> {
    let corners = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let data = base64::prelude::BASE64_STANDARD.encode(bytemuck::cast_slice(&corners));
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 3]}],
        "nodes": [
            {"name": "hull", "mesh": 0, "children": [1]},
            {"name": "turret", "mesh": 0, "translation": [0, 2, 0], "children": [2]},
            {"name": "muzzle", "translation": [0, 0, 3]},
            {"name": "crate", "mesh": 0, "translation": [40, 0, 0], "scale": [2, 2, 2]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": format!("data:application/octet-stream;base64,{data}")}],
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("tank.gltf"), document.to_string()).unwrap();
    let content = Content::in_folder(folder.path()).model_with("tank", "tank.gltf", options);
    let cooked = content.cook(&Profile::named("psp").unwrap(), &|_| ()).map_err(|error| error.to_string())?;
    let scene = Scene::new(cooked.pack, &mut Device::new(grapnel_soft::Soft::new())).unwrap();
    Ok(scene.model("tank").unwrap())
}

fn triangles(model: &Model) -> u32 {
    model.loads().next().unwrap().triangles
}

#[test]
fn an_empty_is_a_bone_at_the_models_scale_and_a_still_mesh_only_if_asked() {
    let plain = tank(model::Options { scale: 0.5, ..Default::default() }).unwrap();
    assert_eq!(plain.animator().bone(plain.bone("muzzle").unwrap()).translation, vec3(0.0, 1.0, 1.5));
    assert!(plain.bone("crate").is_err());
    assert!(
        tank(model::Options { bones: vec!["crate".into()], ..Default::default() })
            .unwrap()
            .bone("crate")
            .is_ok()
    );
}

#[test]
fn a_node_is_left_out_or_taken_alone_with_its_children() {
    let without = tank(model::Options { without: vec!["hull".into()], ..Default::default() }).unwrap();
    assert!(triangles(&without) == 1 && without.bounds().center.x > 40.0);
    let alone = tank(model::Options { node: Some("crate".into()), ..Default::default() }).unwrap();
    assert!(triangles(&alone) == 1 && alone.bounds().center.abs_diff_eq(Vec3::ONE.with_z(0.0), 1e-4));
    let cause = tank(model::Options { without: vec!["Turret".into()], ..Default::default() }).unwrap_err();
    assert!(cause.contains("tank.gltf") && cause.contains("the nearest are \"turret\""), "{cause}");
}
