//! glTF files as exporters write them: compressed, with samplers, with every kind of material, and with spawns.

mod compression;
mod images;
mod materials;
mod spawns;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::RgbaImage;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::*;

fn read_document(document: &Value) -> Result<(ir::World, String), String> {
    let folder = folder_with("a.gltf", document.to_string().as_bytes());
    read(&folder.path().join("a.gltf"), &Options { scale: Some(1.0), ..Options::default() })
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

fn png(image: &RgbaImage) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// A square of 4 m that has this material, and a texture for each image file. The textures span it once.
fn square_with(material: Value, files: &[Vec<u8>]) -> Value {
    let (mut document, _) = gltf::square();
    let uvs = [0.0f32, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0];
    let accessor = add_accessor(&mut document, bytemuck::cast_slice(&uvs), 5126, 4, "VEC2");
    document["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = json!(accessor);
    document["images"] = files.iter().map(|file| json!({"uri": data_uri(file)})).collect();
    document["textures"] = (0..files.len()).map(|index| json!({"source": index, "sampler": 0})).collect();
    document["samplers"] = json!([{}]);
    document["materials"] = json!([material]);
    document
}

fn push(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

fn add_accessor(document: &mut Value, bytes: &[u8], component: u32, count: usize, kind: &str) -> usize {
    let buffer = push(&mut document["buffers"], json!({"uri": data_uri(bytes), "byteLength": bytes.len()}));
    let view = push(&mut document["bufferViews"], json!({"buffer": buffer, "byteLength": bytes.len()}));
    let accessor = json!({"bufferView": view, "componentType": component, "count": count, "type": kind});
    push(&mut document["accessors"], accessor)
}

/// A document whose one node shows `primitive`.
fn showing(primitive: Value) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
    })
}

/// Every vertex that is drawn, still or not.
fn vertices(world: &ir::World) -> Vec<ir::Vertex> {
    let moving = world.figure.iter().flat_map(|figure| figure.triangles.values().flatten().flatten());
    let still = world.patches.iter().flat_map(|patch| &patch.vertices);
    let all: Vec<_> = still.chain(moving.map(|corner| &corner.vertex)).copied().collect();
    assert!(!all.is_empty());
    all
}

fn changes() -> impl Strategy<Value = Vec<(Index, u8)>> {
    prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), Just(0), Just(0xFF)]), 1..4)
}

fn damaged(mut bytes: Vec<u8>, changes: &[(Index, u8)]) -> Vec<u8> {
    for (place, value) in changes {
        *place.get_mut(&mut bytes) = *value;
    }
    bytes
}
