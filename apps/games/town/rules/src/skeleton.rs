//! The 19 bones that every figure shares, and each figure's proportions.
//!
//! A figure is one unit tall, stands on the origin and faces −Z, so +X is its right. With every rotation
//! at identity it stands *at rest*, limbs straight down. Bodies are meshed in the *bind* pose, which
//! spreads the limbs so that they do not fuse with the trunk.

use alloc::borrow::Cow;

use glam::{Quat, Vec3, vec3};
use grapnel_sim::animation::{self, BoneId, Pose, Skeleton, Transform};

use crate::sites::Build;

/// How many bones a skeleton has.
pub const BONES: usize = 19;

/// The player's height in metres.
pub const PLAYER_HEIGHT: f32 = 1.75;

/// The name of the player's model in a pack.
pub const PLAYER_MODEL: &str = "player";

/// The name of a plainer model of the player, for the ghost of the best run.
pub const GHOST_MODEL: &str = "ghost";

/// The names of a giant's models in a pack: near, then far.
pub const fn giant_models(build: Build) -> [&'static str; 2] {
    match build {
        Build::Lanky => ["lanky", "lanky-far"],
        Build::Stout => ["stout", "stout-far"],
        Build::Brawny => ["brawny", "brawny-far"],
    }
}

/// A bone, named for the part that it moves. Parents come before their children.
#[expect(missing_docs, reason = "the names say it all")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Bone {
    Pelvis,
    Spine,
    Chest,
    Neck,
    Head,
    LeftCollar,
    LeftArm,
    LeftForearm,
    LeftHand,
    RightCollar,
    RightArm,
    RightForearm,
    RightHand,
    LeftThigh,
    LeftShin,
    LeftFoot,
    RightThigh,
    RightShin,
    RightFoot,
}

use Bone::*;

impl Bone {
    /// Every bone, in palette order.
    #[rustfmt::skip]
    pub const ALL: [Self; BONES] = [
        Pelvis, Spine, Chest, Neck, Head,
        LeftCollar, LeftArm, LeftForearm, LeftHand, RightCollar, RightArm, RightForearm, RightHand,
        LeftThigh, LeftShin, LeftFoot, RightThigh, RightShin, RightFoot,
    ];

    /// Collar, upper arm, forearm and hand: the left arm, then the right.
    pub const ARMS: [[Self; 4]; 2] =
        [[LeftCollar, LeftArm, LeftForearm, LeftHand], [RightCollar, RightArm, RightForearm, RightHand]];

    /// Thigh, shin and foot: the left leg, then the right.
    pub const LEGS: [[Self; 3]; 2] = [[LeftThigh, LeftShin, LeftFoot], [RightThigh, RightShin, RightFoot]];

    /// The bone that this one hangs from; the pelvis has none.
    pub const fn parent(self) -> Option<Self> {
        match self {
            Pelvis => None,
            LeftCollar | RightCollar => Some(Chest),
            LeftThigh | RightThigh => Some(Pelvis),
            _ => Some(Self::ALL[self as usize - 1]),
        }
    }

    /// The same bone on the other side of the body.
    pub const fn mirrored(self) -> Self {
        let index = self as usize;
        Self::ALL[match self {
            Pelvis | Spine | Chest | Neck | Head => index,
            LeftCollar | LeftArm | LeftForearm | LeftHand => index + 4,
            RightCollar | RightArm | RightForearm | RightHand => index - 4,
            LeftThigh | LeftShin | LeftFoot => index + 3,
            RightThigh | RightShin | RightFoot => index - 3,
        }]
    }
}

/// The engine's skeleton that every figure is posed on. It rests in the player's proportions; a pose brings each
/// figure's own.
pub static SKELETON: Skeleton = Skeleton::from_static(&SKELETON_BONES);

#[rustfmt::skip]
static SKELETON_BONES: [animation::Bone; BONES] = [
    named(Pelvis, "pelvis"), named(Spine, "spine"), named(Chest, "chest"), named(Neck, "neck"), named(Head, "head"),
    named(LeftCollar, "left collar"), named(LeftArm, "left arm"),
    named(LeftForearm, "left forearm"), named(LeftHand, "left hand"),
    named(RightCollar, "right collar"), named(RightArm, "right arm"),
    named(RightForearm, "right forearm"), named(RightHand, "right hand"),
    named(LeftThigh, "left thigh"), named(LeftShin, "left shin"), named(LeftFoot, "left foot"),
    named(RightThigh, "right thigh"), named(RightShin, "right shin"), named(RightFoot, "right foot"),
];

const fn named(bone: Bone, name: &'static str) -> animation::Bone {
    let parent = match bone.parent() {
        Some(parent) => Some(BoneId(parent as u32)),
        None => None,
    };
    let rest = Transform::at(Proportions::PLAYER.offsets[bone as usize]);
    animation::Bone { name: Cow::Borrowed(name), parent, rest }
}

/// One figure's proportions, in units of its height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proportions {
    /// Each joint from its parent's, at rest; the pelvis from the ground.
    pub offsets: [Vec3; BONES],
    /// The centre of the mark on the back of the neck, from the neck's joint.
    pub nape: Vec3,
}

/// Joint positions at rest, in hundredths of the height. Limbs are the right-hand ones.
struct Measures {
    /// Height and depth (+Z is behind) of pelvis, spine, chest, neck and head.
    trunk: [(f32, f32); 5],
    shoulder: Vec3,
    upper_arm: f32,
    forearm: f32,
    hip: (f32, f32),
    knee: f32,
    ankle: f32,
    nape: Vec3,
}

impl Proportions {
    /// The player.
    pub const PLAYER: Self = Self::measured(&Measures {
        trunk: [(53.0, 0.0), (59.0, 0.0), (68.0, 0.0), (80.5, 0.8), (85.0, 0.3)],
        shoulder: vec3(10.6, 77.5, 0.6),
        upper_arm: 16.0,
        forearm: 14.0,
        hip: (5.2, 50.0),
        knee: 27.5,
        ankle: 5.0,
        nape: vec3(0.0, 2.0, 3.0),
    });

    const LANKY: Self = Self::measured(&Measures {
        trunk: [(53.0, 0.0), (60.0, 1.0), (68.0, 1.5), (79.0, 0.0), (84.0, -4.0)],
        shoulder: vec3(11.0, 76.5, 0.5),
        upper_arm: 19.5,
        forearm: 18.5,
        hip: (5.2, 51.0),
        knee: 28.0,
        ankle: 4.5,
        nape: vec3(0.0, 3.0, 2.6),
    });

    const STOUT: Self = Self::measured(&Measures {
        trunk: [(38.0, 0.0), (47.0, 0.0), (60.0, 1.0), (73.0, 1.0), (77.0, -2.0)],
        shoulder: vec3(18.5, 68.0, 1.0),
        upper_arm: 16.0,
        forearm: 15.0,
        hip: (9.0, 34.0),
        knee: 19.0,
        ankle: 5.0,
        nape: vec3(0.0, 3.5, 7.6),
    });

    const BRAWNY: Self = Self::measured(&Measures {
        trunk: [(46.0, 0.0), (54.0, 0.0), (65.0, 0.5), (79.0, 0.5), (83.5, -2.5)],
        shoulder: vec3(18.5, 74.5, 1.0),
        upper_arm: 18.0,
        forearm: 17.0,
        hip: (7.2, 42.5),
        knee: 23.0,
        ankle: 5.0,
        nape: vec3(0.0, 3.5, 5.6),
    });

    /// The proportions of a giant.
    pub const fn giant(build: Build) -> &'static Self {
        match build {
            Build::Lanky => &Self::LANKY,
            Build::Stout => &Self::STOUT,
            Build::Brawny => &Self::BRAWNY,
        }
    }

    const fn measured(measures: &Measures) -> Self {
        const fn hundredths(x: f32, y: f32, z: f32) -> Vec3 {
            vec3(x / 100.0, y / 100.0, z / 100.0)
        }
        let Measures { trunk, shoulder, upper_arm, forearm, hip, knee, ankle, nape } = *measures;
        let mut offsets = [Vec3::ZERO; BONES];
        let (mut index, mut below) = (0, (0.0, 0.0));
        while index < trunk.len() {
            offsets[index] = hundredths(0.0, trunk[index].0 - below.0, trunk[index].1 - below.1);
            below = trunk[index];
            index += 1;
        }
        let (pelvis, chest) = (trunk[Pelvis as usize], trunk[Chest as usize]);
        let mut side = 0;
        while side < 2 {
            let out = if side == 0 { -1.0 } else { 1.0 };
            let ([collar, arm, elbow, hand], [thigh, shin, foot]) = (Bone::ARMS[side], Bone::LEGS[side]);
            offsets[collar as usize] =
                hundredths(out * shoulder.x * 0.25, shoulder.y - chest.0, shoulder.z - chest.1);
            offsets[arm as usize] = hundredths(out * shoulder.x * 0.75, 0.0, 0.0);
            offsets[elbow as usize] = hundredths(0.0, -upper_arm, 0.0);
            offsets[hand as usize] = hundredths(0.0, -forearm, 0.0);
            offsets[thigh as usize] = hundredths(out * hip.0, hip.1 - pelvis.0, 0.0);
            offsets[shin as usize] = hundredths(0.0, knee - hip.1, 0.0);
            offsets[foot as usize] = hundredths(0.0, ankle - knee, 0.0);
            side += 1;
        }
        Self { offsets, nape: hundredths(nape.x, nape.y, nape.z) }
    }

    /// Where a bone's joint is at rest.
    pub fn at_rest(&self, bone: Bone) -> Vec3 {
        core::iter::successors(Some(bone), |bone| bone.parent()).map(|bone| self.offsets[bone as usize]).sum()
    }

    /// Where the mark on the back of the neck is at rest.
    pub fn nape_at_rest(&self) -> Vec3 {
        self.at_rest(Neck) + self.nape
    }

    /// Places every joint, given the pelvis's, each other bone's rotation in its parent, and the height.
    pub fn place(&self, pelvis: Transform, rotations: &[Quat; BONES], height: f32) -> [Transform; BONES] {
        let mut pose = Pose([pelvis; BONES]);
        for ((local, offset), &rotation) in pose.0.iter_mut().zip(&self.offsets).zip(rotations).skip(1) {
            *local = Transform::new(offset * height, rotation);
        }
        let mut joints = [pelvis; BONES];
        SKELETON.place(&pose, &mut joints);
        joints
    }

    /// The pose that bodies are meshed in.
    pub fn bind(&self) -> [Transform; BONES] {
        // Half-angle sines and cosines of 40° and 8°, so that no target's trigonometry is involved.
        const SPREADS: [(Bone, f32, f32); 2] =
            [(RightArm, 0.342_020_15, 0.939_692_6), (RightThigh, 0.069_756_47, 0.997_564_1)];
        let mut rotations = [Quat::IDENTITY; BONES];
        for (bone, sine, cosine) in SPREADS {
            rotations[bone as usize] = Quat::from_xyzw(0.0, 0.0, sine, cosine);
            rotations[bone.mirrored() as usize] = Quat::from_xyzw(0.0, 0.0, -sine, cosine);
        }
        self.place(Transform::new(self.at_rest(Pelvis), Quat::IDENTITY), &rotations, 1.0)
    }
}
