//! Draws a pack's pictures.

use glam::Vec2;
use grapnel_hal::{Color, Rect};

use super::{Area, Painter};
use crate::Sprite;

impl Painter<'_> {
    /// Draws `sprite` with its middle at `centre`, a unit for each of its texels. Copies of one sprite in a row share a
    /// draw.
    pub fn sprite(&mut self, sprite: &Sprite, centre: Vec2) {
        let size = sprite.size.to_vec2();
        // With its corner on a pixel, it has the same size wherever it is.
        let min = self.snap(centre - size * 0.5) / self.scale;
        self.sprite_part(sprite, sprite.size.into(), Area { min, max: min + size }, Color::WHITE);
    }

    /// Stretches the `texels` of `sprite` over `area`, with their colours multiplied by `tint`.
    pub fn sprite_part(&mut self, sprite: &Sprite, texels: Rect, area: Area, tint: Color) {
        let texel = sprite.uv_end / sprite.size.to_vec2();
        let min = Vec2::new(texels.x as f32, texels.y as f32) * texel;
        self.image(sprite.texture, area, Area { min, max: min + texels.size().to_vec2() * texel }, tint);
    }
}
