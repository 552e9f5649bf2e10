//! Movements of a skeleton, as keys of ten bytes.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{BoneId, MorphTargetId, Pose, Skeleton, Transform};
use crate::math::{self, Norm};

/// The time of a key at the very end of its clip.
const END: f32 = u16::MAX as f32;
/// The largest number in a key's value.
const FULL: f32 = i16::MAX as f32;

/// A clip's index in its [`Rig`](super::Rig).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClipId(pub u32);

/// What a curve changes: a part of a bone's transform, or a weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Property {
    /// [`Transform::position`].
    Position,
    /// [`Transform::rotation`].
    Rotation,
    /// [`Transform::scale`].
    Scale,
    /// The weight of a morph target.
    Weight(MorphTargetId),
}

/// How one property of one bone changes, at full precision. A [`Clip`] is made from these.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// The bone that it moves. A curve of weights has no use for it.
    pub bone: BoneId,
    /// What it changes.
    pub property: Property,
    /// Whether each key holds until the next, rather than mixing into it.
    pub stepped: bool,
    /// Seconds and values, in order of time. A position or a scale has zero for its W, and a weight is the X.
    pub keys: Vec<(f32, Vec4)>,
}

impl Curve {
    /// A bone's position in its parent at some times, in seconds.
    pub fn positions(bone: BoneId, keys: impl IntoIterator<Item = (f32, Vec3)>) -> Self {
        let keys = keys.into_iter().map(|(time, value)| (time, value.extend(0.0))).collect();
        Self { bone, property: Property::Position, stepped: false, keys }
    }

    /// A bone's rotation in its parent at some times, in seconds. Each turns the short way to the next.
    pub fn rotations(bone: BoneId, keys: impl IntoIterator<Item = (f32, Quat)>) -> Self {
        let keys = keys.into_iter().map(|(time, value)| (time, value.into())).collect();
        Self { bone, property: Property::Rotation, stepped: false, keys }
    }

    /// A bone's scale at some times, in seconds.
    pub fn scales(bone: BoneId, keys: impl IntoIterator<Item = (f32, Vec3)>) -> Self {
        Self { property: Property::Scale, ..Self::positions(bone, keys) }
    }

    /// A morph target's weight at some times, in seconds.
    pub fn weights(target: MorphTargetId, keys: impl IntoIterator<Item = (f32, f32)>) -> Self {
        let keys = keys.into_iter().map(|(time, weight)| (time, Vec4::X * weight)).collect();
        Self { bone: BoneId::default(), property: Property::Weight(target), stepped: false, keys }
    }
}

/// A named movement of a skeleton, such as a walk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    name: String,
    seconds: f32,
    /// The first bone that has a track.
    first_bone: u32,
    /// Where the tracks of each bone from that one start, and where the last one's end.
    starts: Vec<u32>,
    tracks: Vec<Track>,
    /// In order of their targets.
    weights: Vec<(MorphTargetId, Track)>,
    keys: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Track {
    channel: Channel,
    stepped: bool,
    keys: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Channel {
    Position(Grid),
    /// Keys are quaternions of any length.
    Rotation,
    Scale(Grid),
    Weight(Grid),
}

/// What turns a key's whole numbers into a vector.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Grid {
    origin: Vec3,
    step: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Key {
    time: u16,
    value: [i16; 4],
}

/// A time in a clip, in the units of its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Moment {
    exact: f32,
    whole: u16,
}

impl Clip {
    /// A clip that lasts `seconds`. A property that has no curve stays at rest.
    pub fn new(name: impl Into<String>, seconds: f32, curves: &[Curve]) -> Self {
        let mut curves: Vec<&Curve> = curves.iter().filter(|curve| !curve.keys.is_empty()).collect();
        curves.sort_by_key(|curve| curve.bone);
        let mut clip = Self {
            name: name.into(),
            seconds,
            first_bone: curves.first().map_or(0, |curve| curve.bone.0),
            starts: Vec::new(),
            tracks: Vec::with_capacity(curves.len()),
            weights: Vec::new(),
            keys: Vec::with_capacity(curves.iter().map(|curve| curve.keys.len()).sum()),
        };
        for curve in curves {
            let track = clip.add_keys(curve);
            if let Property::Weight(target) = curve.property {
                clip.weights.push((target, track));
            } else {
                clip.starts.resize((curve.bone.0 - clip.first_bone) as usize + 1, clip.tracks.len() as u32);
                clip.tracks.push(track);
            }
        }
        clip.weights.sort_by_key(|&(target, _)| target);
        clip.starts.push(clip.tracks.len() as u32);
        clip
    }

    fn add_keys(&mut self, curve: &Curve) -> Track {
        let values = || curve.keys.iter().map(|(_, value)| value.truncate());
        let low = values().fold(Vec3::MAX, Vec3::min);
        let high = values().fold(Vec3::MIN, Vec3::max);
        let step = math::max((high - low).max_element() / (2.0 * FULL), 1e-20);
        let grid = Grid { origin: low.midpoint(high), step };
        let first = self.keys.len() as u32;
        let mut before = Vec4::ZERO;
        for &(seconds, value) in &curve.keys {
            let steps = match curve.property {
                // Neighbours on one side of the sphere turn the short way when they are mixed.
                Property::Rotation if value.dot(before) < 0.0 => value * -FULL,
                Property::Rotation => value * FULL,
                _ => (value - grid.origin.extend(0.0)) / grid.step,
            };
            before = steps;
            let time = (self.moment(seconds).exact + 0.5) as u16;
            self.keys
                .push(Key { time, value: steps.to_array().map(|steps| math::floor(steps + 0.5) as i16) });
        }
        let channel = match curve.property {
            Property::Position => Channel::Position(grid),
            Property::Rotation => Channel::Rotation,
            Property::Scale => Channel::Scale(grid),
            Property::Weight(_) => Channel::Weight(grid),
        };
        Track { channel, stepped: curve.stepped, keys: first..self.keys.len() as u32 }
    }

    /// The name that a game finds it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its length in seconds.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// How many keys it has in all.
    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    /// A skeleton's pose `seconds` after the start. This allocates; an [`Animator`](super::Animator) does not.
    pub fn pose(&self, skeleton: &Skeleton, seconds: f32) -> Pose {
        let moment = self.moment(seconds);
        let bones = (0..).map(BoneId).zip(skeleton.bones());
        Pose(bones.map(|(id, bone)| self.sample_at(id, moment, bone.rest)).collect())
    }

    /// One bone's transform `seconds` after the start. What has no curve is as in `rest`.
    pub fn local(&self, bone: BoneId, seconds: f32, rest: Transform) -> Transform {
        self.sample_at(bone, self.moment(seconds), rest)
    }

    /// `None` if the clip leaves the target at rest.
    pub(super) fn weight_at(&self, target: MorphTargetId, moment: Moment) -> Option<f32> {
        let index = self.weights.binary_search_by_key(&target, |&(own, _)| own).ok()?;
        let Track { channel: Channel::Weight(grid), stepped, keys } = &self.weights[index].1 else {
            return None;
        };
        Some(grid.origin.x + value_at(part(&self.keys, keys), moment, *stepped)?.x * grid.step)
    }

    pub(super) fn moment(&self, seconds: f32) -> Moment {
        let share = if self.seconds > 0.0 { seconds / self.seconds } else { 0.0 };
        let exact = math::min(math::max(share, 0.0), 1.0) * END;
        Moment { exact, whole: exact as u16 }
    }

    #[inline]
    pub(super) fn sample_at(&self, bone: BoneId, moment: Moment, mut transform: Transform) -> Transform {
        let Some(&[first, end, ..]) = self.starts.get(bone.0.wrapping_sub(self.first_bone) as usize..) else {
            return transform;
        };
        for track in part(&self.tracks, &(first..end)) {
            let Some(value) = value_at(part(&self.keys, &track.keys), moment, track.stepped) else {
                continue;
            };
            match track.channel {
                Channel::Position(grid) => transform.position = grid.origin + value.truncate() * grid.step,
                Channel::Rotation => transform.rotation = Quat::from_vec4(value).unit(),
                Channel::Scale(grid) => transform.scale = grid.origin + value.truncate() * grid.step,
                Channel::Weight(_) => {}
            }
        }
        transform
    }
}

fn part<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    items.get(range.start as usize..range.end as usize).unwrap_or_default()
}

#[inline(always)]
fn value_at(keys: &[Key], moment: Moment, stepped: bool) -> Option<Vec4> {
    let value = |key: &Key| Vec4::from(key.value.map(f32::from));
    // Exporters space their keys evenly, so this guess nearly always saves the search.
    let guess = keys.len().checked_sub(1)?.wrapping_mul(moment.whole.into()) >> 16;
    let pair = match keys.get(guess..) {
        Some(pair @ [from, to, ..]) if from.time <= moment.whole && moment.whole < to.time => pair,
        _ => &keys[keys.partition_point(|key| key.time <= moment.whole).saturating_sub(1)..],
    };
    Some(match pair {
        [from, to, ..] if !stepped && from.time <= moment.whole && from.time < to.time => {
            let share = (moment.exact - f32::from(from.time)) / f32::from(to.time - from.time);
            value(from) + (value(to) - value(from)) * share
        }
        _ => value(pair.first()?),
    })
}
