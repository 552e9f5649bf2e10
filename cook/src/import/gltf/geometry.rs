//! Sorts a scene's triangles into those that stand still and those that follow bones.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3, Vec3};
use grapnel_sim::animation::{BoneId, Clip};

use super::data::Data;
use super::nodes::{self, Hierarchy, Placed};
use crate::import::shape::Triangle;
use crate::import::{MOST_TRIANGLES, Result, item, too_many_triangles};
use crate::ir::{Binding, Bound, SkinnedMesh};

/// The scene's triangles, each with its surface.
#[derive(Default)]
pub struct Geometry {
    pub still: Vec<(usize, Triangle)>,
    pub moving: BTreeMap<usize, Vec<[Bound; 3]>>,
    pub bindings: Vec<Binding>,
    /// The latest of `bindings` for each bone.
    latest: HashMap<BoneId, u32>,
    /// Where every corner of either kind is at rest.
    pub points: Vec<Vec3>,
}

/// How one node's mesh follows its bones.
pub struct Attachment {
    /// For each of its joints, the binding and the transform from the mesh to the world at rest. There are none if
    /// it stands still.
    joints: Vec<(u32, Affine3)>,
    /// From the mesh to the space that its bindings start from.
    to_shared: Affine3,
    skinned: bool,
}

impl Geometry {
    /// Binds a node's mesh to its bones. With `all_move`, one that stands still is bound too.
    pub fn attach(
        &mut self,
        data: &Data,
        hierarchy: &Hierarchy,
        placed: &Placed,
        all_move: bool,
    ) -> Result<Attachment> {
        let skin = placed.node.as_ref().and_then(gltf::Node::skin);
        let mut bindings = Vec::new();
        if let Some(skin) = &skin {
            let count = skin.joints().count();
            data.spend(count * 64)?;
            let binds =
                skin.inverse_bind_matrices().map(|accessor| data.accessor(accessor, 16)).transpose()?;
            if count == 0 || binds.as_ref().is_some_and(|binds| binds.len() < count) {
                return Err("a skin has no joints, or fewer inverse bind matrices than joints".into());
            }
            for (index, node) in skin.joints().enumerate() {
                let bind = binds.as_ref().map_or(Affine3::IDENTITY, |binds| nodes::affine(binds.get(index)));
                bindings.push(Binding { bone: hierarchy.bone_of(&node).unwrap_or_default(), bind });
            }
        } else if placed.moves || all_move {
            // A node whose transform cannot be undone is a bone itself.
            let carrier = hierarchy.world_of(placed.bone);
            let bind = if nodes::is_invertible(&carrier) {
                carrier.inverse() * placed.world
            } else {
                Affine3::IDENTITY
            };
            bindings.push(Binding { bone: placed.bone, bind });
        }
        // Meshes are moved to where they are at rest, so that all those on one bone share its binding.
        let at_rest = |binding: &Binding| hierarchy.world_of(binding.bone) * binding.bind;
        let to_shared = bindings.first().map(at_rest).filter(nodes::is_invertible).unwrap_or_default();
        let from_shared = to_shared.inverse();
        let joints = bindings.iter().map(|binding| {
            (self.share(Binding { bind: binding.bind * from_shared, ..*binding }), at_rest(binding))
        });
        Ok(Attachment { joints: joints.collect(), to_shared, skinned: skin.is_some() })
    }

    /// The index of a binding, which is added unless its bone has one like it.
    fn share(&mut self, binding: Binding) -> u32 {
        let tolerance = 1e-4 * binding.bind.matrix3.x_axis.length();
        let is_like = |index: &u32| self.bindings[*index as usize].bind.abs_diff_eq(binding.bind, tolerance);
        let index = self.latest.get(&binding.bone).copied().filter(is_like).unwrap_or_else(|| {
            self.bindings.push(binding);
            self.bindings.len() as u32 - 1
        });
        self.latest.insert(binding.bone, index);
        index
    }

    pub fn add(
        &mut self,
        surface: usize,
        triangles: Vec<[Bound; 3]>,
        placed: &Placed,
        attachment: &Attachment,
    ) -> Result<()> {
        if self.points.len() / 3 + triangles.len() > MOST_TRIANGLES {
            return Err(too_many_triangles());
        }
        let mirrored = !attachment.skinned && placed.world.matrix3.determinant() < 0.0;
        let stands_still = attachment.joints.is_empty();
        let moved = if stands_still { placed.world } else { attachment.to_shared };
        let normals = moved.matrix3.inverse().transpose();
        for mut corners in triangles {
            if mirrored {
                corners.swap(1, 2);
            }
            for Bound { vertex, bones, .. } in &mut corners {
                let mut position = placed.world.transform_point3(vertex.position);
                if !stands_still {
                    for bone in bones.iter_mut().rev() {
                        let own = if attachment.skinned { *bone } else { 0 };
                        let (binding, at_rest) = item(&attachment.joints, own as usize, "joint")?;
                        position = at_rest.transform_point3(vertex.position);
                        *bone = *binding;
                    }
                }
                vertex.position = moved.transform_point3(vertex.position);
                vertex.normal = (normals * vertex.normal).normalize_or(Vec3::Y);
                if !position.is_finite() {
                    return Err("a vertex is not at a finite place".into());
                }
                self.points.push(position);
            }
            match stands_still {
                true => self.still.push((surface, corners.map(|corner| corner.vertex))),
                false => self.moving.entry(surface).or_default().push(corners),
            }
        }
        Ok(())
    }

    /// Hands the still triangles that are `chosen` to the figure, where they follow its root.
    pub fn set_moving(&mut self, chosen: impl Fn(usize, &Triangle) -> bool) {
        let bones = [self.share(Binding { bone: BoneId(0), bind: Affine3::IDENTITY }); 2];
        for (surface, corners) in self.still.extract_if(.., |(surface, corners)| chosen(*surface, corners)) {
            self.moving.entry(surface).or_default().push(corners.map(|vertex| Bound {
                vertex,
                bones,
                weight: 1.0,
            }));
        }
    }
}

/// Some of the places that a mesh's corners pass through in its first clip.
pub fn in_first_clip(mesh: &SkinnedMesh) -> Vec<Vec3> {
    const MOMENTS: usize = 16;
    const CORNERS: usize = 1000;
    let clip = match mesh.clips.first() {
        Some(clip) => Clip::new("", clip.seconds, &clip.curves),
        None => Clip::new("", 0.0, &[]),
    };
    let stride = mesh.corners().count() / CORNERS + 1;
    let mut placed = vec![Affine3::IDENTITY; mesh.skeleton.bones().len()];
    let mut places = Vec::new();
    for moment in 0..MOMENTS {
        let seconds = clip.seconds() * moment as f32 / MOMENTS as f32;
        mesh.skeleton.place(&clip.pose(&mesh.skeleton, seconds), &mut placed);
        places.extend(mesh.corners().step_by(stride).map(|corner| {
            let Binding { bone, bind } = mesh.bindings[corner.bones[0] as usize];
            placed[bone.index()].transform_point3(bind.transform_point3(corner.vertex.position))
        }));
    }
    places
}
