//! The post passes: up to four small scenes, then the composite that opens the display's scene.

use glam::{Vec2, Vec3, Vec4};
use grapnel_hal::{Material, Post, Result, Tap};

use crate::api::*;
use crate::draw::Frame;
use crate::programs::Patched;

/// The taps in `taps_vertex.cg`.
const TAPS: usize = 8;

fn read(surface: &ColorSurface) -> TextureState {
    TextureState::plain(surface.data, surface.size)
}

impl<A: Api> Frame<'_, A> {
    /// Filters `picture` onto the display, whose scene it leaves open.
    pub fn post(
        &mut self,
        post: &Post,
        picture: &ColorSurface,
        [glow, rays, display]: &[Scene; 3],
    ) -> Result<()> {
        let size = picture.size;
        if post.needs_glow() {
            let bright = Post::LUMA.extend(-post.threshold) / (1.0 - post.threshold);
            self.filter(picture, &Post::shrink_taps(size), bright, glow)?;
            self.filter(&glow.color, &Post::blur_taps(size, Vec2::X), Vec4::W, rays)?;
            self.filter(&rays.color, &Post::blur_taps(size, Vec2::Y), Vec4::W, glow)?;
        }
        if let Some(shafts) = post.shafts {
            self.filter(&glow.color, &shafts.taps(), Vec4::W, rays)?;
        }

        let ([a, b, c, d], grade) = (post.speed_taps(), post.grade.unwrap_or_default());
        let from_center = Tap { scale: Vec2::ONE, offset: Vec2::splat(-0.5), weight: 0.0 };
        // What was not drawn is multiplied by zero, but must still be memory that the GPU may read.
        let small = |scene: &Scene, drawn| {
            if drawn { read(&scene.color) } else { self.resources.texture(&Material::default()) }
        };
        let textures = [read(picture), small(glow, post.needs_glow()), small(rays, post.shafts.is_some())];
        let uniforms = [
            post.shafts.map_or(Vec3::ZERO, |shafts| shafts.color).extend(post.bloom),
            Vec4::new(grade.contrast, grade.saturation, grade.vignette * 2.0, 0.0),
            grade.shadows.extend(0.0),
            grade.highlights.extend(0.0),
        ];
        let taps = [a, b, c, d, Post::enlarge_tap(size), from_center];
        self.cover(
            display,
            &taps,
            &self.programs.composite,
            &textures,
            &uniforms.each_ref().map(|value| &value.as_ref()[..]),
        )
    }

    fn filter(&mut self, source: &ColorSurface, taps: &[Tap], keep: Vec4, scene: &Scene) -> Result<()> {
        let weights: [f32; TAPS] = core::array::from_fn(|n| taps.get(n).map_or(0.0, |tap| tap.weight));
        self.cover(scene, taps, &self.programs.filter, &[read(source)], &[&weights, keep.as_ref()])
    }

    fn cover(
        &mut self,
        scene: &Scene,
        taps: &[Tap],
        fragment: &Patched<FragmentProgram>,
        textures: &[TextureState],
        uniforms: &[&[f32]],
    ) -> Result<()> {
        let vertex = &self.programs.taps;
        self.begin(scene)?;
        self.pipeline(vertex.program, fragment.program, CullMode::None, (false, false));
        textures.iter().enumerate().try_for_each(|(unit, &texture)| self.texture(unit, texture))?;
        let taps: [_; TAPS] =
            core::array::from_fn(|n| taps.get(n).map_or([Vec2::ZERO; 2], |tap| [tap.scale, tap.offset]));
        self.uniforms(Stage::Vertex, &vertex.uniforms, [bytemuck::cast_slice(&taps)])?;
        self.uniforms(Stage::Fragment, &fragment.uniforms, uniforms.iter().copied())?;
        self.triangles(self.resources.cover, 0, 3)
    }
}
