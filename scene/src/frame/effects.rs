//! Draws particles, decals and billboards. All that have one texture and blend share a draw.

use glam::{Vec2, Vec3};
use grapnel_hal::{Blend, Color, FrameVertex, Material};
use grapnel_sim::math::{self, Level, Norm, min};

use super::Frame;
use super::batches::Contents;
use crate::effects::{Batch, Decals, EffectImage, Particle, Particles, Shade, faded};
use crate::{Load, Sphere};

/// A picture on a flat quad in the world.
struct Card {
    image: EffectImage,
    blend: Blend,
    contents: Contents,
    center: Vec3,
    /// From its middle to its right and to its top edge.
    axes: [Vec3; 2],
    /// At half scale.
    color: Color,
}

impl Frame<'_> {
    /// Draws particles, facing the camera.
    pub fn particles(&mut self, particles: &Particles) {
        self.next_label = None;
        // Particles of one burst lie together, so they share a look at the light.
        let mut last: Option<(Vec3, Shade)> = None;
        for Particle { kind, position, radius, opacity, seed } in particles.iter(0.0) {
            let opacity =
                if kind.glows { opacity } else { opacity * Batch::puff_fade(&self.eye, position, radius) };
            if opacity <= 0.02 || !self.in_view(Sphere { center: position, radius }) {
                continue;
            }
            let mut color = kind.color;
            if !kind.glows {
                let known = last.filter(|(place, _)| place.distance_squared(position) < 1.0);
                let (place, shade) = known.unwrap_or_else(|| (position, self.shade_at(position, Vec3::Y)));
                last = Some((place, shade));
                color = shade.shown(color);
            }
            let is_upright = matches!(kind.image, EffectImage::Sprite(_));
            self.card(Card {
                image: kind.image,
                blend: if kind.glows { Blend::Additive } else { Blend::Blended },
                contents: Contents::Particles,
                center: position,
                axes: self.eye.facing(radius, if is_upright { 0.0 } else { math::chance(seed) * 3.0 - 1.5 }),
                color: faded(color, min(opacity, 1.0)),
            });
        }
    }

    /// Draws decals, in the level's light.
    pub fn decals(&mut self, decals: &Decals) {
        self.next_label = None;
        for decal in &decals.marks {
            let to_eye = self.eye.position - decal.center;
            let distance = to_eye.norm();
            let is_seen =
                to_eye.dot(decal.normal) > 0.0 && decal.kind.radius > 0.5 * self.eye.pixel * distance;
            if !is_seen || !self.in_view(Sphere { center: decal.center, radius: 1.5 * decal.kind.radius }) {
                continue;
            }
            // Drawn surfaces are rounded to a grid, so it floats a little. It also slides toward the eye, which does
            // not show, by what a shallow depth buffer cannot tell apart at that distance.
            let nearer = min(2e-4 * distance, 0.5);
            let shade = self.shade_at(decal.center + decal.normal * 0.3, Vec3::Y);
            self.card(Card {
                image: decal.kind.image,
                blend: Blend::Blended,
                contents: Contents::Decals,
                center: decal.center + decal.normal * 0.02 + to_eye * nearer,
                axes: decal.axes.map(|axis| axis * (1.0 - nearer)),
                color: shade.on(decal.kind.color).with_alpha(decal.kind.color.a),
            });
        }
    }

    /// Draws a picture `height` metres tall that stands upright on `foot` and turns to the camera, in the level's
    /// light. A sprite's texels are cut out where their alpha is under a half.
    pub fn billboard(&mut self, image: impl Into<EffectImage>, foot: Vec3, height: f32) {
        self.next_label = None;
        let image = image.into();
        let axes = [self.eye.right.level().unit_or(Vec3::X), Vec3::Y].map(|axis| axis * (0.5 * height));
        let center = foot + axes[1];
        if self.is_visible(Sphere { center, radius: 0.5 * height * (1.0 + image.aspect()) }) {
            let blend = if matches!(image, EffectImage::Sprite(_)) { Blend::CutOut } else { Blend::Blended };
            let color = self.shade_at(center, Vec3::Y).on(Color::WHITE);
            self.card(Card { image, blend, contents: Contents::Billboards, center, axes, color });
        }
    }

    fn shade_at(&self, point: Vec3, normal: Vec3) -> Shade {
        Shade::new(&self.light_at(point), normal)
    }

    /// Adds a quad to its batch, if the frame has room for it.
    fn card(&mut self, Card { image, blend, contents, center, axes: [right, up], color }: Card) {
        let (texture, [first, last]) = image.texels(self.scene.soft_sprites);
        let material = Material { texture, ..self.soft_material(blend) };
        let room = self.room();
        let slice = self.slice_at(center);
        let draws = self.scene.batches.open();
        let batch = self.scene.batches.get(material, contents, slice, room.draws > 0);
        let Some(batch) = batch.filter(|_| room.triangles >= 2) else { return };
        let right = right * image.aspect();
        batch.quad([Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|at| {
            let position = center + right * (2.0 * at.x - 1.0) + up * (1.0 - 2.0 * at.y);
            FrameVertex::new(position, first + (last - first) * at, color)
        }));
        self.spent += Load { triangles: 2, draws: self.scene.batches.open() - draws };
    }
}
