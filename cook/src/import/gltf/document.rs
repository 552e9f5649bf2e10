//! Parses a document with the `gltf` crate, and checks all that its getters would panic on.

use std::borrow::Cow;

use gltf::Document;
use gltf::json::validation::{Checked, Error, Validate};
use gltf::json::{Path, Root};
use serde_json::{Value, json};

use super::compression;
use crate::import::files::Files;
use crate::import::{Notes, Result};

/// The extensions that are read.
const EXTENSIONS: [&str; 13] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];
/// How the names start of extensions that change no shape and no base colour, and so may be ignored though required.
const DISPENSABLE: [&str; 7] = [
    "EXT_lights_",
    "KHR_interactivity",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
];
/// The properties of a node that a clip may change.
const PLAYED: [&str; 4] = ["translation", "rotation", "scale", "weights"];
/// The most values in the JSON, where an object counts as eight. It bounds the memory that parsing takes.
const MOST_VALUES: usize = 1 << 22;
/// Properties that are never read, so that a fault in one is no reason to refuse a file.
const UNREAD: [&str; 8] =
    ["camera", ".min", ".max", ".magFilter", ".target", ".byteStride", "<invalid semantic", ".mimeType"];

/// A document in which nothing is compressed any more.
pub struct Parsed {
    pub document: Document,
    /// The document as the file has it, with the extensions and custom properties that the crate drops.
    pub json: Value,
    /// The bytes of each of the document's buffers.
    pub buffers: Vec<Vec<u8>>,
    /// Each node's custom properties.
    pub extras: Vec<Value>,
}

pub fn parse(bytes: &[u8], files: &mut Files, notes: &mut Notes) -> Result<Parsed> {
    let (text, binary) = chunks(bytes)?;
    let (json, mut root) = from_json(&text, notes)?;
    let mut binary = binary.map(Cow::into_owned);
    let mut buffers = Vec::new();
    for (index, buffer) in root.buffers.iter().enumerate() {
        buffers.push(match &buffer.uri {
            _ if compression::is_fallback(&json["buffers"][index]) => Vec::new(),
            Some(uri) => files.read_uri(uri)?,
            None => binary.take().unwrap_or_default(),
        });
    }
    compression::expand(&json, &mut root, &mut buffers)?;
    let extras = items(&json["nodes"]).map(|node| node["extras"].clone()).collect();
    Ok(Parsed { document: Document::from_json_without_validation(root), json, buffers, extras })
}

type Chunk<'a> = Cow<'a, [u8]>;

/// A file's JSON, and its binary chunk if it has one.
fn chunks(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>)> {
    let Some(header) = bytes.strip_prefix(b"glTF") else { return Ok((bytes.into(), None)) };
    let cut = || format!("it is cut short or damaged: its chunks do not fit its {} bytes", bytes.len());
    match header.as_chunks().0 {
        [[2, 0, 0, 0], len, ..] if u32::from_le_bytes(*len) >= 12 => {
            let glb = gltf::Glb::from_slice(bytes).map_err(|_| cut())?;
            Ok((glb.json, glb.bin))
        }
        [[2, 0, 0, 0], ..] | [] => Err(cut()),
        _ => Err("its GLB container is not of version 2".into()),
    }
}

/// The items of a list, or none if it is something else.
fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn from_json(json: &[u8], notes: &mut Notes) -> Result<(Value, Root)> {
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
    // Only an error from the text has a line and a column.
    let root = serde_json::from_value(value.clone())
        .map_err(|error| {
            let placed = Root::from_slice(json).err();
            placed.filter(|placed| placed.to_string().starts_with(&error.to_string())).unwrap_or(error)
        })
        .map_err(not_gltf)?;
    validate(&root)?;
    Ok((value, root))
}

fn check_extensions(document: &Value, notes: &mut Notes) -> Result<()> {
    let unknown = |list: &str| {
        items(&document[list]).filter_map(Value::as_str).filter(|name| !EXTENSIONS.contains(name))
    };
    let is_needed = |name: &&str| !DISPENSABLE.iter().any(|start| name.starts_with(start));
    if let Some(name) = unknown("extensionsRequired").find(is_needed) {
        return Err(format!(
            "it requires the extension {name:?}, which is not supported; export it without that"
        ));
    }
    notes.extend(unknown("extensionsUsed").map(|name| match name {
        "KHR_materials_transmission" => format!("the extension {name:?} is drawn as plain blending"),
        "KHR_materials_variants" => format!("the extension {name:?} gives its default materials"),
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
        channels.retain_mut(|channel| {
            let Some(target @ Value::Object(_)) = channel.get_mut("target") else { return true };
            if let Some((node, path)) = pointed_at(target) {
                *target = json!({"node": node, "path": path});
            }
            let path = &target["path"];
            let is_played = PLAYED.iter().any(|name| path == name) && target.get("node").is_some();
            if !is_played {
                let pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str();
                let property = pointer.and_then(|pointer| pointer.rsplit('/').next());
                let property = property.map_or_else(|| path.to_string(), |name| format!("{name:?}"));
                notes.insert(format!("the animation of {property} is not played"));
            }
            is_played
        });
    }
}

/// The node and its property that a channel's `KHR_animation_pointer` names, if an ordinary channel could name them.
fn pointed_at(target: &Value) -> Option<(u32, &'static str)> {
    let pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str()?;
    let (node, property) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    Some((node.parse().ok()?, PLAYED.into_iter().find(|name| *name == property)?))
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
