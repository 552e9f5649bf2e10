//! A pack's models: what a game places in a frame and animates. `docs/models.md` is the guide.

mod figure;
mod load;
mod morph;
mod rigid;
pub mod stored;

use alloc::{string::String, sync::Arc, vec::Vec};

use grapnel_hal::{MeshId, UnknownName};
use grapnel_sim::animation::{Animator, BoneId, Clip, ClipId, MorphTargetId, Rig};

pub(crate) use self::morph::{MorphedDraws, MorphingMesh, Offset};
pub(crate) use self::rigid::RigidMesh;
use self::stored::Footprint;
use crate::{Load, Sphere};

/// Why a scene cannot give a model, or a model something that it was asked for by name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum ModelError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("the pack's model \"{0}\" is malformed")]
    Malformed(String),
    #[error("in the model \"{model}\", {unknown}")]
    Lacks { model: String, unknown: UnknownName },
    #[error("the model \"{model}\" was cooked without its clip \"{clip}\"; add that to its `clips` option")]
    ClipLeftOut { model: String, clip: String },
}

/// A character or a prop of a pack, which [`Frame::place`](crate::Frame::place) draws any number of times.
///
/// It belongs to the [`Scene`](crate::Scene) that gave it. A clone shares its memory.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Loaded>);

pub(crate) struct Loaded {
    pub name: String,
    clips_left_out: Vec<String>,
    pub rig: Arc<Rig>,
    /// There is at least one.
    pub parts: Vec<Part>,
    pub bounds: Sphere,
    pub footprint: Option<Footprint>,
}

/// A [`stored::Part`] on a device.
pub(crate) struct Part {
    /// From the finest. There is at least one.
    pub levels: Vec<Level>,
    pub bounds: Sphere,
    pub radius: f32,
    pub reaches: Vec<(BoneId, Sphere)>,
    /// The bones of `reaches`, with their ancestors, parents first.
    pub reach_bones: Vec<BoneId>,
    /// The morph targets that change any level, in order.
    pub targets: Vec<MorphTargetId>,
}

pub(crate) struct Level {
    pub error: f32,
    pub load: Load,
    /// How many of its vertices are in pieces that morph.
    pub morphing_vertices: u32,
    /// The bones that its pieces follow, with their ancestors, parents first.
    pub bones: Vec<BoneId>,
    pub pieces: Vec<Piece>,
    /// One for each piece, if the level is small and rigid; otherwise empty.
    pub rigid: Vec<RigidMesh>,
}

pub(crate) struct Piece {
    pub id: MeshId,
    pub stored: stored::Piece,
    /// The mesh of a piece that morphs, for the CPU to read.
    pub morphing: Option<MorphingMesh>,
}

impl Model {
    /// The name of the model that holds whatever moves in an imported level.
    pub const FIGURE: &str = "figure";

    /// The clip with this name.
    pub fn clip(&self, name: &str) -> Result<ClipId, ModelError> {
        self.rig().clip(name).ok_or_else(|| {
            if self.0.clips_left_out.iter().any(|own| own == name) {
                return ModelError::ClipLeftOut { model: self.0.name.clone(), clip: name.into() };
            }
            self.lacks(UnknownName::new("clip", name, self.clips().iter().map(Clip::name)))
        })
    }

    /// The bone with this name.
    pub fn bone(&self, name: &str) -> Result<BoneId, ModelError> {
        let skeleton = &self.rig().skeleton;
        let names = skeleton.bones().iter().map(|bone| &bone.name);
        skeleton.bone(name).ok_or_else(|| self.lacks(UnknownName::new("bone", name, names)))
    }

    /// The morph target with this name, for [`Animator::set_weight`].
    pub fn morph_target(&self, name: &str) -> Result<MorphTargetId, ModelError> {
        let skeleton = &self.rig().skeleton;
        let names = skeleton.morph_targets().map(|target| &target.name);
        skeleton.morph_target(name).ok_or_else(|| self.lacks(UnknownName::new("morph target", name, names)))
    }

    fn lacks(&self, unknown: UnknownName) -> ModelError {
        ModelError::Lacks { model: self.0.name.clone(), unknown }
    }

    /// A new animator for one copy of the model, at rest.
    pub fn animator(&self) -> Animator {
        Animator::new(self.0.rig.clone())
    }

    /// The model's skeleton and clips.
    pub fn rig(&self) -> &Rig {
        &self.0.rig
    }

    /// The model's clips, in the order that [`ClipId`] counts.
    pub fn clips(&self) -> &[Clip] {
        &self.rig().clips
    }

    /// A ball in the model's own metres that holds it at rest and in every clip.
    pub fn bounds(&self) -> Sphere {
        self.0.bounds
    }

    /// What drawing one copy costs at each level of detail, from the finest.
    pub fn loads(&self) -> impl Iterator<Item = Load> {
        let parts = &self.0.parts;
        let count = parts.iter().map(|part| part.levels.len()).max().unwrap_or(0);
        (0..count).map(|number| {
            let levels = parts.iter().map(|part| &part.levels[number.min(part.levels.len() - 1)]);
            levels.fold(Load::default(), |sum, level| sum + level.load)
        })
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.0.parts.iter().flat_map(|part| &part.levels).flat_map(|level| &level.pieces)
    }
}

impl core::fmt::Debug for Model {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Model").field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
