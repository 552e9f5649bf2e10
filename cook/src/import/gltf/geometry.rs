//! Sorts a scene's triangles into those that stand still and those that follow bones.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3, Vec3};
use grapnel_sim::animation::{BoneId, Clip};

use super::data::Data;
use super::nodes::{self, Hierarchy, Placed};
use super::primitives::Triangles;
use crate::cells::Extent;
use crate::import::shape::Triangle;
use crate::import::{MOST_TRIANGLES, Result, item, too_many_triangles};
use crate::ir::{Binding, Bound, Offset, SkinnedMesh};

/// The scene's triangles, each with its surface.
#[derive(Default)]
pub struct Geometry {
    pub still: Vec<(usize, Triangle)>,
    pub moving: BTreeMap<usize, Vec<[Bound; 3]>>,
    pub bindings: Vec<Binding>,
    /// Named by the corners of `moving`.
    pub offsets: Vec<Vec<Offset>>,
    /// The latest of `bindings` for each bone.
    latest: HashMap<BoneId, u32>,
    /// Where every corner of either kind is at rest, at its full size.
    pub points: Vec<Vec3>,
    /// Holds those, and where each morph target alone takes them.
    pub extent: Extent,
}

/// How one copy of a node's mesh follows its bones.
pub struct Attachment {
    /// For each of its joints, the binding and the transform from the mesh to the world at rest. There are none if
    /// it stands still.
    joints: Vec<(u32, Affine3)>,
    /// From the mesh to the space that its bindings start from, or to the world if it stands still.
    to_shared: Affine3,
    skinned: bool,
}

impl Attachment {
    /// For a mesh that stands still.
    pub fn still(to_world: Affine3) -> Self {
        Self { joints: Vec::new(), to_shared: to_world, skinned: false }
    }
}

impl Geometry {
    /// Binds a mesh that lies at `local` in a node to that node's bone.
    pub fn attach(&mut self, hierarchy: &Hierarchy, placed: &Placed, local: Affine3) -> Attachment {
        let to_world = placed.full * local;
        let carrier = hierarchy.owner(placed.bone).full;
        // Meshes are moved to where they are at rest, so that all those on one bone share its binding. A node whose
        // transform cannot be undone is a bone itself.
        let (to_shared, bind) = match nodes::is_invertible(&carrier) {
            true => (to_world, carrier.inverse()),
            false => (local, Affine3::IDENTITY),
        };
        let binding = self.share(Binding { bone: placed.bone, bind });
        Attachment { joints: vec![(binding, to_world)], to_shared, skinned: false }
    }

    /// Binds a mesh to the joints of a skin.
    pub fn attach_skin(
        &mut self,
        data: &Data,
        hierarchy: &Hierarchy,
        skin: &gltf::Skin,
    ) -> Result<Attachment> {
        let count = skin.joints().count();
        data.spend(count * 64)?;
        let binds = skin.inverse_bind_matrices().map(|accessor| data.accessor(accessor, 16)).transpose()?;
        if count == 0 || binds.as_ref().is_some_and(|binds| binds.len() < count) {
            return Err("a skin has no joints, or fewer inverse bind matrices than joints".into());
        }
        let mut bindings = Vec::new();
        for (index, node) in skin.joints().enumerate() {
            let bind = binds.as_ref().map_or(Affine3::IDENTITY, |binds| nodes::affine(binds.get(index)));
            bindings.push(Binding { bone: hierarchy.bone_of(node.index()).unwrap_or_default(), bind });
        }
        let at_rest = |binding: &Binding| hierarchy.owner(binding.bone).full * binding.bind;
        let to_shared = bindings.first().map(at_rest).filter(nodes::is_invertible).unwrap_or_default();
        let from_shared = to_shared.inverse();
        let joints = bindings.iter().map(|binding| {
            (self.share(Binding { bind: binding.bind * from_shared, ..*binding }), at_rest(binding))
        });
        Ok(Attachment { joints: joints.collect(), to_shared, skinned: true })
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

    pub fn add(&mut self, surface: usize, triangles: &Triangles, attachment: &Attachment) -> Result<()> {
        if self.points.len() / 3 + triangles.corners.len() > MOST_TRIANGLES {
            return Err(too_many_triangles());
        }
        let Attachment { joints, to_shared, skinned } = attachment;
        let normals = to_shared.matrix3.inverse().transpose();
        // Only a normal's direction matters, so its offsets need only keep about their size beside it.
        let normal_size = libm::cbrtf(normals.determinant().abs());
        let first_offsets = self.offsets.len() as u32;
        let moved = |offset: &Offset| Offset {
            position: to_shared.transform_vector3(offset.position),
            normal: Some(normals * offset.normal / normal_size)
                .filter(|own| own.is_finite())
                .unwrap_or_default(),
            ..*offset
        };
        self.offsets.extend(triangles.offsets.iter().map(|own| own.iter().map(moved).collect()));
        for mut corners in triangles.corners.iter().copied() {
            let mut to_world = to_shared;
            for Bound { vertex, bones, offsets, .. } in &mut corners {
                if !joints.is_empty() {
                    // The strongest joint comes last, and stands for both.
                    for bone in bones.iter_mut().rev() {
                        let (binding, at_rest) =
                            item(joints, if *skinned { *bone as usize } else { 0 }, "joint")?;
                        to_world = at_rest;
                        *bone = *binding;
                    }
                }
                let position = to_world.transform_point3(vertex.position);
                let own = offsets.map_or(&[][..], |index| &triangles.offsets[index as usize]);
                let morphed = own.iter().map(|offset| position + to_world.transform_vector3(offset.position));
                if !position.is_finite() || !morphed.clone().all(Vec3::is_finite) {
                    return Err("a vertex is not at a finite place".into());
                }
                self.points.push(position);
                self.extent = self.extent.with(Extent::of(morphed.chain([position])));
                vertex.position = to_shared.transform_point3(vertex.position);
                vertex.normal = (normals * vertex.normal).normalize_or(Vec3::Y);
                *offsets = offsets.map(|index| first_offsets + index);
            }
            if to_world.matrix3.determinant() < 0.0 {
                corners.swap(1, 2);
            }
            match joints.is_empty() {
                true => self.still.push((surface, corners.map(|corner| corner.vertex))),
                false => self.moving.entry(surface).or_default().push(corners),
            }
        }
        Ok(())
    }

    /// The corners of what stands still.
    pub fn solid(&self) -> impl Iterator<Item = [Vec3; 3]> + Clone {
        self.still.iter().map(|(_, corners)| corners.map(|corner| corner.position))
    }

    /// Hands the still triangles that are `chosen` to the figure, where they follow its root.
    pub fn set_moving(&mut self, hierarchy: &Hierarchy, chosen: impl Fn(usize, &Triangle) -> bool) {
        let bind = hierarchy.placed[0].world.inverse();
        let bones = [self.share(Binding { bone: BoneId(0), bind }); 2];
        for (surface, corners) in self.still.extract_if(.., |(surface, corners)| chosen(*surface, corners)) {
            self.moving.entry(surface).or_default().push(corners.map(|vertex| Bound {
                vertex,
                bones,
                weight: 1.0,
                offsets: None,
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
