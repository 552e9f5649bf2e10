//! What moves, before cooking.

use std::collections::BTreeMap;

use grapnel_scene::model::stored::Binding;
use grapnel_sim::animation::{Curve, Skeleton};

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
}
