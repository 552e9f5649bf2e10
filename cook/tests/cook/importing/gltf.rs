//! glTF files made here.

use std::fs;

use base64::Engine;
use glam::{Vec3, vec3};
use serde_json::{Value, json};

use super::*;

/// A red square that faces +Z, 4 m a side, as a strip, with a clip that slides node 1 if that exists.
pub fn square() -> (Value, Vec<u8>) {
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
        document["meshes"][0]["primitives"]
            .as_array_mut()
            .unwrap()
            .push(json!({"attributes": {"_OWN": 0}, "mode": 1}));
    })
    .unwrap();
    assert!(notes.contains("KHR_materials_sheen") && notes.contains("lines of mesh 0"), "{notes}");
}

#[test]
fn faults_are_named() {
    let faults = [
        ("/nodes/0", json!({"children": [0]}), "cycle"),
        ("/nodes/0", json!({"mesh": 7}), "nodes[0].mesh names something"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9"),
        ("/meshes/0/primitives/0/mode", json!(9), "primitives[0].mode has a value"),
        ("/accessors/0/count", json!(0), "do not fit"),
        ("/accessors/0/count", json!("four"), "line 1"),
        ("/nodes/0", json!({"extras": vec![json!({}); 500_000]}), "limit"),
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

#[test]
fn what_the_specification_lets_a_file_omit_may_be_omitted() {
    let (_, notes) = read_changed(|document| {
        animate(document);
        document["scenes"].as_array_mut().unwrap().push(json!({}));
        document["animations"][0]["channels"][0]["target"] = json!({"path": "pointer"});
    })
    .unwrap();
    assert!(notes.contains("the animation of \"pointer\" is not played"), "{notes}");
}

#[test]
fn a_binary_file_is_read_whole_and_refused_when_cut_anywhere() {
    let (mut document, bytes) = square();
    document["buffers"] = json!([{"byteLength": 56}]);
    let json = format!("{:<1000}", document.to_string());
    let word = |number: u32| number.to_le_bytes();
    let glb = [
        b"glTF",
        &word(2)[..],
        &word(1084),
        &word(1000),
        b"JSON",
        json.as_bytes(),
        &word(56),
        b"BIN\0",
        &bytes,
    ];
    let (glb, file) = (glb.concat(), tempfile::NamedTempFile::new().unwrap());
    for len in (4..40).chain(1010..=glb.len()) {
        fs::write(&file, &glb[..len]).unwrap();
        match read(file.path(), &Options::default()) {
            Ok((world, _)) => assert_eq!((len, world.collision.len()), (glb.len(), 2)),
            Err(cause) => assert!(len < glb.len() && cause.contains("cut short"), "{len}: {cause}"),
        }
    }
}

/// Gives the square a texture, with its X and Y for coordinates.
fn texture(document: &mut Value) {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(2, 2).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let png = base64::prelude::BASE64_STANDARD.encode(png.get_ref());
    document["images"] = json!([{"uri": format!("data:image/png;base64,{png}")}]);
    (document["textures"], document["samplers"]) =
        (json!([{"source": 0, "sampler": 0}]), json!([{"wrapS": 10497}]));
    document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0, "texCoord": 0});
    document["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = json!(0);
}

#[test]
fn a_texture_transform_scales_turns_and_then_moves() {
    let (world, _) = read_changed(|document| {
        texture(document);
        let moved = json!({"offset": [5, 7], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3]});
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
            json!({"KHR_texture_transform": moved});
    })
    .unwrap();
    for ir::Vertex { position, uv, .. } in world.patches.iter().flat_map(|patch| &patch.vertices) {
        assert!(uv.abs_diff_eq(glam::vec2(5.0 + 3.0 * position.y, 7.0 - 2.0 * position.x), 1e-4), "{uv}");
    }
}

#[test]
fn blended_panes_are_drawn_back_to_front_from_either_side() {
    // With equal opacities the panes are one piece, and else two.
    for (profile, blue_opacity) in [("psp", 0.75), ("ipod", 0.74)] {
        let (mut document, _) = square();
        let pane = |color: [f32; 4]| json!({"alphaMode": "BLEND", "doubleSided": true, "pbrMetallicRoughness": {"baseColorFactor": color}});
        document["materials"] = json!([pane([1.0, 0.0, 0.0, 0.75]), pane([0.0, 0.0, 1.0, blue_opacity])]);
        let mesh = |material| json!({"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": material}]});
        document["meshes"] = json!([mesh(0), mesh(1)]);
        document["nodes"] = json!([{"mesh": 0, "children": [1]}, {"mesh": 1, "translation": [0, 0, -1]}]);
        let folder = folder_with("panes.gltf", document.to_string().as_bytes());
        let pack = cook_for(profile, &folder.path().join("panes.gltf"));
        let [front, back] = ["2,2,9,2,2,0,20", "2,2,-9,2,2,0,20"]
            .map(|view| Viewer::from(pack.clone(), view).after(0).0[(80, 48)].to_vec3());
        assert!(front.x > front.z * 2.0 && back.z > back.x * 2.0, "{profile}: {front} {back}");
        assert!(front.z > 0.1 && back.x > 0.1, "{profile}: the farther pane shows through: {front} {back}");
    }
}

/// The square, with a clip that slides it 4 m to the right in a second.
pub fn animate(document: &mut Value) {
    let clip = json!({"samplers": [{"input": 1, "output": 0}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]});
    document["animations"] = json!([clip]);
}

#[test]
fn a_clip_moves_its_node_and_repeats() {
    let (folder, (mut document, _)) = (tempfile::tempdir().unwrap(), square());
    animate(&mut document);
    let path = folder.path().join("model.gltf");
    fs::write(&path, document.to_string()).unwrap();
    let mut viewer = Viewer::from(cook(&path), "4,2,12,4,2,0,50");
    let [start, later, again] = [0, 30, 30].map(|ticks| {
        let (picture, _) = viewer.after(ticks);
        let red = (0u32..).zip(picture.pixels()).filter(|(_, color)| color.r > 100 && color.g < 30);
        let columns: Vec<u32> = red.map(|(index, _)| index % picture.size().width).collect();
        columns.iter().sum::<u32>() / columns.len() as u32
    });
    assert!(later > start + 15 && again.abs_diff(start) < 5, "{start} {later} {again}");
}

/// A JSON pointer to every value inside `value`.
fn places(value: &Value, own: &str) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            (0..).zip(items).map(|(index, item)| (format!("{own}/{index}"), item)).collect()
        }
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| (format!("{own}/{name}"), field)).collect()
        }
        _ => Vec::new(),
    };
    inner.into_iter().flat_map(|(place, value)| [places(value, &place), vec![place]].concat()).collect()
}

/// The square with one of everything that is read.
fn furnish(document: &mut Value) {
    animate(document);
    texture(document);
    let sparse = json!({"count": 1, "indices": {"bufferView": 0, "byteOffset": 0, "componentType": 5123}, "values": {"bufferView": 0, "byteOffset": 4}});
    let accessors = document["accessors"].as_array_mut().unwrap();
    accessors.push(json!({"componentType": 5121, "count": 4, "type": "VEC4", "sparse": sparse}));
    accessors.push(json!({"bufferView": 0, "componentType": 5121, "count": 1, "type": "MAT4"}));
    document["skins"] = json!([{"joints": [1], "inverseBindMatrices": 3}]);
    document["nodes"] =
        json!([{"mesh": 0, "skin": 0, "children": [1]}, {"mesh": 0, "weights": [1], "scale": [1, 1, 1]}]);
    (document["bufferViews"][0]["byteStride"], document["bufferViews"][0]["byteOffset"]) =
        (json!(0), json!(0));
    let primitive = &mut document["meshes"][0]["primitives"][0];
    primitive["targets"] = json!([{"POSITION": 0}]);
    ["JOINTS_0", "WEIGHTS_0", "COLOR_0"].iter().for_each(|name| primitive["attributes"][name] = json!(2));
}

#[test]
fn any_changed_value_gives_a_world_or_a_cause() {
    let (mut whole, _) = square();
    furnish(&mut whole);
    assert!(read_changed(furnish).unwrap().0.figure.is_some());
    let values = json!([0, 1, 2, 3, 5121, 5125, 1u64 << 31, u64::MAX, -1, 1e38, "MAT3", null, [], {}]);
    for place in places(&whole, "") {
        for value in values.as_array().unwrap() {
            let outcome = read_changed(|document| {
                furnish(document);
                *document.pointer_mut(&place).unwrap() = value.clone();
            });
            match outcome {
                Ok((world, _)) => {
                    assert!(world.showing.unwrap().focus.radius.is_finite(), "{place} = {value}")
                }
                Err(cause) => assert!(!cause.is_empty()),
            }
        }
    }
}
