//! Decides which of a mesh's morph targets are held in its vertices, and which are kept for clips and the game.

use std::collections::{BTreeSet, HashMap, HashSet};

use gltf::{Mesh, Node};
use grapnel_hal::UnknownName;
use grapnel_sim::animation::{BoneId, MorphTarget, MorphTargetId, Property};
use serde_json::Value;

use super::clips::{Animations, Subject};
use super::nodes;
use crate::import::{Notes, Result};
use crate::ir::SkinnedMesh;

/// The most morph targets that are kept, counting each use of a mesh.
const MOST_KEPT: usize = 8192;

/// One morph target of a node's mesh.
#[derive(Clone, Copy)]
pub struct Weight {
    /// Its weight at rest.
    pub rest: f32,
    /// What it has become, unless it is only held.
    pub kept: Option<MorphTargetId>,
}

/// The morph targets that are kept.
pub struct Targets<'a> {
    json: &'a Value,
    animations: &'a Animations,
    played: HashSet<Subject>,
    /// The names of those to keep though no clip plays them; `None` for all.
    wanted: Option<&'a [String]>,
    /// The name of every target that has been met.
    names: BTreeSet<String>,
    ids: HashMap<Subject, MorphTargetId>,
    all: Vec<MorphTarget>,
}

/// How many morph targets a mesh has.
pub fn count(mesh: &Mesh) -> usize {
    mesh.primitives().map(|primitive| primitive.morph_targets().len()).max().unwrap_or(0)
}

impl<'a> Targets<'a> {
    pub fn new(json: &'a Value, animations: &'a Animations, wanted: Option<&'a [String]>) -> Self {
        let played = animations.channels().map(|channel| channel.subject).collect();
        Self {
            json,
            animations,
            played,
            wanted,
            names: BTreeSet::new(),
            ids: HashMap::new(),
            all: Vec::new(),
        }
    }

    /// The targets of a node's mesh, which `bone` carries.
    pub fn add(&mut self, node: &Node, mesh: &Mesh, bone: BoneId, notes: &mut Notes) -> Result<Vec<Weight>> {
        let source = &self.json["meshes"][mesh.index()];
        let mesh_name = mesh.name().filter(|name| !name.is_empty());
        let mesh_name = mesh_name.map_or_else(|| format!("mesh {}", mesh.index()), String::from);
        let mut weights = Vec::new();
        for index in 0..count(mesh) {
            let property = Property::Weight(MorphTargetId(index as u32));
            let subject = (node.index(), property);
            let rest =
                self.animations.held.get(&subject).map_or(nodes::rest_value(node, property).x, |held| held.x);
            // The specification suggests this place, and exporters use it.
            let name = source["extras"]["targetNames"][index].as_str();
            let name = name.map_or_else(|| format!("{mesh_name} {index}"), String::from);
            let mut kept = None;
            if self.played.contains(&subject) || self.wanted.is_none_or(|wanted| wanted.contains(&name)) {
                if self.all.len() == MOST_KEPT {
                    return Err(format!(
                        "it has more than {MOST_KEPT} morph targets to keep, which is the limit"
                    ));
                }
                kept = Some(MorphTargetId(self.all.len() as u32));
                self.ids.extend(kept.map(|id| (subject, id)));
                self.all.push(MorphTarget { name: name.clone(), bones: [bone; 2], rest });
            }
            self.names.insert(name);
            weights.push(Weight { rest, kept });
        }
        if !weights.is_empty() && changes_paint(source) {
            notes.insert(format!(
                "the morph targets of {mesh_name:?} do not change its colours or texture coordinates"
            ));
        }
        Ok(weights)
    }

    /// What a weight has become, and its value at rest.
    pub fn kept(&self, subject: Subject) -> Option<(MorphTargetId, f32)> {
        self.ids.get(&subject).map(|&id| (id, self.all[id.index()].rest))
    }

    /// Adds the targets to the skeleton of the mesh that they change.
    pub fn add_to(self, mesh: &mut SkinnedMesh) -> Result<()> {
        if let Some(name) = self.wanted.into_iter().flatten().find(|&name| !self.names.contains(name)) {
            return Err(UnknownName::new("morph target", name, &self.names).to_string());
        }
        let mut carriers = vec![BTreeSet::new(); self.all.len()];
        for corner in mesh.corners() {
            let Some(index) = corner.offsets else { continue };
            for offset in &mesh.offsets[index as usize] {
                carriers[offset.target.index()].insert(mesh.bindings[corner.bones[0] as usize].bone);
            }
        }
        for (mut target, mut bones) in self.all.into_iter().zip(carriers) {
            // A bone comes after its ancestors, so putting the last one's parent in its place ends at a common one.
            while let Some(last) = bones.pop_last() {
                target.bones[1] = last;
                if !bones.is_empty() {
                    bones.extend(mesh.skeleton.bones()[last.index()].parent);
                }
            }
            mesh.skeleton.add_morph_target(target);
        }
        Ok(())
    }
}

/// Whether a mesh has a morph target for something other than its shape.
fn changes_paint(mesh: &Value) -> bool {
    let primitives = mesh["primitives"].as_array().into_iter().flatten();
    let targets = primitives.filter_map(|primitive| primitive["targets"].as_array()).flatten();
    let mut attributes = targets.filter_map(Value::as_object).flat_map(|target| target.keys());
    attributes.any(|name| name.starts_with("COLOR_") || name.starts_with("TEXCOORD_"))
}
