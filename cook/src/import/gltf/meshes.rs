//! Gathers the triangles of every mesh that a scene shows.

use glam::{Affine3, Mat3};
use serde_json::Value;

use super::data::Data;
use super::geometry::{Attachment, Geometry};
use super::materials::Materials;
use super::morphs::Targets;
use super::nodes::Hierarchy;
use super::{instances, primitives};
use crate::import::{Notes, Result, share_surface};
use crate::ir::{Surface, World};

/// What the meshes are read from.
pub struct Meshes<'a> {
    pub data: &'a Data<'a>,
    pub json: &'a Value,
    /// Whether none is to stand still.
    pub all_move: bool,
}

impl Meshes<'_> {
    /// Their materials are added to `world`, and their morph targets to `targets`.
    pub fn read(
        &self,
        hierarchy: &Hierarchy,
        targets: &mut Targets,
        materials: &mut Materials,
        world: &mut World,
        notes: &mut Notes,
    ) -> Result<Geometry> {
        let Self { data, json, all_move } = *self;
        let mut geometry = Geometry::default();
        for placed in hierarchy.placed.iter().filter(|placed| placed.shown && !placed.hidden) {
            let Some((node, mesh)) = placed.node.as_ref().and_then(|node| Some((node, node.mesh()?))) else {
                continue;
            };
            let name = mesh.name().filter(|name| !name.is_empty());
            let name = name.map_or_else(|| format!("mesh {}", mesh.index()), |name| format!("mesh {name:?}"));
            let weights = targets.add(node, &mesh, placed.bone, notes)?;
            let moves = all_move || placed.moves || weights.iter().any(|weight| weight.kept.is_some());
            let mut flips = placed.flips;
            let attachments = if let Some(skin) = node.skin() {
                let bones = skin.joints().filter_map(|joint| hierarchy.bone_of(joint.index()));
                flips = bones.map(|bone| hierarchy.owner(bone)).any(|joint| joint.flips);
                vec![geometry.attach_skin(data, hierarchy, &skin)?]
            } else if placed.full.matrix3 == Mat3::ZERO && !all_move {
                notes.insert(format!("{name} is scaled to nothing, and is not drawn"));
                continue;
            } else {
                let copies = instances::transforms(data, &json["nodes"][node.index()]);
                let attach = |local: Affine3| match moves {
                    true => geometry.attach(hierarchy, placed, local),
                    false => Attachment::still(placed.world * local),
                };
                copies
                    .map_err(|cause| format!("node {}: {cause}", node.index()))?
                    .into_iter()
                    .map(attach)
                    .collect()
            };
            for primitive in mesh.primitives() {
                data.spend(64 + weights.len())?;
                if let Some(kind) = primitives::undrawn(&primitive) {
                    notes.insert(format!("the {kind} of {name} are not drawn"));
                    continue;
                }
                let finish = materials.finish(&primitive.material(), world, notes)?;
                let mut surface = finish.surface;
                let in_mesh = |cause| format!("{name}: {cause}");
                let triangles = primitives::triangles(
                    data,
                    &primitive,
                    &weights,
                    finish,
                    &world.surfaces[surface],
                    notes,
                )
                .map_err(in_mesh)?;
                // Which side of a triangle is its front changes whenever a clip mirrors it.
                if flips {
                    let both = Surface { two_sided: true, ..world.surfaces[surface].clone() };
                    surface = share_surface(&mut world.surfaces, both);
                }
                let offsets: usize = triangles.offsets.iter().map(Vec::len).sum();
                for attachment in &attachments {
                    data.spend(1 + offsets)?;
                    geometry.add(surface, &triangles, attachment).map_err(in_mesh)?;
                }
            }
        }
        Ok(geometry)
    }
}
