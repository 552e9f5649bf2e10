//! Reads `EXT_mesh_gpu_instancing`, which places one node's mesh many times.

use glam::{Affine3, Quat, Vec3, Vec4};
use serde_json::Value;

use super::data::{Data, Numbers};
use crate::import::Result;

/// Where each copy of a node's mesh is in the node. Without the extension there is one, at the node itself.
pub fn transforms(data: &Data, node: &Value) -> Result<Vec<Affine3>> {
    let attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"].as_object();
    let Some(attributes) = attributes.filter(|attributes| !attributes.is_empty()) else {
        return Ok(vec![Affine3::IDENTITY]);
    };
    let accessor = |index: &Value| {
        let found = index.as_u64().and_then(|index| data.document.accessors().nth(index.try_into().ok()?));
        found.ok_or_else(|| format!("its instances name accessor {index}, which the file does not have"))
    };
    let mut count = None;
    for index in attributes.values() {
        let own = accessor(index)?.count();
        if *count.get_or_insert(own) != own {
            return Err("the attributes of its instances differ in length".into());
        }
    }
    let count = count.unwrap_or(0);
    data.spend(count.saturating_mul(12))?;
    let read = |name: &str, width: usize| -> Result<Option<Numbers>> {
        attributes.get(name).map(|index| data.accessor(accessor(index)?, width)).transpose()
    };
    let positions = read("TRANSLATION", 3)?;
    let rotations = read("ROTATION", 4)?;
    let scales = read("SCALE", 3)?;
    let transform = |index: usize| {
        let position = positions.as_ref().map_or(Vec3::ZERO, |all| all.get(index).into());
        let rotation = rotations.as_ref().map_or(Vec4::W, |all| all.get(index).into());
        let scale = scales.as_ref().map_or(Vec3::ONE, |all| all.get(index).into());
        Affine3::from_scale_rotation_translation(
            scale,
            Quat::from_vec4(rotation.normalize_or(Vec4::W)),
            position,
        )
    };
    Ok((0..count).map(transform).collect())
}
