//! What every part of the stage draws with in one frame.

use glam::{Vec2, Vec3, vec2};
use grapnel_hal::{Color, FrameVertex, Light};
use grapnel_scene::Camera;
use grapnel_sim::math::{self, Norm, max, ramp};

use super::batch::{Batch, Sprite, faded, rgb};
use super::light::Lighting;

/// The frame's batches and its point of view.
pub struct Brush<'a> {
    pub solid: &'a mut Batch,
    pub blended: &'a mut Batch,
    pub glowing: &'a mut Batch,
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
        Self { solid, blended, glowing, eye, pixel, lag: 1.0 - blend, lighting, right, up, forward }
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

    /// A cloud. It fades as it nears the eye, where it would blind the player and cost a screen of fill.
    pub fn puff(&mut self, centre: Vec3, radius: f32, seed: u32, color: Color, opacity: f32) {
        let opacity = opacity * ramp(2.0 * radius + 0.5, 4.0 * radius + 2.0, self.depth(centre));
        if opacity > 0.02 {
            let sprite = if seed & 1 == 0 { Sprite::Puff } else { Sprite::Wisp };
            let axes = self.facing(radius, math::chance(seed) * 2.0 - 1.0);
            self.blended.sprite(sprite, centre, axes, faded(color, opacity));
        }
    }

    /// A soft shadow on a plane, drawn out away from the sun by `stretch` times its radius.
    pub fn shadow(&mut self, point: Vec3, normal: Vec3, radius: f32, stretch: f32, opacity: f32) {
        // A shallow depth buffer loses precision with the square of the distance.
        let lift = 0.05 + 3e-5 * point.distance_squared(self.eye);
        let across = self.lighting.to_sun.cross(normal).unit_or(normal.any_orthonormal_vector()) * radius;
        let away = across.cross(normal);
        let centre = point + normal * lift + away * (0.8 * stretch);
        self.blended.sprite(
            Sprite::Glow,
            centre,
            [across, away * (1.0 + stretch)],
            faded(rgb(0x100c18), opacity),
        );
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
