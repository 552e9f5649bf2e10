//! What moves, before cooking.

use std::collections::BTreeMap;

use glam::Vec3;
use grapnel_scene::model::stored::Binding;
use grapnel_sim::animation::{Curve, MorphTargetId, Skeleton};

use super::{Surface, Texture, Vertex};

/// A character or a prop before cooking.
#[derive(Clone, Debug)]
pub struct Model {
    /// Source images, named by [`Surface::texture`].
    pub textures: Vec<Texture>,
    /// What its triangles are made of.
    pub surfaces: Vec<Surface>,
    /// Its triangles, and what moves them.
    pub mesh: SkinnedMesh,
    /// Whether its vertex colours already hold their light, at half scale.
    pub lit: bool,
}

/// Triangles that follow the bones of a skeleton.
#[derive(Clone, Debug, Default)]
pub struct SkinnedMesh {
    /// The bones.
    pub skeleton: Skeleton,
    /// What the bones can do.
    pub clips: Vec<Clip>,
    /// The bones as triangles follow them, named by [`Bound::bones`].
    pub bindings: Vec<Binding>,
    /// The triangles, by the index of their surface.
    pub triangles: BTreeMap<usize, Vec<[Bound; 3]>>,
    /// The ways in which morph targets change a corner, named by [`Bound::offsets`].
    pub offsets: Vec<Vec<Offset>>,
}

/// A named movement of a skeleton.
#[derive(Clone, Debug)]
pub struct Clip {
    /// The name that a game finds it by.
    pub name: String,
    /// Its length.
    pub seconds: f32,
    /// What it changes.
    pub curves: Vec<Curve>,
}

/// A corner of a [`SkinnedMesh`].
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    /// In its mesh's space, and never baked.
    pub vertex: Vertex,
    /// The two bindings that move it.
    pub bones: [u32; 2],
    /// The first bone's share.
    pub weight: f32,
    /// Index into [`SkinnedMesh::offsets`], if any morph target changes it. `vertex` has their weights at rest.
    pub offsets: Option<u32>,
}

/// What one more unit of a morph target's weight adds to a corner, in its mesh's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offset {
    /// The target.
    pub target: MorphTargetId,
    /// Added to its position.
    pub position: Vec3,
    /// Added to its normal.
    pub normal: Vec3,
}
