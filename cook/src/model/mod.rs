//! Cooks a named model: its levels of detail, meshes that every device can draw, and compact clips.

mod charts;
mod clips;
mod levels;
mod parts;
mod pieces;
mod poses;
mod shapes;
mod textures;

use grapnel_hal::{Mesh, Rule, UnknownName, VertexLayout};
use grapnel_scene::model::stored::{self, Level, Shading, StoredModel};
use grapnel_scene::pack::{self, Role, Writer};
use grapnel_sim::animation::{Property, Rig};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::parts::Part;
use self::pieces::Encoder;
pub(crate) use self::poses::full_scale;
use self::poses::{Motion, Poses};
use crate::{Profile, ir};

/// Without a target of its own, a model's finest level has at most this share of a frame's triangles.
const SHARE_OF_FRAME: u32 = 4;
/// Without a target, a model of many parts has at most this many frames' triangles, since few parts are near at once.
const FRAMES_OF_PARTS: u32 = 4;

/// How to cook a model. `docs/models.md` explains each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Multiplies its lengths.
    pub scale: f32,
    /// The names of the clips to keep; `None` keeps all.
    pub clips: Option<Vec<String>>,
    /// The most triangles in its finest level of detail; `None` is a quarter of the profile's frame for each part.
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
    /// The morph targets of a glTF file that the game will set; `None` is all. Those that a clip plays are kept too.
    pub morph_targets: Option<Vec<String>>,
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
            morph_targets: None,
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
    let finest = options.triangles.unwrap_or(profile.limits.frame.triangles / SHARE_OF_FRAME);
    add_mesh(name, &model.mesh, &surfaces, options, finest, profile, writer)
}

/// The most triangles in the finest level of a world's figure or brush: in any one part, and in all.
fn world_limits(profile: &Profile) -> [u32; 2] {
    let frame = profile.limits.frame.triangles;
    [frame / 4 * 3, frame.saturating_mul(FRAMES_OF_PARTS)]
}

/// The most triangles for one part of a model that has `count`, given the most for any part and for all.
fn allowance(part: &Part, count: usize, [each, total]: [u32; 2]) -> usize {
    let own = part.corners().count() as u64 / 3;
    (own * u64::from(total)).div_ceil(count as u64).min(own).min(each.into()) as usize
}

/// About how many of its triangles a world's figure will keep.
pub(crate) fn kept_from_world(mesh: &ir::SkinnedMesh, profile: &Profile) -> usize {
    let count = mesh.corners().count() / 3;
    let limits = world_limits(profile);
    if count <= limits[0] as usize {
        return count;
    }
    let rig = Rig { skeleton: mesh.skeleton.clone(), clips: Vec::new() };
    let parts = parts::split(mesh, &Motion::new(mesh, &rig).full(&mesh.bindings));
    parts.iter().map(|part| allowance(part, count, limits)).sum()
}

/// Adds a world's figure or one of its brushes, whose surfaces the pack has already.
pub(crate) fn add_from_world(
    name: &str,
    mesh: &ir::SkinnedMesh,
    surfaces: &[CookedSurface],
    profile: &Profile,
    writer: &mut Writer,
) -> Result<(), ModelError> {
    let options = Options { shadow: false, ..Options::default() };
    add_mesh(name, mesh, surfaces, &options, world_limits(profile)[0], profile, writer)
}

/// No part of the model gets more than about `finest` triangles.
fn add_mesh(
    name: &str,
    mesh: &ir::SkinnedMesh,
    surfaces: &[CookedSurface],
    options: &Options,
    finest: u32,
    profile: &Profile,
    writer: &mut Writer,
) -> Result<(), ModelError> {
    require((1e-6..=1e6).contains(&options.scale), "its scale is not between a millionth and a million")?;
    require(options.triangles != Some(0), "its target is no triangles at all")?;
    check(mesh, surfaces.len())?;
    let mesh = &mesh.clone().scaled(options.scale);
    let clips = clips::cook(mesh, options.clips.as_deref())?;
    let rig = Rig { skeleton: mesh.skeleton.clone(), clips };
    let motion = Motion::new(mesh, &rig);
    let full = motion.full(&mesh.bindings);
    let parts = parts::split(mesh, &full);
    let poses: Vec<Poses> = parts.par_iter().map(|part| Poses::new(part, &motion, parts.len())).collect();
    let bounds = poses::around(&poses.iter().map(|poses| poses.bounds).collect::<Vec<_>>());
    require(bounds.center.length() + bounds.radius < 1e6, "it is not within 1,000 km of its origin")?;

    let total = options.triangles.unwrap_or(world_limits(profile)[1]);
    let count = mesh.corners().count() / 3;
    let cook = |(part, poses): (&Part, &Poses)| {
        let layout = if parts.len() > 1 { part.layout(profile.models.layout) } else { profile.models.layout };
        cook_part(part, poses, &rig, surfaces, allowance(part, count, [finest, total]), options, layout)
    };
    let cooked: Vec<_> = parts.par_iter().zip(&poses).map(cook).collect();
    let blob = stored::blob_name(name);
    let mut stored_parts = Vec::new();
    for result in cooked {
        let (mut part, meshes) = result?;
        for (piece, mesh) in part.levels.iter_mut().flat_map(|level| &mut level.pieces).zip(meshes) {
            piece.mesh = writer.mesh(Role::Model(blob.clone()), mesh);
        }
        stored_parts.push(part);
    }
    let footprint = options.shadow.then(|| match &parts[..] {
        [only] => poses[0].footprint(only),
        _ => {
            let whole = Part::whole(mesh, &full);
            Poses::new(&whole, &motion, 1).footprint(&whole)
        }
    });
    let names = mesh.clips.iter().map(|clip| &clip.name);
    let clips_left_out = names.filter(|name| rig.clip(name).is_none()).cloned().collect();
    writer.blob(&blob, &StoredModel { rig, clips_left_out, parts: stored_parts, bounds, footprint }.encode());
    Ok(())
}

/// A part, and the mesh of each of its pieces in turn.
fn cook_part(
    part: &Part,
    poses: &Poses,
    rig: &Rig,
    surfaces: &[CookedSurface],
    finest: usize,
    options: &Options,
    layout: VertexLayout,
) -> Result<(stored::Part, Vec<Mesh>), Rule> {
    let encoder = Encoder::new(part, layout);
    let mut levels = Vec::new();
    let mut meshes = Vec::new();
    for level in
        levels::build(part, &rig.skeleton, poses, finest, options.detail_levels, layout.batch_bones())
    {
        let mut pieces = Vec::new();
        for (surface, triangles) in level.triangles {
            for (mesh, piece) in encoder.pieces(triangles, surfaces[surface])? {
                meshes.push(mesh);
                pieces.push(piece);
            }
        }
        levels.push(Level { error: level.error, pieces });
    }
    let reaches = poses.travelling_reaches(part);
    Ok((stored::Part { levels, bounds: poses.bounds, radius: poses.radius, reaches }, meshes))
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
        let has_offsets = corner.offsets.is_none_or(|index| (index as usize) < mesh.offsets.len());
        require(has_offsets, "a vertex names offsets that are not there")?;
        require(
            corner.vertex.position.is_finite() && corner.vertex.uv.is_finite(),
            "a vertex is not finite",
        )?;
    }
    let targets = mesh.skeleton.morph_targets();
    require(targets.clone().all(|target| target.rest.is_finite()), "a morph target's weight is not finite")?;
    for offset in mesh.offsets.iter().flatten() {
        require(offset.target.index() < targets.len(), "an offset names a morph target that is not there")?;
        require(offset.position.is_finite() && offset.normal.is_finite(), "an offset is not finite")?;
    }
    for clip in &mesh.clips {
        require(clip.seconds.is_finite() && clip.seconds >= 0.0, "a clip's length is not a time")?;
        for curve in &clip.curves {
            require(curve.bone.index() < bones.len(), "a clip moves a bone that is not there")?;
            if let Property::Weight(target) = curve.property {
                require(target.index() < targets.len(), "a clip plays a morph target that is not there")?;
            }
            require(curve.keys.is_sorted_by_key(|key| key.0), "a clip's keys are not in order of time")?;
            require(curve.keys.iter().all(|key| key.1.is_finite()), "a clip's key is not finite")?;
        }
    }
    Ok(())
}
