//! The post passes.

use bytemuck::{Pod, Zeroable, bytes_of};
use glam::{Vec2, Vec3};
use grapnel_hal::{Color, Post, Tap};

use crate::frame::{Frame, clear};
use crate::pipelines::Key;
use crate::resources::{GpuTexture, Sampling};
use crate::screen::Canvas;

/// The most passes that one [`Post`] takes.
pub const STEPS: usize = 5;

/// `Settings` in `filters.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Settings {
    taps: [[Vec2; 2]; 8],
    weights: [f32; 8],
    shaft_color: Vec3,
    bloom: f32,
    shadows: Vec3,
    contrast: f32,
    highlights: Vec3,
    saturation: f32,
    enlarge: Vec2,
    vignette: f32,
    threshold: f32,
}

impl Settings {
    fn with_taps(mut self, taps: &[Tap]) -> Self {
        for (i, tap) in taps.iter().enumerate() {
            (self.taps[i], self.weights[i]) = ([tap.scale, tap.offset], tap.weight);
        }
        self
    }
}

impl Frame<'_> {
    /// Filters a canvas into its picture, and leaves that pass open for the quads.
    pub fn post<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        canvas: &Canvas,
        post: &Post,
    ) -> wgpu::RenderPass<'e> {
        let (size, grade) = (canvas.size, post.grade.unwrap_or_default());
        let settings = Settings {
            shaft_color: post.shafts.unwrap_or_default().color,
            bloom: post.bloom,
            shadows: grade.shadows,
            contrast: grade.contrast,
            highlights: grade.highlights,
            saturation: grade.saturation,
            enlarge: Post::enlarge_tap(size).scale,
            vignette: grade.vignette,
            threshold: post.threshold,
            ..Settings::zeroed()
        };
        let (picture, [glow, rays]) = (canvas.unfiltered(self.gpu), canvas.small(self.gpu));
        let mut step = |from: &GpuTexture, taps: &[Tap], keep_bright, to: &GpuTexture| {
            let mut out = self.flat_pass(encoder, &to.view, clear(Color::BLACK));
            let key = Key::Taps { count: taps.len() as u8, keep_bright };
            self.cover(&mut out, key, &[(from, Sampling::SMOOTH)], bytes_of(&settings.with_taps(taps)));
        };
        if post.needs_glow() {
            step(picture, &Post::shrink_taps(size), true, glow);
            step(glow, &Post::blur_taps(size, Vec2::X), false, rays);
            step(rays, &Post::blur_taps(size, Vec2::Y), false, glow);
        }
        if let Some(shafts) = post.shafts {
            step(glow, &shafts.taps(), false, rays);
        }
        let sampling = if post.speed_blur == 0.0 { Sampling::EXACT } else { Sampling::SMOOTH };
        let textures = [(picture, sampling), (glow, Sampling::SMOOTH), (rays, Sampling::SMOOTH)];
        let mut out = self.flat_pass(encoder, &canvas.picture.view, clear(Color::BLACK));
        let settings = settings.with_taps(&post.speed_taps());
        self.cover(&mut out, Key::Compose(post.features().bits()), &textures, bytes_of(&settings));
        out
    }
}
