//! How townsfolk dress and walk. They share the player's skeleton.

use core::f32::consts::TAU;

use glam::{Quat, Vec3};
use grapnel_sim::animation::Transform;
use grapnel_sim::math::{self, Level};

use super::gait;
use super::rig::{Foothold, pitch, plant, roll, yaw};
use crate::life::Traveller;
use crate::skeleton::{BONES, Bone, PLAYER_HEIGHT, Proportions};

/// One kind of townsperson. Its model and its stand-in at a distance share these colours, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug)]
pub struct Outfit {
    /// The name of its model in a pack.
    pub model: &'static str,
    /// Whether it is a gown and a cap, rather than a tunic, hose and a brimmed hat.
    pub is_gown: bool,
    /// Above the waist.
    pub top: u32,
    /// The skirt or the hose.
    pub bottom: u32,
    /// The cap or the hat.
    pub hat: u32,
    /// Face and hands.
    pub skin: u32,
    /// Hair and beard.
    pub hair: u32,
}

const fn outfit(model: &'static str, is_gown: bool, [top, bottom, hat, skin, hair]: [u32; 5]) -> Outfit {
    Outfit { model, is_gown, top, bottom, hat, skin, hair }
}

/// Every kind of townsperson.
pub const OUTFITS: [Outfit; 6] = [
    outfit("folk-maid", true, [0x38507c, 0xa84030, 0xf0e8d8, 0xf0c0a0, 0xc89848]),
    outfit("folk-goodwife", true, [0x7c4830, 0x5c7c48, 0xe8c870, 0xb87c54, 0x2c2018]),
    outfit("folk-widow", true, [0x68406c, 0x6880a0, 0xf0e8d8, 0xe0ac88, 0xb0aca4]),
    outfit("folk-farmer", false, [0xd8ccac, 0x60482c, 0xd8b458, 0xd89c74, 0x7c4420]),
    outfit("folk-merchant", false, [0x9c3030, 0x343444, 0x383038, 0x8c5c3c, 0x201814]),
    outfit("folk-carter", false, [0xc89434, 0x48584c, 0x5c3c24, 0xecbc9c, 0x989088]),
];

/// The bones of a townsperson `height` metres tall, in the world.
pub fn stroll(traveller: &Traveller, height: f32) -> [Transform; BONES] {
    /// Townsfolk take shorter steps than the player.
    const STRIDE: f32 = 0.7;
    let (skeleton, scale) = (&Proportions::PLAYER, height / PLAYER_HEIGHT);
    let ground = Transform::new(traveller.position, yaw(traveller.heading.yaw()));
    let (treads, sink) = gait::running(traveller.phase, 1.3);
    let step = math::cos(TAU * traveller.phase);
    let pelvis = Transform::new(
        traveller.position + skeleton.at_rest(Bone::Pelvis) * height - Vec3::Y * (0.35 * sink * scale),
        ground.rotation * yaw(-0.07 * step),
    );
    let mut rotations = [Quat::IDENTITY; BONES];
    rotations[Bone::Chest as usize] = yaw(0.12 * step);
    for (side, (tread, out)) in treads.into_iter().zip([-1.0, 1.0]).enumerate() {
        let [_, arm, forearm, _] = Bone::ARMS[side];
        rotations[arm as usize] = pitch(0.3 * out * step) * roll(0.22 * out);
        rotations[forearm as usize] = pitch(0.35 + 0.15 * out * step);
        let ankle = Vec3::Y * (skeleton.at_rest(Bone::LeftFoot).y * height);
        let foothold = Foothold::new(
            ground.transform_point(ankle + tread.offset * (STRIDE * scale)),
            ground.rotation * pitch(-STRIDE * tread.tiptoe),
        );
        plant(skeleton, height, &pelvis, side, foothold, 1.0, &mut rotations);
    }
    skeleton.place(pelvis, &rotations, height)
}
