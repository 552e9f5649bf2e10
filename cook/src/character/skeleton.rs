//! Mixamo's 22 core bones, and poses of them.
//!
//! A bone's axes are those of the model while the figure stands straight with its arms hanging. At rest it stands as
//! in its picture.

use glam::{Affine3, Mat3, Quat, Vec3, vec3};

pub const BONES: usize = 22;

/// A side of the figure, in the order in which a picture of its front shows them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Right,
    Left,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Right, Self::Left];

    /// Which way it lies along X, in the model and in its picture.
    pub fn sign(self) -> f32 {
        if self == Self::Right { -1.0 } else { 1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bone {
    Hips,
    Spine,
    Spine1,
    Spine2,
    Neck,
    Head,
    Shoulder(Side),
    Arm(Side),
    ForeArm(Side),
    Hand(Side),
    UpLeg(Side),
    Leg(Side),
    Foot(Side),
    ToeBase(Side),
}

use Bone::*;

impl Bone {
    /// In the order of [`Self::index`], in which each comes after its parent.
    pub fn all() -> impl Iterator<Item = Self> {
        let limbs = |side| [Shoulder, Arm, ForeArm, Hand, UpLeg, Leg, Foot, ToeBase].map(|bone| bone(side));
        [Hips, Spine, Spine1, Spine2, Neck, Head].into_iter().chain(Side::BOTH.into_iter().flat_map(limbs))
    }

    pub fn index(self) -> usize {
        let limb = |side: Side, place: usize| 6 + 8 * side as usize + place;
        match self {
            Hips => 0,
            Spine => 1,
            Spine1 => 2,
            Spine2 => 3,
            Neck => 4,
            Head => 5,
            Shoulder(side) => limb(side, 0),
            Arm(side) => limb(side, 1),
            ForeArm(side) => limb(side, 2),
            Hand(side) => limb(side, 3),
            UpLeg(side) => limb(side, 4),
            Leg(side) => limb(side, 5),
            Foot(side) => limb(side, 6),
            ToeBase(side) => limb(side, 7),
        }
    }

    pub fn parent(self) -> Option<Self> {
        Some(match self {
            Hips => return None,
            Spine | UpLeg(_) => Hips,
            Spine1 => Spine,
            Spine2 => Spine1,
            Neck | Shoulder(_) => Spine2,
            Head => Neck,
            Arm(side) => Shoulder(side),
            ForeArm(side) => Arm(side),
            Hand(side) => ForeArm(side),
            Leg(side) => UpLeg(side),
            Foot(side) => Leg(side),
            ToeBase(side) => Foot(side),
        })
    }

    /// Mixamo's name for it, without the prefix.
    pub fn name(self) -> String {
        let written = format!("{self:?}");
        match written.trim_end_matches(')').split_once('(') {
            Some((bone, side)) => format!("{side}{bone}"),
            None => written,
        }
    }

    /// Mixamo's axes for it, in its own. They have Y along the bone.
    pub fn mixamo_axes(self) -> Quat {
        let axes = |y: Vec3, z: Vec3| Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z));
        match self {
            Shoulder(side) => axes(Vec3::X * side.sign(), Vec3::NEG_Y),
            Arm(side) | ForeArm(side) | Hand(side) => axes(Vec3::NEG_Y, Vec3::NEG_X * side.sign()),
            UpLeg(_) | Leg(_) => axes(Vec3::NEG_Y, Vec3::Z),
            Foot(_) => axes(vec3(0.0, -0.6, 0.8), vec3(0.0, 0.8, 0.6)),
            ToeBase(_) => axes(Vec3::Z, Vec3::Y),
            _ => Quat::IDENTITY,
        }
    }

    /// How it is turned from hanging straight down, in a skeleton whose joints are here. Only limbs are.
    pub fn turn_among(self, joints: &PerBone<Vec3>) -> Quat {
        let (from, to) = match self {
            Arm(side) => (self, ForeArm(side)),
            ForeArm(side) | Hand(side) => (ForeArm(side), Hand(side)),
            UpLeg(side) => (self, Leg(side)),
            Leg(side) => (self, Foot(side)),
            _ => return Quat::IDENTITY,
        };
        Quat::from_rotation_arc(Vec3::NEG_Y, (joints[to] - joints[from]).normalize_or(Vec3::NEG_Y))
    }
}

/// A value for each bone.
#[derive(Clone, Copy)]
pub struct PerBone<T>([T; BONES]);

impl<T: Copy + Default> PerBone<T> {
    pub fn from_fn(mut value: impl FnMut(Bone) -> T) -> Self {
        let mut values = Self([T::default(); BONES]);
        Bone::all().for_each(|bone| values[bone] = value(bone));
        values
    }
}

impl<T> std::ops::Index<Bone> for PerBone<T> {
    type Output = T;

    fn index(&self, bone: Bone) -> &T {
        &self.0[bone.index()]
    }
}

impl<T> std::ops::IndexMut<Bone> for PerBone<T> {
    fn index_mut(&mut self, bone: Bone) -> &mut T {
        &mut self.0[bone.index()]
    }
}

/// Where the hips are, and how each bone is turned in the model's space.
#[derive(Clone, Copy)]
pub struct Pose {
    pub hips: Vec3,
    pub turns: PerBone<Quat>,
}

/// One figure's bones, in metres.
pub struct Skeleton {
    /// Where each bone starts, at rest.
    pub joints: PerBone<Vec3>,
    pub rest: Pose,
}

impl Skeleton {
    pub fn new(joints: PerBone<Vec3>) -> Self {
        let turns = PerBone::from_fn(|bone| bone.turn_among(&joints));
        Self { joints, rest: Pose { hips: joints[Hips], turns } }
    }

    /// Where a bone starts in its parent.
    pub fn offset(&self, bone: Bone) -> Vec3 {
        let from =
            |parent: Bone| self.rest.turns[parent].conjugate() * (self.joints[bone] - self.joints[parent]);
        bone.parent().map_or(self.joints[bone], from)
    }

    /// Where a bone starts in a pose.
    pub fn joint(&self, pose: &Pose, bone: Bone) -> Vec3 {
        bone.parent()
            .map_or(pose.hips, |parent| self.joint(pose, parent) + pose.turns[parent] * self.offset(bone))
    }

    /// From a bone's space to the model's, in a pose.
    pub fn placed(&self, pose: &Pose, bone: Bone) -> Affine3 {
        Affine3::from_rotation_translation(pose.turns[bone], self.joint(pose, bone))
    }

    /// What each bone does to the vertices that follow it, in a pose.
    pub fn skinning(&self, pose: &Pose) -> PerBone<Affine3> {
        PerBone::from_fn(|bone| self.placed(pose, bone) * self.placed(&self.rest, bone).inverse())
    }

    /// From the hip joint to the ankle of a straight leg.
    pub fn leg_length(&self, side: Side) -> f32 {
        self.offset(Leg(side)).length() + self.offset(Foot(side)).length()
    }

    pub fn shorter_leg(&self) -> f32 {
        self.leg_length(Side::Right).min(self.leg_length(Side::Left))
    }

    /// From the shoulder joint to the wrist of a straight arm.
    pub fn arm_length(&self, side: Side) -> f32 {
        self.offset(ForeArm(side)).length() + self.offset(Hand(side)).length()
    }
}
