//! What every part of the stage draws with in one frame.

use glam::Vec3;
use grapnel_hal::{Color, Light};
use grapnel_scene::Camera;
use grapnel_scene::Lighting;
use grapnel_scene::effects::{Batch, Eye, SoftSprite};
use grapnel_sim::animation::Transform;
use grapnel_sim::math::{Level, Norm};
use town_rules::life::Traveller;
use town_rules::skeleton::{BONES, Bone};

use super::crowd::Crowd;

/// The frame's batches and its point of view.
pub struct Brush<'a> {
    pub solid: &'a mut Batch,
    pub blended: &'a mut Batch,
    pub glowing: &'a mut Batch,
    /// While townsfolk are sprites.
    pub crowd: Option<&'a mut Crowd>,
    pub eye: Eye,
    /// Ticks by which the frame is earlier than the rules, from zero to one.
    pub lag: f32,
    pub lighting: Lighting,
}

impl<'a> Brush<'a> {
    /// Empties the batches.
    pub fn new(
        batches: &'a mut [Batch; 3],
        camera: &Camera,
        screen_height: f32,
        lighting: Lighting,
        blend: f32,
    ) -> Self {
        batches.iter_mut().for_each(Batch::clear);
        let [solid, blended, glowing] = batches;
        Self {
            solid,
            blended,
            glowing,
            crowd: None,
            eye: Eye::new(camera, screen_height),
            lag: 1.0 - blend,
            lighting,
        }
    }

    /// The light where `sunlit` of the sun arrives.
    pub fn light(&self, sunlit: f32) -> Light {
        self.lighting.at(sunlit, -self.eye.forward)
    }

    /// Draws a townsperson as a sprite, if they are sprites now, and says whether they are.
    pub fn cut_out(&mut self, traveller: &Traveller, outfit: usize, height: f32) -> bool {
        let Some(crowd) = &mut self.crowd else { return false };
        crowd.add(traveller, outfit, height, self.eye.position, self.eye.right);
        if self.eye.depth(traveller.position) < 30.0 {
            self.shadow(traveller.position, Vec3::Y, 0.65, 0.6);
        }
        true
    }

    /// A cloud, in the blended batch.
    pub fn puff(&mut self, centre: Vec3, radius: f32, seed: u32, color: Color, opacity: f32) {
        self.blended.puff(&self.eye, centre, radius, seed, color, opacity);
    }

    /// A soft round shadow on a plane, in the blended batch.
    pub fn shadow(&mut self, point: Vec3, normal: Vec3, radius: f32, opacity: f32) {
        self.blended.blob_shadow(&self.eye, point, normal, radius, opacity);
    }

    /// The long shadow that the sun casts of a figure on level `ground`, as a blot for each of its parts.
    /// `girth` is the radius of the trunk, in metres.
    pub fn silhouette(
        &mut self,
        joints: &[Transform; BONES],
        shift: Vec3,
        ground: f32,
        girth: f32,
        opacity: f32,
    ) {
        use Bone::*;
        // Each part runs from one joint past another, by a share of their distance, with a share of the girth.
        const PARTS: [(Bone, Bone, f32, f32); 6] = [
            (Pelvis, Neck, 1.0, 1.25),
            (Neck, Head, 4.0, 0.7),
            (LeftThigh, LeftFoot, 1.0, 0.55),
            (RightThigh, RightFoot, 1.0, 0.55),
            (LeftArm, LeftHand, 1.2, 0.42),
            (RightArm, RightHand, 1.2, 0.42),
        ];
        let to_sun = self.lighting.to_sun;
        if opacity < 0.02 || to_sun.y < 0.1 {
            return;
        }
        let (slant, lift) = (to_sun * (1.0 / to_sun.y), Vec3::Y * self.eye.lift(joints[0].position));
        for (from, to, extent, width) in PARTS {
            let [from, to] = [from, to].map(|bone| joints[bone as usize].position + shift);
            let [from, to] = [from, from.lerp(to, extent)].map(|end| end - slant * (end.y - ground));
            let along = (to - from).unit_or(Vec3::X) * (girth * width);
            let axes = [along.to_right() * 1.3, (to - from) * 0.62 + along];
            self.blended.shadow(SoftSprite::Blot, from.midpoint(to) + lift, axes, opacity);
        }
    }
}
