//! The passes that cover a whole viewport: the post passes, and scaling into a window.

use glam::{Vec2, Vec4};
use grapnel_hal::{Blend, Color, ColorDepth, Cull, Placement, Post, Rect, Result, Size, Tap};

use crate::frame::Frame;
use crate::programs::{Key, Uniform};
use crate::resources::Sampling;
use crate::screen::{Canvas, Screens, Surface};
use crate::state::Vertices;

impl Frame<'_> {
    /// Filters `unfiltered` into a canvas's picture, and leaves that bound.
    pub fn post(&mut self, canvas: &Canvas, unfiltered: &Surface, post: &Post) -> Result<()> {
        let size = unfiltered.size;
        if let (true, Some(glow), Some(rays)) = (post.needs_glow(), &canvas.glow, &canvas.rays) {
            let mut step = |from: &Surface, taps: &[Tap], keep_bright, to: &Surface| {
                self.state.texture(0, from.texture(), Sampling::SMOOTH);
                self.filter(Key::Taps { count: taps.len() as u32, keep_bright }, taps, post, to)
            };
            step(unfiltered, &Post::shrink_taps(size), true, glow)?;
            step(glow, &Post::blur_taps(size, Vec2::X), false, rays)?;
            step(rays, &Post::blur_taps(size, Vec2::Y), false, glow)?;
            if let Some(shafts) = post.shafts {
                step(glow, &shafts.taps(), false, rays)?;
            }
            self.state.texture(1, glow.texture(), Sampling::SMOOTH);
            self.state.texture(2, rays.texture(), Sampling::SMOOTH);
        }
        let [a, b, c, d] = post.speed_taps();
        let sampling = if post.speed_blur == 0.0 { Sampling::EXACT } else { Sampling::SMOOTH };
        self.state.texture(0, unfiltered.texture(), sampling);
        let taps = [a, b, c, d, Post::enlarge_tap(size)];
        self.filter(Key::Compose(post.features().bits()), &taps, post, &canvas.picture)
    }

    fn filter(&mut self, key: Key, taps: &[Tap], post: &Post, to: &Surface) -> Result<()> {
        let mut weights = [0.0; 8];
        weights.iter_mut().zip(taps).for_each(|(weight, tap)| *weight = tap.weight);
        let grade = post.grade.unwrap_or_default();
        let settings = [
            Vec4::from_slice(&weights[..4]),
            Vec4::from_slice(&weights[4..]),
            Vec4::new(post.threshold, 1.0 / (1.0 - post.threshold), grade.vignette * 2.0, 0.0),
            post.shafts.unwrap_or_default().color.extend(post.bloom),
            grade.shadows.extend(grade.contrast),
            grade.highlights.extend(grade.saturation),
        ];
        self.state.bind(Some(to.framebuffer), to.size);
        self.state.clear(Color::BLACK);
        self.cover(key, taps, &settings)
    }

    pub fn present(
        &mut self,
        screens: &Screens,
        framebuffer: Option<glow::Framebuffer>,
        size: Size,
        placements: &[Placement],
        depth: ColorDepth,
    ) -> Result<()> {
        let mut settings = [Vec4::ZERO; 5];
        if let ColorDepth::Rgb565 { dither } = depth {
            settings[1..].copy_from_slice(&dither.map(|row| row.map(f32::from).into()));
        }
        let dithered = depth != ColorDepth::Rgb8;
        self.state.bind(framebuffer, size);
        self.state.depth(None);
        self.state.clear(Color::BLACK);
        for placement in placements {
            let Ok(Canvas { picture, .. }) = screens.get(placement.screen) else { continue };
            let Some(rect) = placement.visible(picture.size, size) else { continue };
            self.state.viewport(Rect { y: size.height - rect.y - rect.height, ..rect });
            self.state.texture(0, picture.texture(), Sampling::SMOOTH);
            let texels = picture.size.to_vec2();
            let zoom = (rect.size().to_vec2() / texels).max(Vec2::ONE);
            let upright = Tap { scale: Vec2::new(1.0, -1.0), offset: Vec2::Y, weight: 1.0 };
            settings[0] = (texels, zoom).into();
            let key = Key::Present { enlarged: zoom != Vec2::ONE, dithered };
            self.cover(key, &[upright], &settings[..if dithered { 5 } else { 1 }])?;
        }
        Ok(())
    }

    fn cover(&mut self, key: Key, taps: &[Tap], settings: &[Vec4]) -> Result<()> {
        let mut places = [Vec4::ZERO; 8];
        places.iter_mut().zip(taps).for_each(|(place, tap)| *place = (tap.scale, tap.offset).into());
        self.state.program(key)?;
        self.state.uniform(Uniform::Vertex, &places[..taps.len()]);
        self.state.uniform(Uniform::Fragment, settings);
        self.state.raster(Blend::Opaque, Cull::None);
        self.state.vertices(self.resources.cover, Vertices::Corners);
        self.state.triangles(0..3);
        Ok(())
    }
}
