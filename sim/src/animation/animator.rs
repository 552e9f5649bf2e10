//! Plays clips, fades between them, and layers them on parts of a body.

use alloc::{sync::Arc, vec::Vec};

use glam::{Affine3, Quat};

use super::clip::Moment;
use super::{BoneId, ClipId, MorphTargetId, Pose, Rig, Transform};
use crate::{DT, math};

/// The most clips that one layer mixes. A fade beyond these drops the oldest.
const MOST_MIXED: usize = 4;

/// A clip and the way to play it. A bare [`ClipId`] loops at its own speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// The clip.
    pub clip: ClipId,
    /// Whether it starts again when it ends.
    pub looped: bool,
    /// Seconds of the clip in a second of the game. A negative speed plays it backward, from its end.
    pub speed: f32,
}

impl From<ClipId> for Playback {
    fn from(clip: ClipId) -> Self {
        Self { clip, looped: true, speed: 1.0 }
    }
}

impl ClipId {
    /// The clip, played one time. The whole body then holds its last pose, and a layer fades out.
    pub fn once(self) -> Playback {
        Playback { looped: false, ..self.into() }
    }

    /// The clip, looped at a multiple of its own speed.
    pub fn at_speed(self, speed: f32) -> Playback {
        Playback::from(self).at_speed(speed)
    }
}

impl Playback {
    /// The same at a multiple of the clip's own speed.
    pub fn at_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }
}

/// A clip in progress, or a fade back to what lies under a layer.
#[derive(Clone, Copy, Debug)]
struct Playing {
    /// The bone that its layer starts from; `None` for the whole body.
    layer: Option<BoneId>,
    playback: Option<Playback>,
    seconds: f32,
    moment: Moment,
    finished: bool,
    /// Its share against the older ones of its layer, which rises to one over `fade` seconds.
    weight: f32,
    fade: f32,
}

#[derive(Clone, Copy, Debug)]
enum Override {
    Set(Transform),
    Turn(Quat),
}

/// The state of one animated thing: which clips play, and how far each has come.
///
/// Ticking it only moves clocks. Clips are sampled when a bone is asked for or the model is drawn, so one that is
/// out of sight costs next to nothing. A clip or a bone of another rig does no harm, and nothing useful.
#[derive(Debug)]
pub struct Animator {
    rig: Arc<Rig>,
    /// Grouped by layer, with the whole body's first, and the oldest first in each.
    playing: Vec<Playing>,
    overrides: Vec<(BoneId, Override)>,
    /// The weights that the game holds, each under the first morph target of its name.
    weights: Vec<(MorphTargetId, f32)>,
}

impl Clone for Animator {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.rig.clone());
        clone.clone_from(self);
        clone
    }

    /// Reuses its memory, so that copying allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.rig, &source.rig) {
            self.rig = source.rig.clone();
        }
        self.playing.clone_from(&source.playing);
        self.overrides.clone_from(&source.overrides);
        self.weights.clone_from(&source.weights);
    }
}

impl Animator {
    /// An animator at rest.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Self {
        let rig: Arc<Rig> = rig.into();
        let targets = rig.skeleton.morph_targets().len();
        Self {
            playing: Vec::with_capacity(2 * MOST_MIXED),
            overrides: Vec::with_capacity(4),
            weights: Vec::with_capacity(targets),
            rig,
        }
    }

    /// The skeleton and the clips that it plays.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// Starts a clip on the whole body at once.
    pub fn play(&mut self, playback: impl Into<Playback>) {
        self.body().restart(playback, 0.0);
    }

    /// Fades the whole body into a clip over `seconds`. If that clip is the current one, only its speed changes, so
    /// this may be called on every tick.
    pub fn cross_fade(&mut self, playback: impl Into<Playback>, seconds: f32) {
        self.body().cross_fade(playback, seconds);
    }

    /// Fades the whole body into the start of a clip over `seconds`, even if that clip is the current one.
    pub fn restart(&mut self, playback: impl Into<Playback>, seconds: f32) {
        self.body().restart(playback, seconds);
    }

    /// The layer that plays clips on `bone` and all that hangs from it, over what the rest of the body does.
    /// Where layers overlap, the one that starts nearer the tips wins.
    pub fn layer(&mut self, bone: BoneId) -> Layer<'_> {
        Layer { animator: self, start: Some(bone) }
    }

    fn body(&mut self) -> Layer<'_> {
        Layer { animator: self, start: None }
    }

    fn newest(&self, layer: Option<BoneId>) -> Option<usize> {
        self.playing.iter().rposition(|playing| playing.layer == layer)
    }

    /// The clip that the whole body plays or is fading into.
    pub fn clip(&self) -> Option<ClipId> {
        Some(self.playing[self.newest(None)?].playback?.clip)
    }

    /// How far the whole body's clip has come, in seconds.
    pub fn seconds(&self) -> f32 {
        self.newest(None).map_or(0.0, |index| self.playing[index].seconds)
    }

    /// Jumps to `seconds` after the start of the whole body's clip. This also puts a crowd out of step.
    pub fn seek(&mut self, seconds: f32) {
        if let Some(index) = self.newest(None) {
            self.playing[index].seek(&self.rig, seconds);
        }
    }

    /// Whether the whole body's clip was played once and has ended.
    pub fn is_finished(&self) -> bool {
        self.newest(None).is_some_and(|index| self.playing[index].finished)
    }

    /// Whether a clip is the current one of the whole body or of a layer, and has not ended.
    pub fn is_playing(&self, clip: ClipId) -> bool {
        let mut newest = self.layers().filter_map(<[Playing]>::last);
        newest.any(|playing| !playing.finished && playing.playback.is_some_and(|own| own.clip == clip))
    }

    /// Holds a bone at a transform in its parent, whatever the clips say, until it is released.
    pub fn set_bone(&mut self, bone: BoneId, transform: Transform) {
        self.release_bone(bone);
        self.overrides.push((bone, Override::Set(transform)));
    }

    /// Turns a bone about its own axes on top of what the clips do, until it is set, turned again or released.
    pub fn turn_bone(&mut self, bone: BoneId, rotation: Quat) {
        self.release_bone(bone);
        self.overrides.push((bone, Override::Turn(rotation)));
    }

    /// Gives a bone back to the clips.
    pub fn release_bone(&mut self, bone: BoneId) {
        self.overrides.retain(|(own, _)| *own != bone);
    }

    /// Holds a morph target, and all others of its name, at a weight, whatever the clips say, until it is released.
    pub fn set_weight(&mut self, target: MorphTargetId, weight: f32) {
        self.release_weight(target);
        if let Some(&(_, first)) = self.rig.skeleton.target_with_first(target) {
            self.weights.push((first, weight));
        }
    }

    /// Gives a morph target, and all others of its name, back to the clips.
    pub fn release_weight(&mut self, target: MorphTargetId) {
        if let Some(&(_, first)) = self.rig.skeleton.target_with_first(target) {
            self.weights.retain(|&(own, _)| own != first);
        }
    }

    /// Moves every clip and fade on by one tick.
    pub fn tick(&mut self) {
        self.advance(DT);
    }

    /// Moves every clip and fade on by `seconds`.
    pub fn advance(&mut self, seconds: f32) {
        for playing in &mut self.playing {
            if playing.weight < 1.0 {
                playing.weight = math::min(playing.weight + seconds / playing.fade, 1.0);
            }
            if let Some(Playback { speed, .. }) = playing.playback {
                playing.seek(&self.rig, playing.seconds + seconds * speed);
            }
        }
        for index in (0..self.playing.len()).rev() {
            if let Some(&Playing { layer: Some(bone), finished: true, fade, .. }) = self.playing.get(index)
                && self.newest(Some(bone)) == Some(index)
            {
                self.layer(bone).stop(fade);
            }
        }
        self.drop_covered();
    }

    /// Forgets what no longer shows: whatever is older than an entry at full weight, and a finished fade out.
    fn drop_covered(&mut self) {
        let mut covered = None;
        for index in (0..self.playing.len()).rev() {
            let Playing { layer, playback, weight, .. } = self.playing[index];
            if covered == Some(layer) || (weight >= 1.0 && playback.is_none()) {
                self.playing.remove(index);
            }
            if weight >= 1.0 {
                covered = Some(layer);
            }
        }
    }

    fn layers(&self) -> impl Iterator<Item = &[Playing]> {
        self.playing.chunk_by(|a, b| a.layer == b.layer)
    }

    /// A bone's transform in its parent now.
    pub fn local(&self, bone: BoneId) -> Transform {
        let Rig { skeleton, clips } = &*self.rig;
        let rest = skeleton.bones().get(bone.index()).map_or(Transform::IDENTITY, |bone| bone.rest);
        let mut local = rest;
        for layer in self.layers() {
            if layer[0].layer.is_some_and(|start| !skeleton.chain(bone).any(|link| link == start)) {
                continue;
            }
            let under = local;
            for playing in layer {
                let clip = playing.playback.and_then(|playback| clips.get(playback.clip.0 as usize));
                let own = clip.map_or(under, |clip| clip.sample_at(bone, playing.moment, rest));
                local = if playing.weight < 1.0 { local.mix(&own, playing.weight) } else { own };
            }
        }
        match self.overrides.iter().find(|(own, _)| *own == bone) {
            Some(&(_, Override::Set(transform))) => transform,
            Some(&(_, Override::Turn(rotation))) => {
                Transform { rotation: local.rotation * rotation, ..local }
            }
            None => local,
        }
    }

    /// A morph target's weight now.
    pub fn weight(&self, id: MorphTargetId) -> f32 {
        let Rig { skeleton, clips } = &*self.rig;
        let Some((target, first)) = skeleton.target_with_first(id) else { return 0.0 };
        if let Some(&(_, held)) = self.weights.iter().find(|(own, _)| own == first) {
            return held;
        }
        let mut weight = target.rest;
        for layer in self.layers() {
            let mut links = target.bones.iter().flat_map(|&bone| skeleton.chain(bone));
            if layer[0].layer.is_some_and(|start| !links.any(|link| link == start)) {
                continue;
            }
            let under = weight;
            for playing in layer {
                let clip = playing.playback.and_then(|playback| clips.get(playback.clip.0 as usize));
                let own =
                    clip.map_or(under, |clip| clip.weight_at(id, playing.moment).unwrap_or(target.rest));
                weight = if playing.weight < 1.0 { math::lerp(weight, own, playing.weight) } else { own };
            }
        }
        weight
    }

    /// Where a bone is in the model now, as [`Skeleton::locate`](super::Skeleton::locate) gives it. Multiply the
    /// model's own transform by this to find it in the world.
    pub fn bone(&self, bone: BoneId) -> Affine3 {
        self.rig.skeleton.locate_by(bone, |link| self.local(link))
    }

    /// Fills `pose` with every bone's transform now, for code that goes on to change many of them.
    pub fn sample(&self, pose: &mut Pose) {
        pose.0.clear();
        pose.0.extend((0..self.rig.skeleton.bones().len() as u32).map(|bone| self.local(BoneId(bone))));
    }
}

impl Playing {
    fn seek(&mut self, rig: &Rig, seconds: f32) {
        let Some(Playback { clip, looped, speed }) = self.playback else { return };
        let Some(clip) = rig.clips.get(clip.0 as usize) else { return };
        let length = clip.seconds();
        let is_inside = seconds >= 0.0 && seconds < length;
        let wrapped = if looped && !is_inside && length > 0.0 {
            length * math::fract(seconds / length)
        } else {
            seconds
        };
        self.seconds = math::min(math::max(wrapped, 0.0), length);
        self.moment = clip.moment(self.seconds);
        self.finished = !looped && if speed < 0.0 { seconds <= 0.0 } else { seconds >= length };
    }
}

/// The clips that play on one part of a body. [`Animator::layer`] gives it.
pub struct Layer<'a> {
    animator: &'a mut Animator,
    start: Option<BoneId>,
}

impl Layer<'_> {
    /// Fades this part into a clip over `seconds`. If that clip is its current one, only its speed changes.
    pub fn cross_fade(&mut self, playback: impl Into<Playback>, seconds: f32) {
        let playback = playback.into();
        if let Some(index) = self.animator.newest(self.start)
            && let Some(current) = &mut self.animator.playing[index].playback
            && (current.clip, current.looped) == (playback.clip, playback.looped)
        {
            current.speed = playback.speed;
        } else {
            self.restart(playback, seconds);
        }
    }

    /// Fades this part into the start of a clip over `seconds`, even if that clip is its current one.
    pub fn restart(&mut self, playback: impl Into<Playback>, seconds: f32) {
        // A body's first clip has only the rest pose to fade from, which is not meant to be seen.
        let is_first = self.start.is_none() && self.animator.newest(None).is_none();
        self.push(Some(playback.into()), if is_first { 0.0 } else { seconds });
    }

    /// Fades this part back to what the rest of the body does, over `seconds`.
    pub fn stop(&mut self, seconds: f32) {
        if self
            .animator
            .newest(self.start)
            .is_some_and(|index| self.animator.playing[index].playback.is_some())
        {
            self.push(None, seconds);
        }
    }

    fn push(&mut self, playback: Option<Playback>, fade: f32) {
        let Animator { rig, playing, .. } = &mut *self.animator;
        let mut new = Playing {
            layer: self.start,
            playback,
            seconds: 0.0,
            moment: Moment::default(),
            finished: false,
            weight: if fade > 0.0 { 0.0 } else { 1.0 },
            fade,
        };
        if playback.is_some_and(|playback| playback.speed < 0.0 && !playback.looped) {
            new.seek(rig, f32::MAX);
        }
        let first = playing.partition_point(|other| other.layer < self.start);
        let mut end = playing.partition_point(|other| other.layer <= self.start);
        if end - first >= MOST_MIXED {
            let oldest = playing.remove(first);
            playing[first].weight = math::max(playing[first].weight, oldest.weight);
            end -= 1;
        }
        playing.insert(end, new);
        self.animator.drop_covered();
    }
}
