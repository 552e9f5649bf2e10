//! Sorts a scene's triangles into those that stand still and those that follow bones.

use std::collections::BTreeMap;

use glam::{Affine3, Vec3};
use grapnel_scene::rig::Bone;

use super::data::Data;
use super::nodes::{self, Hierarchy, Placed};
use crate::import::shape::Triangle;
use crate::import::{MOST_TRIANGLES, Result, item, too_many_triangles};
use crate::ir::{Bound, Figure};

/// The scene's triangles, each with its surface.
#[derive(Default)]
pub struct Geometry {
    pub still: Vec<(usize, Triangle)>,
    pub moving: BTreeMap<usize, Vec<[Bound; 3]>>,
    pub bones: Vec<Bone>,
    /// Where every corner of either kind is at rest.
    pub points: Vec<Vec3>,
}

/// The bones that move one node's mesh.
pub struct Binding {
    /// Where they start among the figure's.
    first: u32,
    /// Each one's transform at rest; none if the mesh stands still.
    at_rest: Vec<Affine3>,
    skinned: bool,
}

impl Geometry {
    pub fn add_bones(&mut self, data: &Data, hierarchy: &Hierarchy, joint: usize) -> Result<Binding> {
        let (placed, mut bones) = (&hierarchy.placed[joint], Vec::new());
        let skin = placed.node.as_ref().and_then(gltf::Node::skin);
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
                bones.push(Bone { joint: hierarchy.joints[node.index()], bind });
            }
        } else if placed.moves {
            bones.push(Bone { joint: joint as u32, bind: Affine3::IDENTITY });
        }
        let at_rest =
            bones.iter().map(|bone| hierarchy.placed[bone.joint as usize].world * bone.bind).collect();
        // The meshes of one character come one after another, and share its bones.
        if !self.bones.ends_with(&bones) {
            self.bones.extend(&bones);
        }
        Ok(Binding { first: (self.bones.len() - bones.len()) as u32, at_rest, skinned: skin.is_some() })
    }

    pub fn add(
        &mut self,
        surface: usize,
        triangles: Vec<[Bound; 3]>,
        placed: &Placed,
        binding: &Binding,
    ) -> Result<()> {
        if self.points.len() / 3 + triangles.len() > MOST_TRIANGLES {
            return Err(too_many_triangles());
        }
        let mirrored = !binding.skinned && placed.world.matrix3.determinant() < 0.0;
        let normals = placed.world.matrix3.inverse().transpose();
        for mut corners in triangles {
            if mirrored {
                corners.swap(1, 2);
            }
            for Bound { vertex, bones, .. } in &mut corners {
                let mut position = placed.world.transform_point3(vertex.position);
                if binding.at_rest.is_empty() {
                    (vertex.position, vertex.normal) =
                        (position, (normals * vertex.normal).normalize_or(Vec3::Y));
                } else {
                    for bone in bones.iter_mut().rev() {
                        let own = if binding.skinned { *bone } else { 0 };
                        position =
                            item(&binding.at_rest, own as usize, "joint")?.transform_point3(vertex.position);
                        *bone = binding.first + own;
                    }
                }
                if !position.is_finite() {
                    return Err("a vertex is not at a finite place".into());
                }
                self.points.push(position);
            }
            match binding.at_rest.is_empty() {
                true => self.still.push((surface, corners.map(|corner| corner.vertex))),
                false => self.moving.entry(surface).or_default().push(corners),
            }
        }
        Ok(())
    }

    /// Hands the still triangles that are `chosen` to the figure, where they follow its root.
    pub fn set_moving(&mut self, chosen: impl Fn(usize, &Triangle) -> bool) {
        let bones = [self.bones.len() as u32; 2];
        self.bones.push(Bone { joint: 0, bind: Affine3::IDENTITY });
        for (surface, corners) in self.still.extract_if(.., |(surface, corners)| chosen(*surface, corners)) {
            self.moving.entry(surface).or_default().push(corners.map(|vertex| Bound {
                vertex,
                bones,
                weight: 1.0,
            }));
        }
    }
}

/// Some of the places that a figure's corners pass through in its first clip.
pub fn in_first_clip(figure: &Figure) -> impl Iterator<Item = Vec3> {
    const MOMENTS: usize = 16;
    const CORNERS: usize = 1000;
    let seconds = figure.rig.clips.first().map_or(0.0, |clip| clip.seconds);
    let count: usize = figure.triangles.values().map(|own| own.len() * 3).sum();
    (0..MOMENTS).flat_map(move |moment| {
        let mut placed = Vec::new();
        figure.rig.place(0, seconds * moment as f32 / MOMENTS as f32, &mut Vec::new(), &mut placed);
        figure.triangles.values().flatten().flatten().step_by(count / CORNERS + 1).map(move |corner| {
            let Bone { joint, bind } = figure.bones[corner.bones[0] as usize];
            placed[joint as usize].transform_point3(bind.transform_point3(corner.vertex.position))
        })
    })
}
