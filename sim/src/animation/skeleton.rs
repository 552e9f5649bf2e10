//! A tree of bones with the morph targets that they carry, and a pose of it.

use alloc::{borrow::Cow, collections::BTreeSet, string::String, vec::Vec};
use core::ops::{Index, IndexMut, Mul};

use glam::{Affine3, Vec4};
use serde::{Deserialize, Serialize};

use super::{Property, Transform};

/// A bone's index in its skeleton.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BoneId(pub u32);

impl BoneId {
    /// The same number, for indexing a slice.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A named part of a skeleton, which carries its children along.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bone {
    /// The name that a game finds it by.
    pub name: Cow<'static, str>,
    /// The earlier bone that it hangs from, if any.
    pub parent: Option<BoneId>,
    /// Where it is in its parent while nothing moves it.
    pub rest: Transform,
}

/// A morph target's index in its skeleton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MorphTargetId(pub u32);

impl MorphTargetId {
    /// The same number, for indexing a slice.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A named change of a mesh's shape, such as a smile. Its weight says how much of it shows, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MorphTarget {
    /// The name that a game finds it by. Targets of several meshes may share one.
    pub name: String,
    /// The bone of its mesh, and the last bone that carries all that it moves. A layer that covers either plays it.
    pub bones: [BoneId; 2],
    /// Its weight while nothing changes it.
    pub rest: f32,
}

/// A tree of bones, in which each comes after its parent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skeleton {
    bones: Cow<'static, [Bone]>,
    /// Each with the first that has its name.
    targets: Vec<(MorphTarget, MorphTargetId)>,
}

impl Skeleton {
    /// A skeleton that is part of the program.
    pub const fn from_static(bones: &'static [Bone]) -> Self {
        Self { bones: Cow::Borrowed(bones), targets: Vec::new() }
    }

    /// Adds a bone, which is at `rest` in its parent.
    pub fn add(&mut self, name: impl Into<String>, parent: Option<BoneId>, rest: Transform) -> BoneId {
        self.bones.to_mut().push(Bone { name: Cow::Owned(name.into()), parent, rest });
        BoneId(self.bones.len() as u32 - 1)
    }

    /// Every bone, in the order that [`BoneId`] counts.
    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// Every bone, to change.
    pub fn bones_mut(&mut self) -> &mut [Bone] {
        self.bones.to_mut()
    }

    /// The first bone with this name.
    pub fn bone(&self, name: &str) -> Option<BoneId> {
        self.bones.iter().position(|bone| bone.name == name).map(|index| BoneId(index as u32))
    }

    /// Adds a morph target.
    pub fn add_morph_target(&mut self, target: MorphTarget) -> MorphTargetId {
        let id = MorphTargetId(self.targets.len() as u32);
        let first = self.morph_target(&target.name).unwrap_or(id);
        self.targets.push((target, first));
        id
    }

    /// Every morph target, in the order that [`MorphTargetId`] counts.
    pub fn morph_targets(&self) -> impl ExactSizeIterator<Item = &MorphTarget> + Clone {
        self.targets.iter().map(|(target, _)| target)
    }

    /// The first morph target with this name.
    pub fn morph_target(&self, name: &str) -> Option<MorphTargetId> {
        self.morph_targets().position(|target| target.name == name).map(|index| MorphTargetId(index as u32))
    }

    /// A morph target, and the first that has its name.
    pub(super) fn target_with_first(&self, target: MorphTargetId) -> Option<&(MorphTarget, MorphTargetId)> {
        self.targets.get(target.index())
    }

    /// A morph target's weight while nothing changes it; zero for one that the skeleton lacks.
    pub fn rest_weight(&self, target: MorphTargetId) -> f32 {
        self.target_with_first(target).map_or(0.0, |(target, _)| target.rest)
    }

    /// The value of a property at rest, as a [`Curve`](super::Curve) holds it.
    pub fn rest_value(&self, bone: BoneId, property: Property) -> Vec4 {
        let rest = self.bones.get(bone.index()).map_or(Transform::IDENTITY, |bone| bone.rest);
        match property {
            Property::Position => rest.position.extend(0.0),
            Property::Rotation => rest.rotation.into(),
            Property::Scale => rest.scale.extend(0.0),
            Property::Weight(target) => Vec4::X * self.rest_weight(target),
        }
    }

    /// A bone, its parent, and so on up to a root. It is empty for a bone that the skeleton lacks.
    pub fn chain(&self, bone: BoneId) -> impl Iterator<Item = BoneId> {
        let bones = self.bones();
        let first = Some(bone).filter(|bone| bone.index() < bones.len());
        core::iter::successors(first, |bone| bones[bone.index()].parent.filter(|parent| parent < bone))
    }

    /// Some bones and all that they hang from, in order, so that parents come first.
    pub fn with_ancestors(&self, bones: impl IntoIterator<Item = BoneId>) -> Vec<BoneId> {
        let mut all = BTreeSet::new();
        for bone in bones {
            for link in self.chain(bone) {
                if !all.insert(link) {
                    break;
                }
            }
        }
        all.into_iter().collect()
    }

    /// The pose in which nothing has moved.
    pub fn rest_pose(&self) -> Pose {
        Pose(self.bones.iter().map(|bone| bone.rest).collect())
    }

    /// Fills `placed` with where each bone of a pose is, as a [`Transform`] or an [`Affine3`].
    #[inline]
    pub fn place<T>(&self, pose: &Pose<impl AsRef<[Transform]>>, placed: &mut [T])
    where
        T: Copy + From<Transform> + Mul<Output = T>,
    {
        for (index, (bone, &local)) in self.bones.iter().zip(pose.0.as_ref()).take(placed.len()).enumerate() {
            placed[index] = match bone.parent.and_then(|parent| placed[..index].get(parent.index())) {
                Some(&parent) => parent * T::from(local),
                None => T::from(local),
            };
        }
    }

    /// Where one bone of a pose is in the model. The result measures in the model's metres, whatever scale the
    /// bone has at rest, so it can carry a prop or a hit zone.
    pub fn locate(&self, pose: &Pose<impl AsRef<[Transform]>>, bone: BoneId) -> Affine3 {
        self.locate_by(bone, |bone| pose.0.as_ref().get(bone.index()).copied().unwrap_or_default())
    }

    /// Locates a bone as [`Self::locate`] does, and asks `local` only for the bones on the way to it.
    pub fn locate_by(&self, bone: BoneId, local: impl Fn(BoneId) -> Transform) -> Affine3 {
        let mut placed = Affine3::IDENTITY;
        let mut rest_scale = 1.0;
        for link in self.chain(bone) {
            placed = Affine3::from(local(link)) * placed;
            let scale = self.bones[link.index()].rest.scale;
            rest_scale *= scale.abs().element_sum() / 3.0;
        }
        if rest_scale > 1e-12 {
            placed.matrix3 *= 1.0 / rest_scale;
        }
        placed
    }
}

/// Each bone's transform in its parent, indexed by [`BoneId`]. It may be kept in a `Vec` or in an array.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose<S = Vec<Transform>>(pub S);

impl<S: AsRef<[Transform]>> Index<BoneId> for Pose<S> {
    type Output = Transform;

    fn index(&self, bone: BoneId) -> &Transform {
        &self.0.as_ref()[bone.index()]
    }
}

impl<S: AsRef<[Transform]> + AsMut<[Transform]>> IndexMut<BoneId> for Pose<S> {
    fn index_mut(&mut self, bone: BoneId) -> &mut Transform {
        &mut self.0.as_mut()[bone.index()]
    }
}
