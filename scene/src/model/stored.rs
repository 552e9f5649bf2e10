//! A model as a pack stores it. The cooker writes these, and games have no need of them.

use alloc::{format, string::String, vec::Vec};

use glam::{Affine3, Vec2, Vec3};
use grapnel_sim::animation::{BoneId, MorphTargetId, Rig};
use serde::{Deserialize, Serialize};

use crate::Sphere;
use crate::pack::Surface;

/// What the name of every model's blob starts with.
pub const PREFIX: &str = "model/";

/// The name of a model's blob in a pack.
pub fn blob_name(model: &str) -> String {
    format!("{PREFIX}{model}")
}

/// All of a model but its meshes and textures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredModel {
    /// The skeleton and its clips.
    pub rig: Rig,
    /// The names of the clips that its source has and that were not cooked.
    pub clips_left_out: Vec<String>,
    /// A character or a prop has one part. A model that is spread over a level has many.
    pub parts: Vec<Part>,
    /// Holds the model at rest and in every clip.
    pub bounds: Sphere,
    /// The shape of its blob shadow, if it has one.
    pub footprint: Option<Footprint>,
}

impl StoredModel {
    /// The bytes of its blob.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("every length is known")
    }
}

/// The ellipse that a model covers, seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    /// The middle of the model's bulk, from which the ground is sought.
    pub center: Vec3,
    /// Metres along the model's X and Z.
    pub radii: Vec2,
}

/// Triangles that are culled, lit and given a level of detail together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// The whole part at each level of detail, from the finest.
    pub levels: Vec<Level>,
    /// Holds the part at rest and in every clip.
    pub bounds: Sphere,
    /// About half its size in any one pose, by which its size on screen is judged.
    pub radius: f32,
    /// For a part that clips carry far, balls that hold it in any pose, each in the space of a bone. Otherwise none.
    pub reaches: Vec<(BoneId, Sphere)>,
}

/// One level of detail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// About how many metres it strays from the source.
    pub error: f32,
    /// The meshes that make it up.
    pub pieces: Vec<Piece>,
}

/// A mesh with one surface, and no more bones than every device takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Index into the pack's meshes.
    pub mesh: u32,
    /// Its texture and blend.
    pub surface: Surface,
    /// How light reaches it.
    pub shading: Shading,
    /// Its bones, in the order that its vertices count them.
    pub bindings: Vec<Binding>,
    /// Holds the mesh. Blended pieces are sorted by this, as their first bone carries it.
    pub bounds: Sphere,
    /// How morph targets change it. The mesh has their weights at rest.
    pub morphs: Vec<Morph>,
}

/// What one more unit of a morph target's weight does to a piece.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Morph {
    /// The target.
    pub target: MorphTargetId,
    /// The mesh's metres in a step of [`VertexOffset::position`].
    pub position_scale: f32,
    /// The vertices that it changes.
    pub offsets: Vec<VertexOffset>,
}

/// What a [`Morph`] adds to one vertex.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct VertexOffset {
    /// Index into the vertices of [`Mesh::decode`](grapnel_hal::Mesh::decode).
    pub vertex: u16,
    /// In steps of [`Morph::position_scale`].
    pub position: [i16; 3],
    /// In steps of [`Self::NORMAL_SCALE`].
    pub normal: [i8; 3],
}

impl VertexOffset {
    /// A step of a normal's change, which is at most two long.
    pub const NORMAL_SCALE: f32 = 2.0 / 127.0;
}

/// How light reaches a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shading {
    /// It takes the light where it stands.
    Lit,
    /// It shows its colours whatever the light.
    Unlit,
    /// Its colours hold their own light, at half scale.
    Baked,
}

/// A bone as a mesh follows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// The bone.
    pub bone: BoneId,
    /// From the mesh to the bone: the inverse bind matrix.
    pub bind: Affine3,
}
