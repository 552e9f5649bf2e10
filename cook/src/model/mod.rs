//! Cooks a named model: its levels of detail, meshes that every device can draw, and compact clips.

mod charts;
mod clips;
mod levels;
mod pieces;
mod poses;
mod shapes;
mod textures;

use grapnel_hal::{Rule, UnknownName};
use grapnel_scene::model::stored::{self, Level, Shading, StoredModel};
use grapnel_scene::pack::{self, Writer};
use grapnel_sim::animation::Rig;
use serde::{Deserialize, Serialize};

use self::poses::Poses;
use crate::{Profile, ir};

/// Without a target of its own, a model's finest level has at most this share of a frame's triangles.
const SHARE_OF_FRAME: u32 = 4;

/// How to cook a model. `docs/models.md` explains each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Multiplies its lengths.
    pub scale: f32,
    /// The names of the clips to keep; `None` keeps all.
    pub clips: Option<Vec<String>>,
    /// The most triangles in its finest level of detail; `None` is a quarter of the profile's frame.
    pub triangles: Option<u32>,
    /// Whether it gets coarser levels of detail.
    pub detail_levels: bool,
    /// The longest side of its textures, where that is less than the profile's.
    pub texture_side: Option<u32>,
    /// Whether it has a blob shadow.
    pub shadow: bool,
    /// The one node of a glTF file to take, with all that hangs from it; `None` takes the whole scene.
    pub node: Option<String>,
    /// Nodes of a glTF file to leave out, with all that hangs from them.
    pub without: Vec<String>,
    /// Nodes of a glTF file that no clip moves, and that the game will move as bones.
    pub bones: Vec<String>,
    /// Whether a glTF file may name files outside its own folder.
    pub allow_outside: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scale: 1.0,
            clips: None,
            triangles: None,
            detail_levels: true,
            texture_side: None,
            shadow: true,
            node: None,
            without: Vec::new(),
            bones: Vec::new(),
            allow_outside: false,
        }
    }
}

/// Why a model cannot be cooked.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum ModelError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("{0}")]
    Invalid(&'static str),
    #[error(transparent)]
    Resource(#[from] Rule),
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), ModelError> {
    if holds { Ok(()) } else { Err(ModelError::Invalid(otherwise)) }
}

/// A surface as the pack has it, with how light reaches it.
#[derive(Clone, Copy)]
pub(crate) struct CookedSurface {
    pub surface: pack::Surface,
    pub shading: Shading,
}

/// Adds a model and its textures to a pack, where [`Scene::model`](grapnel_scene::Scene::model) finds it by `name`.
pub fn add(
    name: &str,
    model: &ir::Model,
    options: &Options,
    profile: &Profile,
    writer: &mut Writer,
) -> Result<(), ModelError> {
    let surfaces = textures::add(model, options, profile, writer)?;
    add_mesh(name, &model.mesh, &surfaces, options, profile, writer)
}

/// Adds a model whose surfaces the pack has already, as a part of a level does.
pub(crate) fn add_mesh(
    name: &str,
    mesh: &ir::SkinnedMesh,
    surfaces: &[CookedSurface],
    options: &Options,
    profile: &Profile,
    writer: &mut Writer,
) -> Result<(), ModelError> {
    require((1e-6..=1e6).contains(&options.scale), "its scale is not between a millionth and a million")?;
    require(options.triangles != Some(0), "its target is no triangles at all")?;
    check(mesh, surfaces.len())?;
    let mesh = &mesh.clone().scaled(options.scale);
    let clips = clips::cook(mesh, options.clips.as_deref())?;
    let rig = Rig { skeleton: mesh.skeleton.clone(), clips };
    let poses = Poses::new(mesh, &rig);
    require(poses.bounds.radius < 1e6, "it is not within 1,000 km of its origin")?;

    let blob = stored::blob_name(name);
    let finest = options.triangles.unwrap_or(profile.limits.frame.triangles / SHARE_OF_FRAME);
    let layout = profile.models.layout;
    let mut cooked = Vec::new();
    for level in levels::build(mesh, &poses, finest as usize, options.detail_levels, layout.batch_bones()) {
        let mut pieces = Vec::new();
        for (surface, triangles) in level.triangles {
            pieces.extend(pieces::add(&blob, triangles, surfaces[surface], &mesh.bindings, layout, writer)?);
        }
        cooked.push(Level { error: level.error, pieces });
    }
    let footprint = options.shadow.then(|| poses.footprint(mesh));
    writer.blob(
        &blob,
        &StoredModel { bounds: poses.bounds, radius: poses.radius, footprint, rig, levels: cooked }.encode(),
    );
    Ok(())
}

/// What the rest assumes of a mesh, so that one made in code gets an error.
fn check(mesh: &ir::SkinnedMesh, surfaces: usize) -> Result<(), ModelError> {
    let bones = mesh.skeleton.bones();
    require(mesh.corners().next().is_some(), "it has no triangles")?;
    require(
        mesh.triangles.keys().all(|&surface| surface < surfaces),
        "it names a surface that is not there",
    )?;
    for (index, bone) in bones.iter().enumerate() {
        require(bone.parent.is_none_or(|parent| parent.index() < index), "a bone comes before its parent")?;
        require(glam::Affine3::from(bone.rest).is_finite(), "a bone is not at a finite place")?;
    }
    for binding in &mesh.bindings {
        require(binding.bone.index() < bones.len(), "a binding names a bone that is not there")?;
        require(binding.bind.is_finite(), "a binding is not finite")?;
    }
    for corner in mesh.corners() {
        let is_bound = corner.bones.iter().all(|&binding| (binding as usize) < mesh.bindings.len());
        require(is_bound, "a vertex names a binding that is not there")?;
        require(
            corner.vertex.position.is_finite() && corner.vertex.uv.is_finite(),
            "a vertex is not finite",
        )?;
    }
    for clip in &mesh.clips {
        require(clip.seconds.is_finite() && clip.seconds >= 0.0, "a clip's length is not a time")?;
        for curve in &clip.curves {
            require(curve.bone.index() < bones.len(), "a clip moves a bone that is not there")?;
            require(curve.keys.is_sorted_by_key(|key| key.0), "a clip's keys are not in order of time")?;
            require(curve.keys.iter().all(|key| key.1.is_finite()), "a clip's key is not finite")?;
        }
    }
    Ok(())
}
