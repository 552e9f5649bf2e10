//! The parts of a glTF 2.0 document that are read, named as in its specification.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// Declares objects in which every property may be left out.
macro_rules! objects {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $(pub $field: $kind),* }
    )*};
}

objects! {
    Document {
        asset: Asset, extensions_used: Vec<String>, extensions_required: Vec<String>,
        scene: Option<usize>, scenes: Vec<Scene>, nodes: Vec<Node>, meshes: Vec<Mesh>,
        skins: Vec<Skin>, animations: Vec<Animation>,
        materials: Vec<Material>, textures: Vec<Texture>, samplers: Vec<Sampler>, images: Vec<Image>,
        accessors: Vec<Accessor>, buffer_views: Vec<View>, buffers: Vec<Buffer>,
    }
    Asset { version: String }
    Scene { nodes: Vec<usize> }
    Node {
        name: String, children: Vec<usize>, mesh: Option<usize>, skin: Option<usize>, matrix: Option<[f32; 16]>,
        translation: [f32; 3], rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>,
    }
    Mesh { name: String, primitives: Vec<Primitive> }
    Primitive {
        attributes: BTreeMap<String, usize>, indices: Option<usize>, material: Option<usize>, mode: Option<u32>,
        targets: Vec<Value>,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Animation { name: String, channels: Vec<Channel>, samplers: Vec<Curve> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String }
    Curve { input: usize, output: usize, interpolation: String }
    Material {
        name: String, pbr_metallic_roughness: Pbr, alpha_mode: String, alpha_cutoff: Option<f32>, double_sided: bool,
        emissive_factor: [f32; 3], emissive_texture: Option<TextureUse>, extensions: BTreeMap<String, Diffuse>,
    }
    Pbr { base_color_factor: Option<[f32; 4]>, base_color_texture: Option<TextureUse> }
    Diffuse { diffuse_factor: Option<[f32; 4]>, diffuse_texture: Option<TextureUse> }
    TextureUse { index: usize, tex_coord: u32, extensions: BTreeMap<String, Transform> }
    Transform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<u32> }
    Texture { source: Option<usize>, sampler: Option<usize> }
    Sampler { wrap_s: u32, wrap_t: u32 }
    Image { uri: Option<String>, buffer_view: Option<usize> }
    Accessor {
        buffer_view: Option<usize>, byte_offset: usize, component_type: u32, normalized: bool, count: usize,
        r#type: String, sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32 }
    View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: Option<usize> }
    Buffer { uri: Option<String> }
}
