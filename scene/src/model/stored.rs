//! A model as a pack stores it. The cooker writes these, and games have no need of them.

use alloc::{format, string::String, vec::Vec};

use glam::{Affine3, Vec2, Vec3};
use grapnel_sim::animation::{BoneId, Rig};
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
    /// The whole model at each level of detail, from the finest.
    pub levels: Vec<Level>,
    /// Holds the model at rest and in every clip.
    pub bounds: Sphere,
    /// About half its size in any one pose, by which its size on screen is judged.
    pub radius: f32,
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
