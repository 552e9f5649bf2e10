//! Turns a scene's empties into markers.

use std::collections::HashSet;

use glam::Quat;
use gltf::Document;
use grapnel_scene::pack::Marker;
use serde_json::Value;

use super::nodes::Hierarchy;

/// A marker for each node that is neither a mesh nor a joint, and for any other that has custom properties. `extras`
/// holds those for each node of the document.
pub fn find(document: &Document, hierarchy: &Hierarchy, extras: &[Value], scale: f32) -> Vec<Marker> {
    let joints: HashSet<usize> =
        document.skins().flat_map(|skin| skin.joints()).map(|node| node.index()).collect();
    let mut markers = Vec::new();
    for placed in hierarchy.placed.iter().filter(|placed| placed.shown && placed.world.is_finite()) {
        let Some(node) = &placed.node else { continue };
        let own = extras.get(node.index()).and_then(Value::as_object).into_iter().flatten();
        let properties: Vec<_> = own.map(|(key, value)| (key.clone(), text(value))).collect();
        let name = node.name().unwrap_or_default();
        let is_empty = node.mesh().is_none() && !joints.contains(&node.index());
        if properties.is_empty() && (name.is_empty() || !is_empty) {
            continue;
        }
        let (size, rotation, position) = placed.world.to_scale_rotation_translation();
        let mut marker = Marker {
            position: position * scale,
            // A node that is scaled to nothing faces nowhere.
            rotation: if rotation.is_finite() { rotation } else { Quat::IDENTITY },
            scale: size * scale,
            properties,
            ..Marker::new(name)
        };
        if let Some(class) = marker.text("class") {
            marker.class = class.into();
        }
        markers.push(marker);
    }
    markers
}

/// A property as a map would spell it.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(flag) => u8::from(*flag).to_string(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(" "),
        Value::Null => String::new(),
        Value::Number(_) | Value::Object(_) => value.to_string(),
    }
}
