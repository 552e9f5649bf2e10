//! Post passes, canvases and windows, as draws of one program that covers a picture.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use super::Sampling;
use crate::*;

/// An 8-bit image that a backend keeps for a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// What is shown and read back.
    Finished,
    /// What the views draw on when covers follow: the canvas, or the picture before its post passes.
    Unfiltered,
    /// The first of a [`Post`]'s small images.
    Glow,
    /// The second.
    Rays,
}

impl Picture {
    /// Every picture, in the order of `picture as usize`.
    pub const ALL: [Self; 4] = [Self::Finished, Self::Unfiltered, Self::Glow, Self::Rays];
}

/// All that a screen's pictures depend on. A backend makes them again when it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extents {
    /// The target's size.
    pub target: Size,
    /// [`Pass::drawn_size`], which is also that of the depth buffer.
    pub drawn: Size,
    /// [`Target::multisample`].
    pub multisample: bool,
}

impl Extents {
    /// The size of one of them.
    pub fn size(&self, picture: Picture) -> Size {
        match picture {
            Picture::Finished => self.target,
            Picture::Unfiltered => self.drawn,
            Picture::Glow | Picture::Rays => Post::small_size(self.target),
        }
    }
}

bitflags::bitflags! {
    /// What the covering program does besides summing its taps, in the order in which it does them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Effects: u8 {
        /// Moves its one tap toward the middle of a texel, so that only a pixel that straddles two is a mix.
        const SHARPENED = 1 << 0;
        /// [`Post::keep_bright`].
        const KEEP_BRIGHT = 1 << 1;
        /// Adds the second picture, read with the fifth tap, times [`PostSettings::bloom`].
        const BLOOM = 1 << 2;
        /// Adds the third picture, read with the fifth tap, times [`PostSettings::shaft_color`].
        const SHAFTS = 1 << 3;
        /// Clamps, then does [`Grade::apply`].
        const GRADE = 1 << 4;
        /// Adds the texel's dither to each 8-bit channel, clamps it, cuts it to a multiple of
        /// [`CopySettings::quantum`] and repeats its high bits in the low ones.
        const DITHERED = 1 << 5;
    }
}

impl Effects {
    /// Those that read the small images.
    pub const GLOWING: Self = Self::BLOOM.union(Self::SHAFTS);
}

/// What the covering program is specialised for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// How many taps of the first picture it sums: 1, 4, 5 or 8. A single tap has no weight.
    pub taps: u8,
    /// What else it does.
    pub effects: Effects,
}

/// The fragment uniforms of a post pass.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PostSettings {
    /// Of each tap.
    pub weights: [f32; 8],
    /// [`Post::threshold`].
    pub threshold: f32,
    /// `1 / (1 − threshold)`.
    pub per_bright_range: f32,
    /// Twice [`Grade::vignette`].
    pub vignette: f32,
    unused: f32,
    /// [`Shafts::color`], or zero.
    pub shaft_color: Vec3,
    /// [`Post::bloom`].
    pub bloom: f32,
    /// [`Grade::shadows`]. With no grade, these four change nothing.
    pub shadows: Vec3,
    /// [`Grade::contrast`].
    pub contrast: f32,
    /// [`Grade::highlights`].
    pub highlights: Vec3,
    /// [`Grade::saturation`].
    pub saturation: f32,
}

/// The fragment uniforms of a cover that is [`Effects::SHARPENED`] or [`Effects::DITHERED`].
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct CopySettings {
    /// The size of what it reads.
    pub texels: Vec2,
    /// Pixels to a texel, and at least 1.
    pub zoom: Vec2,
    /// By a texel's row and then its column, in 255ths.
    pub dither: [[f32; 4]; 4],
    /// For red, green and blue: 8 to keep five bits, 4 to keep six, and so on.
    pub quantum: Vec4,
}

/// One draw that fills a viewport from other pictures, with no blending and no depth.
#[derive(Clone, Copy, Debug)]
pub struct Cover {
    /// What its program must do.
    pub kernel: Kernel,
    /// What it reads, by texture unit: one picture, or three with bloom or shafts.
    pub reads: &'static [Picture],
    /// How it reads the first. The others are [`Sampling::SMOOTH`].
    pub sampling: Sampling,
    /// What it draws on. All of that outside the viewport becomes black.
    pub writes: Picture,
    /// The pixels over which `uv` runs from 0 to 1, from the top left.
    pub viewport: Rect,
    /// The scale and then the offset of each [`Tap`].
    pub taps: [Vec4; 8],
    /// Its [`PostSettings`] or its [`CopySettings`].
    pub settings: [Vec4; 6],
}

impl Cover {
    /// The most in a pass.
    pub const MOST: usize = 5;

    /// Each picture that it reads, and how.
    pub fn textures(&self) -> impl Iterator<Item = (Picture, Sampling)> + use<> {
        self.reads.iter().copied().zip([self.sampling, Sampling::SMOOTH, Sampling::SMOOTH])
    }

    /// The taps that its kernel uses.
    pub fn used_taps(&self) -> &[Vec4] {
        &self.taps[..if self.reads.len() > 1 { 5 } else { self.kernel.taps.into() }]
    }

    /// The last step of a post, for a target of `size`. That of the default post is a plain copy.
    pub fn compose(post: &Post, size: Size) -> Self {
        let [a, b, c, d] = post.speed_taps();
        let reads: &[_] = match (post.needs_glow(), post.shafts) {
            (false, _) => &[Picture::Unfiltered],
            (true, None) => &[Picture::Unfiltered, Picture::Glow, Picture::Glow],
            (true, Some(_)) => &[Picture::Unfiltered, Picture::Glow, Picture::Rays],
        };
        let mut cover =
            Self::sum(post, reads, &[a, b, c, d, Post::enlarge_tap(size)], Picture::Finished, size);
        (cover.kernel.taps, cover.sampling) =
            if post.speed_blur == 0.0 { (1, Sampling::EXACT) } else { (4, Sampling::SMOOTH) };
        cover.kernel.effects.set(Effects::BLOOM, post.bloom != 0.0);
        cover.kernel.effects.set(Effects::SHAFTS, post.shafts.is_some());
        cover.kernel.effects.set(Effects::GRADE, post.grade.is_some());
        cover
    }

    /// The `n`th of the steps that [`Post`] describes, unless it is skipped.
    fn of_post(post: &Post, size: Size, n: usize) -> Option<Self> {
        use Picture::{Glow, Rays, Unfiltered};
        let small =
            |reads, taps: &[Tap], writes| Self::sum(post, reads, taps, writes, Post::small_size(size));
        Some(match n {
            0..=2 if !post.needs_glow() => return None,
            0 => {
                let kernel = Kernel { taps: 4, effects: Effects::KEEP_BRIGHT };
                Self { kernel, ..small(&[Unfiltered], &Post::shrink_taps(size), Glow) }
            }
            1 => small(&[Glow], &Post::blur_taps(size, Vec2::X), Rays),
            2 => small(&[Rays], &Post::blur_taps(size, Vec2::Y), Glow),
            3 => small(&[Glow], &post.shafts?.taps(), Rays),
            _ => Self::compose(post, size),
        })
    }

    fn sum(post: &Post, reads: &'static [Picture], taps: &[Tap], writes: Picture, size: Size) -> Self {
        let Grade { contrast, saturation, shadows, highlights, vignette } = post.grade.unwrap_or_default();
        let tap = |n: usize| taps.get(n).copied().unwrap_or_default();
        let settings = PostSettings {
            weights: core::array::from_fn(|n| tap(n).weight),
            threshold: post.threshold,
            per_bright_range: 1.0 / (1.0 - post.threshold),
            vignette: vignette * 2.0,
            unused: 0.0,
            shaft_color: post.shafts.unwrap_or_default().color,
            bloom: post.bloom,
            shadows,
            contrast,
            highlights,
            saturation,
        };
        Self {
            kernel: Kernel { taps: taps.len() as u8, effects: Effects::empty() },
            reads,
            sampling: Sampling::SMOOTH,
            writes,
            viewport: size.into(),
            taps: core::array::from_fn(|n| (tap(n).scale, tap(n).offset).into()),
            settings: bytemuck::cast(settings),
        }
    }

    fn of_canvas(canvas: &Canvas, target: Size) -> Self {
        let viewport = canvas.area(target);
        let shown = viewport.size().to_vec2() / (canvas.size.to_vec2() * canvas.scale as f32);
        let mut cover = Self { viewport, ..Self::compose(&Post::default(), target) };
        cover.taps[..4].fill((shown, Vec2::ZERO).into());
        if canvas.dither {
            cover.kernel.effects = Effects::DITHERED;
            cover.settings = copy_settings(canvas.size, viewport, Canvas::DITHER, Vec4::splat(8.0));
        }
        cover
    }

    /// Shows a finished picture of `size` in its place in a window, rounded to `depth`; `None` if none of it is
    /// in the window. It writes to the window, whatever `writes` says, and leaves the rest of that alone.
    pub fn present(placement: &Placement, size: Size, window: Size, depth: ColorDepth) -> Option<Self> {
        let viewport = placement.visible(size, window)?;
        let dither = depth.dither().unwrap_or_default();
        let quantum = Vec3::from(depth.bits().map(|bits| f32::from(256u16 >> bits)));
        let mut effects = Effects::empty();
        effects.set(Effects::DITHERED, !depth.is_exact());
        effects.set(Effects::SHARPENED, !viewport.size().fits(size));
        Some(Self {
            kernel: Kernel { taps: 1, effects },
            reads: &[Picture::Finished],
            sampling: Sampling::SMOOTH,
            viewport,
            settings: copy_settings(size, viewport, dither, quantum.extend(0.0)),
            ..Self::compose(&Post::default(), size)
        })
    }
}

fn copy_settings(size: Size, viewport: Rect, dither: [[i8; 4]; 4], quantum: Vec4) -> [Vec4; 6] {
    let texels = size.to_vec2();
    let zoom = (viewport.size().to_vec2() / texels).max(Vec2::ONE);
    bytemuck::cast(CopySettings { texels, zoom, dither: dither.map(|row| row.map(f32::from)), quantum })
}

impl Pass<'_> {
    /// What its pictures depend on.
    pub fn extents(self) -> Extents {
        Extents { target: self.target.size, drawn: self.drawn_size(), multisample: self.target.multisample }
    }

    /// What its views draw on, or what their samples are resolved into.
    pub fn first_picture(self) -> Picture {
        if self.post.is_some() || self.canvas.is_some() { Picture::Unfiltered } else { Picture::Finished }
    }

    /// What lies between its views and its quads: its post passes, or its canvas enlarged. If there are any, the
    /// last writes [`Picture::Finished`].
    pub fn covers(self) -> impl Iterator<Item = Cover> {
        let size = self.target.size;
        let post = (0..Cover::MOST).filter_map(move |n| Cover::of_post(self.post?, size, n));
        post.chain(self.canvas.into_iter().map(move |canvas| Cover::of_canvas(canvas, size)))
    }
}
