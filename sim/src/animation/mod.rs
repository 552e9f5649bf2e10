//! Skeletons, the clips that move them, and an animator that plays and mixes clips.
//!
//! Every result has the same bits on every target, so a game's rules may use a bone, as for a hit zone.
//!
//! ```
//! use glam::Vec3;
//! use grapnel_sim::animation::*;
//!
//! let mut skeleton = Skeleton::default();
//! let lift = skeleton.add("lift", None, Transform::IDENTITY);
//! let rise = Curve::positions(lift, [(0.0, Vec3::ZERO), (2.0, Vec3::Y * 4.0)]);
//! let rig = Rig { skeleton, clips: vec![Clip::new("rise", 2.0, &[rise])] };
//! let rise = rig.clip("rise").unwrap();
//!
//! let mut animator = Animator::new(rig);
//! animator.play(rise.once());
//! (0..60).for_each(|_| animator.tick());
//! assert!((animator.bone(lift).translation.y - 2.0).abs() < 1e-3);
//! ```

mod animator;
mod clip;
mod skeleton;
mod transform;

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub use self::animator::{Animator, Layer, Playback};
pub use self::clip::{Clip, ClipId, Curve, Property};
pub use self::skeleton::{Bone, BoneId, MorphTarget, MorphTargetId, Pose, Skeleton};
pub use self::transform::{Transform, arc, mix};

/// A skeleton with the clips that move it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    /// The bones.
    pub skeleton: Skeleton,
    /// The clips, which a [`ClipId`] counts.
    pub clips: Vec<Clip>,
}

impl Rig {
    /// The first clip with this name.
    pub fn clip(&self, name: &str) -> Option<ClipId> {
        self.clips.iter().position(|clip| clip.name() == name).map(|index| ClipId(index as u32))
    }
}
