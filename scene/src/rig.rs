//! A pack's figure: a hierarchy of joints, the meshes that follow them, and the clips that move them.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use glam::{Affine3, Quat, Vec4};
use grapnel_hal::{Light, Material};
use serde::{Deserialize, Serialize};

use crate::{Frame, NamedMesh, PackError, Scene, Sphere};

/// A figure, as a pack stores it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    /// Each comes after its parent. The first is the root.
    pub joints: Vec<Joint>,
    /// One for each of its meshes.
    pub pieces: Vec<Piece>,
    /// What it can play.
    pub clips: Vec<Clip>,
    /// Every clip's tracks.
    pub tracks: Vec<Track>,
    /// Every track's keys.
    pub keys: Vec<Key>,
}

/// A node of the hierarchy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// Index into [`Rig::joints`].
    pub parent: u32,
    /// Its translation, rotation and scale where no track says otherwise.
    pub rest: [Vec4; 3],
}

impl Joint {
    /// From a joint with this translation, rotation and scale to its parent.
    pub fn transform([translation, rotation, scale]: &[Vec4; 3]) -> Affine3 {
        Affine3::from_scale_rotation_translation(
            scale.truncate(),
            Quat::from_vec4(*rotation),
            translation.truncate(),
        )
    }
}

/// A joint as a mesh follows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bone {
    /// Index into [`Rig::joints`].
    pub joint: u32,
    /// From the mesh to the joint.
    pub bind: Affine3,
}

/// A mesh with one surface and no more bones than any device takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Index into the pack's surfaces.
    pub surface: u32,
    /// Whether it shows its colours whatever the light.
    pub unlit: bool,
    /// In the order that its vertices count them. A blended mesh fills the unit ball, which is what is sorted.
    pub bones: Vec<Bone>,
}

/// A movement, which repeats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// Its author's name for it.
    pub name: String,
    /// Its length.
    pub seconds: f32,
    /// Part of [`Rig::tracks`].
    pub tracks: Range<u32>,
}

/// How one property of a joint changes in a clip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// Index into [`Rig::joints`].
    pub joint: u32,
    /// Index into [`Joint::rest`].
    pub property: u8,
    /// Whether each key holds until the next, rather than mixing into it.
    pub stepped: bool,
    /// Part of [`Rig::keys`], in order of time.
    pub keys: Range<u32>,
}

impl Track {
    /// The property that is a quaternion.
    pub const ROTATION: u8 = 1;

    fn sample(&self, keys: &[Key], time: f32) -> Vec4 {
        let keys = part(keys, &self.keys);
        let later = keys.partition_point(|key| key.time <= time);
        let (from, to) = (&keys[later.saturating_sub(1)], &keys[later.min(keys.len() - 1)]);
        if self.stepped || to.time <= from.time {
            return from.value;
        }
        let mixed = from.value.lerp(to.value, (time - from.time) / (to.time - from.time));
        if self.property == Self::ROTATION { mixed.normalize_or(Vec4::W) } else { mixed }
    }
}

/// A value at a moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// Seconds into its clip.
    pub time: f32,
    /// As in [`Joint::rest`].
    pub value: Vec4,
}

fn part<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    items.get(range.start as usize..range.end as usize).unwrap_or_default()
}

impl Rig {
    /// The name of its blob in a pack.
    pub const BLOB: &str = "figure";

    /// The name of a piece's mesh in a pack.
    pub fn mesh_name(piece: usize) -> String {
        format!("figure {piece}")
    }

    /// Its blob.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("every length is known")
    }

    /// Fills `pose` with each joint's own properties and `placed` with its transform into the world, `seconds`
    /// after the start of a clip, or at rest if it has no such clip.
    pub fn place(&self, clip: usize, seconds: f32, pose: &mut Vec<[Vec4; 3]>, placed: &mut Vec<Affine3>) {
        pose.clear();
        pose.extend(self.joints.iter().map(|joint| joint.rest));
        if let Some(clip) = self.clips.get(clip) {
            let time = if clip.seconds > 0.0 { libm::fmodf(seconds, clip.seconds) } else { 0.0 };
            for track in part(&self.tracks, &clip.tracks) {
                pose[track.joint as usize][usize::from(track.property)] = track.sample(&self.keys, time);
            }
        }
        placed.clear();
        for (joint, local) in self.joints.iter().zip(pose.iter().map(Joint::transform)) {
            placed.push(placed.get(joint.parent as usize).map_or(local, |parent| *parent * local));
        }
    }

    fn is_sound(&self) -> bool {
        let has = |joint: u32| (joint as usize) < self.joints.len();
        (0..).zip(&self.joints).all(|(index, joint)| joint.parent < index.max(1))
            && self.pieces.iter().flat_map(|piece| &piece.bones).all(|bone| has(bone.joint))
            && (self.tracks.iter()).all(|track| {
                has(track.joint) && track.property < 3 && !part(&self.keys, &track.keys).is_empty()
            })
    }
}

/// Poses and draws a pack's figure.
pub struct Figure {
    rig: Rig,
    models: Vec<(NamedMesh, Material)>,
    pose: Vec<[Vec4; 3]>,
    placed: Vec<Affine3>,
    bones: Vec<Affine3>,
    /// Each piece, after the depth of its front.
    order: Vec<(f32, usize)>,
}

impl Figure {
    /// The figure of a scene's pack, if it has one.
    pub fn new(scene: &Scene) -> Result<Option<Self>, PackError> {
        const DAMAGED: PackError = PackError::Damaged("its figure");
        let Some(blob) = scene.pack().blob(Rig::BLOB) else { return Ok(None) };
        let rig = postcard::from_bytes(&blob).ok().filter(Rig::is_sound).ok_or(DAMAGED)?;
        let model = |(index, piece): (usize, &Piece)| {
            let surface = scene.pack().index().surfaces.get(piece.surface as usize)?;
            Some((scene.mesh(&Rig::mesh_name(index))?, scene.material(surface, 0.0)))
        };
        let models = rig.pieces.iter().enumerate().map(model).collect::<Option<_>>().ok_or(DAMAGED)?;
        Ok(Some(Self {
            rig,
            models,
            pose: Vec::new(),
            placed: Vec::new(),
            bones: Vec::new(),
            order: Vec::new(),
        }))
    }

    /// What it can play.
    pub fn clips(&self) -> &[Clip] {
        &self.rig.clips
    }

    /// Draws it `seconds` after the start of a clip, or at rest if it has no such clip.
    pub fn draw(&mut self, frame: &mut Frame, clip: usize, seconds: f32, bounds: Sphere, light: Light) {
        let Self { rig, models, pose, placed, bones, order } = self;
        rig.place(clip, seconds, pose, placed);
        let even = Light { ambient: glam::Vec3::splat(0.5), ..Light::default() };
        let (eye, forward) = (frame.camera().eye, frame.camera().forward());
        let depth = |bone: &Bone| {
            let ball = placed[bone.joint as usize] * bone.bind;
            forward.dot(ball.translation - eye) - ball.matrix3.x_axis.length()
        };
        order.clear();
        order.extend(rig.pieces.iter().zip(&*models).enumerate().map(|(index, (piece, (_, material)))| {
            (piece.bones.first().filter(|_| !material.blend.writes_depth()).map_or(f32::MAX, depth), index)
        }));
        order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for &(_, index) in &*order {
            let (piece, (model, material)) = (&rig.pieces[index], models[index]);
            bones.clear();
            bones.extend(piece.bones.iter().map(|bone| placed[bone.joint as usize] * bone.bind));
            frame.mesh_in(material, model, bounds, bones, if piece.unlit { even } else { light });
        }
    }
}
