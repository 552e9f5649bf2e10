//! The player, the giants and the town's small life, as skinned models.

use glam::Vec3;

/// How many triangles a profile spends on each body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Density {
    /// The player.
    pub player: u32,
    /// A giant close by.
    pub giant_near: u32,
    /// A giant in the distance.
    pub giant_far: u32,
    /// Whether each vertex of a far giant follows one bone only.
    pub rigid_far: bool,
}

/// A body in its bind pose. No triangle names more than four bones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// What the game asks the pack for.
    pub name: String,
    /// Its corners.
    pub vertices: Vec<Vertex>,
    /// Counter-clockwise triangles.
    pub triangles: Vec<[u32; 3]>,
}

/// A corner of a [`Model`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// Within two units of the origin.
    pub position: Vec3,
    /// Unit length.
    pub normal: Vec3,
    /// The unlit sRGB colour at full scale, with occlusion multiplied in.
    pub color: [u8; 3],
    /// Indices into the bone palette; the same twice when one bone carries the vertex.
    pub bones: [u8; 2],
    /// The first bone's share, from a half to one. The second has the rest.
    pub weight: f32,
}

/// Every model that the game draws.
pub fn build(_density: Density) -> Vec<Model> {
    Vec::new()
}
