//! Gives a figure the clips that were made for another with Mixamo's bones.
//!
//! Only how far each bone has turned from its bind pose is carried over. So the other may stand in a T or an A, face
//! along any axis, and have any units.

use std::path::Path;

use glam::{Affine3, Mat3, Quat, Vec3, Vec4};
use grapnel_scene::model::stored::Binding;
use grapnel_sim::animation::{self, BoneId, Rig};

use super::Clip;
use super::posture::bend_leg;
use crate::character::skeleton::{Bone, PerBone, Pose, Side, Skeleton};
use crate::ir::SkinnedMesh;
use crate::{Inputs, import};

const KEYS_A_SECOND: f32 = 30.0;
/// The most that one rig's clips may last together, in seconds.
const MOST_SECONDS: f32 = 3600.0;

/// Why clips could not be added.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
#[non_exhaustive]
pub enum ClipError {
    #[error("{0}")]
    Unreadable(String),
    #[error("it has no clips")]
    NoClips,
    #[error("its skeleton is not Mixamo's: it has no bone named {0}")]
    MissingBone(String),
    #[error("its skeleton has no height or no width at rest")]
    Collapsed,
    #[error("its clips last over an hour in all, which is the limit")]
    TooLong,
    #[error("a prop has no skeleton")]
    Prop,
}

/// Clips that were made for another skeleton.
#[derive(Clone)]
pub struct ClipSet {
    /// That skeleton, and its clips.
    pub rig: Rig,
    /// How its skin was bound. Where this lacks a core bone, the skeleton's rest stands for the bind pose.
    pub bindings: Vec<Binding>,
}

/// Reads the clips of a glTF file. One that has the name that Mixamo gives them all is named after the file.
pub fn read_clips(path: &Path, inputs: &Inputs) -> Result<ClipSet, ClipError> {
    let SkinnedMesh { skeleton, clips, bindings, .. } =
        import::read_rig(path, inputs).map_err(ClipError::Unreadable)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = |own: &str| if own.contains("mixamo.com") { stem.to_string() } else { own.into() };
    let clips = clips.iter().map(|clip| animation::Clip::new(name(&clip.name), clip.seconds, &clip.curves));
    Ok(ClipSet { rig: Rig { skeleton, clips: clips.collect() }, bindings })
}

pub fn retarget(set: &ClipSet, skeleton: &Skeleton) -> Result<Vec<Clip>, ClipError> {
    let rig = &set.rig;
    if rig.clips.is_empty() {
        return Err(ClipError::NoClips);
    }
    if rig.clips.iter().map(animation::Clip::seconds).sum::<f32>() > MOST_SECONDS {
        return Err(ClipError::TooLong);
    }
    let source = Source::new(set)?;
    let fit = |clip: &animation::Clip| {
        let seconds = clip.seconds().max(1.0 / KEYS_A_SECOND);
        let pose = |time: f32| source.carry(&clip.pose(&rig.skeleton, time * seconds), skeleton);
        Clip::new(clip.name(), seconds, (seconds * KEYS_A_SECOND).round() as usize, pose)
    };
    Ok(rig.clips.iter().map(fit).collect())
}

/// The skeleton that the clips were made for.
struct Source<'a> {
    skeleton: &'a animation::Skeleton,
    ids: PerBone<BoneId>,
    /// From its clips' space to one in which it stands upright and faces +Z.
    upright: Affine3,
    /// Its core bones at rest in that space.
    rest: Skeleton,
    /// For each bone, from a figure's axes to its own.
    axes: PerBone<Quat>,
}

/// The bone that has a name, after any prefix such as `mixamorig1:` and before any number that an exporter added.
/// It must hang from `above`, since a mesh may be named after a part of the body too.
fn find(skeleton: &animation::Skeleton, name: String, above: Option<BoneId>) -> Result<BoneId, ClipError> {
    let is_named = |other: &str| {
        let word = other.rsplit([':', '_', '|']).find(|word| word.parse::<u32>().is_err()).unwrap_or(other);
        let word =
            word.strip_prefix("mixamorig").map_or(word, |rest| rest.trim_start_matches(char::is_numeric));
        word.eq_ignore_ascii_case(&name)
    };
    let hangs = |id: BoneId| above.is_none_or(|above| skeleton.chain(id).any(|other| other == above));
    let named = (0..).zip(skeleton.bones()).filter(|(_, bone)| is_named(&bone.name));
    named.map(|(index, _)| BoneId(index)).find(|&id| hangs(id)).ok_or(ClipError::MissingBone(name))
}

/// The turn that stands a skeleton upright and facing +Z, to the nearest axes, over all of `poses`.
fn upright(poses: &[PerBone<Affine3>]) -> Result<Affine3, ClipError> {
    let way = |from, to| poses.iter().map(|pose| pose[to].translation - pose[from].translation).sum::<Vec3>();
    let nearest_axis = |way: Vec3| {
        let way = way.try_normalize().ok_or(ClipError::Collapsed)?;
        Ok(Vec3::AXES[way.abs().max_position()] * way.signum())
    };
    // A clip may lie on the floor, so only the first pose says where up is.
    let up = nearest_axis(poses[0][Bone::Head].translation - poses[0][Bone::Hips].translation)?;
    let left = nearest_axis(way(Bone::UpLeg(Side::Right), Bone::UpLeg(Side::Left)).reject_from(up))?;
    Ok(Affine3::from_mat3(Mat3::from_cols(left, up, left.cross(up)).transpose()))
}

impl<'a> Source<'a> {
    fn new(ClipSet { rig: Rig { skeleton, clips }, bindings }: &'a ClipSet) -> Result<Self, ClipError> {
        let mut ids = PerBone::from_fn(|_| BoneId::default());
        for bone in Bone::all() {
            ids[bone] = find(skeleton, bone.name(), bone.parent().map(|parent| ids[parent]))?;
        }
        let placed = |pose: animation::Pose| PerBone::from_fn(|bone| skeleton.locate(&pose, ids[bone]));
        let starts = clips.iter().map(|clip| clip.pose(skeleton, 0.0));
        let poses: Vec<_> = [skeleton.rest_pose()].into_iter().chain(starts).map(placed).collect();
        let core = |upright: Affine3, pose: &PerBone<Affine3>| {
            Skeleton::new(PerBone::from_fn(|bone| (upright * pose[bone]).translation))
        };

        // Exporters often leave the nodes in whatever pose was on the screen, so the skin's own is a better guide.
        let binding = |bone| bindings.iter().find(|binding| binding.bone == ids[bone]);
        let bound = match Bone::all().all(|bone| binding(bone).is_some()) {
            true => PerBone::from_fn(|bone| {
                binding(bone).map_or(Affine3::IDENTITY, |binding| binding.bind.inverse())
            }),
            false => poses[0],
        };
        let bound_upright = upright(&[bound])?;
        let turns = core(bound_upright, &bound).rest.turns;
        let axes = PerBone::from_fn(|bone| rotation(bound_upright * bound[bone]).conjugate() * turns[bone]);

        let upright = upright(&poses)?;
        let rest = core(upright, &poses[0]);
        let is_sound = rest.shorter_leg().is_normal() && Bone::all().all(|bone| axes[bone].is_finite());
        if is_sound { Ok(Self { skeleton, ids, upright, rest, axes }) } else { Err(ClipError::Collapsed) }
    }

    /// The pose of `figure` that is like one of this skeleton's.
    fn carry(&self, pose: &animation::Pose, figure: &Skeleton) -> Pose {
        let placed = PerBone::from_fn(|bone| self.upright * self.skeleton.locate(pose, self.ids[bone]));
        let mut turns = PerBone::from_fn(|bone| rotation(placed[bone]) * self.axes[bone]);

        // The hips and the ankles go the same way in proportion to the legs, so a foot that stood still stands still.
        let scale = figure.shorter_leg() / self.rest.shorter_leg();
        let ground = |skeleton: &Skeleton| {
            let [right, left] = Side::BOTH.map(|side| skeleton.joints[Bone::Foot(side)].y);
            Vec3::Y * right.min(left)
        };
        let carried = |bone: Bone| (placed[bone].translation - ground(&self.rest)) * scale + ground(figure);
        let sockets = Side::BOTH.map(|side| turns[Bone::Hips] * figure.offset(Bone::UpLeg(side)));
        let [right, left] = Side::BOTH.map(|side| carried(Bone::UpLeg(side)));
        let hips = right.midpoint(left) - sockets[0].midpoint(sockets[1]);
        let wider = (sockets[0].distance(sockets[1]) - right.distance(left)) / 2.0;
        for (side, socket) in Side::BOTH.into_iter().zip(sockets) {
            let ankle =
                carried(Bone::Foot(side)) + (turns[Bone::Hips] * Vec3::X).with_y(0.0) * wider * side.sign();
            let [thigh, shin] =
                bend_leg(figure, side, ankle - hips - socket, turns[Bone::UpLeg(side)] * Vec3::X);
            turns[Bone::UpLeg(side)] = thigh;
            turns[Bone::Leg(side)] = shin;
        }
        Pose { hips, turns }
    }
}

/// The rotation in a transform, or none if a clip has shrunk it to nothing.
fn rotation(placed: Affine3) -> Quat {
    Quat::from_vec4(Vec4::from(placed.to_scale_rotation_translation().1).normalize_or(Vec4::W))
}
