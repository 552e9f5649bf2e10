//! The pup's bones and the shapes of its head, standing at the origin. It is sculpted and posed from these.

use glam::{Vec3, vec3};

/// The rear of the trunk.
pub const HIPS: usize = 0;
/// The front of the trunk.
pub const CHEST: usize = 1;
/// The skull and the upper muzzle.
pub const HEAD: usize = 2;
/// The lower muzzle, which stretches down as the mouth opens.
pub const JAW: usize = 3;
/// The first of two bones for each ear, in the order of [`SIDES`].
pub const EARS: usize = 4;
/// The first of the tail's two bones.
pub const TAIL: usize = 8;
/// The first of three bones for each leg: the front two, then the rear two.
pub const LEGS: usize = 10;
/// How many bones the pup has.
pub const BONES: usize = 22;
/// The sign of X on each side.
pub const SIDES: [f32; 2] = [-1.0, 1.0];

/// The middle of the hips.
pub const HIPS_AT: Vec3 = vec3(0.0, 0.32, -0.16);
/// The middle of the chest.
pub const CHEST_AT: Vec3 = vec3(0.0, 0.33, 0.08);
/// The joint that the head turns about.
pub const NECK_AT: Vec3 = vec3(0.0, 0.47, 0.15);
/// The middle of the skull.
pub const SKULL_AT: Vec3 = vec3(0.0, 0.675, 0.21);
/// The radii of the skull.
pub const SKULL: Vec3 = vec3(0.275, 0.24, 0.235);
/// The middle of the muzzle.
pub const MUZZLE_AT: Vec3 = vec3(0.0, 0.585, 0.39);
/// The radii of the muzzle.
pub const MUZZLE: Vec3 = vec3(0.135, 0.098, 0.125);
/// The middle of the eye on the +X side, seen from the front.
pub const EYE: [f32; 2] = [0.132, 0.695];
/// Where a toy is held.
pub const BITE_AT: Vec3 = vec3(0.0, 0.525, 0.49);
/// The root, the middle and the tip of the ear on the +X side.
pub const EAR_JOINTS: [Vec3; 3] = [vec3(0.19, 0.86, 0.2), vec3(0.315, 0.76, 0.21), vec3(0.365, 0.57, 0.22)];
/// The root, the middle and the tip of the tail.
pub const TAIL_JOINTS: [Vec3; 3] = [vec3(0.0, 0.39, -0.29), vec3(0.0, 0.48, -0.42), vec3(0.0, 0.65, -0.47)];
/// The height of an ankle over the ground.
pub const ANKLE: f32 = 0.06;

/// The top, the knee and the ankle of a leg.
pub fn leg_joints(leg: usize) -> [Vec3; 3] {
    let (x, z) = if leg < 2 { (0.105, 0.13) } else { (0.12, -0.18) };
    [0.29, 0.175, ANKLE].map(|y| vec3(x * SIDES[leg % 2], y, z))
}

/// The bones of the one mesh that has all that is not furry.
pub mod things {
    /// The bed and the bowl, which stand still.
    pub const GROUND: usize = 0;
    /// The nose and the collar, which follow the head.
    pub const HEAD: usize = 1;
    /// The tag on the collar, about its ring.
    pub const TAG: usize = 2;
    /// The tongue, which lies along +Z from its root.
    pub const TONGUE: usize = 3;
    /// The ball.
    pub const BALL: usize = 4;
    /// The biscuit.
    pub const TREAT: usize = 5;
    /// The first point of the rope, which lies along X. Each is at the origin.
    pub const ROPE: usize = 6;
    /// How many points the rope has.
    pub const ROPE_POINTS: usize = 7;
    /// The first of the four paws, for their pads and toes.
    pub const PAWS: usize = ROPE + ROPE_POINTS;
    /// How many bones there are.
    pub const BONES: usize = PAWS + 4;
}
