//! Parses a document with the `gltf` crate, and checks all that its getters would panic on.

use gltf::Document;
use gltf::json::validation::{Checked, Error, Validate};
use gltf::json::{Path, Root};
use serde_json::{Value, json};

use crate::import::{Notes, Result};

const EXTENSIONS: [&str; 4] = [
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
/// The most values in the JSON, where an object counts as eight. It bounds the memory that parsing takes.
const MOST_VALUES: usize = 1 << 22;
/// Properties that are never read, so that a fault in one is no reason to refuse a file.
const UNREAD: [&str; 8] =
    ["camera", ".min", ".max", ".magFilter", ".target", ".byteStride", "<invalid semantic", ".mimeType"];

pub struct Parsed {
    pub document: Document,
    /// The file's binary chunk, if it has one.
    pub binary: Vec<u8>,
    /// Each node's custom properties, which the crate would drop.
    pub extras: Vec<Value>,
}

pub fn parse(bytes: &[u8], notes: &mut Notes) -> Result<Parsed> {
    let Some(header) = bytes.strip_prefix(b"glTF") else { return from_json(bytes, notes) };
    let cut = || format!("it is cut short or damaged: its chunks do not fit its {} bytes", bytes.len());
    match header.as_chunks().0 {
        [[2, 0, 0, 0], len, ..] if u32::from_le_bytes(*len) >= 12 => {
            let glb = gltf::Glb::from_slice(bytes).map_err(|_| cut())?;
            Ok(Parsed { binary: glb.bin.unwrap_or_default().into_owned(), ..from_json(&glb.json, notes)? })
        }
        [[2, 0, 0, 0], ..] | [] => Err(cut()),
        _ => Err("its GLB container is not of version 2".into()),
    }
}

fn from_json(json: &[u8], notes: &mut Notes) -> Result<Parsed> {
    // Some exporters pad the JSON chunk with zeros.
    let json = &json[..json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let weight = |byte: &u8| usize::from(matches!(byte, b',' | b'[')) + 8 * usize::from(*byte == b'{');
    if json.iter().map(weight).sum::<usize>() > MOST_VALUES {
        return Err(format!("its JSON has more than {MOST_VALUES} values, which is the limit"));
    }
    let not_gltf = |error| format!("it is not glTF 2.0: {error}");
    let mut value: Value = serde_json::from_slice(json).map_err(not_gltf)?;
    let version = &value["asset"]["version"];
    if !version.as_str().is_some_and(|version| version.starts_with("2.")) {
        return Err(format!("it is not glTF 2.0: its asset.version is {version}"));
    }
    check_extensions(&value, notes)?;
    allow_omissions(&mut value, notes);
    let nodes = value["nodes"].as_array().into_iter().flatten();
    let extras = nodes.map(|node| node["extras"].clone()).collect();
    // Only an error from the text has a line and a column.
    let root = serde_json::from_value(value)
        .map_err(|error| {
            let placed = Root::from_slice(json).err();
            placed.filter(|placed| placed.to_string().starts_with(&error.to_string())).unwrap_or(error)
        })
        .map_err(not_gltf)?;
    validate(&root)?;
    Ok(Parsed { document: Document::from_json_without_validation(root), binary: Vec::new(), extras })
}

fn check_extensions(document: &Value, notes: &mut Notes) -> Result<()> {
    let unknown = |list: &str| {
        let names = document[list].as_array().into_iter().flatten().filter_map(Value::as_str);
        names.filter(|name| !EXTENSIONS.contains(name))
    };
    // These change only the shading, which is Grapnel's own anyway.
    let shading = |name: &str| name.starts_with("KHR_materials_") || name == "KHR_lights_punctual";
    if let Some(name) = unknown("extensionsRequired").find(|name| !shading(name)) {
        return Err(format!(
            "it requires the extension {name:?}, which is not supported; export it without that"
        ));
    }
    notes.extend(unknown("extensionsUsed").map(|name| match name {
        "KHR_materials_transmission" => format!("the extension {name:?} is drawn as plain blending"),
        _ => format!("the extension {name:?} is ignored"),
    }));
    Ok(())
}

/// The crate insists on two properties that the specification lets a file leave out.
fn allow_omissions(document: &mut Value, notes: &mut Notes) {
    fn list<'a>(object: &'a mut Value, name: &str) -> Option<&'a mut Vec<Value>> {
        object.get_mut(name)?.as_array_mut()
    }
    for scene in list(document, "scenes").into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    let animations = list(document, "animations").into_iter().flatten();
    for channels in animations.filter_map(|animation| list(animation, "channels")) {
        channels.retain(|channel| {
            let Value::Object(target) = &channel["target"] else { return true };
            let path = &channel["target"]["path"];
            let played = ["translation", "rotation", "scale"].iter().any(|name| path == name);
            let played = played && target.contains_key("node");
            notes.extend((!played).then(|| format!("the animation of {path} is not played")));
            played
        });
    }
}

fn validate(root: &Root) -> Result<()> {
    // The crate's own checks skip a channel's node, and index by a primitive's positions without looking.
    let positions = (root.meshes.iter().flat_map(|mesh| &mesh.primitives))
        .filter_map(|primitive| primitive.attributes.get(&Checked::Valid(gltf::Semantic::Positions)));
    for accessor in positions {
        crate::import::item(&root.accessors, accessor.value(), "accessor")?;
    }
    for channel in root.animations.iter().flat_map(|animation| &animation.channels) {
        crate::import::item(&root.nodes, channel.target.node.value(), "node")?;
    }
    let mut first = None;
    root.validate(root, Path::new, &mut |path, error| {
        let fault = match error {
            Error::IndexOutOfBounds => "names something that the file does not have",
            Error::Invalid | Error::Oversize if !UNREAD.iter().any(|name| path().as_str().contains(name)) => {
                "has a value that glTF does not allow"
            }
            _ => return,
        };
        first.get_or_insert_with(|| format!("its {} {fault}", path()));
    });
    first.map_or(Ok(()), Err)
}
