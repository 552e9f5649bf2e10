//! A pack's models: what a game places in a frame and animates. `docs/models.md` is the guide.

mod figure;
mod rigid;
pub mod stored;

use alloc::{string::String, sync::Arc, vec::Vec};

use grapnel_hal::{MeshId, UnknownName};
use grapnel_sim::animation::{Animator, BoneId, Clip, ClipId, Rig};

pub(crate) use self::rigid::RigidMesh;
use self::stored::{Footprint, StoredModel};
use crate::{Load, Scene, Sphere};

/// Why a scene cannot give a model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum ModelError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("the pack's model \"{0}\" is malformed")]
    Malformed(String),
}

/// A character or a prop of a pack, which [`Frame::place`](crate::Frame::place) draws any number of times.
///
/// It belongs to the [`Scene`] that gave it. A clone shares its memory.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Loaded>);

pub(crate) struct Loaded {
    pub rig: Arc<Rig>,
    /// From the finest. There is at least one.
    pub levels: Vec<Level>,
    pub bounds: Sphere,
    pub radius: f32,
    pub footprint: Option<Footprint>,
}

pub(crate) struct Level {
    pub error: f32,
    pub load: Load,
    /// The bones that its pieces follow, with their ancestors, parents first.
    pub bones: Vec<BoneId>,
    pub pieces: Vec<Piece>,
    /// One for each piece, if the level is small and rigid; otherwise empty.
    pub rigid: Vec<RigidMesh>,
}

pub(crate) struct Piece {
    pub id: MeshId,
    pub stored: stored::Piece,
}

impl Model {
    /// The name of the model that holds whatever moves in an imported level.
    pub const FIGURE: &str = "figure";

    /// The clip with this name.
    pub fn clip(&self, name: &str) -> Result<ClipId, UnknownName> {
        self.rig()
            .clip(name)
            .ok_or_else(|| UnknownName::new("clip", name, self.clips().iter().map(Clip::name)))
    }

    /// The bone with this name.
    pub fn bone(&self, name: &str) -> Result<BoneId, UnknownName> {
        let skeleton = &self.rig().skeleton;
        let names = skeleton.bones().iter().map(|bone| &bone.name);
        skeleton.bone(name).ok_or_else(|| UnknownName::new("bone", name, names))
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
        self.0.levels.iter().map(|level| level.load)
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.0.levels.iter().flat_map(|level| &level.pieces)
    }
}

impl core::fmt::Debug for Model {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Model").field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}

impl Scene {
    /// Loads the pack's model with this name. Do it once, and keep or clone the result.
    pub fn model(&self, name: &str) -> Result<Model, ModelError> {
        let stored = match self.pack.blob(&stored::blob_name(name)) {
            Some(blob) => postcard::from_bytes(&blob).ok(),
            None => {
                let blob = self.pack.blob(Model::FIGURE).filter(|_| name == Model::FIGURE);
                let blob = blob.ok_or_else(|| UnknownName::new("model", name, self.model_names()))?;
                figure::read(&blob, &self.pack)
            }
        };
        stored.and_then(|stored| self.load_model(stored)).ok_or_else(|| ModelError::Malformed(name.into()))
    }

    /// The name of each model in the pack.
    pub fn model_names(&self) -> impl Iterator<Item = &str> {
        let blobs = self.pack.index().blobs.iter().map(|(name, _)| name.as_str());
        blobs.filter_map(
            |name| if name == Model::FIGURE { Some(name) } else { name.strip_prefix(stored::PREFIX) },
        )
    }

    fn load_model(
        &self,
        StoredModel { rig, levels, bounds, radius, footprint }: StoredModel,
    ) -> Option<Model> {
        let levels: Vec<Level> =
            levels.into_iter().map(|level| self.load_level(level, &rig)).collect::<Option<_>>()?;
        (!levels.is_empty())
            .then(|| Model(Arc::new(Loaded { rig: Arc::new(rig), levels, bounds, radius, footprint })))
    }

    fn load_level(&self, stored::Level { error, pieces }: stored::Level, rig: &Rig) -> Option<Level> {
        let entries = &self.pack.index().meshes;
        let mut level =
            Level { error, load: Load::default(), bones: Vec::new(), pieces: Vec::new(), rigid: Vec::new() };
        let mut is_used = alloc::vec![false; rig.skeleton.bones().len()];
        for stored in pieces {
            level.load += entries.get(stored.mesh as usize)?.load();
            for binding in &stored.bindings {
                is_used.get(binding.bone.index())?;
                for link in rig.skeleton.chain(binding.bone) {
                    if core::mem::replace(&mut is_used[link.index()], true) {
                        break;
                    }
                }
            }
            level.pieces.push(Piece { id: self.meshes[stored.mesh as usize]?, stored });
        }
        level.bones = (0..is_used.len() as u32).map(BoneId).filter(|bone| is_used[bone.index()]).collect();

        let is_rigid =
            |piece: &Piece| piece.stored.bindings.len() == 1 && piece.stored.surface.blend.writes_depth();
        if level.load.triangles <= RigidMesh::MOST_TRIANGLES && level.pieces.iter().all(is_rigid) {
            for piece in &level.pieces {
                let entry = &entries[piece.stored.mesh as usize];
                let mesh =
                    self.pack.mesh(entry).filter(|_| entry.vertex_count <= 3 * entry.triangle_count)?;
                level.rigid.push(RigidMesh::new(&mesh));
            }
        }
        Some(level)
    }
}
