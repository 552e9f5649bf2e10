//! Pixel art: a logical viewport at a whole multiple, and textures in few colours.

use alloc::vec::Vec;

use glam::Vec3;
use grapnel_hal::*;

use super::writer::{Item, ListWriter, indexed};
use crate::math::round;

/// A small picture with square pixels, nearest filtering and a short palette. Skinned models get bands of light
/// and an outline one pixel wide. [`Sprites`](super::Sprites) draws cut-out billboards to go with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pixel {
    /// The logical viewport. It is drawn at the largest whole multiple that fits the screen, and at least twice.
    pub viewport: Size,
    /// Whether it grows to fill the screen at that multiple. Otherwise it is centred, with black around it.
    pub fill: bool,
}

impl Default for Pixel {
    fn default() -> Self {
        Self { viewport: Size::new(320, 180), fill: true }
    }
}

impl Pixel {
    pub(super) fn canvas(&self, target: Size) -> Canvas {
        let (width, height) = (self.viewport.width.max(1), self.viewport.height.max(1));
        let scale = (target.width / width).min(target.height / height).clamp(2, Canvas::MAX_SCALE);
        let whole = Canvas::covering(target, scale);
        let size = Size::new(width.min(whole.size.width), height.min(whole.size.height));
        if self.fill { whole } else { Canvas { size, ..whole } }
    }
}

/// The texture that stands in for each of the list's.
#[derive(Default)]
pub(super) struct Pages(Slots<Texture, TextureId>);

impl Pages {
    pub fn restyle(&mut self, item: &mut Item, out: &mut ListWriter) -> Result<()> {
        let Draw { material, shape } = &mut item.draw;
        material.filter = Filter::Nearest;
        // Per-frame geometry holds sprites, whose colours were chosen one by one.
        let Some(id) = material.texture.filter(|_| !matches!(shape, Shape::Geometry(_))) else {
            return Ok(());
        };
        if let Some(source) = out.device.texture(id).filter(|_| self.0.get(id).is_none())
            && out.allowance.take_frame()
        {
            let page = posterised(source, out.device.capabilities());
            self.0
                .insert(id, out.texture(page.map_err(|rule| Error::Call { call: "create_texture", rule })?)?);
        }
        material.texture = Some(self.0.get(id).copied().unwrap_or(id));
        Ok(())
    }
}

/// An indexed texture keeps its page, and only gets another palette.
fn posterised(source: &Texture, capabilities: &Capabilities) -> Result<Texture, Rule> {
    if source.format.is_indexed() {
        return Ok(source.recolored(|_, color| swatch(color)));
    }
    // So small a picture never shows the first level of a large texture.
    let longest = source.size.width.max(source.size.height);
    let mut levels: Vec<Image> = source.shrunk_to((longest / 2).max(256))?.decode();
    levels.iter_mut().flat_map(Image::pixels_mut).for_each(|color| *color = swatch(*color));
    indexed(&levels, capabilities).or_else(|_| Texture::encode(TextureFormat::Rgba8, &levels))
}

/// The nearest colour of a palette in which each hue is a ramp from cool shadows to warm lights.
fn swatch(color: Color) -> Color {
    const TONES: f32 = 10.0;
    const HUES: f32 = 9.0;
    const SATURATION: f32 = 1.25;
    let (rgb, nearest) = (color.to_vec3(), |value: f32, steps: f32| round(value * steps) as f32 / steps);
    let luma = rgb.dot(Post::LUMA);
    // Daylight runs from blue to orange, so steps along that line never turn a cloud green.
    let [warm, green] =
        [rgb.x - rgb.z, rgb.y - (rgb.x + rgb.z) / 2.0].map(|amount| nearest(amount * SATURATION, HUES));
    let hue = Vec3::new(warm / 2.0, green, -warm / 2.0);
    let tone = nearest(luma, TONES);
    let cast = Vec3::new(0.01, -0.015, 0.07).lerp(Vec3::new(0.03, 0.01, -0.03), tone);
    Color::from_vec4((hue - hue.dot(Post::LUMA) + tone + cast).extend(0.0)).with_alpha(color.a)
}
