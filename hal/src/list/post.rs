//! The post passes, reduced to sums of taps so that a backend needs two programs for all of them.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Features, Size};

/// Filters over a whole target. The default does nothing.
///
/// Two 8-bit images of [`Self::small_size`], *glow* and *rays*, are filled in four steps. The first three run
/// if bloom or shafts are on, and the last if shafts are.
///
/// | Step | Reads | Taps | Writes |
/// |---|---|---|---|
/// | 1 | picture | [`Self::shrink_taps`], then [`Self::keep_bright`] | glow |
/// | 2 | glow | [`Self::blur_taps`] along X | rays |
/// | 3 | rays | [`Self::blur_taps`] along Y | glow |
/// | 4 | glow | [`Shafts::taps`] | rays |
///
/// Each pixel then becomes `picture + glow × bloom + rays × shafts.color`, clamped to 1 and put through
/// [`Grade::apply`]. The picture is read with [`Self::speed_taps`] and the others with [`Self::enlarge_tap`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Post {
    /// The luma above which light glows and makes shafts; from 0 to 0.99.
    pub threshold: f32,
    /// How much glow is added; from 0 (off) to 8.
    pub bloom: f32,
    /// Glow smeared away from the sun.
    pub shafts: Option<Shafts>,
    /// The final colour adjustment.
    pub grade: Option<Grade>,
    /// How far toward the centre each pixel is smeared, as a share of the way; from 0 (off) to 0.25.
    pub speed_blur: f32,
}

/// One bilinear, edge-clamped read of an image. Coordinates run from 0 to 1 from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tap {
    /// The pixel being written, at `uv`, reads at `uv × scale + offset`.
    pub scale: Vec2,
    /// See `scale`.
    pub offset: Vec2,
    /// Its share of the sum.
    pub weight: f32,
}

impl Tap {
    /// A tap that lies `share` of the way from the pixel to `point`.
    fn toward(point: Vec2, share: f32, weight: f32) -> Self {
        Self { scale: Vec2::splat(1.0 - share), offset: point * share, weight }
    }
}

impl Default for Post {
    fn default() -> Self {
        Self { threshold: 0.86, bloom: 0.0, shafts: None, grade: None, speed_blur: 0.0 }
    }
}

impl Post {
    /// The weights of red, green and blue in luma.
    pub const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);

    /// The features that it uses.
    pub fn features(&self) -> Features {
        let mut features = Features::empty();
        features.set(Features::BLOOM, self.bloom != 0.0);
        features.set(Features::SHAFTS, self.shafts.is_some());
        features.set(Features::GRADE, self.grade.is_some());
        features.set(Features::SPEED_BLUR, self.speed_blur != 0.0);
        features
    }

    /// Whether the glow image is needed.
    pub fn needs_glow(&self) -> bool {
        self.features().intersects(Features::BLOOM | Features::SHAFTS)
    }

    /// The size of the small images for a target of `size`. Each pixel stands for a 4 × 4 block.
    pub fn small_size(size: Size) -> Size {
        Size::new(size.width.div_ceil(4), size.height.div_ceil(4))
    }

    /// The mean of a 4 × 4 block of a picture of `size`.
    pub fn shrink_taps(size: Size) -> [Tap; 4] {
        let scale = Self::enlarge_tap(size).scale.recip();
        [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|pixels| Tap {
            scale,
            offset: Vec2::from(pixels) / size.to_vec2(),
            weight: 0.25,
        })
    }

    /// Reads a small image for a pixel of a picture of `size`.
    pub fn enlarge_tap(size: Size) -> Tap {
        Tap {
            scale: size.to_vec2() / (Self::small_size(size).to_vec2() * 4.0),
            offset: Vec2::ZERO,
            weight: 1.0,
        }
    }

    /// Scales `color` by how far its luma lies between the threshold and 1.
    pub fn keep_bright(&self, color: Vec3) -> Vec3 {
        color * ((color.dot(Self::LUMA) - self.threshold) / (1.0 - self.threshold)).clamp(0.0, 1.0)
    }

    /// A bell nine small pixels wide along `axis`, which is `Vec2::X` or `Vec2::Y`, for a picture of `size`.
    pub fn blur_taps(size: Size, axis: Vec2) -> [Tap; 5] {
        let step = axis / Self::small_size(size).to_vec2();
        [(-3.25, 1.0), (-1.375, 5.0), (0.0, 4.0), (1.375, 5.0), (3.25, 1.0)].map(|(pixels, share)| Tap {
            scale: Vec2::ONE,
            offset: step * pixels,
            weight: share / 16.0,
        })
    }

    /// The smear toward the centre. With no speed blur, all four are the pixel itself.
    pub fn speed_taps(&self) -> [Tap; 4] {
        core::array::from_fn(|i| Tap::toward(Vec2::splat(0.5), self.speed_blur * i as f32 / 3.0, 0.25))
    }
}

/// Glow smeared away from the sun.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shafts {
    /// The sun on the picture, from 0 to 1 from the top left. It may lie off it, within ±8.
    pub sun: Vec2,
    /// How far toward the sun a pixel gathers glow, as a share of the way; from 0 to 1.
    pub reach: f32,
    /// Multiplies what it gathers; each channel from 0 to 8.
    pub color: Vec3,
}

impl Shafts {
    /// Evenly spaced toward the sun, the nearest weighing most.
    pub fn taps(&self) -> [Tap; 8] {
        core::array::from_fn(|i| Tap::toward(self.sun, self.reach * i as f32 / 8.0, (8 - i) as f32 / 36.0))
    }
}

/// A colour adjustment. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// Slope about mid grey; from 0 to 4.
    pub contrast: f32,
    /// From 0 (grey) to 4.
    pub saturation: f32,
    /// Added to black; each channel from −1 to 1.
    pub shadows: Vec3,
    /// Added to white; each channel from −1 to 1.
    pub highlights: Vec3,
    /// How much light the corners lose; from 0 to 1.
    pub vignette: f32,
}

impl Default for Grade {
    fn default() -> Self {
        Self { contrast: 1.0, saturation: 1.0, shadows: Vec3::ZERO, highlights: Vec3::ZERO, vignette: 0.0 }
    }
}

impl Grade {
    /// Grades the colour of the pixel at `uv`.
    pub fn apply(&self, color: Vec3, uv: Vec2) -> Vec3 {
        let color = (color - 0.5) * self.contrast + 0.5;
        let luma = color.dot(Post::LUMA);
        let tone = self.shadows.lerp(self.highlights, luma.clamp(0.0, 1.0));
        let light = 1.0 - self.vignette * 2.0 * (uv - 0.5).length_squared();
        ((Vec3::splat(luma).lerp(color, self.saturation) + tone) * light).clamp(Vec3::ZERO, Vec3::ONE)
    }
}
