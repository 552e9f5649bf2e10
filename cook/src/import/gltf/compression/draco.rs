//! Decodes the primitives of `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Accessor, Index};
use serde::Deserialize;
use serde_json::Value;

use super::{Expansion, MOST_BYTES};
use crate::import::{MOST_TRIANGLES, Result, item};

/// What the extension says of a primitive.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    buffer_view: usize,
    /// The number by which the stream knows each attribute.
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

/// A compressed primitive.
struct User {
    mesh: usize,
    primitive: usize,
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

pub(super) fn expand(json: &Value, expansion: &mut Expansion) -> Result<()> {
    // Primitives that differ only in their material share a stream.
    let mut streams: BTreeMap<usize, Vec<User>> = BTreeMap::new();
    for (mesh, source) in expansion.root.meshes.iter().enumerate() {
        for (primitive, Primitive { mode, .. }) in source.primitives.iter().enumerate() {
            let extensions = &json["meshes"][mesh]["primitives"][primitive]["extensions"];
            if let Some(extension) = extensions.get("KHR_draco_mesh_compression")
                && matches!(mode, Valid(Mode::Triangles | Mode::TriangleStrip))
            {
                let Extension { buffer_view, attributes } = Extension::deserialize(extension)
                    .map_err(|error| format!("the Draco extension of mesh {mesh}: {error}"))?;
                streams.entry(buffer_view).or_default().push(User { mesh, primitive, attributes });
            }
        }
    }
    let mut triangles_left = MOST_TRIANGLES;
    for (view, users) in streams {
        let explain = |cause| format!("the Draco data of mesh {}: {cause}", users[0].mesh);
        let decoded = decode(view, triangles_left, expansion).map_err(explain)?;
        triangles_left = triangles_left.saturating_sub(decoded.num_faces());
        replace(&users, &decoded, expansion).map_err(explain)?;
    }
    Ok(())
}

fn decode(view: usize, most_triangles: usize, expansion: &mut Expansion) -> Result<Mesh> {
    let view = item(&expansion.root.buffer_views, view, "buffer view")?;
    let len = view.byte_length.0 as usize;
    let bytes = expansion.bytes(view.buffer.value(), view.byte_offset.unwrap_or_default().0 as usize, len)?;
    let limits = DecodeLimits::default()
        .with_max_faces(most_triangles as u64)
        .with_max_decoded_bytes(expansion.allowance as u64);
    let mut mesh = Mesh::new();
    let outcome = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
    outcome.map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded => {
            format!(
                "the file decompresses to over the limit of {MOST_TRIANGLES} triangles or {} MiB",
                MOST_BYTES >> 20
            )
        }
        _ => format!("it is damaged: {}", error.message()),
    })?;
    expansion.spend(len)?;
    for attribute in 0..mesh.num_attributes() {
        expansion.spend(mesh.attribute(attribute).buffer().data_size())?;
    }
    Ok(mesh)
}

/// Gives each user new accessors. The file's own may be shared between streams, or count the vertices before encoding.
fn replace(users: &[User], decoded: &Mesh, expansion: &mut Expansion) -> Result<()> {
    let indices: Vec<u32> = decoded.faces().iter().flatten().map(|point| point.0).collect();
    expansion.spend(size_of_val(&indices[..]))?;
    let indices = add_accessor(bytemuck::cast_slice(&indices), ComponentType::U32, Type::Scalar, expansion);
    for user in users {
        let mut primitive = expansion.root.meshes[user.mesh].primitives[user.primitive].clone();
        for (semantic, &id) in &user.attributes {
            let (Valid(_), Some(accessor)) = (semantic, primitive.attributes.get_mut(semantic)) else {
                continue;
            };
            let attribute = decoded.attribute_by_unique_id(id);
            let attribute = attribute.ok_or_else(|| format!("it has no attribute {id}"))?;
            *accessor = add_attribute(attribute, decoded.num_points(), *accessor, expansion)?;
        }
        primitive.indices = Some(indices);
        primitive.mode = Valid(Mode::Triangles);
        expansion.root.meshes[user.mesh].primitives[user.primitive] = primitive;
    }
    Ok(())
}

/// Adds an accessor of floats that mean what the `declared` one says.
fn add_attribute(
    attribute: &PointAttribute,
    points: usize,
    declared: Index<Accessor>,
    expansion: &mut Expansion,
) -> Result<Index<Accessor>> {
    let declared = item(&expansion.root.accessors, declared.value(), "accessor")?;
    let kind = match attribute.num_components() {
        1 => Type::Scalar,
        2 => Type::Vec2,
        3 => Type::Vec3,
        _ => Type::Vec4,
    };
    let is_float = matches!(declared.component_type, Valid(GenericComponentType(ComponentType::F32)));
    let is_normalized = declared.normalized || (is_float && attribute.normalized());
    let one = match attribute.data_type() {
        DataType::Int8 => Some(127.0),
        DataType::Uint8 => Some(255.0),
        DataType::Int16 => Some(32767.0),
        DataType::Uint16 => Some(65535.0),
        _ => None,
    };
    expansion.spend(points.saturating_mul(kind.multiplicity() * size_of::<f32>()))?;
    let mut numbers = attribute.read_f32s(points, kind.multiplicity());
    if let Some(one) = one.filter(|_| is_normalized) {
        for number in &mut numbers {
            *number = (*number / one).max(-1.0);
        }
    }
    Ok(add_accessor(bytemuck::cast_slice(&numbers), ComponentType::F32, kind, expansion))
}

fn add_accessor(
    bytes: &[u8],
    component: ComponentType,
    kind: Type,
    expansion: &mut Expansion,
) -> Index<Accessor> {
    let view = expansion.add_buffer(bytes.to_vec());
    let accessor = Accessor {
        buffer_view: Some(expansion.root.push(view)),
        byte_offset: None,
        count: (bytes.len() / component.size() / kind.multiplicity()).into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(kind),
        normalized: false,
        min: None,
        max: None,
        name: None,
        sparse: None,
        extensions: None,
        extras: Default::default(),
    };
    expansion.root.push(accessor)
}
