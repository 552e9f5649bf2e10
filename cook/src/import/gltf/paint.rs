//! Mixes what a material reflects, emits and lets through into the one colour and alpha that the devices draw.

use std::borrow::Cow;

use glam::{FloatExt, Vec3, Vec4};
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};
use quantette::deps::palette::{LinSrgb, Srgb};

/// The opacities that stand in for glass that is colourless, and for glass of a pure colour.
const CLEAR_GLASS: f32 = 0.25;
const STAINED_GLASS: f32 = 0.65;
/// What a surface that is no metal reflects as a mirror would.
const DIELECTRIC: f32 = 0.04;
/// The emission from which a surface is drawn without light, whatever its base colour.
const BRIGHT: f32 = 0.5;
/// The share of a texture that must glow for all of it to be drawn without light.
const GLOWING_SHARE: f32 = 0.9;
const WHITE: Rgba<u8> = Rgba([255; 4]);

/// One value for each property of a material that is drawn.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Layers<T> {
    /// The base or diffuse colour, and alpha.
    pub base: T,
    /// The specular colour of a specular-glossiness material.
    pub specular: T,
    pub emission: T,
    /// In red.
    pub transmission: T,
}

impl<T> Layers<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Layers<U> {
        Layers {
            base: change(self.base),
            specular: change(self.specular),
            emission: change(self.emission),
            transmission: change(self.transmission),
        }
    }

    pub fn each(&self) -> [&T; 4] {
        [&self.base, &self.specular, &self.emission, &self.transmission]
    }
}

/// What the base colour's alpha means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Coverage {
    Full,
    /// Less alpha than this, of 255, is a hole.
    Mask(u8),
    Blend,
}

pub fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

/// A point of a surface, in linear values.
impl Layers<Vec4> {
    /// How much of the specular colour shows. A metal has a bright one, and next to no diffuse colour.
    pub fn metal(&self) -> f32 {
        let shine = self.specular.truncate().max_element();
        if shine <= 2.0 * DIELECTRIC {
            return 0.0;
        }
        let darkness = (1.0 - 4.0 * self.base.truncate().max_element() / shine).clamp(0.0, 1.0);
        darkness * (shine / (2.0 * DIELECTRIC) - 1.0).min(1.0)
    }

    fn reflected(&self) -> Vec3 {
        (self.base + self.specular * self.metal()).truncate().min(Vec3::ONE)
    }

    pub fn color(&self) -> Vec3 {
        let color = self.reflected().max(self.emission.truncate());
        let peak = color.max_element();
        // Light that is brighter than the screen keeps its hue and pales, as in Khronos's neutral tone mapping.
        if peak > 1.0 { Vec3::ONE.lerp(color / peak, 1.0 / (0.15 * (peak - 1.0) + 1.0)) } else { color }
    }

    /// Whether it emits so much that light would add little.
    pub fn glows(&self) -> bool {
        let emitted = self.emission.truncate().max_element();
        emitted > 0.0 && emitted >= self.reflected().max_element().min(BRIGHT)
    }

    pub fn alpha(&self, coverage: Coverage) -> u8 {
        let covered = match coverage {
            Coverage::Full => 1.0,
            Coverage::Mask(cutoff) => f32::from(byte(self.base.w) >= cutoff),
            Coverage::Blend => self.base.w,
        };
        let glass = STAINED_GLASS.lerp(CLEAR_GLASS, self.reflected().min_element());
        let opacity = 1.0.lerp(glass, self.transmission.x);
        // Emission is not dimmed by what passes through.
        byte(covered * opacity.max(self.emission.max_element()).min(1.0))
    }
}

/// A material's textures as one.
pub struct Painted {
    pub image: RgbaImage,
    pub glows: bool,
}

/// Multiplies each image by its factor and mixes them, at the size of the largest.
pub fn paint(factors: Layers<Vec4>, images: Layers<Option<&RgbaImage>>, coverage: Coverage) -> Painted {
    let sizes = images.each().into_iter().flatten().map(|image| image.dimensions());
    let (width, height) = sizes.max_by_key(|(width, height)| width * height).unwrap_or((8, 8));
    let sized = images.map(|image| match image {
        Some(image) if image.dimensions() == (width, height) => Some(Cow::Borrowed(image)),
        Some(image) => Some(Cow::Owned(imageops::resize(image, width, height, FilterType::Nearest))),
        None => None,
    });
    let others = [
        (factors.specular, &sized.specular),
        (factors.emission, &sized.emission),
        (factors.transmission, &sized.transmission),
    ];
    let others: Vec<_> = others.into_iter().filter(|(factor, _)| *factor != Vec4::ZERO).collect();
    let is_untinted = factors.base.truncate() == Vec3::ONE;
    let alphas: [u8; 256] = std::array::from_fn(|alpha| {
        Layers { base: factors.base * (alpha as f32 / 255.0), ..Layers::default() }.alpha(coverage)
    });

    let mut image =
        sized.base.as_deref().cloned().unwrap_or_else(|| RgbaImage::from_pixel(width, height, WHITE));
    let (mut glowing, mut reflecting) = (0u32, 0u32);
    for (index, texel) in image.pixels_mut().enumerate() {
        let at = |image: &Option<Cow<RgbaImage>>| {
            image.as_ref().map_or(WHITE, |image| Rgba(image.as_chunks().0[index]))
        };
        // Most texels have nothing to mix with, and need not leave sRGB.
        if is_untinted && others.iter().all(|(_, image)| is_black(at(image))) {
            texel[3] = alphas[usize::from(texel[3])];
        } else {
            let point = Layers {
                base: factors.base * linear(*texel),
                specular: factors.specular * linear(at(&sized.specular)),
                emission: factors.emission * linear(at(&sized.emission)),
                transmission: factors.transmission * (f32::from(at(&sized.transmission)[0]) / 255.0),
            };
            let color = Srgb::<u8>::from_linear(LinSrgb::from(point.color().to_array()));
            *texel = Rgba([color.red, color.green, color.blue, point.alpha(coverage)]);
            if point.glows() {
                glowing += 1;
                continue;
            }
        }
        reflecting += u32::from(!is_black(*texel));
    }
    Painted { image, glows: glowing as f32 > (glowing + reflecting) as f32 * GLOWING_SHARE }
}

fn is_black(texel: Rgba<u8>) -> bool {
    matches!(texel.0, [0, 0, 0, _])
}

fn linear(Rgba([r, g, b, a]): Rgba<u8>) -> Vec4 {
    let color: LinSrgb<f32> = Srgb::new(r, g, b).into_linear();
    Vec4::new(color.red, color.green, color.blue, f32::from(a) / 255.0)
}
