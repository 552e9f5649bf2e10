//! Tips that lag: a spring for each bone of each model.

use alloc::vec::Vec;

use glam::{Affine3, Vec3};
use grapnel_hal::{CommandList, Limits, MeshId, Span};
use grapnel_sim::math::Norm;

use super::coat::Coat;
use crate::looks::body::{Body, SkinnedDraw};
use crate::math::{max, min};

/// The most models that have fur in one frame.
const MOST_INSTANCES: usize = 24;
/// Tips trail by the way that their part goes in this many seconds.
const DRAG: f32 = 0.07;
/// How far tips hang at rest, and the farthest that they trail, as shares of their length.
const DROOP: f32 = 0.3;
const FARTHEST: f32 = 1.1;
/// The spring: radians a second, and the share of the damping that would stop it overshooting.
const FREQUENCY: f32 = 16.0;
const DAMPING: f32 = 0.3;
/// The longest step in which the spring is stable, and the longest gap between frames that it follows.
const STEP: f32 = 1.0 / 60.0;
const LONGEST_GAP: f32 = 0.25;

#[derive(Clone, Copy, Default)]
pub struct Tuft {
    /// Where its part was, in the world.
    root: Vec3,
    /// From where its tips would be to where they are, and how fast that changes.
    lag: Vec3,
    speed: Vec3,
}

/// A model, from one frame to the next.
struct FurInstance {
    mesh: MeshId,
    centre: Vec3,
    /// Whether this frame has followed it yet.
    followed: bool,
    tufts: [Tuft; Limits::MAX.bones as usize],
}

/// A list does not say which model is which, so each is taken to be the nearest of its kind in the frame before.
#[derive(Default)]
pub struct FurInstances {
    all: Vec<FurInstance>,
    /// Seconds since that frame.
    elapsed: f32,
}

impl FurInstances {
    pub fn begin_frame(&mut self, elapsed: f32) {
        self.elapsed = elapsed;
        let goes_on = (0.0..=LONGEST_GAP).contains(&elapsed);
        self.all.retain_mut(|instance| core::mem::take(&mut instance.followed) && goes_on);
    }

    /// Moves a model's tips, and returns its slot; `None` if too many have fur.
    pub fn follow(
        &mut self,
        skinned: &SkinnedDraw,
        body: &Body,
        coat: &Coat,
        bones: &[Affine3],
    ) -> Option<usize> {
        let of_kind = || self.all.iter().enumerate().filter(|(_, instance)| instance.mesh == skinned.mesh);
        // The second eye sees it again.
        if let Some((slot, _)) =
            of_kind().find(|(_, instance)| instance.followed && instance.centre == skinned.centre)
        {
            return Some(slot);
        }
        let within = body.size * skinned.metres_per_step * (1.0 + 30.0 * self.elapsed);
        let distance = |instance: &FurInstance| instance.centre.distance(skinned.centre);
        let known = of_kind().filter(|(_, instance)| !instance.followed && distance(instance) <= within);
        let known = known.min_by_key(|(_, instance)| distance(instance).to_bits()).map(|(slot, _)| slot);
        let slot = known.unwrap_or(self.all.len());
        if known.is_none() {
            // Those of the frame before that are not claimed yet take slots too.
            if self.all.iter().filter(|instance| instance.followed).count() == MOST_INSTANCES {
                return None;
            }
            self.all.reserve_exact((2 * MOST_INSTANCES).saturating_sub(slot));
            let tufts = [Tuft::default(); _];
            self.all.push(FurInstance { mesh: skinned.mesh, centre: skinned.centre, followed: true, tufts });
        }
        let instance = &mut self.all[slot];
        (instance.centre, instance.followed) = (skinned.centre, true);
        for (((tuft, bone), part), share) in
            instance.tufts.iter_mut().zip(bones).zip(&body.parts).zip(&coat.shares)
        {
            let root = bone.transform_point3(part.centre * coat.mesh.position_scale);
            let length = coat.swell * 127.0 * skinned.metres_per_step * share;
            if known.is_none() {
                *tuft = Tuft::at_rest(root, length);
            } else if self.elapsed > 0.0 {
                tuft.follow(root, length, self.elapsed);
            }
        }
        Some(slot)
    }

    /// For each bone of a model, how far its tips are moved in the world.
    pub fn lags(&self, slot: usize) -> impl Iterator<Item = Vec3> {
        self.all[slot].tufts.iter().map(|tuft| tuft.lag)
    }
}

/// A copy of `bones` in the list, for the layer at this share of the fur's height. A strand bends more toward its tip.
pub fn lagged(
    list: &mut CommandList,
    mut bones: Span<Affine3>,
    lags: impl Iterator<Item = Vec3>,
    height: f32,
) -> Span<Affine3> {
    let first = list.bones.len();
    list.bones.extend_from_within(bones.range());
    for (bone, lag) in list.bones[first..].iter_mut().zip(lags) {
        bone.translation += lag * (height * height);
    }
    bones.first = first as u32;
    bones
}

impl Tuft {
    pub fn at_rest(root: Vec3, length: f32) -> Self {
        Self { root, lag: Vec3::NEG_Y * (DROOP * length), speed: Vec3::ZERO }
    }

    pub fn lag(&self) -> Vec3 {
        self.lag
    }

    /// Moves its root over so many seconds, and gives the root's velocity.
    pub fn follow(&mut self, root: Vec3, length: f32, seconds: f32) -> Vec3 {
        let velocity = (root - core::mem::replace(&mut self.root, root)) / seconds;
        self.swing((Vec3::NEG_Y * (DROOP * length) - velocity * DRAG).at_most(FARTHEST * length), seconds);
        velocity
    }

    fn swing(&mut self, goal: Vec3, mut seconds: f32) {
        while seconds > 0.0 {
            let step = min(seconds, STEP);
            self.speed += ((goal - self.lag) * FREQUENCY - self.speed * (2.0 * DAMPING)) * (FREQUENCY * step);
            self.lag += self.speed * step;
            seconds = max(seconds - STEP, 0.0);
        }
    }
}
