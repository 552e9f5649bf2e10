//! glTF files made here.

use std::fs;

use base64::Engine;
use glam::{Vec3, vec3};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

/// A red square that faces +Z, 4 m a side, as a strip, with a clip that slides node 1 if that exists.
fn square() -> (Value, Vec<u8>) {
    let corners = [0.0f32, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 4.0, 0.0, 4.0, 4.0, 0.0];
    let bytes = bytemuck::cast_slice(&[&corners[..], &[0.0, 1.0]].concat()).to_vec();
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes));
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 2, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 56}],
        "buffers": [{"uri": uri}],
    });
    (document, bytes)
}

fn read_changed(change: impl FnOnce(&mut Value)) -> Result<(ir::World, String), String> {
    let (folder, (mut document, _)) = (tempfile::tempdir().unwrap(), square());
    change(&mut document);
    let path = folder.path().join("model.gltf");
    fs::write(&path, format!("\u{FEFF}{document}")).unwrap();
    read(&path, &Options::default())
}

#[test]
fn a_mirrored_strip_still_faces_outward() {
    let (world, _) = read_changed(|document| document["nodes"][0]["scale"] = json!([-1, 1, 1])).unwrap();
    assert_eq!(world.collision.len(), 2);
    for [a, b, c] in world.collision {
        assert_eq!((b - a).cross(c - a), vec3(0.0, 0.0, 16.0));
        assert!(a.max(b).max(c).x <= 0.0);
    }
    assert!(
        world
            .patches
            .iter()
            .flat_map(|patch| &patch.vertices)
            .all(|vertex| vertex.normal.abs_diff_eq(Vec3::Z, 1e-5))
    );
}

#[test]
fn what_is_not_drawn_is_named() {
    let (_, notes) = read_changed(|document| {
        document["extensionsUsed"] = json!(["KHR_materials_sheen"]);
        document["meshes"][0]["primitives"].as_array_mut().unwrap().push(json!({"mode": 1}));
    })
    .unwrap();
    assert!(notes.contains("KHR_materials_sheen") && notes.contains("lines of mesh 0"), "{notes}");
}

#[test]
fn faults_are_named() {
    let faults = [
        ("/nodes/0", json!({"children": [0]}), "cycle"),
        ("/nodes/0", json!({"mesh": 7}), "mesh 7"),
        ("/accessors/0/count", json!(u64::MAX), "do not fit"),
        ("/accessors/0", json!({"componentType": 5126, "count": 1u64 << 40, "type": "VEC3"}), "limit"),
        ("/asset/version", json!("1.0"), "not glTF 2.0"),
        ("/buffers/0/uri", json!("https://example.invalid/a.bin"), "nothing is fetched"),
        ("/buffers/0/uri", json!("a/%2e%2e/../a.bin"), "--allow-outside"),
        ("/buffers/0/uri", json!("gone.bin"), "\"gone.bin\" is not in"),
    ];
    for (place, value, words) in faults {
        let cause = read_changed(|document| *document.pointer_mut(place).unwrap() = value).unwrap_err();
        assert!(cause.contains(words), "{place}: {cause}");
    }
}

#[test]
fn a_file_is_found_in_any_case_and_outside_only_if_allowed() {
    let (folder, (mut document, bytes)) = (tempfile::tempdir().unwrap(), square());
    let (inner, path) = (folder.path().join("inner"), folder.path().join("inner/model.gltf"));
    fs::create_dir(&inner).unwrap();
    fs::write(inner.join("Café Data.BIN"), &bytes).unwrap();
    fs::write(folder.path().join("above.bin"), &bytes).unwrap();
    let mut reads = |uri: &str, allow_outside| {
        document["buffers"][0]["uri"] = json!(uri);
        fs::write(&path, document.to_string()).unwrap();
        read(&path, &Options { allow_outside, ..Options::default() }).is_ok()
    };
    assert!(reads("caf%C3%A9%20data.bin", false));
    assert!(!reads("../above.bin", false) && reads("../above.bin", true));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../above.bin", inner.join("link.bin")).unwrap();
        assert!(!reads("link.bin", false));
    }
}

/// The square, with a clip that slides it 4 m to the right in a second.
fn animate(document: &mut Value) {
    let clip = json!({"samplers": [{"input": 1, "output": 0}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]});
    document["animations"] = json!([clip]);
}

#[test]
fn a_clip_moves_its_node_and_repeats() {
    let (folder, (mut document, _)) = (tempfile::tempdir().unwrap(), square());
    animate(&mut document);
    let path = folder.path().join("model.gltf");
    fs::write(&path, document.to_string()).unwrap();
    let mut viewer = Viewer::new(cook(&path));
    let [start, later, again] = [0, 30, 30].map(|ticks| {
        let (picture, _) = viewer.after(ticks);
        let red = (0u32..).zip(picture.pixels()).filter(|(_, color)| color.r > 100 && color.g < 30);
        let columns: Vec<u32> = red.map(|(index, _)| index % picture.size().width).collect();
        columns.iter().sum::<u32>() / columns.len() as u32
    });
    assert!(later > start + 15 && again.abs_diff(start) < 5, "{start} {later} {again}");
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_changed_number_gives_a_world_or_a_cause(
        animated: bool,
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(vec![0, 1, 2, 3, 6, 5121, 5123, 1 << 31, u64::MAX])), 1..3),
    ) {
        let outcome = read_changed(|document| {
            if animated {
                animate(document);
            }
            let mut numbers: Vec<_> = leaves(document).into_iter().filter(|leaf| leaf.is_number()).collect();
            changes.iter().for_each(|(place, number)| **place.get_mut(&mut numbers) = json!(number));
        });
        match outcome {
            Ok((world, _)) => prop_assert!(world.collision.as_flattened().iter().all(|corner| corner.is_finite())),
            Err(cause) => prop_assert!(!cause.is_empty()),
        }
    }
}
