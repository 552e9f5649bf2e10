//! Reads a document's bones and clips alone. It need not have a mesh.

use std::path::Path;

use grapnel_scene::model::stored::Binding;

use super::clips::Animations;
use super::data::Data;
use super::document::{self, Parsed};
use super::morphs::Targets;
use super::nodes::{self, Hierarchy};
use crate::import::files::Files;
use crate::import::{Notes, Options, Purpose, Result, trim_text};
use crate::ir::SkinnedMesh;
use crate::{Inputs, model};

/// The skeleton, the clips and the bindings of the largest skin, with no triangles.
pub(crate) fn read_rig(path: &Path, inputs: &Inputs) -> Result<SkinnedMesh> {
    let options = Options::default();
    let files = &mut Files::beside(path, &options, Purpose::Game { whole: true, deathmatch: false }, inputs);
    let bytes = files.read(path).map_err(|error| error.to_string())?;
    if bytes.starts_with(b"Kaydara FBX") {
        return Err("it is FBX; export it as glTF, as Blender can".into());
    }
    let parsed @ Parsed { document, json, .. } =
        &document::parse(trim_text(&bytes), files, &mut Notes::new())?;
    let data = &Data::new(parsed);
    let animations = Animations::read(data)?;
    let hierarchy = Hierarchy::new(document, json, &animations, &model::Options::default())?;
    let mut bindings = Vec::new();
    if let Some(skin) = document.skins().max_by_key(|skin| skin.joints().count())
        && let Some(accessor) = skin.inverse_bind_matrices()
    {
        let binds = data.accessor(accessor, 16)?;
        for (index, node) in skin.joints().enumerate().take(binds.len()) {
            let bind = nodes::affine(binds.get(index));
            bindings.extend(hierarchy.bone_of(node.index()).map(|bone| Binding { bone, bind }));
        }
    }
    let clips = animations.clips(&hierarchy, &Targets::new(json, &animations, Some(&[])));
    Ok(SkinnedMesh { skeleton: hierarchy.skeleton, clips, bindings, ..SkinnedMesh::default() })
}
