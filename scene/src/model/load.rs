//! Finds a model in a pack, and checks it.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};

use grapnel_hal::UnknownName;
use grapnel_sim::animation::{BoneId, Skeleton};

use super::stored::{self, StoredModel};
use super::{Level, Loaded, Model, ModelError, MorphingMesh, Part, Piece, RigidMesh, figure};
use crate::{Load, Scene};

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
        let model = stored.and_then(|stored| self.load_model(name, stored));
        model.ok_or_else(|| ModelError::Malformed(name.into()))
    }

    /// The name of each model in the pack.
    pub fn model_names(&self) -> impl Iterator<Item = &str> {
        let blobs = self.pack.index().blobs.iter().map(|(name, _)| name.as_str());
        blobs.filter_map(
            |name| if name == Model::FIGURE { Some(name) } else { name.strip_prefix(stored::PREFIX) },
        )
    }

    fn load_model(&self, name: &str, stored: StoredModel) -> Option<Model> {
        let StoredModel { rig, clips_left_out, parts, bounds, footprint } = stored;
        let is_split = parts.len() > 1;
        let parts = parts.into_iter().map(|part| self.load_part(part, &rig.skeleton, is_split));
        let parts: Vec<Part> = parts.collect::<Option<_>>()?;
        let loaded =
            Loaded { name: name.into(), clips_left_out, rig: Arc::new(rig), parts, bounds, footprint };
        (!loaded.parts.is_empty()).then(|| Model(Arc::new(loaded)))
    }

    fn load_part(&self, stored: stored::Part, skeleton: &Skeleton, is_split: bool) -> Option<Part> {
        let stored::Part { levels, bounds, radius, reaches } = stored;
        let morphs = levels.iter().flat_map(|level| &level.pieces).flat_map(|piece| &piece.morphs);
        let targets: BTreeSet<_> = morphs.map(|morph| morph.target).collect();
        let levels = levels.into_iter().map(|level| self.load_level(level, skeleton, is_split));
        let levels: Vec<Level> = levels.collect::<Option<_>>()?;
        let reach_bones = with_ancestors(reaches.iter().map(|&(bone, _)| bone), skeleton)?;
        let targets = targets.into_iter().collect();
        (!levels.is_empty()).then_some(Part { levels, bounds, radius, reaches, reach_bones, targets })
    }

    fn load_level(&self, stored: stored::Level, skeleton: &Skeleton, is_split: bool) -> Option<Level> {
        let entries = &self.pack.index().meshes;
        let bindings = stored.pieces.iter().flat_map(|piece| &piece.bindings);
        let mut level = Level {
            error: stored.error,
            load: Load::default(),
            morphing_vertices: 0,
            bones: with_ancestors(bindings.map(|binding| binding.bone), skeleton)?,
            pieces: Vec::new(),
            rigid: Vec::new(),
        };
        for stored in stored.pieces {
            let entry = entries.get(stored.mesh as usize)?;
            level.load += entry.load();
            let id = self.meshes[stored.mesh as usize]?;
            let mut morphing = None;
            if !stored.morphs.is_empty() {
                level.morphing_vertices += entry.vertex_count;
                morphing = Some(MorphingMesh::new(id, &self.pack.mesh(entry)?));
            }
            level.pieces.push(Piece { id, stored, morphing });
        }

        // One part of many may hold several small things, each on a bone of its own.
        let things = level.pieces.iter().map(|piece| piece.stored.bindings.len() as u32).max().unwrap_or(0);
        let is_small = level.load.triangles <= RigidMesh::MOST_TRIANGLES * things;
        let is_solid = level.pieces.iter().all(|piece| piece.stored.surface.blend.writes_depth());
        if is_small && is_solid && (is_split || things == 1) {
            let rigid =
                |piece: &Piece| RigidMesh::new(&self.pack.mesh(&entries[piece.stored.mesh as usize])?);
            level.rigid = level.pieces.iter().map(rigid).collect::<Option<_>>().unwrap_or_default();
        }
        Some(level)
    }
}

/// Some bones and all that they hang from, parents first; `None` if the skeleton lacks one.
fn with_ancestors(bones: impl Iterator<Item = BoneId> + Clone, skeleton: &Skeleton) -> Option<Vec<BoneId>> {
    let has_all = bones.clone().all(|bone| bone.index() < skeleton.bones().len());
    has_all.then(|| skeleton.with_ancestors(bones))
}
