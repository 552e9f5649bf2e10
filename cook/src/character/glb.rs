//! Writes a model as binary glTF.

use std::io::Cursor;

use glam::{Affine3, Mat4, Quat, Vec3};
use serde_json::{Value, json};

use super::mesh::{Mesh, Vertex, Weights};
use super::skeleton::{Bone, Pose, Skeleton};
use super::{Clip, PictureModel};

// These are glTF's numbers for types, for what a buffer is bound to, and for sampling.
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const CLAMP_TO_EDGE: u32 = 33071;

/// The binary chunk, and the lists that say what is in it.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.views.push(view);
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor<T: bytemuck::Pod>(
        &mut self,
        items: &[T],
        kind: &str,
        component: u32,
        target: Option<u32>,
    ) -> usize {
        let view = self.view(bytemuck::cast_slice(items), target);
        self.accessors.push(
            json!({"bufferView": view, "componentType": component, "count": items.len(), "type": kind}),
        );
        self.accessors.len() - 1
    }

    fn attribute<T: bytemuck::Pod>(
        &mut self,
        mesh: &Mesh,
        kind: &str,
        component: u32,
        value: fn(&Vertex) -> T,
    ) -> usize {
        self.accessor(&mesh.vertices.iter().map(value).collect::<Vec<T>>(), kind, component, VERTICES)
    }

    fn set_range(&mut self, accessor: usize, least: &[f32], most: &[f32]) {
        self.accessors[accessor]["min"] = json!(least);
        self.accessors[accessor]["max"] = json!(most);
    }
}

pub fn write(model: &PictureModel) -> Vec<u8> {
    let (mesh, mut buffer) = (&model.mesh, Buffer::default());
    let positions = buffer.attribute(mesh, "VEC3", FLOAT, |vertex| vertex.position);
    let (low, high) = mesh.extent();
    buffer.set_range(positions, &low.to_array(), &high.to_array());
    let mut attributes = json!({
        "POSITION": positions,
        "NORMAL": buffer.attribute(mesh, "VEC3", FLOAT, |vertex| vertex.normal),
        "TEXCOORD_0": buffer.attribute(mesh, "VEC2", FLOAT, |vertex| vertex.uv),
    });
    let indices = buffer.accessor(mesh.triangles.as_flattened(), "SCALAR", UNSIGNED_SHORT, INDICES);
    let mut png = Cursor::new(Vec::new());
    model.texture.write_to(&mut png, image::ImageFormat::Png).expect("a texture has pixels");

    let mut root = json!({
        "asset": {"version": "2.0", "generator": "grapnel character"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Prop", "mesh": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{
            "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE,
        }],
        "images": [{"bufferView": buffer.view(png.get_ref(), None), "mimeType": "image/png"}],
    });
    if let Some(rigging) = &model.rigging {
        let skeleton = &rigging.skeleton;
        attributes["JOINTS_0"] =
            buffer.attribute(mesh, "VEC4", UNSIGNED_BYTE, |vertex| joints(vertex.weights)).into();
        let weights = |vertex: &Vertex| [1.0 - vertex.weights.share, vertex.weights.share, 0.0, 0.0];
        attributes["WEIGHTS_0"] = buffer.attribute(mesh, "VEC4", FLOAT, weights).into();
        // A bone's node has the bone's index, and the mesh's node comes after them.
        let nodes = Bone::all().map(|bone| node(skeleton, bone));
        root["nodes"] = nodes.chain([json!({"name": "Body", "mesh": 0, "skin": 0})]).collect();
        root["scenes"][0]["nodes"] = json!([0, Bone::all().count()]);
        root["skins"] = json!([skin(skeleton, &mut buffer)]);
        root["animations"] = rigging.clips.iter().map(|clip| animation(clip, &mut buffer)).collect();
    }
    root["meshes"] = json!([{"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}]);
    root["buffers"] = json!([{"byteLength": buffer.bytes.len()}]);
    root["bufferViews"] = buffer.views.into();
    root["accessors"] = buffer.accessors.into();

    // The container works out its own length.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb =
        gltf::Glb { header, json: root.to_string().into_bytes().into(), bin: Some(buffer.bytes.into()) };
    glb.to_vec().expect("a vector takes any bytes")
}

/// glTF wants a zero wherever a joint has no weight.
fn joints(Weights { bones: [first, second], share }: Weights) -> [u8; 4] {
    [first.index() as u8, if share > 0.0 { second.index() as u8 } else { 0 }, 0, 0]
}

/// How a bone is turned in its parent, when both have Mixamo's axes.
fn rotation(pose: &Pose, bone: Bone) -> Quat {
    let placed = |bone: Bone| pose.turns[bone] * bone.mixamo_axes();
    (bone.parent().map_or(Quat::IDENTITY, placed).conjugate() * placed(bone)).normalize()
}

fn node(skeleton: &Skeleton, bone: Bone) -> Value {
    let translation =
        bone.parent().map_or(Quat::IDENTITY, Bone::mixamo_axes).conjugate() * skeleton.offset(bone);
    let mut node =
        json!({"name": bone.name(), "translation": translation, "rotation": rotation(&skeleton.rest, bone)});
    let children: Vec<usize> =
        Bone::all().filter(|child| child.parent() == Some(bone)).map(Bone::index).collect();
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}

fn skin(skeleton: &Skeleton, buffer: &mut Buffer) -> Value {
    let bound = |bone: Bone| skeleton.placed(&skeleton.rest, bone) * Affine3::from_quat(bone.mixamo_axes());
    let inverses: Vec<Mat4> = Bone::all().map(|bone| bound(bone).inverse().into()).collect();
    json!({
        "joints": Bone::all().map(Bone::index).collect::<Value>(),
        "skeleton": Bone::Hips.index(),
        "inverseBindMatrices": buffer.accessor(&inverses, "MAT4", FLOAT, None),
    })
}

fn animation(clip: &Clip, buffer: &mut Buffer) -> Value {
    let last = clip.poses.len() - 1;
    let times: Vec<f32> = (0..=last).map(|key| clip.seconds * (key as f32 / last as f32)).collect();
    let input = buffer.accessor(&times, "SCALAR", FLOAT, None);
    buffer.set_range(input, &[0.0], &[clip.seconds]);

    let hips: Vec<Vec3> = clip.poses.iter().map(|pose| pose.hips).collect();
    let mut outputs = vec![(Bone::Hips, "translation", buffer.accessor(&hips, "VEC3", FLOAT, None))];
    for bone in Bone::all() {
        // Of the two quaternions for a rotation, each key takes the one nearer to the key before it.
        let nearer = |before: &mut Quat, own: Quat| {
            *before = if before.dot(own) < 0.0 { -own } else { own };
            Some(*before)
        };
        let keys: Vec<Quat> =
            clip.poses.iter().map(|pose| rotation(pose, bone)).scan(Quat::IDENTITY, nearer).collect();
        outputs.push((bone, "rotation", buffer.accessor(&keys, "VEC4", FLOAT, None)));
    }
    let channel = |(sampler, &(bone, path, _)): (usize, &(Bone, &str, usize))| json!({"sampler": sampler, "target": {"node": bone.index(), "path": path}});
    let mut animation = json!({
        "name": clip.name,
        "samplers": outputs.iter().map(|&(.., output)| json!({"input": input, "output": output})).collect::<Value>(),
        "channels": outputs.iter().enumerate().map(channel).collect::<Value>(),
    });
    if let Some(speed) = clip.speed {
        animation["extras"] = json!({"speed": speed});
    }
    animation
}
