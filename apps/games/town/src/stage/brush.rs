//! What every part of the stage draws with in one frame.

use glam::{Vec2, Vec3, vec2};
use grapnel_hal::{Color, FrameVertex, Light};
use grapnel_scene::Camera;
use grapnel_sim::math::{self, Level, Norm, max, ramp};
use town_rules::life::Figure;
use town_rules::skeleton::{BONES, Bone, Joint};

use super::batch::{Batch, Sprite, faded, rgb};
use super::crowd::Crowd;
use super::light::Lighting;

const SHADOW: Color = rgb(0x101428);

/// The frame's batches and its point of view.
pub struct Brush<'a> {
    pub solid: &'a mut Batch,
    pub blended: &'a mut Batch,
    pub glowing: &'a mut Batch,
    /// While townsfolk are sprites.
    pub crowd: Option<&'a mut Crowd>,
    pub eye: Vec3,
    /// Metres across a pixel of the profile's screen, a metre from the eye.
    pub pixel: f32,
    /// Ticks by which the frame is earlier than the rules, from zero to one.
    pub lag: f32,
    pub lighting: Lighting,
    right: Vec3,
    up: Vec3,
    forward: Vec3,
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
        let (eye, right, up, forward) = (camera.eye, camera.right(), camera.up(), camera.forward());
        let pixel = 2.0 * math::tan(camera.fov_y / 2.0) / screen_height;
        Self {
            solid,
            blended,
            glowing,
            crowd: None,
            eye,
            pixel,
            lag: 1.0 - blend,
            lighting,
            right,
            up,
            forward,
        }
    }

    /// The light where `sunlit` of the sun arrives.
    pub fn light(&self, sunlit: f32) -> Light {
        self.lighting.at(sunlit, -self.forward)
    }

    /// Metres in front of the eye.
    pub fn depth(&self, point: Vec3) -> f32 {
        self.forward.dot(point - self.eye)
    }

    /// The axes of a sprite that faces the eye, turned by `angle`.
    pub fn facing(&self, radius: f32, angle: f32) -> [Vec3; 2] {
        let (sin, cos) = math::sin_cos(angle);
        [self.right * cos + self.up * sin, self.up * cos - self.right * sin].map(|axis| axis * radius)
    }

    /// Draws a townsperson as a sprite, if they are sprites now, and says whether they are.
    pub fn cut_out(&mut self, figure: &Figure, outfit: usize, height: f32) -> bool {
        let Some(crowd) = &mut self.crowd else { return false };
        crowd.add(figure, outfit, height, self.eye, self.right);
        if self.depth(figure.position) < 30.0 {
            self.shadow(figure.position, Vec3::Y, 0.65, 0.6);
        }
        true
    }

    /// A cloud. It fades as it nears the eye, where it would blind the player and cost a screen of fill.
    pub fn puff(&mut self, centre: Vec3, radius: f32, seed: u32, color: Color, opacity: f32) {
        let opacity = opacity * ramp(2.0 * radius + 0.5, 4.0 * radius + 2.0, self.depth(centre));
        if opacity > 0.02 {
            let axes = self.facing(radius, math::chance(seed) * 3.0 - 1.5);
            self.blended.sprite(Sprite::Puff, centre, axes, faded(color, opacity));
        }
    }

    /// A soft round shadow on a plane.
    pub fn shadow(&mut self, point: Vec3, normal: Vec3, radius: f32, opacity: f32) {
        let across = normal.any_orthonormal_vector() * radius;
        let centre = point + normal * self.lift(point);
        self.blended.sprite(Sprite::Glow, centre, [across, across.cross(normal)], faded(SHADOW, opacity));
    }

    /// The long shadow that the sun casts of a figure on level `ground`, as a blot for each of its parts.
    /// `girth` is the radius of the trunk, in metres.
    pub fn silhouette(
        &mut self,
        joints: &[Joint; BONES],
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
        let (slant, lift) = (to_sun * (1.0 / to_sun.y), Vec3::Y * self.lift(joints[0].position));
        for (from, to, extent, width) in PARTS {
            let [from, to] = [from, to].map(|bone| joints[bone as usize].position + shift);
            let [from, to] = [from, from.lerp(to, extent)].map(|end| end - slant * (end.y - ground));
            let along = (to - from).unit_or(Vec3::X) * (girth * width);
            let axes = [along.to_right() * 1.3, (to - from) * 0.62 + along];
            self.blended.sprite(Sprite::Blot, from.midpoint(to) + lift, axes, faded(SHADOW, opacity));
        }
    }

    /// How far a shadow floats. A shallow depth buffer loses precision with the square of the distance.
    fn lift(&self, point: Vec3) -> f32 {
        0.05 + 3e-5 * point.distance_squared(self.eye)
    }

    /// A point on the edge of a line that faces the eye; `edge` is −1 or 1. It is at least a pixel wide.
    pub fn line_edge(&self, point: Vec3, along: Vec3, width: f32, edge: f32) -> Vec3 {
        let width = max(width, 1.1 * self.pixel * self.depth(point));
        point + along.cross(point - self.eye).unit() * (0.5 * width * edge)
    }

    /// A glowing streak that fades toward both ends.
    pub fn streak(&mut self, ends: [Vec3; 2], width: f32, color: Color) {
        let corners =
            ends.map(|end| [-1.0, 1.0].map(|edge| self.line_edge(end, ends[1] - ends[0], width, edge)));
        self.glowing.sheet(2, 2, |end, edge| {
            let at: Vec2 = vec2(edge as f32, end as f32) * 2.0 - 1.0;
            FrameVertex::new(corners[end][edge], Sprite::Glow.uv(at), color)
        });
    }
}
