//! Gives a figure the clips that were made for another with Mixamo's bones.
//!
//! Only how far each bone has turned from its rest is carried over. So the other may rest in a T or an A, face any
//! way, and have any axes and units.

use std::path::Path;

use glam::{Affine3, Mat3, Quat, Vec3};
use grapnel_sim::animation::{self, BoneId, Rig};

use super::Clip;
use super::posture::bend_leg;
use crate::character::skeleton::{Bone, PerBone, Pose, Side, Skeleton};
use crate::import::{self, Notes};
use crate::{Inputs, Profile, model};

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

/// Reads the skeleton and clips of a glTF file. A clip with the name that Mixamo gives them all is named after the file.
pub fn read_clips(path: &Path, inputs: &Inputs) -> Result<Rig, ClipError> {
    let profile = Profile::named("psp").expect("the profile is built in");
    let read = import::read_model(path, &model::Options::default(), &profile, inputs, &mut Notes::new());
    let mesh = read.map_err(ClipError::Unreadable)?.mesh;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = |own: &str| if own.contains("mixamo.com") { stem.to_string() } else { own.into() };
    let clips =
        mesh.clips.iter().map(|clip| animation::Clip::new(name(&clip.name), clip.seconds, &clip.curves));
    Ok(Rig { clips: clips.collect(), skeleton: mesh.skeleton })
}

pub fn retarget(rig: &Rig, skeleton: &Skeleton) -> Result<Vec<Clip>, ClipError> {
    if rig.clips.is_empty() {
        return Err(ClipError::NoClips);
    }
    if rig.clips.iter().map(animation::Clip::seconds).sum::<f32>() > MOST_SECONDS {
        return Err(ClipError::TooLong);
    }
    let source = Source::new(&rig.skeleton)?;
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
    /// From its space to one in which it stands upright and faces +Z.
    upright: Affine3,
    /// Its core bones at rest in that space, and how its own axes are turned there.
    core: Skeleton,
    axes: PerBone<Quat>,
}

/// A name without the prefix that Mixamo or an exporter gave it, such as `mixamorig1:` or `mixamorig_`.
fn plain(name: &str) -> &str {
    let name = name.rsplit([':', '_', '|']).next().unwrap_or(name);
    name.strip_prefix("mixamorig").map_or(name, |rest| rest.trim_start_matches(char::is_numeric))
}

impl<'a> Source<'a> {
    fn new(skeleton: &'a animation::Skeleton) -> Result<Self, ClipError> {
        let mut ids = PerBone::from_fn(|_| BoneId::default());
        for bone in Bone::all() {
            let name = bone.name();
            // Some exporters number each node at the end of its name.
            let is_it = |other: &str| plain(other).eq_ignore_ascii_case(&name);
            let unnumbered = |other: &str| {
                other.rsplit_once('_').is_some_and(|(start, end)| end.parse::<u32>().is_ok() && is_it(start))
            };
            let index =
                skeleton.bones().iter().position(|other| is_it(&other.name) || unnumbered(&other.name));
            ids[bone] = BoneId(index.ok_or(ClipError::MissingBone(name))? as u32);
        }
        let rest = skeleton.rest_pose();
        let placed = PerBone::from_fn(|bone| skeleton.locate(&rest, ids[bone]));
        let way = |from, to| placed[to].translation - placed[from].translation;
        // Up is whichever axis the spine is nearest to, since a figure at rest may lean.
        let spine = way(Bone::Hips, Bone::Head);
        let up = Vec3::AXES[spine.abs().max_position()] * spine.signum();
        let left = way(Bone::UpLeg(Side::Right), Bone::UpLeg(Side::Left)).reject_from(up);
        let left = left.try_normalize().ok_or(ClipError::Collapsed)?;
        let upright = Affine3::from_mat3(Mat3::from_cols(left, up, left.cross(up)).transpose());
        let core = Skeleton::new(PerBone::from_fn(|bone| (upright * placed[bone]).translation));
        if !Side::BOTH.iter().all(|&side| core.leg_length(side).is_normal()) {
            return Err(ClipError::Collapsed);
        }
        Ok(Self {
            skeleton,
            ids,
            upright,
            core,
            axes: PerBone::from_fn(|bone| rotation(upright * placed[bone])),
        })
    }

    /// The pose of `figure` that is like one of this skeleton's.
    fn carry(&self, pose: &animation::Pose, figure: &Skeleton) -> Pose {
        let placed = PerBone::from_fn(|bone| self.upright * self.skeleton.locate(pose, self.ids[bone]));
        let mut turns = PerBone::from_fn(|bone| {
            rotation(placed[bone]) * self.axes[bone].conjugate() * self.core.rest.turns[bone]
        });

        // The hips and the ankles go the same way in proportion to the legs, so a foot that stood still stands still.
        let leg = |skeleton: &Skeleton| skeleton.leg_length(Side::Right).min(skeleton.leg_length(Side::Left));
        let scale = leg(figure) / leg(&self.core);
        let ground = |skeleton: &Skeleton| between(|side| skeleton.joints[Bone::Foot(side)]).y * Vec3::Y;
        let carried = |bone: Bone| (placed[bone].translation - ground(&self.core)) * scale + ground(figure);
        let socket = |side| turns[Bone::Hips] * figure.offset(Bone::UpLeg(side));
        let hips = between(|side| carried(Bone::UpLeg(side)) - socket(side));
        let sockets = Side::BOTH.map(|side| hips + socket(side));
        for (side, socket) in Side::BOTH.into_iter().zip(sockets) {
            let wider = figure.offset(Bone::UpLeg(side)).x - self.core.offset(Bone::UpLeg(side)).x * scale;
            let ankle = carried(Bone::Foot(side)) + (turns[Bone::Hips] * Vec3::X).with_y(0.0) * wider;
            let lengths = [Bone::Leg(side), Bone::Foot(side)].map(|bone| figure.offset(bone).length());
            let [thigh, shin] = bend_leg(lengths, ankle - socket, turns[Bone::UpLeg(side)] * Vec3::X);
            turns[Bone::UpLeg(side)] = thigh;
            turns[Bone::Leg(side)] = shin;
        }
        Pose { hips, turns }
    }
}

fn between(point: impl Fn(Side) -> Vec3) -> Vec3 {
    point(Side::Right).midpoint(point(Side::Left))
}

/// A bone that a clip has shrunk to nothing has none.
fn rotation(placed: Affine3) -> Quat {
    Quat::from_vec4(glam::Vec4::from(placed.to_scale_rotation_translation().1).normalize_or(glam::Vec4::W))
}
